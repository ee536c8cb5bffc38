"""The one reader of a chat's messages, whichever provider or tool wrote them."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..formats.records import whole
from ..nested import at, parsed
from ..tool_calls import CALL_PARTS, RESULT_PARTS, TOOL_KEYS, Call, ChatCalls, calls_text
from .speakers import ROLES, Roles, spelt, spoken_lines, unknown_speaker

_UNSEEN_PARTS = (
    *("reasoning", "reasoning_text", "reasoning_content", "thinking", "redacted_thinking", "data"),
    *("tool_use", "tool_call", "function_call", "tool_result", "tool_call_response"),
)
_UNSEEN_KEYS = frozenset((*TOOL_KEYS, "reasoningContent", "cachePoint", "thoughtSignature", "thought_signature"))
_MEDIA = ("image", "audio", "video", "file", "document", "blob", "uri", "inline", "attachment")
_SPEAKER_KEYS = ("role", "from", "speaker", "sender", "author")
_TEXT_KEYS = ("content", "value", "parts", "refusal", "text", "message", "utterance")
_TEXT_PATHS = (("text",), ("refusal",), ("text", "value"), ("guardContent", "text", "text"))
# Where a request, or the arguments of a traced function, has the chat or the one new message.
_ASKED_KEYS = (
    *("messages", "contents", "input", "inputText", "prompt", "query", "question", "message"),
    *("user_message", "user_input", "body", "kwargs", "args"),
)

Turn = tuple[str, str, str | None]  # the prompt, the response, and its tool calls as JSON


def read_chat(
    cell: str, reply: str = "", reply_calls: Sequence[Call] = (), roles: Roles = ROLES, continues: bool = False
) -> tuple[list[Turn], bool]:
    """The turns, and whether a greeting was left out. Raises ValueError with the remedy.

    `reply` and `reply_calls` are of a last response that stands outside the list. A request that `continues` another
    may hold only a tool's result, and then has one turn with no prompt.
    """
    turns: list[tuple[list[str], list[str], list[Call]]] = []
    greeted, calls = False, ChatCalls()
    read = [_plain(each, roles) or _in_full(_with_plain_keys(each), roles, calls) for each in _listed(cell, roles)]
    if continues and not any(role == "user" and text for role, text, _ in read):
        turns.append(([], [], []))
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


def _plain(given: Any, roles: Roles) -> tuple[str, str, list[Call]] | None:
    """Nearly every message is a role and a text, and a large log is read faster by seeing that first."""
    if isinstance(given, dict) and len(given) == 2 and isinstance(text := given.get("content"), str):
        role = roles.get(str(given.get("role")))
        if role in ("user", "assistant"):
            return role, _tidy(text), []
    return None


def _in_full(message: dict[str, Any], roles: Roles, calls: ChatCalls) -> tuple[str, str, list[Call]]:
    return *_read(message, roles), calls.made_in(message)


def _tidy(text: str) -> str:
    return whole(text).replace("\r\n", "\n").strip()


def _listed(cell: str, roles: Roles) -> list[Any]:
    given = parsed(cell)
    if isinstance(given, list):
        return given
    if isinstance(given, dict) and (found := asked(given)):
        return found
    if isinstance(given, str) and (lines := spoken_lines(given, roles)) and not given[: lines[0].start].strip():
        return [{"role": each.speaker, "content": each.text} for each in lines]
    raise ValueError("""'messages' must be a JSON list, such as [{"role": "user", "content": "Hello"}].""")


def asked(request: Any, depth: int = 4) -> list[Any] | None:
    """A request's messages. None where its shape is unknown."""
    if isinstance(request, str):
        return [{"role": "user", "content": request}] if request.strip() else None
    if isinstance(request, list):
        if len(request) == 1 and not isinstance(request[0], dict):  # a function's one argument
            return asked(request[0], depth - 1) if depth else None
        if not request or not all(isinstance(each, dict) for each in request):
            return None
        # Gemini lets a user's message go without its role.
        return [each | {"role": "user"} if each.keys() == {"parts"} else each for each in request]
    if not isinstance(request, dict) or not depth:
        return None
    if "role" in request:
        return [request]
    return next(filter(None, (asked(request.get(key), depth - 1) for key in _ASKED_KEYS)), None)


def _with_plain_keys(given: Any) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in given.items()} if isinstance(given, dict) else {}


def read_message(given: Any, roles: Roles = ROLES) -> tuple[str, str]:
    """Who spoke, and the text that the user saw. Both are blank for a message that the user never sees."""
    return _read(_with_plain_keys(given), roles)


def _read(message: Mapping[str, Any], roles: Roles) -> tuple[str, str]:
    who = next(filter(None, map(message.get, _SPEAKER_KEYS)), "")
    kind = message.get("type")
    if not who and isinstance(kind, str) and (kind in (*CALL_PARTS, *RESULT_PARTS, "reasoning") or "_call" in kind):
        return "", ""
    name = spelt(str((who.get("role") if isinstance(who, dict) else who) or kind or ""))
    if (role := roles.get(name)) is None:
        raise ValueError(unknown_speaker(name))
    if role == "system":
        return "", ""
    keys = [key for key in _TEXT_KEYS if key in message]
    if not keys and not {"tool_calls", "function_call"}.intersection(message):
        raise ValueError("a message has no 'content'. Put its text under that key.")
    return role, _tidy(_text(next((message[key] for key in keys if message[key]), None)))


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(_text, content)))
    if not isinstance(content, dict):
        return "" if content is None else str(content)
    kind = str(content.get("type") or content.get("content_type") or "")
    if kind in _UNSEEN_PARTS or content.get("thought"):
        return ""
    if isinstance(content.get("parts"), list):
        return _text(content["parts"])
    for path in (*_TEXT_PATHS, *[("content",)] * (kind == "text")):
        if path[0] in content and isinstance(text := at(content, *path), str):
            return text
    keys = [str(key) for key, value in content.items() if value is not None]
    if any(word in name.lower() for name in ([kind] if kind else keys) for word in _MEDIA):
        return f"[{kind.removeprefix('input_').removesuffix('_url').removesuffix('_asset_pointer') or 'attachment'}]"
    if not kind and (not keys or _UNSEEN_KEYS.intersection(keys)):
        return ""
    if kind in ("", "text") or any(isinstance(content.get(key), str) for key in (*_TEXT_KEYS, "body")):
        raise ValueError(
            f"a message's content is an object with the keys {', '.join(keys)[:80]}, a shape that mh does not know. "
            """Give it as text, or as parts such as [{"type": "text", "text": "Hello"}]."""
        )
    return f"[{kind.removeprefix('input_').removesuffix('_url')}]"
