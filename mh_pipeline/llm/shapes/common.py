"""What the APIs' shapes have in common."""

from collections.abc import Mapping
from typing import Any

from ..provider import CallFailed

OURS = ("model", "messages", "stream")


def own_params(params: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in OURS:
        if params.get(key):
            raise CallFailed("model", f"`params.{key}` is set by mh itself", remedy="Remove it from study.yaml.")
    return params


def count(value: object) -> int | None:
    return int(value) if isinstance(value, int | float) and 0 <= value < 1e12 else None
