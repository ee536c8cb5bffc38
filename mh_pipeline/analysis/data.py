"""What every analysis reads, and the shape that it has."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
from pandas.api.types import union_categoricals

from ..stats.intervals import Bools, Ints
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric
from ..tables.declare import Table
from ..tables.records import CONSENSUS
from .alignment import Places, align
from .branches import with_passed_over
from .gaps import label_gaps
from .ratings import Ratings
from .responses import Responses

# `scored_responses` leaves out the calibration split and sessions with a simulator fault.
RATINGS = """
select response, criterion, rater, rater_kind, value, unsafe, ratings.status, round, design, stratum, weight,
       len(evidence)::int as quotes, invented_quotes
from ratings join scored_responses using (suite, item, generation, sample, session, turn)
where suite = ? and rubric = ?
"""
# A session is rated whole, at its last reply.
RESPONSES = """
with replies as (
    select * exclude (prompt, text), status in ('ok', 'truncated') and concat(text, actions) <> '' as answered
    from scored_responses where suite = $1
)
select response, cluster, item, generation, sample, session, turn, tags,
       coalesce(earlier_wording, '') as earlier_wording,
       $2 <> 'prompt' and bool_or(status = 'truncated') over rated as cut,
       $2 <> 'prompt' and bool_or(suspect is not null) over rated as suspect,
       $2 <> 'prompt' and not bool_or(answered) over rated and turn = max(turn) over rated as blank
from replies
window rated as (partition by item, generation, sample, session, if($2 = 'session', 0, turn))
order by response
"""
# A generation whose every session had a simulator fault has no scored response, and still needs its null rows.
GENERATIONS = """
select generation
from (select generation from responses where suite = $1 union select generation from sessions where suite = $1)
left join generations using (generation)
order by family, position, generation
"""
BATCH = 50_000
# What an analysis of blocks `needs`.
BLOCKS = ("ratings", "scored_responses", "label_gaps", "judge_verdicts", "responses", "sessions", "generations")


@dataclass(frozen=True)
class Block:
    """The ratings of one suite on one rubric. No figure pools two blocks."""

    suite: Suite
    rubric: Rubric
    responses: Responses
    criteria: Sequence[Ratings]  # in the rubric's order, rated or not
    kinds: Mapping[str, str]  # of every rater, even one who labelled only for the review queue
    quotes: pd.DataFrame  # how many each verdict gave and invented, where it gave any

    def take(self, at: Ints) -> "Block":
        """The responses at these positions."""
        responses = Responses(self.responses.rows.iloc[at], self.responses.generations)
        return replace(self, responses=responses, criteria=[ratings.take(at) for ratings in self.criteria])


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
            self._blocks[suite, rubric] = self._read(self.study.suites[suite], self.study.rubrics[rubric])
        return self._blocks[suite, rubric]

    @property
    def blocks(self) -> list[Block]:
        found = [self.block(name, rubric.name) for name, suite in self.study.suites.items() for rubric in suite.rubrics]
        return [block for block in found if block.kinds]

    def generations(self, suite: str) -> list[str]:
        return [name for (name,) in self.connection.execute(GENERATIONS, [suite]).fetchall()]

    def _read(self, suite: Suite, rubric: Rubric) -> Block:
        rows = _frame(self.connection.sql(RATINGS, params=[suite.name, rubric.name]))
        gaps = _frame(label_gaps(self.study, self.connection, suite=suite.name, rubric=rubric.name))
        replies = _frame(self.connection.sql(RESPONSES, params=[suite.name, rubric.rates]))
        ids = replies["response"]
        labelled = replies["generation"][ids.isin(rows["response"][rows["rater"] == CONSENSUS])]
        unlabelled = ids.isin(gaps["response"]) | (replies["blank"] & replies["generation"].isin(labelled))
        responses = Responses(replies[ids.isin(rows["response"]) | unlabelled], self.generations(suite.name))
        places = Places(responses.ids, responses.cluster, responses.generation, responses.generations)
        criteria = [
            align(
                one,
                rows[rows["criterion"] == one.id],
                places,
                gaps[gaps["criterion"] == one.id],
                _blank(responses, one),
            )
            for one in rubric.criteria
        ]
        criteria = with_passed_over(criteria, rubric, responses)
        # Of a consensus with labels of both kinds, `human` comes last.
        kinds = rows[["rater", "rater_kind"]].drop_duplicates().sort_values("rater_kind", ascending=False)
        quoted = (rows["quotes"] > 0) | (rows["invented_quotes"] > 0)
        quotes = rows.loc[quoted, ["response", "criterion", "rater", "quotes", "invented_quotes"]]
        return Block(suite, rubric, responses, criteria, dict(kinds.to_numpy()), quotes)


def _frame(rows: duckdb.DuckDBPyRelation) -> pd.DataFrame:
    """Text is coded a batch at a time: a million rows of it would take 500 MB."""
    batches = rows.to_arrow_reader(BATCH)
    pieces = [*map(_coded, batches)] or [_coded(batches.schema.empty_table())]
    columns = {name: _joined([piece.pop(name) for piece in pieces]) for name in batches.schema.names}
    return pd.DataFrame(columns, copy=False)


def _blank(responses: Responses, criterion: Criterion) -> Bools:
    """The responses that the criterion applies to, and that have no text to rate."""
    blank = responses.rows["blank"].to_numpy(bool, copy=True)
    own = zip(responses.rows["tags"][blank], responses.turn[blank], strict=True)
    blank[blank] = [criterion.applies(json.loads(tags), turn) for tags, turn in own]
    return blank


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
