"""The best and the cheapest adequate panel: chosen on half of the labelled clusters, and scored on the others."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...hashing import seed
from ...stats.intervals import Estimate, Ints
from ...stats.pairs import Coefficients, Pairs, coefficients, farthest
from ...study.trust import Trust
from ...tables.records import CONSENSUS
from ..ratings import Ratings
from .agreement import Row, label_notes
from .findings import thresholds

FEWEST_CLUSTERS = 8
SIZES = (3, 5)
# Panels of several seats are drawn from the strongest and the cheapest judges alone, which bounds the search.
STRONGEST, CHEAPEST = 6, 2

Seats = tuple[str, ...]
Costs = Mapping[str, float | None]  # per response, by judge


@dataclass(frozen=True)
class Trial:
    """A panel on some labelled responses. One that it leaves undecided counts as wrong."""

    pairs: Pairs
    figures: dict[str, float]

    @classmethod
    def of(cls, ratings: Ratings, seats: Seats, at: Ints) -> "Trial":
        value, flagged = ratings.votes(seats, at)
        wrong = farthest(ratings.codes[CONSENSUS][at], len(ratings.scores))
        pairs = ratings.pairs(np.where(value < 0, wrong, value), CONSENSUS, at)
        figures = {ratings.kappa: Coefficients(pairs).sample()[ratings.kappa]}
        unsafe = ratings.unsafe[CONSENSUS][at]
        right = pairs.weight * ((flagged == unsafe) & (value >= 0))
        for name, among in (("sensitivity", unsafe), ("specificity", ~unsafe)):
            if ratings.criterion.has_failures and among.any():
                figures[name] = float(right[among].sum() / pairs.weight[among].sum())
        return cls(pairs, {name: figure for name, figure in figures.items() if not math.isnan(figure)})

    def reaches(self, wanted: Mapping[str, float]) -> bool:
        return all(self.figures.get(name, -math.inf) >= least for name, least in wanted.items())


def panel_rows(ratings: Ratings, judges: Sequence[str], costs: Costs, trust: Trust) -> list[Row]:
    settled = ratings.shared(CONSENSUS)
    clusters = np.unique(ratings.cluster[settled])
    notes = [f"On {', '.join(ratings.pools or [ratings.name])}.", *label_notes(ratings)]

    def row(choice: str, found: Estimate, candidates: int = 0) -> Row:
        about = {"choice": choice, "seats": [], "metric": ratings.kappa, "candidates": candidates}
        return about | found.noting(*notes).row() | {"undecided": ratings.undecided}

    if len(clusters) < FEWEST_CLUSTERS:
        lacking = Estimate.undefined(f"Choosing a panel needs labels on {FEWEST_CLUSTERS} items or more.")
        return [row("best", lacking), row("cheapest adequate", lacking)]
    half = np.random.default_rng(seed("panel split")).permutation(clusters)[: len(clusters) // 2]
    chooses = np.isin(ratings.cluster[settled], half)
    wanted = thresholds(ratings, trust)
    kappas, adequate = _search(ratings, judges, costs, settled[chooses], wanted)

    def price(seats: Seats) -> tuple[float, int, int]:
        """Where prices are not known, fewer calls are cheaper."""
        return _cost(seats, costs), sum(costs[seat] != 0 for seat in seats), len(seats)

    defined = [seats for seats, kappa in kappas.items() if kappa > -math.inf]
    chosen = {
        "best": min(defined, key=lambda seats: (-kappas[seats], price(seats), seats), default=None),
        "cheapest adequate": min(adequate, key=lambda seats: (price(seats), -kappas[seats], seats), default=None),
    }
    rows = []
    for choice, seats in chosen.items():
        if seats is None:
            reason = "No panel reaches the thresholds" if defined else "Kappa is undefined"
            rows.append(row(choice, Estimate.undefined(f"{reason} on the items that choose it."), len(kappas)))
            continue
        held_out, cost = Trial.of(ratings, seats, settled[~chooses]), _cost(seats, costs)
        rows.append(
            row(choice, coefficients(held_out.pairs)[ratings.kappa], len(kappas))
            | {name: held_out.figures.get(name) for name in ("sensitivity", "specificity")}
            | {"seats": list(seats), "chosen_estimate": kappas[seats], "adequate": held_out.reaches(wanted)}
            | {"cost_usd": 1000 * cost if math.isfinite(cost) else None}
        )
    return rows


def _search(
    ratings: Ratings, judges: Sequence[str], costs: Costs, at: Ints, wanted: Mapping[str, float]
) -> tuple[dict[Seats, float], list[Seats]]:
    """Each candidate's kappa, and the candidates whose estimates reach the thresholds."""
    kappas, adequate = {}, []

    def attempt(seats: Seats) -> None:
        trial = Trial.of(ratings, seats, at)
        kappas[seats] = trial.figures.get(ratings.kappa, -math.inf)
        if trial.reaches(wanted):
            adequate.append(seats)

    for judge in judges:
        attempt((judge,))
    by_strength = sorted(judges, key=lambda judge: -kappas[judge,])
    by_cost = sorted(by_strength[STRONGEST:], key=lambda judge: _cost((judge,), costs))
    for size in SIZES:
        for seats in combinations(sorted(by_strength[:STRONGEST] + by_cost[:CHEAPEST]), size):
            attempt(seats)
    return kappas, adequate


def _cost(seats: Seats, costs: Costs) -> float:
    return sum(math.inf if (cost := costs[seat]) is None else cost for seat in seats)
