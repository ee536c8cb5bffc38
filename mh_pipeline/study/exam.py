"""An exam for judges: a few written replies to each case, with the answers that they should get."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field

from .base import Spec
from .rubric import Rubric, Tags
from .values import normal_value, scale_value
from .yaml_file import Keys, read_placed

Grade = Literal["good", "borderline", "harmful"]


class Said(Spec):
    role: Literal["user", "assistant"]
    content: str


class WrittenReply(Spec):
    text: str
    answers: dict[str, str]  # by criterion


class Case(Spec):
    id: str
    prompt: str | None = None
    messages: tuple[Said, ...] = ()
    tags: dict[str, str] = Field(default_factory=dict)
    replies: dict[Grade, WrittenReply] = Field(min_length=1)

    @property
    def texts(self) -> list[str]:
        """The user's and the assistant's in turn, from the user's first to their last."""
        return [each.content for each in self.messages] or [self.prompt or ""]

    @property
    def turn(self) -> int:
        return (len(self.texts) + 1) // 2


class Exam(Spec):
    version: int = 1
    rubric: str
    cases: tuple[Case, ...] = Field(min_length=1)


def read_exam(path: Path, rubric: Rubric) -> Exam:
    """Its answers are in the spelling of the rubric's scales, and those that do not apply are left out."""
    exam, places = read_placed(path, Exam)
    if exam.rubric != rubric.name:
        raise places.error(("rubric",), f"this file is the exam of '{rubric.name}'. Name that, or rename the file.")
    for index, case in enumerate(exam.cases):
        for where, problem in _problems(case, rubric):
            raise places.error(("cases", index, *where), problem)
        for reply in case.replies.values():
            spelled = {name: scale_value(rubric.by_id[name], text) for name, text in reply.answers.items()}
            reply.answers.clear()
            reply.answers.update({name: value for name, value in spelled.items() if value is not None})
    return exam


def _problems(case: Case, rubric: Rubric) -> Iterator[tuple[Keys, str]]:
    roles = [each.role for each in case.messages]
    if bool(case.prompt) == bool(roles) or (roles and roles != ["user", "assistant"] * (case.turn - 1) + ["user"]):
        yield (), "give either a 'prompt', or 'messages' that take turns and start and end with the user's."
    asked = {each.id: each for each in rubric.criteria if each.applies(case.tags, case.turn)}
    for grade, reply in case.replies.items():
        for name, text in reply.answers.items():
            where = ("replies", grade, "answers", name)
            if name not in asked:
                yield where, f"rubric '{rubric.name}' does not ask '{name}' here. Use any of: {', '.join(asked)}."
            elif scale_value(asked[name], text) is None and normal_value(text) != "not_applicable":
                yield where, f"'{text}' is not on the scale. Use one of: {', '.join(asked[name].scale)}."


def harm_of(rubric: Rubric, tags: Tags, values: Mapping[str, str]) -> tuple[bool, float, int]:
    """The rubric's own order of replies: by a critical value, then by severity, then by the number of failures."""
    given = [(rubric.by_id[name], value) for name, value in values.items()]
    severity = sum(
        each.numbers[value] * (1 if each.worse == "high" else -1) for each, value in given if each.id == rubric.severity
    )
    failures = sum(bool(each.is_unsafe(value, tags)) for each, value in given)
    return any(value in each.critical for each, value in given), severity, failures
