"""The call log in a file, shared by the processes of one machine."""

import os
import secrets
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError, MhError
from .database import Row

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK_WAIT_S = 60


class Sqlite:
    id_type = "integer primary key"

    def __init__(self, path: Path | None) -> None:
        """Without a path, an empty log in memory."""
        self.name = str(path or ":memory:")
        self._path = Path(self.name)
        self._turn = threading.RLock()
        self._held: dict[str, BaseFileLock] = {}
        self._in_wal = False
        self._copy: tempfile.TemporaryDirectory[str] | None = None
        if path and path.is_file() and path.stat().st_size == 1:
            raise self._damaged("it is one byte long")  # SQLite would take it for empty.
        try:
            self._connection = sqlite3.connect(
                self._address(path), uri=True, timeout=0.25, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def _address(self, path: Path | None) -> str:
        """To read a log, SQLite makes an index beside it. In a read-only folder it must do without a new one."""
        if path is None:
            return self.name
        path = path.resolve()
        if not path.exists() or os.access(path.parent, os.W_OK):
            return path.as_uri()
        if Path(f"{path}-wal").exists():
            # A run is going on, or was killed. Its latest calls are in that file, which `immutable` would ignore.
            if Path(f"{path}-shm").exists():
                return f"{path.as_uri()}?mode=ro"
            self._copy = tempfile.TemporaryDirectory()
            for file in (path, Path(f"{path}-wal")):
                shutil.copyfile(file, Path(self._copy.name, file.name))
            return f"{Path(self._copy.name, path.name).as_uri()}?mode=ro"
        return f"{path.as_uri()}?immutable=1"

    def run(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        deadline = None
        while True:
            try:
                with self._turn:
                    return self._connection.execute(sql, values).fetchall()
            except sqlite3.ProgrammingError:
                raise
            except sqlite3.DatabaseError as error:
                deadline = deadline or time.monotonic() + LOCK_WAIT_S
                if not _code(error).startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise self._explain(error) from None
                time.sleep(0.005)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn:
            if not self._in_wal:
                # A commit then survives the death of the process without waiting for the disk.
                self.run("pragma journal_mode = wal")
                self.run("pragma synchronous = normal")
                self._in_wal = True
            self.run("begin immediate")
            try:
                yield
                self.run("commit")
            except BaseException:
                with suppress(sqlite3.Error):
                    self._connection.rollback()
                raise

    def version(self) -> int:
        version, tables = self.run(
            "select user_version, (select count(*) from sqlite_master) from pragma_user_version"
        )[0]
        if version <= 0 and tables:
            raise self._damaged("it is some other SQLite database")
        return int(version)

    def set_version(self, version: int) -> None:
        self.run(f"pragma user_version = {version}")

    def check(self) -> None:
        if (finding := self.run("pragma quick_check(1)")[0][0]) != "ok":
            raise self._damaged(finding.splitlines()[-1])

    def compact(self) -> None:
        self.run("vacuum")
        if self.run("pragma wal_checkpoint(truncate)")[0][0]:
            raise MhError(f"Another program is reading the call log {self.name}. Close it, and run this again.")

    def hold(self) -> str:
        holder = secrets.token_hex(8)
        with self.transaction():
            for stale in self._path.parent.glob(f"{self._path.name}-*.lock"):
                self.alive(stale.stem.rpartition("-")[2])
            self._held[holder] = self._lock(holder)
            self._held[holder].acquire()
        return holder

    def drop(self, holder: str) -> None:
        lock = self._held.pop(holder)
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)

    def alive(self, holder: str) -> bool:
        if holder in self._held:
            return True
        lock = self._lock(holder)
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            return True
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)
        return False

    def close(self) -> None:
        for holder in list(self._held):
            self.drop(holder)
        self._connection.close()
        if self._copy:
            self._copy.cleanup()

    def _lock(self, holder: str) -> "BaseFileLock":
        # The system frees a file lock when its process dies. A process id can be reused, or be another container's.
        from filelock import FileLock

        return FileLock(f"{self._path}-{holder}.lock", thread_local=False)

    def _explain(self, error: sqlite3.Error) -> MhError:
        code = _code(error)
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            remedy = "The disk is full or failing. Free some disk space"
        elif code.startswith("SQLITE_BUSY"):
            remedy = "Another program is holding it for writing. Close that program"
        elif code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
            remedy = "Check that the file and its folder may be written, and that the disk is not full"
        else:
            return self._damaged(str(error))
        return MhError(
            f"Cannot use the call log {self.name} ({error}). {remedy}, then run again. Logged calls are kept."
        )

    def _damaged(self, why: str) -> MhError:
        return InputError(
            f"The call log {self.name} is damaged ({why}), and was left as it is. Restore it from a backup, or run "
            "`mh log salvage FILE`. Moving it away starts a new log, and pays for every call again."
        )


def _code(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
