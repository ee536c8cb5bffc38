"""The user's own product, as a Python function."""

import asyncio
import inspect
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...hashing import digest
from ...study.endpoints import CALL_VALUES, Endpoint
from ...study.product import product_of
from ..provider import CallFailed
from ..shapes.product import Answer, tool_calls_in
from ..threads import in_thread
from .product import OwnProduct, Thread, version_text

ANSWER_KEYS = {"text", "tool_calls", "version"}


class Python(OwnProduct):
    def __init__(self, endpoint: Endpoint, folder: Path) -> None:
        super().__init__(product_of(endpoint, folder))
        self._place = endpoint.function or ""
        self._timeout_s = endpoint.timeout_s
        self._function = _load(self._place, folder)
        self._wanted = _wanted(self._function, self._place)
        self._version_place = place = endpoint.version_function or ""
        self._version_function = _load(place, folder) if place else None

    async def ask(self, values: dict[str, Any], thread: Thread) -> Answer:
        given = await self._call(self._place, partial(self._function, **{name: values[name] for name in self._wanted}))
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
        if version := version_text(await self._call(self._version_place, self._version_function)):
            return version
        raise CallFailed("endpoint", f"{self._version_place} returned no version")

    async def close(self) -> None:
        pass

    async def _call(self, place: str, function: Callable[[], Any]) -> Any:
        deadline = asyncio.timeout(self._timeout_s)
        try:
            async with deadline:
                # Calling an async function only makes its coroutine, so both kinds can start in a thread.
                given = await in_thread(partial(_guarded, function))
                return await given if inspect.isawaitable(given) else given
        except (Exception, SystemExit) as error:
            if deadline.expired():
                why, remedy = f"No reply within {self._timeout_s:g} s", "Check the function, or raise timeout_s."
                raise CallFailed("request", why, remedy=remedy, billed=True) from None
            raise CallFailed("request", f"{place} raised {type(error).__name__}: {error}") from None


def _guarded(function: Callable[[], Any]) -> Any:
    try:
        return function()
    except (SystemExit, StopIteration) as error:  # Neither can cross to the event loop as it is.
        raise RuntimeError(repr(error)) from None


def open_provider(endpoint: Endpoint, folder: Path) -> Python:
    return Python(endpoint, folder)


def _load(place: str, folder: Path) -> Callable[..., Any]:
    source, _, name = place.rpartition(":")
    path = folder / (source if source.endswith(".py") else f"{source.replace('.', '/')}.py")
    # Last, so that a file of the study never hides a library.
    sys.path.extend({str(folder), str(path.parent)} - set(sys.path))
    try:
        if source.endswith(".py") or ("." not in source and path.is_file()):
            spec = spec_from_file_location(f"mh_product_{digest(str(path))[:12]}", path)
            assert spec and spec.loader
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
        else:
            module = import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"`function`: loading {source} raised {type(error).__name__}: {error}") from None
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"`function`: {source} has no function named {name}.")
    return function


def _wanted(function: Callable[..., Any], place: str) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return list(CALL_VALUES)
    wanted = [parameter.name for parameter in parameters if parameter.name in CALL_VALUES]
    unknown = [p.name for p in parameters if p.name not in CALL_VALUES and p.default is p.empty]
    if unknown or not {"prompt", "messages"}.intersection(wanted):
        raise InputError(
            f"`function`: {place} must take `prompt` or `messages`, and may need only: {', '.join(CALL_VALUES)}."
        )
    return wanted
