"""Agreement between two raters, on weighted and clustered ratings.

Every coefficient is a function of a few sums, so one matrix product resamples them all. The estimates equal
scikit-learn's and scipy's, which would take a call for each resample.
"""

from dataclasses import dataclass

import numpy as np

from .bootstrap import FEW, percentile_interval, resample
from .intervals import (
    ONE_CLUSTER,
    Bools,
    Estimate,
    Floats,
    Ints,
    beta_bounds,
    cluster_sums,
    renumber,
    share_estimate,
    student_mean,
    trials,
    unseen,
)
from .paired import paired_difference

SAME_VALUE = "Undefined: both raters give one and the same value throughout."
UNDEFINED = {
    "icc_c1": "Undefined: neither rater's scores vary.",
    "icc_a1": "Undefined: the scores do not vary enough.",
    "kendall_tau": "Undefined: a rater gives one value throughout.",
    "ac1": "Undefined: the scale has a single value.",
}


@dataclass(frozen=True)
class Pairs:
    """Two raters' values on the same responses, as positions on a scale of `size` values."""

    rater: Ints
    reference: Ints
    cluster: Ints
    weight: Floats
    size: int
    scores: Floats | None = None  # of each position, where the scale is ordinal

    def __len__(self) -> int:
        return len(self.rater)


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN where there is nothing to divide by but rounding error."""
    return above / np.where(below > 1e-11, below, np.nan)


def icc(variances: Floats, covariance: Floats, gap: Floats, n: int) -> tuple[Floats, Floats]:
    """McGraw and Wong's (1996) ICC(C,1) and ICC(A,1) for two raters of `n` subjects.

    `variances` is the sum of the two raters', over n as the covariance is; `gap` is between their means.
    """
    absolute = variances + ((n - 1) * gap**2 - (variances - 2 * covariance)) / n
    return ratio(2 * covariance, variances), ratio(2 * covariance, absolute)


class Coefficients:
    """Cohen's kappa, Gwet's AC1 and, on an ordinal scale, quadratic kappa, the ICCs and Kendall's tau-b."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        size = pairs.size
        cells = np.bincount(pairs.rater.astype(int) * size + pairs.reference, pairs.weight, size * size)
        self.table = cells.reshape(size, size) / cells.sum()
        self.positions = np.linspace(0, 1, size)
        if pairs.scores is not None:
            self.scores = (pairs.scores - pairs.scores.min()) / (np.ptp(pairs.scores) or 1)
            order = np.sign(np.subtract.outer(np.arange(size), np.arange(size)))
            # For each cell, the share of the sample that is concordant with it, less the share that is discordant.
            self.concordance = order @ self.table @ order.T
        self.sums = self._sums(pairs.rater, pairs.reference, pairs.cluster, pairs.weight)
        self.sizes = self.sums[:, :size].sum(axis=1)

    def _sums(self, rater: Ints, reference: Ints, cluster: Ints, weight: Floats) -> Floats:
        """By cluster: each rater's count of each value, then agreements, then three sums of products."""
        size = self.pairs.size
        index, count = renumber(cluster)
        counts = [np.bincount(index * size + codes, weight, count * size) for codes in (rater, reference)]
        tables = [np.eye(size)]
        if self.pairs.scores is not None:
            tables += [np.outer(self.positions, self.positions), np.outer(self.scores, self.scores), self.concordance]
        cell = rater.astype(int) * size + reference
        products = [np.bincount(index, weight * table.ravel()[cell], count) for table in tables]
        return np.column_stack([*(each.reshape(count, size) for each in counts), *products])

    def of(self, totals: Floats) -> dict[str, Floats]:
        """The coefficients of each row of totals."""
        size = self.pairs.size
        shares = totals / totals[:, :size].sum(axis=1, keepdims=True)
        first, second, agreed = shares[:, :size], shares[:, size : 2 * size], shares[:, 2 * size]
        chance = (first * second).sum(axis=1)
        gwet = (1 - ((first + second) ** 2).sum(axis=1) / 4) / (size - 1) if size > 1 else np.ones_like(chance)
        found = {"kappa": ratio(agreed - chance, 1 - chance), "ac1": ratio(agreed - gwet, 1 - gwet)}
        if self.pairs.scores is None:
            return found
        by_position, by_score, concordant = shares[:, 2 * size + 1 :].T
        variances, covariance, gap = _moments(first, second, self.positions, by_position)
        found["weighted_kappa"] = ratio(2 * covariance, variances + gap**2)
        found["icc_c1"], found["icc_a1"] = icc(*_moments(first, second, self.scores, by_score), len(self.pairs))
        # Tau's three quadratic forms are expanded around the sample: exact there, and linear in a resample.
        margins = (first, self.table.sum(axis=1)), (second, self.table.sum(axis=0))
        untied = [1 - 2 * drawn @ seen + seen @ seen for drawn, seen in margins]
        spread = np.sqrt(np.prod([np.where(each > 1e-11, each, np.nan) for each in untied], axis=0))
        found["kendall_tau"] = np.clip((2 * concordant - (self.table * self.concordance).sum()) / spread, -1, 1)
        return found

    def sample(self) -> dict[str, float]:
        return _tidy(self.of(self.sums.sum(axis=0, keepdims=True)))

    def draws(self) -> dict[str, Floats]:
        return self.of(resample(self.sums))

    def with_unseen(self, seen: Bools, rater: Ints, reference: Ints, mix: Floats) -> dict[str, float]:
        """The coefficients if ratings like those `seen` were as common as exact bounds allow."""
        weight = self.pairs.weight
        share, count = float(weight[seen].sum() / weight.sum()), trials(weight)
        most = float(max(beta_bounds(share, count)[1], unseen(trials(self.sizes))))
        added = (most - share) / (1 - share) if share < 1 - 1e-9 else 0.0
        more = self._sums(rater, reference, np.zeros_like(rater), mix / mix.sum())
        return _tidy(self.of((1 - added) * self.sums.sum(axis=0) / self.sizes.sum() + added * more))


