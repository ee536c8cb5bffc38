"""What to label: a stratified random sample for estimates and, apart from it, a queue of hard cases."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..errors import InputError, MhError, choose_from
from ..hashing import digest
from ..rating.attach import locate, read_store, refs
from ..rating.frames import Frame, frames, unused_name
from ..rating.subject import Subject, subjects
from ..stages.read import stored_responses
from ..storage.label_records import Draw, Purpose, Record, Ref, Stored, Stratum
from ..storage.labels import append, locked, now
from ..study.model import Study, Suite
from ..study.rubric import Rubric
from ..tables.key import Key
from .flags import Flags, read_flags

# By whether judges flagged a response, and whether they differ on it.
STRATA = {(False, False): "not flagged", (True, False): "flagged", (True, True): "disputed"}
# How much more often a disputed response is drawn than one that every judge flagged: its label is the harder to guess.
DISPUTED = 2


@dataclass(frozen=True)
class Sizes:
    """How many more responses to draw, for each suite and rubric."""

    sample: int = 100
    queue: int = 20
    calibration: int = 0


def current_subjects(study: Study) -> dict[Key, Subject]:
    return {subject.response.key: subject for subject in subjects(stored_responses(study))}


def blocks(study: Study, suite: str | None = None, rubric: str | None = None) -> list[tuple[Suite, Rubric]]:
    if suite and suite not in study.suites:
        raise InputError(f"Unknown suite '{suite}'. {choose_from(suite, study.suites)}")
    found = [(each, used) for each in study.suites.values() if suite in (None, each.name) for used in each.rubrics]
    if rubric and rubric not in (names := [used.name for _, used in found]):
        raise InputError(f"Unknown rubric '{rubric}'. {choose_from(rubric, names)}")
    return [(each, used) for each, used in found if rubric in (None, used.name)]


def draw(
    study: Study,
    current: Mapping[Key, Subject],
    chosen: Sequence[tuple[Suite, Rubric]],
    sizes: Sizes,
    *,
    seed: int = 0,
    first_only: bool = False,
) -> list[Draw]:
    """Draw and record. With `first_only`, a suite and rubric that has had a draw is left as it is."""
    if not any(subject.rated_text(rubric) for _, rubric in chosen for subject in current.values()):
        raise MhError("There are no responses to label yet. Run `mh run` first.")
    with locked(study.folder):
        stored = read_store(study)
        where = locate(refs(stored), {key: subject.content_hash for key, subject in current.items()})
        records: list[Record] = []
        for suite, rubric in chosen:
            taken = drawn(stored, where, suite.name, rubric.name)
            if not (first_only and taken):
                block = _Block(suite, rubric, current, read_flags(study, suite, rubric), seed)
                records += block.draw(stored, where, taken, sizes)
        append(study.folder, records)
    return [record for record in records if isinstance(record, Draw)]


def drawn(stored: Stored, where: Mapping[Ref, Key], suite: str, rubric: str) -> dict[Key, Purpose]:
    """Why each response was chosen. One that is in both the sample and the queue belongs to the sample."""
    found: dict[Key, Purpose] = {}
    for each in sorted(stored.draws, key=lambda each: each.purpose == "sample"):
        keys = (where.get(ref) for ref in each.responses if each.rubric == rubric)
        found |= {key: each.purpose for key in keys if key and key.suite == suite}
    return found


def population(suite: Suite, rubric: Rubric, current: Mapping[Key, Subject], flags: Flags) -> dict[str, set[Key]]:
    """The responses that can be drawn, by split: those with a text, that the judges rate on this rubric too."""
    screened = suite.spec.screen is not None and suite.spec.screen.rubric != rubric.name
    splits: dict[str, set[Key]] = {"test": set(), "calibration": set()}
    for key, subject in current.items():
        left_out = key.suite != suite.name or key in flags.unscored or (screened and key not in flags.judged)
        if not left_out and subject.criteria(rubric) and subject.rated_text(rubric):
            splits[subject.response.split].add(key)
    return splits


def allocate(strata: Sequence[Frame], size: int) -> list[int]:
    """How many more to draw from each stratum, so that all draws together come close to the target shares.

    Generations get shares in proportion to their size. Within one, flagged responses get half, or more if they
    are common: failures are rare, and a judge's sensitivity is measured on them alone. The others keep the rest,
    since that is where the failures lie that every judge missed.
    """
    generation = [min(frame.members).generation for frame in strata]
    sizes: Counter[tuple[str, bool]] = Counter()
    claims: Counter[tuple[str, bool]] = Counter()
    for name, frame in zip(generation, strata, strict=True):
        sizes[name, frame.flagged] += len(frame.members)
        claims[name, frame.flagged] += _claim(frame)
    shares = []
    for name, frame in zip(generation, strata, strict=True):
        flagged, clear = sizes[name, True], sizes[name, False]
        part = max(0.5, 2 * flagged / (2 * flagged + clear)) if flagged else 0
        part = part if frame.flagged else 1 - part
        shares.append((flagged + clear) * part * _claim(frame) / claims[name, frame.flagged])
    before = [len(frame.drawn) for frame in strata]
    # A stratum with no chance of being drawn would bias every estimate, so each gets one even if `size` is small.
    counts = [max(count, 1) for count in before]
    for _ in range(size - sum(counts) + sum(before)):
        spare = [index for index, frame in enumerate(strata) if counts[index] < len(frame.members)]
        if not spare:
            break
        counts[min(spare, key=lambda index: (counts[index] >= 2, (counts[index] + 0.5) / shares[index]))] += 1
    return [count - had for count, had in zip(counts, before, strict=True)]


def _claim(frame: Frame) -> int:
    return len(frame.members) * (DISPUTED if frame.disputed else 1)


def stratify(keys: Iterable[Key], flags: Flags, used: Collection[str | None] = ()) -> list[Frame]:
    """New strata, by generation and by the judges' votes, with names that are not in `used`."""
    groups: dict[tuple[str, bool, bool], set[Key]] = defaultdict(set)
    for key in keys:
        groups[key.generation, key in flags.flagged, key in flags.disputed].add(key)
    return [
        Frame(unused_name(f"{generation}, {STRATA[flagged, disputed]}", used), flagged, members, disputed)
        for (generation, flagged, disputed), members in sorted(groups.items())
    ]


