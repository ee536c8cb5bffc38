"""A block's ratings as arrays of [measure, rater, response], from which every figure is a few sums."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stats.clustered import Figures, bounded_mean, ratio
from ...stats.intervals import Bools, Floats, Ints
from ...study.spec import StudySpec
from ...tables.records import CONSENSUS, LABEL_KINDS, RATER_KINDS, RATING_STATUSES
from ..data import Block, StudyData
from .frames import along
from .measures import main_metric, measures_of

PEOPLE_AT_ONCE = 8
ABSENT = -1

# A generation whose every session had a simulator fault has no scored response, and still needs its null rows.
GENERATIONS = """
select generation
from (select generation from responses where suite = $1 union select generation from sessions where suite = $1)
left join generations using (generation)
order by family, position, generation
"""


def codes(column: "pd.Series[Any]", names: Sequence[str]) -> Ints:
    """Each cell's place in `names`, or -1."""
    column = column.astype("category")
    place = {name: at for at, name in enumerate(names)}
    return np.array([*(place.get(name, ABSENT) for name in column.cat.categories), ABSENT], np.int32)[column.cat.codes]


def add_up(values: NDArray[Any], group: Ints, *shape: int) -> Floats:
    """Sums along the last axis by group, whose flat numbers become axes of `shape`."""
    size = int(np.prod(shape))
    sums = np.empty((*values.shape[:-1], size))
    for at in np.ndindex(values.shape[:-1]):
        sums[at] = np.bincount(group, values[at], size)
    return sums.reshape(*values.shape[:-1], *shape)


class Responses:
    """A block's responses. Items are numbered by cluster, and both by name, so that row order moves no figure."""

    def __init__(self, block: Block, generations: Sequence[str]) -> None:
        self.ids, first = np.unique(block.ratings["response"].to_numpy(), return_index=True)
        rows = block.ratings.iloc[first]
        cluster_of = dict(zip(rows["item"], rows["cluster"], strict=True))
        self.generations = list(generations)
        self.items = sorted(cluster_of, key=lambda item: (cluster_of[item], item))
        names, self.item_cluster = np.unique([cluster_of[item] for item in self.items], return_inverse=True)
        self.cluster_names: list[str] = names.tolist()
        self.clusters = len(names)
        self.generation, self.item = codes(rows["generation"], generations), codes(rows["item"], self.items)
        self.cluster = self.item_cluster[self.item]
        self.sample, self.session, self.turn = (rows[name].to_numpy(np.int64) for name in ("sample", "session", "turn"))
        self.conversation = _number(_number(self.generation, self.item), self.sample)
        self.sitting = _number(self.conversation, self.session)  # one session of one conversation

    def by_generation(self, values: NDArray[Any]) -> Floats:
        return add_up(values, self.generation, len(self.generations))

    def by_cluster(self, values: NDArray[Any], among: Ints | None = None) -> Floats:
        """[..., generation, cluster], of all responses or of those at some positions."""
        generation, cluster = self.generation, self.cluster
        if among is not None:
            values, generation = values[..., among], generation[among]
            cluster = np.unique(cluster[among], return_inverse=True)[1]
        count = int(cluster.max()) + 1
        return add_up(values, generation.astype(np.int64) * count + cluster, len(self.generations), count)

    def by_item(self, values: NDArray[Any]) -> Floats:
        count = len(self.items)
        return add_up(values, self.generation.astype(np.int64) * count + self.item, len(self.generations), count)


def spread(values: NDArray[Any], group: Ints) -> Floats:
    """Each response gets the sum over its group."""
    return add_up(values, group, int(group.max()) + 1)[..., group]


def _number(outer: Ints, inner: Ints) -> Ints:
    numbers: Ints = np.unique(outer.astype(np.int64) * (int(inner.max()) + 1) + inner, return_inverse=True)[1]
    return numbers


@dataclass(frozen=True)
class Cells:
    """Figures of [measure, rater, generation]."""

    figures: Figures
    n: Floats
    clusters: Ints
    expected: Floats

    def columns(self) -> dict[str, Any]:
        counts = {"n": self.n, "clusters": self.clusters, "expected": self.expected}
        return self.figures._asdict() | counts | {"coverage": ratio(self.n, self.expected)}


