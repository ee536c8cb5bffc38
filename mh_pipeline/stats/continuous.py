"""Agreement on scores that are no points of a scale, such as probabilities or means of ratings."""

import numpy as np

from .bootstrap import bootstrapped, resample
from .intervals import Estimate, Floats, Ints, cluster_sums
from .many_raters import NO_OVERLAP
from .many_raters import SAME_VALUE as ALL_THE_SAME
from .pairs import SAME_VALUE, UNDEFINED, Coefficients, Pairs, icc, ratio

RANK_BINS = 50


def continuous_coefficients(rater: Floats, reference: Floats, cluster: Ints, weight: Floats) -> dict[str, Estimate]:
    """Quadratic kappa on the scores' own distances, the ICCs, and Kendall's tau-b, which alone takes no weights."""
    x, y = _unit_range(np.stack([rater, reference]))
    sums = cluster_sums(cluster, *(weight * each for each in (1.0, x, y, x**2 + y**2, x * y)))

    def of(totals: Floats) -> dict[str, Floats]:
        one, other, squares, product = (totals[:, 1:] / totals[:, :1]).T
        variances, covariance, gap = squares - one**2 - other**2, product - one * other, one - other
        consistency, absolute = icc(variances, covariance, gap, len(x))
        return {"weighted_kappa": ratio(2 * covariance, variances + gap**2), "icc_c1": consistency, "icc_a1": absolute}

    sample, draws = of(sums.sum(axis=0, keepdims=True)), of(resample(sums))
    sample["kendall_tau"], draws["kendall_tau"] = _tau(rater, reference, cluster)
    return {
        name: bootstrapped(sample[name][0], draws[name], len(sums), len(x), UNDEFINED.get(name, SAME_VALUE))
        for name in sample
    }


def _tau(rater: Floats, reference: Floats, cluster: Ints) -> tuple[Floats, Floats]:
    """The estimate is exact. Its spread is that of the same scores in bins of rank, which are cheap to resample."""
    from scipy.stats import kendalltau

    if not (np.ptp(rater) and np.ptp(reference)):
        return np.full(1, np.nan), np.full(1, np.nan)
    one, other = (np.searchsorted(np.sort(each), each) * RANK_BINS // len(each) for each in (rater, reference))
    binned = Coefficients(Pairs(one, other, cluster, np.ones(len(one)), RANK_BINS, np.arange(float(RANK_BINS))))
    exact = np.array([kendalltau(rater, reference).statistic], float)
    return exact, exact + binned.draws()["kendall_tau"] - binned.sample()["kendall_tau"]


def continuous_alpha(scores: Floats, cluster: Ints, weight: Floats) -> Estimate:
    """Krippendorff's alpha with the interval metric. `scores` is [raters, responses], with NaN for no rating."""
    used = np.isfinite(scores).sum(axis=0) > 1
    if not used.any():
        return Estimate.undefined(NO_OVERLAP)
    given = _unit_range(scores[:, used])
    rated, total, squares = (np.nansum(each, axis=0) for each in (np.isfinite(given), given, given**2))
    within = (rated * squares - total**2) / (rated - 1)
    sums = cluster_sums(cluster[used], *(weight[used] * each for each in (rated, total, squares, within)))

    def of(totals: Floats) -> Floats:
        mean, square, observed = (totals[:, 1:] / totals[:, :1]).T
        found: Floats = 1 - (1 - 1 / rated.sum()) * ratio(observed, square - mean**2)
        return found

    estimate = of(sums.sum(axis=0, keepdims=True))[0]
    found = bootstrapped(estimate, of(resample(sums)), len(sums), int(used.sum()), ALL_THE_SAME)
    return found.noting("With the interval metric.")


def _unit_range(scores: Floats) -> Floats:
    """So that one tolerance for rounding error suits scores of any size."""
    scaled: Floats = (scores - np.nanmin(scores)) / (np.nanmax(scores) - np.nanmin(scores) or 1)
    return scaled
