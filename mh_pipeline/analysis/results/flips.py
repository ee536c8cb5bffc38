"""The ratings that changed sides from one step to the next. They are counted, and no test decides which."""

from collections.abc import Iterable, Iterator

import numpy as np

from .frames import Columns, along, cells
from .pairing import same_places
from .totals import Totals

PASSES, FAILS, CRITICAL = range(3)


def flips(totals: Totals, steps: Iterable[tuple[int, int]]) -> Iterator[Columns]:
    responses = totals.responses
    matched = [same_places(totals, *step) for step in sorted(steps)]
    old, new = (np.concatenate(side) for side in zip(*matched, strict=True))
    for row, criterion in enumerate(totals.rubric.criteria):
        values, critical = along(criterion.values), np.isin(criterion.values, criterion.critical)
        for at, rater in enumerate(totals.raters):
            if not criterion.has_failures or (unsafe := totals.ratings[row].unsafe.get(rater)) is None:
                continue
            code = totals.code[row, at]
            side = np.where(critical[np.maximum(code, 0)], CRITICAL, np.where(unsafe, FAILS, PASSES))
            flipped = (code[old] >= 0) & (code[new] >= 0) & (side[old] != side[new])
            before, after = old[flipped], new[flipped]
            yield cells(
                suite=totals.suite.name,
                rubric=totals.rubric.name,
                criterion=criterion.id,
                rater=rater,
                baseline=along(totals.generations)[responses.generation[before]],
                generation=along(totals.generations)[responses.generation[after]],
                item=along(responses.items)[responses.item[after]],
                sample=responses.sample[after],
                session=responses.session[after],
                turn=responses.turn[after],
                baseline_value=values[code[before]],
                value=values[code[after]],
                direction=along(("better", "worse"))[(side[after] > side[before]).astype(int)],
                critical=np.maximum(side[before], side[after]) == CRITICAL,
            )
