"""The exports of Argilla and Label Studio, as a row for each item and rater with a column for each question."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import InputError
from ..formats.grid import name_key
from ..nested import at, list_of, object_of, parsed, text_of
from ..table import TextTable

NOBODY = "(unrated)"  # the rater of an item that has no ratings, whose row may still hold a transcript
_UNFINISHED = ("draft", "discarded", "skipped", "cancelled", "canceled")
_OF_LABEL_STUDIO = ("annotation_id", "created_at", "updated_at", "lead_time", "agreement", "history")


@dataclass(frozen=True)
class Opened:
    table: TextTable
    questions: list[str] = field(default_factory=list)  # where the file says which columns hold ratings


Answer = tuple[str, str, Any, str]  # the rater, the question, the value and its status


def opened(table: TextTable, rating_columns: Collection[str] = ()) -> Opened:
    """Any other table stays as it is, but for ratings that its column `status` calls unfinished."""
    names = table.columns.keys()
    if {"annotator", "annotation_id"} <= set(map(name_key, names)):
        return Opened(_of_flat_label_studio(table))
    if {"annotations", "data"} <= names and any(map(object_of, table.columns["data"])):
        return _spread(table, [_of_label_studio(row) for row in table.rows()])
    if any(name.endswith(".responses.users") for name in names) or {"fields", "responses"} <= names:
        found = _spread(table, [_of_argilla(row, table.place(index)) for index, row in enumerate(table.rows())])
        if "responses" in names and not any('"status"' in cell for cell in table.columns["responses"]):
            note = "does not say which ratings are drafts, so all count. An export with flatten=True does."
            return replace(found, table=_noted(found.table, f"{table.name} {note}"))
        return found
    return Opened(_finished(table, rating_columns))


def _noted(table: TextTable, note: str) -> TextTable:
    return replace(table, warnings=(*table.warnings, note))


def _unfinished(table: TextTable, rows: list[int]) -> TextTable:
    if not rows:
        return table
    note = f"a rating that is a draft, or was discarded or skipped, is left out ({len(rows):,} in all)."
    return _noted(table, f"{table.place(rows[0])}: {note}")


def _finished(table: TextTable, rating_columns: Collection[str]) -> TextTable:
    status = next((cells for name, cells in table.columns.items() if name_key(name) == "status"), [])
    rated = [name for name in table.columns if name_key(name) in (rating_columns or ["value"])]
    rows = [index for index, cell in enumerate(status) if cell.lower() in _UNFINISHED]
    rows = [index for index in rows if not rated or any(table.columns[name][index] for name in rated)]
    table, gone = _unfinished(table, rows), set(rows)
    if not rated:
        return table.keep([index not in gone for index in range(len(table))]) if gone else table
    # A blank still shows that the rater was given the item.
    blanked = {name: ["" if at in gone else cell for at, cell in enumerate(table.columns[name])] for name in rated}
    return replace(table, columns=table.columns | blanked)


def _of_argilla(row: Mapping[str, str], place: str) -> tuple[dict[str, Any], list[Answer]]:
    answers: list[Answer] = []
    for question, given in object_of(row.get("responses")).items():
        answers += (
            (text_of(at(each, "user_id")), question, at(each, "value"), text_of(at(each, "status")))
            for each in list_of(given)
        )
    for name in (name for name in row if name.endswith(".responses")):
        values, users = list_of(row[name]), list_of(row.get(f"{name}.users"))
        statuses = list_of(row.get(f"{name}.status")) or [""] * len(values)
        if not len(values) == len(users) == len(statuses):
            raise InputError(f"{place}: '{name}' does not have one user and status for each value. Export it again.")
        question = name.removesuffix(".responses")
        answers += ((text_of(u), question, v, text_of(s)) for u, v, s in zip(users, values, statuses, strict=True))
    own = ("fields", "metadata", "responses", "suggestions", "vectors", "status", "_server_id")
    about = {name: cell for name, cell in row.items() if name not in own and not _of_a_question(name)}
    return about | object_of(row.get("metadata")) | object_of(row.get("fields")), answers


def _of_a_question(name: str) -> bool:
    return ".responses" in name or ".suggestion" in name


def _of_label_studio(row: Mapping[str, str]) -> tuple[dict[str, Any], list[Answer]]:
    answers: list[Answer] = []
    for annotation in list_of(row["annotations"]):
        who = at(annotation, "completed_by")
        rater = text_of(at(who, "email") or at(who, "id") or who)
        status = "skipped" if at(annotation, "was_cancelled") else ""
        results = defaultdict(list)
        for result in list_of(at(annotation, "result")):
            if question := text_of(at(result, "from_name")):
                results[question].append(at(result, "value"))
        answers += ((rater, question, _chosen(values), status) for question, values in results.items())
    return {"id": row.get("id", "")} | object_of(row["data"]), answers


def _chosen(value: Any) -> Any:
    """Label Studio wraps one answer in lists, and in an object that names its kind."""
    while (isinstance(value, list) and len(value) == 1) or (isinstance(value, dict) and len(value) == 1):
        value = value[0] if isinstance(value, list) else next(iter(value.values()))
    return value


def _of_flat_label_studio(table: TextTable) -> TextTable:
    def plain(cell: str) -> str:
        return cell if isinstance(value := _chosen(parsed(cell)), list | dict) else text_of(value)

    columns = {name: list(map(plain, x)) for name, x in table.columns.items() if name_key(name) not in _OF_LABEL_STUDIO}
    annotator = next(name for name in columns if name_key(name) == "annotator")
    raters = [name or NOBODY for name in columns.pop(annotator)]
    return replace(table, columns={"rater": raters} | columns)


def _spread(table: TextTable, records: list[tuple[dict[str, Any], list[Answer]]]) -> Opened:
    questions = list(dict.fromkeys(question for _, answers in records for _, question, *_ in answers))
    if not questions:
        raise InputError(f"{table.name} holds no ratings. Export it again, with the responses or annotations.")
    left_out = [index for index, (_, answers) in enumerate(records) for *_, status in answers if status in _UNFINISHED]
    rows = [(index, row) for index, record in enumerate(records) for row in _rows(*record, questions)]
    names = dict.fromkeys(name for _, row in rows for name in row)
    columns = {name: [row.get(name, "") for _, row in rows] for name in names}
    table = _unfinished(table, left_out)
    return Opened(replace(table, columns=columns, numbers=[table.numbers[index] for index, _ in rows]), questions)


def _rows(about: dict[str, Any], answers: list[Answer], questions: list[str]) -> Iterator[dict[str, str]]:
    """A rater who answered a question twice has two rows, so that a conflict is seen."""
    shared = {name: text_of(value) for name, value in about.items()} | dict.fromkeys(questions, "")
    by_rater: defaultdict[str, list[dict[str, str]]] = defaultdict(lambda: [{}])
    for rater, question, value, status in answers:
        if question in by_rater[rater][-1]:
            by_rater[rater].append({})
        by_rater[rater][-1][question] = "" if status in _UNFINISHED else text_of(value)
    for rater, rows in (by_rater or {NOBODY: [{}]}).items():
        yield from (shared | {"rater": rater} | row for row in rows)
