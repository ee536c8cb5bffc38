"""Shares of variance in a crossed table whose last axis is a sample of items: a repeated-measures ANOVA."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from scipy import special

from .intervals import TINY, Floats, Ints

MOST_MISSING = 0.2


class Effect(NamedTuple):
    """NaN where the table cannot show it."""

    share: float
    p: float


def crossed(table: Floats) -> tuple[Floats, int]:
    """The table without the levels that lack over a fifth of their cells, and with its other gaps filled in.

    A gap gets the sum of its main effects, which makes up no interaction. Also gives the count of known cells.
    """
    while table.size:
        lacking = [np.isnan(table).mean(_others(table, axis)) for axis in range(table.ndim)]
        axis = int(np.argmax([shares.max() for shares in lacking]))
        if lacking[axis].max() <= MOST_MISSING:
            break
        kept: Ints = np.flatnonzero(lacking[axis] < lacking[axis].max())
        table = table.take(kept, axis)
    gaps = np.isnan(table)
    if gaps.any():
        table = np.where(gaps, np.nanmean(table), table)
        for _ in range(8):
            fitted = sum((_effect(table, (axis,)) for axis in range(table.ndim)), np.asarray(table.mean()))
            table = np.where(gaps, fitted, table)
    return table, int((~gaps).sum())


def shares(table: Floats, effects: Sequence[tuple[int, ...]]) -> list[Effect]:
    """For each set of axes, Kelley's epsilon squared: its sum of squares less what noise gives, over the total.

    An effect that leaves the items out is held against its own interaction with them, by the F test with Greenhouse
    and Geisser's correction. One that holds the items has no test, and its noise is the highest interaction.
    """
    total, items = float(((table - table.mean()) ** 2).sum()), table.ndim - 1
    varied = tuple(axis for axis in range(table.ndim) if table.shape[axis] > 1)
    found = []
    for axes in effects:
        noise = varied if items in axes else (*axes, items)
        if total < TINY or not {*axes, items} <= set(varied) or set(noise) == set(axes):
            found.append(Effect(np.nan, np.nan))
            continue
        (own, freedom), (error, error_freedom) = _squares(table, axes), _squares(table, noise)
        chance = error * freedom / error_freedom
        p = np.nan if items in axes else _p(own, chance, _effect(table, noise).reshape(-1, table.shape[-1]))
        found.append(Effect(max(0.0, own - chance) / total, p))
    return found


def _others(table: Floats, *axes: int) -> tuple[int, ...]:
    return tuple(axis for axis in range(table.ndim) if axis not in axes)


def _effect(table: Floats, axes: tuple[int, ...]) -> Floats:
    effect: Floats = table.mean(_others(table, *axes), keepdims=True)
    for axis in axes:
        effect = effect - effect.mean(axis, keepdims=True)
    return effect


def _squares(table: Floats, axes: tuple[int, ...]) -> tuple[float, int]:
    effect = _effect(table, axes)
    return float((effect**2).sum()) * table.size / effect.size, prod(table.shape[axis] - 1 for axis in axes)


def _p(own: float, chance: float, by_item: Floats) -> float:
    items = by_item.shape[-1]
    # However alike a few items are, that is no rarer than all of them falling on one side.
    floor: float = 0.5 ** (items - 1)
    if own < TINY or chance < TINY:
        return 1.0 if own < TINY else floor
    spread = by_item @ by_item.T if len(by_item) < items else by_item.T @ by_item
    freedom = np.trace(spread) ** 2 / (spread**2).sum()
    return max(floor, float(special.fdtrc(freedom, freedom * (items - 1), own / chance)))
