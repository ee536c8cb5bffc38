"""The window against simulated providers, on a simulated clock: hours of calls in a moment."""

import asyncio
import random
import selectors

import pytest

from mh_pipeline.llm.concurrency import ConcurrencyWindow

CALLS, MOST, LATENCY_S, ONE_WAY_S = 3000, 32, 2.0, 0.025


class Clock(selectors.SelectSelector):
    """Skips ahead instead of waiting."""

    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "the window has shut for good"
        self.now += timeout
        return []


class Simulation:
    def __init__(self, limit=MOST, per_minute=None, chance=0.0, throttles=True):
        self.limit, self.per_minute, self.chance, self.throttles = limit, per_minute, chance, throttles
        self.waiting, self.answered, self.refused, self.serving = CALLS, 0, 0, 0
        self.allowance, self.counted_at = 0.0, -60.0
        self.dice, self.window, clock = random.Random(1), ConcurrencyWindow(MOST, self.send), Clock()
        self.loop = asyncio.SelectorEventLoop(clock)
        self.loop.time = lambda: clock.now
        self.loop.call_soon(self.send)
        self.loop.run_forever()
        self.loop.close()
        fastest = max(CALLS * (LATENCY_S + 2 * ONE_WAY_S) / limit, CALLS * 60 / per_minute if per_minute else 0)
        self.slowdown, self.refused_share = clock.now / fastest, self.refused / (CALLS + self.refused)

    def send(self):
        while self.waiting and self.window.has_room:
            self.waiting -= 1
            self.loop.call_later(ONE_WAY_S, self.arrive, self.window.enter())

    def arrive(self, level):
        if self.per_minute:
            earned = (self.loop.time() - self.counted_at) * self.per_minute / 60
            self.allowance, self.counted_at = min(self.per_minute / 10, self.allowance + earned), self.loop.time()
        if self.serving >= self.limit or self.dice.random() < self.chance or (self.per_minute and self.allowance < 1):
            self.loop.call_later(ONE_WAY_S, self.refusal, level)
        else:
            self.allowance -= 1
            self.serving += 1
            self.loop.call_later(LATENCY_S * self.dice.uniform(0.8, 1.2), self.served, level)

    def served(self, level):
        self.serving -= 1
        self.loop.call_later(ONE_WAY_S, self.answer, level)

    def answer(self, level):
        self.answered += 1
        self.window.in_flight -= 1
        self.window.answered(level)
        self.send()
        if self.answered == CALLS:
            self.loop.stop()

    def refusal(self, level):
        self.refused += 1
        self.waiting += 1
        self.window.in_flight -= 1
        self.window.refused(level, throttled=self.throttles)
        self.send()


@pytest.mark.parametrize("limits", [{"limit": 1}, {"limit": 4}, {"limit": 20}, {"per_minute": 300}])
def test_a_hidden_limit_is_used_in_full_with_few_refusals(limits):
    run = Simulation(**limits)
    assert run.refused_share < 0.05 and run.slowdown < 1.15


@pytest.mark.parametrize(("chance", "throttles", "slowdown"), [(0.01, True, 1.1), (0.1, True, 1.6), (0.1, False, 1.1)])
def test_refusals_that_come_by_chance_do_not_close_the_window(chance, throttles, slowdown):
    assert Simulation(chance=chance, throttles=throttles).slowdown < slowdown
