"""A chat's list of messages, as OpenAI, Anthropic, Inspect AI and ShareGPT write it."""

import json
from ast import literal_eval
from collections.abc import Sequence
from typing import Any

from ..formats.records import whole
from ..tool_calls import CALL_PARTS, RESULT_PARTS, Call, ChatCalls, calls_text

_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "gpt": "assistant", "model": "assistant"}
_UNSEEN_ROLES = ("system", "developer", "tool", "function")
_UNSEEN_PARTS = ("reasoning", "thinking", "redacted_thinking", "tool_use", "tool_result", "tool_call", "data")


Turn = tuple[str, str, str | None]  # the prompt, the response, and its tool calls as JSON


def read_chat(cell: str, reply: str = "", reply_calls: Sequence[Call] = ()) -> tuple[list[Turn], bool]:
    """The turns, and whether a greeting was left out. Raises ValueError with the remedy.

    `reply` and `reply_calls` are of a last response that stands outside the list.
    """
    turns: list[tuple[list[str], list[str], list[Call]]] = []
    greeted, calls = False, ChatCalls()
    read = [(*read_message(each), calls.made_in(_with_plain_keys(each))) for each in _parsed(cell)]
    for role, text, made in (*read, ("assistant", reply, [])):
        if turns:
            turns[-1][2].extend(made)
        if role == "user" and text:
            if not turns or turns[-1][1]:
                turns.append(([], [], []))
            turns[-1][0].append(text)
        elif role == "assistant" and not turns:
            greeted = greeted or bool(text)
        elif role == "assistant" and text not in turns[-1][1][-1:]:
            turns[-1][1].append(text)
    if not turns:
        raise ValueError("'messages' has no message from the user. Add it, or delete the row.")
    known = [(each["name"], each["arguments"]) for each in turns[-1][2]]
    turns[-1][2].extend(each for each in reply_calls if (each["name"], each["arguments"]) not in known)
    joined = [("\n\n".join(asked), "\n\n".join(filter(None, said)), calls_text(made)) for asked, said, made in turns]
    return joined, greeted


def _parsed(cell: str) -> list[Any]:
    for parse in (lambda text: json.loads(text, strict=False), literal_eval):  # pandas writes lists in Python's syntax
        try:
            if isinstance(messages := parse(cell), list):
                return messages
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    raise ValueError("""'messages' must be a JSON list, such as [{"role": "user", "content": "Hello"}].""")


def _with_plain_keys(given: Any) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in given.items()} if isinstance(given, dict) else {}


def read_message(given: Any) -> tuple[str, str]:
    message = _with_plain_keys(given)
    role = str(message.get("role") or message.get("from") or "").strip().lower()
    if role in _UNSEEN_ROLES or (not role and message.get("type") in (*CALL_PARTS, *RESULT_PARTS, "reasoning")):
        return "", ""
    if role not in _ROLES:
        raise ValueError(f"a message has the role '{role[:40]}'. Use user, assistant, system or tool.")
    keys = [key for key in ("content", "value", "parts", "refusal") if key in message]
    if not keys and not {"tool_calls", "function_call"}.intersection(message):
        raise ValueError("a message has no 'content'. Put its text under that key.")
    content = next((message[key] for key in keys if message[key]), None)
    parts = map(_part, content if isinstance(content, list) else [content])
    return _ROLES[role], whole("\n\n".join(filter(None, parts))).replace("\r\n", "\n").strip()


def _part(part: Any) -> str:
    if not isinstance(part, dict):
        return "" if part is None else str(part)
    kind = str(part.get("type") or "attachment")
    if kind in _UNSEEN_PARTS or part.get("thought"):
        return ""
    text = next((part[key] for key in ("text", "refusal") if isinstance(part.get(key), str)), None)
    return f"[{kind.removeprefix('input_').removesuffix('_url')}]" if text is None else text
