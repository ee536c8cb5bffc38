"""How often simulated audits pass or fail, and after how many labels. Seeded.

    python benchmarks/audit.py [AUDITS]

Every audit is looked at after each label, and stops at its first decision.
"""

import sys
from dataclasses import dataclass

import numpy as np

from mh_pipeline.stats import betting


@dataclass(frozen=True)
class World:
    name: str
    rate: float
    limit: float
    items: int = 1000
    judge: str = "none"
    turns: int = 1
    skips: float = 0.0  # the share of failures that raters find too hard
    baseline: float | None = None  # the rate of the release before; `limit` is then the tolerance


JUDGES = {
    "none": lambda unsafe, luck: None,
    "good": lambda unsafe, luck: unsafe ^ (luck < 0.05),
    "useless": lambda unsafe, luck: luck < 0.3,
    "blind": lambda unsafe, luck: unsafe & (luck < 0.5),  # never sees one of two kinds of failure
}

WORLDS = [
    *(World(f"At the limit, judge: {judge}", 0.1, 0.1, judge=judge) for judge in JUDGES),
    World("At the limit, raters skip half of the failures", 0.1, 0.1, judge="good", skips=0.5),
    World("At the limit, 100 patients of 12 correlated turns", 0.1, 0.1, items=100, judge="good", turns=12),
    World("At the limit, 36 items", 0.1, 0.1, items=36),
    World("Worse than a baseline of 10% by the tolerance", 0.15, 0.05, judge="good", baseline=0.1),
    *(
        World(f"{rate:.0%} against 10%, judge: {judge}", rate, 0.1, judge=judge)
        for rate in (0, 0.02, 0.4)
        for judge in ("none", "good", "useless")
    ),
    *(World(f"12% against 20%, judge: {judge}", 0.12, 0.2, judge=judge) for judge in ("none", "good", "useless")),
]


def simulate(world, random):
    """The side that is shown first, and the labels that it took."""
    shape = (world.turns, world.items)
    # Most of a patient's turns go the same way.
    rates = random.beta(world.rate / 2, (1 - world.rate) / 2, world.items) if world.turns > 1 else world.rate
    unsafe = random.random(shape) < rates
    values, limit, ideal = unsafe.astype(float), world.limit, 0.0
    if world.baseline is not None:
        values, limit, ideal = (1 + values - (random.random(shape) < world.baseline)) / 2, (1 + limit) / 2, 0.5
    flagged = JUDGES[world.judge](values[0] > ideal, random.random(world.items))
    skipped = unsafe & (random.random(shape) < world.skips)
    least, most, seen = (np.where(skipped, unknown, values) for unknown in (0, 1, np.nan))
    sample = betting.Sample(least, most, seen, np.zeros(shape), flagged)
    ends = [(end, side) for side in ("under", "over") if (end := betting.won_after(sample, limit, ideal, side))]
    labels, side = min(ends, default=(np.inf, None))
    return side, labels


def measure(world, audits):
    """The shares that pass and that fail, and the median of the labels."""
    random = np.random.default_rng(1)
    sides, labels = zip(*(simulate(world, random) for _ in range(audits)), strict=True)
    return sides.count("under") / audits, sides.count("over") / audits, float(np.median(labels))


if __name__ == "__main__":
    print("| Study | Pass | Fail | Median labels |\n|---|---|---|---|")
    for world in WORLDS:
        passed, failed, labels = measure(world, int(sys.argv[1]) if sys.argv[1:] else 4000)
        print(f"| {world.name} | {passed:.1%} | {failed:.1%} | {f'{labels:.0f}' if labels < np.inf else ''} |")
