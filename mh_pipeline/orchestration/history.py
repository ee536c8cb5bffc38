"""Cheaper writes to Dagster's SQLite history. The files stay as Dagster's own tools expect them.

For every event Dagster makes a new engine, compiles its SQL again and syncs a file, and for every run it builds a
schema. That was most of a partition's cost. These subclasses keep their connections instead.
"""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage
from dagster._core.storage.runs import SqliteRunStorage

from ..storage.atomic import PARTIAL

BUSY_TIMEOUT_S = 30


def settings(home: Path) -> dict[str, object]:
    """Entries of dagster.yaml, with the folders that Dagster uses by default."""
    places = {"run_storage": (RunStorage, "history"), "event_log_storage": (EventLogStorage, "history/runs")}
    return {
        key: {"module": __name__, "class": storage.__name__, "config": {"base_dir": str(home / folder)}}
        for key, (storage, folder) in places.items()
    }


class RunStorage(SqliteRunStorage):
    def __init__(self, conn_string: str, inst_data: Any = None) -> None:
        self._kept = _engine(lambda: str(sa.make_url(conn_string).database))
        super().__init__(conn_string, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "RunStorage":
        return cls.from_local(inst_data=inst_data, **config_value)

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        with self._kept.begin() as connection:
            yield connection

    def dispose(self) -> None:
        self._kept.dispose()


class EventLogStorage(SqliteEventLogStorage):
    """Keeps the index open, and the file of the latest run."""

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._run = ""
        self._index = _engine(lambda: self.path_for_shard(INDEX_SHARD_NAME))
        self._runs = _engine(lambda: self.path_for_shard(self._run))
        self._has_table = cache(super().has_table)
        super().__init__(base_dir, inst_data)
        # Finishes an index whose creation was cut short.
        self._initdb(self._index, for_index_shard=True)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "EventLogStorage":
        return cls(inst_data=inst_data, **config_value)

    def has_table(self, table_name: str) -> bool:
        return self._has_table(table_name)

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sa.Connection]:
        with self._db_lock:
            if shard not in (INDEX_SHARD_NAME, self._run):
                self._runs.dispose()
                self._run = shard
                if not self._create(Path(self.path_for_shard(shard))):
                    self._initdb(self._runs)
            with (self._index if shard == INDEX_SHARD_NAME else self._runs).begin() as connection:
                yield connection

    def dispose(self) -> None:
        self._index.dispose()
        self._runs.dispose()
        super().dispose()

    def _create(self, path: Path) -> bool:
        """A link appears whole, and fails where the UI came first."""
        with suppress(OSError), tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", suffix=PARTIAL) as private:
            private.write(self._empty)
            private.flush()
            os.link(private.name, path)
            path.chmod(path.with_stem(INDEX_SHARD_NAME).stat().st_mode)
            return True
        return False

    @cached_property
    def _empty(self) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "empty.db"
            engine = _engine(lambda: str(path))
            self._initdb(engine)
            engine.dispose()
            return path.read_bytes()


def _engine(path: Callable[[], str]) -> sa.Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path(), timeout=BUSY_TIMEOUT_S, check_same_thread=False)
        # In WAL mode a power cut can then cost the last events, and never the file.
        connection.execute("pragma synchronous = normal")
        return connection

    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.QueuePool)
