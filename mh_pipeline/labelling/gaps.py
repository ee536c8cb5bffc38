"""The gaps in the labels as they stand now, without waiting for a run."""

from collections.abc import Collection, Mapping
from typing import Any

from ..rating.people import human_ratings
from ..rating.subject import Subject
from ..study.model import Study
from ..tables.key import Key
from .flags import read_flags
from .sampling import population


def open_gaps(
    study: Study, current: Mapping[Key, Subject], blocks: Collection[tuple[str, str]]
) -> list[dict[str, Any]]:
    """Rows of `label_gaps` on these suites and rubrics, among the responses that enter the figures."""
    gaps = [row for row in human_ratings(study, current.values()).gaps if (row["suite"], row["rubric"]) in blocks]
    scored = {}
    for block in {(row["suite"], row["rubric"]) for row in gaps}:
        suite, rubric = study.suites[block[0]], study.rubrics[block[1]]
        scored[block] = population(suite, rubric, current, read_flags(study, suite, rubric))["test"]
    return [row for row in gaps if key_of(row) in scored[row["suite"], row["rubric"]]]


def key_of(row: Mapping[str, Any]) -> Key:
    return Key(*(row[name] for name in Key._fields))
