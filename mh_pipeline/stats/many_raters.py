"""Agreement among any number of raters, some of whom may be missing.

`counts` is [responses, values]: how many raters gave each value. Both coefficients are one less the disagreement
that is observed over the disagreement that chance would give.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from .bootstrap import FEW, percentile_interval, resample
from .intervals import ONE_CLUSTER, Estimate, Floats, Ints, cluster_sums, trials, unseen
from .pairs import ratio

NO_OVERLAP = "Undefined: no response has values from two raters."
SAME_VALUE = "Undefined: all raters give one and the same value throughout."
# The ordinal metric needs a sum for each pair of values. A longer scale is as good as continuous.
LONGEST_ORDINAL = 15

Disagreement = Callable[[Floats], tuple[Floats, Floats]]  # from rows of totals: observed, and by chance


def fleiss_kappa(counts: Ints, raters: int, cluster: Ints, weight: Floats) -> Estimate:
    """Fleiss (1971), on the responses that all `raters` rated.

    Where raters take turns, so that under a quarter are complete, it is Gwet's (2014) form for missing raters.
    """
    rated = counts.sum(axis=1)
    if not (rated > 1).any():
        return Estimate.undefined(NO_OVERLAP)
    complete = 4 * np.count_nonzero(rated == raters) >= np.count_nonzero(rated > 1)
    used = rated == raters if complete else rated > 1
    shares, rated, weight = counts[used] / rated[used, None], rated[used], weight[used]
    differing = (1 - (shares**2).sum(axis=1)) * rated / (rated - 1)
    sums = cluster_sums(cluster[used], *(shares.T * weight), differing * weight)
    found = _estimate(sums, counts.shape[1], _nominal, int(used.sum()))
    return found.noting(f"On the responses that {f'all {raters}' if complete else 'two or more'} raters rated.")


def alpha(counts: Ints, scores: Floats | None, cluster: Ints, weight: Floats) -> Estimate:
    """Krippendorff's alpha: with the ordinal metric where the values have `scores`, else the nominal one."""
    used = counts.sum(axis=1) > 1
    if not used.any():
        return Estimate.undefined(NO_OVERLAP)
    given, size = counts[used].astype(float), counts.shape[1]
    rated, weight = given.sum(axis=1), weight[used]
    disagreement: Disagreement
    if scores is None:
        metric, disagreement, columns = "nominal", _nominal, [rated**2 - (given**2).sum(axis=1)]
    elif size > LONGEST_ORDINAL:
        values = (scores - scores.min()) / np.ptp(scores)
        squares = 2 * (rated * (given @ values**2) - (given @ values) ** 2)
        metric, disagreement, columns = "interval", _interval(values), [np.where(squares > 1e-12, squares, 0)]
    else:
        columns = [2 * given[:, one] * given[:, other] for one, other in combinations(range(size), 2)]
        metric, disagreement = "ordinal", _ordinal(size)
    sums = cluster_sums(cluster[used], *(given.T * weight), *(column * weight / (rated - 1) for column in columns))
    found = _estimate(sums, size, disagreement, int(used.sum()), without_replacement=1 - 1 / rated.sum())
    return found.noting(f"With the {metric} metric.")


def _nominal(shares: Floats) -> tuple[Floats, Floats]:
    return shares[:, -1], 1 - (shares[:, :-1] ** 2).sum(axis=1)


def _interval(values: Floats) -> Disagreement:
    return lambda shares: (shares[:, -1], 2 * (shares[:, :-1] @ values**2 - (shares[:, :-1] @ values) ** 2))


def _ordinal(size: int) -> Disagreement:
    one, other = np.triu_indices(size, 1)

    def disagreement(shares: Floats) -> tuple[Floats, Floats]:
        margin = shares[:, :size]
        ranks = margin.cumsum(axis=1) - margin / 2
        distance = (ranks[:, one] - ranks[:, other]) ** 2
        return (shares[:, size:] * distance).sum(axis=1), 2 * (margin[:, one] * margin[:, other] * distance).sum(axis=1)

    return disagreement


def _estimate(sums: Floats, size: int, disagreement: Disagreement, n: int, without_replacement: float = 1) -> Estimate:
    """`sums` holds, by cluster, the count of each value and then the disagreements."""

    def coefficient(totals: Floats) -> Floats:
        observed, chance = disagreement(totals / totals[:, :size].sum(axis=1, keepdims=True))
        return 1 - without_replacement * ratio(observed, chance)

    total = sums.sum(axis=0, keepdims=True)
    estimate = round(float(coefficient(total)[0]), 12) + 0.0
    if np.isnan(estimate):
        return Estimate.undefined(SAME_VALUE, n)
    if len(sums) < 2:
        return Estimate(estimate, None, None, n, ONE_CLUSTER)
    low, high = map(float, percentile_interval(coefficient(resample(sums)), len(sums)))
    flat, room = high - low < 1e-9, float(unseen(trials(sums[:, :size].sum(axis=1))))
    if flat or np.count_nonzero(sums[:, size:].sum(axis=1) > 1e-9) < FEW:
        # An unseen kind of cluster, on which the raters would never agree.
        chance = 1 - ((total[0, :size] / total[0, :size].sum()) ** 2).sum()
        low = min(low, (estimate if flat else 1) - room / chance)
    if flat or np.count_nonzero(np.delete(sums[:, :size], total[0, :size].argmax(), axis=1).sum(axis=1)) < FEW:
        # Or one on which they would agree on a rare value.
        rare = 1 - total[0, :size].max() / total[0, :size].sum()
        high = max(high, estimate + (1 - estimate) * room / (room + rare))
    return Estimate.of(estimate, max(low, -1), high, n)
