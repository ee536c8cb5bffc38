"""Agreement between two raters' mean scores for each model. A rater can rank models well and still miss replies."""

from typing import NamedTuple

import numpy as np

from .bootstrap import bootstrapped, resample
from .intervals import Estimate, Floats, Ints, renumber, student
from .pairs import icc, ratio

MOST_MODELS = 200


def model_agreement(
    rater: Floats, reference: Floats, model: Ints, cluster: Ints, weight: Floats
) -> dict[str, Estimate]:
    """ICC(C,1), ICC(A,1) and Kendall's tau-b on the table of models by two raters. `n` counts the models.

    The intervals resample items and keep the models, so they speak of these models and no others.
    """
    (model, models), (cluster, clusters) = renumber(model), renumber(cluster)
    if not 2 <= models <= MOST_MODELS:
        lacking = Estimate.undefined(f"Undefined: this needs 2 to {MOST_MODELS} models that both rated.", models)
        return dict.fromkeys(("icc_c1", "icc_a1", "kendall_tau"), lacking)
    cell = cluster * models + model
    columns = [np.bincount(cell, weight * values, clusters * models) for values in (rater, reference, 1.0)]
    sums = np.stack(columns, axis=1, dtype=float).reshape(clusters, models, 3)
    draws = _of_means(resample(sums))
    return {
        name: bootstrapped(estimate, draws[name], clusters, models, "Undefined: the models' means do not vary.")
        for name, (estimate,) in _of_means(sums.sum(axis=0, keepdims=True)).items()
    }


def _of_means(totals: Floats) -> dict[str, Floats]:
    # Rounded, so that equal means stay tied.
    first, second = (np.round(totals[:, :, column] / totals[:, :, 2], 10) for column in (0, 1))
    gap = first.mean(axis=1) - second.mean(axis=1)
    covariance = (first * second).mean(axis=1) - first.mean(axis=1) * second.mean(axis=1)
    consistency, absolute = icc(first.var(axis=1) + second.var(axis=1), covariance, gap, first.shape[1])
    concordant, untied_first, untied_second = np.zeros((3, len(totals)))
    by_model = np.ascontiguousarray(first.T), np.ascontiguousarray(second.T)
    for model in range(1, first.shape[1]):
        one, other = (_sign(means[:model], means[model]) for means in by_model)
        concordant += (one * other).sum(axis=0)
        untied_first += (one * one).sum(axis=0)
        untied_second += (other * other).sum(axis=0)
    tau = ratio(concordant, np.sqrt(untied_first * untied_second))
    return {"icc_c1": consistency, "icc_a1": absolute, "kendall_tau": tau}


def _sign(one: Floats, other: Floats) -> Ints:
    """Of one minus the other, in single bytes: several times faster than np.sign."""
    return (one > other).view(np.int8) - (one < other).view(np.int8)


class Gaps(NamedTuple):
    low: Floats
    high: Floats
    telling: Ints  # clusters on which the two differ, and no more than either has


def mean_gaps(sums: Floats, weights: Floats, other_sums: Floats, other_weights: Floats) -> Gaps:
    """Student's bounds for one weighted mean minus another, from sums by cluster along the last axis.

    The variance is linearised over the clusters, so those that hold both count as paired. NaN under two clusters.
    """
    means, residuals = [], []
    for above, below in ((sums, weights), (other_sums, other_weights)):
        total = below.sum(axis=-1, keepdims=True)
        means.append(above.sum(axis=-1, keepdims=True) / total)
        residuals.append((above - means[-1] * below) / total)
    fewest = np.minimum(np.count_nonzero(weights, axis=-1), np.count_nonzero(other_weights, axis=-1))
    error = np.sqrt(((residuals[0] - residuals[1]) ** 2).sum(axis=-1))
    gap, reach = (means[0] - means[1])[..., 0], student(fewest) * error
    alone = (weights > 0) != (other_weights > 0)
    differing = np.count_nonzero(alone | (np.abs(sums * other_weights - other_sums * weights) > 1e-9), axis=-1)
    return Gaps(gap - reach, gap + reach, np.minimum(differing, fewest))
