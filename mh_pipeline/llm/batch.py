"""The providers' batch APIs. A batch is in the log before it is sent, so that no interruption can pay for it twice."""

import asyncio
import re
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, takewhile
from typing import Any, Literal, TypeVar

from ..study.model import Study
from .cost import charge_usd, input_tokens
from .keys import scrub
from .log.batches import BatchLog
from .model_state import ModelState, backoff
from .provider import CallFailed, HostedProvider, Submission
from .providers import Providers
from .replies import finished, with_schema_in_prompt
from .request import Request

T = TypeVar("T")
State = Literal["taken", "over_budget", "stopped"]

# Both are well under what either provider takes.
LARGEST_BATCH, LARGEST_BATCH_TOKENS = 10_000, 10_000_000
QUIET_S, LONGEST_GATHERING_S = 1.0, 60.0
FIRST_POLL_S, LONGEST_POLL_S = 0.5, 60.0
# A batch that was being created as its process died may take a moment to show in the provider's list.
SETTLE_S = 5.0
READ_TRIES = 8
NOTICE_EVERY_S = 600.0
# The share of an account's queue that a batch may fill, since mh only estimates tokens.
QUEUE_SHARE = 0.8


_Waiting = list[tuple[Request, float, asyncio.Future[State]]]


@dataclass
class _Queue:
    waiting: _Waiting = field(default_factory=list)
    tokens: int = 0
    last_added: float = 0.0


