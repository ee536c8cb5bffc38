"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ...errors import InputError
from .grid import Grid, cell_text

_SPACE = re.compile(r"(?:[\s,\x1e]+|(?://|#).*)*")


class _RepeatedKeyError(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise _RepeatedKeyError(next(key for key, value in pairs if sum(key == other for other, _ in pairs) > 1))
    return found


# Numbers stay as they are written: an id of 4.10 is not 4.1.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=_object, strict=False
)


def json_values(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with its first line."""
    position, line = 0, 1
    while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {error.lineno}, column {error.colno}: this is not valid JSON "
                f"({error.msg.removesuffix(' at')}). Correct it, or export the file again."
            ) from None
        except _RepeatedKeyError as error:
            raise InputError(f"{name}, from line {line}: an object has the key '{error}' twice. Keep one.") from None
        except RecursionError:
            raise InputError(f"{name}, line {line}: the JSON is nested too deeply. Flatten it.") from None
        yield line, value
        line += text.count("\n", start, position)


def read_records(name: str, text: str, wanted: frozenset[str]) -> Grid:
    values = json_values(name, text)
    first = list(islice(values, 2))
    if len(first) == 1:
        return grid_of(name, enumerate(_unwrap(first[0][1], wanted), 1), "record")
    return grid_of(
        name, ((line, {"messages": each} if _is_chat(each) else each) for line, each in chain(first, values)), "line"
    )


def _is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) and "role" in each for each in value)


def grid_of(name: str, records: Iterable[tuple[int, Any]], unit: str) -> Grid:
    """Each record becomes text as it comes, since a large log would not fit in memory as objects."""
    header: dict[str, None] = {}
    rows, numbers = [], []
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{name}, {unit} {number}: each row must be a JSON object, such as {{"item": "q1"}}.')
        if not record.keys() <= header.keys():
            header.update(dict.fromkeys(record))
        if len(header) > 16_384:
            raise InputError(f"{name} has more than 16,384 different keys. Give it one object for each row.")
        rows.append([whole(cell_text(record.get(key))) for key in header])
        numbers.append(number)
    return Grid(list(header), rows, numbers, unit)


def whole(text: str) -> str:
    """Half of an emoji is legal in JSON, but cannot be stored or sent."""
    try:
        text.encode()  # several times faster than a search
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def _unwrap(value: Any, wanted: frozenset[str]) -> list[Any]:
    """The rows of one JSON document, in any of the layouts of pandas and R."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return [value]
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        header = [cell_text(column) for column in value["columns"]]
        if all(isinstance(row, list) and len(row) == len(header) for row in value["data"]):
            return [dict(zip(header, row, strict=True)) for row in value["data"]]
    if all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for key in value):
            return parts
        if all(part.keys() == parts[0].keys() for part in parts):
            return [{column: cells[row] for column, cells in value.items()} for row in parts[0]]
    lists = [part for part in parts if isinstance(part, list)]
    if len(lists) == len(parts) > 1 and len(set(map(len, lists))) == 1 and wanted.intersection(value):
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    nested = [part for part in lists if part and isinstance(part[0], dict) and "role" not in part[0]]
    return nested[0] if len(nested) == 1 and not wanted.intersection(value) else [value]
