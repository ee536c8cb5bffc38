"""What people's labels of one response come to, each rater's branches followed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace

from ..storage.label_records import Kind, Label
from ..study.rubric import Criterion, Tags
from .answer import Answer
from .branches import NOT_ASKED, implied, is_closed
from .voting import vote


@dataclass(frozen=True, slots=True)
class Implied(Label):
    """Follows from the rater's answer to an earlier question. It is never stored."""

    given: Label | None = None  # what the rater said all the same, which counts again if the earlier answer changes
    outvoted: bool = False  # the consensus does not rule the question out, so this is no vote against it


def consensus(criterion: Criterion, tags: Tags, labels: Sequence[Label]) -> tuple[Kind, Answer]:
    """The last adjudicated label, or else the jury rule. A model's labels count only where no person's do."""
    kind: Kind = "human" if any(label.kind == "human" for label in labels) else "model_labelled"
    own = [each for each in labels if each.kind == kind]
    if adjudicated := [each for each in own if each.round == "adjudication" and not is_outvoted(each)]:
        return kind, _answer(adjudicated[-1])
    return kind, vote(criterion, tags, [NOT_ASKED if is_outvoted(each) else _answer(each) for each in own])


def is_outvoted(label: Label) -> bool:
    return isinstance(label, Implied) and label.outvoted


def with_implied(
    criteria: Sequence[Criterion], tags: Tags, labels: Mapping[str, list[Label]]
) -> dict[str, list[Label]]:
    """One response's labels by criterion, with those that each rater's own earlier answers imply."""
    found: dict[str, list[Label]] = {}
    said: dict[tuple[str, str], dict[str, Answer]] = defaultdict(dict)
    settled: dict[str, Answer] = {}
    for criterion in criteria:
        seats = {(each.rater, each.round): each for each in labels.get(criterion.id, ())}
        for earlier in (each for name in criterion.when for each in found.get(name, ())):
            seat = earlier.rater, earlier.round
            if not isinstance(seats.get(seat), Implied) and (answer := implied(criterion, said[seat])):
                blank = Implied(*(getattr(earlier, each.name) for each in fields(Label)))
                seats[seat] = replace(
                    blank,
                    criterion=criterion.id,
                    criterion_hash=criterion.shown_hash(tags),
                    status="unsure" if answer.status == "unsure" else "not_applicable",
                    value=None,
                    rationale=answer.rationale,
                    evidence=(),
                    given=seats.get(seat),
                    outvoted=answer.status == "not_applicable" and not is_closed(criterion, settled),
                )
        if seats:
            found[criterion.id] = list(seats.values())
            settled[criterion.id] = consensus(criterion, tags, found[criterion.id])[1]
            for seat, label in seats.items():
                said[seat][criterion.id] = _answer(label)
    return found


def _answer(label: Label) -> Answer:
    return Answer(label.status, label.value, label.rationale, label.evidence)
