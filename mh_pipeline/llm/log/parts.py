"""Requests as the log stores them: each piece of text once, however many calls it is sent in."""

import hashlib
import json
from dataclasses import asdict, astuple
from typing import Any

from ...study.endpoints import ModelRef
from ..replies import storable
from ..request import Message, Reply, Request, Tool, ToolCall
from .database import Database

CACHED_CHARACTERS = 8_000_000
MISSING = json.dumps({"missing": "This text was lost when the call log was damaged."})


class Parts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._ids: dict[str, int] = {}
        self._cached = 0

    def store(self, request: Request) -> str:
        """The request as JSON, with the id of a part in place of each text. Only within a transaction."""
        ref = request.ref
        stored: dict[str, Any] = {
            "messages": [[message.role, [self._id(part) for part in message.parts]] for message in request.messages],
            "schema": None if request.schema is None else self._id(request.schema_text),
            "params": ref.params,
            "price": ref.price and {name: usd for name, usd in vars(ref.price).items() if usd is not None},
            "owner": request.owner,
            "wave": request.wave,
            "sample": request.sample,
            "attempt": request.attempt,
            "conversation": request.conversation,
        }
        if request.take:
            stored |= {"take": request.take, "follows": request.follows}
        if request.tools:
            stored["tools"] = self._id(json.dumps([asdict(tool) for tool in request.tools]))
            stored["rounds"] = [self._id(json.dumps([r.text, *map(astuple, r.tool_calls)])) for r in request.rounds]
        return json.dumps(stored, separators=(",", ":"))

    def load(self, endpoint: str, model: str, stored: str) -> Request:
        fields = json.loads(stored)
        messages, schema = fields.pop("messages"), fields.pop("schema")
        if "tools" in fields:
            fields["tools"] = tuple(Tool(**tool) for tool in self._list(fields["tools"]))
            rounds = filter(None, map(self._list, fields["rounds"]))
            fields["rounds"] = tuple(
                Reply("ok", text, tool_calls=tuple(ToolCall(*call) for call in calls)) for text, *calls in rounds
            )
        return Request(
            ModelRef(endpoint=endpoint, model=model, params=fields.pop("params"), price=fields.pop("price")),
            tuple(Message(role, tuple(map(self._text, ids))) for role, ids in messages),
            None if schema is None else json.loads(self._text(schema)),
            **fields,
        )

    def last_said(self, stored: str) -> tuple[str, list[str]]:
        """A stored request's last message and the names of its parameters, without reading its whole history."""
        fields = json.loads(stored)
        return "".join(map(self._text, fields["messages"][-1][1])), list(fields["params"])

    def keep(self, text: str) -> str:
        """Stores a text that belongs to no request, and gives its name in any log. Only within a transaction."""
        self._id(text)
        return _name(storable(text))

    def named(self, name: str) -> str | None:
        rows = self._db.run("select text from parts where hash = ?", (name,))
        return str(rows[0][0]) if rows else None

    def holds(self, text: str) -> bool:
        return self.named(_name(storable(text))) is not None

    def forget(self) -> None:
        """After a rollback, the ids in memory may name parts that were never stored."""
        self._ids.clear()
        self._cached = 0

    def _id(self, text: str) -> int:
        if (known := self._ids.get(text)) is not None:
            return known
        clean = storable(text)
        name = _name(clean)
        rows = self._db.run("select id from parts where hash = ?", (name,)) or self._db.run(
            "insert into parts values ((select coalesce(max(id), 0) + 1 from parts), ?, ?) returning id", (name, clean)
        )
        if self._cached > CACHED_CHARACTERS:
            self.forget()
        self._cached += len(text) + 100
        self._ids[text] = int(rows[0][0])
        return self._ids[text]

    def _list(self, part: int) -> list[Any]:
        return [] if (text := self._text(part)) == MISSING else list(json.loads(text))

    def _text(self, part: int) -> str:
        rows = self._db.run("select text from parts where id = ?", (part,))
        # Replies never depend on parts, so a salvaged log that lacks some is still worth using.
        return str(rows[0][0]) if rows else MISSING


def _name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
