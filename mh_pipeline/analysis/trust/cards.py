"""A card for each judge or jury and criterion."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from ...stats.intervals import Estimate
from ...stats.pairs import Pairs, coefficients
from ...study.trust import Trust
from ...tables.records import CONSENSUS
from ..ratings import Ratings
from .agreement import Row, label_notes
from .findings import decide, figures
from .marked_spans import Quotes, span_metrics
from .rankings import Levels, with_interval

# With many labels even a trifling gap is sure. Inflation is called out from this share of the scale up.
NOTABLE = 0.05


def people_kappa(ratings: Ratings) -> Estimate | None:
    """Over every pair of first-round labels on one response, in the order of the raters' names."""
    if len(ratings.people) < 2:
        return None
    codes = np.array([ratings.codes[person] for person in ratings.people])
    rated = (codes >= 0).sum(axis=0)
    # Each response's labels, moved to the top of its column.
    packed = np.take_along_axis(codes, np.argsort(codes < 0, axis=0, kind="stable"), axis=0)
    seats = [(one, other, np.flatnonzero(rated > other)) for one, other in combinations(range(rated.max()), 2)]
    if not seats:
        return None
    at = np.concatenate([where for _, _, where in seats])
    first = np.concatenate([packed[one, where] for one, _, where in seats])
    second = np.concatenate([packed[other, where] for _, other, where in seats])
    weight = ratings.weight[at] / (rated[at] * (rated[at] - 1) / 2)
    scores = ratings.scores if ratings.criterion.kind == "ordinal" else None
    return coefficients(Pairs(first, second, ratings.cluster[at], weight, len(ratings.scores), scores))[ratings.kappa]


def card_rows(
    ratings: Ratings,
    kinds: Mapping[str, str],
    quotes: Quotes,
    levels: Mapping[str, Levels],
    trust: Trust,
    *,
    part: bool = False,
) -> Iterator[Row]:
    """`kinds` names the judges and juries, and their kind."""
    among_people = people_kappa(ratings)
    for rater, kind in sorted(kinds.items()):
        compared = ratings.labelled and rater in ratings.codes
        found = figures(ratings, rater) if compared else {}
        finding = decide(ratings, rater, found, trust, part=part)
        card: Row = {"criterion": ratings.name, "rater": rater, "rater_kind": kind, "n": 0}
        card |= {"finding": finding.finding, "reason": finding.reason, "more_labels": finding.more_labels}
        if among_people:
            card |= with_interval("people_kappa", among_people)
        yield card | _measured(ratings, rater, found, quotes, levels.get(rater), ranked=not part) if compared else card


def _measured(
    ratings: Ratings, rater: str, found: Mapping[str, Estimate], quotes: Quotes, beside: Levels | None, *, ranked: bool
) -> Row:
    at = ratings.shared(rater, CONSENSUS)
    card: Row = {
        "labels": ratings.kinds[CONSENSUS],
        "n": len(at),
        "n_unsafe": int(ratings.unsafe[CONSENSUS][at].sum()) if ratings.criterion.has_failures else None,
        "undecided": ratings.undecided,
        "coverage": ratings.coverage(rater, CONSENSUS),
        "note": " ".join(label_notes(ratings, rater)) or None,
    }
    shown = {"kappa" if name == ratings.kappa else name: figure for name, figure in found.items()}
    shown |= span_metrics(ratings, quotes, rater, markers=ratings.people)
    if len(at) and beside:
        shown["inflation"] = inflation = beside.inflation()
        card["inflated"] = (inflation.low or 0) > 0 and (inflation.estimate or 0) >= NOTABLE * beside.span
        if ranked:
            shown["rank_agreement"] = beside.by_model["kendall_tau"]
            card["reversals"] = sum(row["sure"] for row in beside.reversals)
    for name, figure in shown.items():
        card |= with_interval(name, figure)
    return card
