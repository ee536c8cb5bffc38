"""The work of `mh audit`."""

from dataclasses import dataclass, field, replace

from ..errors import InputError
from ..gate.checks import checks_of
from ..gate.results import Result, blank, counted
from ..gate.sizes import items_in_suite, size_needed
from ..rating.frames import new_batches
from ..storage.labels import locked
from ..study.model import Study
from ..tables.key import Key
from ..warehouse.connect import open_warehouse
from .sampling import blocks, current_subjects
from .worklist import Worklist


@dataclass(frozen=True)
class AuditProgress:
    results: list[Result]
    next_step: str
    drawn: int = 0
    awaiting: list[Key] = field(default_factory=list)


def advance_audits(study: Study, size: int | None) -> AuditProgress:
    if not any(rule.audit for rule in study.spec.gate):
        raise InputError(
            "study.yaml has no audited rule. Add one, such as "
            "'gate: [{suite: SUITE, criterion: CRITERION, generation: MODEL, max_rate: 0.1, audit: true}]'."
        )
    checks = [check for check in checks_of(study) if check.rule.audit]
    current = current_subjects(study)
    if not current or set(current) != _published(study):
        results = [replace(blank(check), reason=size_needed(check, items_in_suite(study, check))) for check in checks]
        return AuditProgress(results, "Run `mh run` first: an audit draws from the responses of a finished run.")
    worklist, draws = Worklist(study, current, blocks(study)), []
    if size != 0:
        with locked(study.folder):
            worklist.refresh()
            draws = list(worklist.audits.draws(worklist.audit_labels, size))
            batches = new_batches(worklist.stored, current, (key for draw in draws for key, _ in draw.responses))
            worklist.add([*batches, *draws])
        worklist.refresh(anew=True)
    results = worklist.audits.results(worklist.audit_labels)
    awaiting = list(dict.fromkeys(key for key, _ in worklist.audits.awaiting(worklist.audit_labels)))
    if awaiting:
        next_step = (
            f"Waiting for a label: {counted(len(awaiting), 'response')}. Raters use `mh labels serve` or a pack from "
            "`mh labels export`. Run `mh audit` again whenever you like."
        )
    elif all(result.outcome != "inconclusive" for result in results):
        next_step = "Every audit is decided. `mh run` brings that to the report and to `mh gate`."
    else:
        next_step = "No response is waiting for a label."
    return AuditProgress(results, next_step, len({ref for draw in draws for ref in draw.responses}), awaiting)


def _published(study: Study) -> set[Key]:
    if not study.folder.warehouse.exists():
        return set()
    with open_warehouse(study.folder) as connection:
        return {Key(*row) for row in connection.execute(f"select {', '.join(Key._fields)} from responses").fetchall()}
