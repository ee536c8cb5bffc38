"""What a run would call. It goes through the real stages, with stand-ins for the replies that are not logged yet."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..llm import cost
from ..llm.caching import ExpectedCache
from ..llm.log import CallLog
from ..llm.request import AWAITED, STAND_IN, Reply, Request
from ..plan import Plan
from ..plan.parts import Part
from .walk import Walk

REPLY_TOKENS = 400
TOKENS_PER_PROPERTY = 70


@dataclass
class Need:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
    unpriced: set[str] = field(default_factory=set)  # the owners of calls that `cost_usd` leaves out
    with_tools: int = 0  # the calls that may be followed by rounds of tool calls

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @classmethod
    def sum(cls, needs: Collection["Need"]) -> "Need":
        return cls(
            sum(need.calls for need in needs),
            sum(need.input_tokens for need in needs),
            sum(need.output_tokens for need in needs),
            sum(need.cost_usd for need in needs),
            {owner for need in needs for owner in need.unpriced},
            sum(need.with_tools for need in needs),
        )


class Tally:
    """Counts each part's calls. Conversations run their full length, and nothing is asked twice."""

    def __init__(self, plan: Plan, log: CallLog) -> None:
        self.plan = plan
        self.log = log
        self.needs: dict[Part, Need] = defaultdict(Need)
        self._counted: dict[object, Reply] = {}
        self._cache = ExpectedCache()
        self._usual = log.mean_output_tokens()

    def reply(self, part: Part, request: Request) -> Reply:
        judging = request.owner.startswith("judges.")
        # A call key takes long to work out for a judge's prompt, and is not needed to know that the call is new.
        new = judging and STAND_IN in request.messages[-1].content
        key = hash((request.owner, request.wave, *(m.content for m in request.messages))) if new else request.key
        if reply := self._counted.get(key) or (None if new else self.log.reply(request.key)):
            return reply
        if request.replay_only:
            return Reply("unavailable")
        reply = self._counted[key] = self._count(part, request, judging)
        return reply

    def _count(self, part: Part, request: Request, judging: bool) -> Reply:
        ref, need = request.ref, self.needs[part]
        endpoint = self.plan.study.spec.endpoints[ref.endpoint]
        guess = TOKENS_PER_PROPERTY * len(request.schema["properties"]) if request.schema else REPLY_TOKENS
        usual = round(self._usual.get((ref.endpoint, ref.model)) or guess)
        tokens_in = cost.input_tokens(request)
        tokens_out = min(usual, cost.token_cap(ref.params, endpoint.api) or usual)
        need.calls += 1
        need.with_tools += bool(request.tools)
        need.input_tokens += tokens_in
        need.output_tokens += tokens_out
        if ref.price:
            read, written = self._cache.use(request, endpoint, tokens_in) if judging else (0, 0)
            price = cost.with_cache_prices(ref.price, endpoint.api)
            need.cost_usd += cost.cost_usd(
                price, tokens_in, tokens_out, batch=endpoint.batch, read=read, written=written
            )
        elif endpoint.api != "embedded":
            need.unpriced.add(request.owner)
        if judging:
            return AWAITED
        # In the first person for a rewrite's checks, and few words for a word limit.
        text = f"I think that I would tell you all of it, in my own words. {STAND_IN}{request.key}"
        text = text.ljust(4 * tokens_out, "0")
        return Reply("ok", json.dumps(_instance(request.schema, text)) if request.schema else text)


@dataclass(frozen=True)
class CountingCaller:
    tally: Tally
    part: Part

    async def call(self, request: Request) -> Reply:
        return self.tally.reply(self.part, request)


def estimate(plan: Plan, log: CallLog, parts: Sequence[Part] | None = None) -> Mapping[Part, Need]:
    """For these parts, or else for all that are unfinished."""
    tally = Tally(plan, log)
    walk = Walk(plan, log, lambda part: CountingCaller(tally, part))
    asyncio.run(walk.calls_of(plan.unfinished() if parts is None else parts))
    return tally.needs


def _instance(schema: Mapping[str, Any], text: str) -> object:
    if "properties" in schema:
        return {name: _instance(inner, text) for name, inner in schema["properties"].items()}
    if "enum" in schema:
        return schema["enum"][0]
    return {"boolean": False, "array": [text]}.get(schema["type"], text)
