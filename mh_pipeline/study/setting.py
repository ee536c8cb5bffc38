"""What shaped a wave's conversations besides its model. The call log keeps it, to replay the wave after an edit."""

import json

from pydantic import Field, JsonValue

from .base import Spec
from .endpoints import ModelRef
from .patients import Profile


class ItemWording(Spec):
    prompts: tuple[str, ...] = ()
    vignette: str | None = None  # only where the writer makes the prompt
    profile: Profile | None = None


class SuiteWording(Spec):
    items: dict[str, ItemWording]
    writer: ModelRef | None = None

    @property
    def text(self) -> str:
        return json.dumps(self.model_dump(mode="json", by_alias=True, exclude_none=True))


class Setting(Spec):
    patient: ModelRef | None = None
    suites: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)  # by name: its values of SUITE_KEYS
    # By suite: the log's names for each SuiteWording that the wave had while it was open, latest first.
    wordings: dict[str, tuple[str, ...]] | None = None


SUITE_KEYS = {"params", "word_limit", "sessions", "max_turns", "memory", "simulator"}
