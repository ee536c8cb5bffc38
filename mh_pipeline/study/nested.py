"""JSON inside a table's cells."""

import json
from ast import literal_eval
from collections.abc import Iterator
from typing import Any

from .formats.grid import cell_text, name_key
from .formats.records import whole

_DECODER = json.JSONDecoder(strict=False)


def parsed(cell: Any) -> Any:
    """The list or object that a cell holds, or else the cell."""
    if isinstance(cell, str) and cell[:1] in ("[", "{") and cell.rstrip()[-1] in "]}":
        for parse in (_DECODER.decode, literal_eval):  # pandas writes them in Python's syntax
            try:
                if isinstance(value := parse(cell), list | dict):
                    return value
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return cell


def object_of(cell: Any) -> dict[str, Any]:
    return value if isinstance(value := parsed(cell), dict) else {}


def list_of(cell: Any) -> list[Any]:
    return value if isinstance(value := parsed(cell), list) else []


def text_of(value: Any) -> str:
    return whole(cell_text(value)).strip()


def at(value: Any, *path: str) -> Any:
    """What stands under these keys or positions, or None."""
    for key in path:
        if isinstance(value := parsed(value), list):
            value = value[int(key)] if key.isdecimal() and int(key) < len(value) else None
        elif isinstance(value, dict):
            spelt = (each for name, each in value.items() if name_key(str(name)) == name_key(key))
            value = value[key] if key in value else next(spelt, None)
        else:
            return None
    return value


def leaves(value: Any, path: str = "", *, lists: bool = False, depth: int = 8) -> Iterator[tuple[str, Any]]:
    """Each value with its dotted path. A list is one value, unless `lists` is set."""
    if depth and (isinstance(value, dict) or (lists and isinstance(value, list))):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, f"{path}.{key}" if path else str(key), lists=lists, depth=depth - 1)
    else:
        yield path, value


def longest_text(value: Any, path: str) -> str:
    """The path at which a message most likely stands, to suggest as a mapping."""
    texts = {where: each.count(" ") + sum(not c.isascii() for c in each) for where, each in _texts(value, path)}
    return max(texts, key=texts.__getitem__, default=path)


def _texts(value: Any, path: str) -> Iterator[tuple[str, str]]:
    for where, each in leaves(value, path, lists=True):
        if isinstance(each, str) and not any(word in where.lower() for word in ("think", "thought", "reason")):
            yield where, each
