"""Makes the calls that parts need, and builds a part by replaying them from the call log."""

import asyncio
from collections.abc import Iterable, Sequence

import pyarrow as pa

from ..llm.client import Client
from ..llm.replay import Replay
from ..llm.request import Reply, Request
from ..plan import Part
from ..plan.products import ProductNotes
from ..plan.stage import files, stages
from ..storage import parquet
from ..storage.parquet import Row, Stamp
from ..tables.declare import Table
from .context import RunContext
from .lost_calls import note_last_call
from .walk import Walk


def fetch(context: RunContext, parts: Sequence[Part]) -> None:
    """Dagster builds one partition at a time, so this is where the concurrency comes from."""
    plan, log = context.plan, context.log
    wanted = [part for part in parts if part not in context.fetched]
    if context.offline or not plan.endpoints(wanted):
        return

    def count(request: Request, reply: Reply, fresh: bool) -> None:
        context.calls_made += fresh and reply.status not in ("error", "unavailable")

    async def go() -> None:
        async with Client(context.study, log, on_reply=count) as client:
            await Walk(plan, log, lambda part: client, client.width, context.progress).calls_of(wanted)
        context.failures.update(client.failures)
        context.problems += [problem for problem in client.problems if problem not in context.problems]

    asyncio.run(go())
    context.fetched.update(wanted)
    plan.log_stamp, plan.log_origin = log.stamp(), log.origin()
    plan.products = ProductNotes.of(context.study, log)


def build(context: RunContext, part: Part) -> dict[str, Stamp]:
    """Gives the stamp of each table written."""
    plan, replay = context.plan, Replay(context.log, context.failures)
    plan.require_inputs(part)
    fetch(context, [part])
    inputs = plan.require_inputs(part)
    buffers = {table.name: Buffer(table) for table in stages()[part.table].tables}
    walk = Walk(plan, context.log, lambda part: replay)
    asyncio.run(walk.through([part], lambda table, rows: buffers[table.name].extend(rows)))
    plan.confirm(plan.upstream(part))
    note_last_call(context.study.folder, context.log)
    stamps = {}
    for file in files(part):
        # Taken out, since the walk keeps `buffers` alive until the collector next runs.
        buffer, path = buffers.pop(file.table), file.path(context.study.folder)
        stamps[file.table] = parquet.write(
            path, buffer.table, buffer.whole(), inputs, plan.log_origin, replay.unavailable
        )
        plan.wrote(file, stamps[file.table])
    return stamps


class Buffer:
    """Turns rows into Arrow as they come, so that a large partition is never held as Python objects."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._rows: list[Row] = []
        self._chunks: list[pa.Table] = []

    def extend(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._rows.append(row)
            if len(self._rows) == parquet.CHUNK:
                self._chunks.append(parquet.to_arrow(self.table, self._rows))
                self._rows = []

    def whole(self) -> pa.Table:
        return pa.concat_tables([*self._chunks, parquet.to_arrow(self.table, self._rows)])
