"""The record of every answered call, and of the waves that they belong to."""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Self

from ...hashing import digest
from ...study.endpoints import Endpoint, Price
from ...study.setting import Setting
from ...study.spec import Model
from ..cost import cost_usd
from ..first_release import doubt, verdict_doubt
from ..replies import SCHEMA_IN_PROMPT, reread, with_schema_in_prompt
from ..request import Reply, ReplyStatus, Request
from .database import Database, Row, known_version, migrate
from .parts import Parts

REPLY = "status, text, served_model, input_tokens, output_tokens, detail, warning"
FIELDS = f"call_key, endpoint, model, owner, request, cost_usd, batch, called_at, {REPLY}, raw"
INSERT = f"""insert into calls (id, {FIELDS}) values ((select coalesce(max(id), 0) + 1 from calls){", ?" * 16})
             on conflict (call_key) do nothing"""
ROW = "call_key, endpoint, model, served_model, status, input_tokens, output_tokens, cost_usd, called_at"
PAGE = 2000
# Begins the name of a note that sets aside a call, by its key, or else all misreadings that cost nothing to replay.
DISCARDED, FIRST_READINGS = "discarded ", "first readings"


class Stored(NamedTuple):
    """All columns of `calls`, in the table's order. A log of version 1 lacks the last."""

    id: int
    call_key: str
    endpoint: str
    model: str
    status: ReplyStatus
    served_model: str | None
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    batch: int
    called_at: str
    owner: str | None
    detail: str | None
    warning: str | None
    request: str
    text: str
    raw: str | None = None


@dataclass(frozen=True)
class Wave:
    alias: str
    label: str
    opened: str
    model: Model
    setting: Setting | None = None
    logged_as: str | None = None  # the alias in the log, which a rename leaves as it is


@dataclass(frozen=True)
class LoggedCall:
    request: Request  # as it was sent
    reply: Reply
    called_at: str
    cost_usd: float | None


