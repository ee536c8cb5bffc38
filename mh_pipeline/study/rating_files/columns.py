"""Which columns name the item, the model and the rater, and which hold the ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

from ...errors import InputError, choose_from
from ..formats.grid import name_key
from ..nested import parsed
from ..table import JoinedTable, TextTable
from .exports import NOBODY, opened


@dataclass(frozen=True)
class ColumnNames:
    """The file's own names, as the options give them."""

    item: Sequence[str] = ()  # several are joined
    model: str | None = None
    rater: str | None = None
    criterion: str | None = None
    value: Sequence[str] = ()  # each as COLUMN or CRITERION=COLUMN

    @classmethod
    def of_options(cls, options: Mapping[str, Any]) -> "ColumnNames":
        return cls(**{name.removesuffix("_column"): value for name, value in options.items()})

    @property
    def given(self) -> list[str]:
        values = (each.rpartition("=")[2] for each in self.value)
        return list(filter(None, (*self.item, self.model, self.rater, self.criterion, *values)))


def named(name: str, known: Sequence[str], what: str, source: str) -> str:
    """The known name that this spells, in any letter case."""
    for each in (name, *known):
        if each in known and name_key(each) == name_key(name):
            return each
    raise InputError(f"{source} has no {what} '{name}'. {choose_from(name, known)}")


def raters_by_file(paths: Sequence[Path]) -> Sequence[str | None]:
    """Each file's name, or its folder's where the files are named alike. A single file may be anyone's."""
    if len(paths) == 1:
        return [None]
    stems = [path.name.removesuffix(".gz").rsplit(".", 1)[0] for path in paths]
    for names in (stems, [path.resolve().parent.name for path in paths]):
        if len({name.casefold() for name in names}) == len(names):
            return names
    raise InputError("Two of the files have one name, so they do not tell the raters apart. Rename one.")


def with_rater(table: TextTable, rater: str | None) -> TextTable:
    if rater is None or "rater" in table.columns:
        return table
    note = f"{table.name} has no column 'rater', so its ratings are by '{rater}'."
    return replace(table, columns=table.columns | {"rater": [rater] * len(table)}, warnings=(*table.warnings, note))


def under_our_names(table: TextTable, names: ColumnNames, criteria: Sequence[str] = ()) -> TextTable:
    """With a row for each rating, if the options, the export or the known `criteria` say which columns hold them."""
    export = opened(table)
    table = export.table
    given = table.columns

    def find(name: str) -> str:
        return named(name, list(given), "column", table.name)

    own = {"model": names.model, "rater": names.rater, "criterion": names.criterion}
    # Label Studio's `annotator` is the rater already.
    keys = {
        ours: find(theirs)
        for ours, theirs in own.items()
        if theirs and (name_key(theirs) != "annotator" or theirs in given)
    }
    made = {ours: given[theirs] for ours, theirs in keys.items()}
    if ids := list(map(find, names.item)):
        made["item"] = joined_ids([given[name] for name in ids])
        if len(ids) > 1 and not {"cluster", "prompt"} & given.keys():
            made["cluster"] = given[ids[0]]
    pairs = (each.rpartition("=") for each in names.value)
    values = {criterion.strip() or find(column.strip()): find(column.strip()) for criterion, _, column in pairs}
    used = {*keys.values(), *ids}
    table = replace(table, columns={name: cells for name, cells in given.items() if name not in used} | made)
    if not values and "value" not in given:
        known = set(map(name_key, criteria))
        questions = export.questions or [name for name in table.columns if name_key(name) in known]
        values = {name: name for name in questions if name_key(name) in known or _holds_ratings(name, given[name])}
        if others := [name for name in export.questions if name not in (*values, "rationale", "evidence")]:
            note = f"these questions hold text, lists or nothing, and are left out: {', '.join(others)}."
            table = replace(table, warnings=(*table.warnings, f"{table.name}: {note}"))
    if NOBODY in table.column("rater"):
        table = table.keep([rater != NOBODY for rater in table.columns["rater"]])
    return _a_row_for_each(table, values) if values else table


def joined_ids(columns: Sequence[Sequence[str]]) -> list[str]:
    rows = list(zip(*columns, strict=True))
    ids = ["-".join(row) if any(row) else "" for row in rows]
    return ids if len(set(ids)) == len(set(rows)) else list(map(repr, rows))


def _holds_ratings(name: str, cells: Sequence[str]) -> bool:
    values = set(cells) - {""}
    comment = name_key(name).removesuffix("s") in ("comment", "note", "reason", "rationale", "evidence", "feedback")
    return bool(values) and not comment and median(map(len, values)) <= 40 and all(parsed(x) is x for x in values)


def _a_row_for_each(table: TextTable, values: Mapping[str, str]) -> TextTable:
    shared = {name: cells for name, cells in table.columns.items() if name not in values.values()}
    if "criterion" in shared:
        if len(values) > 1:
            raise InputError(f"{table.name} has a column 'criterion', so one column holds the values. Name only that.")
        return replace(table, columns=shared | {"value": table.columns[next(iter(values.values()))]})
    columns = {name: cells * len(values) for name, cells in shared.items()}
    columns["criterion"] = [criterion for criterion in values for _ in table.numbers]
    columns["value"] = [cell for column in values.values() for cell in table.columns[column]]
    origins = [f"{table.place(index)}, '{column}'" for column in values.values() for index in range(len(table))]
    return JoinedTable(table.name, columns, range(len(origins)), warnings=table.warnings, origins=origins)


def stacked_files(tables: Sequence[TextTable]) -> TextTable:
    spellings = {name_key(name): name for table in tables[::-1] for name in table.columns}
    keyed = [{name_key(name): cells for name, cells in table.columns.items()} for table in tables]
    columns = {
        name: [cell for table, own in zip(tables, keyed, strict=True) for cell in own.get(key) or [""] * len(table)]
        for key, name in spellings.items()
    }
    origins = [table.place(index) for table in tables for index in range(len(table))]
    warnings = tuple(warning for table in tables for warning in table.warnings)
    name = f"{tables[0].name} with {len(tables) - 1} more"
    return JoinedTable(name, columns, range(len(origins)), warnings=warnings, origins=origins)
