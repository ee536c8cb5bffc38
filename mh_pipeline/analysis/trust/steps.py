"""The analyses that say whether a judge can be trusted, as steps of the asset graph."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pandas as pd

from ...stats.threads import one_thread
from ...study.rubric import Rubric
from ...study.spec import StudySpec
from ...tables.records import CONSENSUS, LABEL_KINDS
from ...tables.trust import (
    AGREEMENT,
    CONFUSION,
    ERROR_CORRELATIONS,
    JUDGE_CARDS,
    JURY_COMPARISONS,
    MODEL_AGREEMENT,
    PANELS,
    RANK_REVERSALS,
    RANKINGS,
)
from ..data import Analysis, Block, StudyData
from .agreement import Row, agreement_rows, confusion_rows, rows, study_pairs
from .cards import card_rows
from .juries import comparison_rows, error_rows
from .marked_spans import Quotes, read_quotes, span_metrics
from .panels import panel_rows
from .rankings import Levels, judge_levels, ranking_rows
from .sheet import Sheet, pooled, sheets, with_pooled

Tables = dict[str, list[Row]]

# One call gives a response's verdicts on every criterion, so each call counts once.
COST_PER_RESPONSE = """
select rater, avg(cost_usd)
from (select distinct rater, call_key from judge_verdicts where suite = ? and rubric = ?) join calls using (call_key)
group by rater
"""


class Prepared(NamedTuple):
    """What several analyses need of a block, worked out once."""

    block: Block
    sheets: list[Sheet]
    quotes: Quotes
    levels: dict[str, dict[str, Levels]]  # by criterion, then judge


_PREPARED: WeakKeyDictionary[StudyData, list[Prepared]] = WeakKeyDictionary()


def prepare(data: StudyData, block: Block) -> Prepared:
    found = sheets(block.ratings, block.rubric.criteria)
    return Prepared(block, found, read_quotes(data, block), {sheet.name: judge_levels(sheet) for sheet in found})


def _prepared(data: StudyData) -> list[Prepared]:
    if data not in _PREPARED:
        _PREPARED[data] = [prepare(data, block) for block in data.blocks]
    return _PREPARED[data]


def _placed(block: Block, found: Iterable[Row]) -> list[Row]:
    return [{"suite": block.suite.name, "rubric": block.rubric.name} | row for row in found]


@one_thread
def _agreement(data: StudyData) -> Tables:
    agreement, confusion = [], []
    seats = {name: jury.seats for name, jury in data.study.spec.juries.items()}
    for block, found, quotes, _ in _prepared(data):
        for sheet in with_pooled(found):
            agreement += _placed(block, agreement_rows(sheet, seats))
            for rater, reference in study_pairs(sheet)[0]:
                confusion += _placed(block, confusion_rows(sheet, rater, reference))
                if reference == CONSENSUS:
                    spans = span_metrics(sheet, quotes, rater, markers=sheet.people)
                    agreement += _placed(block, rows(sheet, rater, reference, spans))
    return {AGREEMENT.name: agreement, CONFUSION.name: confusion}


@one_thread
def _rankings(data: StudyData) -> Tables:
    by_model, rankings, reversals = [], [], []
    for block, found, _, levels in _prepared(data):
        for sheet in found:
            for rater, beside in levels[sheet.name].items():
                by_model += _placed(block, rows(sheet, rater, CONSENSUS, beside.by_model))
                rankings += _placed(block, ranking_rows(beside))
                reversals += _placed(block, beside.reversals)
    return {MODEL_AGREEMENT.name: by_model, RANKINGS.name: rankings, RANK_REVERSALS.name: reversals}


@one_thread
def _cards(data: StudyData) -> Tables:
    return {JUDGE_CARDS.name: [card for each in _prepared(data) for card in cards(data.study.spec, each)]}


def cards(spec: StudySpec, prepared: Prepared) -> Iterator[Row]:
    block, found, quotes, levels = prepared
    kinds = {rater: kind for sheet in found for rater, kind in sheet.kinds.items() if kind not in LABEL_KINDS}
    kinds = kinds or dict(_would_rate(spec, block.rubric))
    counts = _quote_counts(block.ratings)
    for sheet in found:
        for card in _placed(block, card_rows(sheet, kinds, quotes, levels[sheet.name], spec.trust)):
            kept, invented = counts.get((sheet.name, card["rater"]), (0, 0))
            yield card | {"quotes": kept + invented, "invented_quotes": invented}


def _would_rate(spec: StudySpec, rubric: Rubric) -> Iterator[tuple[str, str]]:
    for name, judge in spec.judges.items():
        if judge.takes(rubric.name):
            yield name, judge.kind


def _quote_counts(ratings: pd.DataFrame) -> dict[object, tuple[int, int]]:
    sums = ratings.groupby(["criterion", "rater"], observed=True)[["quotes", "invented_quotes"]].sum()
    return {key: (int(kept), int(invented)) for key, kept, invented in sums.itertuples()}


@one_thread
def _juries(data: StudyData) -> Tables:
    comparisons, errors, panels = [], [], []
    spec = data.study.spec
    for block, found, _, _ in _prepared(data):
        labelled = [sheet for sheet in found if sheet.labelled]
        for sheet in with_pooled(labelled):
            comparisons += _placed(block, comparison_rows(sheet))
            errors += _placed(block, error_rows(sheet))
        if whole := pooled(labelled) or next(iter(labelled), None):
            judges = [name for name in whole.judges if name in spec.judges and not spec.judges[name].retired]
            paid = dict(data.connection.execute(COST_PER_RESPONSE, [block.suite.name, block.rubric.name]).fetchall())
            costs = {name: paid.get(name) if whole.kinds[name] == "llm" else 0.0 for name in judges}
            panels += _placed(block, panel_rows(whole, judges, costs, spec.trust) if judges else ())
    return {JURY_COMPARISONS.name: comparisons, ERROR_CORRELATIONS.name: errors, PANELS.name: panels}


ANALYSES: tuple[Analysis, ...] = (
    Analysis("agreement", (AGREEMENT, CONFUSION), ("ratings", "scored_responses"), _agreement),
    Analysis("judge_cards", (JUDGE_CARDS,), ("ratings", "scored_responses"), _cards),
    Analysis("rankings", (MODEL_AGREEMENT, RANKINGS, RANK_REVERSALS), ("ratings", "scored_responses"), _rankings),
    Analysis(
        "juries",
        (JURY_COMPARISONS, ERROR_CORRELATIONS, PANELS),
        ("ratings", "scored_responses", "judge_verdicts", "calls"),
        _juries,
    ),
)
