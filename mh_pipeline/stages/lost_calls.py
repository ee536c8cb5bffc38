"""A run replaces build/, which must not be the last copy of anything that was paid for."""

import json
from contextlib import suppress

from ..errors import InputError, MhError
from ..llm.log import CallLog
from ..paths import Folder
from ..plan import Part
from ..plan.stage import tables
from ..storage import parquet
from ..storage.atomic import write_text

LAST_CALL = "last_call.json"


def note_last_call(folder: Folder, log: CallLog) -> None:
    """Comes before a file is written from the log. It spares later runs a look at every call."""
    if (last := log.last_call()) and last != _noted(folder):
        write_text(folder.build / LAST_CALL, json.dumps(last))


def refuse_lost_calls(folder: Folder, log: CallLog) -> None:
    if (noted := _noted(folder)) and noted == log.last_call(up_to=noted[0]):
        return
    built = _built_calls(folder)
    if lost := len(built - log.holding(built)):
        raise InputError(
            f"The call log lacks {lost:,} of the {len(built):,} calls from which {folder.build} was made. It may be "
            "missing, an older backup, or another study's. A run would delete the last copy of those replies and pay "
            "for them again, so nothing was changed. Restore the latest call log. If it is lost, move build/ to a "
            "safe place, and run again."
        )


def _noted(folder: Folder) -> tuple[int, str] | None:
    with suppress(OSError, ValueError, TypeError):
        number, key = json.loads((folder.build / LAST_CALL).read_text())
        return int(number), str(key)
    return None


def _built_calls(folder: Folder) -> set[str]:
    found: set[str] = set()
    for name in (name for name, table in tables().items() if "call_key" in table.names):
        for path in (Part(name).path(folder), *(folder.build / name).glob("*.parquet")):
            with suppress(MhError):
                rows = parquet.read(path, ["call_key", "status"])
                found.update(row["call_key"] for row in rows if row["call_key"] and row["status"] != "lost")
    return found
