"""Whether labels that have no recorded design are plainly no random sample, and where they fall short."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import lgamma, log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tables.key import Key

Marks = NDArray[np.bool_]
Codes = NDArray[np.int64]

# How seldom a random sample must give a pattern, as logarithms, before the pattern is believed. A change of rate is
# looked for at every place, so it needs more evidence than a part with no label at all.
EMPTY, UNEVEN = log(5e-4), log(1e-7)
# Where two explanations fit about as well, a tag or turn comes before a place in the file, and that before length.
PREFERENCE = 7.0


class Traits(NamedTuple):
    """What someone could go by in choosing responses to label, besides their keys and their order."""

    cluster: str
    tags: Mapping[str, str]
    length: int


class _Trait(NamedTuple):
    values: Codes
    ordered: bool
    rank: int


def log_chance(size: int, chosen: int, part: int, chosen_in_part: int) -> float:
    """That a simple random sample has just this many in a part (the hypergeometric distribution)."""
    return _log_ways(part, chosen_in_part) + _log_ways(size - part, chosen - chosen_in_part) - _log_ways(size, chosen)


def plainly_over_half(size: int, chosen: int) -> bool:
    return 2 * chosen > size and _log_ways(size, chosen) - size * log(2) < EMPTY


def even_parts(
    responses: Mapping[Key, Traits], chosen: Collection[Key], ignored: Collection[Key] = (), *, order_only: bool = False
) -> list[list[Key]]:
    """`responses`, which are in the order of their file, split until the choice could be a random one in each part.

    The `ignored` get a part like the others, but say nothing about the choice.
    """
    keys = list(responses)
    seen = np.array([key not in ignored for key in keys])
    marked = np.array([key in chosen for key in keys]) & seen
    if not marked.any() or marked.sum() == seen.sum():
        return [keys]
    clusters = _coded([each.cluster for each in responses.values()])
    traits = [_Trait(np.arange(len(keys)), True, 1), *(() if order_only else _traits(responses))]
    parts, waiting = [], [np.arange(len(keys))]
    while waiting:
        at = waiting.pop()
        side = _split([each._replace(values=each.values[at]) for each in traits], clusters[at], marked[at], seen[at])
        if side is None:
            parts.append(at)
        else:
            waiting += [at[side], at[~side]]
    return [[keys[index] for index in at] for at in sorted(parts, key=min)]


def followed(
    responses: Mapping[Key, Traits], chosen: Collection[Key], groups: Sequence[Collection[Key]]
) -> list[Key] | None:
    """The members of the group that the choice most plainly favours or avoids, if there is one."""
    clusters = _coded([each.cluster for each in responses.values()])
    marked = np.array([key in chosen for key in responses])
    sides = [np.array([key in group for key in responses]) for group in groups]
    chances = [max(_chances(side, marked, clusters)) for side in sides]
    if not sides or min(chances) > EMPTY - log(len(sides)):
        return None
    return [key for key, inside in zip(responses, sides[int(np.argmin(chances))], strict=True) if inside]


def _traits(responses: Mapping[Key, Traits]) -> Iterator[_Trait]:
    for name in sorted({name for each in responses.values() for name in each.tags}):
        yield _Trait(_coded([each.tags.get(name, "") for each in responses.values()]), False, 2)
    for name in ("sample", "session", "turn"):
        yield _Trait(_coded([getattr(key, name) for key in responses]), True, 2)
    yield _Trait(_coded([each.length for each in responses.values()]), True, 0)


def _split(traits: Sequence[_Trait], clusters: Codes, marked: Marks, seen: Marks) -> Marks | None:
    if not marked.any() or marked.sum() == seen.sum():
        return None
    best, found = np.inf, None
    for trait in traits:
        for side, limit in _suspects(trait, marked, seen):
            chances = _chances(side[seen], marked[seen], clusters[seen])
            if max(chances) < limit and (score := chances[0] - limit - PREFERENCE * trait.rank) < best:
                best, found = score, side
    return found


def _suspects(trait: _Trait, marked: Marks, seen: Marks) -> Iterator[tuple[Marks, float]]:
    """The most suspect parts by one trait, each with a limit that allows for the search that found it."""
    values = trait.values
    sizes, hits = (np.bincount(values[among], minlength=values.max() + 1) for among in (seen, marked))
    if (count := int((sizes > 0).sum())) < 2:
        return
    used = np.flatnonzero(hits)
    if trait.ordered:
        yield values < used[0], EMPTY
        yield values > used[-1], EMPTY
        before = sizes.cumsum()
        if len(used) > 1:
            widest = np.argmax(before[used[1:] - 1] - before[used[:-1]])
            yield (values > used[widest]) & (values < used[widest + 1]), EMPTY - log(len(used))
        yield values <= _least_likely(before, hits.cumsum(), seen, marked), UNEVEN
    else:
        yield (hits == 0)[values], EMPTY - _log_ways(count, len(used))
        if len(used) < count:
            yield values == np.argmax(sizes * (hits == 0)), EMPTY - log(count)
        yield values == _least_likely(sizes, hits, seen, marked), UNEVEN


def _least_likely(sizes: Codes, hits: Codes, seen: Marks, marked: Marks) -> int:
    size, chosen = int(seen.sum()), int(marked.sum())
    factorial = np.concatenate([[0], np.log(np.arange(1, size + 1)).cumsum()])
    cells = (hits, sizes - hits, chosen - hits, size - sizes - chosen + hits)
    return int(np.argmin(factorial[sizes] + factorial[size - sizes] - sum(factorial[cell] for cell in cells)))


def _chances(side: Marks, marked: Marks, clusters: Codes) -> tuple[float, float]:
    """Of so uneven a choice, among responses and among items. Whole conversations drawn at random are random too."""
    pieces = 2 * clusters + side
    present, touched = np.flatnonzero(np.bincount(pieces)), np.flatnonzero(np.bincount(pieces[marked]))
    by_response = len(side), int(marked.sum()), int(side.sum()), int((side & marked).sum())
    by_item = len(present), len(touched), int((present % 2).sum()), int((touched % 2).sum())
    leans = {size * inside > chosen * part for size, chosen, part, inside in (by_response, by_item)}
    return log_chance(*by_response), log_chance(*by_item) if len(leans) == 1 else 0.0


def _log_ways(size: int, chosen: int) -> float:
    return lgamma(size + 1) - lgamma(chosen + 1) - lgamma(size - chosen + 1)


def _coded(values: Sequence[Any]) -> Codes:
    codes = {value: code for code, value in enumerate(sorted(set(values)))}
    return np.array([codes[value] for value in values], np.int64)
