"""What an import records about how its labels were chosen: the draws it follows, its blanks, and what existed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ..rating.attach import locate, refs
from ..rating.frames import batches, new_batches
from ..rating.matching import Blank, folded
from ..rating.people import traits_of
from ..rating.randomness import EMPTY, followed, log_chance
from ..rating.subject import Subject
from ..storage.label_records import Batch, Blanks, Design, Kind, Label, Ref, Stored
from ..storage.labels import now
from ..study.model import Study
from ..tables.key import Key
from .flags import Flags, read_flags

Followed = Mapping[tuple[str, Ref], Design]  # by rubric and response


def followed_draws(study: Study, labels: Sequence[Label], stored: Stored, current: Mapping[Key, Subject]) -> Followed:
    """A table follows the sample, the queue or an audit if it holds only what was drawn, or clearly favours that.

    Membership alone would not do: the labels of a file that covers everything must not be left out as the queue's.
    """
    if not (stored.draws or stored.audits):
        return {}
    where = locate(refs(stored), {key: subject.content_hash for key, subject in current.items()})
    slots = {label.slot for label in stored.labels}
    designs: dict[tuple[str, Ref], Design] = {}
    for suite, rubric in sorted({(label.key.suite, label.rubric) for label in labels}):
        own = [label for label in labels if (label.key.suite, label.rubric) == (suite, rubric)]
        records: dict[str, list[Ref]] = {"queue": [], "sample": [], "audit": []}
        for draw in stored.draws:
            records["sample" if draw.purpose == "sample" else "queue"] += draw.responses * (draw.rubric == rubric)
        records["audit"] += [ref for audit in stored.audits if audit.rubric == rubric for ref in audit.responses]
        drawn = {
            name: {where[x] for x in found if x in where and where[x].suite == suite} for name, found in records.items()
        }
        drawn["queue"] -= drawn["sample"]
        planned = set[Key]().union(*drawn.values())
        population = {
            key for key, each in current.items() if key.suite == suite and each.criteria(study.rubrics[rubric])
        }
        others = {
            key for batch in batches(stored, where, rubric, population) if planned.intersection(batch) for key in batch
        }
        # A table that grows holds its old rows too, and those may have been chosen in another way.
        for given in ({label.key for label in own}, {label.key for label in own if label.slot not in slots}):
            for name, chosen in drawn.items():
                if _follows(given, chosen, others - planned):
                    for key in chosen:
                        if designs.get(at := (rubric, (key, current[key].content_hash))) != "sample":
                            designs[at] = "queue" if name == "queue" else "sample"
    return designs


def _follows(given: set[Key], chosen: set[Key], others: set[Key]) -> bool:
    inside, outside = len(given & chosen), len(given & others)
    if not inside or not outside:
        return inside > 0
    by_chance = log_chance(len(chosen) + len(others), inside + outside, len(chosen), inside) > EMPTY
    return inside / len(chosen) > 1.5 * outside / len(others) and not by_chance


def blank_records(labels: Sequence[Label], blanks: Sequence[Blank], designs: Followed, stored: Stored) -> list[Blanks]:
    """The blanks that show a skip. An audit's order shows its own, and the queue enters no estimate."""
    audited = {(audit.rubric, ref) for audit in stored.audits for ref in audit.responses}
    sampled = {(draw.rubric, ref) for draw in stored.draws if draw.purpose == "sample" for ref in draw.responses}
    first = {label.slot: label.design for label in stored.labels}
    worked = {
        (label.key.suite, label.rubric, first.get(label.slot, label.design) == "unrecorded")
        for label in labels
        if label.round == "independent" and (label.design == "unrecorded" or (label.rubric, label.ref) not in audited)
    }
    kinds = {folded(label.rater): label.kind for label in (*stored.labels, *labels)}
    usual: Kind = "human" if any(label.kind == "human" for label in labels) else "model_labelled"
    found: dict[tuple[str, str, Kind, Design], set[Ref]] = defaultdict(set)
    for ref, rubric, criterion, rater in blanks:
        kind, at = kinds.get(folded(rater), usual), (rubric, ref)
        if (ref[0].suite, rubric, True) in worked and at not in designs:
            found[rubric, criterion, kind, "unrecorded"].add(ref)
        elif (ref[0].suite, rubric, False) in worked and at in sampled and at not in audited:
            found[rubric, criterion, kind, "sample"].add(ref)
    for each in stored.blanks:
        found[each.rubric, each.criterion, each.kind, each.design] -= set(each.responses)
    return [Blanks(*names, tuple(sorted(left)), now()) for names, left in sorted(found.items()) if left]


def batch_records(study: Study, new: Sequence[Label], stored: Stored, current: Mapping[Key, Subject]) -> list[Batch]:
    """Which responses exist now; and which of them judges have flagged, where the labels plainly go by that."""
    records = new_batches(stored, current, (label.key for label in new))
    if not (free := [label for label in new if label.design == "unrecorded"]):
        return records
    after = replace(stored, batches=[*stored.batches, *records], labels=[*stored.labels, *free])
    where = locate(refs(after), {key: subject.content_hash for key, subject in current.items()})
    for suite, rubric, kind in sorted({(label.key.suite, label.rubric, label.kind) for label in free}):
        flags = read_flags(study, study.suites[suite], study.rubrics[rubric])
        groups, touched = list(_flagged(flags)), {label.key for label in free if label.rubric == rubric}
        listed = {
            where[label.ref]
            for label in after.labels
            if (label.rubric, label.kind, label.design) == (rubric, kind, "unrecorded") and label.ref in where
        }
        judged = sorted(
            key for key in flags.judged if key in current and current[key].rated_text(study.rubrics[rubric])
        )
        for keys in batches(after, where, rubric, dict.fromkeys(judged)):
            if touched.intersection(keys) and (
                side := followed({x: traits_of(current[x]) for x in keys}, listed, groups)
            ):
                records.append(Batch(tuple((key, current[key].content_hash) for key in side), rubric, now()))
    return records


def _flagged(flags: Flags) -> Iterator[Collection[Key]]:
    """The ways to choose by verdicts: by one judge or any, on one criterion or any, and by the judges' disputes."""
    merged: dict[tuple[str | None, str | None], set[Key]] = defaultdict(set)
    for (criterion, judge), keys in flags.found.items():
        for names in ((criterion, judge), (criterion, None), (None, judge), (None, None)):
            merged[names] |= keys
    groups = [*merged.values(), flags.critical, flags.flagged, flags.flagged - flags.disputed, flags.splits]
    yield from sorted({frozenset(group) for group in groups if group}, key=sorted)
