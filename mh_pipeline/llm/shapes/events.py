"""A product's reply as server-sent events."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ...study.endpoints import Stream
from ...study.tool_calls import CALL_PARTS, RESULT_PARTS
from .paths import follow, steps_of

USUAL_ENDS = ("[DONE]", "done", "end", "message_stop", "message_end", "response.completed")
# Events whose text the user does not read as the reply.
UNSEEN = re.compile(r"reasoning|thinking|thought|^(status|ping)$", re.IGNORECASE)
MIXED = "Events of several kinds hold text, and the user may not see them all. Name the reply's with `stream.event`."
REPEATS = "Each event of the stream repeats the one before it. If each holds the text so far, set `stream.text: whole`."


@dataclass(frozen=True)
class Event:
    name: str
    data: str
    body: Any  # the data as JSON, or else as text

    @classmethod
    def of(cls, name: str, data: str) -> "Event":
        try:
            return cls(name, data, json.loads(data))
        except (ValueError, RecursionError):
            return cls(name, data, data)

    @property
    def kind(self) -> tuple[str, ...]:
        """Many servers leave every event's name as `message`, and name it in its JSON."""
        return self.name, *(str(follow(self.body, key)) for key in ("type", "event"))

    def is_named(self, *names: str) -> bool:
        return any(name in names for name in self.kind)

    def ends(self, stream: Stream) -> bool:
        if stream.done == "close":
            return False
        marks = (stream.done,) if stream.done else USUAL_ENDS
        # Where events hold plain text, `end` and `done` are words of the reply, as in "I want it to end".
        if self.data.strip() == (stream.done or "[DONE]"):
            return True
        return self.is_named(*marks) or any(follow(self.body, at) is True for at in marks)


def text_in(events: list[Event], path: str, stream: Stream) -> tuple[str | None, str | None]:
    """The reply, or None if no event has any text; and why it is suspect, if it is."""
    pieces: list[str] = []
    kinds = set()
    for event in events:
        last = event.ends(stream)
        piece = follow(event.body, path) if steps_of(path) else None if last else event.data
        # A last event often sums up what came before.
        if not isinstance(piece, str) or (last and piece.split() == "".join(pieces).split() != []):
            continue
        if _carries_text(event, stream):
            pieces.append(piece)
            kinds |= {event.kind} if piece and not last else set()
    filled = [piece for piece in pieces if piece]
    if not filled or stream.text == "whole":
        return filled[-1] if filled else "" if pieces else None, None
    repeats = len(filled) > 2 and all(later.startswith(earlier) for earlier, later in pairwise(filled))
    return "".join(filled), MIXED if len(kinds) > 1 else REPEATS if repeats else None


def _carries_text(event: Event, stream: Stream) -> bool:
    if stream.event:
        return event.is_named(stream.event)
    return not any(map(UNSEEN.search, event.kind)) and not event.is_named(*CALL_PARTS, *RESULT_PARTS)


def joined_calls(entries: Iterable[Any]) -> list[Any]:
    """OpenAI's streams send a call in pieces that share an `index`. Any other entry is a whole call."""
    calls: list[Any] = []
    begun: dict[int, dict[str, Any]] = {}
    for entry in entries:
        index, piece = follow(entry, "index"), follow(entry, "function")
        if not (isinstance(index, int) and isinstance(piece, dict) and isinstance(piece.get("arguments") or "", str)):
            # A last event may list the calls again.
            calls += [entry] * (entry not in calls)
            continue
        if index not in begun or (piece.get("name") and entry.get("id") not in (None, begun[index]["id"])):
            begun[index] = {"id": entry.get("id"), "name": piece.get("name"), "arguments": ""}
            calls.append(begun[index])
        begun[index]["arguments"] += piece.get("arguments") or ""
    return calls
