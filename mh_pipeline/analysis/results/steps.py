"""The steps of the asset graph that say how the generations did."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...stats.threads import one_thread
from ...tables import results
from ...tables.declare import Table
from ...tables.dimensions import COMPOSITE_SCORES, DIMENSION_LEVELS
from ..data import BLOCKS, Analysis, Rows, StudyData
from . import slices, succession, turns
from .comparisons import compare
from .dimensions import Dimensions
from .drift import Drift
from .frames import Columns, frame
from .lineup import Lineup
from .orders import orders
from .reproduction import reproduction
from .scores import read_findings, scores, unrated
from .severity import Severity
from .totals import totals_of
from .variants import tag_comparisons
from .variation import variance_shares

SCORE_TABLES = (
    *(results.SCORES, results.SCORE_SLICES, results.CATEGORY_SCORES),
    *(results.SCORE_TURNS, results.TURN_TRENDS, results.FIRST_FAILURES),
    *(results.SESSION_SHARES, results.SEVERITY_DRIVERS),
    *(results.TAG_COMPARISONS, DIMENSION_LEVELS, COMPOSITE_SCORES),
)
CHANGE_TABLES = (
    *(results.COMPARISONS, results.CHANGES, results.REGRESSED_RESPONSES, results.FLIPS),
    *(results.JUDGE_DRIFT, results.JUDGE_SHIFT, results.JUDGE_SUCCESSION),
)
EXPERIMENT_TABLES = (results.REPRODUCTION, results.RANK_CORRELATIONS, results.REVERSALS, results.VARIANCE_SHARES)


def score_generations(data: StudyData) -> Mapping[str, Rows]:
    findings = read_findings(data)
    parts: dict[str, list[Columns]] = defaultdict(list)
    for totals in (totals for totals in totals_of(data) if totals.measures):
        parts["scores"] += scores(totals, findings)
        parts["score_slices"] += slices.by_tag(totals)
        parts["category_scores"] += slices.by_category(totals)
        parts["score_turns"] += turns.by_position(totals)
        parts["turn_trends"] += turns.trends(totals)
        parts["first_failures"] += turns.first_failures(totals)
        parts["tag_comparisons"] += tag_comparisons(totals)
        if any(criterion.dimension for criterion in totals.rubric.criteria):
            dimensions = Dimensions(totals)
            parts["dimension_levels"] += dimensions.levels()
            parts["composite_scores"].append(dimensions.scores(findings))
        if severity := Severity.of(totals):
            parts["scores"].append(severity.p99(findings))
            parts["session_shares"] += severity.shares()
            parts["severity_drivers"] += severity.drivers()
    for totals in totals_of(data, each_person=True):
        parts["scores"] += scores(totals, findings)
    parts["scores"] += unrated(data)
    return _frames(SCORE_TABLES, parts)


def compare_generations(data: StudyData) -> Mapping[str, Rows]:
    findings, lineup = read_findings(data), Lineup(data.connection)
    drift = Drift(data, lineup)
    parts: dict[str, list[Columns]] = defaultdict(list, judge_drift=list(drift.rows()))
    for totals in totals_of(data):
        for name, found in (compare(data, totals, lineup, drift, findings) if totals.measures else {}).items():
            parts[name] += found
        for old, new in succession.successions(data.study, totals):
            parts["judge_shift"].append(succession.shift(totals, old, new))
            parts["judge_succession"] += succession.against_people(totals, old, new)
    return _frames(CHANGE_TABLES, parts)


@one_thread
def compare_methods(data: StudyData) -> Mapping[str, Rows]:
    correlations, reversals = orders(data)
    return {
        "reproduction": reproduction(data),
        "rank_correlations": correlations,
        "reversals": reversals,
        "variance_shares": list(variance_shares(totals_of(data))),
    }


def _frames(tables: Sequence[Table], parts: dict[str, list[Columns]]) -> Mapping[str, Rows]:
    return {table.name: frame(table, parts.pop(table.name, ())) for table in tables}


CARDS = ("judge_cards", "judge_card_slices")

ANALYSES = (
    Analysis("score_generations", SCORE_TABLES, (*BLOCKS, *CARDS), score_generations),
    Analysis(
        "compare_generations",
        CHANGE_TABLES,
        (*BLOCKS, *CARDS, "judge_verdicts", "drift_verdicts"),
        compare_generations,
    ),
    Analysis("compare_methods", EXPERIMENT_TABLES, (*BLOCKS, "scores", "comparisons"), compare_methods),
)
