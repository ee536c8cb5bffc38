"""The queue in front of one endpoint. A call leaves when its model, the endpoint and the log all have room."""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..study.endpoints import Endpoint
from .concurrency import ConcurrencyWindow
from .log.leases import Claim
from .model_state import ModelState
from .request import Reply

# A provider rejects a key, a name or a parameter at once. A first call that has lasted this long has been accepted.
FIRST_CALL_S = 1.0
# With a budget, the others wait to see whether the first reply keeps to its token cap.
FIRST_BUDGETED_CALL_S = 120.0


@dataclass(frozen=True)
class Permit:
    model_state: ModelState
    model_level: int
    endpoint_level: int


Admission = Permit | Literal["taken", "over_budget", "stopped"]


@dataclass(frozen=True)
class _Waiter:
    order: int
    claim: Callable[[], Claim]
    future: asyncio.Future[Admission]


class RateLimiter:
    def __init__(self, endpoint: Endpoint, *, budgeted: bool = False) -> None:
        self._first_call_s = FIRST_BUDGETED_CALL_S if budgeted else FIRST_CALL_S
        self.window = ConcurrencyWindow(endpoint.concurrency, self.admit_waiting)
        self.states: dict[str, ModelState] = {}
        self._endpoint = endpoint
        self._queues: dict[str, deque[_Waiter]] = {}
        self._order = itertools.count()
        self._timer: asyncio.TimerHandle | None = None
        self._wake_at = self._blocked_until = 0.0

    def state_of(self, model: str) -> ModelState:
        if model not in self.states:
            self.states[model] = ModelState(
                ConcurrencyWindow(self._endpoint.concurrency, self.admit_waiting),
                has_answered=self._endpoint.api == "embedded",
            )
            self._queues[model] = deque()
        return self.states[model]

    async def enter(self, model: str, claim: Callable[[], Claim], *, again: bool) -> Admission:
        """A retry goes to the front: it is what tells a passing fault from a dead model."""
        future: asyncio.Future[Admission] = asyncio.get_running_loop().create_future()
        if again:
            self._queues[model].appendleft(_Waiter(-1, claim, future))
        else:
            self._queues[model].append(_Waiter(next(self._order), claim, future))
        self.admit_waiting()
        try:
            return await future
        except asyncio.CancelledError:
            if not future.cancelled() and not future.exception() and isinstance(permit := future.result(), Permit):
                self.leave(permit, "neither")
            raise

    def leave(self, permit: Permit, outcome: Literal["answered", "throttled", "failed", "neither"]) -> None:
        for window, level in ((permit.model_state.window, permit.model_level), (self.window, permit.endpoint_level)):
            window.in_flight -= 1
            if outcome == "answered":
                window.answered(level)
            # A model that fails even alone must not hold up the endpoint's other models.
            elif outcome == "throttled" or (outcome == "failed" and (permit.model_level or window is not self.window)):
                window.refused(level, throttled=outcome == "throttled")
        if not permit.model_state.window.in_flight:
            permit.model_state.first_call_only_until = None
        self._blocked_until = 0.0
        # Not at once: the caller first acts on the outcome, which may stop or pause the model.
        asyncio.get_running_loop().call_soon(self.admit_waiting)

    def admit_waiting(self) -> None:
        """Admits every call that may leave now, oldest first, and sets a timer for the next."""
        while True:
            now = time.monotonic()
            waits = {model: self._wait(model, now) for model, queue in self._queues.items() if queue}
            if not (ready := [model for model, wait in waits.items() if wait == 0]):
                break
            self._admit(min(ready, key=lambda model: self._queues[model][0].order), now)
        if timed := [wait for wait in waits.values() if wait]:
            self._wake(now + min(timed))

    def stop(self, error: Reply) -> None:
        """Turns away every call that waits."""
        for model_state in self.states.values():
            model_state.stopped = model_state.stopped or error
        self.admit_waiting()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        for queue in self._queues.values():
            while queue:
                queue.pop().future.cancel()

    def _wait(self, model: str, now: float) -> float | None:
        """Seconds until the model's next call may leave. None if a window must make room first."""
        model_state = self.states[model]
        if model_state.stopped or self._queues[model][0].future.done():
            return 0.0
        if not (model_state.window.has_room and self.window.has_room):
            return None
        first_call_only_until = 0.0 if model_state.has_answered else model_state.first_call_only_until or 0.0
        return max(0.0, max(first_call_only_until, model_state.paused_until, self._blocked_until) - now)

    def _admit(self, model: str, now: float) -> None:
        model_state, queue = self.states[model], self._queues[model]
        future = queue[0].future
        if future.done():
            queue.popleft()
            return
        if model_state.stopped:
            queue.popleft().future.set_result("stopped")
            return
        try:
            claim = queue[0].claim()
        except Exception as error:
            queue.popleft().future.set_exception(error)
            return
        if claim.state == "wait":
            self._blocked_until = time.monotonic() + claim.seconds
        elif claim.state == "paused":
            model_state.paused_until = time.monotonic() + claim.seconds
        elif claim.state == "granted":
            model_state.first_call_only_until = model_state.first_call_only_until or now + self._first_call_s
            queue.popleft().future.set_result(Permit(model_state, model_state.window.enter(), self.window.enter()))
        else:
            queue.popleft().future.set_result(claim.state)

    def _wake(self, at: float) -> None:
        if self._timer:
            if self._wake_at <= at:
                return
            self._timer.cancel()
        self._wake_at = at
        self._timer = asyncio.get_running_loop().call_later(at - time.monotonic(), self._woken)

    def _woken(self) -> None:
        self._timer = None
        self.admit_waiting()
