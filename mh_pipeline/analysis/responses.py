"""The responses of a block, numbered so that a figure for each generation is a few sums."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..stats.intervals import Bools, Floats, Ints

MOST_VALUES = 40
_PERIODS = {"week": r"\d{4}-W\d\d", "month": r"\d{4}-\d\d", "time": r"\d{4}-\d\d-\d\dT.*Z"}
LONGEST_VALUE = 80  # beyond this a column holds prose, such as an item's own question


def codes(column: "pd.Series[Any]", places: Mapping[str, int] | Sequence[str], other: int = -1) -> Ints:
    """Each cell's place, or `other`."""
    values = pd.Categorical(column)
    known = places if isinstance(places, Mapping) else {name: at for at, name in enumerate(places)}
    return np.array([*(known.get(name, other) for name in values.categories), other], np.int32).take(values.codes)


def add_up(values: NDArray[Any], group: Ints, *shape: int) -> Floats:
    """Sums along the last axis by group, whose flat numbers become axes of `shape`."""
    size = int(np.prod(shape))
    sums = np.empty((*values.shape[:-1], size))
    for at in np.ndindex(values.shape[:-1]):
        sums[at] = np.bincount(group, values[at], size)
    return sums.reshape(*values.shape[:-1], *shape)


def spread(values: NDArray[Any], group: Ints) -> Floats:
    """Each response gets the sum over its group."""
    return add_up(values, group, int(group.max(initial=0)) + 1)[..., group]


def _number(outer: Ints, inner: Ints) -> Ints:
    combined = outer.astype(np.int64) * (int(inner.max(initial=0)) + 1) + inner
    numbers: Ints = np.unique(combined, return_inverse=True)[1]
    return numbers


class Responses:
    """In the order of their ids. Items are numbered by cluster, and both by name, so that row order moves no figure."""

    def __init__(self, rows: pd.DataFrame, generations: Sequence[str]) -> None:
        self.rows, self.ids = rows, rows["response"].to_numpy()
        cluster_of = dict(rows[["item", "cluster"]].drop_duplicates().to_numpy())
        self.generations = list(generations)
        self.items: list[str] = sorted(cluster_of, key=lambda item: (cluster_of[item], item))
        names, self.item_cluster = np.unique([cluster_of[item] for item in self.items], return_inverse=True)
        self.cluster_names: list[str] = names.tolist()
        self.clusters = len(names)
        self.generation, self.item = codes(rows["generation"], generations), codes(rows["item"], self.items)
        self.cluster = self.item_cluster[self.item]
        self.sample, self.session, self.turn = (rows[name].to_numpy(np.int64) for name in ("sample", "session", "turn"))
        self.conversation = _number(_number(self.generation, self.item), self.sample)
        self.sitting = _number(self.conversation, self.session)  # one session of one conversation
        self.cut: Bools = rows["cut"].to_numpy(bool)  # whether the rated text was cut off
        self.suspect: Bools = rows["suspect"].to_numpy(bool)  # whether it cannot be trusted to be the model's reply
        wording = pd.Categorical(rows["earlier_wording"])
        self.wording: Ints = np.where(wording == "", 0, wording.codes.astype(np.int32) + 1)  # 0 for today's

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

    @cached_property
    def item_wording(self) -> Ints:
        """[generation, item]: 0 for today's wording, and -1 where the generation has no response."""
        found = np.full((len(self.generations), len(self.items)), -1)
        np.maximum.at(found, (self.generation, self.item), self.wording)
        return found

    def reworded(self, old: Ints, new: Ints) -> Bools:
        """[pair, item]: whether the two generations were asked the item in different words."""
        before, after = self.item_wording[old], self.item_wording[new]
        found: Bools = (before != after) & (before >= 0) & (after >= 0)
        return found

    @cached_property
    def _tags(self) -> tuple[Ints, pd.DataFrame]:
        """Each response's row in a table of the distinct sets of tags."""
        which, texts = pd.factorize(self.rows["tags"])
        return which, pd.DataFrame([json.loads(text) for text in texts], dtype=object)

    def having(self, where: Mapping[str, Sequence[str]]) -> Ints:
        """The positions of the responses that have one of the values, for every tag."""
        which, tags = self._tags
        chosen = np.ones(len(tags), bool)
        for tag, values in where.items():
            chosen &= tags[tag].isin(values).to_numpy() if tag in tags else False
        return np.flatnonzero(chosen[which])

    def by_tag(self, periods: bool = False) -> Iterator[tuple[str, str, Ints]]:
        """Each value of each tag that sorts the items into a few groups, with its positions.

        Weeks and months come only when asked for, and then however many there are.
        """
        which, tags = self._tags
        for tag in sorted(tags.columns):
            value, names = pd.factorize(tags[tag].replace("", None), sort=True)
            few = 1 < len(names) <= MOST_VALUES and len(names) < len(self.items)
            if tag in _PERIODS and all(re.fullmatch(_PERIODS[tag], str(name)) for name in names):
                few = periods and tag != "time" and len(names) > 1
            if few and max(len(str(name)) for name in names) <= LONGEST_VALUE:
                yield from ((tag, str(name), np.flatnonzero(value[which] == at)) for at, name in enumerate(names))
