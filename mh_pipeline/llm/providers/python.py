"""The user's own product, as a Python function."""

from functools import partial
from pathlib import Path
from typing import Any

from ...study.endpoints import CALL_VALUES, Endpoint
from ...study.product import product_of
from ..provider import CallFailed
from ..shapes.product import Answer, tool_calls_in
from .product import OwnProduct, Thread, version_text
from .user_code import call, load, parameters

ANSWER_KEYS = {"text", "tool_calls", "version"}


class Python(OwnProduct):
    def __init__(self, endpoint: Endpoint, folder: Path) -> None:
        super().__init__(product_of(endpoint, folder))
        self._place = endpoint.function or ""
        self._timeout_s = endpoint.timeout_s
        self._function = load(self._place, folder)
        self._wanted = parameters(self._function, self._place, CALL_VALUES, one_of=("prompt", "messages"))
        self._version_place = place = endpoint.version_function or ""
        self._version_function = load(place, folder) if place else None

    async def ask(self, values: dict[str, Any], thread: Thread) -> Answer:
        given = await call(
            self._place, partial(self._function, **{x: values[x] for x in self._wanted}), self._timeout_s
        )
        if isinstance(given, str):
            return Answer(given, given)
        if isinstance(given, dict) and given.keys() <= ANSWER_KEYS:
            text, calls = given.get("text"), tool_calls_in(given.get("tool_calls") or [])
            if isinstance(text, str) or (text is None and calls):
                return Answer(text or "", text, calls, version_text(given.get("version")))
        what = "text, or a dict of `text`, `tool_calls` and `version`"
        raise CallFailed("request", f"{self._place} returned {type(given).__name__}. It must return {what}")

    async def version(self) -> str | None:
        if self._version_function is None:
            return None
        if version := version_text(await call(self._version_place, self._version_function, self._timeout_s)):
            return version
        raise CallFailed("endpoint", f"{self._version_place} returned no version")

    async def close(self) -> None:
        pass


def open_provider(endpoint: Endpoint, folder: Path) -> Python:
    return Python(endpoint, folder)
