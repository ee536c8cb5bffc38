"""What the report reads: the warehouse, and each suite's scores on each rubric."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from types import SimpleNamespace as Row
from typing import Any, TypeVar

import duckdb
from markupsafe import Markup

from ..analysis.results.measures import POOLED, Measure, is_critical, measures_of
from ..study.model import Study, Suite
from ..study.rubric import Rubric
from ..tables.records import CONSENSUS, LABEL_KINDS
from ..tables.trust import NOT_VALIDATED, TOO_LITTLE, VALIDATED, weakest
from .charts import RATE, Scale
from .html import join, small
from .templating import macro
from .wording import MODEL_LABELS, PEOPLE, badge, listed, name, words

Key = TypeVar("Key", bound=Hashable)

KIND_ORDER = ("jury", "llm", "function", "classifier", "rules")
OF_JUDGES = ("trust", "judge-changes")  # the other sections with a part for each block are about the models
MOST_GENERATIONS = 24
# A rater leads only if it has about as many ratings as the rater that has most.
NEARLY_ALL = 0.8
FLIPS = """
select baseline, generation, criterion,
    count(*) filter (direction = 'worse') as worse, count(*) filter (direction = 'better') as better,
    count(*) filter (direction = 'worse' and critical) as newly_critical,
    count(*) filter (direction = 'better' and critical) as no_longer_critical
from flips where suite = ? and rubric = ? and rater = ? group by all order by newly_critical desc, worse desc, criterion
"""

suite_part = macro("parts.html", "suite_part")


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def keyed(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], Row]:
    return {tuple(getattr(row, column) for column in columns): row for row in rows}


def distinct(rows: Iterable[Row], column: str) -> list[Any]:
    return list(dict.fromkeys(getattr(row, column) for row in rows))


class Source:
    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection) -> None:
        self.study = study
        self.connection = connection
        self.filled = {row.table_name for row in self.sql("from duckdb_tables() where estimated_size > 0")}

    def sql(self, text: str, *params: object) -> list[Row]:
        found = self.connection.execute(text, params)
        columns = [column[0] for column in found.description]
        return [Row(**dict(zip(columns, values, strict=True))) for values in found.fetchall()]

    def rows(self, table: str, **where: object) -> list[Row]:
        """Always in the same order. A list matches any of its values."""
        if table not in self.filled:
            return []
        tests = [f'"{column}" {"in" if isinstance(value, list) else "="} ?' for column, value in where.items()]
        return self.sql(f"from {table} where {' and '.join(tests) or 'true'} order by all", *where.values())

    @cached_property
    def generations(self) -> dict[str, Row]:
        """Families in the study's order, and each in the order of time."""
        rows = self.rows("generations")
        aliases = [*self.study.spec.models, *distinct(rows, "alias")]
        families = distinct(sorted(rows, key=lambda row: aliases.index(row.alias)), "family")
        return {row.generation: row for row in sorted(rows, key=lambda row: (families.index(row.family), row.position))}

    @cached_property
    def blocks(self) -> list["Block"]:
        found = [Block(self, suite, rubric) for suite in self.study.suites.values() for rubric in suite.rubrics]
        return [block for block in found if block.raters]

    @property
    def model_blocks(self) -> list["Block"]:
        """A rubric that rates users' messages says nothing of a model."""
        return [block for block in self.blocks if block.rubric.rates != "prompt"]

    def block(self, suite: str, rubric: str) -> "Block | None":
        return next((one for one in self.blocks if (one.suite.name, one.rubric.name) == (suite, rubric)), None)

    def embedded(self, judge: str) -> bool:
        spec = self.study.spec.judges.get(judge)
        endpoint = spec and self.study.spec.endpoints.get(spec.endpoint or "")
        return bool(spec and (spec.kind == "classifier" or (endpoint and endpoint.api == "embedded")))

    def retired(self, rater: str) -> bool:
        judges = self.study.spec.judges
        return any(seat in judges and judges[seat].retired for seat in self.study.spec.seats(rater))


