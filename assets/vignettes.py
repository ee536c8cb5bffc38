"""The clinicians' case descriptions, as the study's suites hold them."""

from mh_pipeline.plan import Part, Plan, Stage
from mh_pipeline.stages.read import tags_text
from mh_pipeline.stages.walk import Work
from mh_pipeline.tables.records import VIGNETTES


class Vignettes(Stage):
    tables = (VIGNETTES,)
    job = "prepare"

    def fingerprint(self, plan: Plan, part: Part) -> object:
        return plan.items_hash

    async def run(self, work: Work) -> None:
        for suite in work.study.suites.values():
            for item in suite.items.values():
                if item.vignette is not None:
                    row = {"suite": suite.name, "item": item.id, "split": item.split, "text": item.vignette}
                    work.emit(VIGNETTES, [row | {"tags": tags_text(item.tags)}])


STAGE = Vignettes()