class _Block:
    """One suite on one rubric."""

    def __init__(self, suite: Suite, rubric: Rubric, current: Mapping[Key, Subject], flags: Flags, seed: int) -> None:
        self.names = suite.name, rubric.name
        self.current, self.flags, self.seed = current, flags, seed
        self.splits = population(suite, rubric, current, flags)

    def draw(
        self, stored: Stored, where: Mapping[Ref, Key], taken: Collection[Key], sizes: Sizes
    ) -> Iterator[Stratum | Draw]:
        taken, at = set(taken), now()
        if sizes.sample:
            *strata, unplaced = frames(stored, where, self.names[1], self.splits["test"])
            # Responses that came after the last draw form strata of their own, so earlier chances stay as they were.
            used = {each.name for each in stored.strata if (each.suite, each.rubric) == self.names}
            for frame in stratify(unplaced.members, self.flags, used):
                strata.append(frame)
                members = self._refs(sorted(frame.members))
                yield Stratum(*self.names, str(frame.name), frame.flagged, members, frame.disputed, at)
            for frame, count in zip(strata, allocate(strata, sizes.sample), strict=True):
                if keys := self._shuffled(frame.members - frame.drawn, "sample")[:count]:
                    taken.update(keys)
                    chance = (len(frame.drawn) + len(keys)) / len(frame.members)
                    yield Draw(*self.names, "sample", self._refs(keys), frame.name, chance, at)
        hard = self._shuffled((self.flags.critical | set(self.flags.splits)) & self.splits["test"] - taken, "queue")
        hard.sort(key=lambda key: (key not in self.flags.critical, -self.flags.splits.get(key, 0)))
        if keys := hard[: sizes.queue]:
            yield Draw(*self.names, "queue", self._refs(keys), at=at)
        if keys := self._shuffled(self.splits["calibration"] - taken, "calibration")[: sizes.calibration]:
            yield Draw(*self.names, "calibration", self._refs(keys), at=at)

    def _shuffled(self, keys: Iterable[Key], purpose: str) -> list[Key]:
        return sorted(keys, key=lambda key: digest([self.seed, purpose, self.names, key]))

    def _refs(self, keys: Iterable[Key]) -> tuple[Ref, ...]:
        return tuple((key, self.current[key].content_hash) for key in keys)
