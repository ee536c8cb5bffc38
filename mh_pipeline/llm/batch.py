"""The providers' batch APIs. A batch is in the log before it is sent, so that no interruption can pay for it twice."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypeVar

from ..study.model import Study
from .cost import charge_usd, input_tokens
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


@dataclass
class _Queue:
    waiting: list[tuple[Request, float, asyncio.Future[State]]] = field(default_factory=list)
    tokens: int = 0
    last_added: float = 0.0


class Batches:
    def __init__(self, study: Study, record: BatchLog, providers: Providers) -> None:
        self._endpoints, self._record, self._providers = study.spec.endpoints, record, providers
        self._queues: dict[tuple[str, str], _Queue] = {}
        self._collectors: dict[str, asyncio.Task[dict[str, CallFailed]]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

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
        waiting = [entry for entry in queue.waiting if not entry[2].done()]
        if model_state.stopped or not waiting:
            for _, _, future in waiting:
                future.set_result("stopped")
            return
        try:
            wanted = [(request, reserve) for request, reserve, _ in waiting]
            batch, claims = self._record.open(wanted, schema_in_prompt=model_state.schema_in_prompt)
        except Exception as error:
            for _, _, future in waiting:
                future.set_exception(error)
            return
        granted = [request for (request, _), claim in zip(wanted, claims, strict=True) if claim.state == "granted"]
        if granted:
            self._collectors[batch.name] = self._start(self._submit(batch, granted))
        for (_, _, future), claim in zip(waiting, claims, strict=True):
            future.set_result("over_budget" if claim.state == "over_budget" else "taken")

    async def _submit(self, batch: Submission, requests: list[Request]) -> dict[str, CallFailed]:
        provider = await self._providers.hosted(batch.endpoint)
        sent = [(r.key, with_schema_in_prompt(r) if batch.schema_in_prompt and r.schema else r) for r in requests]
        try:
            remote = await provider.submit(batch.name, sent, partial(self._record.note, batch.name, "upload"))
        except CallFailed as failure:
            # After a timeout or a server error the batch may exist all the same, so it is looked for.
            if failure.kind in ("timeout", "passing"):
                return await self._collect(batch.name, failure)
            if failure.may_pass:
                await asyncio.sleep(backoff(failure, 3))
            self._record.close(batch.name)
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
                    self._record.close(name)
                    return failures
        except CallFailed as failure:
            remedy = f"The batch stays open. If it is gone for good, `mh log abandon {name}` sends its calls again."
            return {"": CallFailed("model", f"A batch could not be collected: {failure.message}", remedy=remedy)}
        self._record.close(name)
        return {"": unsent} if unsent else {}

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
