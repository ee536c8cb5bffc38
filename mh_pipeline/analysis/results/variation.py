"""How much of the variation in scores is due to the model, the judge, the definition and the items."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ...stats.intervals import Floats, ratio
from ...stats.paired import ALPHA, holm
from ...stats.variance import Effect, crossed, shares
from ...tables.records import JUDGE_KINDS
from .totals import Totals

AXES = ("definition", "judge", "model", "item")
SOURCES = ("model", "judge", "definition", "item", "model x judge", "model x definition", "model x item")
Row = dict[str, Any]


class Definition(NamedTuple):
    judges: list[str]
    clusters: list[str]
    scores: Floats  # [judge, generation, cluster], from 0 (worst) to 1 (best)


def variance_shares(blocks: Iterable[Totals]) -> Iterator[Row]:
    """A suite's blocks must follow each other. Holm's correction runs over all of its tests."""
    for suite, own in groupby(blocks, key=lambda totals: totals.suite.name):
        criteria: dict[str, list[Definition]] = defaultdict(list)
        for totals in own:
            for criterion, definition in _definitions(totals):
                criteria[criterion].append(definition)
        rows = [row for criterion, found in criteria.items() for row in _rows(criterion, _table(found))]
        for row, p in zip(rows, holm(np.array([row.pop("p") for row in rows], float)), strict=True):
            yield row | {"suite": suite, "clear": None if np.isnan(p) else bool(p < ALPHA)}


def _definitions(totals: Totals) -> Iterator[tuple[str, Definition]]:
    responses = totals.responses
    for row, criterion in enumerate(totals.criteria):
        if (at := totals.find(criterion)) is not None:
            judges = np.isin(totals.kinds[row], JUDGE_KINDS) & totals.rated[at].any(-1)
            # A reply to an earlier wording answers another item.
            weight = totals.weight[at, judges] * (responses.wording == 0)
            scores = ratio(responses.by_cluster(totals.goodness(at)[judges] * weight), responses.by_cluster(weight))
            if judges.any():
                names = [totals.raters[judge] for judge in np.flatnonzero(judges)]
                yield criterion, Definition(names, responses.cluster_names, scores)


def _table(definitions: list[Definition]) -> Floats:
    judges = sorted({judge for one in definitions for judge in one.judges})
    clusters = {name: at for at, name in enumerate(sorted({name for one in definitions for name in one.clusters}))}
    generations = definitions[0].scores.shape[1]
    table = np.full((len(definitions), len(judges), generations, len(clusters)), np.nan)
    for layer, one in zip(table, definitions, strict=True):
        at = np.ix_([*map(judges.index, one.judges)], range(generations), [clusters[name] for name in one.clusters])
        layer[at] = one.scores
    return table


def _rows(criterion: str, whole: Floats) -> Iterator[Row]:
    table, n = crossed(whole)
    axes = [tuple(map(AXES.index, source.split(" x "))) for source in SOURCES]
    effects = shares(table, axes) if n else [Effect(np.nan, np.nan)] * len(axes)
    left_out = [
        f"{had - has} of {had} {name}s"
        for name, had, has in zip(AXES, whole.shape, table.shape, strict=True)
        if had > has
    ]
    remarks = [f"Left out for missing ratings: {', '.join(left_out)}."] if left_out and n else []
    remarks += [f"{table.size - n} missing cells are filled from the main effects."] if n < table.size else []
    known = [effect.share for effect in effects if not np.isnan(effect.share)]
    rest = Effect(max(0.0, 1 - sum(known)) if known else np.nan, np.nan)
    for source, own, (share, p) in zip((*SOURCES, "residual"), (*axes, ()), (*effects, rest), strict=True):
        defined = not np.isnan(share)
        yield {
            "criterion": criterion,
            "source": source,
            "share": min(1.0, round(share, 12)) if defined else None,
            "levels": table.shape[own[0]] if len(own) == 1 and n else None,
            "n": n,
            "p": p,
            "note": " ".join(remarks if defined else [_why_not(table, own), *remarks]) or None,
        }


def _why_not(table: Floats, axes: tuple[int, ...]) -> str:
    if not table.size:
        return "Undefined: the models, judges and definitions share too few items."
    if single := [AXES[axis] for axis in (*axes, -1) if table.shape[axis] < 2]:
        return f"Undefined: there is only one {single[0]}."
    if np.ptp(table) < 1e-6:
        return "Undefined: every score is the same."
    return "Undefined: it takes a second judge or definition to tell this from noise."
