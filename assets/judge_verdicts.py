"""One judge's verdicts on one generation's responses."""

from collections.abc import Sequence

from mh_pipeline.llm.caching import InOrder, has_cache
from mh_pipeline.llm.log.calls import FIRST_READINGS
from mh_pipeline.plan import Part, Plan, Stage
from mh_pipeline.rating.subject import Subject
from mh_pipeline.stages.earlier import Earlier
from mh_pipeline.stages.read import conversations, response_of
from mh_pipeline.stages.walk import Work
from mh_pipeline.tables.records import JUDGE_VERDICTS

from .responses import count_conversations, generation_of


class JudgeVerdicts(Stage):
    tables = (JUDGE_VERDICTS,)
    partitions = ("generation", "judge")
    upstream = ("responses",)
    job = "judge"

    def fingerprint(self, plan: Plan, part: Part) -> object:
        # A retired judge has no error rows to show that it was built while the log was away.
        retired = plan.study.spec.judges[str(part.judge)].retired
        anew = FIRST_READINGS in plan.products.discarded
        return [plan.once(plan.panel.fingerprint, part.judge), retired and plan.log_origin, anew]

    def endpoints(self, plan: Plan, part: Part) -> set[str]:
        return plan.panel.endpoints(str(part.judge))

    async def run(self, work: Work) -> None:
        panel, judge = work.plan.panel.recalling(Earlier(work.plan, str(work.part.generation))), str(work.part.judge)
        endpoints = work.study.spec.endpoints
        in_order = has_cache(endpoints.get(work.study.spec.judges[judge].endpoint or ""))

        async def rate(turns: Sequence[Subject]) -> None:
            caller = work.caller if work.writes else InOrder(work.caller, endpoints, len(turns))
            if work.writes or work.study.endpoint_of(judge):
                work.emit(JUDGE_VERDICTS, panel.rows(judge, await panel.rate(caller, judge, turns)))
            else:
                # A local judge is slow to run, and only its screen makes calls.
                await panel.screened_in(caller, work.study.suites[turns[0].response.suite], turns)

        await work.expect(f"judge {judge}", count_conversations(work.plan, generation_of(work.plan, work.part)))
        async for rows in work.read():
            for turns in conversations(map(response_of, rows)):
                if work.writes or in_order or work.study.suites[turns[0].response.suite].spec.screen:
                    await work.start(rate, turns)
                else:
                    # Without a screen or a prompt cache, a conversation's turns need not wait for each other.
                    for turn in turns:
                        await work.start(rate, [turn], counted=turn is turns[-1])


STAGE = JudgeVerdicts()
