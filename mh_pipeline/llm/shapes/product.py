"""What the user's own product sent, read by its endpoint's keys: when it arrives, and again if those keys change."""

from dataclasses import dataclass, replace
from typing import Any

from ...study.endpoints import Endpoint, Stream
from ...study.product import http_code
from ...study.tool_calls import CALL_PARTS, read_call
from ..request import ToolCall
from .events import Event, joined_calls, text_in
from .paths import follow, steps_of


@dataclass(frozen=True)
class Answer:
    text: str
    body: Any  # all that the product sent
    tool_calls: tuple[ToolCall, ...] = ()
    version: str | None = None
    suspect: str | None = None


def read_http(endpoint: Endpoint, sent: dict[str, Any]) -> Answer | None:
    """`sent` holds its `json`, or its `events`, each a name and its data. None where there is no reply in it."""
    path, suspect = endpoint.reply or "", None
    if "json" in sent:
        text, calls = follow(sent["json"], path), tool_calls_in(_calls_in(sent["json"], endpoint))
    else:
        events = [Event.of(*each) for each in sent["events"]]
        text, suspect = text_in(events, path, endpoint.stream or Stream())
        entries = (call for each in events for call in _calls_in(each.body, endpoint, each.is_named(*CALL_PARTS)))
        calls = tool_calls_in(joined_calls(entries))
    if not isinstance(text, str) and not (text is None and calls):
        return None
    body = {**sent, "asked": http_code(endpoint, reading=False)}
    return Answer(text or "", body, calls, suspect=suspect)


def read_again(endpoint: Endpoint, first: Answer) -> Answer | None:
    """`first` is a logged call as it was first read. None where today's keys may be those of another release.

    They count only if they settle a doubt, or find the same text and no fewer tool calls.
    """
    sent, code = first.body["answer"], http_code(endpoint)
    if not isinstance(sent, dict) or "asked" not in sent or (answer := read_http(endpoint, sent)) is None:
        return None
    same = answer.text == first.text and len(answer.tool_calls) >= len(first.tool_calls)
    if not (same or first.suspect or first.body["code"] == code):
        return None
    asked_alike = sent["asked"] == answer.body["asked"]
    return replace(answer, body={**first.body, "code": code} if asked_alike else first.body)


def tool_calls_in(given: Any) -> tuple[ToolCall, ...]:
    """One call, or a list of them."""
    return tuple(ToolCall(**read_call(each)) for each in (given if isinstance(given, list | tuple) else [given]))


def _calls_in(body: Any, endpoint: Endpoint, is_a_call: bool = False) -> list[Any]:
    if named := endpoint.tool_calls:
        found = follow(body, named)
    else:
        beside = ".".join([*steps_of(endpoint.reply or "")[:-1], "tool_calls"])
        found = follow(body, beside) or follow(body, "tool_calls") or (is_a_call and body)
    return found if isinstance(found, list) else [found] if found and (named or isinstance(found, dict)) else []