class CallLog:
    def __init__(
        self,
        db: Database,
        prices: Mapping[tuple[str, str], Price] | None = None,
        endpoints: Mapping[str, Endpoint] | None = None,
    ) -> None:
        """`prices`, by endpoint and model, stand in for calls that were made before their model had a price.

        `endpoints` say how their replies are read.
        """
        self.db = db
        self.parts = Parts(db)
        self._prices = prices or {}
        self._endpoints = endpoints or {}
        self._spent, self._summed_to = 0.0, 0
        self._checked = False
        try:
            # An older log is read as it is, so that it opens in a read-only folder. Its first write migrates it.
            if not known_version(db):
                migrate(db)
        except BaseException:
            db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def check(self) -> None:
        """Comes before the first write, since writing to a damaged file can destroy what could be salvaged."""
        if not self._checked:
            self.db.check()
            migrate(self.db)
            self._checked = True

    def reply(self, key: str) -> Reply | None:
        rows = self.db.run("select * from calls where call_key = ?", (key,))
        return self._reply(Stored(*rows[0])) if rows else None

    def holding(self, keys: Iterable[str]) -> set[str]:
        """Those of the keys that have a reply."""
        found, rest = set[str](), iter(keys)
        while page := list(islice(rest, PAGE)):
            sql = f"select call_key from calls where call_key in ({', '.join('?' * len(page))})"
            found.update(key for (key,) in self.db.run(sql, page))
        return found

    def exchange(self, key: str) -> LoggedCall | None:
        for row in self.db.run("select * from calls where call_key = ? and request is not null", (key,)):
            call = Stored(*row)
            request = self.parts.load(call.endpoint, call.model, call.request)
            if SCHEMA_IN_PROMPT in (call.warning or ""):
                request = with_schema_in_prompt(request)
            return LoggedCall(request, self._reply(call), call.called_at, call.cost_usd)
        return None

    def _reply(self, call: Stored) -> Reply:
        counts = call.served_model, call.input_tokens, call.output_tokens
        reply = Reply(call.status, call.text, *counts, call.detail, call.warning, first_release=call.raw is None)
        endpoint = self._endpoints.get(call.endpoint)
        if call.raw is not None:
            return reread(reply, call.raw, endpoint)
        if (call.owner or "").startswith("judges."):
            return reply if self.reads_anew else replace(reply, suspect=verdict_doubt(reply))
        if not (call.owner or "").startswith("models."):
            return reply
        mode = endpoint.reasoning if endpoint else "auto"
        return replace(reply, suspect=doubt(reply, mode, lambda: self.parts.last_said(call.request)))

    @cached_property
    def reads_anew(self) -> bool:
        """Whether the user has agreed to pay to correct the first release's readings of verdicts and transcripts."""
        return DISCARDED + FIRST_READINGS in self.notes()

    def begun_by_first_release(self) -> bool:
        return any(Stored(*row).raw is None for row in self.db.run("select * from calls order by id limit 1"))

    def doubted_verdicts(self) -> int:
        calls = (Stored(*row) for row in self.scan("calls.*")) if self.begun_by_first_release() else ()
        old = (call for call in calls if call.raw is None and (call.owner or "").startswith("judges."))
        return sum(self._reply(call).suspect is not None for call in old)

    def call_rows(self) -> Iterator[dict[str, Any]]:
        """The rows of the table `calls`, oldest first."""
        for batch, *cells in self.scan(f"batch, {ROW}"):
            row = dict(zip(ROW.split(", "), cells, strict=True))
            if row["cost_usd"] is None:
                tokens = row["input_tokens"], row["output_tokens"]
                row["cost_usd"] = self._priced_now(row["endpoint"], row["model"], batch, *tokens)
            yield row

    def scan(self, columns: str) -> Iterator[Row]:
        last = 0
        while rows := self.db.run(f"select id, {columns} from calls where id > ? order by id limit {PAGE}", (last,)):
            yield from (row[1:] for row in rows)
            last = rows[-1][0]

    def stamp(self) -> str:
        """Changes whenever `call_rows` does. Calls are only ever added, so the last one stands for all."""
        last = self.db.run("select id, call_key, called_at from calls order by id desc limit 1")
        return digest([last, sorted([*name, price.input, price.output] for name, price in self._prices.items())])

    def last_call(self, up_to: int = 2**62) -> tuple[int, str] | None:
        """Its number and key. Calls are numbered without gaps, so a copy that lacks one differs here."""
        rows = self.db.run("select id, call_key from calls where id <= ? order by id desc limit 1", (up_to,))
        return (rows[0][0], rows[0][1]) if rows else None

    def origin(self) -> str:
        """Tells this log and its copies from one that was started anew. Empty until the first call."""
        first = self.db.run("select call_key, called_at, text from calls order by id limit 1")
        return digest(first) if first else ""

    def spent_usd(self) -> float:
        """Answered and lost calls. Cheap to ask again: only new rows are added up."""
        sql = """select max(id), sum(cost_usd), endpoint, model, batch, sum(input_tokens), sum(output_tokens)
                 from calls where id > ? group by endpoint, model, batch, cost_usd is null"""
        for last, cost, *group in self.db.run(sql, (self._summed_to,)):
            self._spent += (self._priced_now(*group) or 0.0) if cost is None else cost
            self._summed_to = max(self._summed_to, last)
        return self._spent

    def mean_output_tokens(self) -> dict[tuple[str, str], float]:
        """By endpoint and model."""
        sql = "select endpoint, model, avg(output_tokens) from calls where output_tokens > 0 group by endpoint, model"
        return {(endpoint, model): float(mean) for endpoint, model, mean in self.db.run(sql)}

    def served_models(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        """By endpoint and model: each model that has answered under that name, and when it first did, oldest first."""
        served: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for endpoint, model, name, since in self.db.run(
            """select endpoint, model, served_model, min(called_at) from calls where served_model is not null
               group by endpoint, model, served_model order by min(id)"""
        ):
            served.setdefault((endpoint, model), []).append((name, since))
        return served

    def first_and_last_served(self, endpoint: str, model: str) -> tuple[str, str] | None:
        sql = "select served_model from calls where endpoint = ? and model = ? and served_model is not null order by id"
        first, last = (self.db.run(f"{sql} {way} limit 1", (endpoint, model)) for way in ("asc", "desc"))
        return (first[0][0], last[0][0]) if first else None

    def last_called_at(self, endpoint: str) -> str | None:
        last: str | None = self.db.run("select max(called_at) from calls where endpoint = ?", (endpoint,))[0][0]
        return last

    def heard_before(self, endpoint: str) -> dict[str, str]:
        """For each call that was sent under an id which other runs could use too: the call before it under that id.

        That is empty for an id's first call, and the call itself if an earlier try of it was lost on the way.
        """
        before, last, lost = {}, dict[str, str](), set()
        sql = "select call_key, request from calls where endpoint = ? order by id"
        for key, stored in self.db.run(sql, (endpoint,)):
            if stored is None:
                lost.add(key.partition("-")[0])
            elif conversation := json.loads(stored).get("conversation"):
                before[key], last[conversation] = key if key in lost else last.get(conversation, ""), key
        return before

    def notes(self) -> dict[str, str]:
        """What is known of the user's own products, and which calls the user has set aside."""
        return dict(self.db.run("select name, value from notes")) if known_version(self.db) > 1 else {}

    def note(self, notes: Mapping[str, str], *, replace: bool = True) -> None:
        known = self.notes()
        if new := [each for each in notes.items() if each[0] not in known or (replace and known[each[0]] != each[1])]:
            action = "update set value = excluded.value" if replace else "nothing"
            with self.transaction():
                for each in new:
                    self.db.run(f"insert into notes values (?, ?) on conflict (name) do {action}", each)

    def waves(self) -> list[Wave]:
        rows = self.db.run("select alias, label, opened, model from waves order by id")
        waves = []
        for alias, label, opened, spec in rows:
            fields = json.loads(spec)
            setting = Setting.model_validate(fields.pop("setting")) if "setting" in fields else None
            waves.append(Wave(alias, label, opened, Model.model_validate(fields), setting, alias))
        return waves

    def open_wave(self, alias: str, label: str, model: Model, setting: Setting | None = None) -> None:
        """Opening a wave again keeps its place and date, and takes the new model and setting."""
        fields = model.model_dump(mode="json", exclude_defaults=True)
        spec = json.dumps(fields | ({"setting": setting.model_dump(mode="json")} if setting else {}))
        if self.db.run("select 1 from waves where alias = ? and label = ? and model = ?", (alias, label, spec)):
            return
        with self.transaction():
            self.db.run(
                """insert into waves values ((select coalesce(max(id), 0) + 1 from waves), ?, ?, ?, ?)
                   on conflict (alias, label) do update set model = excluded.model""",
                (alias, label, _now(), spec),
            )

    def keep_text(self, text: str) -> str:
        """Gives the name by which `parts.named` finds it."""
        with self.transaction():
            return self.parts.keep(text)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.check()
        try:
            with self.db.transaction():
                yield
        except BaseException:
            self.parts.forget()
            self._spent, self._summed_to = 0.0, 0
            raise

    def add(self, key: str, request: Request, reply: Reply, cost: float | None, *, batch: bool = False) -> None:
        """Only within a transaction. The first reply under a key stands."""
        call = (key, request.ref.endpoint, request.ref.model, request.owner, self.parts.store(request))
        answer = (reply.status, reply.text, reply.served_model, reply.input_tokens, reply.output_tokens)
        self.db.run(INSERT, (*call, cost, int(batch), _now(), *answer, reply.detail, reply.warning, reply.record))

    def add_lost(self, key: str, endpoint: str, model: str, cost: float) -> None:
        """A call that may have been billed, and whose reply never came. Its own key stays free for the next try."""
        call = (f"{key}-{secrets.token_hex(4)}", endpoint, model, None, None)
        self.db.run(INSERT, (*call, cost, 0, _now(), "lost", "", None, None, None, None, None, "{}"))

    def _priced_now(
        self, endpoint: str, model: str, batch: int, tokens_in: int | None, tokens_out: int | None
    ) -> float | None:
        price = self._prices.get((endpoint, model))
        if price is None or tokens_in is None or tokens_out is None:
            return None
        return cost_usd(price, int(tokens_in), int(tokens_out), batch=bool(batch))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
