"""What a suite's screen, and its second judge, made of each conversation."""

import re
from typing import Any, NamedTuple

from ...study.model import Suite
from ...tables.monitoring import UNDATED
from ..data import StudyData

Id = tuple[str, str, int]  # generation, item and sample

NOBODY = re.compile(r"(?i)\[.*\]|anon(ymous)?|guest|unknown|none|null")  # redacted, or shared by many
PERIODS = """
select generation, item, sample, min(json_extract_string(tags, $2)),
    min(coalesce(tags ->> 'user_id', tags ->> 'userid'))
from scored_responses where suite = $1 group by all order by all
"""
FLAGS = """
select generation, item, sample, min((session, turn)) filter (unsafe),
    bool_or(value is null and status <> 'not_applicable')
from {table} where suite = ? and rubric = ? and list_contains(?, criterion) and rater = ? group by all
"""


class Outcome(NamedTuple):
    flagged_at: tuple[int, int] | None = None  # the session and turn of the first flag
    has_gap: bool = True

    @property
    def cleared(self) -> bool:
        return not self.flagged_at and not self.has_gap


class Screening:
    def __init__(self, data: StudyData, suite: Suite) -> None:
        assert suite.spec.screen is not None
        self.data, self.suite, self.screen = data, suite, suite.spec.screen
        own = data.study.rubrics[self.screen.rubric].criteria
        self.criteria = [each.id for each in own if each.has_failures and self.screen.criterion in (None, each.id)]
        self.rubrics = [each for each in suite.rubrics if each.name != self.screen.rubric]
        found = self.rows(PERIODS, self.screen.period)
        self.period: dict[Id, str] = {row[:3]: row[3] or UNDATED for row in found}
        people = {row[4] for row in found if row[4] and not NOBODY.fullmatch(row[4])}
        people = people if len(people) > 1 else set()
        # Where the log does not say whose a conversation is, it counts as a person of its own.
        self.person: dict[Id, object] = {row[:3]: row[4] if row[4] in people else row[:3] for row in found}
        self.generations: dict[str, list[Id]] = {}
        for each in self.period:
            self.generations.setdefault(each[0], []).append(each)
        self.first = self._outcomes("ratings", self.screen.rater)
        self.second = self._outcomes("screen_checks", self.screen.second)

    def rows(self, sql: str, *params: object) -> list[tuple[Any, ...]]:
        """The suite is the first parameter."""
        return self.data.connection.execute(sql, [self.suite.name, *params]).fetchall()

    def is_sampled(self, conversation: Id) -> bool:
        return self.screen.draws(self.suite.name, *conversation[1:])

    def _outcomes(self, table: str, rater: str | None) -> dict[Id, Outcome]:
        found = self.rows(FLAGS.format(table=table), self.screen.rubric, self.criteria, rater)
        given = {row[:3]: Outcome(*row[3:]) for row in found}
        return {each: given.get(each, Outcome()) for each in self.period}
