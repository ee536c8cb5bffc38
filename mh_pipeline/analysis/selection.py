"""The figures of one suite and rubric, worked out on demand for the responses that have certain tags."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from ..stats.threads import one_thread
from ..tables.declare import PANDAS_TYPES, Table
from ..tables.records import CONSENSUS, LABEL_KINDS
from ..tables.results import COMPARISONS, SCORES
from ..tables.trust import JUDGE_CARD_SLICES, JUDGE_CARDS
from .data import Block, StudyData
from .results.comparisons import compare
from .results.drift import Drift
from .results.frames import frame
from .results.grid import Grid, grids
from .results.lineup import Lineup
from .results.scores import Findings, scores
from .results.severity import Severity
from .trust.agreement import Row
from .trust.steps import cards, prepare


class Selection:
    """A response is selected if, for every tag of `where`, it has one of the values.

    With `overruled`, people's consensus replaces each judge's and jury's rating wherever it has a value. Cards and
    corrected rates stay those of the judges' own verdicts, since both measure how the two differ.
    """

    def __init__(
        self,
        data: StudyData,
        suite: str,
        rubric: str,
        where: Mapping[str, Sequence[str]] = {},
        *,
        overruled: bool = False,
    ) -> None:
        self._data, self._overruled = data, overruled
        self._block = block = data.block(suite, rubric)
        if where:
            rows = data.connection.execute("select response, tags from scored_responses where suite = ?", [suite])
            chosen = [
                response
                for response, tags in rows.fetchall()
                if all(str(json.loads(tags).get(tag)) in values for tag, values in where.items())
            ]
            self._block = replace(block, ratings=block.ratings[block.ratings["response"].isin(chosen)])
        self._comparisons: dict[tuple[int, int] | None, pd.DataFrame] = {}

    def scores(self) -> pd.DataFrame:
        """Rows of `scores` for the judges, the juries and the consensus."""
        return self._scores

    def cards(self) -> pd.DataFrame:
        return self._cards

    def card_slices(self) -> pd.DataFrame:
        return _typed(JUDGE_CARD_SLICES, [])

    def comparison(self, baseline: str, generation: str) -> pd.DataFrame:
        """Rows of `comparisons` in this direction, whether or not the published table has the pair."""
        names = self._grid.generations if self._grid else []
        if baseline == generation or not {baseline, generation} <= set(names):
            return frame(COMPARISONS, [])
        for also in (None, (names.index(baseline), names.index(generation))):
            rows = self._compared(also)
            if len(rows := rows[(rows["baseline"] == baseline) & (rows["generation"] == generation)]):
                break
        return rows.reset_index(drop=True)

    def _compared(self, also: tuple[int, int] | None) -> pd.DataFrame:
        if also not in self._comparisons:
            found = compare(self._data, self._grid, *self._history, self._findings, also) if self._grid else {}
            self._comparisons[also] = frame(COMPARISONS, found.get(COMPARISONS.name, ()))
        return self._comparisons[also]

    @cached_property
    def _history(self) -> tuple[Lineup, Drift]:
        lineup = Lineup(self._data.connection)
        return lineup, Drift(self._data, lineup)

    @cached_property
    @one_thread
    def _cards(self) -> pd.DataFrame:
        rated = len(self._block.ratings)
        return _typed(JUDGE_CARDS, cards(self._data.study.spec, prepare(self._data, self._block)) if rated else [])

    @cached_property
    def _findings(self) -> Findings:
        return dict(self._cards.set_index(list(JUDGE_CARDS.key))["finding"])

    @cached_property
    def _grid(self) -> Grid | None:
        return self._grid_of(_overrule(self._block) if self._overruled else self._block)

    def _grid_of(self, block: Block) -> Grid | None:
        return next((grid for grid in grids(self._data, block) if grid.measures), None)

    @cached_property
    def _scores(self) -> pd.DataFrame:
        rows = self._scored(self._grid)
        if self._overruled:
            own = self._scored(self._grid_of(self._block))
            rows = rows.mask(rows["metric"] == "corrected_rate", own)
        return rows

    def _scored(self, grid: Grid | None) -> pd.DataFrame:
        parts = list(scores(grid, self._findings)) if grid else []
        if grid and (severity := Severity.of(grid)):
            parts.append(severity.p99(self._findings))
        return frame(SCORES, parts)


def _overrule(block: Block) -> Block:
    ratings, place = block.ratings.copy(), ["response", "criterion"]
    settled = ratings[
        (ratings["rater"] == CONSENSUS) & (ratings["rater_kind"] == "human") & (ratings["status"] == "ok")
    ]
    at = pd.MultiIndex.from_frame(settled[place]).get_indexer(pd.MultiIndex.from_frame(ratings[place]))
    replaced = (at >= 0) & ~ratings["rater_kind"].isin(LABEL_KINDS).to_numpy()
    for column in ("value", "score", "unsafe", "status"):
        ratings.loc[replaced, column] = settled[column].array.take(at[replaced])
    return replace(block, ratings=ratings)


def _typed(table: Table, rows: Iterable[Row]) -> pd.DataFrame:
    types = {column.name: PANDAS_TYPES[column.type] for column in table.columns}
    return pd.DataFrame(list(rows), columns=table.names).astype(types)
