"""A study's audits while people label: which responses they wait for, and drawing the next ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..gate.audit import Audit, Step
from ..gate.checks import checks_of
from ..gate.labels import AuditLabels
from ..gate.releases import Gate
from ..gate.results import Result
from ..hashing import digest
from ..storage.label_records import AuditDraw
from ..storage.labels import now
from ..study.model import Study
from ..tables.key import Key
from ..warehouse.connect import open_warehouse

Asked = tuple[Key, str]  # a response, and the rubric to label it on
FEWEST_DRAWN, MOST_DRAWN = 10, 50  # where no size is given


class Audits:
    def __init__(self, study: Study, labels: AuditLabels) -> None:
        self.cases: list[Audit | Result] = []
        if any(rule.audit for rule in study.spec.gate) and study.folder.warehouse.exists():
            with open_warehouse(study.folder) as connection:
                gate = Gate(study, connection, list(checks_of(study)), labels)
                self.cases = [gate.case(check) for check in gate.checks if check.rule.audit]
        self.audits = [case for case in self.cases if isinstance(case, Audit)]

    def results(self, labels: AuditLabels) -> list[Result]:
        return [case.result(labels) if isinstance(case, Audit) else case for case in self.cases]

    def undecided(self, labels: AuditLabels) -> list[Audit]:
        return [audit for audit in self.audits if audit.outcome(labels)[0] == "inconclusive"]

    def count_decided(self, labels: AuditLabels) -> int:
        """Of generations, since a rater's work on one ends only when all of its rules are decided."""
        return len(_by_generation(self.audits)) - len(_by_generation(self.undecided(labels)))

    def in_order(self, labels: AuditLabels) -> list[Asked]:
        """The drawn responses. Generations are mixed, so that a rater cannot tell them apart by their place."""
        asked = (each for audit, step in _merged(self.audits) for each in _asked(audit, step))
        return list(dict.fromkeys([*(each for each in asked if each in labels.drawn), *labels.drawn]))

    def needed(self, labels: AuditLabels) -> set[Asked]:
        """The responses of undecided audits, labelled or not: a second rater may label them too."""
        return {each for audit in self.undecided(labels) for step in audit.steps for each in _asked(audit, step)}

    def awaiting(self, labels: AuditLabels) -> list[Asked]:
        wanted = {(key, audit.rubric) for audit in self.undecided(labels) for key in audit.awaiting(labels)}
        return [each for each in self.in_order(labels) if each in wanted]

    def draws(self, labels: AuditLabels, size: int | None) -> Iterator[AuditDraw]:
        """`size` more unlabelled responses of each undecided generation, or else enough for about what it needs."""
        for (suite, generation), audits in _by_generation(self.undecided(labels)).items():
            wanted = _top_up(audits, labels) if size is None else size
            chosen: dict[Asked, None] = {}
            places: set[Key] = set()
            for audit, step in _merged(audits) if wanted else ():
                new = [each for each in _asked(audit, step) if each not in labels.drawn and each[0] in labels.hashes]
                if new and any(audit.is_open(reply, labels) for reply in step.replies):
                    if len(places) == wanted and step.replies[0].key not in places:
                        break
                    places.add(step.replies[0].key)
                chosen |= dict.fromkeys(new)
            for rubric in dict.fromkeys(rubric for _, rubric in chosen):
                refs = tuple((key, labels.hashes[key]) for key, name in chosen if name == rubric)
                whole = all(audit.covers_all for audit in audits if audit.rubric == rubric)
                yield AuditDraw(suite, rubric, generation, audits[0].seed, refs, whole, now())


def _by_generation(audits: Iterable[Audit]) -> dict[tuple[str, str], list[Audit]]:
    found = defaultdict(list)
    for audit in audits:
        found[audit.found.suite, audit.found.generation].append(audit)
    return found


def _merged(audits: Iterable[Audit]) -> list[tuple[Audit, Step]]:
    steps = [(audit, step) for audit in audits for step in audit.steps]
    return sorted(steps, key=lambda each: (each[1].round, each[1].rank))


def _asked(audit: Audit, step: Step) -> list[Asked]:
    """Either of a pair may come first."""
    keys = [reply.key for reply in step.replies if reply.readable]
    return [(key, audit.rubric) for key in (sorted(keys, key=digest) if keys[1:] else keys)]


def _top_up(audits: Sequence[Audit], labels: AuditLabels) -> int:
    short = 0
    for audit in audits:
        needed = audit.result(labels).more_labels or MOST_DRAWN
        sides, waiting = len(audit.steps[0].replies), audit.awaiting(labels)
        # A response that was answered `unsure` may never be settled, so it does not hold back the next draw.
        fresh = sum(not audit.is_answered(key, labels) for key in waiting)
        short = max(short, min(max(needed // sides, FEWEST_DRAWN), MOST_DRAWN) - fresh // sides)
    return short
