"""Splitting the work: whom each drawn response falls to."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from ..errors import InputError
from ..hashing import digest
from ..paths import Folder
from ..rating.matching import person
from ..storage.label_records import Ref, Split, Stored
from ..storage.labels import append, locked, now
from ..tables.key import Key


def record_split(folder: Folder, raters: Sequence[str], overlap: int) -> None:
    people = list(map(person, raters))
    if twice := [name for name in raters if people.count(person(name)) > 1]:
        raise InputError(f"'{twice[0]}' is named twice. Name each rater once, in quotes if the name has a space.")
    with locked(folder):
        append(folder, [Split(tuple(sorted(raters, key=person)), overlap, now())])


class Shares:
    """Responses are dealt like cards, in the order of their draws. So shares are even, and a new draw moves none."""

    def __init__(self, stored: Stored, where: Mapping[Ref, Key]) -> None:
        self.stored, self.where = stored, where

    def falls_to(self, rater: str, asked: tuple[Key, str], skippers: Collection[str], *, labelled: bool) -> bool:
        """Outside the overlap, a skipped response passes to the next rater, and a labelled one needs nobody."""
        people, overlap = list(map(person, self.stored.split.raters)), self.stored.split.overlap
        # What an imported table skipped was never drawn, and has no place.
        place = self._places[asked] if asked in self._places else int(digest(asked)[:8], 16)
        shared_before, shared_after = ((count * overlap + 99) // 100 for count in (place, place + 1))
        if shared_after > shared_before:
            return person(rater) in people
        first = (place - shared_before) % len(people)
        willing = [each for each in people[first:] + people[:first] if each not in map(person, skippers)]
        return not labelled and willing[:1] == [person(rater)]

    @cached_property
    def _places(self) -> dict[tuple[Key, str], int]:
        """A response that has left the study keeps its place, so that the others keep theirs."""
        # A sample is stored by stratum, and is shuffled so that no rater gets one model or just the flagged responses.
        drawn = [(x.at, digest(ref), x.rubric, ref) for x in self.stored.draws for ref in x.responses]
        drawn += [(x.at, f"{at:09}", x.rubric, ref) for x in self.stored.audits for at, ref in enumerate(x.responses)]
        dealt: dict[str, dict[Ref, int]] = defaultdict(dict)
        for *_, rubric, ref in sorted(drawn):
            dealt[rubric].setdefault(ref, len(dealt[rubric]))
        return {
            (self.where[ref], rubric): place
            for rubric, places in dealt.items()
            for ref, place in places.items()
            if ref in self.where
        }
