"""Which of today's responses each stored label belongs to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..storage.label_records import Label, Ref, Stored
from ..storage.labels import read_labels
from ..study.model import Study
from ..tables.key import Key
from .consensus import with_implied
from .matching import folded
from .subject import Subject


class Target(NamedTuple):
    """One question about one response."""

    key: Key
    rubric: str
    criterion: str


@dataclass
class Placed:
    """Each target's standing labels, oldest first, and the labels that have no target, with the reason."""

    labels: dict[Target, list[Label]] = field(default_factory=dict)
    unanswered: dict[Target, list[Label]] = field(default_factory=dict)  # skipped or withdrawn, and so no labels
    orphans: list[tuple[Label, str]] = field(default_factory=list)


def read_store(study: Study) -> Stored:
    """The store, with a renamed rubric's draws under its new name, since its labels follow it and need weights."""
    stored = read_labels(study.folder)
    asked = {(each.rubric, each.criterion) for each in stored.labels if each.rubric not in study.rubrics}
    shared = Counter((old, new.name) for old, name in asked for new in study.rubrics.values() if name in new.by_id)
    names = dict(sorted(shared, key=lambda pair: (shared[pair], pair)))
    stored.strata = [replace(each, rubric=names.get(each.rubric, each.rubric)) for each in stored.strata]
    stored.draws = [replace(each, rubric=names.get(each.rubric, each.rubric)) for each in stored.draws]
    stored.audits = [replace(each, rubric=names.get(each.rubric, each.rubric)) for each in stored.audits]
    stored.blanks = [replace(each, rubric=names.get(each.rubric, each.rubric)) for each in stored.blanks]
    # Two stores that were merged may spell one rater in two ways.
    spellings: dict[str, str] = {}
    stored.labels = [
        each
        if (rater := spellings.setdefault(folded(each.rater), each.rater)) == each.rater
        else replace(each, rater=rater)
        for each in stored.labels
    ]
    return stored


def refs(stored: Stored) -> set[Ref]:
    found = {label.ref for label in stored.labels}
    found.update(ref for stratum in stored.strata for ref in stratum.members)
    found.update(ref for batch in stored.batches for ref in batch.members)
    found.update(ref for blanks in stored.blanks for ref in blanks.responses)
    found.update(ref for draw in stored.draws for ref in draw.responses)
    found.update(ref for draw in stored.audits for ref in draw.responses)
    return found


def locate(wanted: Iterable[Ref], hashes: Mapping[Key, str]) -> dict[Ref, Key]:
    """Where each text is now: under its own key or, if that key is gone as after a rename, under one that has it.

    Never under two: a model that gives the same reply twice would otherwise double the evidence.
    """
    found: dict[Ref, Key] = {}
    moved: list[Ref] = []
    for ref in wanted:
        if ref[0] not in hashes:
            moved.append(ref)
        elif hashes[ref[0]] == ref[1]:
            found[ref] = ref[0]
    lost = {content for _, content in moved}
    holders = defaultdict(list)
    for key, content in hashes.items():
        if content in lost:
            holders[content].append(key)
    # A stock reply has many holders. The generation that took over most of the old one's texts is its new name.
    heirs = Counter(
        (old.generation, name) for old, content in moved for name in {k.generation for k in holders[content]}
    )
    for old, content in moved:
        ranked = [
            (
                new.item == old.item,
                new.suite == old.suite,
                heirs[old.generation, new.generation],
                new[3:] == old[3:],
                new,
            )
            for new in holders[content]
        ]
        if ranked:
            found[old, content] = max(ranked)[-1]
    return found


def place(
    study: Study,
    labels: Iterable[Label],
    where: Mapping[Ref, Key],
    subjects: Mapping[Key, Subject],
    keys: Iterable[Key],
) -> Placed:
    """`subjects` must hold every labelled response, and `keys` are those of all responses."""
    placed, present = Placed(), set(keys)
    asked: dict[Key, dict[str, list[Target]]] = {}
    standing: dict[Target, dict[tuple[str, str], Label]] = defaultdict(dict)
    for label in _latest(labels):
        key = where.get(label.ref)
        if key is None:
            placed.orphans.append((label, "text_changed" if label.key in present else "response_gone"))
            continue
        if key not in asked:
            asked[key] = _questions(study, subjects[key])
        rubrics = {rubric.name: rubric for rubric in study.suites[key.suite].rubrics}
        # A renamed rubric keeps its labels, since the question is the same.
        targets = [
            target
            for target in asked[key].get(label.criterion_hash, ())
            if target.rubric == label.rubric or label.rubric not in rubrics
        ]
        if not targets:
            edited = any(each[1:] == (label.rubric, label.criterion) for same in asked[key].values() for each in same)
            placed.orphans.append((label, "criterion_changed" if edited else "criterion_gone"))
        elif label.status == "ok" and label.value not in rubrics[targets[0].rubric].by_id[targets[0].criterion].scale:
            placed.orphans.append((label, "off_scale"))
        else:
            seats, seat = standing[targets[0]], (label.rater, label.round)
            # A label given on this very response outranks one that came from another key.
            if label.key == key or seat not in seats or seats[seat].key != key:
                seats.pop(seat, None)
                seats[seat] = label
    for target, seats in standing.items():
        for label in seats.values():
            (placed.labels if label.is_answer else placed.unanswered).setdefault(target, []).append(label)
    placed.orphans = [(label, reason) for label, reason in placed.orphans if label.is_answer]
    forked = (each[:2] for each in placed.labels if each.criterion in study.rubrics[each.rubric].forks)
    for key, name in dict.fromkeys(forked):
        criteria = subjects[key].criteria(study.rubrics[name])
        given = {each.id: placed.labels.get(Target(key, name, each.id), []) for each in criteria}
        for criterion, found in with_implied(criteria, subjects[key].response.tags, given).items():
            placed.labels[Target(key, name, criterion)] = found
    return placed


def _latest(labels: Iterable[Label]) -> Iterable[Label]:
    slots: dict[object, Label] = {}
    for label in labels:
        slot = label.slot
        # After a merge, a skip can follow an answer that its rater gave on the other copy.
        if label.status == "skipped" and slot in slots and slots[slot].is_answer:
            continue
        slots.pop(slot, None)
        slots[slot] = label
    return slots.values()


def _questions(study: Study, subject: Subject) -> dict[str, list[Target]]:
    found = defaultdict(list)
    for rubric in study.suites[subject.response.suite].rubrics:
        for criterion in subject.criteria(rubric):
            target = Target(subject.response.key, rubric.name, criterion.id)
            found[criterion.shown_hash(subject.response.tags)].append(target)
    return found
