"""One model on one endpoint: how it has fared in this run, and how long to keep trying it."""

import random
import time
from dataclasses import dataclass, field

from .concurrency import ConcurrencyWindow
from .provider import CallFailed
from .request import Reply

FIRST_BACKOFF_S, LONGEST_BACKOFF_S = 0.25, 16.0
LONGEST_RETRY_AFTER_S = 300
TRIES = {"passing": 7, "unreachable": 7, "timeout": 3, "throttled": 12, "overloaded": 50, "queue_full": 60}
# How long a model may do nothing but fail: one that has not answered yet, one that has, one that is rate limited.
DEAD_AFTER_S, OUTAGE_S, THROTTLED_S = 4.0, 15.0, 75.0
# A provider that says it is overloaded is up, and will have room again.
OVERLOADED_S = 600.0


@dataclass
class ModelState:
    window: ConcurrencyWindow
    has_answered: bool = False
    first_call_only_until: float | None = None  # Until then, only the first call may run.
    paused_until: float = 0.0
    schema_in_prompt: bool = False
    stopped: Reply | None = None
    answers: int = 0
    failures: int = 0  # since the last answer, as are the next two
    _failing_since: float = 0.0
    _failed_keys: set[str] = field(default_factory=set)
    _was_overloaded: bool = False

    def answered(self) -> None:
        self.has_answered = True
        self.answers += 1
        self.failures = 0
        self._failed_keys.clear()

    def failed(self, key: str, *, overloaded: bool = False) -> None:
        # The minutes of an overload do not count towards the seconds that another fault is given.
        if not self.failures or self._was_overloaded > overloaded:
            self._failing_since = time.monotonic()
        self._was_overloaded = overloaded
        self.failures += 1
        self._failed_keys.add(key)

    def is_dead(self, failure: CallFailed) -> bool:
        """One request that always fails says nothing about the model; several that fail, one of them twice, do."""
        if (failure.retry_after or 0) > LONGEST_RETRY_AFTER_S:
            return True
        usual = OUTAGE_S if self.has_answered else DEAD_AFTER_S
        patience = {"throttled": THROTTLED_S, "overloaded": OVERLOADED_S}.get(failure.kind, usual)
        several = len(self._failed_keys) >= 3 or failure.kind == "unreachable"
        repeated = self.failures > len(self._failed_keys) or (not failure.may_pass and self.failures >= 8)
        return several and repeated and time.monotonic() - self._failing_since >= patience


def backoff(failure: CallFailed, tries: int) -> float:
    """Never less than the provider asked for. The jitter keeps calls that failed together from returning together."""
    if failure.retry_after is not None:
        return failure.retry_after + random.uniform(0, FIRST_BACKOFF_S)
    return min(LONGEST_BACKOFF_S, FIRST_BACKOFF_S * 2.0 ** (tries - 1)) * random.uniform(0.75, 1.25)