def _moments(first: Floats, second: Floats, values: Floats, product: Floats) -> tuple[Floats, Floats, Floats]:
    one, other = first @ values, second @ values
    return (first + second) @ values**2 - one**2 - other**2, product - one * other, one - other


def _tidy(found: dict[str, Floats]) -> dict[str, float]:
    """Without rounding error, so that a kappa of 0 is not printed as -1e-17."""
    return {name: round(float(values[0]), 12) + 0.0 for name, values in found.items()}


def farthest(codes: Ints, size: int) -> Ints:
    """The most wrong answer to each."""
    return np.where(2 * codes < size - 1, size - 1, 0)


def coefficients(pairs: Pairs) -> dict[str, Estimate]:
    """Where few clusters show a disagreement, or an agreement on any but the commonest value, the bootstrap
    knows too little of them, and the interval also spans what their exact upper bound would give."""
    found = Coefficients(pairs)
    draws = found.draws()
    lows, highs = percentile_interval(np.column_stack(list(draws.values())), len(found.sums))
    codes, margin = np.arange(pairs.size), found.table.sum(axis=0)
    usual = np.argmax(margin + found.table.sum(axis=1))
    differ = pairs.rater != pairs.reference
    telling = ~differ & (pairs.rater != usual)
    flat = bool(np.any(highs - lows < 1e-9))
    widened: list[dict[str, float]] = []
    if pairs.size > 1 and (flat or _rare(pairs, differ)):
        worst = farthest(codes, pairs.size)
        if pairs.scores is None:
            widened.append(found.with_unseen(differ, worst, codes, margin))
        else:
            # Slips of one step say nothing of gross errors, so each kind has its own bound.
            widened.append(found.with_unseen(differ, codes + np.sign(worst - codes), codes, margin))
            widened.append(found.with_unseen(pairs.rater == worst[pairs.reference], worst, codes, margin))
    if pairs.size > 1 and (flat or _rare(pairs, telling)):
        widened.append(found.with_unseen(telling, codes, codes, (codes != usual).astype(float)))
    estimates = {}
    for (name, estimate), low, high in zip(found.sample().items(), lows, highs, strict=True):
        if np.isnan(estimate):
            estimates[name] = Estimate.undefined(UNDEFINED.get(name, SAME_VALUE), len(pairs))
        elif len(found.sums) < 2:
            estimates[name] = Estimate(estimate, None, None, len(pairs), ONE_CLUSTER)
        else:
            reach = np.clip([low, high, *(each[name] for each in widened)], -1, 1)
            estimates[name] = Estimate.of(estimate, np.fmin.reduce(reach), np.fmax.reduce(reach), len(pairs))
    return estimates


def _rare(pairs: Pairs, event: Bools) -> bool:
    return bool(np.count_nonzero(np.bincount(pairs.cluster[event])) < FEW)


def accuracy(pairs: Pairs) -> Estimate:
    hits, totals = cluster_sums(pairs.cluster, pairs.weight * (pairs.rater == pairs.reference), pairs.weight).T
    return share_estimate(hits, totals, len(pairs))


def mean_gap(gaps: Floats, cluster: Ints, weight: Floats, widest: float) -> Estimate:
    """The mean of differences that lie within `widest` of zero."""
    sums, totals = cluster_sums(cluster, weight * gaps, weight).T
    found = paired_difference(sums, totals, widest, widest) if len(sums) > 1 else student_mean(sums, totals)
    return found.single(len(gaps))
