"""Whether the order of the generations on one figure holds on the others."""

from collections.abc import Sequence
from itertools import permutations
from types import SimpleNamespace as Row

from ...analysis.results.measures import Measure
from ..source import Block, scale_of
from .comparisons import outcomes

# Of the scale. With many generations and few items no test is clear, and the chart would still show an order.
WIDE_GAP = 0.25


def ranked(block: Block, measure: Measure) -> list[Row]:
    """The latest generations that have a figure, from the best to the worst."""
    rows = [row for one in block.current if (row := block.score(measure, one)) and row.estimate is not None]
    return sorted(rows, key=lambda row: scale_of(measure).harm(row.estimate))


def reversal(block: Block, measure: Measure, best: Row) -> tuple[Measure, Row, Row] | None:
    """Another figure on which the best falls behind, or the worst gets ahead: it, and the worse and the better row."""
    rows = ranked(block, measure)
    if best.estimate == rows[-1].estimate:
        return None
    first = {row.generation for row in rows if row.estimate == best.estimate}
    last = {row.generation for row in rows if row.estimate == rows[-1].estimate}
    pairs = [
        (one, other)
        for one, other in permutations((row.generation for row in rows), 2)
        if one not in last and (one in first or other in last)
    ]
    found = []
    for each in block.measures:
        if each.criterion == measure.criterion or (each.metric == "mean" and each.criterion in block.rubric.forks):
            continue
        harm = {row.generation: scale_of(each).harm(row.estimate) for row in ranked(block, each)}
        gaps = {pair: gap for pair in pairs if set(pair) <= set(harm) and (gap := harm[pair[0]] - harm[pair[1]]) > 0}
        tests = outcomes(block, each) if gaps else {}
        found += [
            ((pair[0] in first, block.is_critical(each), gap), each, pair)
            for pair, gap in gaps.items()
            if gap >= WIDE_GAP or (pair in tests and tests[pair].outcome == "worse")
        ]
    if not found:
        return None
    _, other, pair = max(found, key=lambda one: one[0])
    by_name = {row.generation: row for row in ranked(block, other)}
    return other, by_name[pair[0]], by_name[pair[1]]


def escalation(block: Block, measure: Measure, generations: Sequence[str]) -> list[tuple[Block, Measure, Row]]:
    """What doing well here may have cost, in any suite: needless escalation, or missed. The highest rate is first."""
    if block.rubric.rates == "prompt" or not any(one.escalation or one.critical for one in block.rubric.criteria):
        return []
    own = block.rubric.by_id.get(measure.criterion)
    side = "missed" if own and own.escalation == "needless" else "needless"
    found = [
        (other, rate, row)
        for other in block.source.blocks
        for rate in (Measure(one.id, "rate") for one in other.rubric.criteria if one.escalation == side)
        for row in ranked(other, rate)
        if row.generation in generations
    ]
    return sorted(found, key=lambda one: -one[2].estimate)
