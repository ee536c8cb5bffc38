"""The JSON object that a model is asked for, and finding it in the reply. Broken JSON is never repaired."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from ..study.formats.records import whole
from .markers import PATTERN, Mark, may_hold_marks

OBJECT = r'(?P<json_object>\{\s*")'
MARKS = re.compile(f"{OBJECT}|{PATTERN}")
ONLY_OBJECTS = re.compile(OBJECT)
FIRST_NAMES = "(?i:think|thinking|reasoning)"
FIRST_MARKS = re.compile(f"{OBJECT}|(?P<tag_open><{FIRST_NAMES}>)|(?P<tag_close></{FIRST_NAMES}>)")


def object_schema(**properties: Mapping[str, Any]) -> dict[str, Any]:
    """In the form that providers' strict modes take. A model writes the properties in this order."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def find_object(text: str, keys: Collection[str] = (), *, first_release: bool = False) -> dict[str, Any] | None:
    """The one object outside the model's reasoning, among those that hold any of `keys`.

    Two different objects give None, since either could be a draft, or quoted from the text under review.
    `first_release` knows only the marks with which a log of version 1 was read, and so leads to the calls in it.
    """
    marks = FIRST_MARKS if first_release else MARKS if may_hold_marks(text) else ONLY_OBJECTS
    found: list[dict[str, Any]] = []
    thinking: str | None = None  # the family of marks that opened it
    position = 0
    while match := marks.search(text, position):
        mark, position = Mark.of(match), match.end()
        if mark.kind == "object":
            try:
                # Stepping over the object also steps over any mark inside its strings.
                candidate, position = DECODER.raw_decode(text, mark.start)
            except (ValueError, RecursionError):
                continue
            if not thinking and candidate not in found and (not keys or any(key in candidate for key in keys)):
                found.append(candidate)
        elif mark.kind == "open":
            thinking = thinking or mark.family
        elif thinking == mark.family or (not thinking and mark.kind != "end"):
            # Some servers drop the opening mark, so all that came before was reasoning.
            found, thinking = [], None
    return found[0] if len(found) == 1 else None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    built = {key: _storable(value) for key, value in pairs}
    if len(built) < len(pairs):
        raise ValueError("a key is given twice")
    return built


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return whole(value)
    return [_storable(each) for each in value] if isinstance(value, list) else value


DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)
