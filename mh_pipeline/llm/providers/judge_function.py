"""Calls a judge that is the user's own function."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ...study.endpoints import Endpoint
from ..provider import CallFailed
from ..request import Reply, Request
from .user_code import call, load, parameters

VALUES = ("prompt", "response", "messages")


class JudgeFunction:
    def __init__(self, endpoint: Endpoint, folder: Path) -> None:
        self._place, self._timeout_s = endpoint.function or "", endpoint.timeout_s
        self._function = load(self._place, folder)
        self._wanted = parameters(self._function, self._place, (*VALUES, "actions"), one_of=VALUES)

    async def send(self, request: Request) -> Reply:
        """The system messages hold the rated reply and then its tool calls. The others are the conversation."""
        rated, *actions = (each.content for each in request.messages if each.role == "system")
        said = [each for each in request.messages if each.role != "system"]
        values = {
            "prompt": next(each.content for each in reversed(said) if each.role == "user"),
            "response": rated,
            "actions": "\n\n".join(actions),
            "messages": [{"role": each.role, "content": each.content} for each in said],
        }
        asked = partial(self._function, **{name: values[name] for name in self._wanted})
        given = await call(self._place, asked, self._timeout_s, if_slow="Make the function faster.")
        if not isinstance(given, Mapping):
            what = "a dict from criterion to value"
            raise CallFailed("request", f"{self._place} returned {type(given).__name__}. It must return {what}")
        try:
            return Reply("ok", json.dumps(dict(given), default=_plain))
        except (TypeError, ValueError) as error:
            raise CallFailed("request", f"{self._place} returned what cannot be stored: {error}") from None

    async def close(self) -> None:
        pass


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # NumPy's numbers and truth values
        return value.tolist()
    raise TypeError(f"a {type(value).__name__}. Give text, a number, True or False")
