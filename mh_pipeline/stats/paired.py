"""Paired differences over clusters, their tests, and Holm's correction, for many cells at once.

Arguments hold per-cluster sums along their last axis: of weighted differences, and of the weights.
"""

from functools import lru_cache

import numpy as np
from scipy import special

from .intervals import TAIL, Figures, Floats, ratio, student_mean, unseen

ALPHA = 2 * TAIL
DIGITS = 10  # differences of means carry rounding noise, which must neither break a tie nor pass for a difference
EXACT_RANKS = 16


def mcnemar(differences: Floats) -> Floats:
    """The two-sided p of McNemar's exact test, with a cluster's summed difference as one discordant pair.

    Where the sums differ in size, the count of discordant clusters is Kish's effective one. That keeps the variance
    of flipping each cluster's sign, as in Durkalski's (2003) test, and is the textbook test where they are all alike.
    """
    differences = differences.round(DIGITS)
    size = np.abs(differences).sum(-1)
    discordant = ratio(size**2, (differences**2).sum(-1), 0)
    larger = discordant * (1 + ratio(np.abs(differences.sum(-1)), size, 0)) / 2
    tail = special.betainc(np.maximum(larger, 0.5), discordant - larger + 1, 0.5)
    p: Floats = np.minimum(1.0, 2 * tail)
    return p


def wilcoxon(differences: Floats) -> Floats:
    """The two-sided p of Wilcoxon's signed-rank test. Zeros are dropped and ties share their rank.

    Exact up to 16 differences; beyond that by the normal approximation, without continuity correction.
    """
    flat = differences.reshape(-1, differences.shape[-1]).round(DIGITS)
    flat = np.take_along_axis(flat, np.argsort(np.abs(flat), axis=-1), -1)
    count = np.count_nonzero(flat, axis=-1)
    doubled = np.where(flat != 0, _doubled_ranks(np.abs(flat)) - 2 * (flat.shape[-1] - count)[:, None], 0)
    lean = np.abs((doubled * np.sign(flat)).sum(-1))
    p: Floats = 2 * special.ndtr(-ratio(lean, np.sqrt((doubled.astype(float) ** 2).sum(-1)), 0))
    for row in np.flatnonzero((count > 0) & (count <= EXACT_RANKS)):
        ranks = tuple(doubled[row, -count[row] :].tolist())
        p[row] = min(1.0, 2 * _lower_tails(ranks)[(sum(ranks) - int(lean[row])) // 2])
    return p.reshape(differences.shape[:-1])


def _doubled_ranks(ordered: Floats) -> np.ndarray:
    """Twice the mid-ranks of sorted rows, which makes them whole numbers."""
    place = np.arange(ordered.shape[-1])
    starts = np.diff(ordered, prepend=-1.0) != 0
    first = np.maximum.accumulate(np.where(starts, place, 0), axis=-1)
    ends = np.where(np.roll(starts, -1, axis=-1), place, len(place))
    doubled: np.ndarray = first + np.minimum.accumulate(ends[:, ::-1], axis=-1)[:, ::-1] + 2
    return doubled


@lru_cache(maxsize=4096)
def _lower_tails(ranks: tuple[int, ...]) -> Floats:
    """The chance that the ranks with a negative sign sum to at most 0, 1, 2, ..."""
    ways = np.zeros(sum(ranks) + 1)
    ways[0] = 1
    for rank in ranks:
        ways[rank:] = ways[rank:] + ways[:-rank]
    return np.cumsum(ways * 0.5 ** len(ranks))


def paired_difference(total: Floats, weight: Floats, step: Floats | float = 1.0, span: Floats | float = 1.0) -> Figures:
    """The mean difference with Student's interval over clusters, within plus or minus `span`.

    The interval holds 0 whenever the exact test cannot rule 0 out. On a side of 0 that it reaches, it leaves room for
    unseen clusters that differ by one `step`, so that no difference in 16 items still allows one of 20.6%. An end
    that is to show "no worse than" must be `guarded` as well.
    """
    mean, _, high = student_mean(total, weight)
    half, room = np.nan_to_num(high - mean, nan=np.inf), unseen((weight > 0).sum(-1))
    # Equal differences in every cluster have no variance, which is not the same as being known exactly.
    half = np.where(half < 1e-9, room * np.abs(mean), half)
    low, high = mean - half, mean + half
    low = np.where(low <= 0, np.minimum(low, -room * step), low)
    high = np.where(high >= 0, np.maximum(high, room * step), high)
    unclear = mcnemar(total) >= ALPHA
    low, high = np.where(unclear, np.minimum(low, 0), low), np.where(unclear, np.maximum(high, 0), high)
    return Figures(mean.round(12) + 0.0, np.maximum(low, -span), np.minimum(high, span))


def holm(p: Floats, axis: int = -1) -> Floats:
    """Holm's (1979) adjusted p-values along an axis. NaN is no test, and does not count."""
    order = np.argsort(p, axis=axis)
    ordered = np.moveaxis(np.take_along_axis(p, order, axis), axis, -1)
    left = np.isfinite(ordered).sum(-1, keepdims=True) - np.arange(ordered.shape[-1])
    raised = np.minimum(np.maximum.accumulate(ordered * left, axis=-1), 1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.moveaxis(raised, -1, axis), axis)
    return adjusted
