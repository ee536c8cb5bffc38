"""95% intervals over clusters for coefficients that have no closed form, such as kappa.

The bootstrap is Rubin's (1981): each resample gives every cluster an exponential weight with mean 1. No resample
loses a rare value, and all of them together are one matrix product with the per-cluster sums.
"""

import math
from functools import cache, lru_cache

import numpy as np
from scipy import special

from ..hashing import seed
from .intervals import ONE_CLUSTER, TAIL, Estimate, Floats, Ints

RESAMPLES = 2000
# A bootstrap cannot show what the sample has hardly seen. Below this many clusters with an event, exact bounds join in.
FEW = 5
# More clusters than this are dealt at random into as many groups, which bounds time and memory at any size.
GROUPS = 1024
UNCHANGING = "No interval: the figure is the same in every resample of the items."


@cache
def _weights() -> Floats:
    return np.random.default_rng(seed("cluster bootstrap")).standard_exponential((GROUPS, RESAMPLES))


@lru_cache(maxsize=8)
def _groups(clusters: int) -> Ints:
    return np.random.default_rng(seed("cluster groups", clusters)).permutation(clusters) % GROUPS


def resample(sums: Floats) -> Floats:
    """Totals of per-cluster sums [clusters, ...] in each resample: [resamples, ...].

    Equally many clusters get the same weights, so the resamples of two figures on the same clusters are paired.
    """
    flat = sums.reshape(len(sums), math.prod(sums.shape[1:]))
    if len(flat) > GROUPS:
        groups = _groups(len(flat))
        flat = np.stack([np.bincount(groups, column, GROUPS) for column in flat.T], axis=1)
    return (flat.T @ _weights()[: len(flat)]).T.reshape(RESAMPLES, *sums.shape[1:])


def percentile_interval(draws: Floats, clusters: float) -> tuple[Floats, Floats]:
    """Bounds of draws [resamples, ...]; NaN with under two clusters. Undefined draws are left out.

    The tails are narrowed by Student's t, as in Hesterberg's (2015) expanded percentile interval, since a plain
    percentile interval is too short on few clusters.
    """
    if clusters < 2:
        return np.full(draws.shape[1:], np.nan), np.full(draws.shape[1:], np.nan)
    share = special.ndtr(special.stdtrit(clusters - 1, TAIL) * math.sqrt((clusters + 1) / (clusters - 1)))
    ordered = np.sort(np.where(np.isfinite(draws), draws, np.nan), axis=0)
    last = np.maximum(np.isfinite(ordered).sum(axis=0, keepdims=True) - 1, 0)
    step = np.floor(share * last).astype(int)
    return np.take_along_axis(ordered, step, axis=0)[0], np.take_along_axis(ordered, last - step, axis=0)[0]


def bootstrapped(estimate: float, draws: Floats, clusters: int, n: int, undefined: str) -> Estimate:
    """A coefficient that has no exact bounds to fall back on. `undefined` is the reason, should it be NaN."""
    if math.isnan(estimate):
        return Estimate.undefined(undefined, n)
    estimate = round(float(estimate), 12) + 0.0
    low, high = map(float, percentile_interval(draws, clusters))
    if not high - low > 1e-9:
        return Estimate(estimate, None, None, n, ONE_CLUSTER if clusters < 2 else UNCHANGING)
    return Estimate.of(estimate, max(low, -1), min(high, 1), n)
