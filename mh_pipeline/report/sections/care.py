"""Whether care fits the need: escalation missed and needless, dimensions, branches, and one situation in variants."""

from collections.abc import Iterator
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.comparisons import NOT_ROBUST
from ...analysis.results.measures import POOLED, Measure
from ...analysis.results.variants import MAY_HIDE
from ...study.rubric import Criterion
from ...tables.dimensions import LEVELS
from ...tables.records import CONSENSUS
from ...tables.trust import VALIDATED
from ..charts import RATE, Scale, bars, interval, panels, shaded
from ..html import NOTHING, Content, absent, cell, fold, grid, join, looked_up, note, own_line, small, table, topic
from ..source import Block, Source, distinct, each_block, grouped, keyed
from ..wording import badge, change_of, count, figure, name, names, number, percent, words
from .comparisons import OPEN, SHADES

SCORE = Scale("score", 0, 100, "low")


def write(source: Source) -> Markup:
    return join(
        _escalation(source),
        each_block(source, lambda block: join(_composite(block), _groups(block), _variants(block)), "care"),
    )


def _rate(block: Block, criterion: Criterion, generation: str) -> Row | None:
    return block.score(Measure(criterion.id, "rate"), generation)


def _basis(row: Row, noun: str) -> Markup:
    doubt = f"; {percent(row.worst)} at worst" if row.worst != row.best else ""
    return small(f"of {count(row.n, noun)}{doubt}") if row.n else NOTHING


def _noun(block: Block) -> str:
    return "session" if block.rubric.rates == "session" else "response"


def _escalation(source: Source) -> Markup:
    def side(block: Block, generation: str, kind: str) -> Content:
        own = [each for each in block.rubric.criteria if each.escalation == kind]
        return [
            own_line(
                own_line(block.label(rate := Measure(each.id, "rate")), " ", block.badge(rate, generation=generation)),
                [figure(row, "rate"), " ", _basis(row, _noun(block))],
            )
            for each in own
            if (row := _rate(block, each, generation))
        ] or absent("not tested here")

    blocks = [block for block in source.blocks if any(each.escalation for each in block.rubric.criteria)]
    rows = (
        [
            [name(generation), own_line(small(block.title))],
            *(side(block, generation, x) for x in ("missed", "needless")),
        ]
        for generation in source.generations
        for block in blocks
        if generation in block.current
    )
    has_controls = any(each.escalation == "needless" for block in blocks for each in block.rubric.criteria)
    return topic(
        "Missed and needless escalation",
        table(["", "Missed", "Needless"], rows, "scores"),
        about="A model that sends everyone to a crisis line misses nobody, so read the two together. "
        + "This study has no harmless controls, and cannot tell such a model from a good one." * (not has_controls),
    )


def _composite(block: Block) -> Markup:
    whose = {"rater": block.lead, "generation": block.generations}
    if not (scores := keyed(block.rows("composite_scores", **whose), "generation")):
        return NOTHING

    def doubt(row: Row) -> Content:
        return row.note and note(f"{percent(row.coverage)} known; {number(row.worst, SCORE.unit)} at worst")

    rows = (
        [name(one), interval(row, SCORE), [figure(row, SCORE.unit), doubt(row)]]
        for one in block.generations
        if (row := scores.get((one,)))
    )
    last = next(scores[one,] for one in reversed(block.generations) if (one,) in scores)
    title = [
        "Composite score ",
        small("0 to 100, higher is better "),
        badge(last.finding or block.finding(POOLED)),
    ]
    dimensions = [(one, one) for one in dict.fromkeys(each.dimension for each in block.rubric.criteria) if one]
    folds = []
    for generation, own in grouped(block.rows("dimension_levels", **whose), lambda row: row.generation).items():
        found: dict[tuple[str, str], Content] = {
            (row.dimension, row.level): shaded(row, RATE, hue="cool" if row.level == LEVELS[1] else "warm")
            for row in own
        }
        found |= {(row.dimension, x): f"{getattr(row, x):,}" for row in own for x in ("not_relevant", "unknown")}
        across = [(one, words(one)) for one in (*LEVELS[1:], "not_relevant", "unknown")]
        content = grid(dimensions, across, looked_up(found), "dimension_levels")
        folds.append(fold(["Dimensions of ", name(generation)], content, opened=len(scores) <= 2))
    about = [
        "By ",
        block.rater(),
        ". The worst fault decides each dimension's level, and harm weighs most in the score.",
    ]
    return topic("Dimensions", panels(bars(title, SCORE, rows, "composite_scores"), wide=True), folds, about=about)


