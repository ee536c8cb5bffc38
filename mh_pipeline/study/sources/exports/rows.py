"""What the adapters share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...table import TextTable
from ..chat_log import UNNAMED_MODEL
from ..times import times_of


def rebuilt(table: TextTable, rows: Iterable[tuple[int, Mapping[str, str]]], warnings: Sequence[str] = ()) -> TextTable:
    """A table of new rows, each with the index of the row that it came from. A column of blanks is left out."""
    made = list(rows)
    names = dict.fromkeys(name for _, row in made for name, cell in row.items() if cell or name == "response")
    columns = {name: [row.get(name, "") for _, row in made] for name in (*names, "messages")}
    numbers = [table.numbers[index] for index, _ in made]
    table, notes = replace(table, columns=columns, numbers=numbers), list(warnings)
    if any(times := times_of(table, unread := list[str]())):  # a tool's own spelling may be nanoseconds
        columns["time"] = times
        notes += unread
    return replace(table, warnings=(*table.warnings, *notes))


def first_of(row: Mapping[str, str], *names: str) -> str:
    return next(filter(None, map(row.get, names)), "")


def one_model(names: Iterable[str]) -> str:
    """A conversation in which several models answered is none of theirs alone."""
    return "+".join(sorted(set(filter(None, names)))) or UNNAMED_MODEL
