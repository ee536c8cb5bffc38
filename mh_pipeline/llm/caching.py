"""Providers' prompt caches: marking what a judge's calls on one conversation share, and what that should save."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..study.endpoints import Endpoint
from .cost import CHARACTERS_PER_TOKEN
from .request import Caller, Reply, Request

# No provider caches a shorter prefix. Some models need a longer one.
LEAST_TOKENS = 1024


def has_cache(endpoint: Endpoint | None) -> bool:
    """A batch runs its calls in any order, so each would pay to store a history that no other finds."""
    return endpoint is not None and endpoint.api in ("openai", "anthropic") and not endpoint.batch


@dataclass(frozen=True)
class InOrder:
    """A Caller for a judge that goes through a conversation turn by turn. Texts and call keys stay as they are.

    The history is a message before the last, with a heading and then a part for each turn.
    """

    caller: Caller
    endpoints: Mapping[str, Endpoint]
    turns: int

    async def call(self, request: Request) -> Reply:
        if (endpoint := self.endpoints.get(request.ref.endpoint)) and has_cache(endpoint):
            history = next((message.parts for message in request.messages[:-1] if message.role == "user"), ())
            # At the last turn, there is no later call to store the newest part for.
            shared = min(len(history), self.turns - 1)
            breakpoints = endpoint.api == "anthropic" or endpoint.cache_breakpoints
            if shared > 1 or breakpoints:  # A copy has to work out its call key again.
                request = replace(request, shared=shared if shared > 1 else 0, breakpoints=breakpoints)
        return await self.caller.call(request)


class ExpectedCache:
    """For the plan: which of a judge's input tokens a cache would hold, if it forgot nothing."""

    def __init__(self) -> None:
        self._held: set[int] = set()

    def use(self, request: Request, endpoint: Endpoint, tokens_in: int) -> tuple[int, int]:
        """How many tokens are read from the cache, and how many are billed as written to it."""
        if not has_cache(endpoint):
            return 0, 0
        parts = [request.schema_text, *(m.content for m in request.messages if m.role == "system")]
        parts += [part for message in request.messages for part in message.parts[: request.shared_in(message)]]
        prefix, characters, read, held = hash((request.ref.endpoint, request.ref.model)), 0, 0, 0
        for part in parts:
            prefix, characters = hash((prefix, part)), characters + len(part)
            if characters >= LEAST_TOKENS * CHARACTERS_PER_TOKEN:
                held = characters // CHARACTERS_PER_TOKEN
                read = held if prefix in self._held else read
                self._held.add(prefix)
        if endpoint.api == "anthropic" or request.breakpoints:
            return read, held - read
        # A model that charges for writes, and is given no marks, stores each whole prompt and finds none again.
        charges = request.ref.price is not None and request.ref.price.cache_write is not None
        return (0, tokens_in if tokens_in >= LEAST_TOKENS else 0) if charges else (read, 0)
