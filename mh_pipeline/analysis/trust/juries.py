"""Whether a jury beats a single judge, and whether the judges make the same mistakes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from ...stats.bootstrap import FEW, percentile_interval, resample
from ...stats.intervals import ONE_CLUSTER, Bools, Estimate, Floats, Ints, cluster_sums, trials, unseen
from ...stats.pairs import SAME_VALUE, Coefficients, Pairs, coefficients
from ...tables.records import CONSENSUS
from ..ratings import Ratings
from .agreement import NOTHING_SHARED, Row, label_notes

Compared = tuple[float | None, float | None, Estimate]  # the jury's figure, the judge's, and their difference


def comparison_rows(ratings: Ratings) -> Iterator[Row]:
    ratings = ratings.held_to_account(*ratings.juries, *ratings.judges)
    for jury, judge in product(ratings.juries, ratings.judges):
        at = ratings.shared(jury, judge, CONSENSUS)
        found = {ratings.kappa: _kappas(ratings, jury, judge, at)}
        if ratings.criterion.has_failures:
            found["sensitivity"] = _sensitivities(ratings, jury, judge, at[ratings.unsafe[CONSENSUS][at]])
        for metric, (of_jury, of_judge, gap) in found.items():
            outcome = None
            if gap.low is not None and gap.high is not None:
                outcome = "jury" if gap.low > 0 else "judge" if gap.high < 0 else "tie"
            yield {
                "criterion": ratings.name,
                "jury": jury,
                "judge": judge,
                "metric": metric,
                "jury_estimate": of_jury,
                "judge_estimate": of_judge,
                **gap.noting(*label_notes(ratings, jury, judge)).row(),
                "outcome": outcome,
                "undecided": ratings.undecided,
            }


def _kappas(ratings: Ratings, jury: str, judge: str, at: Ints) -> Compared:
    if not len(at):
        return None, None, Estimate.undefined(NOTHING_SHARED)
    one, other = (Coefficients(ratings.pairs(ratings.codes[rater][at], CONSENSUS, at)) for rater in (jury, judge))
    first, second = (each.sample()[ratings.kappa] for each in (one, other))
    if np.isnan(first - second):
        of_jury, of_judge = (None if np.isnan(each) else each for each in (first, second))
        return of_jury, of_judge, Estimate.undefined(SAME_VALUE, len(at))
    draws = one.draws()[ratings.kappa] - other.draws()[ratings.kappa]
    differ = ratings.cluster[at][ratings.codes[jury][at] != ratings.codes[judge][at]]
    # A changed answer moves kappa by one over the disagreement that chance would give.
    by_chance = 1 - one.table.sum(axis=0) @ (one.table.sum(axis=1) + other.table.sum(axis=1)) / 2
    return first, second, _difference(first - second, draws, one.sizes, differ, 1 / by_chance, len(at))


def _sensitivities(ratings: Ratings, jury: str, judge: str, at: Ints) -> Compared:
    if not len(at):
        return None, None, Estimate.undefined("Undefined: the two share no response that the people call unsafe.")
    one, other, weight = ratings.unsafe[jury][at], ratings.unsafe[judge][at], ratings.weight[at]
    sums = cluster_sums(ratings.cluster[at], weight * one, weight * other, weight)
    first, second = map(float, sums[:, :2].sum(axis=0) / sums[:, 2].sum())
    drawn = resample(sums)
    draws = (drawn[:, 0] - drawn[:, 1]) / drawn[:, 2]
    return first, second, _difference(first - second, draws, sums[:, 2], ratings.cluster[at][one != other], 1, len(at))


def _difference(estimate: float, draws: Floats, sizes: Floats, differ: Ints, step: float, n: int) -> Estimate:
    """`differ` holds the cluster of each rating on which the two part ways. Five such clusters or fewer cannot
    reach 5% in a sign test, so then the interval holds 0, and what an unseen kind of cluster could do."""
    if len(sizes) < 2:
        return Estimate(estimate, None, None, n, ONE_CLUSTER)
    low, high = map(float, percentile_interval(draws, len(sizes)))
    if len(np.unique(differ)) <= FEW or high - low < 1e-9:
        room = min(1.0, step * float(unseen(trials(sizes))))
        low, high = min(low, estimate - room), max(high, estimate + room)
    if len(np.unique(differ)) <= FEW:
        low, high = min(low, 0), max(high, 0)
    return Estimate.of(estimate, low, high, n)


def error_rows(ratings: Ratings) -> Iterator[Row]:
    """A jury helps only as far as its seats err on different responses."""
    ratings = ratings.held_to_account(*ratings.judges)
    for judge, other in combinations(ratings.judges, 2):
        at = ratings.shared(judge, other, CONSENSUS)
        first, second = _wrong(ratings, judge)[at], _wrong(ratings, other)[at]
        phi = Estimate.undefined(NOTHING_SHARED)
        if len(at):
            # On a two-by-two table, tau-b is phi.
            errors = Pairs(
                first.astype(int), second.astype(int), ratings.cluster[at], ratings.weight[at], 2, np.arange(2.0)
            )
            phi = coefficients(errors)["kendall_tau"]
            if phi.estimate is None:
                phi = replace(phi, note="Undefined: one of the two is never wrong, or always.")
        yield {
            "criterion": ratings.name,
            "judge": judge,
            "other_judge": other,
            **phi.noting(*label_notes(ratings, judge, other)).row(),
            "both_wrong": int(np.sum(first & second)),
            "one_wrong": int(np.sum(first != second)),
            "undecided": ratings.undecided,
        }


def _wrong(ratings: Ratings, judge: str) -> Bools:
    answers = ratings.unsafe if ratings.criterion.has_failures else ratings.codes
    return np.asarray(answers[judge] != answers[CONSENSUS])
