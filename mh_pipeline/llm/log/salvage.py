"""Reads what is left of a damaged log."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from ...errors import InputError
from .calls import CallLog
from .copy import copy_to_file
from .database import Row
from .sqlite import Sqlite

# Ids have no gaps, so this many unreadable ones in a row are taken for the end of a file that was cut short.
LONGEST_GAP = 50_000


class _Remains(Sqlite):
    """A query that meets damage finds nothing."""

    faults = 0

    def run(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        try:
            return super().run(sql, values)
        except InputError:
            self.faults += 1
            return []

    def check(self) -> None:
        pass


class _RowByRow(CallLog):
    db: _Remains

    def scan(self, columns: str) -> Iterator[Row]:
        last_read = 0
        for number in count(1):
            faults = self.db.faults
            if rows := self.db.run(f"select {columns} from calls where id = ?", (number,)):
                last_read = number
                yield rows[0]
            elif self.db.faults == faults or number - last_read > LONGEST_GAP:
                return


def salvage(damaged: Path, path: Path) -> tuple[int, int]:
    """Writes the readable calls and waves to a new file, and returns how many of each. Works on a copy."""
    if not damaged.is_file():
        raise InputError(f"There is no {damaged} to salvage.")
    with tempfile.TemporaryDirectory(dir=path.parent if path.parent.is_dir() else None) as folder:
        for file in (damaged, damaged.with_name(f"{damaged.name}-wal")):
            if file.exists():
                shutil.copyfile(file, Path(folder) / file.name)
        remains = _Remains(Path(folder) / damaged.name)
        remains.run("pragma writable_schema = on")  # Without it, SQLite reads nothing of a file that was cut short.
        if not remains.run("select 1 from sqlite_master where name = 'calls'"):
            remains.close()
            raise InputError(f"Nothing can be read from {damaged}, since its start is lost. Restore it from a backup.")
        with _RowByRow(remains) as log:
            return copy_to_file(log, path), len(log.waves())
