"""Calls a judge that is the user's own function."""

import json
import site
import sys
import sysconfig
from collections.abc import Mapping
from functools import partial
from inspect import getattr_static
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...study.model import Study
from ...study.product import product_of
from ..provider import CallFailed
from ..request import Reply, Request
from .user_code import call, load, parameters

VALUES = ("prompt", "response", "messages")
EDITED = "{} or a file that it imports was edited during the run, so its answers cannot be kept."
INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
LIBRARIES = [each.resolve() for each in (*map(Path, INSTALLED), Path(__file__).parents[2])]


class JudgeFunction:
    def __init__(self, study: Study, name: str) -> None:
        self._endpoint, self._product, self._folder = (
            study.spec.endpoints[name],
            study.products[name],
            study.folder.root,
        )
        self._place, before = self._endpoint.function or "", set(sys.modules)
        self._function = load(self._place, self._folder)
        self._wanted = parameters(self._function, self._place, (*VALUES, "actions"), one_of=VALUES)
        self._imported, self._modules_checked = set(sys.modules) - before, 0
        if self._edited():
            raise InputError(EDITED.format(self._place))

    def unwatched(self) -> list[Path]:
        """The user's files that it imported as it loaded, and that its source does not plainly name."""
        # Not getattr, which would make a lazy module load.
        names = (getattr_static(sys.modules.get(name), "__file__", None) for name in self._imported)
        files = {Path(name).resolve() for name in names if isinstance(name, str)}
        files -= {each.resolve() for each in self._product.files}
        return sorted(file for file in files if file.is_file() and not any(map(file.is_relative_to, LIBRARIES)))

    def _edited(self) -> bool:
        """Its answers are logged under the code that the run began with. Only an import can bring in other code."""
        if (modules := len(sys.modules)) != self._modules_checked:
            if product_of(self._endpoint, self._folder).code != self._product.code:
                return True
            self._modules_checked = modules
        return False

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
        given = await call(self._place, asked, self._endpoint.timeout_s, if_slow="Make the function faster.")
        if self._edited():
            raise CallFailed("model", EDITED.format(self._place), remedy="Let a run end before you edit its judge.")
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
