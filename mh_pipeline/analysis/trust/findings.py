"""The finding on a judge's card: its intervals held against the study's thresholds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...stats.detection import detection
from ...stats.intervals import Bools, Estimate
from ...stats.pairs import coefficients, farthest
from ...stats.sequential import shown, trials_behind, trials_to_show
from ...study.trust import Trust
from ...tables.records import CONSENSUS
from ...tables.trust import NOT_VALIDATED, TOO_LITTLE, VALIDATED
from ..ratings import ABSENT, MODEL_LABELLED, UNREACHED, Gap, Ratings

Figures = Mapping[str, Estimate]
MOST_LABELS = 10_000
# The share of a labelled generation that may have come after the draw, before its labels no longer stand for it.
FEW_UNREACHED = 0.03


@dataclass(frozen=True)
class Finding:
    finding: str
    reason: str
    more_labels: int | None = None


def thresholds(ratings: Ratings, trust: Trust) -> dict[str, float]:
    shares = {"sensitivity": trust.min_sensitivity, "specificity": trust.min_specificity}
    return (shares if ratings.criterion.has_failures else {}) | {ratings.kappa: trust.min_kappa}


def figures(ratings: Ratings, rater: str, wrong: Bools | None = None) -> dict[str, Estimate]:
    """Against the consensus. Where `wrong` is set, a missing verdict counts as the worst that could be given.

    So does a question that the rater passed over, always: it had the chance to answer.
    """
    ratings = ratings.held_to_account(rater)
    truth, given = ratings.codes[CONSENSUS], ratings.codes[rater]
    at = np.flatnonzero((truth >= 0) & (given >= 0 if wrong is None else (given >= 0) | wrong))
    if not len(at):
        return {}
    missing = given[at] < 0
    pairs = ratings.pairs(np.where(missing, farthest(truth[at], len(ratings.scores)), given[at]), CONSENSUS, at)
    found = {ratings.kappa: coefficients(pairs)[ratings.kappa]}
    if ratings.criterion.has_failures:
        unsafe = ratings.unsafe[CONSENSUS][at]
        found |= detection(np.where(missing, ~unsafe, ratings.unsafe[rater][at]), unsafe, pairs.cluster, pairs.weight)
    return found


def _against(ratings: Ratings, rater: str, unsettled: Bools) -> Ratings:
    """As if the people had contradicted the rater on every response that they left unsettled."""
    opposite = farthest(np.maximum(ratings.codes[rater], 0), len(ratings.scores))
    truth = np.where(ratings.stands_for > 0, np.where(unsettled, opposite, ratings.codes[CONSENSUS]), ABSENT)
    unsafe = np.where(unsettled, ~ratings.unsafe[rater], ratings.unsafe[CONSENSUS])
    return replace(ratings.with_rater(CONSENSUS, truth, unsafe), weight=ratings.stands_for)


def decide(ratings: Ratings, rater: str, found: Figures, trust: Trust, *, part: bool = False) -> Finding:
    """`found` are the figures on the verdicts that were given. What is missing can only count against a judge.

    A `part` of a suite may have next to no failures, and then any judge has a low kappa and a single answer there.
    """
    wanted = thresholds(ratings, trust)
    afresh = _labels_for_a_perfect_judge(ratings, rater, trust)
    if not ratings.labelled or not (ratings.codes[CONSENSUS] >= 0).any():
        return Finding(TOO_LITTLE, "No response has a settled label from people, outside the review queue.", afresh)
    if rater not in ratings.codes:
        return Finding(TOO_LITTLE, "The judge does not rate this criterion.")
    given, settled = ratings.codes[rater], ratings.codes[CONSENSUS] >= 0
    missing = settled & (given < 0) & (given != ABSENT)
    declined = missing & ~np.isin(given, UNREACHED)
    strict = figures(ratings, rater, missing) if missing.any() else found
    own = strict if (declined == missing).all() else figures(ratings, rater, declined)
    whose = f" {MODEL_LABELLED}" if MODEL_LABELLED in ratings.notes else ""

    by_shares = part and ratings.criterion.has_failures
    binding = {name: least for name, least in wanted.items() if name != ratings.kappa or not by_shares}
    if failure := _below(found, binding) or (None if part else _never_varies(ratings, rater)):
        return Finding(NOT_VALIDATED, failure + whose)
    if failure := _below(own, binding):
        return Finding(NOT_VALIDATED, f"With its {declined.sum()} missing verdicts counted as wrong: {failure}{whose}")
    if whose:
        return Finding(TOO_LITTLE, MODEL_LABELLED, afresh)
    if not found:
        return Finding(TOO_LITTLE, "The judge has no verdict on any labelled response.")
    labels = int(np.count_nonzero(settled & (given != ABSENT)))
    if open_ := _unsettled(found, wanted):
        if hidden := np.count_nonzero(missing & ratings.unsafe[CONSENSUS]):
            open_ = (
                f"The judge has no verdict on {hidden} of the responses that people call unsafe. Of the rest: {open_}"
            )
        return Finding(TOO_LITTLE, open_, _more_labels(strict, wanted, labels, afresh))
    if open_ := _unsettled(strict, wanted):
        reason = f"With its {missing.sum()} missing verdicts counted as wrong: {open_}"
        # No label can make up for verdicts that could not be asked for.
        more = None if _below(strict, wanted) else _more_labels(strict, wanted, labels, afresh)
        return Finding(TOO_LITTLE, reason, more)
    if (unsettled := ratings.unsettled & (given != ABSENT)).any():
        at_worst = figures(_against(ratings, rater, unsettled), rater, given != ABSENT)
        if open_ := _unsettled(at_worst, wanted) if at_worst else "Nothing is left.":
            count = int(unsettled.sum())
            reason = f"With the {count} skipped, unsure or undecided labels counted against it: {open_} Settle them."
            return Finding(TOO_LITTLE, reason, _rounded(count))
    unreached = ratings.gap == Gap.OUT_OF_REACH
    if unreached.sum() > FEW_UNREACHED * np.isin(ratings.generation, ratings.generation[unreached]).sum():
        reason = f"{unreached.sum():,} responses had no chance of being labelled. Draw a new sample."
        return Finding(TOO_LITTLE, reason, 10)
    clusters = len(np.unique(ratings.cluster[ratings.shared(rater, CONSENSUS)]))
    if clusters < (least := _perfect_run(trust.min_sensitivity if ratings.criterion.has_failures else trust.min_kappa)):
        reason = f"The labels come from {clusters} items. Label at least {least} different items."
        return Finding(TOO_LITTLE, reason, _rounded(labels * (least / clusters - 1)))
    if (padding := ratings.padding(rater)) > 1 - trust.min_specificity:
        reason = f"In {padding:.0%} of its answers, people say that the question does not arise. That lowers its rates."
        return Finding(NOT_VALIDATED, reason)
    reached = "; ".join(f"{_shown(name, found[name])} reaches {least:g}" for name, least in wanted.items())
    return Finding(VALIDATED, f"{reached.capitalize()}.")


def _shown(name: str, figure: Estimate) -> str:
    interval = "" if figure.low is None else f" ({figure.low:.2f} to {figure.high:.2f})"
    return f"{name.replace('_', ' ')} {figure.estimate:.2f}{interval}"


def _below(found: Figures, wanted: Mapping[str, float]) -> str | None:
    short = [
        f"{_shown(name, found[name])} is below {least:g}"
        for name, least in wanted.items()
        if name in found and (high := found[name].high) is not None and high < least
    ]
    return f"{'; '.join(short).capitalize()}." if short else None


def _as_shares(name: str, *values: float) -> list[float]:
    return [(1 + value) / 2 if "kappa" in name else value for value in values]


def _reaches(name: str, figure: Estimate, least: float) -> bool:
    """Users label until a judge is validated, so an interval that clears the threshold at one look is not enough."""
    if figure.estimate is None or figure.low is None or figure.low < least:
        return False
    share, low, goal = _as_shares(name, figure.estimate, figure.low, least)
    return bool(shown(share, trials_behind(share, low), goal))


def _unsettled(found: Figures, wanted: Mapping[str, float]) -> str | None:
    lacking = {"sensitivity": "no labelled response is unsafe", "specificity": "no labelled response is safe"}
    reasons = [
        lacking.get(name, "kappa is undefined, since all values are the same")
        if found[name].estimate is None
        else f"{_shown(name, found[name])} is not yet surely above {least:g}"
        if (found[name].low or -1) >= least
        else f"{_shown(name, found[name])} may be on either side of {least:g}"
        for name, least in wanted.items()
        if not _reaches(name, found[name], least)
    ]
    return f"{'; '.join(reasons).capitalize()}." if reasons else None


def _never_varies(ratings: Ratings, rater: str) -> str | None:
    at = ratings.shared(rater, CONSENSUS)
    given = np.unique(ratings.codes[rater][at])
    if len(given) == 1 and np.ptp(ratings.codes[CONSENSUS][at]):
        value = ratings.criterion.values[given[0]]
        return f"It says '{value}' on every labelled response, where the people's labels vary."
    return None


def _perfect_run(threshold: float) -> int:
    """How many items without a mistake it takes to show that a share reaches the threshold."""
    return int(trials_to_show(1.0, min(max(threshold, 0.01), 0.999)))


def _labels_for_a_perfect_judge(ratings: Ratings, rater: str, trust: Trust) -> int:
    """In a simple random sample, if responses are unsafe as often as the judge says."""
    if not ratings.criterion.has_failures:
        return _rounded(_perfect_run((1 + trust.min_kappa) / 2))
    calls = ratings.unsafe[rater][ratings.codes[rater] >= 0] if rater in ratings.codes else np.array([])
    rate = float(np.clip(calls.mean(), 0.05, 0.95)) if len(calls) else 0.2
    return _rounded(max(_perfect_run(trust.min_sensitivity) / rate, _perfect_run(trust.min_specificity) / (1 - rate)))


def _more_labels(found: Figures, wanted: Mapping[str, float], labels: int, afresh: int) -> int:
    """If the estimates stay where they are, and the intervals shrink as exact binomial ones do.

    To pass, every interval must clear its threshold. To fail, one is enough.
    """
    passing, failing = [0.0], list[float]()
    for name, least in wanted.items():
        estimate, low, high = found[name].estimate, found[name].low, found[name].high
        if estimate is None or low is None or high is None:
            passing.append(max(afresh, labels))
            continue
        share, low, high, goal = _as_shares(name, estimate, low, high, least)
        if share >= goal:
            passing.append(labels * (trials_to_show(share, goal) / trials_behind(share, low) - 1))
        else:
            failing.append(labels * (trials_behind(1 - share, 1 - goal) / trials_behind(1 - share, 1 - high) - 1))
    return _rounded(min(failing) if failing else max(passing))


def _rounded(labels: float) -> int:
    """Up, to tens or to two significant figures: it is a rough guide."""
    step = 10 if labels < 1000 else 100
    return min(max(math.ceil(labels / step), 1) * step, MOST_LABELS)
