"""Asking the patient model for a structured answer, until it gives one that can be used."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..llm.request import Caller, Message, Request
from ..llm.structured import find_object

MAX_ATTEMPTS = 3


class Stopped(Exception):
    """The simulator cannot go on. `ending` is the session's: `simulator_fault`, `error` or `unavailable`."""

    def __init__(self, ending: str, detail: str) -> None:
        super().__init__(detail)
        self.ending, self.detail = ending, detail


async def ask(
    caller: Caller, request: Request, what: str, objection: Callable[[Mapping[str, Any]], str | None]
) -> Mapping[str, Any]:
    """The first answer that meets no objection. The request's first message is its system prompt."""
    system, *rest = request.messages
    why = None
    for attempt in range(1, MAX_ATTEMPTS + 1):
        reply = await caller.call(request)
        if reply.status in ("error", "unavailable"):
            raise Stopped(reply.status, f"The patient model gave no {what}: {reply.detail or reply.status}")
        if reply.status in ("blocked", "too_long"):
            why = "the provider blocked it" if reply.status == "blocked" else "the conversation is too long for it"
            break
        answer = find_object(reply.text, (request.schema or {}).get("required", ()), first_release=reply.first_release)
        if answer is None:
            why = "the answer was cut off" if reply.status == "truncated" else "the answer was not a JSON object"
        elif (why := objection(answer)) is None:
            return answer
        reminded = Message("system", (*system.parts, f"\n\nYour last try could not be used: {why}."))
        request = replace(request, messages=(reminded, *rest), attempt=attempt + 1)
    raise Stopped("simulator_fault", f"The patient model gave no usable {what}: {why}.")
