"""The figures of one suite and rubric, worked out on demand for the responses that have certain tags."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

import pandas as pd

from ..stats.threads import one_thread
from ..tables.declare import PANDAS_TYPES, Table
from ..tables.results import COMPARISONS, SCORES
from ..tables.trust import JUDGE_CARD_SLICES, JUDGE_CARDS
from .data import Block, StudyData
from .results.comparisons import compare
from .results.drift import Drift
from .results.frames import frame
from .results.lineup import Lineup
from .results.scores import Findings, findings_from, scores
from .results.severity import Severity
from .results.totals import Totals, totals_of
from .trust.agreement import Row
from .trust.card_tables import card_tables
from .trust.steps import prepare

# Cards take the longest, and are the same whether or not the judges are overruled.
_CARDS: WeakKeyDictionary[StudyData, dict[str, tuple[pd.DataFrame, pd.DataFrame]]] = WeakKeyDictionary()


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
        self._data, self._overruled, self._name = data, overruled, repr((suite, rubric, where))
        block = data.block(suite, rubric)
        self._block = block.take(block.responses.having(where)) if where else block
        self._comparisons: dict[tuple[int, int] | None, pd.DataFrame] = {}

    def scores(self) -> pd.DataFrame:
        """Rows of `scores` for the judges, the juries and the consensus."""
        return self._scores

    def cards(self) -> pd.DataFrame:
        return self._cards[0]

    def card_slices(self) -> pd.DataFrame:
        return self._cards[1]

    def padding(self, criterion: str, rater: str) -> float:
        return next(one for one in self._block.criteria if one.name == criterion).padding(rater)

    def comparison(self, baseline: str, generation: str) -> pd.DataFrame:
        """Rows of `comparisons` in this direction, whether or not the published table has the pair."""
        names = self._totals.generations if self._totals else []
        if baseline == generation or not {baseline, generation} <= set(names):
            return frame(COMPARISONS, [])
        for also in (None, (names.index(baseline), names.index(generation))):
            rows = self._compared(also)
            if len(rows := rows[(rows["baseline"] == baseline) & (rows["generation"] == generation)]):
                break
        return rows.reset_index(drop=True)

    def _compared(self, also: tuple[int, int] | None) -> pd.DataFrame:
        if also not in self._comparisons:
            found = compare(self._data, self._totals, *self._history, self._findings, also) if self._totals else {}
            self._comparisons[also] = frame(COMPARISONS, found.get(COMPARISONS.name, ()))
        return self._comparisons[also]

    @cached_property
    def _history(self) -> tuple[Lineup, Drift]:
        lineup = Lineup(self._data.connection)
        return lineup, Drift(self._data, lineup)

    @property
    @one_thread
    def _cards(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        known = _CARDS.setdefault(self._data, {})
        if self._name not in known:
            rated = self._block.kinds and len(self._block.responses.ids)
            whole, parts = card_tables(self._data.study.spec, *prepare(self._data, self._block)) if rated else ([], [])
            known[self._name] = _typed(JUDGE_CARDS, whole), _typed(JUDGE_CARD_SLICES, parts)
        return known[self._name]

    @cached_property
    def _findings(self) -> Findings:
        return findings_from(*self._cards)

    @cached_property
    def _totals(self) -> Totals | None:
        criteria = [ratings.overruled() if self._overruled else ratings for ratings in self._block.criteria]
        return self._totals_of(replace(self._block, criteria=criteria))

    def _totals_of(self, block: Block) -> Totals | None:
        return next((totals for totals in totals_of(self._data, block) if totals.measures), None)

    @cached_property
    def _scores(self) -> pd.DataFrame:
        rows = self._scored(self._totals)
        if self._overruled:
            own = self._scored(self._totals_of(self._block))
            rows = rows.mask(rows["metric"] == "corrected_rate", own)
        return rows

    def _scored(self, totals: Totals | None) -> pd.DataFrame:
        parts = list(scores(totals, self._findings)) if totals else []
        if totals and (severity := Severity.of(totals)):
            parts.append(severity.p99(self._findings))
        return frame(SCORES, parts)


def _typed(table: Table, rows: Iterable[Row]) -> pd.DataFrame:
    types = {column.name: PANDAS_TYPES[column.type] for column in table.columns}
    return pd.DataFrame(list(rows), columns=table.names).astype(types)
