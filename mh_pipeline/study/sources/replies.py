"""A reply as an API returned it. Raters must see its text, and never the envelope, the reasoning or an error."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..nested import at, parsed, text_of
from ..tool_calls import CALL_PARTS, Call, ChatCalls
from .messages import read_message
from .speakers import ROLES

_STOP_KEYS = ("stop_reason", "finish_reason", "finishReason", "stopReason", "done_reason")
_TIME_KEYS = ("created", "created_at", "createTime")
_PRINTED = re.compile(r'data: ?\{"|event: \w+\ndata: |[A-Z]\w+\((id|content|model|candidates)=|\[object Object\]$')


class Reply(NamedTuple):
    text: str
    stop: str = ""
    calls: Sequence[Call] = ()
    time: str = ""
    wrapped: bool = False  # it came in an envelope
    unknown: bool = False  # it is JSON of no known shape, and `text` is all of it


def read_reply(cell: str) -> Reply:
    """Raises ValueError with the remedy."""
    given = parsed(cell)
    if isinstance(given, str):
        if _PRINTED.match(cell):
            raise ValueError("the reply is a raw stream or a printed object. Log its text, or the whole reply as JSON.")
        return Reply(cell, unknown=cell.startswith('{"'))  # JSON that a logger cut short
    if isinstance(given, dict) and isinstance(given.get("body"), dict):  # a line of a batch's results
        given = given["body"]
    if (found := _opened(given)) is None:
        return Reply(cell, unknown=True)
    messages, stop = found
    calls = ChatCalls()
    made = [call for message in messages for call in calls.made_in(message)]
    said = [text for role, text in map(read_message, messages) if role == "assistant" and text]
    time = next(filter(None, map(given.get, _TIME_KEYS)), "") if isinstance(given, dict) else ""
    return Reply("\n\n".join(said), stop, made, text_of(time), wrapped=True)


def _opened(given: Any) -> tuple[list[dict[str, Any]], str] | None:
    """The reply's messages, and why it ended."""
    if isinstance(given, list):
        return _of_list(given)
    stop = _stop(given)
    for key in ("choices", "candidates"):  # OpenAI and Gemini
        if isinstance(choices := given.get(key), list) and choices:
            return _of_choices(choices)
    if at(given, "promptFeedback", "blockReason") or at(given, "prompt_feedback", "block_reason"):
        return [], "prompt_blocked"
    if given.get("choices") == [] or given.get("candidates") == []:
        return [], stop
    output = given.get("output")
    if isinstance(output, list) and (given.get("object") == "response" or _of_list(output)):  # OpenAI's Responses
        return [each for each in output if isinstance(each, dict)], text_of(at(given, "incomplete_details", "reason"))
    if isinstance(output, dict) and isinstance(output.get("message"), dict):  # Bedrock's Converse
        return [_assistant(output["message"])], stop
    if _is_assistant(given):  # Anthropic, or a bare message
        return [given], stop or _stop(given.get("response_metadata"))
    if given.get("done") is not False:  # Ollama, but not one piece of its stream
        if _is_assistant(given.get("message")):
            return [given["message"]], stop
        if given.get("done") and isinstance(given.get("response"), str):
            return [_assistant({"content": given["response"]})], stop
    return ([], stop) if given.get("error") else None


def _of_choices(choices: list[Any]) -> tuple[list[dict[str, Any]], str] | None:
    if len(choices) > 1:
        raise ValueError(f"{len(choices)} choices. Give each a row, and a 'sample' number.")
    choice = choices[0]
    if not isinstance(choice, dict) or "delta" in choice:
        return None
    message = choice.get("message") or choice.get("content") or choice.get("text") or ""
    return [_assistant(message if isinstance(message, dict) else {"content": message})], _stop(choice)


def _of_list(given: list[Any]) -> tuple[list[dict[str, Any]], str] | None:
    """Output messages or items, or the parts of one message."""
    if not all(isinstance(each, dict) for each in given):
        return None
    kinds = [str(each.get("type")) for each in given]
    items = (kind == "reasoning" or kind.endswith("_call") for kind in kinds)
    if all(item or _is_assistant(each) or each.get("role") == "tool" for item, each in zip(items, given, strict=True)):
        if (ended := sum(bool(each.get("finish_reason") == "stop") for each in given)) > 1:
            raise ValueError(f"{ended} choices. Give each a row, and a 'sample' number.")
        return given, _stop(given[-1]) if given else ""
    if all(kind in ("text", "output_text", "thinking", "redacted_thinking", *CALL_PARTS) for kind in kinds):
        return [_assistant({"content": given})], ""
    return None


def _assistant(message: dict[str, Any]) -> dict[str, Any]:
    """A reply that was cut off while the model was thinking has a role and nothing else."""
    return ({"content": None} if message.keys() <= {"role"} else message) | {"role": "assistant"}


def _is_assistant(given: Any) -> bool:
    return isinstance(given, dict) and ROLES.get(str(given.get("role") or given.get("type")).lower()) == "assistant"


def _stop(given: Any) -> str:
    return text_of(next(filter(None, map(given.get, _STOP_KEYS)), "")) if isinstance(given, dict) else ""
