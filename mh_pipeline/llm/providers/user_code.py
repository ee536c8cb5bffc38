"""Loading and calling a function that the user wrote."""

import asyncio
import inspect
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...hashing import digest
from ..provider import CallFailed
from ..threads import in_thread


def load(place: str, folder: Path) -> Callable[..., Any]:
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


def parameters(function: Callable[..., Any], place: str, offered: Sequence[str], one_of: Sequence[str]) -> list[str]:
    """Those of the offered values that the function takes."""
    found = inspect.signature(function).parameters.values()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in found):
        return list(offered)
    wanted = [parameter.name for parameter in found if parameter.name in offered]
    unknown = [p.name for p in found if p.name not in offered and p.default is p.empty]
    if unknown or set(one_of).isdisjoint(wanted):
        needed = " or ".join(f"`{name}`" for name in one_of)
        raise InputError(f"`function`: {place} must take {needed}, and may need only: {', '.join(offered)}.")
    return wanted


async def call(
    place: str, function: Callable[[], Any], timeout_s: float, if_slow: str = "Check the function, or raise timeout_s."
) -> Any:
    deadline = asyncio.timeout(timeout_s)
    try:
        async with deadline:
            # Calling an async function only makes its coroutine, so both kinds can start in a thread.
            given = await in_thread(partial(_guarded, function))
            return await given if inspect.isawaitable(given) else given
    except (Exception, SystemExit) as error:
        if deadline.expired():
            raise CallFailed("request", f"No reply within {timeout_s:g} s", remedy=if_slow, billed=True) from None
        raise CallFailed("request", f"{place} raised {type(error).__name__}: {error}") from None


def _guarded(function: Callable[[], Any]) -> Any:
    try:
        return function()
    except (SystemExit, StopIteration) as error:  # Neither can cross to the event loop as it is.
        raise RuntimeError(repr(error)) from None
