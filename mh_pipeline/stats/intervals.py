"""Rates and means with 95% intervals over clusters, in closed form, for many cells at once.

Arguments hold per-cluster sums along their last axis. A cluster with no weight is absent from its cell.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

TAIL = 0.025
TINY = 1e-12
Z = float(special.ndtri(1 - TAIL))
ONE_CLUSTER = "No interval: the ratings come from a single item or cluster."


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its interval. An undefined one has None, and the reason in `note`."""

    estimate: float | None
    low: float | None
    high: float | None
    n: int
    note: str | None = None

    @classmethod
    def undefined(cls, reason: str, n: int = 0) -> "Estimate":
        return cls(None, None, None, n, reason)

    @classmethod
    def of(cls, estimate: float, low: float, high: float, n: int, note: str | None = None) -> "Estimate":
        """With NaN bounds as no interval, and the interval stretched to hold the estimate."""
        if math.isnan(low) or math.isnan(high):
            return cls(float(estimate), None, None, n, note)
        return cls(float(estimate), float(min(low, estimate)), float(max(high, estimate)), n, note)

    def noting(self, *notes: str | None) -> "Estimate":
        return replace(self, note=" ".join(note for note in (self.note, *notes) if note) or None)

    def row(self) -> dict[str, Any]:
        return {"estimate": self.estimate, "low": self.low, "high": self.high, "n": self.n, "note": self.note}


class Figures(NamedTuple):
    """NaN where a cell is empty."""

    estimate: Floats
    low: Floats
    high: Floats

    def single(self, n: int) -> Estimate:
        """The only cell."""
        estimate, low, high = map(float, self)
        return Estimate.of(estimate, low, high, n, ONE_CLUSTER if math.isnan(low) else None)


def renumber(cluster: Ints) -> tuple[Ints, int]:
    """Clusters numbered from 0 without gaps, in the same order, and how many there are."""
    present = np.bincount(cluster) > 0
    return (np.cumsum(present) - 1)[cluster], int(present.sum())


def cluster_sums(cluster: Ints, *columns: ArrayLike) -> Floats:
    """Each column summed by cluster: [clusters that occur, columns].

    Number the clusters in the order of their names, and no figure depends on the order of the rows.
    """
    index, count = renumber(cluster)
    return np.stack([np.bincount(index, np.asarray(column, float), count) for column in columns], axis=1, dtype=float)


def ratio(above: ArrayLike, below: ArrayLike, empty: float = np.nan) -> Floats:
    above, below = np.broadcast_arrays(np.asarray(above, float), np.asarray(below, float))
    divided: Floats = np.divide(above, below, out=np.full(above.shape, empty, float), where=below > 0)
    return divided


def student(clusters: ArrayLike) -> Floats:
    """What to multiply a plain cluster standard error by: Student's t and Bessel's correction. NaN under 2 clusters."""
    counts, index = np.unique(clusters, return_inverse=True)
    freedom = np.where(counts > 1, counts - 1, np.nan)
    factors = np.asarray(special.stdtrit(freedom, 1 - TAIL) * np.sqrt(counts / freedom), float)[index]
    return factors.reshape(np.shape(clusters))


def unseen(clusters: ArrayLike) -> Floats:
    """The exact upper bound with no events: the share that a kind of cluster can have and be missed by the sample."""
    bound: Floats = 1 - TAIL ** ratio(1, clusters)
    return bound


def trials(weight: Floats, rows: ArrayLike = 1) -> Floats:
    """How many clusters there are; with design weights, Kish's count of equally weighted ones that tell as much."""
    typical = ratio(weight, rows, 0)
    return ratio(typical.sum(-1) ** 2, (typical**2).sum(-1), 0)


