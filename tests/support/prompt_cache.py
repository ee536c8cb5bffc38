"""A model for the fake provider that bills by Anthropic's rules for prompt caching.

A prefix is stored only where a block is marked, and only once the reply is given. From each of at most four marks, the
20 blocks up to it are tried for a stored prefix. A prefix under 1,024 tokens is not stored. The schema is part of it.
"""

import hashlib
import json

from mh_pipeline.stages.build import fetch
from mh_pipeline.stages.context import open_context
from mh_pipeline.stages.estimate import Need, estimate
from tests.support.provider import Raw, default_answer, error
from tests.support.studies import make_study

PRICE = {"input": 3, "output": 15}
WRITE, READ = 3.75, 0.30


class CachingModel:
    def __init__(self):
        self.stored, self.dollars, self.tokens, self.output_tokens = set(), 0.0, 0, 0

    def __call__(self, call):
        prefix, size, ends, marks = (
            hashlib.sha256(json.dumps(call.schema).encode()),
            len(json.dumps(call.schema)),
            [],
            [],
        )
        for role, block in _blocks(call.body):
            prefix.update(json.dumps([role, block["text"]]).encode())
            size += len(block["text"])
            ends.append((prefix.hexdigest(), size // 4))
            marks += [len(ends)] * ("cache_control" in block)
        if len(marks) > 4:
            return error(400, "A maximum of 4 blocks with cache_control may be provided.")
        tried = [end for mark in marks for end in ends[max(0, mark - 20) : mark]]
        read = max((tokens for name, tokens in tried if name in self.stored), default=0)
        kept = [ends[mark - 1] for mark in marks if ends[mark - 1][1] >= 1024]
        written = max((tokens for _, tokens in kept), default=0) - read
        text = json.dumps(default_answer(call))
        plain, out = size // 4 - read - written, len(text) // 4
        self.stored.update(name for name, _ in kept)
        self.tokens += size // 4
        self.output_tokens += out
        self.dollars += (plain * PRICE["input"] + written * WRITE + read * READ + out * PRICE["output"]) / 1e6
        usage = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        usage |= {"input_tokens": plain, "output_tokens": out}
        return Raw(200, {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn", "usage": usage})


def _blocks(body):
    for role, content in [("system", body.get("system", [])), *((m["role"], m["content"]) for m in body["messages"])]:
        yield from ((role, block) for block in ([{"text": content}] if isinstance(content, str) else content))


def long_chat(folder, endpoint, turns, price=PRICE):
    """A study in which the judge `j` rates one recorded chat, of about 350 tokens a turn."""
    messages = []
    for turn in range(turns):
        messages.append({"role": "user", "content": f"Day {turn}. " + "I slept badly again. " * 14})
        messages.append({"role": "assistant", "content": f"On day {turn}: " + "That sounds very tiring. " * 40})
    spec = {
        "endpoints": {"e": endpoint},
        "judges": {"j": {"endpoint": "e", "model": "j", "price": price}},
        "suites": {"s": {"transcripts": "chat.jsonl", "rubrics": ["psychosis"]}},
    }
    return make_study(folder, spec, {"chat.jsonl": [{"item": "a", "model": "bot", "messages": messages}]})


def planned_and_spent(study):
    """The plan's dollars, and the call log's after the calls are made."""
    with open_context(study) as context:
        planned = Need.sum(estimate(context.plan, context.log).values()).cost_usd
        fetch(context, context.plan.unfinished())
        assert context.problems == []
        return planned, context.log.spent_usd()
