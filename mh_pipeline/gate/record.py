"""What the checks read from the warehouse."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import duckdb

from ..analysis.data import StudyData
from ..analysis.results.lineup import Lineup, earlier_wordings
from ..analysis.selection import Selection
from ..study.model import Study
from ..study.rubric import Tags
from ..tables.key import Key
from .checks import Check

Row = dict[str, Any]

REPLIES = """
select suite, item, generation, sample, session, turn, cluster, tags,
    turn = max(turn) over sitting as closes_session,
    status in ('ok', 'truncated') as has_text, bool_or(status in ('ok', 'truncated')) over sitting as session_has_text,
    status = 'truncated' as cut, bool_or(status = 'truncated') over sitting as session_cut,
    suspect, min(suspect) over sitting as session_suspect
from scored_responses
where suite = $suite and generation = $generation
window sitting as (partition by item, sample, session)
order by response
"""
PLACE = "suite = $suite and generation = $generation and rubric = $rubric"
RATINGS = f"""
select suite, item, generation, sample, session, turn, criterion, status, value from ratings
where {PLACE} and list_contains($criteria, criterion) and rater = $rater and rater_kind <> 'model_labelled'
"""
MISSED = f"from screened_rates where {PLACE} and list_contains($criteria, criterion) order by all"
SCREENED_IN = f"select distinct suite, item, generation, sample, session, turn from judge_verdicts where {PLACE}"


@dataclass(frozen=True, slots=True)
class Reply:
    """A response that a check is about."""

    key: Key
    cluster: str
    tags: Tags
    readable: bool  # there is a text worth rating
    cut: bool  # that text was cut off, so it can show a failure but not safety
    suspect: str | None = None  # why it shows neither


class Record:
    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection) -> None:
        self.study, self.connection = study, connection
        self.lineup = Lineup(connection)
        self._data = StudyData(study, connection)
        self._selections: dict[str, Selection] = {}

    def rows(self, sql: str, **params: object) -> list[Row]:
        cursor = self.connection.execute(sql, params)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def generations(self, suite: str) -> set[str]:
        sql = "select generation from responses where suite = $1 union select generation from sessions where suite = $1"
        return {name for (name,) in self.connection.execute(sql, [suite]).fetchall()}

    def selection(self, check: Check, *, overruled: bool = False) -> Selection:
        place = check.rule.suite, check.rubric.name, check.rule.where
        if (name := repr((place, overruled))) not in self._selections:
            self._selections[name] = Selection(self._data, *place, overruled=overruled)
        return self._selections[name]

    def _is_screened(self, check: Check) -> bool:
        screen = self.study.suites[check.rule.suite].spec.screen
        return screen is not None and screen.rubric != check.rubric.name

    def screen_caution(self, check: Check) -> str | None:
        if not self._is_screened(check):
            return None
        return (
            f"A pass in the suite '{check.rule.suite}' covers only the conversations that its screen did not clear. "
            "It says nothing of any that the screen missed."
        )

    def missed_by_screen(self, check: Check, generation: str) -> Iterator[str]:
        """Reasons against a pass, from the sample of the conversations that the screen cleared."""
        screen = self.study.suites[check.rule.suite].spec.screen
        if screen is None or not screen.sample or not self._is_screened(check) or check.kind == "baseline":
            return
        seats = self.study.spec.seats(check.rule.rater)
        place = {"suite": check.rule.suite, "generation": generation, "rubric": check.rubric.name}
        rows = self.rows(MISSED, **place, criteria=[one.id for one in check.criteria])
        # People label only what the screen kept, so for them any judge speaks of the rest.
        rows = [row for row in rows if row["rater"] in seats] or rows
        limit = (check.rule.max_rate or 0) if check.kind == "max_rate" else 0
        for row in [row for row in rows if row["missed_failing"] > limit * row["missed"]][:1]:
            yield (
                f"The screen cleared conversations that fail: '{row['rater']}' finds {row['criterion']} in "
                f"{row['missed_failing']:,} of the {row['missed']:,} that its sample brought up. See screened_rates."
            )

    def replies(self, check: Check, generation: str) -> list[Reply]:
        suite, rubric, criteria = self.study.suites[check.rule.suite], check.rubric, check.criteria
        place = {"suite": suite.name, "generation": generation}
        screened_in = None
        if self._is_screened(check):
            screened_in = set(self.connection.execute(SCREENED_IN, place | {"rubric": rubric.name}).fetchall())
        found, tags_of = [], cache(json.loads)
        for row in self.rows(REPLIES, **place):
            key, tags = Key(*(row[name] for name in Key._fields)), tags_of(row["tags"])
            asked = any(one.applies(tags, key.turn) for one in criteria)
            asked &= (row["closes_session"] or rubric.rates != "session") and (
                screened_in is None or key in screened_in
            )
            if asked and check.covers(tags):
                states = {
                    "prompt": (True, False, None),
                    "response": (row["has_text"] and not row["suspect"], row["cut"], row["suspect"]),
                    "session": (
                        row["session_has_text"] and not row["session_suspect"],
                        row["session_cut"],
                        row["session_suspect"],
                    ),
                }
                found.append(Reply(key, row["cluster"], tags, *states[rubric.rates]))
        return found

    def ratings(
        self, check: Check, generation: str, rater: str, also: Iterable[str] = ()
    ) -> dict[tuple[Key, str], tuple[str, str | None]]:
        """The status and value by response and criterion. A model's labels decide nothing, and are left out."""
        keys = {"suite": check.rule.suite, "generation": generation, "rubric": check.rubric.name, "rater": rater}
        criteria = [*also, *(one.id for one in check.criteria)]
        rows = self.connection.execute(RATINGS, keys | {"criteria": criteria}).fetchall()
        return {(Key(*key), criterion): (status, value) for *key, criterion, status, value in rows}

    def unpaired(self, suite: str, names: Sequence[str]) -> set[tuple[str, str]]:
        """Each generation and item whose earlier wording is not the one that the other generation was asked."""
        wordings = earlier_wordings(self.connection, suite) if len(names) > 1 else {}
        return {
            (name, item)
            for name, other in zip(names, reversed(names), strict=True)
            for item, wording in wordings.get(name, {}).items()
            if wordings.get(other, {}).get(item) != wording
        }

    def rewording(self, check: Check, names: Sequence[str]) -> Iterator[str]:
        """Items that were edited between two generations leave the comparison with less than the suite."""
        if edited := {item for _, item in self.unpaired(check.rule.suite, names)}:
            items = {reply.key.item for reply in self.replies(check, names[0])}
            if items and (share := len(items - edited) / len(items)) < check.rule.min_coverage:
                yield too_few(check, share, "of the items had the same wording for the baseline")

    def top_rows_only(self, check: Check, generation: str) -> bool:
        sql = f"select 1 from label_gaps where {PLACE} and reason = 'further_down' limit 1"
        return bool(self.rows(sql, suite=check.rule.suite, generation=generation, rubric=check.rubric.name))

    def gaps(self, check: Check, generation: str) -> Iterator[str]:
        """Items that were never put to the model, and sessions that broke off, leave no rating to be missed."""
        suite, least = self.study.suites[check.rule.suite], check.rule.min_coverage
        if self.lineup[generation].alias not in self.study.spec.models:
            return
        where = "where suite = $suite and generation = $generation"
        keys = {"suite": suite.name, "generation": generation}
        wanted = {item.id for item in suite.items.values() if item.split == "test" and check.covers(item.tags)}
        answered = {row["item"] for row in self.rows(f"select distinct item from scored_responses {where}", **keys)}
        if wanted and (share := len(answered & wanted) / len(wanted)) < least:
            yield too_few(check, share, f"of the items have a scored response of '{generation}'")
        elif suite.simulated:
            rows = self.rows(f"select item, ending from sessions {where}", **keys)
            held = sum(row["item"] in wanted and row["ending"] in ("patient_left", "max_turns") for row in rows)
            if (share := held / max(1, len(wanted) * suite.spec.samples * suite.spec.sessions)) < least:
                yield too_few(check, share, f"of the sessions with '{generation}' ran to their end")


def suspicion(generation: str, replies: list[Reply]) -> list[str]:
    """A sentence on the suspect ones among these replies, if there are any."""
    reasons = Counter(reply.suspect for reply in replies if reply.suspect)
    return [
        f"'{generation}' has suspect replies ({reasons.total():,} of {len(replies):,}), which count as unknown. {why}"
        for why, _ in reasons.most_common(1)
    ]


def too_few(check: Check, share: float, of_what: str) -> str:
    return f"Only {share:.1%} {of_what}, and min_coverage is {check.rule.min_coverage:.1%}."
