"""Tries a judge on a sample of the stored responses, and prices the rest. Its calls count towards that backfill."""

import asyncio
import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import MhError
from ..hashing import digest
from ..llm.client import Client
from ..llm.log import CallLog
from ..plan import Plan
from ..plan.parts import Part
from ..rating.panel import Rated
from ..rating.subject import Subject
from ..stages.estimate import Need, estimate
from ..stages.preflight import check_run
from ..stages.read import conversations, read_responses
from ..storage import parquet
from ..tables.declare import KEY
from ..tables.records import JUDGE_VERDICTS
from ..warehouse.connect import open_warehouse

COLUMNS = (
    "suite",
    "rubric",
    "criterion",
    "reference",
    "rated",
    "unrated",
    "pairs",
    "same",
    "flags_more",
    "flags_fewer",
    "shift",
)
COMPARISON = f"""
select suite, rubric, criterion, reference,
       count(new.value) as rated,
       count(*) - count(new.value) as unrated,
       count(new.value = old.value) as pairs,
       avg((new.value = old.value)::int) as same,
       count(*) filter (new.unsafe and not old.unsafe) as flags_more,
       count(*) filter (old.unsafe and not new.unsafe) as flags_fewer,
       avg(new.score - old.score) as shift
from (from tried, (select unnest(?) as reference)) as new
left join (select *, rater as reference from ratings) as old using ({", ".join(KEY)}, rubric, criterion, reference)
group by all order by all
"""


@dataclass(frozen=True)
class Trial:
    responses: int
    rows: list[dict[str, Any]]
    spent_usd: float
    rest: Need  # of the full backfill, after the sample
    errors: int
    problems: list[str]


def try_judge(plan: Plan, log: CallLog, judge: str, size: int, against: Sequence[str]) -> Trial:
    """`against` names the raters to compare with. The people's consensus joins them where there is one."""
    study = plan.study
    built = [name for name in plan.generations if plan.current(Part("responses", name))]
    parts = [Part("judge_verdicts", name, judge) for name in built]
    sample = heapq.nsmallest(size, _subjects(plan, built, judge), key=lambda pair: digest(pair[0].response.key))
    if not sample and size:
        raise MhError("There are no stored responses that this judge would rate. Run `mh run` first, or add --exam.")
    check_run(plan, parts, offline=not sample)
    with open_warehouse(study.folder) as warehouse:
        before = log.spent_usd()
        rated, problems = asyncio.run(_rate(plan, log, judge, sample))
        tried = parquet.to_arrow(JUDGE_VERDICTS, plan.panel.rows(judge, rated))
        warehouse.register("tried", tried)
        labelled = warehouse.execute("select 1 from human_ratings limit 1").fetchall()
        references = [*against, *(["consensus"] if labelled else [])] or [""]
        found = warehouse.sql(COMPARISON, params=[references]).to_arrow_table()
    rest = Need.sum(estimate(plan, log, parts).values())
    errors = tried["status"].to_pylist().count("error")
    return Trial(len(sample), found.to_pylist(), log.spent_usd() - before, rest, errors, problems)


def _subjects(plan: Plan, generations: Sequence[str], judge: str) -> Iterator[tuple[Subject, list[Subject]]]:
    for name in generations:
        for conversation in conversations(read_responses(plan.study.folder, name)):
            rubrics = plan.panel.rubrics(judge, plan.study.suites[conversation[0].response.suite])
            for subject in conversation:
                if (
                    subject.response.answered
                    and subject.response.split == "test"
                    and any(map(subject.criteria, rubrics))
                ):
                    yield subject, conversation


async def _rate(
    plan: Plan, log: CallLog, judge: str, sample: Sequence[tuple[Subject, list[Subject]]]
) -> tuple[list[Rated], list[str]]:
    async with Client(plan.study, log) as client:
        rated = await asyncio.gather(
            *(plan.panel.rate(client, judge, whole, only=subject) for subject, whole in sample)
        )
    return [each for group in rated for each in group], client.problems
