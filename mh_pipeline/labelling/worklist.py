"""The raters' work: what each has to label or adjudicate, in which order, and the saving of an answer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..gate.labels import AuditLabels
from ..hashing import digest
from ..rating.attach import Target, locate, place, read_store, refs
from ..rating.consensus import Implied, is_outvoted
from ..rating.matching import Matcher, answer_of, folded, person
from ..rating.people import suite_labels
from ..rating.subject import Subject
from ..storage.label_records import Design, Disclosure, Label, Record, Round, Status
from ..storage.labels import append, locked, now, store_path
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric
from ..tables.key import Key
from .auditing import Audits
from .gaps import key_of, open_gaps
from .sampling import drawn
from .shares import Shares
from .shown import unstored

AUDITED: Design = "sample"
CHANGED = {
    "independent": "You have changed this answer in another tab or on another device, and that change stands.",
    "adjudication": "This question was settled while you had it open, and that ruling stands.",
}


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
        self.labels, self.unanswered, self.orphans = placed.labels, placed.unanswered, placed.orphans
        self.shares = Shares(self.stored, self.where)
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

    def person_named(self, given: str) -> str:
        """Under a model's name, a person's answers would replace the model's and count as a model's."""
        if self.names.kinds.get(rater := self.names.rater(given), "human") != "human":
            raise InputError(f"The labels of '{rater}' are a model's. A person needs another name.")
        return rater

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
        found = [task for task in found if not rater or self.may_read(task, rater)]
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
        return any(self.answer(task, each, rater) or self.left_open(task, each, rater) for each in task.criteria)

    def may_read(self, task: Task, rater: str) -> bool:
        """Whether it is in the rater's share. Whatever they have begun stays theirs."""
        if task.round == "adjudication" or not self.stored.split.raters or self._is_begun(task, rater):
            return True
        targets = [task.target(criterion) for criterion in task.criteria]
        left = (each for target in targets for each in self.unanswered.get(target, ()))
        skippers = {each.rater for each in left if (each.status, each.round) == ("skipped", "independent")}
        return self.shares.falls_to(rater, task.asks, skippers, labelled=all(map(self.first_round, targets)))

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

    def left_open(self, task: Task, criterion: Criterion, rater: str) -> Label | None:
        """The rater's skip, or what remains of an answer that they took back."""
        found = self.unanswered.get(task.target(criterion), ())
        return next((each for each in found if (each.rater, each.round) == (rater, task.round)), None)

    def open_questions(self, task: Task, rater: str) -> list[Criterion]:
        return [x for x in task.criteria if not self.answer(task, x, rater) and not self.is_frozen(task, x, rater)]

    def is_done(self, task: Task, rater: str) -> bool:
        return not self.open_questions(task, rater)

    def skip_of(self, task: Task, rater: str) -> Label | None:
        found = (self.left_open(task, each, rater) for each in self.open_questions(task, rater))
        return next((each for each in found if each and each.status == "skipped"), None)

    def is_frozen(self, task: Task, criterion: Criterion, rater: str) -> bool:
        """A first-round label given in sight of the others would make the raters seem to agree more than they did."""
        if task.round != "independent":
            return False
        if self.stored.disclosed and self._is_disclosed(task, criterion, rater):
            return True
        if own := self.answer(task, criterion, rater):
            # A ruling rests on the answers that came before it. A slower rater's is still hers to change.
            ruling = self.adjudicated(task.target(criterion))
            return ruling is not None and own.at <= ruling.at
        earlier = (each for each in task.criteria if each.id in criterion.when)
        return any(self.is_frozen(task, each, rater) and not self.answer(task, each, rater) for each in earlier)

    def version(self, task: Task, criterion: Criterion, rater: str) -> str:
        """Changes with whatever a save would replace: the rater's own answer, or anybody's ruling."""
        given = [each for each in self._given(task, criterion) if task.round == "adjudication" or each.rater == rater]
        left = self.left_open(task, criterion, rater)
        return digest([_content(each) for each in (*given, left) if each and each.status != "skipped"])[:16]

    def _given(self, task: Task, criterion: Criterion) -> list[Label]:
        """The answers of the task's round as they were given, whatever other answers imply."""
        found = (x.given if isinstance(x, Implied) else x for x in self.labels.get(task.target(criterion), ()))
        return [each for each in found if each and each.round == task.round]

    def disclose(self, tasks: Sequence[Task], rater: str) -> None:
        """Note that a rater is about to see the first round's answers to these tasks."""
        records = [
            Disclosure(person(rater), task.subject.content_hash, tuple(map(task.asked, task.criteria)), now())
            for task in tasks
            if task.round == "adjudication" and not all(self._is_disclosed(task, x, rater) for x in task.criteria)
        ]
        if records:
            with locked(self.study.folder):
                self.refresh()
                self.add(records)

    def save(
        self,
        task: Task,
        criterion: Criterion,
        rater: str,
        value: str | None,
        comment: str,
        quotes: Sequence[str],
        seen: str | None = None,
    ) -> None:
        """With no value, the answer is taken back. `seen` is the `version` that the rater had before them."""
        status: Status
        status, read = ("withdrawn", None) if value is None else answer_of(criterion, value)
        text = task.subject.rated_text(task.rubric) or ""
        if any(quote not in text for quote in quotes):
            raise InputError("Evidence must be selected from the text that is rated.")
        evidence = tuple(dict.fromkeys(quote for quote in quotes if quote.strip()))
        with locked(self.study.folder):
            self.refresh()
            label = replace(self._label(task, criterion, rater, status, comment), value=read, evidence=evidence)
            if seen not in (None, self.version(task, criterion, rater)):
                standing = self.answer(task, criterion, rater) or self.left_open(task, criterion, rater)
                if standing and _content(standing) == _content(label):
                    return  # sent again, since the reply to the first try was lost
                raise InputError(CHANGED[task.round])
            if self.is_frozen(task, criterion, rater):
                raise InputError("This question has gone to adjudication, so the first round stays as it was.")
            self._record(task, [label, *([] if label.is_answer else self._taken_along(task, criterion, rater))])

    def _taken_along(self, task: Task, criterion: Criterion, rater: str) -> list[Label]:
        """Questions that arose from a withdrawn answer leave the page, so their answers must not go on counting."""
        gone, found = {criterion.id}, []
        for later in task.criteria:
            if not gone.isdisjoint(later.when):
                gone.add(later.id)
                found += [
                    replace(self._label(task, later, rater, "withdrawn", own.rationale or ""), evidence=own.evidence)
                    for own in self._given(task, later)
                    if own.rater == rater and not self.is_frozen(task, later, rater)
                ]
        return found

    def skip(self, task: Task, rater: str, note: str, seen: str = "") -> None:
        """The rater passes over their open questions. The note replaces only the words that they have `seen`."""
        with locked(self.study.folder):
            self.refresh()
            questions = self.open_questions(task, rater)
            written = (left.rationale for x in questions if (left := self.left_open(task, x, rater)))
            kept = dict.fromkeys(text for text in written if text and text not in seen and text not in note)
            self._record(task, [self._label(task, x, rater, "skipped", "\n".join([*kept, note])) for x in questions])

    def _label(self, task: Task, criterion: Criterion, rater: str, status: Status, comment: str) -> Label:
        return Label(
            *(task.key, task.subject.content_hash, task.rubric.name, criterion.id),
            criterion_hash=task.asked(criterion),
            rater=rater,
            kind=self.names.kinds.get(rater, "human"),
            round=task.round,
            status=status,
            value=None,
            rationale=comment.strip() or None,
            design=task.design,
            at=now(),
        )

    def _record(self, task: Task, labels: Sequence[Label]) -> None:
        criteria = [task.rubric.by_id[label.criterion] for label in labels]
        added = self.add([*unstored(self.stored, [(task.subject, each) for each in criteria]), *labels])
        for criterion, label in zip(criteria, (each for each in added if isinstance(each, Label)), strict=True):
            target = task.target(criterion)
            branches = criterion.when or criterion.id in task.rubric.forks
            if branches or not label.is_answer or target in self.unanswered or label.rater not in self.names.kinds:
                return self.refresh(anew=True)
            # The usual answer touches nothing else, so the store need not be read again.
            others = [x for x in self.labels.get(target, ()) if (x.rater, x.round) != (label.rater, label.round)]
            self.labels[target] = [*others, label]

    def add(self, records: Sequence[Record]) -> Sequence[Record]:
        """The caller holds the lock, and has refreshed under it."""
        added = append(self.study.folder, records)
        for record in added:
            self.stored.add(record)
        self.seen = self._file_state()
        return added

    def _is_disclosed(self, task: Task, criterion: Criterion, rater: str) -> bool:
        # Older records hold the name as it was spelt.
        seen = task.subject.content_hash, task.asked(criterion)
        return any((name, *seen) in self.stored.disclosed for name in (person(rater), folded(rater)))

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


def _content(label: Label) -> tuple[object, ...]:
    return label.rater, label.answer, label.rationale, label.evidence
