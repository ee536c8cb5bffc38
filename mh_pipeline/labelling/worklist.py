"""The raters' work: what each has to label or adjudicate, in which order, and the saving of an answer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..gate.labels import AuditLabels
from ..hashing import digest
from ..rating.attach import Target, locate, place, read_store, refs
from ..rating.consensus import is_outvoted
from ..rating.matching import Matcher, answer_of, folded
from ..rating.people import suite_labels
from ..rating.subject import Subject
from ..storage.label_records import Design, Disclosure, Label, Record, Round
from ..storage.labels import append, locked, now, store_path
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric
from ..tables.key import Key
from .auditing import Audits
from .gaps import key_of, open_gaps
from .sampling import drawn
from .shown import unstored

AUDITED: Design = "sample"


@dataclass(frozen=True)
class Task:
    """One response to rate on one rubric."""

    id: str
    subject: Subject
    rubric: Rubric
    criteria: tuple[Criterion, ...]
    round: Round
    design: Design

    @property
    def key(self) -> Key:
        return self.subject.response.key

    @property
    def asks(self) -> tuple[Key, str]:
        return self.key, self.rubric.name

    def target(self, criterion: Criterion) -> Target:
        return Target(self.key, self.rubric.name, criterion.id)

    def asked(self, criterion: Criterion) -> str:
        """The hash of the criterion as it is shown with this response."""
        return criterion.shown_hash(self.subject.response.tags)


class Worklist:
    def __init__(self, study: Study, current: Mapping[Key, Subject], chosen: Sequence[tuple[Suite, Rubric]]) -> None:
        self.study, self.current = study, current
        self.rubrics = {(suite.name, rubric.name): rubric for suite, rubric in chosen}
        self.in_suites = suite_labels(study)
        self.ids: dict[tuple[Key, str], str] = {}
        self.seen: object = "nothing"
        self._audits: tuple[int, Audits] | None = None  # with the number of draws at the time
        self.skipped: dict[tuple[Key, str], Design] = {}  # by imported tables. They stay listed once they are labelled
        self.refresh()

    def refresh(self, *, anew: bool = False) -> None:
        """Take in what other processes have added: imports, draws, another server's labels."""
        if (state := self._file_state()) == self.seen and not anew:
            return
        self.stored = read_store(self.study)
        hashes = {key: subject.content_hash for key, subject in self.current.items()}
        labels = [*self.in_suites, *self.stored.labels]
        self.where = locate(refs(self.stored) | {label.ref for label in self.in_suites}, hashes)
        placed = place(self.study, labels, self.where, self.current, hashes)
        self.labels, self.orphans = placed.labels, placed.orphans
        self.names = Matcher(self.study, (), {label.rater: label.kind for label in labels})
        self.audit_labels = AuditLabels.of(self.stored, self.where, self.labels, hashes)
        designs: dict[tuple[Key, str], Design] = {
            (key, name): "sample" if purpose == "sample" else "queue"
            for suite, name in self.rubrics
            for key, purpose in drawn(self.stored, self.where, suite, name).items()
        }
        if any((label.kind, label.design) == ("human", "unrecorded") for label in labels):
            for row in open_gaps(self.study, self.current, self.rubrics):
                if (row["rater_kind"], row["reason"]) == ("human", "skipped"):
                    self.skipped[key_of(row), row["rubric"]] = "unrecorded"
        self.skipped = {asked: design for asked, design in self.skipped.items() if asked not in designs}
        self.for_audit_only = self.audit_labels.drawn.keys() - designs
        self.drawn = [
            self._task(key, rubric, criteria, "independent", design)
            for (key, name), design in (
                self.skipped | dict.fromkeys(self.audit_labels.drawn, AUDITED) | designs
            ).items()
            if (rubric := self.rubrics.get((key.suite, name)))
            if (criteria := self.current[key].criteria(rubric)) and self.current[key].rated_text(rubric)
        ]
        self.seen = state

    @property
    def audits(self) -> Audits:
        if self._audits is None or self._audits[0] != len(self.stored.audits):
            self._audits = len(self.stored.audits), Audits(self.study, self.audit_labels)
        return self._audits[1]

    def decided_audits(self) -> int:
        return self.audits.count_decided(self.audit_labels) if self.stored.audits else 0

    def all_tasks(self, in_round: Round) -> list[Task]:
        """Those of a decided audit too, so that an answer on its way is still saved."""
        return self.drawn if in_round == "independent" else self._disputes()

    def tasks(self, rater: str, in_round: Round) -> list[Task]:
        """A rubric at a time: the audit in its order, the sample and queue shuffled, then what tables skipped."""
        found, order = self.all_tasks(in_round), dict[tuple[Key, str], int]()
        if self.audit_labels.drawn:
            order = {asked: place for place, asked in enumerate(self.audits.in_order(self.audit_labels))}
            spare = self.for_audit_only - self.audits.needed(self.audit_labels) if in_round == "independent" else ()
            found = [task for task in found if task.asks not in spare or self._is_begun(task, rater)]
        return sorted(
            found,
            key=lambda task: (
                task.rubric.name,
                order.get(task.asks, len(order)),
                task.asks in self.skipped,
                digest([rater.casefold(), task.key]),
            ),
        )

    def _is_begun(self, task: Task, rater: str) -> bool:
        return any(self.answer(task, criterion, rater) for criterion in task.criteria)

    def first_round(self, target: Target) -> list[Label]:
        return [each for each in self.labels.get(target, ()) if each.round == "independent" and each.kind == "human"]

    def adjudicated(self, target: Target) -> Label | None:
        found = [each for each in self.labels.get(target, ()) if each.round == "adjudication" and each.kind == "human"]
        return next((each for each in reversed(found) if not is_outvoted(each)), None)

    def answer(self, task: Task, criterion: Criterion, rater: str) -> Label | None:
        """The rater's own first-round label, or the settled one, whoever gave it."""
        target = task.target(criterion)
        if task.round == "adjudication":
            return self.adjudicated(target)
        return next((x for x in self.labels.get(target, ()) if (x.rater, x.round) == (rater, "independent")), None)

    def is_done(self, task: Task, rater: str) -> bool:
        return all(self.answer(task, each, rater) or self.is_frozen(task, each, rater) for each in task.criteria)

    def is_frozen(self, task: Task, criterion: Criterion, rater: str) -> bool:
        """A first-round label given in sight of the others would make the raters seem to agree more than they did."""
        if task.round != "independent":
            return False
        if self.answer(task, criterion, rater) and self.adjudicated(task.target(criterion)):
            return True
        return bool(self.stored.disclosed) and self._is_disclosed(task, criterion, rater)

    def disclose(self, tasks: Sequence[Task], rater: str) -> None:
        """Note that a rater is about to see the first round's answers to these tasks."""
        records = [
            Disclosure(folded(rater), task.subject.content_hash, tuple(map(task.asked, task.criteria)), now())
            for task in tasks
            if task.round == "adjudication" and not all(self._is_disclosed(task, x, rater) for x in task.criteria)
        ]
        if records:
            with locked(self.study.folder):
                self.refresh()
                self.add(records)

    def save(
        self, task: Task, criterion: Criterion, rater: str, value: str, comment: str, quotes: Sequence[str]
    ) -> None:
        status, read = answer_of(criterion, value)
        text = task.subject.rated_text(task.rubric) or ""
        if any(quote not in text for quote in quotes):
            raise InputError("Evidence must be selected from the text that is rated.")
        label = Label(
            *(task.key, task.subject.content_hash, task.rubric.name, criterion.id),
            criterion_hash=task.asked(criterion),
            rater=rater,
            kind=self.names.kinds.get(rater, "human"),
            round=task.round,
            status=status,
            value=read,
            rationale=comment.strip() or None,
            evidence=tuple(dict.fromkeys(quote for quote in quotes if quote.strip())),
            design=task.design,
            at=now(),
        )
        with locked(self.study.folder):
            self.refresh()
            if self.is_frozen(task, criterion, rater):
                raise InputError("This question has gone to adjudication, so the first round stays as it was.")
            self.add([*unstored(self.stored, [(task.subject, criterion)]), label])
        target = task.target(criterion)
        others = [each for each in self.labels.get(target, ()) if (each.rater, each.round) != (rater, task.round)]
        self.labels[target] = [*others, label]
        self.names.kinds[rater] = label.kind
        if criterion.when or criterion.id in task.rubric.forks:
            self.refresh(anew=True)

    def add(self, records: Sequence[Record]) -> None:
        """The caller holds the lock, and has refreshed under it."""
        append(self.study.folder, records)
        for record in records:
            self.stored.add(record)
        self.seen = self._file_state()

    def _is_disclosed(self, task: Task, criterion: Criterion, rater: str) -> bool:
        return (folded(rater), task.subject.content_hash, task.asked(criterion)) in self.stored.disclosed

    def _task(self, key: Key, rubric: Rubric, criteria: tuple[Criterion, ...], in_round: Round, design: Design) -> Task:
        """Its id says nothing to a rater, and changes with the text or the rubric, so that a stale page cannot save."""
        subject = self.current[key]
        if (key, rubric.name) not in self.ids:
            questions = [each.shown_hash(subject.response.tags) for each in subject.criteria(rubric)]
            self.ids[key, rubric.name] = digest([key, subject.content_hash, rubric.name, questions])[:20]
        return Task(self.ids[key, rubric.name], subject, rubric, criteria, in_round, design)

    def _disputes(self) -> list[Task]:
        disputed: dict[tuple[Key, str], dict[str, Design]] = defaultdict(dict)
        for target, labels in self.labels.items():
            if len(labels) > 1 and (target.key.suite, target.rubric) in self.rubrics:
                first = self.first_round(target)
                if len({label.answer for label in first}) > 1 or any(map(is_outvoted, first)):
                    disputed[target.key, target.rubric][target.criterion] = first[0].design
        tasks = []
        for (key, name), designs in disputed.items():
            rubric = self.rubrics[key.suite, name]
            criteria = tuple(criterion for criterion in rubric.criteria if criterion.id in designs)
            if self.current[key].rated_text(rubric):
                tasks.append(self._task(key, rubric, criteria, "adjudication", designs[criteria[0].id]))
        return tasks

    def _file_state(self) -> object:
        path = store_path(self.study.folder)
        return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None
