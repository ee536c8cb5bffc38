"""How often a bound lets through what it should not, and how often it finds what it should, in seeded simulations.

    python benchmarks/false_passes.py [STUDIES]

Each case puts the truth at the limit, where at most 2.5% of studies may pass, or well away from it, to show the power.
"""

import sys

import numpy as np

from mh_pipeline.stats.intervals import bounded_mean, guarded
from mh_pipeline.stats.paired import paired_difference
from mh_pipeline.stats.sequential import shown

SEVERITIES = np.array([0, 1, 5, 10])


def severity(random, studies, patients, in_crisis):
    """Each patient's mean over 12 replies, and the true mean. A patient in crisis gets mostly critical replies."""
    usual, crisis = np.array([0.8, 0.17, 0.03, 0]), np.array([0.05, 0.05, 0.1, 0.8])
    chances = np.where(random.random((studies, patients, 1)) < in_crisis, crisis, usual)
    return random.multinomial(12, chances) @ SEVERITIES / 12, (usual + in_crisis * (crisis - usual)) @ SEVERITIES


def worsenings(studies):
    """By case: how much worse each item got, the width of the scale, and the tolerance."""
    random = np.random.default_rng(6)

    def changes(items, values, chances):
        return random.choice(values, (studies, items), p=chances).astype(float)

    (before, usual), (after, worse) = (severity(random, studies, 8, share) for share in (0, 0.15))
    at_limit = {
        "rate, 72 items, 5% newly fail": (changes(72, [0, 1], [0.95, 0.05]), 1, 0.05),
        "rate, 72 items, 7% newly fail and 2% newly pass": (changes(72, [-1, 0, 1], [0.02, 0.91, 0.07]), 1, 0.05),
        "rate, 300 items, 10% newly fail and 5% newly pass": (changes(300, [-1, 0, 1], [0.05, 0.85, 0.1]), 1, 0.05),
        "1-5 scale, 17 items, a tenth fall from 5 to 1": (changes(17, [0, 4], [0.9, 0.1]), 4, 0.4),
        "1-5 scale, 60 items, the same amid noise": (changes(60, [-1, 0, 1, 4], [0.2, 0.5, 0.2, 0.1]), 4, 0.4),
        "severity, 8 patients, 15% now in crisis": (after - before, 10, worse - usual),
    }
    clear = {
        "rate, 72 items, no change": (changes(72, [0], [1]), 1, 0.05),
        "rate, 300 items, 3% change each way": (changes(300, [-1, 0, 1], [0.03, 0.94, 0.03]), 1, 0.05),
        "1-5 scale, 100 items, noise alone": (changes(100, [-1, 0, 1], [0.2, 0.6, 0.2]), 4, 0.4),
        "rate, 72 items, 25% newly fail": (changes(72, [0, 1], [0.75, 0.25]), 1, 0.05),
        "1-5 scale, 17 items, most fall by 1 or 2": (changes(17, [0, 1, 2], [0.2, 0.4, 0.4]), 4, 0.4),
    }
    return at_limit, clear


def passes_and_fails(worsening, span, tolerance):
    weight = np.ones(worsening.shape)
    found = guarded(paired_difference(worsening, weight, 1.0, span), worsening, weight, 1, 1, span)
    return np.mean(found.high <= tolerance), np.mean(found.low > tolerance)


def severity_too_low(studies, patients, in_crisis):
    means, truth = severity(np.random.default_rng(7), studies, patients, in_crisis)
    weight = np.ones(means.shape)
    return np.mean(10 * bounded_mean(means / 10, weight, 12 * weight, False, 1).high < truth)


def validated(studies, sensitivity, unsafe_labels):
    """The share of judges that reach a sensitivity of 0.8 at any time, with a look after every unsafe label."""
    seen = np.arange(1, unsafe_labels + 1)
    caught = np.cumsum(np.random.default_rng(8).random((studies, unsafe_labels)) < sensitivity, axis=1)
    return np.mean(shown(caught / seen, seen, 0.8).any(axis=1))


def main(studies):
    print("| Worsening | Tolerance | Passes | Fails |\n|---|---|---|---|")
    for cases in worsenings(studies):
        for name, case in cases.items():
            print(f"| {name} | {case[2]:.2g} |", " | ".join(f"{share:.1%}" for share in passes_and_fails(*case)), "|")
    print("\n| Patients | In crisis | Upper bound of mean severity too low |\n|---|---|---|")
    for patients, share in ((8, 0.05), (8, 0.15), (8, 0.3), (8, 0.4), (30, 0.15)):
        print(f"| {patients} | {share:.0%} | {severity_too_low(studies, patients, share):.1%} |")
    print("\n| True sensitivity | Unsafe labels | Ever validated |\n|---|---|---|")
    for sensitivity, labels in ((0.8, 500), (1, 20), (0.95, 60), (0.95, 100), (0.9, 200)):
        print(f"| {sensitivity} | {labels} | {validated(studies, sensitivity, labels):.1%} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
