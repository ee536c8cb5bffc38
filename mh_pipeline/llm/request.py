"""The one request and reply type that every provider serves."""

import json
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol

from ..hashing import canonical, digest_with
from ..study.endpoints import ModelRef

KEY_VERSION = 1

Role = Literal["system", "user", "assistant"]
# `error` and `unavailable` are never logged. The latter answers a request that may only replay, and cannot.
ReplyStatus = Literal["ok", "truncated", "blocked", "empty", "too_long", "unavailable", "error"]


@dataclass(frozen=True)
class Message:
    """The parts are sent as one text. The call log stores each part once, however many calls share it."""

    role: Role
    parts: tuple[str, ...]

    @classmethod
    def of(cls, role: Role, *parts: str) -> "Message":
        return cls(role, parts)

    @property
    def content(self) -> str:
        return "".join(self.parts)


@dataclass(frozen=True)
class Tool:
    """What a tested model may call. The result is the same whatever the arguments."""

    name: str
    description: str = ""
    parameters: Mapping[str, Any] = field(default_factory=lambda: {"type": "object", "properties": {}})
    result: str = ""


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str = ""  # as the model wrote them, usually JSON
    result: str | None = None


@dataclass(frozen=True)
class Raw:
    """What the provider sent, as JSON. The call log keeps it, and gives it back with the reply."""

    shape: str  # a module of `shapes`, which reads the body again at each replay, or else a name of the provider's own
    body: Any


class SharedSchema(dict[str, Any]):
    """A JSON schema that many requests share and nobody changes, so that it is spelled out only once."""

    @cached_property
    def text(self) -> str:
        return json.dumps(self)

    @cached_property
    def canonical(self) -> str:
        return canonical(self)


@dataclass(frozen=True)
class Request:
    ref: ModelRef
    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    wave: str = ""
    sample: int = 1
    attempt: int = 1
    tools: tuple[Tool, ...] = ()
    rounds: tuple["Reply", ...] = ()  # the model's earlier replies in this turn: tool calls, with their results
    take: str = ""  # tells a conversation with a product that remembers, or a call made again, from its like
    follows: str = ""  # the key of the call that such a product heard last in this take
    # The rest is no part of the key.
    owner: str = ""  # the place in study.yaml, such as `judges.first`, for messages
    replay_only: bool = False
    conversation: str = ""  # an id for a product that keeps no memory; one that does gets a fresh one
    shared: int = 0  # how many parts of the first user message the next or the last call also begins with
    breakpoints: bool = False  # whether to mark those, and the system message, for the provider's prompt cache

    def shared_in(self, message: Message) -> int:
        first = next((each for each in self.messages if each.role == "user"), None)
        return self.shared if message is first else 0

    @property
    def schema_text(self) -> str:
        if isinstance(self.schema, SharedSchema):
            return self.schema.text
        return "" if self.schema is None else json.dumps(self.schema)

    @cached_property
    def key(self) -> str:
        """Any change to this recipe makes every user pay for every call again."""
        fields: dict[str, object] = {
            "version": KEY_VERSION,
            "endpoint": self.ref.endpoint,
            "model": self.ref.model,
            "messages": [[message.role, message.content] for message in self.messages],
            "params": self.ref.params,
            "wave": self.wave,
            "sample": self.sample,
            "attempt": self.attempt,
        }
        fields |= {"tools": [asdict(tool) for tool in self.tools]} if self.tools else {}
        fields |= {"take": [self.take, self.follows]} if self.take else {}
        fields |= {"rounds": [[r.text, *map(astuple, r.tool_calls)] for r in self.rounds]} if self.rounds else {}
        schema = self.schema.canonical if isinstance(self.schema, SharedSchema) else canonical(self.schema)
        return digest_with(fields, "schema", schema)


@dataclass(frozen=True)
class Reply:
    status: ReplyStatus
    text: str = ""
    served_model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    detail: str | None = None  # why the status is not `ok`
    warning: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    suspect: str | None = None  # a sentence that says why the reply cannot be trusted as it was read
    raw: Raw | None = field(default=None, compare=False, repr=False)
    first_release: bool = field(default=False, compare=False, repr=False)  # logged without its raw reply
    # The rest is only for pricing and logging a new reply. Both counts are among the input tokens.
    cache_read_tokens: int = field(default=0, compare=False, repr=False)
    cache_write_tokens: int = field(default=0, compare=False, repr=False)
    record: str = field(default="{}", compare=False, repr=False)  # see `replies.reread`


# In an estimate, this marks text that no model wrote. A request that holds it cannot be in the log.
STAND_IN = "\ue000"
# This stands for a verdict there. A judge takes it as final, and gives rows whose rationale is STAND_IN.
AWAITED = Reply("blocked", detail=STAND_IN)


class Caller(Protocol):
    async def call(self, request: Request) -> Reply:
        """The logged reply, or else a new one. A provider's failure is a reply, never an exception."""
        ...
