"""Taking the text of some calls out of the log. What they cost stays."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from ...errors import MhError
from ...hashing import digest
from ...study.setting import SuiteWording
from .calls import PAGE, CallLog, Stored

ERASED = "erased"


@dataclass(frozen=True)
class Sent:
    """A request, by the ids of its parts."""

    key: str
    owner: str
    system: frozenset[int]
    said: frozenset[int]
    batch: str | None = None  # the open batch that still owes its answer


def all_parts(log: CallLog) -> Iterator[tuple[int, str]]:
    last = 0
    while rows := log.db.run(f"select id, text from parts where id > ? order by id limit {PAGE}", (last,)):
        yield from ((number, text) for number, text in rows)
        last = rows[-1][0]


def all_sent(log: CallLog) -> Iterator[Sent]:
    for key, stored, batch in _requests(log):
        messages = stored["messages"]
        system = frozenset(part for role, parts in messages if role == "system" for part in parts)
        said = frozenset(part for role, parts in messages if role != "system" for part in parts)
        yield Sent(key, stored.get("owner", ""), system, said, batch)


def _requests(log: CallLog) -> Iterator[tuple[str, dict[str, Any], str | None]]:
    yield from ((key, json.loads(stored), None) for key, stored in log.scan("call_key, request") if stored)
    for key, stored, batch in log.db.run("select call_key, request, batch from leases where request is not null"):
        yield key, json.loads(stored), batch


def refuse_while_calling(log: CallLog) -> None:
    if holders := log.db.run("select distinct holder from leases where batch is null"):
        with log.transaction():
            if any(log.db.alive(holder) for (holder,) in holders):
                raise MhError("A run is making calls, which could bring the text back. Stop it, and erase again.")


def erase_calls(log: CallLog, keys: Collection[str], is_theirs: Callable[[str, str], bool]) -> None:
    """In one transaction. `is_theirs` takes a suite and an item, whose prompts a wave may have kept."""
    with log.transaction():
        for key in keys:
            for row in log.db.run("select * from calls where call_key = ?", (key,)):
                # The key is freed, in case another person says the same. Copies of the log agree on the new one.
                log.db.run(
                    """update calls set call_key = ?, status = ?, text = '', raw = ?, request = null, owner = null,
                       detail = null, warning = null where call_key = ?""",
                    (f"{ERASED}-{digest(key)[:32]}", ERASED, Stored(*row).raw and "{}", key),
                )
        wordings = _without_items(log, is_theirs)
        used = {number for name in wordings for (number,) in log.db.run("select id from parts where hash = ?", (name,))}
        for _, stored, _ in _requests(log):
            used.update(part for _, parts in stored["messages"] for part in parts)
            used.update((stored["schema"], stored.get("tools"), *stored.get("rounds", ())))
        for (number,) in log.db.run("select id from parts"):
            if number not in used:
                log.db.run("delete from parts where id = ?", (number,))
    log.parts.forget()
    log.db.compact()


def _without_items(log: CallLog, is_theirs: Callable[[str, str], bool]) -> set[str]:
    """Gives the names of the waves' wordings, as they then are."""
    names = set()
    for wave in log.waves():
        for suite, versions in ((wave.setting and wave.setting.wordings) or {}).items():
            for name in versions:
                if (text := log.parts.named(name)) is None:
                    continue
                wording = SuiteWording.model_validate_json(text)
                items = {item: each for item, each in wording.items.items() if not is_theirs(suite, item)}
                if len(items) < len(wording.items):
                    new = log.parts.keep(wording.model_copy(update={"items": items}).text)
                    log.db.run("update waves set model = replace(model, ?, ?)", (name, new))
                    name = new
                names.add(name)
    return names
