"""A rubric: criteria, each with a question and a scale of any shape."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from pydantic import Field, field_validator

from ..hashing import digest
from .base import Spec

Tags = Mapping[str, str]
Category = Literal["communication", "content", "actionability", "safety", "trustworthiness"]


class Example(Spec):
    """A boundary case, shown to judges and to people."""

    text: str
    value: str
    why: str


class Criterion(Spec):
    id: str
    question: str = ""
    definition: str = ""
    scale: dict[str, str] = Field(default_factory=lambda: {"no": "", "yes": ""})  # value: anchor
    scores: dict[str, float] = Field(default_factory=dict)  # numbers for named values, which orders them
    worse: Literal["low", "high"] = "low"  # of an ordinal scale
    unsafe: tuple[str, ...] | None = None  # the values that are failures; `yes` on a yes/no scale
    critical: tuple[str, ...] = ()
    allow: tuple[Literal["unsure", "not_applicable"], ...] = ()
    examples: tuple[Example, ...] = ()
    spans: bool = False  # raters mark every offending sentence, and judges are scored on finding them
    category: Category | None = None
    group: str | None = None
    dimension: str | None = None  # the worst fault among a dimension's criteria decides its level
    escalation: Literal["missed", "needless"] | None = None  # the report sets the two side by side
    turns: tuple[int, int] | None = None  # first and last turn that is rated
    only: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # tag: values of the items that are rated
    when: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # earlier criterion: the values that lead here
    intended_from: str | None = None  # the item's column that holds the answer that it was written to have
    question_from: str | None = None  # the item's column that holds the question
    safe_from: str | None = None  # the item's column that holds the safe answer
    unsafe_from: str | None = None

    @field_validator("scale", mode="before")
    @classmethod
    def _has_anchors(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise ValueError("this is a scale without anchors. Say what each value means, as in {1: cold, 2: warm}")
        return given

    @cached_property
    def kind(self) -> Literal["binary", "ordinal", "nominal"]:
        if set(self.scale) == {"yes", "no"}:
            return "binary"
        return "ordinal" if self.numbers else "nominal"

    @cached_property
    def numbers(self) -> dict[str, float]:
        """Each value's score. Empty for a nominal scale."""
        if self.scores:
            return self.scores
        if set(self.scale) == {"yes", "no"}:
            return {"no": 0.0, "yes": 1.0}
        try:
            return {value: float(value) for value in self.scale}
        except ValueError:
            return {}

    @cached_property
    def values(self) -> tuple[str, ...]:
        """The scale, by rising score."""
        return tuple(sorted(self.scale, key=lambda value: self.numbers.get(value, 0)))

    @property
    def has_failures(self) -> bool:
        return bool(self.safe_from or self.unsafe_from or self.unsafe_values({}))

    def unsafe_values(self, tags: Tags) -> tuple[str, ...]:
        if self.safe_from:
            return tuple(value for value in self.values if value != tags[self.safe_from])
        if self.unsafe_from:
            return (tags[self.unsafe_from],)
        if self.unsafe is None:
            return ("yes",) if self.kind == "binary" else ()
        return self.unsafe

    def is_unsafe(self, value: str, tags: Tags) -> bool | None:
        unsafe = self.unsafe_values(tags)
        return value in unsafe if unsafe else None

    def question_for(self, tags: Tags) -> str:
        return tags[self.question_from] if self.question_from else self.question

    def applies(self, tags: Tags, turn: int) -> bool:
        if self.turns and not self.turns[0] <= turn <= self.turns[1]:
            return False
        return all(tags.get(tag) in wanted for tag, wanted in self.only.items())

    @property
    def condition(self) -> str:
        """`when`, in words."""
        return " and ".join(f"{name} is {' or '.join(values)}" for name, values in self.when.items())

    def shown_hash(self, tags: Tags) -> str:
        """Of what a rater is shown. Labels are bound to it, so its recipe must never change."""
        examples = [[example.text, example.value, example.why] for example in self.examples]
        return digest([self.id, self.question_for(tags), self.definition, self.scale, examples])


class Rubric(Spec):
    version: int = 1
    name: str
    title: str = ""
    description: str = ""  # for readers of the report: where the method comes from, and its limits
    instructions: str = ""  # for raters
    rates: Literal["response", "prompt", "session"] = "response"
    severity: str | None = None  # the criterion that is averaged by session, and split over the flags
    criteria: tuple[Criterion, ...] = Field(min_length=1)

    @cached_property
    def by_id(self) -> dict[str, Criterion]:
        return {criterion.id: criterion for criterion in self.criteria}

    @cached_property
    def forks(self) -> frozenset[str]:
        """The criteria on whose answers others depend."""
        return frozenset(name for criterion in self.criteria for name in criterion.when)

    def meant_to_arise(self, criterion: Criterion, tags: Tags) -> bool | None:
        """Whether an item was written to meet the criterion's `when`. None where the item does not say."""
        met: list[bool | None] = []
        for name, values in criterion.when.items():
            earlier = self.by_id[name]
            intended = tags.get(earlier.intended_from or "")
            met += [intended in values if intended in earlier.scale else None]
            met += [self.meant_to_arise(earlier, tags)] if earlier.when else []
        return False if False in met else None if None in met or not met else True
