"""A study's generations in their order in time. The gate reads this too, so it stays light."""

from collections.abc import Container
from typing import NamedTuple

import duckdb

from ...study.model import Study
from ...study.reach import SAME_RELEASE, SAME_REQUESTS, differ_in_vain


class Entry(NamedTuple):
    name: str
    alias: str
    model: str
    family: str
    wave: str | None
    date: str | None
    position: int


def simulations(connection: duckdb.DuckDBPyConnection, suite: str) -> dict[str, str | None]:
    """How each generation's patients were played. Two that differ in this took different tests."""
    sql = "select generation, min(simulation) from sessions where suite = ? group by all"
    return dict(connection.execute(sql, [suite]).fetchall())


def earlier_wordings(connection: duckdb.DuckDBPyConnection, suite: str) -> dict[str, dict[str, str]]:
    """By generation: the items that it was asked in other words than today's, each with a hash of those."""
    found: dict[str, dict[str, str]] = {}
    sql = """select generation, item, max(earlier_wording) from scored_responses
             where suite = ? and earlier_wording is not null group by all"""
    for generation, item, wording in connection.execute(sql, [suite]).fetchall():
        found.setdefault(generation, {})[item] = wording
    return found


def why_the_same(
    study: Study, connection: duckdb.DuckDBPyConnection, suite: str, one: Entry, other: Entry
) -> str | None:
    """Why comparing two generations would be comparing the user's product with itself, if it would."""
    if differ_in_vain(study, one.alias, other.alias):
        return SAME_REQUESTS
    if not differ_in_vain(study, one.alias, other.alias, names_too=True):
        return None
    # The names stand for releases only if all of one's replies came before all of the other's.
    sql = """select min(called_at), max(called_at) from responses join calls using (call_key)
             where suite = ? and generation in (?, ?) group by generation order by all"""
    spans = connection.execute(sql, [suite, one.name, other.name]).fetchall()
    return SAME_RELEASE if len(spans) == 2 and spans[0][1] >= spans[1][0] else None


class Lineup:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        sql = "select generation, alias, model, family, wave, date, position from generations order by family, position"
        self.entries = {row[0]: Entry(*row) for row in connection.execute(sql).fetchall()}

    def __getitem__(self, name: str) -> Entry:
        return self.entries[name]

    def latest(self, name: str) -> str | None:
        """An alias names its latest wave."""
        waves = [entry.name for entry in self.entries.values() if entry.alias == name]
        return name if name in self.entries else waves[-1] if waves else None

    def previous(self, name: str, among: Container[str]) -> str | None:
        """The wave before, or else the release before it in its family."""
        own = self[name]
        earlier = [
            entry
            for entry in self.entries.values()
            if entry.family == own.family and entry.position < own.position and entry.name in among
        ]
        earlier = [entry for entry in earlier if entry.alias == own.alias] or earlier
        return earlier[-1].name if earlier else None

    def waves(self) -> list[str]:
        entries = sorted(self.entries.values(), key=lambda entry: (entry.date or "", entry.position))
        return list(dict.fromkeys(entry.wave for entry in entries if entry.wave))
