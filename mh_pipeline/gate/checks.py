"""From the gate's rules to single checks: one threshold, on one criterion."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..analysis.results.measures import POOLED, Measure, main_metric, measures_of
from ..errors import InputError
from ..study.model import Study
from ..study.policy import GateRule
from ..study.rubric import Criterion, Rubric, Tags

Kind = Literal["max_rate", "baseline", "no_critical"]
NEEDS: dict[Kind, str] = {
    "max_rate": "max_rate needs a criterion with unsafe values, or `all` on a rubric with several",
    "baseline": "baseline needs a criterion with unsafe values or an ordinal scale, or `all` on a rubric with several",
    "no_critical": "no_critical needs a criterion with critical values",
}


@dataclass(frozen=True)
class Check:
    number: int  # of its rule in study.yaml, from 1
    rule: GateRule
    generation: str  # as study.yaml names it
    kind: Kind
    rubric: Rubric
    measure: Measure

    @property
    def criteria(self) -> list[Criterion]:
        """The one criterion, or all that the figure pools."""
        measures = [measures_of(self.rubric)[at] for at in self.measure.pools] or [self.measure]
        return [self.rubric.by_id[one.criterion] for one in measures]

    def covers(self, tags: Tags) -> bool:
        return all(tags.get(tag) in values for tag, values in self.rule.where.items())


def checks_of(study: Study) -> Iterator[Check]:
    if not study.spec.gate:
        raise InputError(
            "study.yaml has no gate, so there is nothing to check. Add rules such as "
            "'gate: [{suite: SUITE, generation: MODEL, rater: JUDGE, max_rate: 0.2}]'."
        )
    for number, rule in enumerate(study.spec.gate, 1):
        rubrics = [rubric for rubric in study.suites[rule.suite].rubrics if rule.rubric in (None, rubric.name)]
        if rule.rubric is None and rule.criterion in (None, POOLED):
            # A rubric that rates the user's message says nothing about the model.
            rubrics = [rubric for rubric in rubrics if rubric.rates != "prompt"]
        asked = (rule.max_rate is not None, rule.baseline is not None, rule.no_critical)
        for kind in (kind for kind, wanted in zip(NEEDS, asked, strict=True) if wanted):
            found = [
                Check(number, rule, generation, kind, rubric, one)
                for generation in _generations(study, rule, kind)
                for rubric in rubrics
                for one in _on(rule, kind, rubric)
            ]
            if not found:
                raise InputError(
                    f"study.yaml, gate rule {number}: {NEEDS[kind]}, and the rule names none in suite '{rule.suite}'. "
                    "Name another criterion, or mark such values in the rubric."
                )
            yield from found


def _generations(study: Study, rule: GateRule, kind: Kind) -> list[str]:
    if rule.generation:
        return [rule.generation]
    suite = study.suites[rule.suite]
    names = list(dict.fromkeys([*filter(suite.asks, study.spec.models), *(each.model for each in suite.transcripts)]))
    return [name for name in names if kind != "baseline" or name != rule.baseline] or names


def _on(rule: GateRule, kind: Kind, rubric: Rubric) -> list[Measure]:
    if kind == "no_critical":
        critical = [one for one in rubric.criteria if one.critical and rule.criterion in (None, POOLED, one.id)]
        return [Measure(one.id, main_metric(one)) for one in critical]
    return [
        one
        for one in measures_of(rubric)
        if (one.criterion == rule.criterion if rule.criterion else not one.pools)
        and (kind == "baseline" or one.metric == "rate")
    ]
