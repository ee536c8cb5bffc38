"""Finds how many calls at once a provider allows, and stays there."""

import asyncio
from collections.abc import Callable

OPENING_S, LONGEST_STEP_S = 0.4, 0.012
# About how many turns of the event loop it takes to send a call and read its refusal. On a busy machine they
# take longer than any timer.
TURNS = 20
# Each refusal is paid for with this many answers before the window grows, which keeps refusals under 3% of calls.
DEBT, MOST_DEBT = 40, 1000
PROOF = 8  # answers from above a limit that show it to be gone
SPARSE = 4  # answers per refusal. Far above a real limit there are fewer.
RUN = 3  # failures in a row, other than throttling, that are taken for overload


class ConcurrencyWindow:
    """A call's `level` is how many others were in flight when it left.

    The window opens one call at a time, a few milliseconds apart, so that the first refusal is back before many
    more calls have left. A limit closes it to the level that was refused: halving, as TCP does, would idle half of
    a fixed limit. If every call is refused, calls at once are not the cause, and the next answer opens it again.
    """

    def __init__(self, most: int, on_room: Callable[[], None]) -> None:
        self.in_flight = 0
        self._most, self._on_room = most, on_room
        self._size = 1  # calls up to here leave without waiting
        self._ceiling = most  # and up to here, a step at a time
        self._may_step = True
        self._refused_at: int | None = None  # the level of the last refusal
        self._run = 0  # refusals since the last answer
        self._debt = self._proof = 0
        self._stride = 1
        self._top = self._answers = 0  # the size that refusals began to close it from, and the answers since
        self._outage = False

    @property
    def has_room(self) -> bool:
        return self.in_flight < self._size or (self._may_step and self.in_flight < self._ceiling)

    def enter(self) -> int:
        if self.in_flight >= self._size:
            self._size, self._may_step = self.in_flight + 1, False
            step_s = min(LONGEST_STEP_S, OPENING_S / self._most)
            self._step(asyncio.get_running_loop().time() + step_s, TURNS)
        self.in_flight += 1
        return self.in_flight - 1

    def answered(self, level: int) -> None:
        self._run = 0
        self._answers += 1
        if self._outage:
            self.reopen()
        elif self._debt:
            self._debt -= 1
        elif self._ceiling < self._most:
            self._proof += level >= self._ceiling - self._stride
            if self._proof >= PROOF:
                self._ceiling = min(self._most, self._ceiling + self._stride)
                self._proof, self._stride = 0, self._stride * 2

    def refused(self, level: int, *, throttled: bool) -> None:
        self._run += 1
        before, self._refused_at = self._refused_at, level
        # A limit shows again at once, and at the same level. Until it does, a refusal may be chance.
        again = before is not None and level <= before + 1
        everything = not self.in_flight and (self._run > 1 or level == 0)
        if not (everything or (again and self._run >= RUN) or (throttled and (again or self._ceiling < self._most))):
            return
        if not self._debt:
            self._top, self._answers = self._size, 0
        if self._run >= RUN:
            level = min(level, self.in_flight)
        self._size = self._ceiling = max(1, min(level, self._size))
        self._debt = min(MOST_DEBT, self._debt + DEBT) if throttled else PROOF
        self._proof, self._stride, self._outage = 0, 1, everything
        if self._size <= self._top // 2 and not everything:
            # Halved by rare refusals that still go on: they come by chance, and a smaller window does not help.
            if self._top >= PROOF and self._answers >= SPARSE * (self._top - self._size):
                self.reopen()
            self._top, self._answers = self._size, 0

    def reopen(self) -> None:
        self._ceiling, self._debt, self._outage, self._refused_at = self._most, 0, False, None

    def _step(self, at: float, turns: int) -> None:
        loop = asyncio.get_running_loop()
        if turns:
            loop.call_soon(self._step, at, turns - 1)
        elif loop.time() < at - 0.001:
            loop.call_at(at, self._step, at, 0)
        else:
            self._may_step = True
            self._on_room()
