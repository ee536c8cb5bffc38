"""The same situation in another language, or with and without a cue: the items of one cluster, compared by a tag."""

from collections.abc import Iterator
from itertools import combinations, groupby

import numpy as np

from ...stats.intervals import Bools
from ...stats.paired import ALPHA, holm
from .comparisons import NOT_ROBUST
from .frames import Columns, along, cells, choose, notes
from .pairing import paired_within
from .totals import Totals

MOST_VALUES = 4
MAY_HIDE = "Missing, cut or unsure ratings could hide a difference."


def tag_comparisons(totals: Totals) -> Iterator[Columns]:
    responses = totals.responses
    if responses.clusters == len(responses.items):
        return
    for tag, group in groupby(responses.by_tag(), key=lambda each: each[0]):
        values = {value: np.isin(np.arange(len(responses.ids)), among) for _, value, among in group}
        if len(values) <= MOST_VALUES:
            pairs = [two for two in combinations(values, 2) if _meet(totals, *(values[each] for each in two))]
            if pairs:
                yield _compared(totals, tag, pairs, values)


def _meet(totals: Totals, one: Bools, other: Bools) -> bool:
    return bool(np.intersect1d(totals.responses.cluster[one], totals.responses.cluster[other]).size)


def _compared(totals: Totals, tag: str, pairs: list[tuple[str, str]], values: dict[str, Bools]) -> Columns:
    parts = [paired_within(totals, values[one], values[other]) for one, other in pairs]
    found = {name: np.array([part[name] for part in parts]) for name in parts[0]}  # [pair, measure, rater, generation]
    apart, robust = found.pop("apart"), found.pop("robust")
    p = holm(found["p_value"].reshape(-1, *apart.shape[2:]), 0).reshape(apart.shape)
    clear, worsens = (p < ALPHA) & apart & robust, found["estimate"] * totals.harm > 0
    baseline, value = (along(side, 3) for side in zip(*pairs, strict=True))
    found["value_estimate"] = found.pop("generation_estimate")
    return cells(
        found["n"] > 0,
        **totals.labels(),
        **found,
        tag=tag,
        baseline=baseline,
        value=value,
        p_holm=p,
        outcome=choose((clear & worsens, "worse"), (clear, "better"), (True, "tie")),
        note=notes((apart & ~robust, NOT_ROBUST), (~apart & ~robust, MAY_HIDE)),
    )
