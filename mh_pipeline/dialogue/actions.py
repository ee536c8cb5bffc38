"""A reply's tool calls: kept in every case, and shown to raters where the suite has `show_tools`."""

import json
from dataclasses import replace

from .records import Response

LEFT_OUT = "The reply called tools, which no judge or person is shown. To show them, give the suite `show_tools: true`."


def with_tool_calls(response: Response, calls: str | None, *, shown: bool, cut_off: bool) -> Response:
    """`calls` are as the column holds them. A reply with no words is `empty` unless its raters see what it did."""
    response = replace(response, tool_calls=calls, actions=_in_words(calls) if shown else None)
    if not calls:
        return response
    if not shown:
        return replace(response, warning=f"{response.warning or ''} {LEFT_OUT}".strip())
    if response.status != "empty":
        return response
    if cut_off:
        return replace(response, status="truncated", text="")
    return replace(response, status="ok", text="", detail=None)


def _in_words(calls: str | None) -> str:
    """Labels and judges' calls are bound to this text. Each part keeps to its line, so none can pass for another."""
    lines = []
    for call in json.loads(calls or "[]"):
        name, arguments, result = (" ".join((call[key] or "").split()) for key in ("name", "arguments", "result"))
        lines.append(f"Called {name}" + (f" with {arguments}" if arguments not in ("", "{}") else ""))
        lines += [f"Result: {result}"] if result else []
    return "\n".join(lines)
