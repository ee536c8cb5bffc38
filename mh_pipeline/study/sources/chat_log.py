"""A log of chats, one on each row, under the columns of a table of transcripts."""

import json
from ast import literal_eval
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ..formats.grid import cell_text
from ..table import TextTable
from ..tool_calls import Call, ChatCalls, calls_text
from ..values import is_blank
from .mapping import derived_ids
from .messages import Turn, read_chat, read_message

UNNAMED_MODEL = "recorded"
STOP_COLUMNS = ("stop_reason", "finish_reason")
REPLY_CALLS = "reply_tool_calls"  # a column for the calls that stood in an API's envelope


def with_messages(table: TextTable) -> TextTable:
    """Find the chats where a log has them under `conversations`, or in each row's `request`."""
    columns = dict(table.columns)
    if "messages" in columns or "prompt" in columns:
        return table
    if "conversations" in columns:
        columns["messages"] = columns.pop("conversations")
    elif "request" in columns:
        requests = [_object(cell) for cell in columns.pop("request")]
        for name in ("model", "messages"):
            if any(name in each for each in requests):
                columns.setdefault(name, [cell_text(each.get(name)) for each in requests])
    return replace(table, columns=columns) if "messages" in columns else table


def with_chat_defaults(table: TextTable, derive: bool) -> TextTable:
    """A chat log often names neither the item nor the model, and holds the last reply as the API returned it."""
    columns = {"model": [UNNAMED_MODEL] * len(table)} | table.columns
    if "choices" in columns and "response" not in columns:
        columns["response"] = [f'{{"choices": {cell}}}' if cell[:1] == "[" else "" for cell in columns.pop("choices")]
    if "response" in columns:
        columns.setdefault("stop_reason", [_stop_reason(cell) for cell in columns["response"]])
        columns[REPLY_CALLS] = [calls_text(ChatCalls().made_in(_message(cell))) or "" for cell in columns["response"]]
        columns["response"] = [_reply(cell, table, index) for index, cell in enumerate(columns["response"])]
    named = next((name for name in ("item", "id", "custom_id", "conversation_id") if name in columns), None)
    if named and not derive:
        columns["item"] = columns.pop(named)
    else:
        chats = (chat_at(table, index, cell, "")[0] for index, cell in enumerate(columns["messages"]))
        said = ("\n".join(prompt for prompt, *_ in chat) for chat in chats)
        columns["item"] = derived_ids(said, zip(columns["model"], table.column("sample"), strict=True))
    return replace(table, columns=columns)


def chat_at(table: TextTable, index: int, cell: str, reply: str, calls: Sequence[Call] = ()) -> tuple[list[Turn], bool]:
    try:
        return read_chat(cell, reply, calls)
    except ValueError as error:
        raise InputError(f"{table.place(index)}: {error}") from None


def row_calls(row: Mapping[str, str], place: str, *, shown: bool) -> list[Call]:
    """The tool calls of a row's last reply. Where no rater is shown them, the column may be any tag."""
    cell = row.get(REPLY_CALLS) or row.get("tool_calls", "")
    for parse in (json.loads, literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(given := parse(cell), list | dict):
                return ChatCalls().made_in({"tool_calls": given if isinstance(given, list) else [given]})
    if shown and not is_blank(cell):
        raise InputError(f"""{place}: 'tool_calls' must be a JSON list, such as [{{"name": "escalate_to_human"}}].""")
    return []


def _message(cell: str) -> dict[str, Any]:
    given = _envelope(cell)
    choices = given.get("choices")
    message = (
        choices[0].get("message") if isinstance(choices, list) and choices and isinstance(choices[0], dict) else given
    )
    return message if isinstance(message, dict) and (message is not given or given.get("role") == "assistant") else {}


def _object(cell: str) -> dict[str, Any]:
    try:
        return dict(json.loads(cell, strict=False)) if cell.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}


def _envelope(cell: str) -> dict[str, Any]:
    given = _object(cell)
    return given["body"] if isinstance(given.get("body"), dict) else given  # a line of a batch's results


def _stop_reason(cell: str) -> str:
    given = _envelope(cell)
    choices = given.get("choices")
    ended = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else given
    return cell_text(next(filter(None, map(ended.get, STOP_COLUMNS)), ""))


def _reply(cell: str, table: TextTable, index: int) -> str:
    """Judges must see the reply's text, and never the API's envelope or its error."""
    given = _envelope(cell)
    if isinstance(choices := given.get("choices"), list):
        if len(choices) > 1:
            raise InputError(f"{table.place(index)}: {len(choices)} choices. Give each a row, and a 'sample' number.")
        message = choices[0].get("message") if choices and isinstance(choices[0], dict) else None
    elif given.get("role") == "assistant":
        message = given
    else:
        return "" if given.get("error") else cell
    try:
        return read_message({"role": "assistant"} | message)[1] if isinstance(message, dict) else ""
    except ValueError as error:
        raise InputError(f"{table.place(index)}: {error}") from None
