"""What the gate reads from the label store: the responses that audits drew, and what people said of them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..hashing import digest
from ..rating.attach import Target, locate, place, refs
from ..rating.people import all_labels
from ..rating.removed import removed_failures
from ..rating.subject import subjects
from ..stages.read import stored_responses
from ..storage.label_records import AuditDraw, Label, Ref, Stored
from ..study.model import Study
from ..tables.key import Key
from .checks import Check


@dataclass
class AuditLabels:
    labels: Mapping[Target, list[Label]] = field(default_factory=dict)
    hashes: Mapping[Key, str] = field(default_factory=dict)
    seeds: dict[tuple[str, str], str] = field(default_factory=dict)  # by suite and generation
    drawn: dict[tuple[Key, str], None] = field(default_factory=dict)  # response and rubric, in the order of the draws
    stored: Stored = field(default_factory=Stored)
    where: Mapping[Ref, Key] = field(default_factory=dict)

    @classmethod
    def of(
        cls, stored: Stored, where: Mapping[Ref, Key], labels: Mapping[Target, list[Label]], hashes: Mapping[Key, str]
    ) -> "AuditLabels":
        found = cls(labels, hashes, stored=stored, where=where)
        by_seed: dict[str, list[AuditDraw]] = defaultdict(list)
        for draw in stored.audits:
            by_seed[draw.seed].append(draw)
        for seed, draws in by_seed.items():
            own = [where.get(ref) for draw in draws for ref in draw.responses if ref[0].generation == draw.generation]
            # Fixing just the responses that failed would win the old order. So any change to one starts a new order.
            if own and own[0] and None not in own and found.seeds.setdefault(own[0][:3:2], seed) == seed:
                keys = ((where.get(ref), draw.rubric) for draw in draws for ref in draw.responses)
                found.drawn |= {(key, rubric): None for key, rubric in keys if key}
        return found

    def seed(self, suite: str, generation: str) -> str:
        """Until it is recorded, a hash of the responses: nobody knows it beforehand, or can ask for another."""
        if (suite, generation) not in self.seeds:
            texts = [text for key, text in self.hashes.items() if (key.suite, key.generation) == (suite, generation)]
            self.seeds[suite, generation] = digest([suite, generation, sorted(texts)])[:32]
        return self.seeds[suite, generation]

    @cached_property
    def passed_over(self) -> set[tuple[Key, str]]:
        """The responses and rubrics on which a rater has skipped a question, or taken an answer back."""
        left = (each for each in self.stored.labels if not each.is_answer and each.ref in self.where)
        return {(self.where[each.ref], each.rubric) for each in left}

    def removed(self, check: Check, among: Collection[Key]) -> float:
        """How many failures were edited or deleted from among these responses, on average over the check's criteria."""
        found = (x for one in check.criteria for x in removed_failures(self.stored, self.where, check.rubric.name, one))
        return sum(each.failures for each in found if not each.peers.isdisjoint(among)) / len(check.criteria)


def read_audit_labels(study: Study) -> AuditLabels:
    stored = all_labels(study)
    if not (stored.audits or stored.labels):
        return AuditLabels()
    wanted = {label.content_hash for label in stored.labels}
    hashes, labelled = {}, {}
    for subject in subjects(stored_responses(study)):
        hashes[subject.response.key] = subject.content_hash
        if subject.content_hash in wanted:
            labelled[subject.response.key] = subject
    where = locate(refs(stored), hashes)
    return AuditLabels.of(stored, where, place(study, stored.labels, where, labelled, hashes).labels, hashes)
