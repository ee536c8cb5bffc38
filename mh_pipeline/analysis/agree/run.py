"""From a file or a DataFrame to the rows of one result table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...errors import InputError, choose_from
from ...stats.intervals import Estimate
from ...stats.threads import one_thread
from ...study.rating_files.columns import ColumnNames, named
from ...study.trust import Trust
from ...tables.declare import Table
from ...tables.records import CONSENSUS
from ...tables.trust import AGREEMENT, CONFUSION, ERROR_CORRELATIONS, JUDGE_CARDS, RANK_REVERSALS, RANKINGS
from ..ratings import ABSENT, MODEL_LABELLED, Ratings, middle
from ..trust.agreement import Row, confusion_rows, group_metrics, overlapping, pair_metrics, rows
from ..trust.cards import card_rows
from ..trust.juries import error_rows
from ..trust.marked_spans import Quotes, span_metrics
from ..trust.rankings import judge_levels, levels, ranking_rows
from .blocks import Choices, blocks
from .layout import Say, long_form
from .ratings import RatingsFile, checked
from .source import Source, read_source

SHOWN = {
    "agreement": AGREEMENT,
    "confusion": CONFUSION,
    "cards": JUDGE_CARDS,
    "rankings": RANKINGS,
    "reversals": RANK_REVERSALS,
    "errors": ERROR_CORRELATIONS,
}
ASSUMED = "With no column rater_kind, the reference is taken to be people, and the other raters judges."
UNORDERED = "Undefined: the scale has no order, so a model has no mean."


@one_thread
def agree(
    source: Source,
    say: Say,
    choices: Choices,
    references: Sequence[str] = (),
    raters: Sequence[str] = (),
    level: str = "response",
    show: str = "agreement",
    names: ColumnNames | None = None,
) -> tuple[Table, list[Row]]:
    _check_options(references, level, show)
    table = read_source(source, names or ColumnNames(), say)
    for warning in table.warnings:
        say(f"Warning: {warning}")
    raters = [*raters, *(name for name in references if name != CONSENSUS)] if raters else []
    file = checked(table, long_form(table, raters, say), raters, say)
    reference, seats = _reference(file, references, say)
    if (level == "model" or show in ("rankings", "reversals")) and file.frame["model"].nunique() < 2:
        raise InputError(f"{table.name} needs a column 'model' with two models or more, to compare models.")
    found: list[Row] = []
    for block in blocks(file, choices, seats, say):
        for ratings in block.criteria + block.pooled * (show in ("agreement", "confusion", "errors")):
            if reference and show not in ("agreement", "confusion"):
                made = _against_labels(_as_study(ratings, file, reference, seats), block.quotes, show)
            else:
                made = _between_raters(ratings, block.quotes, reference, seats, "model" if level == "model" else show)
            found += ({"suite": block.suite, "rubric": block.rubric} | row for row in made)
    if not found:
        say("There is nothing to show.")
    return SHOWN[show], found


def _check_options(references: Sequence[str], level: str, show: str) -> None:
    if level not in ("response", "model"):
        raise InputError(f"There is no level '{level}'. Use response or model.")
    if show not in SHOWN:
        raise InputError(f"There is no table '{show}' to show. {choose_from(show, SHOWN)}")
    if level == "model" and show != "agreement":
        raise InputError(f"--level model applies to the agreement table, not to {show}. Leave one of the two out.")
    if show not in ("agreement", "confusion") and not references:
        raise InputError(f"--show {show} holds raters against people's labels. Name them with --reference.")


def _reference(file: RatingsFile, given: Sequence[str], say: Say) -> tuple[str | None, list[str]]:
    """The rater that the others are held against, and the seats that settle it, if it is none of the file's."""
    frame, source = file.frame, file.table.name
    first_round = frame[frame["round"] != "adjudication"]
    known = sorted(first_round["rater"].unique())
    if len(known) < 2:
        raise InputError(f"{source} has ratings from {' '.join(known) or 'nobody'} alone. Agreement needs two raters.")
    say(
        f"{len(frame):,} ratings of {frame['response'].nunique():,} responses, by {len(known):,} raters: "
        f"{', '.join(known[:12])}{' and others' if len(known) > 12 else ''}."
    )
    if valueless := int((frame["status"] != "ok").sum()):
        say(f"Ratings with no value (unsure, not applicable or failed), which enter no figure: {valueless:,}.")
    if alone := int((first_round.groupby("response")["rater"].nunique() == 1).sum()):
        say(f"Responses with a single rater, which enter no figure: {alone:,}.")
    given = given or [CONSENSUS] * (CONSENSUS in known)
    if list(given) == [CONSENSUS] and CONSENSUS not in known:
        people = first_round["rater_kind"].isin(["human", ""])
        if not (seats := sorted(first_round["rater"][people].unique())):
            raise InputError(f"{source} has no rater whose rater_kind is human. Name each rater with --reference.")
    elif len(seats := sorted({named(name, known, "rater", source) for name in given})) < 2:
        if CONSENSUS not in seats and (adjudicated := len(frame) - len(first_round)):
            say(f"Adjudicated labels, which count only towards a consensus: {adjudicated:,}.")
        return next(iter(seats), None), []
    if CONSENSUS in known:
        raise InputError(f"{source} has a rater 'consensus' already. Give it alone as the reference, or rename it.")
    say(f"The reference is the consensus of {', '.join(seats)}.")
    return CONSENSUS, seats


