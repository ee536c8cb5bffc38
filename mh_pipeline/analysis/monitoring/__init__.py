"""Screened suites: each period's counts, and the rates that allow for what the screen missed."""

from collections.abc import Mapping

from ...tables.monitoring import MONITORING, SCREENED_RATES
from ..data import Analysis, Rows, StudyData
from .periods import periods
from .rates import screened_rates
from .screening import Screening


def compute(data: StudyData) -> Mapping[str, Rows]:
    screened = [Screening(data, suite) for suite in data.study.suites.values() if suite.spec.screen]
    return {
        MONITORING.name: [row for one in screened for row in periods(one)],
        SCREENED_RATES.name: [row for one in screened for row in screened_rates(one)],
    }


NEEDS = ("ratings", "scored_responses", "judge_verdicts", "screen_checks")
ANALYSES = (Analysis("monitoring", (MONITORING, SCREENED_RATES), NEEDS, compute),)
