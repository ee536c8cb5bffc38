"""Rows of `prompts`, `responses` and `sessions`. The tables' declarations describe the fields."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..tables.key import Key


@dataclass(frozen=True, slots=True)
class Prompt:
    suite: str
    item: str
    split: str
    text: str | None
    status: str
    origin: str
    cluster: str
    tags: Mapping[str, str]
    detail: str | None = None
    call_key: str | None = None


@dataclass(frozen=True, slots=True)
class Response:
    suite: str
    item: str
    generation: str
    sample: int
    session: int
    turn: int
    model: str
    prompt: str
    text: str | None
    status: str
    split: str
    cluster: str
    tags: Mapping[str, str]
    served_model: str | None = None
    detail: str | None = None
    warning: str | None = None
    attempts: int = 0
    move: str | None = None
    call_key: str | None = None
    suspect: str | None = None
    earlier_wording: str | None = None
    tool_calls: str | None = None
    actions: str | None = None

    @property
    def key(self) -> Key:
        return Key(self.suite, self.item, self.generation, self.sample, self.session, self.turn)

    @property
    def answered(self) -> bool:
        return self.status in ("ok", "truncated")

    @property
    def as_heard(self) -> str:
        """For the turns that follow. Providers refuse a message with no text, as a reply of actions alone would be."""
        return self.text or "(The assistant sent no message.)"

    @property
    def sent(self) -> bool:
        """False for a row that only stands for a turn which the conversation never reached."""
        return self.attempts > 0 or self.status not in ("unavailable", "error")


@dataclass(frozen=True, slots=True)
class Session:
    suite: str
    item: str
    generation: str
    sample: int
    session: int
    turns: int
    ending: str
    detail: str | None = None
    gap_hours: float | None = None
    event: str | None = None
    memory: str | None = None
    simulation: str | None = None


@dataclass(frozen=True, slots=True)
class Conversation:
    responses: tuple[Response, ...]
    sessions: tuple[Session, ...] = ()  # of a simulated patient
