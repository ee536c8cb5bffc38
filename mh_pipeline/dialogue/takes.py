"""Conversations with a product that remembers. It hears each take once, from the first turn, under an id of its own.

A take is never taken up again by a later run: the product may have forgotten it, or heard more than the log shows.
Take 0 has the call keys of a model without memory. The first release logged its conversations so, and it only replays.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import count

from ..hashing import digest
from ..llm.provider import MAY_HAVE_ARRIVED
from .records import Conversation

STARTS_IN_A_RUN = 3
HELD = (
    "The product keeps its own memory, so this conversation has to start again, and that would orphan its labels. "
    "`mh run --redo-suspect` does so."
)
# Takes the take's number, and whether only the call log may answer.
Hold = Callable[[int, bool], Awaitable[Conversation]]


def name_of(suite: str, item: str, generation: str, sample: int) -> str:
    """Among the discarded keys, it is the user's consent to start this conversation again."""
    return digest([suite, item, generation, sample])


async def whole_take(hold: Hold, *, closed: bool, labelled: bool = False) -> Conversation:
    """The first logged take that fits the conversation from end to end, or else a new one.

    `labelled`: it has labels, which were given before a new take could orphan them if they are on take 0.
    """
    begun: dict[int, Conversation] = {}
    for free in count():
        logged = await hold(free, True)
        if _is_whole(logged):
            return logged
        if _replies(logged):
            begun[free] = logged
        elif free:
            break
    if closed:
        return max(begun.values(), key=_replies, default=logged)
    if labelled and list(begun) == [0]:
        rows = (each if each.call_key else replace(each, status="error", detail=HELD) for each in begun[0].responses)
        return replace(begun[0], responses=tuple(rows))
    for take in range(free, free + STARTS_IN_A_RUN):
        held = await hold(take, False)
        if not any(MAY_HAVE_ARRIVED in (each.detail or "") for each in held.responses):
            break
    # Until a new take has a reply, the last one stands as far as it went, with the reason why it stopped.
    return await hold(max(begun), False) if begun and not _replies(held) else held


def _is_whole(conversation: Conversation) -> bool:
    """A session that an empty or refused reply ended is whole. Holding it again would ask until the product answers."""
    ends = {each.session: each for each in reversed(conversation.responses) if not each.answered}
    return all(each.call_key for each in ends.values())


def _replies(conversation: Conversation) -> int:
    return sum(each.call_key is not None for each in conversation.responses)
