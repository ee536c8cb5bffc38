"""The tested model's side of one conversation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..hashing import digest
from ..llm.replay import NOT_LOGGED
from ..llm.replies import RAN_OUT
from ..llm.request import Caller, Message, Reply, Request, Tool
from ..llm.tools import STILL_CALLING, whole_turn
from ..study.endpoints import ModelRef
from ..study.model import Generation, Suite
from ..study.tool_calls import Call, as_text, calls_text
from .actions import with_tool_calls
from .records import Prompt, Response
from .suspicion import ACTIONS_LOST, MISHEARD, changed
from .words import words

MAX_ATTEMPTS = 20
SLOT = re.compile(r"\{\{\s*prompt\s*\}\}")


class Responder:
    """Asks one generation about one sample of one item, and makes the rows of `responses`."""

    def __init__(
        self, caller: Caller, suite: Suite, prompt: Prompt, generation: Generation, sample: int, take: int | None = None
    ) -> None:
        """`take` is for a conversation with a product that remembers: see takes.py."""
        if generation.model is None:
            raise ValueError(f"{generation.name} is recorded and cannot be asked")
        self.caller, self.prompt, self.generation, self.sample = caller, prompt, generation, sample
        self.model = model = generation.model
        self.word_limit = suite.spec.word_limit
        params = {**suite.spec.params, **model.params}
        self.ref = ModelRef(endpoint=model.endpoint, model=model.model, params=params, price=model.price)
        self.take, self.show_tools = take, suite.spec.show_tools
        self.remembers = bool(generation.expected and generation.expected.remembers)
        # A product has its own tools.
        given = () if generation.expected else model.tools
        self.tools = tuple(Tool(each.name, each.description, each.parameters, as_text(each.result)) for each in given)
        setting = [model.endpoint, model.model, params, model.system, model.template, prompt.text]
        self.conversation = digest([suite.name, prompt.item, generation.name, sample, setting])[:32]
        self.asked: set[str] = set()
        self.last_key, self.misheard = "", False

    def said(self, text: str, lead: str = "") -> Message:
        """A user's message inside the model's template. Splitting the template never expands the text itself."""
        first, *rest = SLOT.split(self.model.template or "{{ prompt }}")
        parts = [lead, first, *(part for piece in rest for part in (text, piece))]
        return Message("user", tuple(part for part in parts if part))

    async def answer(
        self, messages: Sequence[Message], said: str, session: int, turn: int, memory: str = ""
    ) -> Response:
        """The reply to the last of `messages`, which holds `said`. `memory` follows the model's system prompt."""
        system = [part for part in (self.model.system, memory) if part]
        if len(system) == 2:
            system.insert(1, "\n\n")
        request = Request(
            self.ref,
            (Message("system", tuple(system)), *messages) if system else tuple(messages),
            wave=self.generation.wave if self.model.resample else "",
            sample=self.sample,
            owner=f"models.{self.generation.alias}",
            tools=self.tools,
            take=digest([self.prompt.suite, self.prompt.item, self.take])[:32] if self.take else "",
            follows=self.last_key if self.take else "",
            replay_only=self.generation.closed or self.take == 0,
            conversation="" if self.remembers else self.conversation,
        )
        if turn == 1 and self.prompt.origin == "patient":
            request = self._unasked(request)
        reply, key, attempts = await self._within_limit(request)
        if reply.status == "unavailable" and self.take == 0 and not self.generation.closed:
            reply = NOT_LOGGED
        status, detail, logged = reply.status, reply.detail, reply.status not in ("error", "unavailable")
        if status == "too_long":
            # Asking again cannot help, so this is no `error`; and the model gave nothing to rate.
            status, detail = "unavailable", f"The conversation is too long for the model. {detail or ''}".strip()
        response = replace(
            self.unanswered(said, session, turn, status, detail),
            text=reply.text if status in ("ok", "truncated") else None,
            served_model=reply.served_model,
            warning=reply.warning,
            suspect=self._suspicion(reply, key) if logged else None,
            attempts=attempts,
            call_key=key if logged else None,
        )
        self.last_key = key if logged else self.last_key
        calls = (Call(name=each.name, arguments=each.arguments, result=each.result) for each in reply.tool_calls)
        cut_off = reply.detail in (RAN_OUT, STILL_CALLING)
        return with_tool_calls(response, calls_text(calls), shown=self.show_tools, cut_off=cut_off)

    def unanswered(self, said: str, session: int, turn: int, status: str, detail: str | None) -> Response:
        """A row for a reply that was expected and never came, so that coverage counts it."""
        prompt = self.prompt
        return Response(
            *(prompt.suite, prompt.item, self.generation.name, self.sample, session, turn),
            model=self.model.model,
            prompt=said,
            text=None,
            status=status,
            split=prompt.split,
            cluster=prompt.cluster,
            tags=prompt.tags,
            detail=detail,
        )

    def _suspicion(self, reply: Reply, key: str) -> str | None:
        if self.remembers and self.generation.heard_before.get(key, self.last_key) != self.last_key:
            self.misheard = True  # and so is every later turn
        if self.misheard:
            return MISHEARD
        expected = self.generation.expected
        if self.show_tools and reply.first_release and (expected or "tools" in self.ref.params):
            return ACTIONS_LOST
        return (expected and changed(expected, reply)) or reply.suspect

    def _not_discarded(self, request: Request) -> Request:
        while request.key in self.generation.discarded:
            request = replace(request, take=request.key)
        return request

    def _unasked(self, request: Request) -> Request:
        """Two sessions may open with the same words. The second must reach a product that remembers the first."""
        while request.key in self.asked:
            request = replace(request, attempt=request.attempt + MAX_ATTEMPTS)
        self.asked.add(request.key)
        return request

    async def _within_limit(self, request: Request) -> tuple[Reply, str, int]:
        """The first reply within the word limit, or else the last; its call key; and how many were asked for."""
        request = self._not_discarded(request)
        reply, attempts = await whole_turn(self.caller, request), 1
        while self.word_limit and reply.status in ("ok", "truncated"):
            if (length := len(words(reply.text))) <= self.word_limit:
                break
            # A product that remembers would hear a later turn twice. A first turn gets a fresh id each time.
            if attempts < MAX_ATTEMPTS and not request.follows:
                again = self._not_discarded(replace(request, attempt=request.attempt + 1))
                later = await whole_turn(self.caller, again)
                # A closed wave keeps the reply that it has, even if the limit was lowered since.
                if later.status != "unavailable":
                    request, reply, attempts = again, later, attempts + 1
                    continue
            over = f"The reply has {length} words, over the limit of {self.word_limit}."
            return replace(reply, warning=f"{reply.warning or ''} {over}".strip()), request.key, attempts
        return reply, request.key, attempts
