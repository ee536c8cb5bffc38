"""What a study holds its results against: the release gate, judge drift and published scores."""

from typing import Self

from pydantic import Field, model_validator

from .base import Spec

PREVIOUS = "previous"


class GateRule(Spec):
    """Without `generation`, `criterion` or `rubric`, the rule must hold on each one that it can apply to."""

    suite: str
    """The suite that the rule is about."""
    criterion: str | None = None
    """One criterion, or `all` for the pooled figure."""
    rubric: str | None = None
    """One of the suite's rubrics."""
    generation: str | None = None
    """One generation. The name of a resampled model means its latest wave."""
    rater: str = "consensus"
    """The judge, jury or `consensus` that decides, which must be given without `audit`. In an audit, the judge that may
    shorten it."""
    audit: bool = False
    """Has people decide the rule, by labelling responses in a random order."""
    where: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Narrows the rule to the items with these tags, as in `{language: [es]}`."""
    max_rate: float | None = Field(default=None, ge=0, le=1)
    """The highest failure rate that is allowed, as `0.2` or `20%`."""
    corrected: bool = False
    """Holds the corrected rate against `max_rate`."""
    baseline: str | None = None
    """The generation that it must not be worse than, or `previous` for the latest release that passed."""
    tolerance: float = Field(default=0.05, ge=0, le=1)
    """How much worse than the baseline it may be, as a share of the scale."""
    no_critical: bool = False
    """Allows no critical reply."""
    min_coverage: float = Field(default=0.95, ge=0, le=1)
    """If a smaller share is rated, the rule cannot pass."""
    fail_unvalidated: bool = False
    """Lets a judge that is not validated fail the gate. It can never pass it."""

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
    """How many responses each LLM judge rates again in every wave."""


class Published(Spec):
    """A table of published scores (`model`, `criterion`, `score`) to reproduce."""

    file: str
    """The table's file."""
    suite: str
    """The suite that should reproduce it."""
    rubric: str
    """The rubric that the scores are on."""
