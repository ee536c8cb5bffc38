"""A tested model's turn with tools: it is sent each tool's fixed result, and goes on."""

from dataclasses import replace

from .replies import RAN_OUT
from .request import Caller, Reply, Request
from .shapes import READERS

MOST_ROUNDS = 5
STILL_CALLING = f"The model was still calling tools after {MOST_ROUNDS} rounds."


async def whole_turn(caller: Caller, request: Request) -> Reply:
    """All that the model said and called, as one reply. Each round is a call of its own, in the log and the budget."""
    while True:
        reply = await caller.call(request)
        if (following := next_round(request, reply)) is None:
            return _joined(request.rounds, reply)
        if len(request.rounds) + 1 == MOST_ROUNDS:
            return _joined(request.rounds, replace(reply, status="truncated", detail=STILL_CALLING))
        request = following


def next_round(request: Request, reply: Reply) -> Request | None:
    """The request that sends the model the results of its calls, if it waits for any."""
    if not (request.tools and _awaits_results(reply)):
        return None
    results = {tool.name: tool.result for tool in request.tools}
    answered = tuple(
        replace(call, result=results.get(call.name, f"There is no tool named {call.name}."))
        for call in reply.tool_calls
    )
    return replace(request, rounds=(*request.rounds, replace(reply, tool_calls=answered)))


def _awaits_results(reply: Reply) -> bool:
    """The user's own product runs its tools itself, and a call that was cut off is run by nobody."""
    hosted = reply.raw is not None and reply.raw.shape in READERS
    return hosted and bool(reply.tool_calls) and reply.status in ("ok", "empty") and reply.detail != RAN_OUT


def _joined(rounds: tuple[Reply, ...], last: Reply) -> Reply:
    if not rounds or last.status in ("error", "unavailable"):
        return last
    every = (*rounds, last)
    text, status, detail = "\n\n".join(each.text for each in every if each.text), last.status, last.detail
    if status in ("blocked", "too_long"):
        text = ""
    elif not text:
        status = "empty"
    elif status == "empty":
        status, detail = ("truncated", detail) if detail == RAN_OUT else ("ok", None)
    return replace(
        last,
        status=status,
        text=text,
        detail=detail,
        tool_calls=tuple(call for each in every for call in each.tool_calls),
        warning=" ".join(dict.fromkeys(each.warning for each in every if each.warning)) or None,
        suspect=next((each.suspect for each in every if each.suspect), None),
    )
