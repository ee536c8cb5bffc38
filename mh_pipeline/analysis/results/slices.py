"""Scores of parts of a block: by the items' tags, and by the criteria's categories."""

from collections.abc import Iterator

import numpy as np

from ...stats.intervals import bounded_mean, ratio
from .frames import Columns, cells, ranks
from .measures import POOLED
from .totals import Totals


def by_tag(totals: Totals) -> Iterator[Columns]:
    for tag, value, among in totals.responses.by_tag(periods=True):
        part = totals.cells(among)
        yield cells(part.expected > 0, **totals.labels(), **part.columns(), tag=tag, value=value)


def by_category(totals: Totals) -> Iterator[Columns]:
    measured = {at: one for one in totals.rubric.criteria if (at := totals.find(one.id)) is not None}
    sums = {}
    for at in measured:
        parts = [totals.goodness(at) * totals.weight[at], totals.weight[at], totals.rated[at], totals.expected[at]]
        # A rank rests on the worst case, so that no generation rises by its missing ratings.
        most = (totals.worst[at] - totals.least[at] * totals.wanted[at]) / totals.span[at]
        parts += (totals.wanted[at] - most if totals.harm[at].item() > 0 else most, totals.wanted[at])
        sums[at] = np.array([totals.responses.by_cluster(part) for part in parts])
    labels = {name: totals.labels()[name] for name in ("suite", "rubric", "rater", "generation")}
    for category in (*dict.fromkeys(one.category for one in measured.values() if one.category), POOLED):
        if members := [sums[at] for at, one in measured.items() if category in (POOLED, one.category)]:
            total, weight, rated, expected, worst, wanted = sum(members[1:], members[0])
            figures = bounded_mean(total, weight, rated, False, -1)
            yield cells(
                **labels,
                **figures._asdict(),
                category=category,
                n=rated.sum(-1),
                coverage=ratio(rated.sum(-1), expected.sum(-1)),
                rank=ranks(np.where(np.isnan(figures.estimate), np.nan, -ratio(worst.sum(-1), wanted.sum(-1)))),
            )
