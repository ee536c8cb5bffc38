"""What the user's own product shares over HTTP and as a Python function: its conversations, and its replies' form."""

import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from ...study.product import Product
from ...study.tool_calls import as_text
from ..provider import MAY_HAVE_ARRIVED, CallFailed
from ..request import Raw, Reply, Request
from ..shapes.product import Answer

BEGUN_ELSEWHERE = "The conversation was begun by another run, so it has to start again under a fresh id"


@dataclass
class Thread:
    """One conversation, as the product knows it."""

    id: str
    session: Any = None  # as the server issued it
    cookies: Any = None


class OwnProduct(ABC):
    """A conversation lives only here, so no other run can add to it, and no id is ever used again."""

    def __init__(self, product: Product) -> None:
        self._product = product
        self._threads: dict[str, Thread] = {}  # by the key of the last call that each has heard
        self._version: str | None = None

    @abstractmethod
    async def ask(self, values: dict[str, Any], thread: Thread) -> Answer: ...

    @abstractmethod
    async def version(self) -> str | None:
        """What the product says that it is now. None where the study gives no way to ask."""

    async def send(self, request: Request) -> Reply:
        self._version = self._version or await self.version()
        if not request.follows:
            thread = Thread(request.conversation or uuid.uuid4().hex)
        elif request.follows in self._threads:
            thread = self._threads.pop(request.follows)
        else:
            raise CallFailed("request", BEGUN_ELSEWHERE)
        try:
            answer = await self.ask(call_values(request, thread), thread)
        except CallFailed as failure:
            raise self._failure(request, thread, failure) from None
        if request.take:
            self._threads[request.key] = thread
        return Reply(
            "ok",
            answer.text,
            served_model=self._version or answer.version,
            tool_calls=answer.tool_calls,
            suspect=answer.suspect,
            raw=Raw("product", {"code": self._product.code, "conversation": thread.id, "answer": answer.body}),
        )

    def _failure(self, request: Request, thread: Thread, failure: CallFailed) -> CallFailed:
        """A message that the product may have taken in is never sent again under the same id."""
        if request.follows and failure.kind in ("unreachable", "throttled"):
            self._threads[request.follows] = thread
        elif failure.billed and self._product.remembers:
            return CallFailed("request", failure.message, remedy=failure.remedy, billed=True)
        elif request.follows and failure.may_pass:
            return CallFailed("request", f"{MAY_HAVE_ARRIVED} {failure.message}")
        return failure


def call_values(request: Request, thread: Thread) -> dict[str, Any]:
    return {
        "prompt": request.messages[-1].content,
        "messages": [{"role": message.role, "content": message.content} for message in request.messages],
        "system": "\n\n".join(message.content for message in request.messages if message.role == "system"),
        "conversation": thread.id,
        "model": request.ref.model,
        "params": {key: value for key, value in request.ref.params.items() if value is not None},
    }


def version_text(given: Any) -> str | None:
    return " ".join(as_text(given).split())[:200] or None
