"""The responses that a run would build, through the real stages, client and call log but without Dagster."""

import asyncio

from mh_pipeline.llm.client import Client
from mh_pipeline.llm.replay import Replay
from mh_pipeline.orchestration.run import open_waves
from mh_pipeline.stages.context import open_context
from mh_pipeline.stages.products import note_products
from mh_pipeline.stages.read import response_of
from mh_pipeline.stages.walk import Walk


def responses(study, *, offline=False, wave=None):
    rows = []

    def keep(table, emitted):
        rows.extend(emitted if table.name == "responses" else ())

    async def walk(context):
        plan, log, failures = context.plan, context.log, {}
        parts = [*plan.parts_of["prompts"], *plan.parts_of["responses"]]
        if not offline:
            async with Client(study, log) as client:
                await Walk(plan, log, lambda part: client, client.width).through(parts)
            failures = client.failures
        context.replan()
        await Walk(context.plan, log, lambda part: Replay(log, failures)).through(parts, keep)

    note_products(study, offline=offline)
    with open_context(study) as context:
        open_waves(context, "due", wave)
        asyncio.run(walk(context))
    return sorted(map(response_of, rows), key=lambda each: (each.generation.partition("@")[2], each.item, each.turn))
