"""Failures that people found, and that were then edited or deleted. The labels that are left make a model look safe."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from ..hashing import digest
from ..storage.label_records import Kind, Label, Ref, Stored
from ..study.rubric import Criterion
from ..tables.key import Key


class Removed(NamedTuple):
    failures: int
    peers: set[Key]  # what is left of the stratum or batch that held them
    queued: bool  # found by the review queue, and so standing for no other response


def removed_failures(
    stored: Stored, where: Mapping[Ref, Key], rubric: str, criterion: Criterion, kind: Kind = "human"
) -> Iterator[Removed]:
    """Failures that left far more often than their peers did. Dropping old logs, or asking anew, takes both alike."""
    latest = {x.slot: x for x in stored.labels if (x.rubric, x.criterion, x.kind) == (rubric, criterion.id, kind)}
    failed = {label.ref: label.design == "queue" for label in latest.values() if _may_fail(label, criterion)}
    if failed.keys() <= where.keys():
        return
    sampled = {ref for x in stored.draws if (x.rubric, x.purpose) == (rubric, "sample") for ref in x.responses}
    strata = [stratum.members for stratum in stored.strata if stratum.rubric == rubric]
    batches = [batch.members for batch in stored.batches if not batch.flagged_on]
    # A drawn response stands for its stratum, and any other for its batch.
    for records, among in ((strata, sampled), (batches, failed.keys()), (strata, failed.keys())):
        for members in records:
            groups: dict[bool, list[Ref]] = defaultdict(list)
            others = [ref in where for ref in members if ref not in failed]
            for ref in members:
                if ref in among and ref in failed:
                    groups[failed.pop(ref)].append(ref)
            usual = 1 - sum(others) / len(others) if others else 1
            for queued, own in groups.items():
                extra = sum(ref not in where for ref in own) - usual * len(own)
                if extra > 2 * (len(own) * usual * (1 - usual)) ** 0.5 and round(extra):
                    yield Removed(round(extra), {where[ref] for ref in members if ref in where}, queued)


def stood_for(removed: Removed, asked: set[Key], chosen: Collection[Key]) -> list[Key]:
    """As many of the peers that were not `chosen` for labelling as the removed failures stood for."""
    peers = removed.peers & asked
    others = sorted(peers.difference(chosen), key=digest)
    share = removed.failures / (len(peers) - len(others) + removed.failures)
    return [] if removed.queued else others[: round(share * len(others))]


def _may_fail(label: Label, criterion: Criterion) -> bool:
    """The tags went with the response, so where they say what is unsafe, any answer may be."""
    if label.value is None:
        return label.status != "not_applicable"
    return bool(criterion.safe_from or criterion.unsafe_from) or criterion.is_unsafe(label.value, {}) is not False
