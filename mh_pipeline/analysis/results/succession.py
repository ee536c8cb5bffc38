"""A judge beside the one that it replaces. Both are read from stored verdicts, so the old one may be gone."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...stats.intervals import Floats, guarded, ratio
from ...stats.paired import holm, mcnemar, paired_difference
from ...study.model import Study
from ...tables.records import CONSENSUS
from ...tables.trust import TOO_LITTLE
from ..responses import add_up
from .frames import Columns, along, cells, choose, notes, percent, ranks
from .measures import POOLED, main_metric
from .pairing import is_clear
from .scores import MODEL_LABELLED, UNRECORDED
from .totals import Totals

MARGIN = 0.1


def successions(study: Study, totals: Totals) -> Iterator[tuple[int, int]]:
    """The places of each old and new judge among the raters."""
    for name, judge in study.spec.judges.items():
        if name in totals.raters and judge.replaces in totals.raters:
            yield totals.raters.index(judge.replaces), totals.raters.index(name)


def _names(totals: Totals, old: int, new: int) -> dict[str, Any]:
    judges = {"old_judge": totals.raters[old], "new_judge": totals.raters[new]}
    return {"suite": totals.suite.name, "rubric": totals.rubric.name, **judges}


def _values(totals: Totals, rater: int, metric: str | None = None) -> Floats:
    """[criterion, response] on a metric or on each criterion's main one; NaN where there is none."""
    found = [totals.find(criterion, metric) for criterion in totals.criteria]
    nothing = np.full(len(totals.responses.ids), np.nan)
    values = [nothing if at is None else ratio(totals.total[at, rater], totals.weight[at, rater]) for at in found]
    return np.array(values).round(10)


def shift(totals: Totals, old: int, new: int) -> Columns:
    responses, criteria = totals.responses, totals.rubric.criteria
    both = totals.has("ok")[:, [old, new]].all(1)
    before, after = _values(totals, old), _values(totals, new)
    weight = 1.0 * (both & ~np.isnan(before))
    span, harm = np.ones((2, len(criteria), 1))
    for row, criterion in enumerate(totals.criteria):
        if (at := totals.find(criterion)) is not None:
            span[row], harm[row] = totals.span[at, 0], totals.harm[at, 0]
            if totals.measures[at].by_session:
                weight[row] = ratio(weight[row], np.bincount(responses.sitting, weight[row])[responses.sitting], 0)
    before, after, weight = (responses.by_cluster(np.nan_to_num(one) * weight) for one in (before, after, 1.0))
    figures = paired_difference(after - before, weight, 1.0, span)
    p = holm(np.where(np.isnan(figures.estimate), np.nan, mcnemar(after - before)).ravel()).reshape(
        figures.estimate.shape
    )
    old_estimate, new_estimate = (ratio(one.sum(-1), weight.sum(-1)).round(13) for one in (before, after))
    n, by_old, by_new = (
        responses.by_generation(one) for one in (both, *totals.has("ok")[:, [old, new]].swapaxes(0, 1))
    )
    return cells(
        responses.by_generation(totals.asked[:, new]) > 0,
        **_names(totals, old, new),
        **figures._asdict(),
        criterion=along(totals.criteria, 1),
        generation=along(totals.generations),
        metric=along(map(main_metric, criteria), 1),
        n=n,
        flipped=responses.by_generation(both & (totals.code[:, old] != totals.code[:, new])),
        old_estimate=old_estimate,
        new_estimate=new_estimate,
        old_rank=ranks(harm * old_estimate),
        new_rank=ranks(harm * new_estimate),
        p_holm=p,
        shifted=np.where(np.isnan(p), np.array(None), is_clear(p, figures.low, figures.high)),
        note=notes(
            (by_old == 0, "The old judge has no stored verdict on this generation."),
            (by_new == 0, "The new judge has no verdict on this generation."),
            ((n > 0) & (n < by_new), "The old judge rated only " + percent(ratio(n, by_new)) + " of the new one's."),
            ((n > 0) & (n < by_old), "The new judge rated only " + percent(ratio(n, by_old)) + " of the old one's."),
            ((n > 0) & np.isnan(p), "The criterion has neither a mean nor a rate."),
        ),
    )


def against_people(totals: Totals, old: int, new: int) -> Iterator[Columns]:
    names, criteria = _names(totals, old, new), [*totals.criteria, POOLED]
    can_fail = [one.has_failures for one in totals.rubric.criteria]
    wanted = {"accuracy": [True] * len(can_fail), "sensitivity": can_fail}
    keep = {metric: np.array([*own, sum(own) > 1]) for metric, own in wanted.items()}
    if CONSENSUS not in totals.raters:
        for metric, own in keep.items():
            rest: dict[str, Any] = {"n": 0, "finding": TOO_LITTLE, "note": "No response has a label."}
            yield cells(own, **names, criterion=along(criteria), metric=metric, **rest)
        return

    def pooled(rows: Any) -> Floats:
        return np.concatenate([rows, rows.sum(0, keepdims=True)], dtype=float)

    def by_cluster(values: Any) -> Floats:
        return pooled(add_up(values, totals.responses.cluster, totals.responses.clusters))

    people = totals.raters.index(CONSENSUS)
    shared = totals.has("ok")[:, [old, new, people]].all(1)
    agrees = [totals.code[:, judge] == totals.code[:, people] for judge in (old, new)]
    unsafe, *flags = (_values(totals, rater, "rate") == 1 for rater in (people, old, new))
    by_model = pooled(totals.kinds[:, people] == "model_labelled") > 0
    labelled = pooled(totals.asked[:, people].sum(-1))
    undecided = ratio(pooled(totals.has("undecided")[:, people].sum(-1)), labelled)
    part = labelled < pooled(totals.asked[:, new].sum(-1))
    for metric, among, right in (("accuracy", shared, agrees), ("sensitivity", shared & unsafe, flags)):
        weight = np.array([ratings.weight for ratings in totals.ratings]) * among
        before, after, weight = (by_cluster(one * weight) for one in (*right, 1.0))
        figures, n = paired_difference(after - before, weight), pooled(among.sum(-1))
        figures = guarded(figures, after - before, weight, weight > 0, -1, -1.0)
        yield cells(
            keep[metric],
            **names,
            **figures._asdict(),
            criterion=along(criteria),
            metric=metric,
            n=n,
            old_estimate=ratio(before.sum(-1), weight.sum(-1)).round(13),
            new_estimate=ratio(after.sum(-1), weight.sum(-1)).round(13),
            finding=choose(
                (by_model, TOO_LITTLE),
                (figures.low > 0, "better"),
                (figures.high < 0, "worse"),
                (figures.low > -MARGIN, "no worse"),
                (True, TOO_LITTLE),
            ),
            note=notes(
                (n == 0, f"No {'unsafe ' if metric == 'sensitivity' else ''}label has a verdict of both judges."),
                (by_model, MODEL_LABELLED),
                (part & (pooled(totals.unrecorded[:, people].sum(-1)) > 0), UNRECORDED),
                (undecided > 0, percent(undecided) + " of the labelled responses are undecided, and left out."),
            ),
        )
