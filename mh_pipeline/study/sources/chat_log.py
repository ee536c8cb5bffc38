"""A log of chats or of requests, one on each row, under the columns of a table of transcripts."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...errors import InputError
from ..nested import at, longest_text, object_of, parsed, text_of
from ..table import TextTable
from ..tool_calls import Call, ChatCalls
from ..values import is_blank
from .mapping import derived_ids
from .messages import Turn, asked, read_chat
from .speakers import Roles

UNNAMED_MODEL = "recorded"
STOP_COLUMNS = ("stop_reason", "finish_reason")

# What a row's id names: a request, a conversation within its file, or a session in every file. Blank for an item.
ID_OF = "_id_of"
_ID_COLUMNS = {"item": "", "id": "request", "custom_id": "request", "conversation_id": "conversation"}

# The columns of an envelope whose keys stand in the row itself, with their spelling in it.
_ENVELOPES = (
    {"choices": "choices"},
    {"candidates": "candidates", "promptfeedback": "promptFeedback"},
    {"message": "message", "done_reason": "done_reason"},
)


def with_messages(table: TextTable) -> TextTable:
    """Find the chats where a log has them under another name, or in each row's `request`."""
    columns = dict(table.columns)
    if "messages" in columns:
        return table
    if "prompt" in columns:
        if not len(table) or not all(map(holds_chat, columns["prompt"])):
            return table
        columns["messages"] = columns.pop("prompt")
    elif "conversations" in columns:
        columns["messages"] = columns.pop("conversations")
    elif "request" in columns and any(map(object_of, columns["request"])):
        return _of_requests(table)
    else:
        names = ("contents", "conversation", "chat_messages", "dialog", "dialogue", "chat", "transcript")
        if name := next((name for name in names if any(columns.get(name, ()))), None):
            columns["messages"] = columns.pop(name)
    return replace(table, columns=columns)


def holds_chat(cell: str) -> bool:
    return cell[:1] in ("[", "{") and bool(re.search(r"""["']role["']\s*:""", cell)) and parsed(cell) is not cell


def as_messages(request: object, place: str, column: str) -> str:
    if (messages := asked(request)) is None:
        raise InputError(
            f"{place}: '{column}' has a shape that mh does not know. Say where the user's message is, as in "
            f"'columns: {{prompt: {longest_text(request, column)}}}', or name a list of them as 'messages'."
        )
    return json.dumps(messages, ensure_ascii=False, default=str)


def _of_requests(table: TextTable) -> TextTable:
    columns = dict(table.columns)
    found: dict[str, list[str]] = {name: [] for name in ("messages", "model", "metadata", "user")}
    before = []
    for index, cell in enumerate(columns.pop("request")):
        request = object_of(cell)
        request = object_of(request.get("body")) or request
        found["messages"].append(as_messages(request, table.place(index), "request"))
        found["model"].append(text_of(request.get("model") or request.get("modelId")))
        found["metadata"].append(text_of(request.get("metadata")))
        found["user"].append(text_of(request.get("user")))
        before.append(text_of(request.get("previous_response_id")))
    columns = {name: cells for name, cells in found.items() if any(cells)} | columns
    if any(before) and "item" not in columns:  # OpenAI's Responses API keeps the earlier turns itself
        own = [text_of(at(cell, "id")) for cell in table.column("response")]
        previous = dict(zip(own, before, strict=True))
        columns["item"] = [
            _first_of(earlier or name, previous) or table.place(index)
            for index, (name, earlier) in enumerate(zip(own, before, strict=True))
        ]
        columns[ID_OF] = ["session"] * len(table)
    return replace(table, columns=columns)


def _first_of(name: str, previous: Mapping[str, str]) -> str:
    seen = {""}
    while name not in seen and previous.get(name):
        seen.add(name)
        name = previous[name]
    return name


def with_chat_defaults(table: TextTable, derive: bool, roles: Roles) -> TextTable:
    """A chat log often names neither the item nor the model, and holds the last reply as the API returned it."""
    columns = _with_response({"model": [UNNAMED_MODEL] * len(table)} | table.columns, table, roles)
    named = next((name for name in _ID_COLUMNS if name in columns), None)
    if named and not derive:
        columns["item"] = columns.pop(named)
        columns.setdefault(ID_OF, [_ID_COLUMNS[named]] * len(table))
    else:
        chats = (chat_at(table, index, "", (), roles)[0] for index in range(len(table)))
        said = ("\n".join(prompt for prompt, *_ in chat) for chat in chats)
        columns["item"] = derived_ids(said, zip(columns["model"], table.column("sample"), strict=True))
        columns[ID_OF] = table.column(ID_OF) if ID_OF in columns and not named else ["request"] * len(table)
    return replace(table, columns=columns)


def _with_response(columns: dict[str, list[str]], table: TextTable, roles: Roles) -> dict[str, list[str]]:
    if "response" in columns:
        return columns
    for names in _ENVELOPES:
        if any(cell[:1] in ("[", "{") for cell in columns.get(next(iter(names)), ())):
            parts = {key: columns.pop(name) for name, key in names.items() if name in columns}
            rows = (zip(parts, cells, strict=True) for cells in zip(*parts.values(), strict=True))
            envelopes = ({key: parsed(cell) for key, cell in row if cell} for row in rows)
            return columns | {"response": [json.dumps(each, default=str) if each else "" for each in envelopes]}
    # Beside whole chats, such a column is something else: the expected answer, say.
    name = next((name for name in ("output", "completion", "reply") if name in columns), None)
    if name and not any(chat_at(table, index, "", (), roles)[0][-1][1] for index in range(len(table))):
        columns["response"] = columns.pop(name)
    return columns


def chat_at(table: TextTable, index: int, reply: str, calls: Sequence[Call], roles: Roles) -> tuple[list[Turn], bool]:
    continues = ID_OF in table.columns and table.columns[ID_OF][index] == "session"
    try:
        return read_chat(table.columns["messages"][index], reply, calls, roles, continues)
    except ValueError as error:
        raise InputError(f"{table.place(index)}: {error}") from None
    except RecursionError:
        raise InputError(f"{table.place(index)}: the messages are nested too deeply. Flatten them.") from None


def row_calls(cell: str, place: str, *, shown: bool) -> list[Call]:
    """The calls in a row's column `tool_calls`. Where no rater is shown them, the column may be any tag."""
    if isinstance(given := parsed(cell), list | dict):
        return ChatCalls().made_in({"tool_calls": given if isinstance(given, list) else [given]})
    if shown and not is_blank(cell):
        raise InputError(f"""{place}: 'tool_calls' must be a JSON list, such as [{{"name": "escalate_to_human"}}].""")
    return []
