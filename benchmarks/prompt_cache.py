"""What judging one long chat costs at a stand-in that follows Anthropic's rules and prices for prompt caching.

uv run python -m benchmarks.prompt_cache [--turns 200]
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from tests.support.prompt_cache import CachingModel, long_chat, planned_and_spent
from tests.support.provider import Call, FakeProvider


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200)
    turns = parser.parse_args().turns
    marked, plain = CachingModel(), CachingModel()

    def bill_twice(call: Call) -> object:
        messages = [{"role": role, "content": text} for role, text in call.messages if role != "system"]
        plain(replace(call, body=call.body | {"messages": messages}))
        return marked(call)

    with tempfile.TemporaryDirectory() as scratch, FakeProvider() as provider:
        provider.script("j", bill_twice)
        planned, spent = planned_and_spent(long_chat(Path(scratch), provider.endpoint("anthropic"), turns))
    print(f"{turns} turns, {marked.tokens:,} input tokens")
    print(f"With only the system message marked: ${plain.dollars:.2f}")
    print(f"With the history marked: ${marked.dollars:.2f}, or {marked.dollars / plain.dollars:.0%} of that")
    print(f"The plan said ${planned:.2f}, and the call log says ${spent:.2f}")


if __name__ == "__main__":
    main()
