"""Whether a share is above a threshold, by a test that errs at most 2.5% of the time however often it is looked at.

The evidence is a likelihood ratio against the threshold, averaged over a few better shares. At the threshold it is a
martingale, so by Ville's inequality it ever reaches 40 in at most one study of 40.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from .intervals import TAIL, Bools

# The better shares, by how many errors they have for each one that the threshold allows, and their weights.
ERRORS = np.array([0, 0.1, 0.25, 0.5, 0.75])
WEIGHTS = np.array([0.25, 0.2, 0.2, 0.2, 0.15])
TRIALS = np.unique(np.geomspace(1, 1e6, 400).round())


def trials_behind(share: float, low: float) -> float:
    """How many independent trials with this share would give this exact lower bound."""
    tails = special.betainc(max(share, 1e-9) * TRIALS, (1 - share) * TRIALS + 1, low)
    return float(np.interp(-TAIL, -tails, TRIALS))


def shown(share: ArrayLike, trials: ArrayLike, least: float) -> Bools:
    """Whether this share of so many trials shows that the true one is above `least`."""
    least = min(max(least, 1e-9), 1 - 1e-9)
    part, count = np.asarray(share, float).round(12)[..., None], np.asarray(trials)[..., None]
    hits = special.xlogy(part * count, (1 - ERRORS * (1 - least)) / least)
    ratios = np.exp(np.minimum(hits + special.xlogy((1 - part) * count, ERRORS), 50))
    return np.asarray(ratios @ WEIGHTS >= 1 / TAIL)


@lru_cache(maxsize=256)
def trials_to_show(share: float, least: float) -> float:
    """About how many trials with this share it takes. At most a million."""
    enough = shown(share, TRIALS, least)
    return float(TRIALS[np.argmax(enough) if enough.any() else -1])
