"""A judge beside the people, model by model: how much kinder it is, and whether it puts the models in their order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...stats.bootstrap import FEW
from ...stats.intervals import Estimate, Floats, Ints, renumber
from ...stats.model_level import MOST_MODELS, mean_gaps, model_agreement
from ...stats.pairs import mean_gap, ratio
from ...tables.records import CONSENSUS
from ..ratings import Ratings
from .agreement import NOTHING_SHARED, Row


@dataclass(frozen=True)
class Levels:
    """Two raters' numbers on the responses that both rated: scores on an ordinal scale, else 1 for unsafe."""

    ratings: Ratings
    rater: str
    at: Ints
    given: Floats
    truth: Floats
    metric: str
    better: int  # 1 where a higher number is better, else -1
    span: float

    def bias(self) -> Estimate:
        return self._gap(1)

    def inflation(self) -> Estimate:
        return self._gap(self.better)

    def _gap(self, sign: int) -> Estimate:
        if not len(self.at):
            return Estimate.undefined(NOTHING_SHARED)
        gaps = sign * (self.given - self.truth) + 0.0
        return mean_gap(gaps, self.ratings.cluster[self.at], self.ratings.weight[self.at], self.span)

    @cached_property
    def reversals(self) -> list[Row]:
        return list(_reversals(self))

    @cached_property
    def by_model(self) -> dict[str, Estimate]:
        ratings, at = self.ratings, self.at
        found = model_agreement(self.given, self.truth, ratings.generation[at], ratings.cluster[at], ratings.weight[at])
        means = f"On the means of {found['icc_c1'].n} models, from {len(at):,} pairs of ratings."
        return {name: each.noting(means if each.n > 1 else None) for name, each in found.items()} | {
            "bias": self.bias()
        }


def levels(ratings: Ratings, rater: str, reference: str = CONSENSUS) -> Levels | None:
    """None where the scale has neither an order nor an unsafe value."""
    at, scale = ratings.shared(rater, reference), ratings.criterion
    if scale.kind == "ordinal":
        truth = ratings.middle[at] if reference == CONSENSUS else ratings.scores[ratings.codes[reference][at]]
        given, better = ratings.scores[ratings.codes[rater][at]], 1 if scale.worse == "low" else -1
        return Levels(ratings, rater, at, given, truth, "mean", better, float(np.ptp(ratings.scores)))
    if scale.has_failures:
        given, truth = (ratings.unsafe[each][at].astype(float) for each in (rater, reference))
        return Levels(ratings, rater, at, given, truth, "rate", -1, 1.0)
    return None


def judge_levels(ratings: Ratings) -> dict[str, Levels]:
    """Each judge and jury beside the consensus."""
    found = {rater: levels(ratings, rater) for rater in ratings.judges + ratings.juries if ratings.labelled}
    return {rater: beside for rater, beside in found.items() if beside}


def ranking_rows(found: Levels) -> Iterator[Row]:
    ratings = found.ratings
    generation, weight = ratings.generation[found.at], ratings.weight[found.at]
    present = np.unique(generation)
    judge, people = (
        np.round(np.bincount(generation, weight * values)[present] / np.bincount(generation, weight)[present], 10)
        for values in (found.given, found.truth)
    )
    for index, code in enumerate(present):
        yield {
            "criterion": ratings.name,
            "rater": found.rater,
            "generation": ratings.generations[code],
            "metric": found.metric,
            "judge": float(judge[index]),
            "people": float(people[index]),
            "judge_rank": 1 + int(np.sum(found.better * (judge - judge[index]) > 0)),
            "people_rank": 1 + int(np.sum(found.better * (people - people[index]) > 0)),
            "n": int(np.sum(generation == code)),
            "undecided": ratings.undecided,
        }


def _reversals(found: Levels) -> Iterator[Row]:
    """Each pair of generations is compared on the items that both answered."""
    ratings, at = found.ratings, found.at
    models = len(ratings.generations)
    if not len(at) or not 2 <= models <= MOST_MODELS:
        return
    answered = np.zeros((models, ratings.cluster.max() + 1), bool)
    answered[ratings.generation[ratings.asked], ratings.cluster[ratings.asked]] = True
    answered = answered[:, np.unique(ratings.cluster[at])]
    cell = ratings.generation[at] * answered.shape[1] + renumber(ratings.cluster[at])[0]
    columns = (found.better * found.truth, found.better * found.given, 1.0)
    sums = np.array([np.bincount(cell, ratings.weight[at] * each, answered.size) for each in columns], float)
    sums = sums.reshape(3, *answered.shape)
    totals = sums @ answered.T  # generation g, on the items that h answered too
    means = ratio(totals[:2], totals[2])
    by_people, by_judge = np.round(means - means.transpose(0, 2, 1), 10)
    reversed_ = (by_people > 0) & (by_judge < 0)
    for one in np.flatnonzero(reversed_.any(axis=1)).tolist():
        others = np.flatnonzero(reversed_[one])
        first, second = (each * (answered[one] & answered[others]) for each in (sums[:, [one]], sums[:, others]))
        gaps = mean_gaps(first[:2], first[2], second[:2], second[2])
        shared = np.count_nonzero(first[2] + second[2], axis=1)
        # A sign test needs more than five items that tell the two apart before it can reach 5%.
        sure = (gaps.telling.min(axis=0) > FEW) & (gaps.low[0] > 0) & (gaps.high[1] < 0)
        for index, other in enumerate(others.tolist()):
            people, judge = (
                Estimate.of(estimate[one, other], low[index], high[index], 0)
                for estimate, low, high in zip((by_people, by_judge), gaps.low, gaps.high, strict=True)
            )
            yield {
                "criterion": ratings.name,
                "rater": found.rater,
                "generation": ratings.generations[one],
                "other_generation": ratings.generations[other],
                **with_interval("people_gap", people),
                **with_interval("judge_gap", judge),
                "sure": bool(sure[index]),
                "n": int(shared[index]),
                "undecided": ratings.undecided,
            }


def with_interval(name: str, found: Estimate) -> Row:
    return {name: found.estimate, f"{name}_low": found.low, f"{name}_high": found.high}
