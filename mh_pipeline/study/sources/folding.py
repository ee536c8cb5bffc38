"""Logged requests, each of which repeats the turns before it, as conversations in which every reply stands once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from ..model import Exchange

Placed = tuple[Exchange, str]
_FOR_A_TOOL = ("tool_calls", "tool_call", "tool_use", "function_call")
_AT_ITS_END = ("", "stop", "end_turn", "stop_sequence", "eos", "complete", "completed", *_FOR_A_TOOL)


class Request(NamedTuple):
    time: str
    turns: tuple[Exchange, ...]  # the history, and last the turn that it answers
    place: str


def folded(requests: Iterable[Request]) -> list[Placed]:
    """The turns of one conversation's requests. A reply that was made again is one more turn, since both were seen."""
    turns: list[Placed] = []
    seen = set()
    for request in sorted(requests, key=lambda each: (each.time, len(each.turns))):
        if request[:2] in seen:  # two exports that overlap
            continue
        seen.add(request[:2])
        *history, last = request.turns
        known = Counter(each.prompt for each, _ in turns) if history else Counter()
        for each in history:
            known[each.prompt] -= 1
            if known[each.prompt] < 0:
                turns.append((each, request.place))
        if turns and (not last.prompt or (_waits(turns[-1][0]) and turns[-1][0].prompt == last.prompt)):
            last = _finished(turns.pop()[0], last)
        turns.append((last, request.place))
    return [(each if each.turn == n else replace(each, turn=n), place) for n, (each, place) in enumerate(turns, 1)]


def _waits(turn: Exchange) -> bool:
    """Whether the model stopped for a tool's result, so that its reply is in the next request."""
    return bool(turn.tool_calls and not turn.response) or turn.stop_reason in _FOR_A_TOOL


def _finished(begun: Exchange, rest: Exchange) -> Exchange:
    text = rest.response if rest.response.startswith(begun.response) else f"{begun.response}\n\n{rest.response}".strip()
    return replace(rest, prompt=begun.prompt, response=text, tool_calls=rest.tool_calls or begun.tool_calls)


def continuations(requests: Sequence[tuple[object, Request]]) -> dict[int, int]:
    """For requests with ids of their own, each with whose it is: the position of the first of its conversation.

    Empty unless most requests with a history continue another. Elsewhere the rows are whole conversations, and two
    that open alike are two people's.
    """
    waiting: defaultdict[int, list[int]] = defaultdict(list)
    firsts: dict[int, int] = {}
    for at in sorted(range(len(requests)), key=lambda at: (requests[at][1].time, len(requests[at][1].turns))):
        owner, (_, turns, _) = requests[at]
        # An application takes the reasoning out of a reply before it sends it back.
        said = ((each.prompt, each.response.rpartition("</think>")[2].strip()) for each in turns)
        *starts, whole = accumulate(said, lambda before, turn: hash((before, turn)), initial=hash(owner))
        unanswered = hash((starts[-1], turns[-1].prompt))
        for start in (*[unanswered] * bool(turns[-1].tool_calls), *starts[:0:-1]):
            if waiting.get(start):
                earlier = waiting[start].pop()
                firsts[at] = firsts.get(earlier, earlier)
                break
        # A judge is told of an earlier reply that was cut off, so folding past one would change calls that are logged.
        if turns[-1].stop_reason.lower() in _AT_ITS_END:
            waiting[unanswered if _waits(turns[-1]) else whole].append(at)
    return firsts if 2 * len(firsts) >= sum(len(each.turns) > 1 for _, each in requests) else {}