class Batches:
    def __init__(self, study: Study, record: BatchLog, providers: Providers) -> None:
        self._endpoints, self._record, self._providers = study.spec.endpoints, record, providers
        self._queues: dict[tuple[str, str], _Queue] = {}
        self._collectors: dict[str, asyncio.Task[dict[str, CallFailed]]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        # Once a model's queue has been full: the tokens that fit in it. Its batches then take turns.
        self._room: dict[tuple[str, str], float] = {}
        self._turns: dict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)

    async def add(self, request: Request, reserve: float, model_state: ModelState) -> State:
        """Waits until the request is in some batch (`taken`), or cannot be."""
        while True:
            if self._record.leased(request.key):
                return "taken"
            running = self._running()
            state = await self._queue(request, reserve, model_state)
            if state != "over_budget" or not (running := running + self._running()):
                return state
            # An open batch holds its worst case, and gives most of it back when it ends.
            await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)

    async def follow(self, name: str, key: str) -> None:
        """Waits until the batch is collected. Raises the failure of this call, if it had one."""
        if name not in self._collectors:
            self._collectors[name] = self._start(self._collect(name))
        failures = await asyncio.shield(self._collectors[name])
        if not self._record.answered(key) and (failure := failures.get(key) or failures.get("")):
            raise failure.with_traceback(None)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _running(self) -> list[asyncio.Task[dict[str, CallFailed]]]:
        return [task for task in self._collectors.values() if not task.done()]

    def _start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _queue(self, request: Request, reserve: float, model_state: ModelState) -> asyncio.Future[State]:
        model = request.ref.endpoint, request.ref.model
        if (queue := self._queues.get(model)) is None:
            queue = self._queues[model] = _Queue()
            self._start(self._gather(model, queue, model_state))
        future: asyncio.Future[State] = asyncio.get_running_loop().create_future()
        queue.waiting.append((request, reserve, future))
        queue.tokens += input_tokens(request)
        queue.last_added = time.monotonic()
        if len(queue.waiting) >= LARGEST_BATCH or queue.tokens >= LARGEST_BATCH_TOKENS:
            del self._queues[model]
        return future

    async def _gather(self, model: tuple[str, str], queue: _Queue, model_state: ModelState) -> None:
        deadline = time.monotonic() + LONGEST_GATHERING_S
        while (wait := min(deadline, queue.last_added + QUIET_S) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if self._queues.get(model) is queue:
            del self._queues[model]
        async with self._turns[model]:
            waiting = queue.waiting
            while waiting:
                size = _fitting(waiting, self._room[model]) if model in self._room else len(waiting)
                collector, waiting = self._open(waiting[:size], model_state), waiting[size:]
                if collector and model in self._room:
                    await asyncio.wait([collector])

    def _open(self, waiting: _Waiting, model_state: ModelState) -> asyncio.Task[dict[str, CallFailed]] | None:
        """Sends one batch, and gives the task that collects it."""
        waiting = [entry for entry in waiting if not entry[2].done()]
        if model_state.stopped or not waiting:
            for _, _, future in waiting:
                future.set_result("stopped")
            return None
        try:
            wanted = [(request, reserve) for request, reserve, _ in waiting]
            batch, claims = self._record.open(wanted, schema_in_prompt=model_state.schema_in_prompt)
        except Exception as error:
            for _, _, future in waiting:
                future.set_exception(error)
            return None
        granted = [request for (request, _), claim in zip(wanted, claims, strict=True) if claim.state == "granted"]
        if granted:
            self._collectors[batch.name] = self._start(self._send(batch, granted))
        for (_, _, future), claim in zip(waiting, claims, strict=True):
            future.set_result("over_budget" if claim.state == "over_budget" else "taken")
        return self._collectors.get(batch.name)

    async def _send(self, batch: Submission, requests: list[Request]) -> dict[str, CallFailed]:
        """Where the account's queue has no room, the calls come back to be sent in smaller batches, or later."""
        failures = await self._submit(batch, requests)
        if (failure := failures.get("")) is None or failure.kind != "queue_full":
            return failures
        model, tokens = (batch.endpoint, batch.model), sum(map(input_tokens, requests))
        stated = re.search(r"[Ll]imit\D{1,12}(\d[\d,]*)", failure.message)
        limit = QUEUE_SHARE * int(stated[1].replace(",", "")) if stated else tokens
        if len(requests) == 1 and tokens > limit:
            return {"": CallFailed("request", failure.message)}
        if len(requests) == 1 or tokens < limit / 4:
            # It is not this batch that fills the queue.
            self._room.setdefault(model, limit)
            await asyncio.sleep(LONGEST_POLL_S)
        else:
            self._room[model] = limit if tokens > limit else tokens / 2
        return failures

    async def _submit(self, batch: Submission, requests: list[Request]) -> dict[str, CallFailed]:
        provider = await self._providers.hosted(batch.endpoint)
        sent = [(r.key, with_schema_in_prompt(r) if batch.schema_in_prompt and r.schema else r) for r in requests]
        try:
            remote = await provider.submit(batch.name, sent, partial(self._record.note, batch.name, "upload"))
        except CallFailed as failure:
            # After a timeout or a server error the batch may exist all the same, so it is looked for.
            if failure.kind in ("timeout", "passing", "overloaded"):
                return await self._collect(batch.name, failure)
            if failure.may_pass:
                await asyncio.sleep(backoff(failure, 3))
            await self._close(provider, batch.name)
            return {"": failure}
        self._record.note(batch.name, "remote", remote)
        return await self._collect(batch.name)

    async def _collect(self, name: str, unsent: CallFailed | None = None) -> dict[str, CallFailed]:
        """Logs the batch's replies, and returns the failures by call key."""
        while (batch := self._record.get(name)).remote is None and not self._record.adopt(name):
            if not self._record.is_open(name):
                return {}  # The process that opened it could not send it.
            await asyncio.sleep(FIRST_POLL_S)
        batch = self._record.get(name)
        try:
            provider = await self._providers.hosted(batch.endpoint)
            for remote in [batch.remote] if batch.remote else await self._search(provider, batch):
                await self._wait(provider, batch, remote)
                ours, failures = await _patiently(partial(self._read, provider, batch, remote))
                if ours or self._record.get(name).remote:
                    await self._close(provider, name)
                    return failures
        except CallFailed as failure:
            remedy = f"The batch stays open. If it is gone for good, `mh log abandon {name}` sends its calls again."
            return {"": CallFailed("model", f"A batch could not be collected: {failure.message}", remedy=remedy)}
        await self._close(provider, name)
        return {"": unsent} if unsent else {}

    async def _close(self, provider: HostedProvider, name: str) -> None:
        """The uploaded file holds the study's text, and the provider would keep it."""
        batch = self._record.get(name)
        try:
            if batch.upload:
                await provider.delete(batch.upload)
        except CallFailed as failure:
            why = scrub(failure.message, self._endpoints[batch.endpoint])
            print(
                f"Warning: the file {batch.upload!r} could not be deleted from {batch.endpoint} ({why}). "
                "It holds prompts, so delete it there.",
                file=sys.stderr,
            )
        self._record.close(name)

    async def _wait(self, provider: HostedProvider, batch: Submission, remote: str) -> None:
        delay, next_notice = FIRST_POLL_S, 0.0
        while not await _patiently(partial(provider.ended, remote)):
            if time.monotonic() >= next_notice:
                next_notice = time.monotonic() + NOTICE_EVERY_S
                print(
                    f"Waiting for batch {remote!r} on {batch.endpoint} ({batch.size:,} calls to {batch.model}). "
                    "It may take a day. It is safe to stop: the next run collects it.",
                    file=sys.stderr,
                )
            await asyncio.sleep(delay)
            delay = min(LONGEST_POLL_S, delay * 1.25)

    async def _search(self, provider: HostedProvider, batch: Submission) -> list[str]:
        for pause in (0, SETTLE_S):
            await asyncio.sleep(pause)
            found = await _patiently(partial(provider.candidates, batch))
            if unclaimed := [remote for remote in found if not self._record.knows_remote(remote)]:
                return unclaimed
        return []

    async def _read(
        self, provider: HostedProvider, batch: Submission, remote: str
    ) -> tuple[bool, dict[str, CallFailed]]:
        ours, failures = False, {"": CallFailed("passing", "The batch ended without an answer to this call")}
        async for key, outcome in provider.results(remote):
            owed = self._record.owed(batch.name, key)
            if owed and not ours:
                ours = True
                self._record.note(batch.name, "remote", remote)
            if isinstance(outcome, CallFailed):
                failures[key] = outcome
            elif owed:
                request, reserved = owed
                in_prompt = bool(batch.schema_in_prompt and request.schema)
                reply = finished(request, outcome, self._endpoints[batch.endpoint], schema_in_prompt=in_prompt)
                self._record.finish(key, request, reply, charge_usd(request, reply, reserved, batch=True))
        return ours, failures


def _fitting(waiting: _Waiting, room: float) -> int:
    """How many of the first calls fit in this many tokens, and at least one."""
    totals = accumulate(input_tokens(request) for request, _, _ in waiting)
    return max(1, sum(1 for _ in takewhile(lambda total: total <= room, totals)))


async def _patiently(read: Callable[[], Awaitable[T]]) -> T:
    """Reading costs nothing, so it is simply tried again."""
    for tries in range(1, READ_TRIES):
        try:
            return await read()
        except CallFailed as failure:
            if not failure.may_pass:
                raise
            await asyncio.sleep(backoff(failure, tries))
    return await read()
