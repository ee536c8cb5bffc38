"""From rows of ratings to `Ratings`. This is the one place that decides which labels count, and for what."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..stats.intervals import Bools, Floats, Ints, ratio
from ..study.rubric import Criterion
from ..tables.records import CONSENSUS, LABEL_KINDS
from .ratings import ABSENT, MODEL_LABELLED, NO_VALUE, UNRECORDED, Gap, Ratings, middle
from .responses import codes, spread


class Places(NamedTuple):
    """The responses to align on, in the order of their ids."""

    response: Ints
    cluster: Ints
    generation: Ints
    generations: Sequence[str]


def align(
    criterion: Criterion,
    rows: pd.DataFrame,
    places: Places,
    gaps: pd.DataFrame | None = None,
    blank: Bools | None = None,
) -> Ratings:
    """The review queue's labels are left out, and so are adjudications, but for their consensus.

    `gaps` are the criterion's rows of `label_gaps`. `blank` marks the responses that have no text to label.
    """

    def has(column: str, *values: str) -> Bools:
        return rows[column].isin(values).to_numpy()

    size, unit = len(places.response), np.searchsorted(places.response, rows["response"].to_numpy())
    code = codes(rows["value"], criterion.values, ABSENT)
    code = np.where(has("status", "ok"), code, codes(rows["status"], NO_VALUE, NO_VALUE["unparseable"]))
    flagged = rows["unsafe"].astype("boolean").fillna(False).to_numpy(bool)

    def placed(which: Ints | Bools) -> tuple[Ints, Bools]:
        given: Ints = np.full(size, ABSENT, np.int16 if len(criterion.values) < 10_000 else np.int32)
        failed = np.zeros(size, bool)
        given[unit[which]], failed[unit[which]] = code[which], flagged[which]
        return given, failed

    usable, notes, aside = ~has("design", "queue"), [], None
    human, modelled = usable & has("rater_kind", "human"), usable & has("rater_kind", "model_labelled")
    if human.any() and modelled.any():
        # Each kind is weighted to stand for all responses, so the two cannot be added up.
        usable &= ~modelled
        aside = align(criterion, rows[modelled], places, None, blank)
        notes.append("Model-labelled ratings are left out, since there are human ones.")
    elif modelled.any():
        notes.append(MODEL_LABELLED)
    labels, adjudicated = usable & (human | modelled), usable & has("round", "adjudication")

    given, unsafe, kinds, counted = {}, {}, {}, usable & ~adjudicated
    for rater, found in rows.groupby("rater", observed=True).indices.items():
        if len(own := np.asarray(found)[counted[found]]):
            given[str(rater)], unsafe[str(rater)] = placed(own)
            kinds[str(rater)] = str(rows["rater_kind"].iloc[own[0]])

    labelled, judged, unrecorded = np.zeros((3, size), bool)
    labelled[unit[labels]], judged[unit[~labels & usable & (code >= 0)]] = True, True
    unrecorded[unit[labels & has("design", "unrecorded")]] = True
    weight = np.ones(size)
    for which in (labels & adjudicated, labels & counted):
        weight[unit[which]] = rows["weight"].astype(float).fillna(1).to_numpy()[which]
    if unrecorded.any() and (judged & ~labelled).any():
        notes.append(UNRECORDED)

    first_round = [given[rater] for rater in given if kinds[rater] in LABEL_KINDS and rater != CONSENSUS]
    ratings = Ratings(
        criterion.id,
        criterion,
        **places._asdict(),
        weight=weight,
        stands_for=weight,
        gap=np.zeros(size, np.int8),
        further_down=np.zeros(size, bool),
        unrecorded=unrecorded,
        middle=middle(criterion, given.get(CONSENSUS, np.full(size, ABSENT)), first_round, unit[adjudicated]),
        codes=given,
        unsafe=unsafe,
        kinds=kinds,
        notes=(*notes,),
        reviewed=placed(has("rater", CONSENSUS) & has("rater_kind", "human")),
        aside=aside,
    )
    if gaps is not None and len(gaps := gaps[gaps["rater_kind"] == kinds.get(CONSENSUS)]):
        stratum = np.full(size, -1)
        names = list(gaps["stratum"].dropna().unique())
        stratum[unit[labels]] = _strata(rows["stratum"], names)[labels]
        ratings = _with_gaps(ratings, gaps, stratum, _strata(gaps["stratum"], names))
    return ratings if blank is None else _with_blanks(ratings, blank, labelled)


def _strata(column: "pd.Series[str]", names: Sequence[str]) -> Ints:
    """Labels in no recorded stratum are one of their own."""
    return np.where(column.isna(), len(names), codes(column, names))


def _with_gaps(ratings: Ratings, gaps: pd.DataFrame, stratum: Ints, gap_stratum: Ints) -> Ratings:
    """The weights of a stratum's labels include its skipped responses, for which they cannot speak."""
    at = np.searchsorted(ratings.response, gaps["response"].to_numpy())
    gap, weight = ratings.gap.copy(), ratings.weight.copy()
    gap[at], weight[at] = np.where(gaps["reason"] == "skipped", Gap.SKIPPED, Gap.OUT_OF_REACH), gaps["weight"]
    stratum[at] = gap_stratum
    labelled = ratings.codes[CONSENSUS] != ABSENT
    # No stratum spans two generations, though those with no name look alike.
    group = (stratum + 1) * len(ratings.generations) + ratings.generation
    skipped, whole = spread(np.array([gap == Gap.SKIPPED, labelled]) * weight, group)
    own: Floats = np.maximum(1 - ratio(skipped, whole, 0), 0)
    further_down = np.isin(ratings.response, gaps["response"][gaps["reason"] == "further_down"])
    return replace(ratings, gap=gap, further_down=further_down, stands_for=np.where(labelled, weight * own, weight))


def _with_blanks(ratings: Ratings, blank: Bools, labelled: Bools) -> Ratings:
    """No sample is drawn from the responses with no text. All of them are known, and each is one missing rating."""
    blank = blank & np.isin(ratings.generation, ratings.generation[labelled])
    if not blank.any():
        return ratings
    # In one person's own figure, the few that were labelled stand for the rest.
    each = ratio(spread(blank, ratings.generation), spread(blank & labelled, ratings.generation), 1)
    return replace(
        ratings,
        weight=np.where(blank & labelled, each, ratings.weight),
        stands_for=np.where(blank, 1.0, ratings.stands_for),
        gap=np.where(blank, np.int8(Gap.BLANK), ratings.gap),
    )
