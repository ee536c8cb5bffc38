"""A risk-limiting audit of a mean between 0 and 1, by betting (Stark's ALPHA, 2023; Waudby-Smith and Ramdas, 2024).

One gambler bets that the mean is under the limit, and another that it is over. Each starts with a capital of 1. If the
side that they bet on is false, the chance that their capital ever reaches 1 / RISK is at most RISK (Ville's
inequality), however often one looks. Items count as independent draws, so the claim is about new items like them.

An unknown value is given the end that loses most, which can only lower the capital. So no way of skipping can help.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Side = Literal["under", "over"]

RISK = 0.025
# The capital is split over gamblers who each stake a fixed share of theirs. The last stakes it all.
STAKES = np.append(((np.arange(20) + 0.5) / 20) ** 1.25, 1.0)
ALL_IN = 0.33
# Of the rest, these shares pay for looks at further responses of the same items, and for going on without the judge.
LATER_ROUNDS, WITHOUT_JUDGE = 0.3, 0.1
# Each label that leans on the judge uses up this many other items, so a small suite would run out too soon to gain.
SPARE_ITEMS, FEWEST_ITEMS_FOR_A_JUDGE = 3, 600
FORECASTS = 15


@dataclass(frozen=True)
class Sample:
    """Arrays of [round, item], with the items in their random order and a further random response in each round.

    A value lies between `least` and `most`: 0 and 1 before it is labelled, and NaN where an item has no more responses.
    `seen` is the value as people gave it, and NaN until they have. `neutral` is the part of a value that does not
    apply, and so stands at whatever limit is tested. `flagged` says whether a judge found fault with each item's
    first response.
    """

    least: Floats
    most: Floats
    seen: Floats
    neutral: Floats
    flagged: Bools | None = None

    def mirrored(self) -> "Sample":
        """For the bet on the other side. That one is won soon if at all, before there is much to learn of a judge."""
        applies = 1 - self.neutral
        return Sample(applies - self.most, applies - self.least, applies - self.seen, self.neutral)

    @property
    def settled(self) -> Bools:
        return np.asarray(~np.isnan(self.seen))


def items_needed(limit: float) -> int | None:
    """The fewest items, all of them at 0, that show a mean to be under the limit. None for a limit of 0."""
    return None if limit <= 0 else 1 if limit >= 1 else math.ceil(math.log(RISK) / math.log(1 - limit))


def estimate(sample: Sample, sizes: Floats | None = None) -> float | None:
    """The mean of the settled values. Each item counts once, or as much as its size."""
    settled = sample.settled
    weight = settled * (1 if sizes is None else sizes) / np.maximum(settled.sum(0), 1)
    applies = np.nansum(weight * (1 - sample.neutral))
    return float(np.nansum(weight * sample.seen) / applies) if applies > 1e-9 else None


def decide(sample: Sample, limit: float, ideal: float = 0.0) -> Side | None:
    """`ideal` is the value of an item with nothing wrong. Labels given after a decision can only take it back."""
    mean = estimate(sample)
    if mean is None:
        return None
    side: Side = "over" if mean > limit else "under"
    return side if won_after(sample, limit, ideal, side) is not None else None


def bounds(sample: Sample, limit: float, ideal: float = 0.0) -> tuple[float, float]:
    """The limits that the same bets would just rule out. The search starts at `limit`, so they agree with `decide`."""
    mean, found = estimate(sample), []
    sides: tuple[tuple[Side, float], ...] = (("over", 0.0), ("under", 1.0))
    for side, shown in sides:
        if mean is not None:
            unshown = mean
            tried = limit if min(mean, shown) < limit < max(mean, shown) else (mean + shown) / 2
            for _ in range(12):
                shown, unshown = (shown, tried) if won_after(sample, tried, ideal, side) is None else (tried, unshown)
                tried = (shown + unshown) / 2
        found.append(shown)
    return found[0], found[1]


def labels_needed(sample: Sample, limit: float, ideal: float, guess: Floats, cost: Floats) -> int | None:
    """The median over imagined endings, or None if most of them use up the items undecided.

    `cost` is how many labels would settle each value. Open values are imagined from the settled ones that the judge
    treated alike and, while those are few, from `guess`.
    """
    random, settled, shape = np.random.default_rng(0), sample.settled, sample.least.shape
    flagged = np.zeros(shape, bool)
    flagged[0] = False if sample.flagged is None else sample.flagged
    counts = []
    for _ in range(FORECASTS):
        least, most = (np.where(cost > 0, guess, end) for end in (sample.least, sample.most))
        imagined = replace(sample, least=least, most=most, neutral=sample.neutral.copy())
        for alike in (flagged, ~flagged):
            pool = np.flatnonzero(settled & alike)
            like = alike & (cost > 0) & (random.random(shape) < len(pool) / (len(pool) + 3))
            taken = random.choice(pool, like.sum())
            for name in ("least", "most", "neutral"):
                getattr(imagined, name)[like] = getattr(sample, name).flat[taken]
        ends = [end for side in ("under", "over") if (end := won_after(imagined, limit, ideal, side)) is not None]
        counts.append(max(1, cost.ravel()[: min(ends)].sum()) if ends else np.inf)
    median = np.median(counts)
    return int(median) if np.isfinite(median) else None


def won_after(sample: Sample, limit: float, ideal: float, side: str) -> int | None:
    """After how many values, a round at a time, the bet on this side is won."""
    if side == "over":
        sample, limit, ideal = sample.mirrored(), 1 - limit, 0.0
    if limit >= 1:
        return 0 if side == "under" else None
    rounds, items = sample.least.shape
    # In a suite that is only just large enough, nothing but a perfect run can win, so that gets what it needs.
    needed = math.exp(min(0.0, items * math.log((1 - limit) / (1 - ideal)) - math.log(RISK))) * (1 + 1e-9)
    all_in = needed if ALL_IN < needed < 1 else ALL_IN
    later = (1 - all_in) * LATER_ROUNDS * (rounds > 1)
    shares = np.append(np.full(len(STAKES) - 1, (1 - all_in - later) / (len(STAKES) - 1)), all_in)

    least, most = (end + sample.neutral * limit for end in (sample.least, sample.most))
    reached = int(np.flatnonzero(most[0] < 1).max(initial=-1)) + 1
    capital = _capital(_growth((1 - most[0, :reached]) / (1 - limit)).cumsum(0), shares)
    if sample.flagged is not None and items >= FEWEST_ITEMS_FOR_A_JUDGE:
        payoff = _with_judge(least[0, :reached], most[0, :reached], sample.flagged, limit)
        helped = (1 - WITHOUT_JUDGE) * _capital(_growth(payoff).cumsum(0), shares)
        # These are two tests, whose risks add up to the whole.
        capital = np.maximum(WITHOUT_JUDGE * capital, np.pad(helped, (0, reached - len(helped))))
    if (won := np.flatnonzero(capital * RISK >= 1)).size:
        return int(won[0]) + 1

    # The capital on each item's mean so far is a martingale backwards in the rounds, so Ville's bound holds again.
    means = (np.nancumsum(most, axis=0) / np.cumsum(~np.isnan(most), axis=0))[1:]
    capital = _capital(_growth((1 - means) / (1 - limit)).sum(1), shares * later / shares.sum())
    won = np.flatnonzero(capital * RISK >= 1)
    return (int(won[0]) + 2) * items if won.size else None


def _growth(payoff: Floats) -> Floats:
    """The log of what each stake multiplies its capital by. At the limit, a payoff has a mean of 1."""
    return np.log(np.maximum(1 - STAKES + STAKES * payoff[..., None], 1e-300))


def _capital(logs: Floats, shares: Floats) -> Floats:
    capital: Floats = np.exp(np.minimum(logs, 50)) @ shares
    return capital


def _with_judge(least: Floats, most: Floats, flagged: Bools, limit: float) -> Floats:
    """Payoffs of the first items, with the judge's flag as a control variate: a failure that it foresaw loses less.

    That is paid for by the flags on spare items from the far end of the order, so a wrong judge cannot tilt the bet.
    How far to lean on it is learned from earlier labels. Unknown ones leave a range, of which the worse end counts.
    """
    count = min(len(most), len(flagged) // (SPARE_ITEMS + 1))
    least, most, flags = least[:count], most[:count], flagged[:count]
    spare = flagged[::-1][: count * SPARE_ITEMS].reshape(count, SPARE_ITEMS).mean(1)

    def mean_before(values: Floats, among: Bools) -> Floats:
        mean: Floats = (np.cumsum(values * among) - values * among) / (np.cumsum(among) - among + 1)
        return mean

    leans = (
        mean_before(least, flags) - mean_before(most, ~flags),
        mean_before(most, flags) - mean_before(least, ~flags),
    )
    usual = mean_before(spare, np.ones(count, bool))
    lean = np.clip(0.85 * np.array(leans), 0, np.minimum(1, 0.9 * (1 - limit) / np.maximum(1 - 2 * usual, 1e-9)))
    # The fair divisor has the true rate of flags in place of `usual`. The tangent of its inverse lies below that.
    fair = 1 - limit + lean * usual
    payoff: Floats = ((1 - most + lean * flags) / fair).min(0) * (1 - lean * (spare - usual) / fair).min(0)
    return payoff
