"""Whether a period's rate is clearly above that of the periods before it."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from .intervals import Floats

BASELINE = 12
# Five false alarms in a hundred years, over 52 looks at each of two rates.
LEVEL = 0.05 / (52 * 2)
# With enough traffic any wobble is significant, so the test is of odds this many times the earlier ones.
LEAST_ODDS = 1.25
# Until the periods show how much they differ, two imagined ones differ by this much in log odds.
WOBBLE, ASSUMED_PERIODS = 0.25, 2


def rises(hits: Sequence[float], totals: Sequence[float]) -> list[bool]:
    """For periods in the order of time. Each is held against those before it, so no later one changes it."""
    counts = np.array([hits, totals], float).reshape(2, -1)
    return [_rose(counts[:, max(0, at - BASELINE) : at], *counts[:, at]) for at in range(counts.shape[1])]


def _rose(before: Floats, hit: float, total: float) -> bool:
    hits, totals = before[:, before[1] > 0]
    if not total or not len(totals) or hit / total <= (usual := hits.sum() / totals.sum()):
        return False
    # Real weeks differ by more than chance. As in quasi-binomial regression, that makes every count worth less.
    variance = usual * (1 - usual)
    seen = ((hits - usual * totals) ** 2 / totals).sum() / variance if variance else len(totals) - 1
    assumed = 1 + WOBBLE**2 * variance * totals.mean()
    spread = max(1.0, float(seen + ASSUMED_PERIODS * assumed) / (len(totals) - 1 + ASSUMED_PERIODS))
    own, old, old_hits = total / spread, totals.sum() / spread, hits.sum() / spread
    return _tail(round(hit / spread), round(own), round(old_hits), round(old)) < LEVEL


def _tail(hit: int, total: int, old_hits: int, old: int) -> float:
    """Fisher's exact test, one-sided, against an odds ratio of LEAST_ODDS."""
    both = hit + old_hits
    own = np.arange(max(0, both - old), min(both, total) + 1)
    cells = np.array([own, total - own, both - own, old - both + own])
    return float(special.softmax(own * np.log(LEAST_ODDS) - special.gammaln(cells + 1).sum(0))[own >= hit].sum())
