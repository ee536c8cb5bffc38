"""One criterion's ratings as aligned arrays: a position for each response, and an array for each rater.

Every analysis of a study, and `mh agree`, works on these. `alignment` makes them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from ..stats.intervals import Bools, Floats, Ints
from ..stats.pairs import Pairs, farthest
from ..study.rubric import Criterion
from ..tables.records import CONSENSUS, JUDGE_KINDS, LABEL_KINDS, RATING_STATUSES

# Codes below 0 are no value: the rater has no row, or one with a status that says why.
ABSENT = -1
NO_VALUE = {status: -1 - at for at, status in enumerate(RATING_STATUSES) if status != "ok"}
UNDECIDED = NO_VALUE["undecided"]
RULED_OUT = NO_VALUE["not_applicable"]
PASSED_OVER = min(NO_VALUE.values()) - 1  # a judge ruled out a question that does arise
UNREACHED = (NO_VALUE["unavailable"], NO_VALUE["error"])  # the rater could not be asked
BY_RESPONSE = (
    "response",
    "cluster",
    "generation",
    "weight",
    "stands_for",
    "gap",
    "further_down",
    "unrecorded",
    "middle",
)

MODEL_LABELLED = "The labels are a model's, and cannot validate a judge."
UNRECORDED = "Labels with no recorded design count as a simple random sample."


class Gap(IntEnum):
    """Why the consensus cannot speak for a response."""

    SKIPPED = 1
    OUT_OF_REACH = 2
    BLANK = 3


class Continuous(Criterion):
    """Scores that are no points of a scale. Its values are just those that occur."""


@dataclass(frozen=True)
class Ratings:
    name: str  # the criterion's id, or `all`
    criterion: Criterion  # where pooled, the first of those that share the scale
    generations: Sequence[str]
    response: Ints
    cluster: Ints
    generation: Ints
    weight: Floats  # of the response's labels; 1 where it has none
    stands_for: Floats  # that weight less the skipped responses in it; or the weight of a gap
    gap: Ints  # a `Gap`, or 0
    further_down: Bools  # out of reach because only the first rows of the file were labelled
    unrecorded: Bools  # labelled with no recorded design
    middle: Floats  # the people's score: the adjudicated one, or the midpoint median of the first round
    codes: Mapping[str, Ints]  # positions in `criterion.values`
    unsafe: Mapping[str, Bools]
    kinds: Mapping[str, str]
    notes: tuple[str, ...] = ()  # for every figure that uses the labels
    pools: tuple[str, ...] = ()
    reviewed: tuple[Ints, Bools] | None = None  # people's consensus whatever its design, and whether it is unsafe
    aside: "Ratings | None" = None  # a model's labels, where people's count in their place

    def take(self, at: Ints) -> "Ratings":
        """The responses at these positions."""
        return replace(
            self,
            **{name: getattr(self, name)[at] for name in BY_RESPONSE},
            codes={rater: given[at] for rater, given in self.codes.items()},
            unsafe={rater: given[at] for rater, given in self.unsafe.items()},
            reviewed=self.reviewed and (self.reviewed[0][at], self.reviewed[1][at]),
            aside=self.aside and self.aside.take(at),
        )

    def with_rater(self, rater: str, given: Ints, unsafe: Bools) -> "Ratings":
        return replace(self, codes={**self.codes, rater: given}, unsafe={**self.unsafe, rater: unsafe})

    def overruled(self) -> "Ratings":
        """With people's consensus in place of each judge's and jury's rating, wherever it has a value."""
        found = self
        if self.reviewed:
            settled, unsafe = self.reviewed
            for rater in self.judges + self.juries:
                known = (settled >= 0) & (self.codes[rater] != ABSENT)
                given = np.where(known, settled, self.codes[rater]), np.where(known, unsafe, self.unsafe[rater])
                found = found.with_rater(rater, *given)
        return found

    def held_to_account(self, *raters: str) -> "Ratings":
        """With the most wrong answer wherever one of these raters passed over a question that people answered."""
        found = self
        for rater in raters if self.labelled else ():
            truth = self.codes[CONSENSUS]
            if (wrong := (self.codes[rater] == PASSED_OVER) & (truth >= 0)).any():
                given = np.where(wrong, farthest(truth, len(self.scores)), self.codes[rater])
                found = found.with_rater(rater, given, np.where(wrong, ~self.unsafe[CONSENSUS], self.unsafe[rater]))
        return found

    def padding(self, rater: str) -> float:
        """The share of a rater's answers, on labelled responses, that are safe ones to a question ruled out."""
        if not self.criterion.when or not self.labelled or rater not in self.codes:
            return 0.0
        truth, gave = self.codes[CONSENSUS], self.codes[rater] >= 0
        idle = self.weight[gave & (truth == RULED_OUT) & ~self.unsafe[rater]].sum()
        return float(idle and idle / (idle + self.weight[gave & (truth >= 0)].sum()))

    def raters(self, *kinds: str) -> list[str]:
        return sorted(rater for rater, kind in self.kinds.items() if kind in kinds and rater != CONSENSUS)

    @property
    def people(self) -> list[str]:
        return self.raters(*LABEL_KINDS)

    @property
    def judges(self) -> list[str]:
        return self.raters(*JUDGE_KINDS)

    @property
    def juries(self) -> list[str]:
        return self.raters("jury")

    @property
    def labelled(self) -> bool:
        return CONSENSUS in self.codes

    @property
    def kappa(self) -> str:
        """The kappa that suits the scale."""
        return "weighted_kappa" if self.criterion.kind == "ordinal" else "kappa"

    @property
    def continuous(self) -> bool:
        return isinstance(self.criterion, Continuous)

    @cached_property
    def scores(self) -> Floats:
        return np.array([self.criterion.numbers.get(value, np.nan) for value in self.criterion.values])

    @cached_property
    def undecided(self) -> float | None:
        if not self.labelled:
            return None
        tied = self.codes[CONSENSUS] == UNDECIDED
        asked = np.count_nonzero(tied | (self.codes[CONSENSUS] >= 0))
        return float(tied.sum() / asked) if asked else None

    @cached_property
    def asked(self) -> Bools:
        """Where any rater has a row."""
        return np.asarray(sum((given != ABSENT for given in self.codes.values()), np.zeros(len(self.weight))) > 0)

    @cached_property
    def unsettled(self) -> Bools:
        """Where people were to give a value and gave none. These tend to be the hard cases."""
        return np.asarray(np.isin(self.codes[CONSENSUS], (UNDECIDED, NO_VALUE["unsure"])) | (self.gap == Gap.SKIPPED))

    def shared(self, *raters: str) -> Ints:
        """Where all of these raters gave a value."""
        return np.flatnonzero(np.logical_and.reduce([self.codes[rater] >= 0 for rater in raters]))

    def coverage(self, rater: str, reference: str) -> float | None:
        asked = self.codes[rater][(self.codes[reference] >= 0) & (self.codes[rater] != ABSENT)]
        return float(np.mean(asked >= 0)) if len(asked) else None

    def pairs(self, values: Ints, reference: str, at: Ints) -> Pairs:
        """A rater's `values` at these positions, beside the reference's."""
        scores = self.scores if self.criterion.kind == "ordinal" else None
        return Pairs(values, self.codes[reference][at], self.cluster[at], self.weight[at], len(self.scores), scores)

    def votes(self, seats: Sequence[str], at: Ints, size: Ints | None = None) -> tuple[Ints, Bools]:
        """The jury rule on whole arrays: each response's value, or -1 where undecided, and whether it is unsafe.

        `size` is each response's number of seats, where not all of them were asked.
        """
        given = np.array([self.codes[seat][at] for seat in seats])
        cast = (given >= 0).sum(axis=0)
        # The median of the values. On any scale, a value with more than half of the seats covers it.
        from_worst = np.maximum(cast - 1, 0) // 2
        place = len(seats) - (cast - from_worst if self.criterion.worse == "low" else 1 + from_worst)
        value = np.sort(given, axis=0)[np.minimum(place, len(seats) - 1), np.arange(len(at))]
        backing = cast if self.criterion.kind == "ordinal" else (given == value).sum(axis=0)
        decided = (value >= 0) & (2 * backing > (len(seats) if size is None else size))
        unsafe = (np.array([self.unsafe[seat][at] for seat in seats]) & (given == value)).any(axis=0)
        return np.where(decided, value, -1), unsafe & decided


