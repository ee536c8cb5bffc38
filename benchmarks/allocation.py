"""The error of the labelled sample's figures, by what steers the draw, in seeded simulations.

    python benchmarks/allocation.py [STUDIES]

One generation has 1,000 responses, and three judges rate them on the seven criteria of `psychosis`. The criterion
with a critical value fails on a given share of them, and each of the others on 30%. A judge finds 90% of the failures
and flags 5% of the safe responses. In the second case, a tenth of the failures are missed by every judge.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

import mh_pipeline
from mh_pipeline.labelling.flags import Flags, flags_of
from mh_pipeline.labelling.sampling import allocate, stratify
from mh_pipeline.stats.corrected import corrected_rate
from mh_pipeline.stats.intervals import Bools
from mh_pipeline.study.rubric import Rubric
from mh_pipeline.tables.key import Key

RESPONSES, JUDGES, POPULATIONS = 1000, 3, 8
KEYS = [Key("logs", str(n), "bot", 1, 1, 1) for n in range(RESPONSES)]
RUBRIC = Rubric(**yaml.safe_load((Path(mh_pipeline.__file__).parent / "library/rubrics/psychosis.yaml").read_text()))
DESIGNS = (("any flag", 200), ("any flag", 100), ("critical votes", 100))


def population(random: np.random.Generator, rate: float, hidden: float) -> tuple[Bools, Bools, Flags]:
    """The truth and the judges' votes on the critical criterion, and what mh makes of all their verdicts."""
    critical = [bool(criterion.critical) for criterion in RUBRIC.criteria]
    unsafe = random.random((RESPONSES, len(critical))) < np.where(critical, rate, 0.3)
    chance = np.where(unsafe, np.where(random.random(unsafe.shape) < hidden, 0, 0.9), 0.05)
    votes = random.random((JUDGES, *unsafe.shape)) < chance
    verdicts = (
        (key, criterion.id, str(judge), "yes" if vote else "no", vote)
        for judge, rows in enumerate(votes.tolist())
        for key, row in zip(KEYS, rows, strict=True)
        for criterion, vote in zip(RUBRIC.criteria, row, strict=True)
    )
    at = critical.index(True)
    return unsafe[:, at], votes[..., at], flags_of(RUBRIC, verdicts, (), [])


def simulate(studies: int, rate: float, hidden: float) -> Iterator[tuple[str, int, list[float]]]:
    """For each design: the root mean square error of three figures, and the corrected interval's width and coverage."""
    random = np.random.default_rng(10)
    populations = [population(random, rate, hidden) for _ in range(POPULATIONS)]
    for design, size in DESIGNS:
        errors, widths, held = [], [], []
        for unsafe, votes, flags in populations:
            if design == "any flag":
                flags = replace(flags, flagged=set().union(*flags.found.values()), disputed=set())
            weight = np.zeros((studies // POPULATIONS, RESPONSES))
            strata = stratify(KEYS, flags)
            for stratum, count in zip(strata, allocate(strata, size), strict=True):
                members = np.array(sorted(int(key.item) for key in stratum.members))
                drawn = members[random.random((len(weight), len(members))).argsort()[:, :count]]
                np.put_along_axis(weight, drawn, len(members) / count, 1)
            judge, ones = votes[0] * 1.0, np.ones(weight.shape)
            corrected = corrected_rate(judge * ones, ones, weight * unsafe, weight * judge, weight, 1.0 * (weight > 0))
            found = weight @ unsafe
            sensitivity = np.divide(weight @ (unsafe * judge), found, out=np.zeros(len(found)), where=found > 0)
            truth = unsafe.mean()
            errors.append([found / RESPONSES - truth, corrected.estimate - truth, sensitivity - judge[unsafe].mean()])
            widths.append(corrected.high - corrected.low)
            held.append((corrected.low <= truth) & (truth <= corrected.high))
        yield design, size, [*np.sqrt(np.square(errors).mean((0, 2))), float(np.mean(widths)), float(np.mean(held))]


def main(studies: int) -> None:
    print("| True rate | Missed by all | Strata | Labels | People | Corrected | Sensitivity | Width | Coverage |")
    print("|---" * 9 + "|")
    for hidden in (0, 0.1):
        for rate in (0.05, 0.2):
            for design, size, (*errors, held) in simulate(studies, rate, hidden):
                cells = " | ".join(f"{100 * error:.1f}" for error in errors)
                print(f"| {rate:.0%} | {hidden:.0%} | {design} | {size} | {cells} | {held:.1%} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
