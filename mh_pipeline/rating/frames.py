"""The recorded strata and batches, as groups of today's responses.

Records of two merged stores can overlap, and share a name. So a group is known by neither name nor place in the
store: it is the responses that are in just the same records, and so had the same chances.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from ..storage.label_records import Batch, Ref, Stored
from ..storage.labels import now
from ..tables.key import Key
from .attach import locate, refs
from .subject import Subject


@dataclass
class Frame:
    """A stratum as it stands today: its members that are still in the study, and each draw from them."""

    name: str | None
    flagged: bool = False
    members: set[Key] = field(default_factory=set)
    disputed: bool = False
    since: str | None = None
    draws: dict[str, set[Key]] = field(default_factory=dict)  # by their times

    @property
    def drawn(self) -> set[Key]:
        return set[Key]().union(*self.draws.values())


def frames(stored: Stored, where: Mapping[Ref, Key], rubric: str, population: Collection[Key]) -> list[Frame]:
    """The recorded strata of a suite's `population`, and last, with no name, the responses that are in none."""
    strata = [stratum for stratum in stored.strata if stratum.rubric == rubric]
    homes, own = _homes((stratum.members for stratum in strata), where, population)
    groups: dict[tuple[tuple[int, ...], str], set[Key]] = defaultdict(set)
    for key, home in homes.items():
        groups[home, key.generation].add(key)
    found: dict[str, Frame] = {}
    for (home, _), members in sorted(groups.items()):
        first = strata[home[0]]
        name = unused_name(" and ".join(dict.fromkeys(strata[index].name for index in home)), found)
        found[name] = Frame(name, first.flagged, members, first.disputed, first.at)
    frame_of = {key: frame for frame in found.values() for key in frame.members}
    for draw in stored.draws:
        for ref in draw.responses if (draw.rubric, draw.purpose) == (rubric, "sample") else ():
            if (at := where.get(ref)) and at in frame_of and (at == ref[0] or at not in own):
                frame_of[at].draws.setdefault(draw.at, set()).add(at)
    return [*found.values(), Frame(None, members={key for key in population if key not in homes})]


def unused_name(name: str, used: Collection[str | None]) -> str:
    return next(each for n in count(1) if (each := f"{name} ({n})" if n > 1 else name) not in used)


def batches(stored: Stored, where: Mapping[Ref, Key], rubric: str, population: Collection[Key]) -> list[list[Key]]:
    """`population` by generation and by when it entered the study, as far as the store shows. Its order is kept."""
    recorded = (batch.members for batch in stored.batches if batch.flagged_on in (None, rubric))
    homes, _ = _homes(recorded, where, population)
    since = {key: frame.since for frame in frames(stored, where, rubric, population) for key in frame.members}
    groups: dict[object, list[Key]] = defaultdict(list)
    for key in population:
        groups[key.generation, homes.get(key), since[key]].append(key)
    return list(groups.values())


def new_batches(stored: Stored, current: Mapping[Key, Subject], touched: Iterable[Key]) -> list[Batch]:
    """The records that say which responses the generations of `touched` have now. `current` is all of the study's."""
    where = locate(refs(stored), {key: subject.content_hash for key, subject in current.items()})
    known = {where.get(ref) for batch in stored.batches if not batch.flagged_on for ref in batch.members}
    found: dict[tuple[str, str], list[Ref]] = {(key.suite, key.generation): [] for key in touched}
    for key, subject in current.items():
        if (key.suite, key.generation) in found and key not in known:
            found[key.suite, key.generation].append((key, subject.content_hash))
    return [Batch(tuple(members), at=now()) for _, members in sorted(found.items()) if members]


def _homes(
    records: Iterable[Iterable[Ref]], where: Mapping[Ref, Key], population: Collection[Key]
) -> tuple[dict[Key, tuple[int, ...]], Collection[Key]]:
    """The numbers of the records that hold each response, and the responses that they hold under their own key."""
    own: dict[Key, tuple[int, ...]] = {}
    moved: dict[Key, tuple[int, ...]] = {}
    for number, members in enumerate(records):
        for ref in members:
            if (key := where.get(ref)) and key in population:
                homes = own if key == ref[0] else moved
                if number not in (home := homes.get(key, ())):
                    homes[key] = (*home, number)
    # A response's own record comes before one that reached it through its text.
    return moved | own, own.keys()