def _between_raters(
    ratings: Ratings, quotes: Quotes, reference: str | None, seats: Sequence[str], what: str
) -> Iterator[Row]:
    raters = sorted(set(ratings.codes) - {CONSENSUS})  # it is made of the others, and would flatter their alpha
    if reference is None:
        pairs, left_out = overlapping(ratings, raters)
    else:
        others = [rater for rater in raters if rater != reference and rater not in seats] or list(seats)
        pairs, left_out = overlapping(ratings, [seat for seat in seats if seat in ratings.codes])
        pairs = [*((rater, reference) for rater in others if rater in ratings.codes), *pairs]
        ratings = _with_rater(ratings, reference)
    # Only labels have design weights. Two judges rated everything.
    unweighted = replace(ratings, weight=np.ones(len(ratings.weight)))
    for rater, other in pairs:
        own = ratings if "human" in (ratings.kinds[rater], ratings.kinds[other]) else unweighted
        seated = f"{rater} is part of the consensus." if other == CONSENSUS and rater in seats else None
        if what == "confusion":
            yield from () if ratings.continuous else confusion_rows(own, rater, other)
        elif what == "model":
            beside = levels(own, rater, other)
            found = beside.by_model if beside else {"icc_c1": Estimate.undefined(UNORDERED)}
            yield from rows(own, rater, other, found, seated)
        else:
            found = pair_metrics(own, rater, other, truth=other == reference)
            if other == reference and not seated:
                found |= span_metrics(own, quotes, rater, other, seats)
            yield from rows(own, rater, other, found, seated)
    if what == "agreement" and raters:
        found = group_metrics(ratings, raters, weighted=not ratings.judges)
        yield from rows(ratings, "all", "all", found, left_out)


def _with_rater(ratings: Ratings, rater: str) -> Ratings:
    """So that a criterion which the reference never rated gets rows that say so."""
    size = len(ratings.weight)
    return replace(
        ratings,
        codes={rater: np.full(size, ABSENT, np.int32), **ratings.codes},
        unsafe={rater: np.zeros(size, bool), **ratings.unsafe},
        kinds={rater: "human", **ratings.kinds},
    )


def _as_study(ratings: Ratings, file: RatingsFile, reference: str, seats: Sequence[str]) -> Ratings:
    """The reference as the people's consensus, and every rater outside it as a judge."""
    ratings = _with_rater(ratings, reference)
    stated = file.frame[["rater", "rater_kind"]].drop_duplicates().to_numpy()
    by_model = any(kind not in ("", "human") for rater, kind in stated if rater in (reference, *seats))
    labels = "model_labelled" if by_model else "human"
    kinds = {rater: kind for rater, kind in stated if kind}
    names = {rater: rater for rater in ratings.codes if rater != reference} | {CONSENSUS: reference}
    return replace(
        ratings,
        codes={name: ratings.codes[rater] for name, rater in names.items()},
        unsafe={name: ratings.unsafe[rater] for name, rater in names.items()},
        kinds={name: labels if name in (CONSENSUS, *seats) else kinds.get(name, "llm") for name in names},
        middle=ratings.middle if seats else middle(ratings.criterion, ratings.codes[reference]),
        notes=(MODEL_LABELLED,) * by_model + (ASSUMED,) * (not kinds),
    )


def _against_labels(ratings: Ratings, quotes: Quotes, show: str) -> Iterator[Row]:
    if ratings.continuous and show in ("cards", "errors"):
        raise InputError(f"--show {show} needs a scale of points, and {ratings.name} is continuous. Round its values.")
    judges = ratings.judges + ratings.juries
    if show == "cards":
        for card in card_rows(
            ratings, {judge: ratings.kinds[judge] for judge in judges}, quotes, judge_levels(ratings), Trust()
        ):
            yield card | {"rater_kind": None if ASSUMED in ratings.notes else card["rater_kind"]}
    elif show == "errors":
        yield from error_rows(ratings)
    else:
        for beside in judge_levels(ratings).values():
            yield from ranking_rows(beside) if show == "rankings" else beside.reversals
