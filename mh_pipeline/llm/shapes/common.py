"""What the APIs' shapes have in common."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..provider import CallFailed
from ..providers.errors import read_error
from ..request import Raw, Reply, ToolCall

OURS = ("model", "messages", "stream")


def own_params(params: Mapping[str, Any]) -> Mapping[str, Any]:
    """Those to send. A null is not sent: it is how a model drops a key of its suite."""
    for key in OURS:
        if params.get(key):
            raise CallFailed("model", f"`params.{key}` is set by mh itself", remedy="Remove it from study.yaml.")
    return {key: value for key, value in params.items() if value is not None}


def refusal_or_failure(
    status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]
) -> Reply | CallFailed:
    outcome = read_error(status, body, headers, params)
    return (
        replace(outcome, raw=Raw("error", {"status": status, "body": body})) if isinstance(outcome, Reply) else outcome
    )


def count(value: object) -> int | None:
    return int(value) if isinstance(value, int | float) and 0 <= value < 1e12 else None


def inner(value: object, key: str) -> dict[str, Any]:
    """The object under a key, or else an empty one."""
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, dict) else {}


def objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def tool_call(name: object, arguments: object, result: object = None) -> ToolCall:
    return ToolCall(str(name or "unnamed"), _written(arguments) or "", _written(result))


def _written(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
