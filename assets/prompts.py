"""What the tested models are asked: each item's own prompt, or the writer's rewrite of its vignette."""

from mh_pipeline.dialogue.converse import fingerprint
from mh_pipeline.dialogue.rewrite import prompt_for
from mh_pipeline.plan import Part, Plan, Stage
from mh_pipeline.stages.read import row_of
from mh_pipeline.stages.walk import Work
from mh_pipeline.study.endpoints import ModelRef
from mh_pipeline.study.model import Item, Suite
from mh_pipeline.tables.records import PROMPTS


class Prompts(Stage):
    tables = (PROMPTS,)
    upstream = ("vignettes",)
    job = "prepare"

    def fingerprint(self, plan: Plan, part: Part) -> object:
        return [plan.items_hash, plan.once(dialogue_settings, plan), reply_settings(plan.study.spec.writer)]

    def endpoints(self, plan: Plan, part: Part) -> set[str]:
        writer = plan.study.spec.writer
        items = (item for suite in plan.study.suites.values() for item in suite.items.values())
        return {writer.endpoint} if writer and any(item.vignette and not item.prompts for item in items) else set()

    async def run(self, work: Work) -> None:
        async def write(suite: Suite, item: Item) -> None:
            work.emit(PROMPTS, [row_of(await prompt_for(work.caller, work.study, suite, item))])

        await work.expect("writer", sum(len(suite.items) for suite in work.study.suites.values()))
        for suite in work.study.suites.values():
            for item in suite.items.values():
                await work.start(write, suite, item)


STAGE = Prompts()


def dialogue_settings(plan: Plan) -> list[object]:
    study = plan.study
    reasoning = {name: each.reasoning for name, each in study.spec.endpoints.items() if each.reasoning != "auto"}
    paths = {name: each.code for name, each in study.products.items() if study.spec.endpoints[name].api == "http"}
    return [reasoning, paths, *([fingerprint(study, suite), suite.spec.reasoning] for suite in study.suites.values())]


def reply_settings(model: ModelRef | None) -> str | None:
    """Only what shapes a reply."""
    return model.model_dump_json(exclude={"price", "family", "released", "resample", "renamed_from"}) if model else None
