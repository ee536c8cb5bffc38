"""What every analysis reads, and the shape that it has."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
from pandas.api.types import union_categoricals

from ..study.model import Study, Suite
from ..study.rubric import Rubric
from ..tables.declare import Table

# `scored_responses` leaves out the calibration split and sessions with a simulator fault.
RATINGS = """
select response, cluster, item, generation, sample::int as sample, session::int as session, turn::int as turn,
       criterion, rater, rater_kind, value, score, unsafe, ratings.status, round, design, stratum, weight,
       len(evidence)::int as quotes, invented_quotes
from ratings join scored_responses using (suite, item, generation, sample, session, turn)
where suite = ? and rubric = ?
"""
ORDER = ["response", "criterion", "rater", "round"]
BATCH = 50_000


@dataclass(frozen=True)
class Block:
    """The ratings of one suite on one rubric. No figure pools two blocks.

    `response` is an integer id of the response's key. Text columns are categorical, to keep large studies small.
    """

    suite: Suite
    rubric: Rubric
    ratings: pd.DataFrame


class StudyData:
    """A study and its warehouse. The tables of the analyses that one `needs` are in the warehouse too."""

    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection) -> None:
        self.study = study
        self.connection = connection
        self._blocks: dict[tuple[str, str], Block] = {}

    def query(self, sql: str, *params: object) -> pd.DataFrame:
        return self.connection.execute(sql, params).df()

    def block(self, suite: str, rubric: str) -> Block:
        if (suite, rubric) not in self._blocks:
            ratings = self._ratings(suite, rubric)
            self._blocks[suite, rubric] = Block(self.study.suites[suite], self.study.rubrics[rubric], ratings)
        return self._blocks[suite, rubric]

    @property
    def blocks(self) -> list[Block]:
        found = [self.block(name, rubric.name) for name, suite in self.study.suites.items() for rubric in suite.rubrics]
        return [block for block in found if len(block.ratings)]

    def _ratings(self, suite: str, rubric: str) -> pd.DataFrame:
        """Text is coded a batch at a time, and sorted by its codes: a million rows of it would take 500 MB."""
        batches = self.connection.sql(RATINGS, params=[suite, rubric]).to_arrow_reader(BATCH)
        pieces = [*map(_coded, batches)] or [_coded(batches.schema.empty_table())]
        columns = {name: _joined([piece.pop(name) for piece in pieces]) for name in batches.schema.names}
        order = pd.DataFrame({name: columns[name] for name in ORDER}, copy=False).sort_values(ORDER).index
        return pd.DataFrame({name: columns.pop(name).array.take(order) for name in batches.schema.names}, copy=False)


def _coded(rows: pa.RecordBatch | pa.Table) -> dict[str, "pd.Series[Any]"]:
    frame = rows.to_pandas(strings_to_categorical=True, types_mapper={pa.bool_(): pd.BooleanDtype()}.get)
    # A column that shared the batch's memory would keep all of its text alive.
    return {name: column.copy() for name, column in frame.items()}


def _joined(pieces: list["pd.Series[Any]"]) -> "pd.Series[Any]":
    if pieces[0].dtype == "category":
        # A batch of nulls alone has categories of another type.
        alike = [piece.cat.set_categories(piece.cat.categories.astype("str")) for piece in pieces]
        return pd.Series(union_categoricals(alike, sort_categories=True))
    return pd.concat(pieces, ignore_index=True)


Rows = Iterable[Mapping[str, Any]] | pd.DataFrame


@dataclass(frozen=True)
class Analysis:
    """One step of the asset graph. `compute` gives the rows of each of `tables`, by the table's name."""

    name: str
    tables: Sequence[Table]
    needs: Sequence[str]  # the tables that it reads
    compute: Callable[[StudyData], Mapping[str, Rows]]
