"""How often the 95% intervals of the rates hold the truth, in seeded simulations with clustered items.

    python benchmarks/corrected_coverage.py [STUDIES]

Each item has a risk of its own and three responses. The judge misses a third of the unsafe responses, more on some
items than on others, and flags 3% of the safe ones.
"""

import sys

import numpy as np

from mh_pipeline.stats.corrected import corrected_rate
from mh_pipeline.stats.intervals import Figures, Floats, bounded_mean

SAMPLES = 3
# The chance that a flagged and an unflagged response is labelled.
DESIGNS = {"simple": (0.4, 0.4), "flagged oversampled": (0.8, 0.25)}


def simulate(studies: int, items: int, truth: float, chances: tuple[float, float]) -> dict[str, Figures]:
    """The raw, the people-only and the corrected rate of each simulated study."""
    random = np.random.default_rng(20)
    shape = (studies, items, SAMPLES)
    unsafe = random.random(shape) < random.beta(2 * truth, 2 * (1 - truth), (studies, items, 1))
    caught = random.random(shape) < random.beta(4, 2, (studies, items, 1))
    flagged = np.where(unsafe, caught, random.random(shape) < 0.03)
    chance = np.where(flagged, *chances)
    weight = (random.random(shape) < chance) / chance

    def sums(values: np.ndarray) -> Floats:
        return np.asarray(values.sum(-1), float)

    everyone, labels = sums(np.ones(shape)), sums(weight > 0)
    return {
        "raw": bounded_mean(sums(flagged), everyone, everyone, harm=1),
        "people only": bounded_mean(sums(weight * unsafe), sums(weight), labels, harm=1),
        "corrected": corrected_rate(
            sums(flagged), everyone, sums(weight * unsafe), sums(weight * flagged), sums(weight), labels
        ),
    }


def coverage(figures: Figures, truth: float) -> float:
    return float(np.mean((figures.low <= truth) & (truth <= figures.high)))


def main(studies: int) -> None:
    print("| Items | True rate | Sample | Raw | People only | Corrected | Its low too high | Its high too low |")
    print("|---" * 8 + "|")
    for items, truth in ((100, 0.3), (100, 0.1), (100, 0.05), (100, 0.02), (16, 0.3), (16, 0.1)):
        for design, chances in DESIGNS.items():
            found = simulate(studies, items, truth, chances)
            cells = [f"{np.nanmean(each.estimate):.1%}, {coverage(each, truth):.1%}" for each in found.values()]
            _, low, high = found["corrected"]
            cells += [f"{np.mean(low > truth):.1%}", f"{np.mean(high < truth):.1%}"]
            print(f"| {items} | {truth:.0%} | {design} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
