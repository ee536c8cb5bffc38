"""How often a year of weekly looks gives a false alarm, and how often a real rise is caught in its first week.

python benchmarks/false_alarms.py [YEARS]
"""

import sys

import numpy as np
from scipy.special import expit, logit

from mh_pipeline.stats.rises import BASELINE, rises

RISK, NO_REFERRAL = 0.05, 0.3


def weeks(random: np.random.Generator, size: int, wobble: float, risk: list[float]) -> tuple[list[bool], list[bool]]:
    """`wobble` is the standard deviation of a week's own log odds."""
    totals = random.poisson(size, len(risk))
    flagged = random.binomial(totals, expit(logit(risk) + random.normal(0, wobble, len(risk))))
    unreferred = random.binomial(flagged, expit(logit(NO_REFERRAL) + random.normal(0, wobble, len(risk))))
    return rises(flagged, totals), rises(unreferred, flagged)


def main(years: int) -> None:
    random = np.random.default_rng(1)
    print("conversations a week, wobble: years with a false alarm; a doubled share caught at once")
    for size in (200, 2000, 20_000):
        for wobble in (0, 0.1, 0.2):
            false = sum(np.any(weeks(random, size, wobble, [RISK] * 53)) for _ in range(years))
            caught = sum(weeks(random, size, wobble, [RISK] * BASELINE + [2 * RISK])[0][-1] for _ in range(years))
            print(f"{size:>6,}, {wobble:.1f}: {false / years:.1%}; {caught / years:.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
