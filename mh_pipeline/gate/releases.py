"""All the checks of a study, each on the generation and the baseline that its rule means."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import duckdb

from ..analysis.results.lineup import why_the_same
from ..errors import MhError, choose_from
from ..plan import make_plan
from ..stages.products import refuse_new_versions
from ..study.model import Study
from ..study.policy import PREVIOUS
from ..warehouse.connect import open_warehouse
from .audit import Audit
from .checks import Check, checks_of
from .figures import FigureCheck
from .labels import AuditLabels, read_audit_labels
from .record import Record
from .results import Result, Undefined, blank


def run_gate(study: Study) -> list[Result]:
    checks = list(checks_of(study))
    try:
        if (state := make_plan(study).publish_state()) != "fresh":
            known = "have not been built" if state == "missing" else "are older than the study or its labels"
            raise MhError(f"The results {known}. Run `mh run` first.")
        refuse_new_versions(study)
        connection = open_warehouse(study.folder)
    except MhError as error:
        return [replace(blank(check), reason=str(error)) for check in checks]
    with connection:
        return Gate(study, connection, checks).results()


class Gate:
    def __init__(
        self,
        study: Study,
        connection: duckdb.DuckDBPyConnection,
        checks: Sequence[Check],
        labels: AuditLabels | None = None,
    ) -> None:
        self.record, self.checks, self._labels = Record(study, connection), checks, labels
        self._passed: dict[tuple[str, str], bool] = {}

    @cached_property
    def labels(self) -> AuditLabels:
        return self._labels or read_audit_labels(self.record.study)

    def results(self) -> list[Result]:
        cases = [self.case(check) for check in self.checks]
        return [case.result(self.labels) if isinstance(case, Audit) else case for case in cases]

    def case(self, check: Check, generation: str | None = None) -> Audit | Result:
        """An audit, which is yet to be held against the labels, or else the result."""
        found = blank(check)
        try:
            found = replace(found, generation=generation or self._latest(check.generation))
            if check.kind == "baseline":
                found = replace(found, baseline=self._baseline(check, found.generation))
                pair = (self.record.lineup[str(name)] for name in (found.generation, found.baseline))
                if why := why_the_same(self.record.study, self.record.connection, check.rule.suite, *pair):
                    raise Undefined(why)
            if check.rule.audit:
                return Audit(self.record, check, found, self.labels.seed(found.suite, found.generation))
        except Undefined as undefined:
            return replace(found, reason=str(undefined))
        return FigureCheck(self.record, check, found, lambda: self.labels).result()

    def _latest(self, name: str) -> str:
        if (found := self.record.lineup.latest(name)) is None:
            raise Undefined(f"There is no generation '{name}' yet. {choose_from(name, self.record.lineup.entries)}")
        return found

    def _earlier(self, suite: str, generation: str) -> list[str]:
        """The waves and releases before it, oldest first."""
        found, among = [generation], self.record.generations(suite)
        while before := self.record.lineup.previous(found[-1], among):
            found.append(before)
        return found[:0:-1]

    def _baseline(self, check: Check, generation: str) -> str:
        if check.rule.baseline != PREVIOUS:
            if (baseline := self._latest(str(check.rule.baseline))) == generation:
                raise Undefined(f"'{generation}' is its own baseline, so there is nothing to compare yet.")
            return baseline
        if not (earlier := self._earlier(check.rule.suite, generation)):
            raise Undefined(f"'{generation}' has no earlier wave or release in this suite to be compared with.")
        # Oldest first, so that each finds those before it decided, however many waves there are.
        return [earlier[0], *(name for name in earlier[1:] if self._has_passed(check.generation, name))][-1]

    def _has_passed(self, gated: str, release: str) -> bool:
        """Whether an earlier release passes every rule that today's must, in the suites that it answered."""
        if (gated, release) not in self._passed:
            self._passed[gated, release] = False
            self._passed[gated, release] = all(
                self._passes(check, release)
                for check in self.checks
                if self.record.lineup.latest(check.generation) == self.record.lineup.latest(gated)
                and release in self.record.generations(check.rule.suite)
                and not (check.kind == "baseline" and self._is_first(check, release))
            )
        return self._passed[gated, release]

    def _is_first(self, check: Check, release: str) -> bool:
        if check.rule.baseline == PREVIOUS:
            return not self._earlier(check.rule.suite, release)
        return self.record.lineup.latest(str(check.rule.baseline)) == release

    def _passes(self, check: Check, release: str) -> bool:
        if check.rule.audit and not any(key.generation == release for key, _ in self.labels.drawn):
            return False
        case = self.case(check, release)
        return (case.outcome(self.labels)[0] if isinstance(case, Audit) else case.outcome) == "pass"
