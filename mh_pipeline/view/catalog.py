"""One request's hold on the warehouse: its names, its raters' standing, and a way to query it.

Counts and names come from the warehouse. The study, which may have changed since, only adds its wording.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import SimpleNamespace as Row

import duckdb

from ..analysis.results.measures import POOLED
from ..errors import InputError, MhError, choose_from
from ..report.source import Source, grouped
from ..report.wording import MODEL_LABELS, PEOPLE
from ..study.model import Study
from ..study.rubric import Criterion
from ..tables import dimensions, records, results, trust
from ..tables.records import CONSENSUS
from ..tables.trust import TOO_LITTLE
from .address import OUTCOMES, REPLIES, Address

Place = tuple[str, str]  # a suite and a rubric
LABELS = {"human": PEOPLE, "model_labelled": MODEL_LABELS}
READ = (
    *(records.RESPONSES, records.SESSIONS, records.JUDGE_VERDICTS, records.HUMAN_RATINGS),
    *(results.SCORES, results.SCORE_SLICES, results.SCORE_TURNS, results.CHANGES, trust.JUDGE_CARD_SLICES),
    trust.AGREEMENT,
    *(dimensions.COMPOSITE_SCORES, dimensions.DIMENSION_LEVELS, results.SESSION_SHARES, results.SEVERITY_DRIVERS),
)


class Catalog:
    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection) -> None:
        self.study, self.connection = study, connection
        self.source = Source(study, connection)
        self._bound: list[object] = []

    def bind(self, value: object) -> str:
        """The placeholder that stands for a value in `sql`. No text from an address is ever part of a statement."""
        self._bound.append(value)
        return f"$p{len(self._bound) - 1}"

    def equal(self, **values: object) -> str:
        """A condition on each column whose value is given."""
        tests = [f"{name} = {self.bind(value)}" for name, value in values.items() if value is not None]
        return " and ".join(tests) or "true"

    def one_of(self, column: str, values: Iterable[object]) -> str:
        places = ", ".join(map(self.bind, dict.fromkeys(values)))
        return f"{column} in ({places})" if places else "false"

    def sql(self, text: str) -> list[Row]:
        found = self.connection.execute(text, {f"p{at}": self._bound[int(at)] for at in re.findall(r"\$p(\d+)", text)})
        columns = [column[0] for column in found.description]
        return [Row(**dict(zip(columns, values, strict=True))) for values in found.fetchall()]

    @cached_property
    def suites(self) -> list[str]:
        return _in_order((row.suite for row in self.sql("select distinct suite from responses")), self.study.suites)

    @cached_property
    def generations(self) -> list[str]:
        return list(self.source.generations)

    @cached_property
    def raters(self) -> dict[Place, list[str]]:
        """Of each suite and rubric: the report's leading rater first, and single people last."""
        rows = grouped(self.sql("select distinct suite, rubric, rater from coverage"), lambda row: row.suite)
        found = {}
        for suite in _in_order(rows, self.suites):
            own = grouped(rows[suite], lambda row: row.rubric)
            for rubric in _in_order(own, self.study.rubrics):
                block = self.source.block(suite, rubric)
                found[suite, rubric] = _in_order((row.rater for row in own[rubric]), block.raters if block else ())
        return found

    @cached_property
    def people(self) -> set[str]:
        return {CONSENSUS, *(row.rater for row in self.sql("select distinct rater from human_ratings"))}

    @cached_property
    def criteria(self) -> dict[str, dict[str, Criterion]]:
        """By rubric, in its order. One that the study has lost keeps only its id."""
        rows = self.sql("select rubric, criterion from scores union select rubric, criterion from judge_cards")
        found = {rubric: dict(one.by_id) for rubric, one in self.study.rubrics.items()}
        for row in sorted(rows, key=lambda row: row.criterion):
            if row.criterion != POOLED:
                found.setdefault(row.rubric, {}).setdefault(row.criterion, Criterion(id=row.criterion, scale={}))
        return found

    def criterion(self, rubric: str, name: str) -> Criterion:
        return self.criteria.get(rubric, {}).get(name) or Criterion(id=name, scale={})

    def position(self, row: Row) -> tuple[str, int]:
        """Sorts rows by rubric, and in its order, with a pooled one first."""
        names = list(self.criteria.get(row.rubric, ()))
        return row.rubric, names.index(row.criterion) if row.criterion in names else -1

    def rates(self, rubric: str) -> str:
        return self.study.rubrics[rubric].rates if rubric in self.study.rubrics else "response"

    def is_screened(self, place: Address) -> bool:
        screen = suite.spec.screen if (suite := self.study.suites.get(place.suite or "")) else None
        return bool(screen and screen.rubric != place.rubric)

    def is_critical(self, rating: Row) -> bool:
        return rating.value in self.criterion(rating.rubric, rating.criterion).critical

    def places(self, address: Address) -> list[Place]:
        """The suites and rubrics that an address is about."""
        return [
            (suite, rubric)
            for suite, rubric in self.raters
            if address.suite in (None, suite) and address.rubric in (None, rubric)
        ]

    def choices(self, address: Address) -> dict[str, list[str]]:
        """What each filter can be, within the address's suite and rubric."""
        places = self.places(address)
        criteria = [one for _, rubric in places for one in self.criteria.get(rubric, {}).values()]
        asked = [one for one in criteria if address.criterion in (None, POOLED, one.id)]
        found = {
            "suite": self.suites,
            "generation": self.generations,
            "baseline": self.generations,
            "rubric": [rubric for _, rubric in self.places(address.only("suite"))],
            "criterion": [*(one.id for one in criteria), POOLED],
            "dimension": [one.dimension for one in criteria if one.dimension],
            "order": [one.id for one in criteria],
            "rater": [rater for place in places for rater in self.raters[place]],
            "against": [rater for place in places for rater in self.raters[place]],
            "value": [value for one in asked for value in one.values],
            "outcome": list(OUTCOMES),
            "reply": list(REPLIES),
        }
        return {name: list(dict.fromkeys(values)) for name, values in found.items()}

    def check_tables(self) -> None:
        rows = self.sql("select table_name, column_name from duckdb_columns() where not internal")
        present = {(row.table_name, row.column_name) for row in rows}
        if not all((table.name, name) in present for table in READ for name in table.names):
            raise MhError("Another version of mh built these tables. Run `mh run --offline`, which makes no paid call.")

    def check(self, address: Address) -> None:
        """A mistyped name must not give an empty list, which would read as no failures."""
        for name, known in self.choices(address.only("criterion")).items():
            if (given := getattr(address, name)) is not None and given not in known:
                raise InputError(f"These tables have no {name} '{given}'. {choose_from(given, known)}")

    @cached_property
    def tags(self) -> list[Row]:
        return self.sql("select distinct suite, tag, value from score_slices order by all")

    @cached_property
    def _findings(self) -> Mapping[tuple[str | None, ...], str]:
        rows = self.sql(
            "select suite, rubric, criterion, rater, null as generation, finding from judge_cards union all "
            "select suite, rubric, criterion, rater, value, finding from judge_card_slices "
            "where tag = 'generation' and finding = 'not validated'"
        )
        return {(row.suite, row.rubric, row.criterion, row.rater, row.generation): row.finding for row in rows}

    def finding(self, rating: Row) -> str:
        """How far the rater can be trusted on this criterion, and for this generation."""
        if rating.rater_kind in LABELS:
            return LABELS[rating.rater_kind]
        key = rating.suite, rating.rubric, rating.criterion, rating.rater
        return self._findings.get((*key, rating.generation)) or self._findings.get((*key, None), TOO_LITTLE)


def _in_order(names: Iterable[str], order: Iterable[str]) -> list[str]:
    """Names that `order` lacks come last, by the alphabet."""
    present = set(names)
    return list(dict.fromkeys([*(name for name in order if name in present), *sorted(present)]))
