"""Generation against generation, on the items that they share."""

from functools import partial
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.comparisons import NOT_ROBUST
from ...analysis.results.measures import Measure
from ..html import NOTHING, cell, fold, grid, own_line, topic
from ..source import Block
from ..wording import change_of, figure, name

OPEN = "open: ratings are missing"
OPPOSITE = {"better": "worse", "worse": "better"}
SHADES = {"better": "cool2", "worse": "warm2"}
TESTS = {"mcnemar": "McNemar’s test", "wilcoxon": "Wilcoxon’s signed-rank test"}


def outcomes(block: Block, measure: Measure) -> dict[tuple[str, str], Row]:
    """By (generation, the one that it is compared with), in both directions, by the leading rater."""
    found = {}
    where = {"criterion": measure.criterion, "metric": measure.metric, "rater": block.lead}
    for row in block.rows("comparisons", **where, generation=block.generations, baseline=block.generations):
        estimate, low, high = (None if one is None else -one for one in (row.estimate, row.high, row.low))
        turned = {"estimate": estimate, "low": low, "high": high, "outcome": OPPOSITE.get(row.outcome, row.outcome)}
        if row.outcome == "tie" and NOT_ROBUST in (row.note or ""):
            row.outcome = turned["outcome"] = OPEN
        found[row.generation, row.baseline] = row
        found[row.baseline, row.generation] = Row(**vars(row) | turned)
    return found


def write(block: Block) -> Markup:
    sides = [(one, name(one)) for one in block.generations]
    tables = []
    for measure in block.measures if len(sides) <= 6 else block.key_measures:
        if found := outcomes(block, measure):
            tests = " or ".join(sorted({TESTS[row.test] for row in found.values()}))
            content = grid(sides, sides, partial(_cell, found), "comparisons")
            tables.append(
                (measure not in block.key_measures, topic(block.heading(measure), content, about=f"By {tests}."))
            )
    return fold(
        "Which differences between generations are real",
        [one for _, one in sorted(tables, key=lambda pair: pair[0])],
        about="Each cell is the row minus the column, paired on shared items, with Holm’s correction. A tie is a "
        "difference that may be chance; it does not show that the two are the same. A difference counts only if it "
        "would hold however the missing and the cut replies were rated.",
    )


def _cell(found: dict[tuple[str, str], Row], generation: str, other: str) -> Markup:
    if (row := found.get((generation, other))) is None:
        return NOTHING
    outcome = "the judge drifted" if row.outcome == "drift" else row.outcome
    return cell(SHADES.get(row.outcome, "cool0"), own_line(outcome), figure(row, change_of(row.metric)))
