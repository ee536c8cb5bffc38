"""A judge's rate corrected by a labelled sample: PPI++ (Angelopoulos, Duchi and Zrnic, 2023), over clusters."""

import numpy as np

from .intervals import TINY, Figures, Floats, Z, beta_bounds, ratio, student, trials

# A sample that happens to hold none of the judge's errors must not make the judge look exact.
UNSEEN_ERRORS = 0.5


def corrected_rate(
    flagged: Floats, judged: Floats, unsafe: Floats, flagged_labelled: Floats, weight: Floats, labels: Floats
) -> Figures:
    """The people's weighted rate, plus a multiple of how far the judge's rate on all lies from its rate on the sample.

    Each argument holds per-cluster sums along its last axis: the judge's flags and the count of all responses; then,
    over the labelled ones, the weighted labels, the judge's weighted flags, the weights and the count. The multiple,
    between 0 and 1, is the slope of the labels on the flags, which gives the least variance: a useless judge gives
    back the people's own figure.
    """
    people, own = _linearised(unsafe, weight)
    on_all, from_all = _linearised(flagged, judged)
    on_sample, from_sample = _linearised(flagged_labelled, weight)
    gap = from_all - from_sample
    spread = (from_sample**2).sum(-1)
    lean = np.clip(ratio((own * from_sample).sum(-1), np.where(spread > TINY, spread, 0), 0), 0, 1)
    estimate = np.clip(people + lean * (on_all - on_sample), 0, 1)

    # What one labelled response stands for, as a share of all, less its own part: nothing when all are labelled.
    stands_for = ratio(ratio(weight**2, labels, 0).sum(-1), weight.sum(-1) ** 2)
    unseen = stands_for * np.maximum(stands_for - ratio(1, judged.sum(-1)), 0)
    # The estimate leans on the judge through the multiple, and through weights that follow its flags.
    uneven = 1 - ratio(1, stands_for * labels.sum(-1))
    reliance = np.minimum(1, lean**2 + 2 * uneven)
    variance = ((own + lean[..., None] * gap) ** 2).sum(-1) + UNSEEN_ERRORS * reliance * unseen
    # The multiple is fitted to the flagged labels, which are few where failures are rare.
    variance += (lean * (on_all - on_sample)) ** 2 / (1 + (flagged_labelled > 0).sum(-1))
    variance *= (student((weight > 0).sum(-1)) / Z) ** 2

    independent = trials(weight, labels)
    exact = ~(variance > TINY) | (estimate <= TINY) | (estimate >= 1 - TINY)
    size = np.where(exact, independent, np.clip(ratio(estimate * (1 - estimate), variance), 1, None))
    size = np.minimum(size, judged.sum(-1))
    # Exact bounds allow for one more event in `size` trials, but one label can weigh more than that: a false flag
    # where the estimate leans on the flags, or a miss where the unflagged were sampled thinly.
    extra = np.maximum(stands_for - ratio(1, size), 0)
    low = beta_bounds(np.maximum(estimate - extra * lean, 0), size)[0]
    high = beta_bounds(np.minimum(estimate + extra * np.clip(2 * uneven, 0, 1), 1), size)[1]
    return Figures(estimate, np.minimum(low, estimate), np.maximum(high, estimate))


def _linearised(total: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """A ratio of sums, and each cluster's part in its error."""
    mean = ratio(total.sum(-1), weight.sum(-1))
    return mean, ratio(total - mean[..., None] * weight, weight.sum(-1, keepdims=True), 0)
