"""How far the labelling has come."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ..rating.consensus import Implied
from ..rating.frames import frames
from ..rating.people import gap_notices, orphan_notices, orphan_row
from ..tables.key import Key
from .flags import read_flags
from .gaps import open_gaps
from .sampling import drawn, population
from .worklist import Worklist

COLUMNS = ("suite", "rubric", "design", "stratum", "responses", "drawn", "probability", "labelled")


def progress(worklist: Worklist) -> Iterator[dict[str, Any]]:
    """A row for each stratum of the sample, for the queue and for calibration. `labelled` is by at least one person."""
    done = {
        (task.key, task.rubric.name)
        for task in worklist.drawn
        if all(worklist.first_round(task.target(criterion)) for criterion in task.criteria)
    }
    for suite, rubric in worklist.rubrics:
        keys = {key for key in worklist.current if key.suite == suite}
        groups = [
            ("sample", frame.name, len(frame.members), frame.drawn)
            for frame in frames(worklist.stored, worklist.where, rubric, keys)[:-1]
        ]
        others: dict[str, set[Key]] = defaultdict(set)
        for key, purpose in drawn(worklist.stored, worklist.where, suite, rubric).items():
            others[purpose].add(key)
        groups += [(purpose, None, 0, others[purpose]) for purpose in ("queue", "calibration") if purpose in others]
        for design, stratum, size, chosen in groups:
            chance = len(chosen) / size if size else None
            labelled = sum((key, rubric) in done for key in chosen)
            yield dict(
                zip(COLUMNS, (suite, rubric, design, stratum, size or None, len(chosen), chance, labelled), strict=True)
            )


def left_out(worklist: Worklist) -> list[str]:
    """A notice for each generation with responses that came after the last draw, and so had no chance in it."""
    found: set[tuple[str, str]] = set()
    for (suite, name), rubric in worklist.rubrics.items():
        spec = worklist.study.suites[suite]
        keys = population(spec, rubric, worklist.current, read_flags(worklist.study, spec, rubric))["test"]
        found.update((suite, key.generation) for key in frames(worklist.stored, worklist.where, name, keys)[-1].members)
    return [
        f"Responses of {generation} in suite {suite} are in no sample yet. Run `mh labels sample` to draw from them."
        for suite, generation in sorted(found)
    ]


def shares(worklist: Worklist) -> list[str]:
    lines = []
    for name in worklist.stored.split.raters:
        rater = worklist.names.rater(name)
        tasks = worklist.tasks(rater, "independent")
        done = sum(worklist.is_done(task, rater) for task in tasks)
        lines.append(f"{rater} has a share of {len(tasks)} responses, and has finished {done}.")
    return lines


def _left_open(worklist: Worklist) -> list[str]:
    """The responses that raters passed over and nobody has labelled since, with their notes."""
    lines = {
        f"{each.rater} {'skipped' if each.status == 'skipped' else 'left a question open on'} item {target.key.item} "
        f"of {target.key.generation} ({target.rubric})" + (f": {each.rationale}" if each.rationale else ".")
        for target, left in worklist.unanswered.items()
        for each in left
        if (target.key.suite, target.rubric) in worklist.rubrics
        and not any((x.round, x.kind) == (each.round, each.kind) for x in worklist.labels.get(target, ()))
    }
    return sorted(" ".join(line.split()) for line in lines)


def summary(worklist: Worklist) -> list[str]:
    given = Counter(
        label.rater for labels in worklist.labels.values() for label in labels if not isinstance(label, Implied)
    )
    lines = [f"{rater}: {count} labels ({worklist.names.kinds[rater]})." for rater, count in sorted(given.items())]
    if unsettled := sum(not worklist.is_done(task, "") for task in worklist.tasks("", "adjudication")):
        lines.append(f"Responses that await adjudication: {unsettled}.")
    lines += [*shares(worklist), *_left_open(worklist)]
    lines += gap_notices(open_gaps(worklist.study, worklist.current, worklist.rubrics))
    return lines + orphan_notices(orphan_row(label, reason) for label, reason in worklist.orphans)
