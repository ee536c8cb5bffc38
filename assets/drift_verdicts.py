"""The judges rate a fixed set of responses again in each wave, so that a change in a judge is seen as one."""

import heapq
from dataclasses import dataclass, replace

from mh_pipeline.hashing import digest
from mh_pipeline.llm.log.calls import FIRST_READINGS
from mh_pipeline.llm.request import Caller, Reply, Request
from mh_pipeline.plan import PUBLISH, Part, Plan, Stage
from mh_pipeline.rating.subject import Subject, subjects
from mh_pipeline.stages.read import response_of
from mh_pipeline.stages.walk import Work
from mh_pipeline.tables.records import DRIFT_VERDICTS


class DriftVerdicts(Stage):
    tables = (DRIFT_VERDICTS,)
    upstream = ("responses",)
    job = PUBLISH

    def inputs(self, plan: Plan, part: Part) -> list[Part]:
        """The fixed set is drawn from the first wave."""
        names = (f"{wave.alias}@{wave.label}" for wave in plan.waves)
        return [Part("responses", name) for name in names if name in plan.generations][:1]

    def fingerprint(self, plan: Plan, part: Part) -> object:
        waves = [[each.wave, each.closed] for each in plan.generations.values() if each.wave]
        judges = {name: plan.once(plan.panel.fingerprint, name) for name in plan.study.spec.judges if waves}
        return [waves, judges, plan.study.spec.drift.model_dump(), FIRST_READINGS in plan.products.discarded]

    def endpoints(self, plan: Plan, part: Part) -> set[str]:
        return {name for judge in _judges(plan) if plan.upstream(part) for name in plan.panel.endpoints(judge)}

    async def run(self, work: Work) -> None:
        panel, size = work.plan.panel, work.study.spec.drift.responses
        drawn: list[tuple[str, Subject]] = []
        # A renamed model must keep its fixed set.
        logged = {f"{w.alias}@{w.label}": f"{w.logged_as or w.alias}@{w.label}" for w in work.plan.waves}

        def rank(subject: Subject) -> str:
            return digest(subject.response.key._replace(generation=logged[subject.response.generation]))

        async for rows in work.read():
            usable = (s for s in subjects(map(response_of, rows)) if s.response.answered and s.response.split == "test")
            drawn = heapq.nsmallest(size, [*drawn, *((rank(each), each) for each in usable)])

        async def rate(caller: InWave, judge: str, subject: Subject) -> None:
            rows = panel.rows(judge, await panel.rate(caller, judge, [subject]), {"wave": caller.wave})
            # A judge was not asked in the waves before it joined, or after it retired.
            work.emit(DRIFT_VERDICTS, (row for row in rows if row["status"] != "unavailable"))

        closed: dict[str, bool] = {}
        for generation in work.plan.generations.values():
            if generation.wave:
                closed[generation.wave] = closed.get(generation.wave, True) and generation.closed
        callers = [InWave(work.caller, wave, closed[wave]) for wave in closed if work.writes or not closed[wave]]
        checks = [
            (caller, judge, subject) for caller in callers for judge in _judges(work.plan) for _, subject in drawn
        ]
        await work.expect("drift checks", len(checks))
        for check in checks:
            await work.start(rate, *check)


STAGE = DriftVerdicts()


def _judges(plan: Plan) -> list[str]:
    """Those that can change behind their names: a model at an endpoint, or a function, which may call one."""
    return [name for name in plan.study.spec.judges if plan.study.endpoint_of(name)]


@dataclass(frozen=True)
class InWave:
    """Puts the wave into each call's key, without which the judge's first verdict would be replayed."""

    caller: Caller
    wave: str
    closed: bool

    async def call(self, request: Request) -> Reply:
        return await self.caller.call(replace(request, wave=self.wave, replay_only=request.replay_only or self.closed))
