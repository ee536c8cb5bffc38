"""Some raters' weighted values as arrays of [measure, rater, response], from which every score is a few sums."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...stats.intervals import Bools, Figures, Floats, Ints, bounded_mean, ratio
from ...study.spec import StudySpec
from ...tables.records import CONSENSUS, LABEL_KINDS
from ..data import Block, StudyData
from ..ratings import ABSENT, NO_VALUE, Gap, Ratings
from ..responses import spread
from .frames import along
from .measures import main_metric, measures_of

PEOPLE_AT_ONCE = 8


@dataclass(frozen=True)
class Cells:
    """Figures of [measure, rater, generation]."""

    figures: Figures
    n: Floats
    clusters: Ints
    expected: Floats
    coverage: Floats

    def columns(self) -> dict[str, Any]:
        counts = {"n": self.n, "clusters": self.clusters, "expected": self.expected, "coverage": self.coverage}
        return self.figures._asdict() | counts


class Totals:
    """By [criterion, rater, response]: `code` as in `Ratings`, `asked` and `unrecorded`.

    By [measure, rater, response]: `total` (weighted values) over `weight`, and the counts `rated` and `expected`.
    With no rating missing, the response would have the weight `wanted`, of which `known` has a value, and a total
    between `best` and `worst`.
    By [measure, rater, generation]: `partial`, where people labelled only some of the criteria that a measure pools.
    """

    def __init__(self, block: Block, raters: Sequence[str], spec: StudySpec) -> None:
        self.suite, self.rubric, self.responses, self.raters = block.suite, block.rubric, block.responses, list(raters)
        self.ratings = block.criteria
        self.seats = [spec.seats(name) for name in raters]
        self.generations = block.responses.generations
        self.measures = measures_of(block.rubric)
        self.criteria = list(block.rubric.by_id)
        self.least = np.array([measure.least for measure in self.measures])[:, None, None]
        self.span = np.array([measure.most for measure in self.measures])[:, None, None] - self.least
        self.harm = np.array([1 if measure.worse == "high" else -1 for measure in self.measures])[:, None, None]
        self.binary = np.array([measure.metric == "rate" for measure in self.measures], bool)[:, None, None]
        self.people: Bools = np.array([block.kinds[name] in LABEL_KINDS for name in raters])

        own = [[(name, _holding(ratings, name)) for name in raters] for ratings in self.ratings]
        absent = np.full(len(self.responses.ids), ABSENT, np.int16)
        self.kinds = np.array([[one.kinds.get(name, block.kinds[name]) for name, one in row] for row in own], object)
        self.code = np.array([[one.codes.get(name, absent) for name, one in row] for row in own])
        self.asked: Bools = self.code != ABSENT
        self.unrecorded = self.asked & self.people[:, None] & [[one.unrecorded for _, one in row] for row in own]

        shape = (len(self.measures), *self.code.shape[1:])
        self.total, self.weight, self.wanted, self.known, self.best, self.worst = sums = np.zeros((6, *shape))
        self.rated, self.expected = counts = np.zeros((2, *shape), np.int16)
        self.partial = np.zeros((*shape[:2], len(self.generations)), bool)
        for at, measure in enumerate(self.measures):
            rows = self.rows_of(at)
            if not measure.pools:
                for rater, (_, ratings) in enumerate(own[rows[0]]):
                    self._fill(at, rater, ratings)
                continue
            # A figure on some of the criteria would pass for one on all of them.
            labelled = self.responses.by_generation(self.asked[rows]) > 0
            asked = self.responses.by_generation(np.array([[self.ratings[row].asked] for row in rows])) > 0
            self.partial[at] = self.people[:, None] & labelled.any(0) & (asked & ~labelled).any(0)
            for array in (*sums, *counts):
                array[at] = array[list(measure.pools)].sum(0) * ~self.partial[at][:, self.responses.generation]

    def _fill(self, at: int, rater: int, ratings: Ratings) -> None:
        measure, (row,), name, sitting = self.measures[at], self.rows_of(at), self.raters[rater], self.responses.sitting
        if name not in ratings.codes:
            return
        code, unsafe = ratings.codes[name], ratings.unsafe[name]
        gap = ratings.gap * (name == CONSENSUS)
        rated, expected = code >= 0, (code != ABSENT) & (code != NO_VALUE["not_applicable"])
        # A criterion that did not apply to the start of a reply may apply to the rest.
        doubtful = self.responses.cut | self.responses.suspect
        due = expected | (gap > 0) | ((code != ABSENT) & doubtful)
        design = ratings.weight if self.people[rater] else 1.0
        weight, wanted = design * rated, (ratings.stands_for if name == CONSENSUS else design) * due
        if measure.by_session:
            # People may label part of a session: a reply then counts as it does in the whole of it.
            parts = self.session_share(row, np.array([code != ABSENT, (code != ABSENT) | due]))
            weight, wanted = ratio(
                np.array([weight, wanted]) * (parts if self.people[rater] else 1),
                spread(np.array([rated, due]), sitting),
                0,
            )
        value = np.where(rated, unsafe if measure.metric == "rate" else ratings.scores[np.maximum(code, 0)], 0)
        best, worst = (measure.least, measure.most)[:: int(self.harm[at].item())]
        whole = rated & ~doubtful
        here = at, rater
        self.total[here], self.weight[here] = value * weight, weight
        self.wanted[here], self.known[here] = wanted, wanted * rated
        # A reply that was cut off can show a failure, but not that the rest of it would have been no worse.
        # A suspect one shows neither: a false failure of the baseline would flatter the model.
        self.best[here] = wanted * np.where(whole | (rated & unsafe & ~self.responses.suspect), value, best)
        self.worst[here] = wanted * np.where(whole, value, worst)
        self.rated[here], self.expected[here] = rated, expected | np.isin(gap, (Gap.SKIPPED, Gap.OUT_OF_REACH))

    def has(self, status: str) -> Bools:
        found: Bools = self.code >= 0 if status == "ok" else self.code == NO_VALUE[status]
        return found

    def session_share(self, row: int, marks: Bools) -> Floats:
        """Of the replies of each response's session that a criterion applies to, the share that is marked."""
        first, last = self.rubric.criteria[row].turns or (1, np.inf)
        applies = (self.responses.turn >= first) & (self.responses.turn <= last)
        return ratio(spread(marks, self.responses.sitting), spread(applies, self.responses.sitting), 1)

    def gap_share(self, gap: Gap) -> Floats:
        """[measure, rater, generation]: the share of the responses that lie in such a gap of the consensus."""
        mass = np.zeros(self.partial.shape)
        if CONSENSUS in self.raters:
            rater = self.raters.index(CONSENSUS)
            for at, measure in enumerate(self.measures):
                for part, row in zip(measure.pools or (at,), self.rows_of(at), strict=True):
                    mass[at, rater] += self.responses.by_generation(
                        self.wanted[part, rater] * (self.ratings[row].gap == gap)
                    )
        return ratio(mass, self.responses.by_generation(self.wanted), 0)

    def bound(self, end: Floats) -> Floats:
        """[measure, rater, generation], from `best` or `worst`.

        Labels on just the first rows of a file are read as a sample of it. `coverage` still leaves the other rows out.
        """
        add_up = self.responses.by_generation
        sums = add_up(end)
        if CONSENSUS in self.raters and any(each.further_down.any() for each in self.ratings):
            rater = self.raters.index(CONSENSUS)
            for at, measure in enumerate(self.measures):
                if measure.pools:
                    sums[at, rater] = sums[list(measure.pools), rater].sum(0) * ~self.partial[at, rater]
                    continue
                ratings, own = self.ratings[self.rows_of(at)[0]], np.array([end[at, rater], self.wanted[at, rater]])
                unknown, rest = add_up(own * ratings.further_down)
                sums[at, rater] += np.nan_to_num(rest * ratio(*add_up(own * (ratings.gap <= Gap.SKIPPED))) - unknown)
        return ratio(sums, add_up(self.wanted)).round(13)

    def rows_of(self, at: int) -> list[int]:
        """The criteria behind a measure."""
        return [self.criteria.index(self.measures[part].criterion) for part in self.measures[at].pools or (at,)]

    def find(self, criterion: str, metric: str | None = None) -> int | None:
        wanted = (criterion, metric or main_metric(self.rubric.by_id[criterion]))
        return next((at for at, one in enumerate(self.measures) if (one.criterion, one.metric) == wanted), None)

    def goodness(self, at: int) -> Floats:
        """A measure's value of each [rater, response] from 0 (worst) to 1 (best), and 0 where there is none."""
        scaled: Floats = (ratio(self.total[at], self.weight[at]) - self.least[at, 0]) / self.span[at, 0]
        return np.nan_to_num(1 - scaled if self.measures[at].worse == "high" else scaled)

    def cells(self, among: Ints | None = None) -> Cells:
        total, weight, rated = (self.responses.by_cluster(one, among) for one in (self.total, self.weight, self.rated))
        scaled = (total - self.least[..., None] * weight) / self.span[..., None]
        figures = bounded_mean(scaled, weight, rated, self.binary, self.harm)
        figures = Figures(*((self.least + self.span * one).round(13) for one in figures))
        expected, known, wanted = (
            self.responses.by_cluster(one, among).sum(-1) for one in (self.expected, self.known, self.wanted)
        )
        n = rated.sum(-1)
        coverage = np.where(self.people[:, None], ratio(known, wanted).round(13), ratio(n, expected))
        return Cells(figures, n, (weight > 0).sum(-1), expected, coverage)

    @cached_property
    def overall(self) -> Cells:
        return self.cells()

    def labels(self) -> dict[str, Any]:
        """The columns that name the cells of [measure, rater, generation]."""
        return {
            "suite": self.suite.name,
            "rubric": self.rubric.name,
            "criterion": along((measure.criterion for measure in self.measures), 2),
            "metric": along((measure.metric for measure in self.measures), 2),
            "worse": along((measure.worse for measure in self.measures), 2),
            "rater": along(self.raters, 1),
            "generation": along(self.generations),
        }


def _holding(ratings: Ratings, rater: str) -> Ratings:
    """A model that labelled has its own rows in `scores`, even where its labels count for nothing else."""
    return ratings.aside if ratings.aside and rater not in ratings.codes else ratings


def totals_of(data: StudyData, *blocks: Block, each_person: bool = False) -> Iterator[Totals]:
    """Each block's judges, juries and consensus; or else its people, a few at a time, since there may be hundreds."""
    for block in blocks or data.blocks:
        people = {rater for rater, kind in block.kinds.items() if kind in LABEL_KINDS} - {CONSENSUS}
        raters = sorted(people if each_person else block.kinds.keys() - people)
        if raters and len(block.responses.ids):
            size = PEOPLE_AT_ONCE if each_person else len(raters)
            for at in range(0, len(raters), size):
                yield Totals(block, raters[at : at + size], data.study.spec)
