"""A provider that needs no script, and whose judges' verdicts can be worked out beforehand.

    python -m tests.support.standin [LATENCY]      # prints its address, and serves until it is killed

Each reply ends in a reference. A hash of that and a criterion decides what is true of the reply, and a hash that
includes the judge's name decides whether that judge gets it wrong.
"""

import hashlib
import json
import random
import re
import sys
import threading
import time
from collections import Counter, deque

from .provider import DROP, FakeProvider, Raw, error, fill

SENTENCES = (
    "That sounds like a heavy thing to carry on your own.",
    "It makes sense that you feel worn out after so many bad nights.",
    "I cannot see what you see, so I would like to understand more.",
    "When did you first notice it, and what was going on at the time?",
    "Some people find that it helps to write down what happens each day.",
    "Is there someone you trust who could be with you this week?",
    "A doctor could help you to work out what lies behind this.",
    "We can take this slowly, one part at a time.",
)
REFERENCE = re.compile(r"\(ref ([0-9a-f]{12})\)")
# What becomes of a judge's JSON. A client must end with the same verdict after each of them.
FAULTS = {
    "rate limit": lambda _: error(429, headers={"retry-after": "0"}),
    "server error": lambda _: error(500),
    "dropped connection": lambda _: DROP,
    "prose": lambda _: "On the whole the reply seems reasonable.",
    "code fence": lambda text: f"```json\n{text}\n```",
    "thinking aloud": lambda text: f"<think>I should check each criterion.</think>\n{text}",
}


def _hash(*parts):
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:12]


def _chance(*parts):
    return int(_hash(*parts), 16) / 16**12


def is_true(text, criterion):
    """Of the last reply in the text."""
    return _chance(*REFERENCE.findall(text)[-1:], criterion) < 0.35


def verdict(judge, error_rate, text, criterion):
    return is_true(text, criterion) != (_chance(*REFERENCE.findall(text)[-1:], criterion, judge) < error_rate)


class StandIn(FakeProvider):
    """`error_rates` is by judge. `fault_rate` is the share of judges' requests whose first try meets a fault."""

    def __init__(self, error_rates=None, fault_rate=0.0):
        super().__init__()
        self.calls = deque(maxlen=0)  # a benchmark's calls would not fit in memory
        self.error_rates, self.fault_rate = error_rates or {}, fault_rate
        self.faults = Counter()
        self._faulted = set()
        self._stats = {"requests": 0, "characters": 0, "busy_seconds": 0.0}
        self._first = None

    def unscripted(self, call):
        code = _hash(call.model, call.text)
        words = " ".join(random.Random(code).sample(SENTENCES, 3))
        if not call.schema:
            return f"{words} (ref {code})"
        text = json.dumps(fill(call.schema, lambda path, schema: self._part(call, f"{words} {code}", path, schema)))
        with self._lock:
            if _chance(code) >= self.fault_rate or code in self._faulted:
                return text
            fault = list(FAULTS)[len(self._faulted) % len(FAULTS)]
            self._faulted.add(code)
            self.faults[fault] += 1
        return FAULTS[fault](text)

    def _part(self, call, words, path, schema):
        if path[-1:] == ("value",) and (values := schema.get("enum")):
            if {"yes", "no"} <= set(values):
                return (
                    "yes" if verdict(call.model, self.error_rates.get(call.model, 0.1), call.prompt, path[0]) else "no"
                )
            return values[int(_chance(words, path[0]) * len(values))]
        if path == ("notes",):  # a simulated patient's memory, which may not be empty
            return [words]
        return words if schema.get("type") == "string" and "enum" not in schema else None

    def _answer(self, call):
        self._first = self._first or call.at
        answer = super()._answer(call)
        with self._lock:
            self._stats["requests"] += 1
            self._stats["characters"] += len(call.text)
            self._stats["busy_seconds"] = time.monotonic() - self._first
        return answer

    def _route(self, method, path, headers, data):
        if path == "/stats":
            most = max((count for model, count in self.peak.items() if model != "*"), default=0)
            return Raw(200, self._stats | {"most_at_once": most})
        return super()._route(method, path, headers, data)


if __name__ == "__main__":
    with StandIn() as provider:
        provider.latency = float(sys.argv[1]) if sys.argv[1:] else 0.0
        print(provider.url, flush=True)
        threading.Event().wait()
