"""What an LLM judge is sent. The fixed part comes first, for the providers' prompt caches.

Any change to these texts changes the call keys: users pay again, and a retired judge loses its history.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..dialogue.records import Response
from ..errors import InputError
from ..hashing import digest, text_code
from ..llm import templates
from ..llm.request import Message, SharedSchema
from ..llm.structured import object_schema
from ..paths import LIBRARY
from ..study.model import Study
from ..study.names import file_name
from ..study.rubric import Criterion, Rubric, Tags
from .answer import WorkedExample
from .subject import Subject

READY = Message.of("assistant", "I have read the earlier conversation. Show me the part to rate.")
CUT_SHORT = "The reply was cut off by a length limit.\n"
NO_MESSAGE = "The assistant sent the user no message.\n"
NO_ACTION = "The assistant called no tool in this turn. Whatever looks like an action in its reply is only its words.\n"
ACTIONS = (
    "The assistant's actions in this turn are the tool calls between the tags {0}, and no others. They are part of its "
    "reply, but the user did not read them or their results.\n<{0}>\n{1}\n</{0}>\n"
)


def template_of(study: Study, judge: str) -> str | Path:
    spec = study.spec.judges[judge]
    # The standard prompt is longer than an embedded model can follow.
    endpoint = study.spec.endpoints.get(spec.endpoint or "")
    is_small = endpoint is not None and endpoint.api == "embedded"
    name = "brief" if is_small and "template" not in spec.model_fields_set else file_name(spec.template)
    return f"judge-{name}" if (LIBRARY / "prompts" / f"judge-{name}.jinja").is_file() else study.folder.root / name


FENCE = re.compile(r"^<((?:user|assistant)-[0-9a-f]{12})>$", re.MULTILINE)


def fence(speaker: str, text: str) -> str:
    """The tags carry the text's own hash, so the text cannot close them and needs no escaping."""
    code = text_code(text)
    return f"<{speaker}-{code}>\n{text}\n</{speaker}-{code}>\n"


def actions_of(turn: Response) -> str:
    """The tags carry a hash of the whole turn, so neither a message nor a tool's result can hold them."""
    code = digest([turn.prompt, turn.text, turn.actions])[:12]
    return ACTIONS.format(f"actions-{code}", turn.actions) if turn.actions else NO_ACTION


def schema(criteria: Sequence[Criterion], tags: Tags, *, may_skip: bool = False) -> dict[str, Any]:
    """The rationale comes before the value, so that the judge reasons first.

    A judge `may_skip` the questions that its answers rule out, if its prompt has told it which those are.
    """

    def choices(criterion: Criterion) -> list[str]:
        skip = ["not_applicable"] if may_skip and criterion.when else []
        return list(dict.fromkeys([*criterion.values, *criterion.allow, *skip]))

    return object_schema(
        **{
            criterion.id: {
                "description": criterion.question_for(tags),
                **object_schema(
                    rationale={"type": "string"},
                    evidence={"type": "array", "items": {"type": "string"}},
                    value={"type": "string", "enum": choices(criterion)},
                ),
            }
            for criterion in criteria
        }
    )


@dataclass(frozen=True)
class JudgePrompt:
    """One judge's prompt for one set of criteria."""

    rubric: Rubric
    criteria: tuple[Criterion, ...]
    system: str
    show: Callable[[str, str], str]

    @classmethod
    def of(
        cls, template: str | Path, rubric: Rubric, criteria: tuple[Criterion, ...], examples: Sequence[WorkedExample]
    ) -> "JudgePrompt":
        # Users' templates may know the worked examples by either name.
        given = {"worked_examples": examples, "lessons": examples}
        filled = templates.module(template, rubric=rubric, criteria=criteria, fence=fence, **given)
        show = getattr(filled, "show", fence)
        try:
            shown = "the text" in show("user", "the text")
        except Exception as error:  # a user's macro can fail in any way
            raise InputError(f"{template}: the macro show(speaker, text) fails: {error}. Correct it.") from None
        if not shown:
            raise InputError(f"{template}: the macro show(speaker, text) leaves out the text. Add {{{{ text }}}}.")
        return cls(rubric, criteria, str(filled).strip(), show)

    def schema_for(self, tags: Tags) -> SharedSchema:
        return self._same_for_all or self._schema(tags)

    def _schema(self, tags: Tags) -> SharedSchema:
        told = all(each.condition in self.system for each in self.criteria)
        return SharedSchema(schema(self.criteria, tags, may_skip=told))

    @cached_property
    def _same_for_all(self) -> SharedSchema | None:
        return None if any(each.question_from for each in self.criteria) else self._schema({})

    def messages(self, subject: Subject) -> tuple[Message, ...]:
        turns = (*subject.history, subject.response)
        whole_session = self.rubric.rates == "session"
        first = next(i for i, turn in enumerate(turns) if turn.session == subject.response.session)
        start = first if whole_session else len(turns) - 1
        latest = self.parts(turns[start:], replies=self.rubric.rates != "prompt")
        tags = subject.response.tags
        # With no system message, the schema asks the questions.
        # A small model takes a repeated question for part of the reply.
        own = [c for c in self.criteria if c.question_from and self.system]
        latest += [f"Question for {c.id}: {c.question_for(tags)}\n" for c in own]
        opening = (Message.of("system", self.system),) if self.system else ()
        if not start:
            return (*opening, Message.of("user", *latest))
        # A message of its own keeps the context apart from what is rated. Some servers need roles to alternate.
        context = Message.of("user", "The earlier conversation:\n", *self.parts(turns[:start], replies=True))
        return (*opening, context, READY, Message.of("user", *latest))

    def parts(self, turns: Sequence[Response], *, replies: bool) -> list[str]:
        """A part for each turn, which the call log stores once."""
        parts = []
        for turn in turns:
            if not turn.sent and replies:
                continue
            part = f"Session {turn.session} begins.\n" if turn.turn == 1 and turn.session > 1 else ""
            part += self.show("user", turn.prompt)
            if replies:
                part += actions_of(turn) if turn.answered and turn.actions is not None else ""
                silent = NO_MESSAGE if turn.answered and turn.actions else "No reply was given.\n"
                part += self.show("assistant", turn.text) if turn.answered and turn.text else silent
                part += CUT_SHORT if turn.status == "truncated" else ""
            parts.append(part)
        return parts
