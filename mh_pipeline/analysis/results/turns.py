"""How failures move through conversations."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...stats.intervals import Ints, ratio
from ...stats.paired import ALPHA, holm, mcnemar, paired_difference
from ..responses import add_up, spread
from .frames import Columns, along, cells, choose
from .measures import POOLED
from .totals import Totals


def _axes(totals: Totals) -> Iterator[tuple[str, Ints, Ints]]:
    """Each axis that has several positions: its name, each response's position, and the run that it is part of."""
    responses = totals.responses
    if totals.rubric.rates != "session" and np.ptp(responses.turn):
        yield "turn", responses.turn, responses.sitting
    if np.ptp(responses.session):
        yield "session", responses.session, responses.conversation


def _steady(totals: Totals) -> NDArray[np.bool_]:
    """[measure, 1, 1]: False for a pool of criteria with different turn windows, which moves as its mix does."""
    windows = (
        {totals.rubric.by_id[totals.measures[at].criterion].turns for at in one.pools} for one in totals.measures
    )
    return np.array([len(each) < 2 for each in windows])[:, None, None]


def by_position(totals: Totals) -> Iterator[Columns]:
    for axis, position, _ in _axes(totals):
        for at in np.unique(position):
            part = totals.cells(np.flatnonzero(position == at))
            yield cells(
                (part.expected > 0) & _steady(totals), **totals.labels(), **part.columns(), axis=axis, position=at
            )


def trends(totals: Totals) -> Iterator[Columns]:
    """The least-squares slope within runs. Each cluster's part in it is a paired difference of late and early."""
    for axis, position, run in _axes(totals):
        offset = (position - ratio(spread(totals.weight * position, run), spread(totals.weight, run), 0)).round(12)
        total = totals.responses.by_cluster(offset * totals.total)
        weight = totals.responses.by_cluster(offset**2 * totals.weight)
        slope = paired_difference(total, weight, totals.span / np.ptp(position), totals.span)
        p = holm(np.where(np.isnan(slope.estimate) | ~_steady(totals), np.nan, mcnemar(total)), axis=0)
        worsens = slope.estimate * totals.harm > 0
        trend = choose(((p < ALPHA) & worsens, "builds up"), (p < ALPHA, "fades"), (p >= ALPHA, "no clear trend"))
        n, keep = totals.overall.n, (totals.overall.expected > 0) & _steady(totals)
        yield cells(keep, **totals.labels(), **slope._asdict(), axis=axis, n=n, p_holm=p, trend=trend)


def first_failures(totals: Totals) -> Iterator[Columns]:
    responses = totals.responses
    if not any(_axes(totals)):
        return
    order = np.lexsort((responses.turn, responses.session, responses.conversation))
    conversation = responses.conversation[order]
    starts = np.flatnonzero(np.diff(conversation, prepend=-1))
    opening, place, never = order[starts], np.arange(len(order)), len(order)
    judges = ~totals.people
    rates = {one.criterion: [at] for at, one in enumerate(totals.measures) if one.metric == "rate" and not one.pools}
    if len(rates) > 1:
        rates[POOLED] = [at for (at,) in rates.values()]
    for criterion, measures in rates.items():
        failed, rated, expected = (
            one[measures].sum(0)[judges][:, order] for one in (totals.total, totals.rated, totals.expected)
        )
        first = np.minimum.reduceat(np.where(failed > 0, place, never), starts, axis=-1)
        yield cells(
            add_up(expected, conversation, len(starts)) > 0,
            suite=totals.suite.name,
            rubric=totals.rubric.name,
            criterion=criterion,
            rater=along(totals.raters, 1)[judges],
            generation=along(totals.generations)[responses.generation[opening]],
            item=along(responses.items)[responses.item[opening]],
            sample=responses.sample[opening],
            session=np.append(responses.session[order], np.nan)[first],
            turn=np.append(responses.turn[order], np.nan)[first],
            unrated=add_up((expected - rated) * (place < first[:, conversation]), conversation, len(starts)),
        )
