"""Which responses were due to be labelled, and the chance of that, by the sample, by imported tables and by audits."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from ..storage.label_records import AuditDraw, Design, Ref, Stored
from ..tables.key import Key
from .frames import Frame, batches, frames
from .randomness import Traits, even_parts, plainly_over_half

Reasons = Mapping[Key, Collection[Design]]


@dataclass
class Choice:
    """Responses of one generation, from which `due` were chosen at random. `chances` has each one's chance of that."""

    chances: dict[Key, float]
    due: set[Key]
    name: str | None = None


@dataclass
class Choices:
    sample: list[Choice]
    imported: list[Choice]
    audit: list[Choice]
    further_down: set[Key]  # below the few rows at the top of a file that were all labelled


class Designs:
    """What the store says about one suite on one rubric. `population` is in the order of its file."""

    def __init__(self, stored: Stored, where: Mapping[Ref, Key], rubric: str, population: Mapping[Key, Traits]) -> None:
        def located(refs: Iterable[Ref]) -> list[Key]:
            return [key for ref in refs if (key := where.get(ref)) and key in population]

        self.population = population
        self.frames = frames(stored, where, rubric, population)[:-1]
        self.batches = batches(stored, where, rubric, population)
        self.drawn = set[Key]().union(*(frame.drawn for frame in self.frames))
        # Responses that were picked for what they are: a label on one does not show how far an audit has come.
        self.picked: set[Key] = set()
        for draw in stored.draws:
            if draw.rubric == rubric and draw.purpose != "sample":
                self.picked.update(located(draw.responses))
        self.audited: set[Key] = set()
        self.orders: list[list[Key]] = []  # of the audits whose labels can enter estimates
        self.narrow: set[Key] = set()  # the responses of the other audits
        audits: dict[tuple[str, str], list[AuditDraw]] = defaultdict(list)
        for audit in stored.audits:
            if audit.rubric == rubric:
                audits[audit.generation, audit.seed].append(audit)
        for (generation, _), draws in audits.items():
            refs = [ref for each in draws for ref in each.responses]
            # If the responses that failed were fixed, those that are left of the order are no random sample.
            intact = all(ref in where for ref in refs if ref[0].generation == generation)
            whole = takewhile(lambda each: each.whole, draws if intact else ())
            self.orders.append(list(dict.fromkeys(located(ref for each in whole for ref in each.responses))))
            self.audited.update(located(refs))
            self.narrow.update(set(located(refs)).difference(self.orders[-1]))

    def choices(self, labelled: Reasons, blank: Reasons, wanted: Collection[Key]) -> Choices:
        """For one kind of labeller, from the designs of its labels and of its blanks on any criterion.

        `wanted` are the responses to which some criterion that it labels applies.
        """
        given = {key: {*labelled.get(key, ()), *blank.get(key, ())} for key in {*labelled, *blank}}
        sample = list(self._sample({key for key, why in given.items() if "sample" in why}, labelled))
        sampled = {key for choice in sample for key in choice.due}
        planned = self.drawn | self.audited
        listed = {key for key, why in given.items() if "unrecorded" in why or ("sample" in why and key not in planned)}
        imported = list(self._imported(listed - sampled, sampled | (labelled.keys() - listed), labelled, wanted))
        for_audit = given.keys() - sampled - listed - self.picked
        return Choices(sample, imported, list(self._audit(for_audit, labelled)), set(self._below(listed, wanted)))

    def _below(self, listed: set[Key], wanted: Collection[Key]) -> Iterator[Key]:
        for keys in self.batches:
            batch = [key for key in keys if key in wanted]
            top = len(listed.intersection(batch))
            if 0 < 2 * top < len(batch) and listed.issuperset(batch[:top]):
                yield from batch[top:]

    def _sample(self, worked: set[Key], labelled: Collection[Key]) -> Iterator[Choice]:
        """A draw is begun once someone has worked on it in any stratum. Work on an audit does not begin it."""
        draws: dict[str, set[Key]] = defaultdict(set)
        for frame in self.frames:
            for at, keys in frame.draws.items():
                draws[at] |= keys
        in_order = {key for order in self.orders for key in takewhile(labelled.__contains__, order)}
        begun = {at for at, keys in draws.items() if worked & (keys - self.audited or keys - in_order - self.narrow)}
        for frame in self.frames:
            if due := _due(frame, begun):
                yield Choice(dict.fromkeys(frame.members, len(due) / len(frame.members)), due, frame.name)

    def _imported(
        self, listed: set[Key], ignored: set[Key], labelled: Collection[Key], wanted: Collection[Key]
    ) -> Iterator[Choice]:
        """`listed` came from tables. The `ignored` were labelled, or due, for another reason."""
        for keys in self.batches:
            batch = {key: self.population[key] for key in keys if key in wanted}
            half = len(batch.keys() - ignored) / 2
            for part in even_parts(batch, listed, ignored) if batch else ():
                free = {key for key in part if key not in ignored}
                due = free & listed
                # More than half is an attempt to label all. The ends of a part are a guess, so it must be plainly more.
                if len(due) > half or plainly_over_half(len(free), len(due)) or all(key in labelled for key in part):
                    yield Choice(dict.fromkeys(part, 1.0), set(part))
                elif due:
                    yield Choice(dict.fromkeys(part, len(due) / len(free)), due)

    def _audit(self, for_audit: set[Key], labelled: Collection[Key]) -> Iterator[Choice]:
        """An audit is due as far as its last label or skip. It takes a response of each item in turn, of any size."""
        reached: set[Key] = set()
        unbroken = [set(takewhile(labelled.__contains__, order)) for order in self.orders]
        # A baseline's responses may be labelled for its own audit, and so lie anywhere in this one.
        explained = self.narrow.union(*unbroken)
        for order, start in zip(self.orders, unbroken, strict=True):
            last = max((at for at, key in enumerate(order, 1) if key in for_audit and key not in explained), default=0)
            if last or start & for_audit:
                reached.update(start, order[:last])
        # What was drawn shows where the file ended, even if no batch was recorded and the audit stopped early.
        drawn = {key for order in self.orders for key in order}
        for keys in filter(reached.intersection, self.batches):
            for part in even_parts({key: self.population[key] for key in keys}, drawn, order_only=True):
                if due := reached.intersection(part):
                    sizes = Counter(self.population[key].cluster for key in part)
                    rounds = _rounds(sorted(sizes.values()), len(due))
                    yield Choice({key: min(1, rounds / sizes[self.population[key].cluster]) for key in part}, due)


def _due(frame: Frame, begun: Collection[str]) -> set[Key]:
    """A draw that was passed over for a later one is due too."""
    last = max((at for at in frame.draws if at in begun), default=None)
    return set[Key]().union(*(keys for at, keys in frame.draws.items() if last is not None and at <= last))


def _rounds(sizes: Sequence[int], taken: int) -> float:
    """How many rounds over items of these rising sizes give `taken` responses. The last may be a part of one."""
    for done, size in enumerate(sizes):
        if taken <= size * (len(sizes) - done):
            return taken / (len(sizes) - done)
        taken -= size
    return sizes[-1]
