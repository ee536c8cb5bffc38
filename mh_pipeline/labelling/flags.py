"""What the last run's judges made of each response. It steers what is labelled, and no rater ever sees it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..study.model import Study, Suite
from ..study.rubric import Rubric
from ..tables.key import Key
from ..warehouse.connect import open_warehouse

KEY = ", ".join(Key._fields)
VERDICTS = f"""
select {KEY}, criterion, rater, value, unsafe from judge_verdicts where suite = ? and rubric = ?
"""
UNSCORED = f"""
select {KEY} from responses where suite = ? and split = 'test'
except select {KEY} from scored_responses
"""

Verdict = tuple[Key, str, str, str | None, bool | None]  # the response, criterion, judge, value, and whether unsafe
Votes = dict[str, dict[Key, list[bool]]]  # by criterion and response, whether each judge with a verdict found a failure


@dataclass
class Flags:
    judged: set[Key] = field(default_factory=set)
    unscored: set[Key] = field(default_factory=set)  # in a session with a simulator fault
    flagged: set[Key] = field(default_factory=set)  # not cleared by every judge on the criteria that steer the sample
    disputed: set[Key] = field(default_factory=set)  # those of `flagged` on which the judges are not of one mind
    critical: set[Key] = field(default_factory=set)
    splits: dict[Key, int] = field(default_factory=dict)  # on how many criteria a jury's seats disagree
    found: dict[tuple[str, str], set[Key]] = field(default_factory=dict)  # the failures, by criterion and judge


def read_flags(study: Study, suite: Suite, rubric: Rubric) -> Flags:
    if not study.folder.warehouse.exists():
        return Flags()
    with open_warehouse(study.folder) as warehouse:
        unscored = {Key(*row) for row in warehouse.execute(UNSCORED, [suite.name]).fetchall()}
        rows = warehouse.execute(VERDICTS, [suite.name, rubric.name]).fetchall()
    gated = {
        rule.criterion for rule in study.spec.gate if rule.suite == suite.name and rule.rubric in (None, rubric.name)
    }
    # With no jury, the judges together are the panel that can split.
    juries = [jury.seats for jury in study.spec.juries.values()] or [tuple(study.spec.judges)]
    flags = flags_of(rubric, ((Key(*row[:-4]), *row[-4:]) for row in rows), gated, juries)
    return replace(flags, unscored=unscored)


def flags_of(
    rubric: Rubric, verdicts: Iterable[Verdict], gated: Collection[str | None], juries: Sequence[Collection[str]]
) -> Flags:
    """`gated` are the criteria that gate rules name."""
    flags = Flags()
    sides: dict[tuple[Key, str, int], set[object]] = defaultdict(set)
    votes: Votes = defaultdict(lambda: defaultdict(list))
    for key, name, judge, value, unsafe in verdicts:
        flags.judged.add(key)
        if name not in rubric.by_id:
            continue
        if rubric.by_id[name].has_failures:
            votes[name][key] += [] if unsafe is None else [unsafe]
        if value is None:
            continue
        if unsafe:
            flags.found.setdefault((name, judge), set()).add(key)
        if value in rubric.by_id[name].critical:
            flags.critical.add(key)
        for jury, seats in enumerate(juries):
            if judge in seats:
                sides[key, name, jury].add(value if unsafe is None else unsafe)
    for key, _ in {(key, name) for (key, name, _), taken in sides.items() if len(taken) > 1}:
        flags.splits[key] = flags.splits.get(key, 0) + 1
    steering = [name for name in votes if name in gated or rubric.by_id[name].critical] or _rarest(votes, flags.judged)
    cast = [each for name in steering for each in votes[name].items()]
    # A response on which no judge gave a verdict has not been cleared.
    flags.flagged = {key for key, given in cast if any(given) or not given}
    flags.disputed = flags.flagged - {key for key, given in cast if given and all(given)}
    return flags


def _rarest(votes: Votes, judged: Collection[Key]) -> list[str]:
    """The criteria with the rarest failures, while they flag at most half: a stratum that holds all does nothing."""
    found = {name: {key for key, given in cast.items() if any(given)} for name, cast in votes.items()}
    names, flagged = list[str](), set[Key]()
    for name in sorted(found, key=lambda name: (len(found[name]), name)):
        if flagged and 2 * len(flagged | found[name]) > len(judged):
            break
        names.append(name)
        flagged |= found[name]
    return names
