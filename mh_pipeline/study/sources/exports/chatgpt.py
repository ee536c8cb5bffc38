"""conversations.json of ChatGPT's data export."""

from collections.abc import Iterator
from typing import Any

from ....errors import InputError
from ...nested import at, object_of, text_of
from ...table import TextTable
from ..speakers import spelt
from .rows import first_of, one_model, rebuilt

_NOT_SHOWN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")


def is_chatgpt(table: TextTable) -> bool:
    return {"mapping", "current_node"} <= table.columns.keys()


def of_chatgpt(table: TextTable) -> TextTable:
    rows, empty, branched = [], [], []
    for index, row in enumerate(table.rows()):
        nodes = {name: object_of(node) for name, node in object_of(row["mapping"]).items()}
        if nodes and row["current_node"] not in nodes:
            raise InputError(f"{table.place(index)}: 'current_node' is not in 'mapping'. Export the file again.")
        path = _path(nodes, row["current_node"])
        messages = [plain for node in path for plain in _plain(object_of(node.get("message")))]
        if not any(each["role"] == "user" for each in messages):
            empty.append(index)
            continue
        branched += [index] * any(len(node.get("children") or ()) > 1 for node in path)
        ended = at(path[-1], "message", "metadata", "finish_details", "type")
        made = {
            "item": first_of(row, "item", "conversation_id", "id"),
            "model": row.get("model") or one_model(each["model"] for each in messages if each["role"] == "assistant"),
            "time": row.get("create_time", ""),
            "messages": text_of(messages),
            "stop_reason": text_of(ended),
        }
        rows.append((index, made))
    texts = (
        (empty, "no message from the user, so the conversation is left out"),
        (branched, "a message was edited or a reply made again, and only the branch that was last shown is read"),
    )
    return rebuilt(
        table, rows, [f"{table.place(found[0])}: {text} ({len(found)} in all)." for found, text in texts if found]
    )


def _path(nodes: dict[str, dict[str, Any]], last: str) -> list[dict[str, Any]]:
    path: dict[str, dict[str, Any]] = {}
    while last in nodes and last not in path:
        path[last] = nodes[last]
        last = str(nodes[last].get("parent"))
    return list(path.values())[::-1]


def _plain(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    about, content = object_of(message.get("metadata")), message.get("content")
    role, recipient = spelt(text_of(at(message, "author", "role"))), message.get("recipient") or "all"
    hidden = about.get("is_visually_hidden_from_conversation") or about.get("is_thinking_preamble_message")
    if not message or hidden or at(content, "content_type") in _NOT_SHOWN or message.get("channel") == "analysis":
        return
    plain = {"role": role, "content": content, "model": text_of(about.get("model_slug"))}
    said = at(content, "text") or at(content, "parts", "0")
    if role == "assistant" and recipient != "all":
        plain |= {"content": None, "tool_calls": [{"name": recipient, "arguments": said}]}
    yield plain | {"content": said} if role == "tool" else plain