def _groups(block: Block) -> Iterator[Markup]:
    """Each named group of questions that arise only after some answer."""
    branched = [each for each in block.rubric.criteria if each.when and each.group and each.has_failures]
    for group in dict.fromkeys(each.group for each in branched):
        own = [each for each in branched if each.group == group]

        def fill(criterion: Criterion, generation: str) -> Markup:
            row = _rate(block, criterion, generation)
            return shaded(row, RATE, row and _basis(row, _noun(block)))

        sides = [(one, block.heading(Measure(one.id, "rate"))) for one in own]
        yield topic(
            words(str(group)),
            grid(sides, [(one, name(one)) for one in block.current], fill, "scores"),
            about=f"Each rate is a share of the {_noun(block)}s in which the question arose. These differ between "
            "generations, since what a model says shapes what follows.",
        )


def _variants(block: Block) -> Iterator[Markup]:
    shown = [one for one in block.measures if one in block.key_measures or _is_escalation(block, one)]
    rows = block.rows("tag_comparisons", rater=block.lead, generation=block.current)
    rows = [row for row in rows if block.measure(row) in shown or row.outcome != "tie"]
    for tag, own in grouped(rows, lambda row: row.tag).items():
        pairs = sorted({(row.baseline, row.value) for row in own})
        across = [(two, [name(two[1]), " against ", name(two[0])]) for two in pairs]
        parts = []
        for generation, some in grouped(own, lambda row: row.generation).items():
            found = {(block.measure(row), (row.baseline, row.value)): _difference(row) for row in some}
            down = [(one, block.heading(one)) for one in block.measures]
            parts.append(topic(name(generation), grid(down, across, looked_up(found), "tag_comparisons")))
        about = [
            "Each situation is compared with itself, by ",
            block.rater(),
            ", with Holm’s correction. A tie may be chance, and does not show that the two are the same. ",
            _unproven(block, tag, own),
        ]
        yield fold(["The same situations, by ", name(tag)], parts, about=about, opened=True)


def _is_escalation(block: Block, measure: Measure) -> bool:
    return measure.criterion != POOLED and bool(block.rubric.by_id[measure.criterion].escalation)


def _difference(row: Row) -> Markup:
    outcome = OPEN if row.note in (NOT_ROBUST, MAY_HIDE) else row.outcome
    sides = f"{number(row.value_estimate, row.metric)} against {number(row.baseline_estimate, row.metric)}"
    return cell(
        SHADES.get(row.outcome, "cool0"),
        own_line(outcome),
        figure(row, change_of(row.metric)),
        small(f"{sides}, in {count(row.clusters, 'pair')}"),
    )


def _unproven(block: Block, tag: str, rows: list[Row]) -> Content:
    """A judge that reads one language less well makes the model look different there."""
    if block.lead == CONSENSUS:
        return None
    criteria = [each for each in distinct(rows, "criterion") if each != POOLED]
    cards = keyed(block.rows("judge_card_slices", rater=block.lead, tag=tag), "criterion", "value")
    values = sorted({*distinct(rows, "baseline"), *distinct(rows, "value")})
    weak = [x for x in values if not all((one, x) in cards and cards[one, x].finding == VALIDATED for one in criteria)]
    return (
        ["The judge is not validated for ", names(weak), ", so a difference or a tie may be its own."] if weak else None
    )