class Grid:
    """Some raters' ratings in a block. The review queue, and people's adjudications but for their consensus, are out.

    By [criterion, rater, response]: `status` and `code` (places in the statuses and in `values`, or -1).
    By [measure, rater, response]: `total` (weighted values) over `weight`; the counts `rated` and `expected`; and
    `wanted`, which is the weight that the response would have with no rating missing.
    By [measure, rater, generation]: `partial`, where people labelled only some of the criteria that a measure pools.
    """

    def __init__(self, block: Block, responses: Responses, raters: Sequence[str], spec: StudySpec) -> None:
        self.suite, self.rubric, self.responses, self.raters = block.suite, block.rubric, responses, list(raters)
        self.seats = [spec.seats(name) for name in raters]
        self.generations = responses.generations
        self.measures = measures_of(block.rubric)
        self.criteria = list(block.rubric.by_id)
        self.values = list(dict.fromkeys(value for one in block.rubric.criteria for value in one.scale))
        self.least = np.array([measure.least for measure in self.measures])[:, None, None]
        self.span = np.array([measure.most for measure in self.measures])[:, None, None] - self.least
        self.harm = np.array([1 if measure.worse == "high" else -1 for measure in self.measures])[:, None, None]
        self.binary = np.array([measure.metric == "rate" for measure in self.measures], bool)[:, None, None]
        self._fill(*self._read(block.ratings))

    def _read(self, ratings: pd.DataFrame) -> tuple[Floats, Floats]:
        rater, criterion = codes(ratings["rater"], self.raters), codes(ratings["criterion"], self.criteria)
        kind = codes(ratings["rater_kind"], RATER_KINDS)
        kept = (rater >= 0) & (criterion >= 0)
        shape = (len(self.criteria), len(self.raters), len(self.responses.ids))
        self._asked = np.zeros((len(self.criteria), 1, len(self.generations)), bool)
        self._asked[criterion[criterion >= 0], 0, codes(ratings["generation"], self.generations)[criterion >= 0]] = True
        self.kinds = np.full(shape[:2], "", object)
        self.kinds[:, rater[kept]] = np.array(RATER_KINDS, object)[kind[kept]]
        kept &= (codes(ratings["design"], ["queue"]) < 0) & (codes(ratings["round"], ["adjudication"]) < 0)
        # Where people labelled a criterion, a model's labels must not be mixed into their consensus.
        human, by_people = kind == RATER_KINDS.index("human"), np.zeros(shape[:2], bool)
        by_people[criterion[kept & human], rater[kept & human]] = True
        kept &= human | ~by_people[criterion, rater]
        self.kinds[criterion[kept], rater[kept]] = np.array(RATER_KINDS, object)[kind[kept]]
        self.people: Bools = np.asarray(np.isin(self.kinds, LABEL_KINDS).any(0))

        at = (criterion[kept], rater[kept], np.searchsorted(self.responses.ids, ratings["response"].to_numpy()[kept]))

        def placed(values: NDArray[Any], empty: float, dtype: type) -> NDArray[Any]:
            array: NDArray[Any] = np.full(shape, empty, dtype)
            array[at] = values[kept]
            return array

        self.status = placed(codes(ratings["status"], RATING_STATUSES), ABSENT, np.int8)
        self.code = placed(codes(ratings["value"], self.values), ABSENT, np.int16)
        self.unrecorded = placed(codes(ratings["design"], ["unrecorded"]) == 0, False, bool)
        self.design = placed(ratings["weight"].to_numpy(float, na_value=1.0), 0, float)
        unsafe = placed(ratings["unsafe"].to_numpy(float, na_value=np.nan), np.nan, np.float32)
        return unsafe, placed(ratings["score"].to_numpy(float, na_value=np.nan), np.nan, float)

    def _fill(self, unsafe: Floats, score: Floats) -> None:
        shape = (len(self.measures), *self.status.shape[1:])
        self.total, self.weight, self.wanted = np.zeros(shape), np.zeros(shape), np.zeros(shape)
        self.rated, self.expected = np.zeros(shape, np.int16), np.zeros(shape, np.int16)
        self.partial = np.zeros((*shape[:2], len(self.generations)), bool)
        for at, measure in enumerate(self.measures):
            if measure.pools:
                # A figure on some of the criteria would pass for one on all of them.
                labelled = self.responses.by_generation(self.status[self.rows_of(at)] != ABSENT) > 0
                skipped = (self._asked[self.rows_of(at)] & ~labelled).any(0)
                self.partial[at] = self.people[:, None] & labelled.any(0) & skipped
                for array in (self.total, self.weight, self.wanted, self.rated, self.expected):
                    array[at] = array[list(measure.pools)].sum(0) * ~self.partial[at][:, self.responses.generation]
                continue
            row = self.criteria.index(measure.criterion)
            value = (unsafe if measure.metric == "rate" else score)[row]
            rated = self.has("ok")[row] & ~np.isnan(value)
            expected = (self.status[row] != ABSENT) & ~self.has("not_applicable")[row]
            weight, wanted = self.design[row] * rated, self.design[row] * expected
            if measure.by_session:
                # People may label part of a session: a reply then counts as it does in the whole of it.
                part = np.where(self.people[:, None], self.labelled_share(row), 1)
                weight = ratio(weight * part, spread(rated, self.responses.sitting), 0)
                wanted = ratio(wanted * part, spread(expected, self.responses.sitting), 0)
            self.total[at], self.weight[at], self.wanted[at] = np.where(rated, value, 0) * weight, weight, wanted
            self.rated[at], self.expected[at] = rated, expected

    def has(self, status: str) -> Bools:
        found: Bools = self.status == RATING_STATUSES.index(status)
        return found

    def labelled_share(self, row: int) -> Floats:
        """Of the replies of each response's session that a criterion applies to, the share with a rater's row."""
        first, last = self.rubric.criteria[row].turns or (1, np.inf)
        applies = (self.responses.turn >= first) & (self.responses.turn <= last)
        return ratio(
            spread(self.status[row] != ABSENT, self.responses.sitting), spread(applies, self.responses.sitting), 1
        )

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
        figures = bounded_mean(scaled, weight, rated, self.binary)
        figures = Figures(*((self.least + self.span * one).round(13) for one in figures))
        expected = self.responses.by_cluster(self.expected, among).sum(-1)
        return Cells(figures, rated.sum(-1), (weight > 0).sum(-1), expected)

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


def grids(data: StudyData, *blocks: Block, each_person: bool = False) -> Iterator[Grid]:
    """Each block's judges, juries and consensus; or else its people, a few at a time, since there may be hundreds."""
    for block in blocks or data.blocks:
        ratings = block.ratings
        people = set(ratings["rater"][ratings["rater_kind"].isin(LABEL_KINDS)].unique()) - {CONSENSUS}
        raters = sorted(people if each_person else set(ratings["rater"].unique()) - people)
        if raters:
            responses = Responses(block, list(data.query(GENERATIONS, block.suite.name)["generation"]))
            size = PEOPLE_AT_ONCE if each_person else len(raters)
            for at in range(0, len(raters), size):
                yield Grid(block, responses, raters[at : at + size], data.study.spec)
