"""The study's models and their waves, in the order in which trends show them."""

from mh_pipeline.plan import PUBLISH, Part, Plan, Stage
from mh_pipeline.plan.generations import generation_rows
from mh_pipeline.stages.walk import Work
from mh_pipeline.tables.records import GENERATIONS


class Generations(Stage):
    tables = (GENERATIONS,)
    job = PUBLISH

    def fingerprint(self, plan: Plan, part: Part) -> object:
        return generation_rows(plan.study, plan.generations.values())

    async def run(self, work: Work) -> None:
        work.emit(GENERATIONS, generation_rows(work.study, work.plan.generations.values()))


STAGE = Generations()
