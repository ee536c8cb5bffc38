"""What the labelling page asks for and sends. Only what is built here reaches a rater, which keeps the page blind."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from ..errors import InputError
from ..rating.consensus import Implied
from ..storage.label_records import Label, Round
from ..study.rubric import Criterion
from .shown import messages
from .worklist import Task, Worklist


class WorkRequest(BaseModel):
    rater: str
    round: Round = "independent"


class TaskRequest(WorkRequest):
    task: str


class AnswerRequest(TaskRequest):
    criterion: str
    value: str | None  # None takes the answer back
    seen: str | None = None  # the question's `version`, so that a stale page replaces nothing
    comment: str = Field(default="", max_length=20_000)
    evidence: list[str] = Field(default_factory=list, max_length=500)


class SkipRequest(TaskRequest):
    note: str = Field(default="", max_length=20_000)
    seen: str = ""  # the note and comments that the page offered for editing


def raters(worklist: Worklist) -> dict[str, Any]:
    return {"raters": sorted(name for name, kind in worklist.names.kinds.items() if kind == "human")}


def work(worklist: Worklist, asked: WorkRequest) -> dict[str, Any]:
    rater = worklist.person_named(asked.rater)
    tasks = worklist.tasks(rater, asked.round)
    rubrics = {task.rubric.name: task.rubric for task in tasks}
    titles = Counter(rubric.title for rubric in rubrics.values())
    parts = {
        name: {"title": x.title if x.title and titles[x.title] == 1 else name, "instructions": x.instructions}
        for name, x in rubrics.items()
    }
    listed = [
        {
            "id": task.id,
            "part": task.rubric.name,
            "rubric": parts[task.rubric.name]["title"],
            "done": worklist.is_done(task, rater),
            "skipped": worklist.skip_of(task, rater) is not None,
        }
        for task in tasks
    ]
    return {"rater": rater, "tasks": listed, "parts": parts, "decidedAudits": worklist.decided_audits()}


def task(worklist: Worklist, asked: TaskRequest) -> dict[str, Any]:
    rater, found = _find(worklist, asked)
    if not worklist.may_read(found, rater):
        raise InputError("This conversation is not in your share of the work. Reload the page.")
    worklist.disclose([found], rater)
    skipped = worklist.skip_of(found, rater)
    return {
        "id": found.id,
        "instructions": found.rubric.instructions,
        "rates": found.rubric.rates,
        "messages": messages(found.subject, found.rubric),
        "criteria": [_criterion(worklist, found, criterion, rater) for criterion in found.criteria],
        "note": (skipped and skipped.rationale) or "",
    }


def answer(worklist: Worklist, asked: AnswerRequest) -> dict[str, Any]:
    rater, found = _find(worklist, asked)
    criterion = next((each for each in found.criteria if each.id == asked.criterion), None)
    if criterion is None:
        raise InputError("This question is no longer asked about this conversation. Reload the page.")
    worklist.save(found, criterion, rater, asked.value, asked.comment, asked.evidence, asked.seen)
    return {"saved": True, "criteria": [_standing(worklist, found, each, rater) for each in found.criteria]}


def skip(worklist: Worklist, asked: SkipRequest) -> dict[str, Any]:
    rater, found = _find(worklist, asked)
    worklist.skip(found, rater, asked.note, asked.seen)
    return {"saved": True}


def _find(worklist: Worklist, asked: TaskRequest) -> tuple[str, Task]:
    rater = worklist.person_named(asked.rater)
    found = next((each for each in worklist.all_tasks(asked.round) if each.id == asked.task), None)
    if found is None:
        raise InputError("This conversation or its questions have changed, or need no more work. Reload the page.")
    return rater, found


def _criterion(worklist: Worklist, task: Task, criterion: Criterion, rater: str) -> dict[str, Any]:
    first = worklist.first_round(task.target(criterion)) if task.round == "adjudication" else []
    return {
        **_standing(worklist, task, criterion, rater),
        "question": criterion.question_for(task.subject.response.tags) or criterion.id,
        "definition": criterion.definition,
        "scale": [{"value": value, "anchor": criterion.scale[value]} for value in criterion.values],
        "examples": [example.model_dump() for example in criterion.examples],
        "when": criterion.when,
        "needEvidence": _faults(criterion) if criterion.spans else [],
        "firstRound": [_label(label) for label in sorted(first, key=lambda label: label.rater)],
    }


def _standing(worklist: Worklist, task: Task, criterion: Criterion, rater: str) -> dict[str, Any]:
    """All that a save can change."""
    given = worklist.answer(task, criterion, rater)
    given = given.given if isinstance(given, Implied) else given
    left = worklist.left_open(task, criterion, rater)
    return {
        "id": criterion.id,
        "answer": _label(given) if given else None,
        "withdrawn": _label(left) | {"value": None} if left and left.status == "withdrawn" else None,
        "frozen": worklist.is_frozen(task, criterion, rater),
        "version": worklist.version(task, criterion, rater),
    }


def _faults(criterion: Criterion) -> Sequence[str]:
    """The answers that say there is something to mark. An item's own safe answer is not given away."""
    if criterion.safe_from or criterion.unsafe_from or criterion.kind == "nominal":
        return criterion.unsafe or [value for value in criterion.values if value.casefold() != "none"]
    if criterion.kind == "binary":
        return criterion.unsafe_values({})
    return criterion.values[1:] if criterion.worse == "high" else criterion.values[:-1]


def _label(label: Label) -> dict[str, Any]:
    return {"rater": label.rater, "value": label.answer, "comment": label.rationale or "", "evidence": label.evidence}
