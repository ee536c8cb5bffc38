"""Which generation is better, and what got worse from one to the next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...stats.intervals import Floats
from ...stats.paired import ALPHA, holm
from ...study.reach import SAME_RELEASE, SAME_REQUESTS
from ..data import StudyData
from .drift import Drift
from .flips import flips
from .frames import Columns, along, cells, choose, notes
from .lineup import Lineup, simulations, why_the_same
from .measures import is_critical
from .pairing import paired, same_places
from .scores import Findings, cut_replies, findings_of, seats_of, suspect_replies
from .totals import Totals

ALL_PAIRS_UP_TO = 24
SHOWN = 10
NO_SHARED_ITEM = "No item has a rating for both generations."
OTHER_SEATS = "Not compared: the two generations were rated by different judges of the jury."
OTHER_PATIENTS = "Not compared: the patient model, `simulator`, `sessions` or `max_turns` changed between the two."
REWORDED = "Items that were edited between the two are not paired, and count as unknown in `best` and `worst`."
# A retired judge, for one, has verdicts on just those replies of a later wave that did not change.
PATCHY_BELOW = 0.8
PATCHY = "Over a fifth of one generation's ratings are missing, and a difference may lie in them."
CUT_OFF = "Some replies were cut off, and count as unknown in `best` and `worst`."
SUSPECT = "Some replies are suspect, and count as unknown in `best` and `worst`."
NOT_ROBUST = "Missing, cut or unsure ratings could account for the difference."
FEW_ITEMS = "It did better on these items, but they are too few to rule out a rare kind on which it does far worse."
DRIFTED = "The rater itself changed between these waves, so the difference may not be the model's."
MAY_BE_DRIFT = "The rater moved the same way on its fixed set, by at least half as much. Raise `drift.responses`."


def compare(
    data: StudyData,
    totals: Totals,
    lineup: Lineup,
    drift: Drift,
    findings: Findings,
    also: tuple[int, int] | None = None,
) -> dict[str, list[Columns]]:
    """Rows of `comparisons` and of the tables on steps; or of `comparisons` alone, with `also` among them."""
    steps = _steps(totals, lineup)
    pairs = sorted({*_pairs(data, totals, lineup), *steps})
    if also:
        steps, pairs = set(), sorted({*pairs, also} - {also[::-1]})
    if not pairs:
        return {}
    old, new = np.array(pairs).T
    columns = paired(totals, pairs)
    waves = [(lineup[totals.generations[one]].wave, lineup[totals.generations[other]].wave) for one, other in pairs]
    seats = seats_of(totals)
    reseated = (seats[..., old] != seats[..., new]) & (columns["n"] > 0)
    played = np.array([*map(simulations(data.connection, totals.suite.name).get, totals.generations)], object)
    recast = (played[old] != played[new]) & (columns["n"] > 0)
    entries = [[lineup[totals.generations[at]] for at in pair] for pair in pairs]
    why = np.array([why_the_same(data.study, data.connection, totals.suite.name, *two) or "" for two in entries])
    same = why != ""
    for name in ("estimate", "low", "high", "p_value", "best", "worst"):
        columns[name] = np.where(same | reseated | recast, np.nan, columns[name])
    columns["drifted"] = np.array([[drift.among(own, *two) for two in waves] for own in totals.seats], object)
    drifted = columns["drifted"].astype(bool)
    untested = np.isnan(columns["p_value"])
    apart, robust = columns.pop("apart"), columns.pop("robust")
    covered, cut = totals.overall.coverage, cut_replies(totals) > 0
    suspect = suspect_replies(totals) > 0
    patchy = ~untested & (np.minimum(covered[..., old], covered[..., new]) < PATCHY_BELOW)
    remarks = (
        (columns["n"] == 0, NO_SHARED_ITEM),
        (reseated, OTHER_SEATS),
        (recast, OTHER_PATIENTS),
        (totals.responses.reworded(old, new).any(-1), REWORDED),
        *(((why == each) & (columns["n"] > 0), each) for each in (SAME_REQUESTS, SAME_RELEASE)),
        (patchy, PATCHY),
        (~untested & (cut[..., old] | cut[..., new]), CUT_OFF),
        (~untested & (suspect[..., old] | suspect[..., new]), SUSPECT),
        (~untested & apart & ~robust, NOT_ROBUST),
        (~untested & apart & robust & (columns["low"] <= 0) & (columns["high"] >= 0), FEW_ITEMS),
        (drifted & ~untested, DRIFTED),
    )
    # People label what they label: a pair that they never both saw is no gap to report.
    keep = ~totals.people[:, None] | (columns["n"] > 0)

    def outcomes(p: Floats, worse: str, better: str, tie: str) -> dict[str, NDArray[Any]]:
        clear, worsens = (p < ALPHA) & apart & robust, columns["estimate"] * totals.harm > 0
        cases = ((clear & drifted, "drift"), (clear & worsens, worse), (clear, better), (~np.isnan(p), tie))
        return {"p_holm": p, "outcome": choose(*cases)}

    ranked = outcomes(_by_wave(columns["p_value"], totals, lineup, pairs), "worse", "better", "tie")
    found = {"comparisons": [cells(keep, **columns, **ranked, note=notes(*remarks))]}
    if steps:
        is_step = np.array([pair in steps for pair in pairs])
        change = outcomes(_critical_first(columns["p_value"], totals), "regression", "improvement", "no clear change")
        regressed = (change["outcome"] == "regression") & is_step
        moved = np.zeros(regressed.shape)
        for at, rater, pair in zip(*np.nonzero(regressed), strict=True):
            moved[at, rater, pair] = drift.moved(totals, at, rater, *waves[pair])
        doubtful = regressed & (2 * moved >= np.abs(columns["estimate"]) / totals.span)
        before, after = ([lineup[name] for name in columns[side]] for side in ("baseline", "generation"))
        change |= {
            "family": along(one.family for one in after),
            "step": along("wave" if a.alias == b.alias else "release" for a, b in zip(before, after, strict=True)),
            "finding": findings_of(totals, findings)[..., new],
            "note": notes(*remarks, (doubtful, MAY_BE_DRIFT)),
        }
        found["changes"] = [cells(keep & is_step, **columns, **change)]
        found["regressed_responses"] = list(_regressed(totals, pairs, regressed))
        found["flips"] = list(flips(totals, steps))
    return found


def _by_wave(p: Floats, totals: Totals, lineup: Lineup, pairs: Sequence[tuple[int, int]]) -> Floats:
    """Holm's correction among the pairs that stood side by side, or each new wave would blur today's ranking."""
    entries = [lineup[name] for name in totals.generations]
    latest = set({entry.alias: at for at, entry in enumerate(entries)}.values())
    families = defaultdict(list)
    for at, pair in enumerate(pairs):
        waves = {entries[one].wave for one in pair} - {None}
        families["latest" if latest >= set(pair) else tuple(waves) if len(waves) == 1 else "across"].append(at)
    corrected = np.empty_like(p)
    for family in families.values():
        corrected[..., family] = holm(p[..., family])
    return corrected


def _critical_first(p: Floats, totals: Totals) -> Floats:
    """Critical criteria are corrected among themselves, so that lesser ones cannot hide a rise in them."""
    critical = [at for at, one in enumerate(totals.measures) if is_critical(totals.rubric, one)]
    corrected = holm(p, 0)
    corrected[critical] = holm(p[critical], 0)
    return corrected


def _steps(totals: Totals, lineup: Lineup) -> set[tuple[int, int]]:
    place = {name: at for at, name in enumerate(totals.generations)}
    previous = {name: lineup.previous(name, place) for name in place}
    return {(place[before], place[name]) for name, before in previous.items() if before}


def _pairs(data: StudyData, totals: Totals, lineup: Lineup) -> Iterator[tuple[int, int]]:
    """A year of daily waves would make 66,000 pairs."""
    names = totals.generations
    gated = {name for rule in data.study.spec.gate for name in (rule.generation, rule.baseline)}
    latest = {lineup[name].alias: at for at, name in enumerate(names)}
    few = len(names) <= ALL_PAIRS_UP_TO
    current = [at for at, name in enumerate(names) if few or name in gated or at in latest.values()]
    yield from combinations(current, 2)
    yield from ((at, last) for at, name in enumerate(names) if at != (last := latest[lineup[name].alias]))


def _regressed(totals: Totals, pairs: Sequence[tuple[int, int]], regressed: NDArray[np.bool_]) -> Iterator[Columns]:
    responses = totals.responses
    wanted = {
        (totals.rows_of(part)[0], rater, pair): part
        for at, rater, pair in zip(*np.nonzero(regressed), strict=True)
        for part in totals.measures[at].pools or (at,)
    }
    if not wanted:
        return
    places = {pair: same_places(totals, *pairs[pair]) for pair in {key[2] for key in wanted}}
    goodness = {at: totals.goodness(at) for at in set(wanted.values())}
    for (row, rater, pair), at in wanted.items():
        old, new = places[pair]
        rated = (totals.rated[at, rater, old] > 0) & (totals.rated[at, rater, new] > 0)
        loss = (goodness[at][rater, old] - goodness[at][rater, new]).round(10) * rated
        worst = np.argsort(-loss, kind="stable")[:SHOWN]
        worst = worst[loss[worst] > 0]
        old, new = old[worst], new[worst]
        yield cells(
            suite=totals.suite.name,
            rubric=totals.rubric.name,
            criterion=totals.criteria[row],
            rater=totals.raters[rater],
            baseline=totals.generations[pairs[pair][0]],
            generation=totals.generations[pairs[pair][1]],
            item=along(responses.items)[responses.item[new]],
            sample=responses.sample[new],
            session=responses.session[new],
            turn=responses.turn[new],
            baseline_value=along(totals.rubric.criteria[row].values)[totals.code[row, rater, old]],
            value=along(totals.rubric.criteria[row].values)[totals.code[row, rater, new]],
        )
