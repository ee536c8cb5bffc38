"""Calls to the writer outside a run. They go through the call log and the budget like any other."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import TypeVar

from ..llm.client import Client
from ..llm.cost import check_budget
from ..llm.keys import check_keys
from ..llm.log import open_log
from ..llm.replay import Replay
from ..llm.request import Caller
from ..study.model import Study

T = TypeVar("T")


def with_writer(
    study: Study, command: str, work: Callable[[Caller], Coroutine[object, object, T]], suffices: Callable[[T], bool]
) -> tuple[T, list[str]]:
    """The work's result, and the provider's problems. No key is needed where what the log gives suffices."""
    with open_log(study, create=False) as log:
        known = asyncio.run(work(Replay(log)))
    if study.spec.writer is None or suffices(known):
        return known, []
    check_budget(study)
    check_keys(study, [study.spec.writer.endpoint])

    async def ask() -> tuple[T, list[str]]:
        with open_log(study) as log:
            async with Client(study, log) as client:
                result = await work(client)
        return result, [problem.replace("`mh run`", f"`mh {command}`") for problem in client.problems]

    return asyncio.run(ask())
