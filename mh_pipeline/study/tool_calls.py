"""Tool calls and their results, as products and logs write them: OpenAI, Anthropic, Gemini, Inspect AI, or plainly."""

import json
from collections.abc import Iterable
from typing import Any, TypedDict

from .formats.records import whole

CALL_PARTS = ("tool_use", "server_tool_use", "tool_call", "function_call")
RESULT_PARTS = ("tool_result", "function_call_output", "tool_call_response")
# Gemini and Bedrock give a part no type, but one of these keys.
_CALL_KEYS, _RESULT_KEYS = ("functionCall", "toolUse"), ("functionResponse", "function_response", "toolResult")
TOOL_KEYS = (*_CALL_KEYS, *_RESULT_KEYS, "function_call")


class Call(TypedDict):
    name: str
    arguments: str
    result: str | None


def read_call(given: Any) -> Call:
    entry = given if isinstance(given, dict) else {"name": given}
    inner: dict[str, Any] = next(
        (entry[key] for key in ("function", *_CALL_KEYS) if isinstance(entry.get(key), dict)), {}
    )
    entry = entry | inner
    name = _first(entry, "name", "tool_name", "toolName", "tool", "function")
    if not isinstance(name, str) or not name.strip():
        return Call(name="(unnamed)", arguments=as_text(given), result=None)
    arguments, result = _first(entry, "arguments", "args", "input", "parameters"), _first(entry, "result", "output")
    return Call(name=as_text(name), arguments=as_text(arguments), result=None if result is None else as_text(result))


def as_text(value: Any) -> str:
    if isinstance(value, list) and value and all(isinstance(part, dict) and "text" in part for part in value):
        value = "\n\n".join(str(part["text"]) for part in value)
    text = (
        "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    )
    return whole(text).replace("\x00", "\ufffd")


def calls_text(calls: Iterable[Call]) -> str | None:
    """As the column `responses.tool_calls` holds them."""
    return json.dumps(found, ensure_ascii=False) if (found := list(calls)) else None


class ChatCalls:
    """Follows a chat's messages, and gives each result to the call that it answers."""

    def __init__(self) -> None:
        self._unanswered: list[tuple[Any, Call]] = []

    def made_in(self, message: dict[str, Any]) -> list[Call]:
        content = _first(message, "content", "parts", "value")
        parts = [part for part in (message, *(content if isinstance(content, list) else ())) if isinstance(part, dict)]
        answered = any(part.get("type") in RESULT_PARTS for part in parts)
        if str(message.get("role")).lower() in ("tool", "function") and not answered:
            self._answer(message.get("tool_call_id"), content)
        listed = message.get("tool_calls")
        entries = [*(listed if isinstance(listed, list) else ()), *filter(None, [message.get("function_call")])]
        for part in parts:
            if part.get("type") in CALL_PARTS or _first(part, *_CALL_KEYS):
                entries.append(part)
            elif part is not message and part.get("function_call"):
                entries.append(part["function_call"])
            elif part.get("type") in RESULT_PARTS or _first(part, *_RESULT_KEYS):
                result = _first(part, "content", "output", "response", *_RESULT_KEYS)
                self._answer(_first(part, "tool_use_id", "call_id", "id"), result)
        named = [(each if isinstance(each, dict) else {}, read_call(each)) for each in entries]
        self._unanswered += [(_first(entry, "call_id", "id"), call) for entry, call in named]
        return [call for _, call in named]

    def _answer(self, call_id: Any, result: Any) -> None:
        for at, (known, call) in enumerate(self._unanswered):
            if call_id is None or known in (None, call_id):
                call["result"] = as_text(result)
                del self._unanswered[at]
                return


def _first(entry: dict[str, Any], *keys: str) -> Any:
    return next((entry[key] for key in keys if entry.get(key) is not None), None)
