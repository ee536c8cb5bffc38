"""One rater's answer on one criterion, and the row that it becomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..dialogue.records import Response
from ..llm.request import Reply
from ..study.rubric import Criterion


@dataclass(frozen=True, slots=True)
class Answer:
    status: str
    value: str | None = None
    rationale: str | None = None
    evidence: tuple[str, ...] = ()
    invented_quotes: int = 0


@dataclass(frozen=True)
class Verdict:
    """A rater's answers on one response, by criterion."""

    answers: Mapping[str, Answer]
    call_key: str | None = None
    reply: Reply | None = None
    basis: str | None = None

    @classmethod
    def without_values(cls, criteria: Sequence[Criterion], status: str, reason: str | None) -> "Verdict":
        return cls(dict.fromkeys((criterion.id for criterion in criteria), Answer(status, rationale=reason)))


@dataclass(frozen=True, slots=True)
class WorkedExample:
    """The settled labels of one calibration response, for a judge to learn from."""

    suite: str
    item: str
    rubric: str
    prompt: str
    response: str
    tags: Mapping[str, str]
    answers: Mapping[str, Answer]  # by criterion


def rating_row(
    response: Response, rubric: str, criterion: Criterion, rater: str, kind: str, answer: Answer
) -> dict[str, Any]:
    """The columns that every table of ratings shares."""
    value = answer.value if answer.status == "ok" else None
    return {
        "suite": response.suite,
        "item": response.item,
        "generation": response.generation,
        "sample": response.sample,
        "session": response.session,
        "turn": response.turn,
        "rubric": rubric,
        "criterion": criterion.id,
        "rater": rater,
        "rater_kind": kind,
        "value": value,
        "score": None if value is None else criterion.numbers.get(value),
        "unsafe": None if value is None else criterion.is_unsafe(value, response.tags),
        "status": answer.status,
        "rationale": answer.rationale,
        "evidence": answer.evidence,
    }
