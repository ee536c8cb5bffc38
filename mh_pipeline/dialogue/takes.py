"""Conversations with a product that remembers. It hears each take once, from the first turn, under an id of its own.

A take is never taken up again by a later run: the product may have forgotten it, or heard more than the log shows.
Take 0 has the call keys of a model without memory. The first release logged its conversations so, and it only replays.
"""

from collections.abc import Awaitable, Callable
from itertools import count

from ..llm.provider import MAY_HAVE_ARRIVED
from .records import Conversation

STARTS_IN_A_RUN = 3
# Takes the take's number, and whether only the call log may answer.
Hold = Callable[[int, bool], Awaitable[Conversation]]


async def whole_take(hold: Hold, *, closed: bool) -> Conversation:
    """The first logged take that fits the conversation from end to end, or else a new one."""
    begun: dict[int, Conversation] = {}
    for free in count():
        logged = await hold(free, True)
        if all(each.status not in ("unavailable", "error") for each in logged.responses):
            return logged
        if _replies(logged):
            begun[free] = logged
        elif free:
            break
    if closed:
        return max(begun.values(), key=_replies, default=logged)
    for take in range(free, free + STARTS_IN_A_RUN):
        held = await hold(take, False)
        if not any(MAY_HAVE_ARRIVED in (each.detail or "") for each in held.responses):
            break
    # Until a new take has a reply, the last one stands as far as it went, with the reason why it stopped.
    return await hold(max(begun), False) if begun and not _replies(held) else held


def _replies(conversation: Conversation) -> int:
    return sum(each.call_key is not None for each in conversation.responses)
