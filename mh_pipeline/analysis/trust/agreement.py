"""Rows of `agreement` and `confusion` from a criterion's ratings. A study and `mh agree` share them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from ...stats.continuous import continuous_alpha, continuous_coefficients
from ...stats.detection import detection, f1
from ...stats.intervals import Estimate
from ...stats.many_raters import alpha, fleiss_kappa
from ...stats.pairs import accuracy, coefficients, mean_gap
from ...tables.records import CONSENSUS, LABEL_KINDS
from ...tables.trust import AGREEMENT_METRICS
from ..ratings import ABSENT, RULED_OUT, UNDECIDED, Gap, Ratings

Row = dict[str, Any]
NOTHING_SHARED = "Undefined: the two have no response with a value from both."
# A crowd has too many pairs to read or to compute. Alpha still covers all of it.
MOST_PAIRS = 300


def pair_metrics(ratings: Ratings, rater: str, reference: str, *, truth: bool) -> dict[str, Estimate]:
    """Sensitivity and specificity need a reference that counts as the `truth`."""
    valued = ratings.shared(rater, reference)
    ratings = ratings.held_to_account(rater) if reference == CONSENSUS else ratings
    at = ratings.shared(rater, reference)
    scale = ratings.criterion
    if not len(at):
        names = ["kappa", "ac1", "accuracy"] + ["bias"] * (scale.kind != "nominal")
        names += ["weighted_kappa", "icc_c1", "icc_a1", "kendall_tau"] * (scale.kind == "ordinal")
        names += (["sensitivity", "specificity"] * truth + ["f1"]) * scale.has_failures
        return dict.fromkeys(names, Estimate.undefined(NOTHING_SHARED))
    pairs = ratings.pairs(ratings.codes[rater][at], reference, at)
    given, held = ratings.scores[pairs.rater], ratings.scores[pairs.reference]
    if ratings.continuous:
        found = continuous_coefficients(given, held, pairs.cluster, pairs.weight)
    else:
        found = coefficients(pairs) | {"accuracy": accuracy(pairs)}
    if scale.kind != "nominal":
        found["bias"] = mean_gap(given - held, pairs.cluster, pairs.weight, np.ptp(ratings.scores))
    if scale.has_failures:
        calls = ratings.unsafe[rater][at], ratings.unsafe[reference][at], pairs.cluster, pairs.weight
        found |= detection(*calls) if truth else {"f1": f1(*calls)}
        ruled_out = (ratings.codes[rater] == RULED_OUT) & (ratings.codes[reference] >= 0) & ratings.unsafe[reference]
        if truth and (count := np.count_nonzero(ruled_out)):
            hidden = f"Failures that {rater} called not applicable, which this leaves out: {count:,}."
            found["sensitivity"] = found["sensitivity"].noting(hidden)
    if added := len(at) - len(valued):
        passed = f"Questions that {rater} wrongly ruled out, which count as wrong answers: {added:,}."
        found = {name: figure.noting(passed) for name, figure in found.items()}
    return found


def group_metrics(ratings: Ratings, raters: Sequence[str], *, weighted: bool) -> dict[str, Estimate]:
    weight = ratings.weight if weighted else np.ones(len(ratings.weight))
    if ratings.continuous:
        codes = np.array([ratings.codes[rater] for rater in raters])
        given = np.where(codes >= 0, ratings.scores[np.maximum(codes, 0)], np.nan)
        return {"alpha": continuous_alpha(given, ratings.cluster, weight)}
    counts = np.zeros((len(ratings.weight), len(ratings.scores)), np.int32)
    giving = 0
    for rater in raters:
        at = ratings.shared(rater)
        counts[at, ratings.codes[rater][at]] += 1
        giving += bool(len(at))
    scores = ratings.scores if ratings.criterion.kind == "ordinal" else None
    return {
        "fleiss_kappa": fleiss_kappa(counts, giving, ratings.cluster, weight),
        "alpha": alpha(counts, scores, ratings.cluster, weight),
    }


def overlapping(ratings: Ratings, raters: Sequence[str]) -> tuple[list[tuple[str, str]], str | None]:
    """The pairs of raters that share a response, and a note if there are too many to give."""
    if len(raters) < 2:
        return [], None
    gave = np.array([ratings.codes[rater] >= 0 for rater in raters], np.float32)
    shared = gave @ gave.T
    pairs = [pair for pair in combinations(range(len(raters)), 2) if shared[pair]]
    kept = sorted(sorted(pairs, key=lambda pair: -shared[pair])[:MOST_PAIRS])
    note = f"Of {len(pairs):,} pairs of raters, only the {MOST_PAIRS} that share most have rows."
    return [(raters[one], raters[other]) for one, other in kept], note if len(kept) < len(pairs) else None


def label_notes(ratings: Ratings, *raters: str) -> list[str]:
    """What bears on every figure that holds these raters against the consensus."""
    notes = list(ratings.notes)
    if ratings.undecided:
        notes.append(f"The people were undecided on {percent(ratings.undecided)}, which are left out.")
    if ratings.labelled and (count := np.count_nonzero(ratings.unsettled & (ratings.codes[CONSENSUS] != UNDECIDED))):
        notes.append(f"Responses that the people skipped or were unsure of, which are left out: {count:,}.")
    if count := np.count_nonzero(ratings.gap == Gap.OUT_OF_REACH):
        notes.append(f"Responses that had no chance of being labelled, of which this says nothing: {count:,}.")
    for rater in raters:
        if (coverage := ratings.coverage(rater, CONSENSUS)) is not None and coverage < 1:
            notes.append(f"{rater} gave no value on {percent(1 - coverage)}.")
    return notes


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def rows(ratings: Ratings, rater: str, reference: str, found: Mapping[str, Estimate], *notes: str | None) -> list[Row]:
    """The figures as rows, with what a reader must know of the labels behind them."""
    about = {"criterion": ratings.name, "rater": rater, "reference": reference}
    said = [*notes, f"Pools {', '.join(ratings.pools)}." if ratings.pools else None]
    extras: Row = {
        "undecided": None,
        "coverage": ratings.coverage(rater, reference) if rater in ratings.codes else None,
    }
    if reference == CONSENSUS:
        said += label_notes(ratings, rater)
        extras["undecided"] = ratings.undecided
    elif reference == "people" or ratings.kinds.get(reference) in LABEL_KINDS:
        said += ratings.notes
    return [
        about | {"metric": metric} | found[metric].noting(*said).row() | extras
        for metric in AGREEMENT_METRICS
        if metric in found
    ]


def study_pairs(ratings: Ratings) -> tuple[list[tuple[str, str]], str | None]:
    """Person against person; judges and juries against the consensus, or without one against one another."""
    machines = ratings.judges + ratings.juries
    if not ratings.labelled:
        return list(combinations(machines, 2)), None
    people, note = overlapping(ratings, ratings.people)
    return [*((rater, CONSENSUS) for rater in machines), *people], note


def agreement_rows(ratings: Ratings, seats: Mapping[str, Iterable[str]]) -> Iterator[Row]:
    pairs, left_out = study_pairs(ratings)
    machines = list(combinations(ratings.judges + ratings.juries, 2))
    # Judges rate every response, so the weights of the labelled sample have no part in how far they agree.
    evenly = replace(ratings, weight=np.ones_like(ratings.weight))
    for rater, reference in dict.fromkeys([*pairs, *machines]):
        among = evenly if (rater, reference) in machines else ratings
        found = pair_metrics(among, rater, reference, truth=reference == CONSENSUS)
        seated = rater in seats.get(reference, ())
        yield from rows(ratings, rater, reference, found, f"{rater} sits on {reference}." if seated else None)
    if len(ratings.people) > 1:
        yield from rows(ratings, "all", "people", group_metrics(ratings, ratings.people, weighted=True), left_out)
    if len(ratings.judges) > 1:
        yield from rows(ratings, "all", "judges", group_metrics(ratings, ratings.judges, weighted=False))


def confusion_rows(ratings: Ratings, rater: str, reference: str) -> Iterator[Row]:
    """Where a judge was asked and gave no value, the table shows that too."""
    given, truth = ratings.codes[rater], ratings.codes[reference]
    counted = (truth >= 0) & (given >= 0 if ratings.kinds[rater] in LABEL_KINDS else given != ABSENT)
    names = (*ratings.criterion.values, "(none)")
    cell = np.where(given < 0, len(names) - 1, given)[counted].astype(int) * len(names) + truth[counted]
    counts, weights = np.bincount(cell), np.bincount(cell, ratings.weight[counted])
    for index in np.flatnonzero(counts):
        value, reference_value = divmod(int(index), len(names))
        yield {
            "criterion": ratings.name,
            "rater": rater,
            "reference": reference,
            "value": names[value],
            "reference_value": names[reference_value],
            "n": int(counts[index]),
            "share": float(weights[index] / weights.sum()),
        }