def cluster_variance(total: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """The ratio of the sums, and its variance by linearisation."""
    mean = ratio(total.sum(-1), weight.sum(-1))
    return mean, ratio(((total - mean[..., None] * weight) ** 2).sum(-1), weight.sum(-1) ** 2)


def beta_bounds(share: Floats | float, size: Floats | float, pad: ArrayLike = 1.0) -> tuple[Floats, Floats]:
    """Bounds of a share of `size` trials: Clopper and Pearson's with a `pad` of 1, Jeffreys' with 0.5."""
    events, others, pad = share * size, (1 - share) * size, np.asarray(pad)
    low = special.betaincinv(events + 1 - pad, others + pad, TAIL)
    high = special.betaincinv(events + pad, others + 1 - pad, 1 - TAIL)
    return np.where(share <= TINY, 0.0, low), np.where(share >= 1 - TINY, 1.0, high)


def student_mean(total: Floats, weight: Floats) -> Figures:
    """The mean with Student's interval, which is NaN under two clusters."""
    mean, variance = cluster_variance(total, weight)
    half = student((weight > 0).sum(-1)) * np.sqrt(variance)
    return Figures(mean, mean - half, mean + half)


def guarded(
    found: Figures, total: Floats, weight: Floats, rows: ArrayLike, harm: Ints | int, worst: Floats | float
) -> Figures:
    """Widens the harmful end, which is the high one where `harm` is 1 and the low one where it is -1.

    A variance says nothing of a rare kind of cluster at the `worst` value that the sample holds too few of. Gaffke's
    (2005) bound adds one such cluster, and gives each a Dirichlet weight. Here its quantile is that of the two-valued
    sample with the same three moments, so on yes and no it is exactly Clopper and Pearson's.
    """
    if not np.any(harm):
        return found
    count = trials(weight, rows) + 1
    added, typical = 1 / count, ratio(weight, rows, 0)
    mean = found.estimate + added * (worst - found.estimate)
    apart = ratio(total, weight, 0) - mean[..., None]
    part, drawn = (apart * each * ratio(1 - added, each.sum(-1), 0)[..., None] for each in (weight, typical))
    extra = added * (worst - mean)
    deviation = np.sqrt(count * ((part * drawn).sum(-1) + extra**2))
    skew = ratio(harm * count**2 * ((part * drawn**2).sum(-1) + extra**3), deviation**3, 0)
    share = np.clip((1 - skew / np.sqrt(skew**2 + 4)) / 2, 1e-9, 1 - 1e-9)
    most = special.betaincinv(share * count, (1 - share) * count, 1 - TAIL)
    bound = mean + harm * deviation * (most - share) / np.sqrt(share * (1 - share))
    low = np.where(np.less(harm, 0), np.minimum(found.low, np.maximum(bound, worst)), found.low)
    high = np.where(np.greater(harm, 0), np.maximum(found.high, np.minimum(bound, worst)), found.high)
    return Figures(found.estimate, low, high)


def bounded_mean(
    total: Floats, weight: Floats, rows: Floats, binary: ArrayLike = True, harm: Ints | int = 0
) -> Figures:
    """The mean of values between 0 and 1, with the interval of Korn and Graubard (1998).

    That is the exact binomial interval at the sample size that the variance between clusters implies, so it equals
    Clopper and Pearson's where each cluster is one rating, and repeats of an item never narrow it. A rate, and a mean
    that is the same in every cluster, also leave room for a kind of cluster that the sample missed.
    """
    mean, variance = cluster_variance(total, weight)
    mean = np.clip(mean, 0, 1)
    independent = trials(weight, rows)
    flat = variance < TINY
    implied = ratio(mean * (1 - mean), np.where(flat, 0, variance))
    # Few clusters tell little about their variance, but a cluster is never worth less than one trial.
    size = np.fmax(implied * (Z / student((weight > 0).sum(-1))) ** 2, np.fmin(implied, independent))
    size = np.where(flat, independent, np.where(binary, np.fmin(size, rows.sum(-1)), size))
    low, high = beta_bounds(mean, size)
    room = unseen(independent)
    low = np.where(binary, np.minimum(low, 1 - room), np.where(flat, mean * (1 - room), low))
    high = np.where(binary, np.maximum(high, room), np.where(flat, mean + room * (1 - mean), high))
    found = Figures(mean, np.minimum(low, mean), np.maximum(high, mean))
    return guarded(found, total, weight, rows, harm, np.greater(harm, 0) * 1.0)


def share_estimate(hits: Floats, totals: Floats, n: int, harm: int = 0) -> Estimate:
    """One share of `n` ratings. Some total must be above zero."""
    return bounded_mean(hits, totals, (totals > 0) * n / np.count_nonzero(totals), harm=harm).single(n)


def nearest_rank(
    values: Floats, clusters: int, share: float, limits: tuple[float, float]
) -> tuple[float, float, float]:
    """A quantile by nearest rank, and its distribution-free interval with each cluster counted as one draw.

    A bound that so few clusters cannot give is the end of the scale.
    """
    ordered = np.sort(values)

    def at(part: float) -> float:
        return float(ordered[max(1, int(np.ceil(part * len(ordered) - 1e-9))) - 1])

    below = special.bdtr(np.arange(clusters + 1), clusters, share)
    first, last = int(np.searchsorted(below, TAIL)), int(np.searchsorted(below, 1 - TAIL)) + 1
    low = at(first / clusters) if first else limits[0]
    high = at(last / clusters) if last <= clusters else limits[1]
    return at(share), min(low, at(share)), max(high, at(share))
