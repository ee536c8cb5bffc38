"""The comments that people and judges wrote on low scores, sorted into kinds of failure."""

from typing import Any

from mh_pipeline.llm.request import STAND_IN
from mh_pipeline.plan import PUBLISH, Part, Plan, Stage
from mh_pipeline.rating import sorting
from mh_pipeline.stages.walk import Work
from mh_pipeline.tables.failures import FAILURE_COMMENTS


class FailureComments(Stage):
    tables = (FAILURE_COMMENTS,)
    upstream = ("human_ratings", "judge_verdicts")
    job = PUBLISH

    def inputs(self, plan: Plan, part: Part) -> list[Part]:
        judges = (None, *sorting.sorted_judges(plan.study)) if plan.study.spec.failure_analysis else ()
        return [each for each in super().inputs(plan, part) if each.judge in judges]

    def fingerprint(self, plan: Plan, part: Part) -> object:
        return [sorting.fingerprint(plan.study), plan.items_hash]

    def endpoints(self, plan: Plan, part: Part) -> set[str]:
        return {sorter.endpoint} if (sorter := plan.study.spec.failure_analysis) else set()

    async def run(self, work: Work) -> None:
        low: list[dict[str, Any]] = []
        async for rows in work.read():
            low += sorting.low_scores(work.study, rows)
            # `mh plan` cannot know which verdicts will be low, so it counts a comment for each that is still to come.
            awaited = (row for row in rows if row["rationale"] == STAND_IN and sorting.is_watched(work.study, row))
            low += ({"suite": row["suite"], "comment": str(list(row.values()))} for row in awaited if not work.writes)

        async def sort(row: dict[str, Any]) -> None:
            found = await sorting.sort_comment(work.caller, work.study, row["suite"], row["comment"])
            work.emit(FAILURE_COMMENTS, [row | found])

        await work.expect("sorting comments", len(low))
        for row in low:
            await work.start(sort, row)


STAGE = FailureComments()
