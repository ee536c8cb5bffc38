"""What a check comes to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .checks import Check

Outcome = Literal["pass", "fail", "inconclusive"]
EXIT_STATUS: dict[Outcome, int] = {"pass": 0, "fail": 1, "inconclusive": 3}


REMOVED = (
    "Responses that people found to fail were then edited or deleted, and with them it would be over the limit. "
    "Undo that, or give the changed responses a new model name."
)


class Undefined(Exception):
    """There is nothing to hold against the limit. The message says why."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """One check. For `baseline` the figures say how much worse the generation is; for `no_critical`, how many."""

    outcome: Outcome = "inconclusive"
    rule: int
    check: str
    suite: str
    rubric: str
    criterion: str
    metric: str
    generation: str
    baseline: str | None = None
    rater: str
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    limit: float
    coverage: float | None = None
    reason: str = ""
    where: str | None = None
    audit: bool = False
    rests_on: str | None = None
    labels: int | None = None  # responses that people have labelled
    more_labels: int | None = None  # about how many more an undecided audit needs
    caution: str | None = None  # what a pass does not cover

    @property
    def on_judges_word(self) -> bool:
        return self.outcome == "pass" and not self.labels


def blank(check: Check) -> Result:
    rule, measure = check.rule, check.measure
    limits = {"max_rate": rule.max_rate, "baseline": rule.tolerance * (measure.most - measure.least)}
    metrics = {"max_rate": "corrected_rate" if rule.corrected else "rate", "no_critical": "count"}
    return Result(
        rule=check.number,
        check=check.kind,
        suite=rule.suite,
        rubric=check.rubric.name,
        criterion=measure.criterion,
        metric=metrics.get(check.kind, measure.metric),
        generation=check.generation,
        baseline=rule.baseline if check.kind == "baseline" else None,
        rater=rule.rater,
        limit=limits.get(check.kind) or 0.0,
        where="; ".join(f"{tag}: {', '.join(values)}" for tag, values in rule.where.items()) or None,
        audit=rule.audit,
    )


def overall(results: Sequence[Result]) -> Outcome:
    outcomes = {result.outcome for result in results}
    return "fail" if "fail" in outcomes else "pass" if outcomes == {"pass"} else "inconclusive"


def shown(figure: float, metric: str, sign: str = "") -> str:
    return f"{figure:{sign}.2f}" if metric == "mean" else f"{figure:{sign}.1%}"


def counted(many: int, noun: str) -> str:
    return f"{many:,} {noun}{'s' * (many != 1)}"
