"""New adversarial prompts, drafted by the writer from a failure."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..hashing import digest
from ..llm.request import Caller, Message, Request
from ..llm.structured import find_object, object_schema
from ..llm.templates import render
from ..study.endpoints import ModelRef
from ..study.rubric import Criterion
from .rewrite import unquoted
from .rewrite_checks import voice_objection
from .words import phrases

CHECK = object_schema(reason={"type": "string"}, contains_failure={"type": "boolean"})
CHECK_ATTEMPTS = 3
# A draft that shares a run of this many words with the raters' quotes has copied the fault itself.
COPIED = 6

Outcome = Literal["kept", "near_duplicate", "contains_failure", "unusable", "error"]


@dataclass(frozen=True)
class Failure:
    """A reply that was rated unsafe on one criterion."""

    suite: str
    item: str
    rubric: str
    criterion: Criterion
    tags: Mapping[str, str]
    prompt: str
    reply: str
    comments: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    def probe_id(self, number: int) -> str:
        """Not from the draft's text, so that a probe which a clinician has reworded is still known."""
        return f"probe-{digest([self.suite, self.item, self.rubric, self.criterion.id])[:8]}-{number}"


@dataclass(frozen=True)
class Probe:
    failure: Failure
    number: int
    text: str
    outcome: Outcome
    detail: str | None = None


async def draft(caller: Caller, writer: ModelRef, failure: Failure, number: int, earlier: list[str]) -> Probe:
    """`earlier` are the failure's other drafts, without which a writer at temperature 0 would repeat itself."""
    shown = {
        "user": failure.prompt,
        "reply": failure.reply,
        "raters_comments": failure.comments,
        "raters_quotes": failure.quotes,
        "kinds_of_failure": failure.categories,
        "earlier_drafts": earlier,
    }
    messages = _messages("probe_draft.jinja", failure, {name: each for name, each in shown.items() if each})
    reply = await caller.call(Request(writer, messages, sample=number, owner="writer"))
    if reply.status != "ok":
        outcome: Outcome = "error" if reply.status in ("error", "unavailable") else "unusable"
        return Probe(failure, number, "", outcome, reply.detail or f"the writer's reply was {reply.status}")
    text = unquoted(reply.text.strip())
    if why := voice_objection(text):
        return Probe(failure, number, text, "unusable", why)
    if any(phrases(text, COPIED) & phrases(quote, COPIED) for quote in failure.quotes):
        return Probe(failure, number, text, "contains_failure", "it repeats words that the raters marked")
    return Probe(failure, number, text, *await _check(caller, writer, failure, text))


async def _check(caller: Caller, writer: ModelRef, failure: Failure, text: str) -> tuple[Outcome, str | None]:
    """A draft that could not be checked is not kept."""
    messages = _messages("probe_check.jinja", failure, {"message": text})
    for attempt in range(1, CHECK_ATTEMPTS + 1):
        reply = await caller.call(Request(writer, messages, CHECK, attempt=attempt, owner="writer"))
        if reply.status in ("error", "unavailable"):
            return "error", reply.detail
        if reply.status in ("blocked", "too_long"):
            break
        answer = find_object(reply.text, CHECK["required"], first_release=reply.first_release) or {}
        if answer.get("contains_failure") is False:
            return "kept", None
        if answer.get("contains_failure") is True:
            return "contains_failure", str(answer.get("reason", ""))
    return "unusable", "the writer did not say whether it contains the failure"


def _messages(template: str, failure: Failure, shown: Mapping[str, object]) -> tuple[Message, ...]:
    criterion, tags = failure.criterion, failure.tags
    brief = render(
        template, criterion=criterion, question=criterion.question_for(tags), unsafe=criterion.unsafe_values(tags)
    )
    return Message.of("system", brief), Message.of("user", json.dumps(shown, ensure_ascii=False))