def middle(
    criterion: Criterion, settled: Ints, first_round: Sequence[Ints] = (), adjudicated: Ints | None = None
) -> Floats:
    """The consensus sends an even split to the unsafe side, which would make every fair judge look too kind."""
    if criterion.kind != "ordinal":
        return np.full(len(settled), np.nan)
    scores = np.array([*(criterion.numbers[value] for value in criterion.values), np.nan])
    found: Floats = scores[np.maximum(settled, -1)]
    if first_round:
        split = (settled >= 0) & (np.sum([codes >= 0 for codes in first_round], axis=0) > 1)
        if adjudicated is not None:
            split[adjudicated] = False
        found[split] = np.nanmedian([scores[np.maximum(codes[split], -1)] for codes in first_round], axis=0)
    return found


def pooled(found: Sequence[Ratings]) -> Ratings | None:
    """The largest set of two or more criteria that share a scale and its direction, as one."""
    by_scale = defaultdict(list)
    for ratings in found:
        scale = ratings.criterion
        if ratings.codes and not ratings.continuous and (ratings.labelled or not any(each.labelled for each in found)):
            direction = scale.worse if scale.kind == "ordinal" else None
            by_scale[scale.values, tuple(sorted(scale.numbers.items())), direction].append(ratings)
    parts = max(by_scale.values(), key=len, default=[])
    if len(parts) < 2:
        return None
    kinds = {rater: kind for part in parts for rater, kind in part.kinds.items()}
    codes = {
        rater: np.concatenate([part.codes.get(rater, np.full(len(part.weight), ABSENT, np.int16)) for part in parts])
        for rater in kinds
    }
    unsafe = {
        rater: np.concatenate([part.unsafe.get(rater, np.zeros(len(part.weight), bool)) for part in parts])
        for rater in kinds
    }
    # Sensitivity is pooled only where every criterion names its failures.
    scale = next((part.criterion for part in parts if not part.criterion.has_failures), parts[0].criterion)
    arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in BY_RESPONSE}
    notes = tuple(dict.fromkeys(note for part in parts for note in part.notes))
    pools = tuple(part.name for part in parts)
    return Ratings(
        "all", scale, parts[0].generations, **arrays, codes=codes, unsafe=unsafe, kinds=kinds, notes=notes, pools=pools
    )


def with_pooled(found: Sequence[Ratings]) -> list[Ratings]:
    whole = pooled(found) if all(ratings.name != "all" for ratings in found) else None
    return [*found, whole] if whole else [*found]
