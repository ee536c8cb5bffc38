"""What a study holds its results against: the release gate, judge drift and published scores."""

from typing import Self

from pydantic import Field, model_validator

from .base import Spec

PREVIOUS = "previous"


class GateRule(Spec):
    """Without `generation`, `criterion` or `rubric`, the rule must hold on each one that it can apply to."""

    suite: str
    criterion: str | None = None  # `all` is the pooled figure
    rubric: str | None = None
    generation: str | None = None  # an alias names its latest wave
    rater: str = "consensus"  # in an audit, the judge or jury whose verdicts may shorten it
    audit: bool = False  # people's labels of responses in a random order decide
    where: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # tag: values of the items that the rule is about
    max_rate: float | None = Field(default=None, ge=0, le=1)
    corrected: bool = False  # hold `corrected_rate` against `max_rate`
    baseline: str | None = None  # a generation, or `previous`
    tolerance: float = Field(default=0.05, ge=0, le=1)  # how much worse than the baseline, as a share of the scale
    no_critical: bool = False
    min_coverage: float = Field(default=0.95, ge=0, le=1)
    fail_unvalidated: bool = False  # lets an unvalidated judge fail the gate; it can never pass it

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if self.max_rate is None and self.baseline is None and not self.no_critical:
            raise ValueError("this gate rule checks nothing. Give it max_rate, baseline or no_critical")
        if self.audit and self.no_critical:
            raise ValueError("an audit decides max_rate and baseline. Put no_critical in a rule of its own")
        if self.audit and (self.corrected or self.fail_unvalidated):
            raise ValueError(
                "people's labels decide an audit, so corrected and fail_unvalidated do not apply. Remove them"
            )
        if not self.audit and "rater" not in self.model_fields_set:
            raise ValueError("this gate rule does not say who decides it. Give it 'audit: true', or a rater")
        if self.corrected and self.max_rate is None:
            raise ValueError("corrected applies to max_rate. Give max_rate too")
        if "tolerance" in self.model_fields_set and self.baseline is None:
            raise ValueError("tolerance applies to baseline. Give baseline too")
        return self


class Drift(Spec):
    responses: int = Field(default=20, ge=0)


class Published(Spec):
    """A table of published scores (`model`, `criterion`, `score`) to reproduce."""

    file: str
    suite: str
    rubric: str
