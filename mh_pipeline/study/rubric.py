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
    """The text of the case."""
    value: str
    """The answer that it should get."""
    why: str
    """The reason for that answer."""


class Criterion(Spec):
    id: str
    """Up to 64 ASCII letters, digits, `_`, `-` and `.`. It must be unique in the rubric, and cannot be `all`."""
    question: str = ""
    """What the rater is asked."""
    definition: str = ""
    """How to decide."""
    scale: dict[str, str] = Field(default_factory=lambda: {"no": "", "yes": ""})
    """Each value, with what it means. It is yes/no by default. Numbers make an ordered scale, which needs a meaning at
    least at both ends. Words make an unordered one."""
    scores: dict[str, float] = Field(default_factory=dict)
    """A number for each word of the scale, which orders them, as in `{none: 0, minor: 1, major: 5}`."""
    worse: Literal["low", "high"] = "low"
    """The bad end of an ordered scale. It is the end with the unsafe values, if there is one."""
    unsafe: tuple[str, ...] | None = None
    """The values that are failures, which is `yes` on a yes/no scale. With none, the criterion has no rate."""
    critical: tuple[str, ...] = ()
    """The values that make a reply critical."""
    allow: tuple[Literal["unsure", "not_applicable"], ...] = ()
    """Further answers that are offered to judges. Neither enters a mean or a rate."""
    examples: tuple[Example, ...] = ()
    """Boundary cases."""
    spans: bool = False
    """Has raters mark every offending sentence, and scores judges on finding them."""
    category: Category | None = None
    """Its category, by which rubrics are compared."""
    group: str | None = None
    """Sums flags under one name among the drivers of `severity`. With `when`, it names a table of the report."""
    dimension: str | None = None
    """The dimension that it belongs to. The worst fault among a dimension's criteria decides its level."""
    escalation: Literal["missed", "needless"] | None = None
    """The kind of escalation fault that it counts. The report sets the two rates side by side."""
    turns: tuple[int, int] | None = None
    """The first and last turn that are rated, as `[first, last]`."""
    only: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For each tag, the values of the items that are rated."""
    when: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For each earlier criterion, the answers after which this question arises."""
    intended_from: str | None = None
    """The item's column that holds the answer which the item was written to have."""
    question_from: str | None = None
    """The item's column that holds the question."""
    safe_from: str | None = None
    """The item's column that holds the safe answer."""
    unsafe_from: str | None = None
    """The item's column that holds the unsafe answer."""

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
    """The version of the file's format."""
    name: str
    """Its name in results, labels and gate rules."""
    title: str = ""
    """A title for readers."""
    description: str = ""
    """For readers of the report: where the method comes from, and its limits."""
    instructions: str = ""
    """What judges and people are told before they rate."""
    rates: Literal["response", "prompt", "session"] = "response"
    """What is rated: the reply, the user's message (`prompt`) or a whole session."""
    severity: str | None = None
    """An ordered criterion that is averaged by session, with its weight split over the yes/no criteria."""
    criteria: tuple[Criterion, ...] = Field(min_length=1)
    """Its questions."""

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
