"""Rank correlations of a few figures. Importing scipy.stats for them would cost every run a second."""

import numpy as np

from .intervals import Floats, ratio
from .paired import DIGITS


def rank_correlations(first: Floats, second: Floats) -> tuple[float, float]:
    """Kendall's tau-b and Spearman's rho. NaN where either side has no order at all."""
    one, other = (np.sign((side[:, None] - side).round(DIGITS)) for side in (first, second))
    # A row's sum of signs is twice its mid-rank's distance from the mean rank.
    return _cosine(one, other), _cosine(one.sum(-1), other.sum(-1))


def _cosine(one: Floats, other: Floats) -> float:
    return float(ratio((one * other).sum(), np.sqrt((one**2).sum() * (other**2).sum())))