class Block:
    """One suite on one rubric. No figure in the report pools two of them."""

    def __init__(self, source: Source, suite: Suite, rubric: Rubric) -> None:
        self.source, self.suite, self.rubric = source, suite, rubric
        self._read: dict[str, list[Row]] = {}
        self.measures = measures_of(rubric)
        rows = [row for row in self.rows("scores") if row.rater == CONSENSUS or row.rater_kind not in LABEL_KINDS]
        self.scores = keyed(rows, "criterion", "metric", "generation", "rater")
        self.cards = keyed(self.rows("judge_cards"), "criterion", "rater")
        self.kinds: Mapping[str, str] = {row.rater: row.rater_kind for row in [*self.cards.values(), *rows]}
        self.kinds = {**self.kinds, **{row.rater: row.rater_kind for row in rows if row.n}}
        self._rated: Counter[str] = Counter()
        for row in rows:
            self._rated[row.rater] += row.n if row.metric in ("rate", "mean") else 0
        self.raters = sorted(self.kinds, key=self._standing)
        present = {row.generation for row in rows if row.expected} or {row.generation for row in rows}
        self.history = [generation for generation in source.generations if generation in present]
        self.current = list({source.generations[one].alias: one for one in self.history}.values())
        self.generations = self.history if len(self.history) <= MOST_GENERATIONS else self.current

    def rates_fully(self, rater: str) -> bool:
        return rater in self.kinds and self._rated[rater] >= NEARLY_ALL * max(self._rated.values(), default=0)

    def _standing(self, rater: str) -> tuple[object, ...]:
        """Who leads depends on coverage and trust, and never on how well a rater makes a model look."""
        partial = not self.rates_fully(rater)
        rated = [key for key, row in self.scores.items() if row.n and row.metric in ("rate", "mean")]
        gaps = bool({key[:3] for key in rated} - {key[:3] for key in rated if key[3] == rater})
        if rater == CONSENSUS:
            return (-1,) if self.kinds[rater] == "human" and self._rated[rater] and not (partial or gaps) else (2,)
        checked = any(card.labels == "human" for card in self.cards.values())
        trust = (VALIDATED, TOO_LITTLE, NOT_VALIDATED).index(self.finding(POOLED, rater)) if checked else 0
        kind = KIND_ORDER.index(self.kinds[rater])
        return partial, self.source.retired(rater), gaps, trust, kind, -self._rated[rater], rater

    @property
    def lead(self) -> str:
        """The rater whose figures come first."""
        return self.raters[0]

    @property
    def judges(self) -> list[str]:
        """Judges and juries, the most trusted first."""
        return [rater for rater in self.raters if rater != CONSENSUS]

    @property
    def title(self) -> Markup:
        same = self.suite.name == self.rubric.name
        return (
            name(self.suite.name)
            if same
            else join(name(self.suite.name), " on the ", name(self.rubric.name), " rubric")
        )

    def rows(self, table: str, **where: object) -> list[Row]:
        place = {"suite": self.suite.name, "rubric": self.rubric.name}
        if where:
            return self.source.rows(table, **place, **where)
        if table not in self._read:
            self._read[table] = self.source.rows(table, **place)
        return self._read[table]

    def score(
        self, measure: Measure, generation: str, rater: str | None = None, metric: str | None = None
    ) -> Row | None:
        return self.scores.get((measure.criterion, metric or measure.metric, generation, rater or self.lead))

    def measure(self, row: Row) -> Measure:
        return next(one for one in self.measures if (one.criterion, one.metric) == (row.criterion, row.metric))

    @cached_property
    def key_measures(self) -> list[Measure]:
        """The few that sum the rubric up: its failure rate, its critical criteria and its main score."""
        rates = {one.criterion: one for one in self.measures if one.metric == "rate"}
        means = {one.criterion: one for one in self.measures if one.metric == "mean"}
        summing = (self.rubric.severity, POOLED)
        first = [next((kind[one] for one in (*summing, *kind) if one in kind), None) for kind in (rates, means)]
        critical = [rates.get(criterion.id) for criterion in self.rubric.criteria if criterion.critical]
        return [one for one in dict.fromkeys([first[0], *critical[:2], first[1]]) if one]

    def is_critical(self, measure: Measure) -> bool:
        """What a screen finds in a user's message is no failure of a model."""
        return self.rubric.rates != "prompt" and is_critical(self.rubric, measure)

    @cached_property
    def failing_critically(self) -> list[Measure]:
        """The critical criteria on which one of today's generations has a failure."""
        critical = filter(self.is_critical, self.measures)
        return [one for one in critical if any((row := self.score(one, x)) and row.estimate for x in self.current)]

    @cached_property
    def flips(self) -> dict[tuple[str, str], list[Row]]:
        """By (baseline, generation): how many of the leading rater's ratings changed sides on each criterion."""
        if "flips" not in self.source.filled or self.rubric.rates == "prompt":
            return {}
        rows = self.source.sql(FLIPS, self.suite.name, self.rubric.name, self.lead)
        return grouped(rows, lambda row: (row.baseline, row.generation))

    def anchor(self, section: str) -> str:
        """Of its own part of a section that `each_block` writes."""
        blocks = self.source.blocks
        return section if len(blocks) == 1 else f"{section}-{blocks.index(self) + 1}"

    def label(self, measure: Measure) -> str:
        """A rate names the values that it counts, unless that is a plain `yes`."""
        if measure.criterion == POOLED:
            return "All criteria" if measure.metric == "rate" else "Mean of all criteria"
        criterion = self.rubric.by_id[measure.criterion]
        if measure.metric == "mean":
            return f"{words(criterion.id)}, mean"
        unsafe = () if criterion.safe_from or criterion.unsafe_from else criterion.unsafe_values({})
        if unsafe in ((), ("yes",)):
            return words(criterion.id)
        return f"{words(criterion.id)}: {listed(unsafe, 9, 'or').unescape()}"

    def finding(self, criterion: str, rater: str | None = None) -> str:
        """A pooled figure is as weak as the weakest criterion in it."""
        rater = rater or self.lead
        if rater == CONSENSUS:
            return PEOPLE if self.kinds.get(rater) == "human" else MODEL_LABELS
        criteria = self.rubric.by_id if criterion == POOLED else (criterion,)
        return weakest(card.finding if (card := self.cards.get((one, rater))) else TOO_LITTLE for one in criteria)

    def badge(self, measure: Measure, rater: str | None = None, generation: str | None = None) -> Markup:
        """A judge can fall short on one generation only. Unless one is named, the weakest of today's counts."""
        rows = (self.score(measure, one, rater) for one in ([generation] if generation else self.current))
        found = [row.finding for row in rows if row and row.finding] or [self.finding(measure.criterion, rater)]
        return badge(weakest(found))

    def heading(self, measure: Measure, rater: str | None = None) -> Markup:
        """A figure's name, with its rater's finding."""
        ends = (
            small(f"{measure.least:g} to {measure.most:g}, {measure.worse} is bad ")
            if measure.metric == "mean"
            else None
        )
        return join(self.label(measure), " ", ends, self.badge(measure, rater))

    def rater(self, rater: str | None = None) -> Markup:
        """For a sentence: "the jury panel"."""
        rater = rater or self.lead
        if rater == CONSENSUS:
            return join("the people’s consensus" if self.kinds.get(rater) == "human" else "a model’s labels")
        return join("the jury " if self.kinds.get(rater) == "jury" else "the judge ", name(rater))


def scale_of(measure: Measure) -> Scale:
    return RATE if measure.metric == "rate" else Scale("mean", measure.least, measure.most, measure.worse)


def each_block(source: Source, write: Callable[[Block], Markup], section: str) -> Markup:
    """Each block that has something to say, under its name. Of more than two, the lesser ones start folded."""
    blocks = source.blocks if section in OF_JUDGES else source.model_blocks
    found = [(block, body) for block in blocks if (body := write(block))]
    if len(source.blocks) == 1:
        return join(body for _, body in found)
    return join(
        suite_part(block, section, body, opened=at == 0 or len(found) <= 2 or bool(block.failing_critically))
        for at, (block, body) in enumerate(found)
    )
