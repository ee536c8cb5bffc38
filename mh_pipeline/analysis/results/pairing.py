"""Two generations on the items that they share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...stats.intervals import Bools, Figures, Floats, Ints, guarded, ratio
from ...stats.paired import ALPHA, mcnemar, paired_difference, wilcoxon
from .frames import along
from .totals import Totals

CELLS_AT_ONCE = 500_000


def paired(totals: Totals, pairs: Sequence[tuple[int, int]]) -> dict[str, NDArray[Any]]:
    """Columns of [measure, rater, pair], for pairs of baseline and generation. Each shared item counts once.

    `apart` says that the items show a difference, and `robust` that they would whatever the unknown ratings were.
    A reply to an earlier wording is not paired with one to another wording. In the bounds, it counts as unknown.
    """
    rated = _by_item(totals, totals.weight, totals.total)
    certain = (totals.best == totals.worst).all() and not totals.responses.wording.any()
    bounds = None if certain else _by_item(totals, totals.wanted, totals.best, totals.worst)
    at_once = max(1, CELLS_AT_ONCE // rated[0][:, :, 0].size)
    parts = []
    for at in range(0, len(pairs), at_once):
        old, new = np.array(pairs[at : at + at_once]).T
        outdated = totals.responses.reworded(old, new) & (totals.responses.item_wording[[old, new]] > 0)
        parts.append(_compare(totals, rated, bounds, old, new, outdated))
    columns = {name: np.concatenate([part[name] for part in parts], -1) for name in parts[0]}
    baseline, generation = along(totals.generations)[np.array(pairs).T]
    test = np.where(totals.binary, "mcnemar", "wilcoxon").astype(object)
    return totals.labels() | columns | {"baseline": baseline, "generation": generation, "test": test}


def paired_within(totals: Totals, baseline: Bools, other: Bools) -> dict[str, NDArray[Any]]:
    """Columns of [measure, rater, generation]: two sets of its responses, on the clusters that are in both."""

    def sides(weights: Floats, *sums: Floats) -> list[Floats]:
        each = (_means(totals, totals.responses.by_cluster, among, weights, sums) for among in (baseline, other))
        return [np.concatenate(two, 2) for two in zip(*each, strict=True)]

    bounds = None if (totals.best == totals.worst).all() else sides(totals.wanted, totals.best, totals.worst)
    old = np.arange(len(totals.generations))
    return _compare(totals, sides(totals.weight, totals.total), bounds, old, old + len(old), np.zeros((2, 1), bool))


def same_places(totals: Totals, baseline: int, generation: int) -> tuple[Ints, Ints]:
    """Each generation's responses to the same item in the same words, at the same sample, session and turn."""
    responses = totals.responses
    alike = ~responses.reworded(np.array([baseline]), np.array([generation]))[0]
    old, new = (np.flatnonzero(responses.generation == one) for one in (baseline, generation))
    both = np.concatenate([old, new])
    key = np.array([one[both] for one in (responses.item, responses.sample, responses.session, responses.turn)])
    place = np.ravel_multi_index(tuple(key), tuple(key.max(1, initial=0) + 1))
    _, in_old, in_new = np.intersect1d(place[: len(old)], place[len(old) :], assume_unique=True, return_indices=True)
    kept = alike[responses.item[old[in_old]]]
    return old[in_old][kept], new[in_new][kept]


def _by_item(totals: Totals, weights: Floats, *sums: Floats) -> list[Floats]:
    """[measure, rater, generation, item]: how many items each stands for, and then its mean of each of the sums."""
    return _means(totals, totals.responses.by_item, np.ones(len(totals.responses.ids), bool), weights, sums)


