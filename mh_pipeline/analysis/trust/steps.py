"""The analyses that say whether a judge can be trusted, as steps of the asset graph."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...stats.threads import one_thread
from ...tables.records import CONSENSUS
from ...tables.trust import (
    AGREEMENT,
    CONFUSION,
    ERROR_CORRELATIONS,
    JUDGE_CARD_SLICES,
    JUDGE_CARDS,
    JURY_COMPARISONS,
    MODEL_AGREEMENT,
    PANELS,
    RANK_REVERSALS,
    RANKINGS,
)
from ..data import BLOCKS, Analysis, Block, StudyData
from ..ratings import pooled, with_pooled
from .agreement import Row, agreement_rows, confusion_rows, rows, study_pairs
from .card_tables import card_tables
from .juries import comparison_rows, error_rows
from .marked_spans import Quotes, read_quotes, span_metrics
from .panels import panel_rows
from .rankings import Levels, judge_levels, ranking_rows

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
    quotes: Quotes
    levels: dict[str, dict[str, Levels]]  # by criterion, then judge


_PREPARED: WeakKeyDictionary[StudyData, list[Prepared]] = WeakKeyDictionary()


def prepare(data: StudyData, block: Block) -> Prepared:
    return Prepared(
        block, read_quotes(data, block), {ratings.name: judge_levels(ratings) for ratings in block.criteria}
    )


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
    for block, quotes, _ in _prepared(data):
        for ratings in with_pooled(block.criteria):
            agreement += _placed(block, agreement_rows(ratings, seats))
            for rater, reference in study_pairs(ratings)[0]:
                confusion += _placed(block, confusion_rows(ratings, rater, reference))
                if reference == CONSENSUS:
                    spans = span_metrics(ratings, quotes, rater, markers=ratings.people)
                    agreement += _placed(block, rows(ratings, rater, reference, spans))
    return {AGREEMENT.name: agreement, CONFUSION.name: confusion}


@one_thread
def _rankings(data: StudyData) -> Tables:
    by_model, rankings, reversals = [], [], []
    for block, _, levels in _prepared(data):
        for ratings in block.criteria:
            for rater, beside in levels[ratings.name].items():
                by_model += _placed(block, rows(ratings, rater, CONSENSUS, beside.by_model))
                rankings += _placed(block, ranking_rows(beside))
                reversals += _placed(block, beside.reversals)
    return {MODEL_AGREEMENT.name: by_model, RANKINGS.name: rankings, RANK_REVERSALS.name: reversals}


@one_thread
def _cards(data: StudyData) -> Tables:
    cards, slices = [], []
    for each in _prepared(data):
        whole, parts = card_tables(data.study.spec, *each)
        cards += whole
        slices += parts
    return {JUDGE_CARDS.name: cards, JUDGE_CARD_SLICES.name: slices}


@one_thread
def _juries(data: StudyData) -> Tables:
    comparisons, errors, panels = [], [], []
    spec = data.study.spec
    for block, _, _ in _prepared(data):
        labelled = [ratings for ratings in block.criteria if ratings.labelled]
        for ratings in with_pooled(labelled):
            comparisons += _placed(block, comparison_rows(ratings))
            errors += _placed(block, error_rows(ratings))
        if whole := pooled(labelled) or next(iter(labelled), None):
            judges = [name for name in whole.judges if name in spec.judges and not spec.judges[name].retired]
            paid = dict(data.connection.execute(COST_PER_RESPONSE, [block.suite.name, block.rubric.name]).fetchall())
            # mh cannot see what a user's function spends.
            known = {"rules": 0.0, "classifier": 0.0, "function": None}
            costs = {name: known.get(whole.kinds[name], paid.get(name)) for name in judges}
            panels += _placed(block, panel_rows(whole, judges, costs, spec.trust) if judges else ())
    return {JURY_COMPARISONS.name: comparisons, ERROR_CORRELATIONS.name: errors, PANELS.name: panels}


ANALYSES: tuple[Analysis, ...] = (
    Analysis("agreement", (AGREEMENT, CONFUSION), BLOCKS, _agreement),
    Analysis("judge_cards", (JUDGE_CARDS, JUDGE_CARD_SLICES), BLOCKS, _cards),
    Analysis("rankings", (MODEL_AGREEMENT, RANKINGS, RANK_REVERSALS), BLOCKS, _rankings),
    Analysis(
        "juries",
        (JURY_COMPARISONS, ERROR_CORRELATIONS, PANELS),
        (*BLOCKS, "judge_verdicts", "calls"),
        _juries,
    ),
)
