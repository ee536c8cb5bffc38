"""The one walk over the stages. Its caller decides whether it makes the calls, replays them or counts them.

All parts go at once, and each gets its inputs' rows as they are emitted. So a judge starts on a conversation as soon
as it is over.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from itertools import groupby

from ..llm.log import CallLog
from ..llm.request import Caller
from ..plan import Part, Plan
from ..plan.stage import stages
from ..storage import parquet
from ..storage.parquet import Row
from ..tables.declare import Table
from .context import Progress, no_progress

Sink = Callable[[Table, Iterable[Row]], None]


class Walk:
    def __init__(
        self,
        plan: Plan,
        log: CallLog,
        caller: Callable[[Part], Caller],
        width: Callable[[str], int] = lambda endpoint: 0,
        progress: Progress = no_progress,
    ) -> None:
        """`width` gives how many jobs keep an endpoint busy. Without it, a part's jobs run one by one, in order."""
        self.plan, self.log, self.caller, self.width, self.progress = plan, log, caller, width, progress
        self.works: dict[Part, Work] = {}
        # By label, so that all of one judge's parts share a limit, a progress bar and one open file.
        self.slots: dict[str, asyncio.Semaphore] = {}
        self.totals: Counter[str] = Counter()
        self.bars: dict[str, Callable[[], None]] = {}
        self.reading: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def calls_of(self, parts: Sequence[Part]) -> None:
        """Goes through those of the parts that may call a model, and those that they wait for. It keeps no rows."""
        needed: set[Part] = set()
        for part in reversed(parts):
            if part in needed or self.plan.endpoints([part]):
                needed.update([part, *self.plan.upstream(part)])
        await self.through([part for part in parts if part in needed])

    async def through(self, parts: Sequence[Part], sink: Sink | None = None) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for part in parts:
                    self.works[part] = Work(self, part, sink)
                    tasks.create_task(self.works[part].finish())
        except BaseExceptionGroup as errors:
            # As it is, so that the CLI can print it.
            first: BaseException = errors
            while isinstance(first, BaseExceptionGroup):
                first = first.exceptions[0]
            raise first from None


class Work:
    """One part in a walk: what its stage reads from, calls and emits to."""

    def __init__(self, walk: Walk, part: Part, sink: Sink | None) -> None:
        self.plan, self.study, self.log, self.part = walk.plan, walk.plan.study, walk.log, part
        self.caller = walk.caller(part)
        self.writes = sink is not None  # if not, only the calls matter, and the rows that other parts read
        self._walk, self._sink, self._label = walk, sink, str(part)
        self._width = sum(map(walk.width, self.plan.endpoints([part])))
        self._jobs = asyncio.TaskGroup()
        self._readers: list[Work] = []
        self._inbox: asyncio.Queue[list[Row] | None] = asyncio.Queue()
        self._sources = [walk.works[each] for each in self.plan.upstream(part) if each in walk.works]
        for source in self._sources:
            source._readers.append(self)

    async def finish(self) -> None:
        async with self._jobs:
            await stages()[self.part.table].run(self)
        for source in self._sources:
            source._readers.remove(self)
        for reader in self._readers:
            reader._inbox.put_nowait(None)

    async def expect(self, label: str, total: int) -> None:
        """Names the jobs to come, and says how many there are."""
        walk, self._label = self._walk, label
        walk.totals[label] += total
        # The other parts with this label add theirs.
        await asyncio.sleep(0)
        if self._width and label not in walk.bars:
            walk.bars[label] = walk.progress(label, walk.totals[label])

    async def read(self) -> AsyncIterator[list[Row]]:
        """The rows of the part's inputs, a conversation at a time."""
        for part in self.plan.upstream(self.part):
            if part not in self._walk.works:
                async with self._walk.reading[self._label]:
                    for _, group in groupby(parquet.read(part.path(self.study.folder)), _conversation):
                        yield list(group)
        for _ in self._sources:
            while (rows := await self._inbox.get()) is not None:
                yield rows

    async def start(self, job: Callable[..., Awaitable[None]], *arguments: object, counted: bool = True) -> None:
        """Runs `job(*arguments)` beside the others, once there is room for it."""
        if not self._width:
            await job(*arguments)
            # A replayed call never waits, and would keep Ctrl-C and the other parts out.
            return await asyncio.sleep(0)
        slots = self._walk.slots.setdefault(self._label, asyncio.Semaphore(self._width))

        async def run() -> None:
            try:
                await job(*arguments)
            finally:
                slots.release()
            if counted and (advance := self._walk.bars.get(self._label)):
                advance()

        await slots.acquire()
        self._jobs.create_task(run())

    def emit(self, table: Table, rows: Iterable[Row]) -> None:
        """Whole conversations. Rows that nobody writes or reads are never iterated."""
        if self._readers and table.name == self.part.table:
            rows = list(rows)
            for reader in self._readers:
                reader._inbox.put_nowait(rows)
        if self._sink:
            self._sink(table, rows)


def _conversation(row: Row) -> tuple[object, ...]:
    return row.get("suite"), row.get("item"), row.get("generation"), row.get("sample")