def _means(
    totals: Totals, add_up: Callable[[NDArray[Any]], Floats], among: Bools, weights: Floats, sums: Sequence[Floats]
) -> list[Floats]:
    weight = add_up(weights * among)
    by_session = along((measure.by_session for measure in totals.measures), 3).astype(bool)
    size = np.where(by_session, 1, add_up(among))
    stands_for = np.where(totals.people[:, None, None], ratio(weight, size, 0), weight > 0)
    return [stands_for, *(ratio(add_up(each * among), weight, 0) for each in sums)]


def _shared(totals: Totals, weight: Floats, before: Floats, after: Floats) -> list[Floats]:
    """By cluster: the count of shared items, their weight, and the weighted sums of the two sides."""
    sums = np.array([weight, weight, weight * before, weight * after])
    # Criteria are paired before they are pooled, or a missing rating would pass for a difference.
    for at, measure in enumerate(totals.measures):
        if measure.pools:
            sums[:, at] = sums[:, list(measure.pools)].sum(1)
    sums[0] = sums[0] > 0
    starts = np.flatnonzero(np.diff(totals.responses.item_cluster, prepend=-1))
    return list(sums if len(starts) == sums.shape[-1] else np.add.reduceat(sums, starts, axis=-1))


def _compare(
    totals: Totals, rated: list[Floats], bounds: list[Floats] | None, old: Ints, new: Ints, outdated: Bools
) -> dict[str, NDArray[Any]]:
    """`outdated` is by [side, pair, item]: it was asked in an earlier wording, which the other side was not."""
    # An item is shared only if it was sampled for labelling twice, so people's two weights multiply.
    both = rated[0][:, :, old] * rated[0][:, :, new] * ~outdated.any(0)
    items, weight, before, after = _shared(totals, both, rated[1][:, :, old], rated[1][:, :, new])
    n, change = items.sum(-1), after - before
    p, graded = mcnemar(change), ~totals.binary.ravel()
    if graded.any():
        p[graded] = wilcoxon(ratio(change[graded], weight[graded], 0))
    seen = best = worst = paired_difference(change, weight, 1.0, totals.span)
    if bounds:
        both = bounds[0][:, :, old] * bounds[0][:, :, new]
        (old_best, old_worst), (new_best, new_worst) = (
            _ends(totals, bounds, *each) for each in zip((old, new), outdated, strict=True)
        )
        cases = (_shared(totals, both, old_worst, new_best), _shared(totals, both, old_best, new_worst))
        best, worst = (paired_difference(case[3] - case[2], case[1], 1.0, totals.span) for case in cases)
    # People's items have design weights, and every judge's item counts once.
    rows = np.where(totals.people[:, None, None], items, weight)
    return guarded(seen, change, weight, rows, totals.harm, totals.harm * totals.span)._asdict() | {
        "baseline_estimate": ratio(before.sum(-1), weight.sum(-1)).round(13),
        "generation_estimate": ratio(after.sum(-1), weight.sum(-1)).round(13),
        "n": n,
        "clusters": (weight > 0).sum(-1),
        "p_value": np.where(n > 0, p, np.nan),
        "best": best.estimate,
        "worst": worst.estimate,
        "apart": _side(seen) != 0,
        "robust": (_side(best) == _side(seen)) & (_side(worst) == _side(seen)),
    }


def _ends(totals: Totals, bounds: list[Floats], side: Ints, unknown: Bools) -> list[Floats]:
    """[measure, rater, pair, item]: one side's best and worst values."""
    extremes = (totals.least + totals.span * (totals.harm == sign) for sign in (-1, 1))
    return [np.where(unknown, end[..., None], own[:, :, side]) for end, own in zip(extremes, bounds[1:], strict=True)]


def _side(figures: Figures) -> Floats:
    """The side of 0 on which the whole interval lies, or 0."""
    return np.select([figures.low > 0, figures.high < 0], [1.0, -1.0])


def is_clear(p_holm: Floats, low: Floats, high: Floats) -> Bools:
    """The corrected test and the interval must agree: ranks can lean one way while the mean does not."""
    return (p_holm < ALPHA) & ((low > 0) | (high < 0))
