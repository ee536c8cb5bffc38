"""One judge's verdicts on a random share of screened conversations, which shows what the screen misses."""

from collections.abc import Sequence

from mh_pipeline.plan import Part, Plan, Stage
from mh_pipeline.rating.subject import Subject
from mh_pipeline.stages.read import conversations, response_of
from mh_pipeline.stages.walk import Work
from mh_pipeline.study.spec import Screen
from mh_pipeline.tables.records import SCREEN_CHECKS


class ScreenChecks(Stage):
    tables = (SCREEN_CHECKS,)
    partitions = ("generation", "judge")
    upstream = ("responses",)
    job = "judge"

    def parts(self, plan: Plan) -> list[Part]:
        return super().parts(plan) if _sampled(plan) else []

    def fingerprint(self, plan: Plan, part: Part) -> object:
        screens = {name: [screen.sample, screen.second] for name, screen in _sampled(plan).items()}
        retired = plan.study.spec.judges[str(part.judge)].retired
        return [screens, plan.once(plan.panel.fingerprint, part.judge), plan.rubrics_hash, retired and plan.log_origin]

    def endpoints(self, plan: Plan, part: Part) -> set[str]:
        return plan.panel.endpoints(str(part.judge))

    async def run(self, work: Work) -> None:
        panel, judge, screens = work.plan.panel, str(work.part.judge), _sampled(work.plan)

        async def check(turns: Sequence[Subject]) -> None:
            work.emit(SCREEN_CHECKS, panel.rows(judge, await panel.check(work.caller, judge, turns)))

        if not work.writes and not work.study.endpoint_of(judge):
            return  # the screen's own calls are made for `judge_verdicts`
        async for rows in work.read():
            for turns in conversations(map(response_of, rows)):
                first = turns[0].response
                if first.suite in screens and screens[first.suite].draws(first.suite, first.item, first.sample):
                    await work.start(check, turns, counted=False)


STAGE = ScreenChecks()


def _sampled(plan: Plan) -> dict[str, Screen]:
    screens = {name: suite.spec.screen for name, suite in plan.study.suites.items()}
    return {name: screen for name, screen in screens.items() if screen and screen.sample}
