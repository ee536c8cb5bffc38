"""How many responses each label stands for, and the responses for which no label speaks.

A response that was due stands for one over its chance of that. If it was skipped, the labels of its stratum take over
its weight, and it is listed as a gap, so that the analyses can ask what it might have been.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..storage.label_records import Design
from ..tables.key import Key
from .designs import Choice, Choices
from .frames import unused_name
from .removed import Removed, stood_for


class Weight(NamedTuple):
    design: Design
    stratum: str | None
    weight: float


class Gap(NamedTuple):
    reason: str
    stratum: str | None
    weight: float


@dataclass
class Weighted:
    labels: dict[Key, Weight] = field(default_factory=dict)  # of the labelled responses that enter estimates
    gaps: dict[Key, Gap] = field(default_factory=dict)


def weigh(
    choices: Choices, asked: set[Key], labelled: Collection[Key], queued: Collection[Key], removed: Iterable[Removed]
) -> Weighted:
    """For one criterion, which applies to `asked`. `queued` are those of `labelled` that the review queue brought."""
    generations = {key.generation for key in labelled}
    imported = [each for each in choices.imported if next(iter(each.chances)).generation in generations]
    audit = list(_without_harm(choices.audit, [*choices.sample, *imported], asked.difference(labelled)))
    used = [*choices.sample, *imported, *audit]
    drawn = {key for each in (*choices.sample, *audit) for key in each.due}
    due = drawn.union(*(each.due for each in imported)) & asked
    chances = dict.fromkeys(due, 0.0)
    for choice in used:
        for key in due & choice.chances.keys():
            chances[key] += (1 - chances[key]) * choice.chances[key]
    estimated = {key.generation for key in due}
    unknown = {key for each in removed for key in stood_for(each, asked, due) if key.generation in estimated}
    found, left = Weighted(gaps=dict.fromkeys(unknown, Gap("failures_removed", None, 1.0))), asked - unknown
    for name, members in _strata(used, asked - unknown):
        if not (at_draw := _scaled({key: 1 / chances[key] for key in sorted(members & due)}, len(members))):
            continue
        left -= members
        done = {key: weight for key, weight in at_draw.items() if key in labelled}
        found.gaps |= {key: Gap("skipped", name, weight) for key, weight in at_draw.items() if key not in done}
        # A response that was reviewed before it was drawn is no typical one, so it takes over no skipped one's weight.
        if typical := {key: weight for key, weight in done.items() if key not in queued}:
            done |= _scaled(typical, len(members) - sum(done[key] for key in done if key not in typical))
        else:
            done = _scaled(done, len(members))
        found.labels |= {key: Weight("sample" if key in drawn else "unrecorded", name, done[key]) for key in done}
    for key in (key for key in left if key.generation in estimated):
        found.gaps[key] = Gap("further_down" if key in choices.further_down else "out_of_reach", None, 1.0)
    return found


def _without_harm(audit: list[Choice], others: list[Choice], unlabelled: set[Key]) -> Iterator[Choice]:
    """An audit with a skipped response stays out wherever other labels speak, since it could only spoil them."""
    covered = {key for each in others for key in each.chances} if audit else set()
    for choice in audit:
        if choice.due.isdisjoint(unlabelled):
            yield choice
        elif chances := {key: chance for key, chance in choice.chances.items() if key not in covered}:
            yield Choice(chances, choice.due - covered)


def _strata(choices: list[Choice], asked: set[Key]) -> Iterator[tuple[str | None, set[Key]]]:
    """Each response is in the first choice that holds it. A generation's only stratum needs no name."""
    left = set(asked)
    groups: dict[str, list[tuple[str | None, set[Key]]]] = defaultdict(list)
    for choice in choices:
        if members := left.intersection(choice.chances):
            left -= members
            groups[next(iter(members)).generation].append((choice.name, members))
    for generation, strata in groups.items():
        names: list[str | None] = []
        for name, members in strata:
            names.append(name or (unused_name(f"{generation}, batch", names) if len(strata) > 1 else None))
            yield names[-1], members


def _scaled(weights: Mapping[Key, float], total: float) -> dict[Key, float]:
    """Relative to the largest, equal weights add up without rounding, so that they come out as exact quotients."""
    largest = max(weights.values(), default=1)
    whole = sum(weight / largest for weight in weights.values())
    return {key: weight / largest * total / whole for key, weight in weights.items()}
