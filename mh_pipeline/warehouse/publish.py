"""From the built parts to build/study.duckdb.

Any process that holds a DuckDB file blocks a writer, so each file is built privately and then renamed into place.
Every step's output carries the hash of the same inputs, so results of different runs are never mixed. A step builds
the unpartitioned tables that it lacks, so that any selection of assets in the UI can run.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from ..analysis.catalog import ANALYSES
from ..analysis.data import Analysis, StudyData
from ..errors import MhError
from ..plan import PUBLISH, Part
from ..plan.stage import files, stages, tables
from ..stages.context import RunContext
from ..storage import parquet
from ..storage.atomic import PARTIAL
from ..storage.parquet import Stamp
from ..tables.declare import Table
from . import dbt
from .connect import connect

RESULTS = {table.name: table for analysis in ANALYSES for table in analysis.tables}


@dataclass(frozen=True)
class Transformed:
    """What dbt did, by the name of each test or model. If a test failed, there are no rows or columns."""

    failures: dict[str, int]
    sql: dict[str, str]
    rows: dict[str, int] = field(default_factory=dict)
    columns: dict[str, dict[str, str]] = field(default_factory=dict)  # their types, by name

    def require_passed(self) -> None:
        if failed := [test for test, count in self.failures.items() if count]:
            raise MhError(
                f"dbt's tests failed ({', '.join(failed)}), so the old warehouse was kept. "
                "Delete build/ and run again. If they still fail, this is a fault in mh: please report it."
            )


class Publisher:
    def __init__(self, context: RunContext, build: Callable[[Part], dict[str, Stamp]]) -> None:
        self.context, self._build = context, build
        self.also_built: list[str] = []
        self.folder = context.study.folder
        self.staging = self.folder.build / "staging" / dbt.DATABASE
        self._data: StudyData | None = None

    def close(self) -> None:
        if self._data:
            self._data.connection.close()
            self._data = None

    def inputs(self) -> str:
        for part in self.context.plan.parts if self.context.plan.publish_inputs() is None else ():
            if not self.context.plan.current(part):
                if stages()[part.table].job != PUBLISH:
                    state = self.context.plan.state(part)
                    raise MhError(f"{part} is {state}. Materialize it first, or run `mh run`.")
                self.also_built += self._build(part)
        if (inputs := self.context.plan.publish_inputs()) is None:
            raise MhError("The study's tables changed while this run read them. Run `mh run` again.")
        return inputs

    def transform(self) -> Transformed:
        """Loads the plan's files and runs dbt."""
        inputs, plan = self.inputs(), self.context.plan
        built = [file for part in plan.parts for file in files(part)]
        self.close()
        _release_memory()
        with self._private() as database:
            with connect(database, read_only=False) as connection:
                for table in tables().values():
                    _load(connection, table, [file.path(self.folder) for file in built if file.table == table.name])
                plan.confirm(built)
                connection.execute("create table build_info as select ? as inputs", [inputs])
            done = Transformed(*dbt.build(database))
            if not any(done.failures.values()):
                with connect(database, read_only=False) as connection:
                    for model in dbt.models():
                        done.rows[model.name] = _count(connection, model.name)
                        described = connection.execute(f"describe {model.name}").fetchall()
                        done.columns[model.name] = {name: kind for name, kind, *_ in described}
                _put(database, self.staging)
        return done

    def analyse(self, analysis: Analysis) -> dict[str, Stamp]:
        data = self._staged()
        _release_memory()
        for name in analysis.needs:
            if name in RESULTS:
                data.connection.register(name, parquet.stream(self._result(name)).read_all())
        computed = analysis.compute(data)
        stamps = {}
        for table in analysis.tables:
            rows = computed[table.name]
            arrow = parquet.from_frame(table, rows) if isinstance(rows, pd.DataFrame) else parquet.to_arrow(table, rows)
            stamps[table.name] = parquet.write(Part(table.name).path(self.folder), table, arrow, self.inputs())
        return stamps

    def assemble(self) -> int:
        """Writes the warehouse, and gives its number of tables."""
        self._staged()
        results = {name: self._result(name) for name in RESULTS}
        self.close()
        with self._private() as database:
            shutil.copyfile(self.staging, database)
            with connect(database, read_only=False) as connection:
                for table in RESULTS.values():
                    _load(connection, table, [results[table.name]])
                count = _count(connection, "information_schema.tables")
            _put(database, self.folder.warehouse)
        return count

    def require_warehouse(self) -> str:
        """Gives the hash of its inputs."""
        if not self._is_current(self.folder.warehouse):
            self.assemble()
            self.also_built.append("warehouse")
        return self.inputs()

    def _is_current(self, database: Path) -> bool:
        try:
            with connect(database, read_only=True) as connection:
                built_from = connection.execute("select inputs from build_info").fetchone()
        except duckdb.Error:
            built_from = None
        return built_from == (self.inputs(),)

    def _staged(self) -> StudyData:
        if self._data is None:
            if not self._is_current(self.staging):
                done = self.transform()
                done.require_passed()
                self.also_built += done.rows
            self._data = StudyData(self.context.study, connect(self.staging, read_only=True))
        return self._data

    def _result(self, name: str) -> Path:
        path = Part(name).path(self.folder)
        stamp = parquet.read_stamp(path, RESULTS[name])
        if stamp is None or stamp.inputs != self.inputs():
            written = self.analyse(next(each for each in ANALYSES if RESULTS[name] in each.tables))
            self.also_built += written
        return path

    @contextmanager
    def _private(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(PARTIAL, ".", self.folder.build) as scratch:
            try:
                yield Path(scratch) / dbt.DATABASE
            except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
                raise MhError(
                    f"The warehouse could not be written ({error}). Check that the disk has room, and run again."
                ) from None


def _release_memory() -> None:
    """DuckDB has an allocator of its own, and cannot reuse what the steps before it have freed."""
    pa.default_memory_pool().release_unused()


def _load(connection: duckdb.DuckDBPyConnection, table: Table, paths: list[Path]) -> None:
    connection.from_arrow(parquet.schema(table).empty_table()).create(table.name)
    # Through Arrow, since DuckDB would take a `[` or `*` in the study's path for a pattern.
    for rows in parquet.loads(paths):
        connection.from_arrow(rows).insert_into(table.name)
    description = table.description.replace("'", "''")
    connection.execute(f"comment on table \"{table.name}\" is '{description}'")


def _count(connection: duckdb.DuckDBPyConnection, name: str) -> int:
    return int(connection.execute(f"select count(*) from {name}").fetchall()[0][0])


def _put(database: Path, target: Path) -> None:
    # Closing a file on a full disk raises nothing, and leaves its last changes in the log beside it.
    if database.with_name(f"{database.name}.wal").exists():
        raise duckdb.IOException("DuckDB could not finish the file")
    target.parent.mkdir(exist_ok=True)
    # The log of an earlier writer would make the new file unopenable.
    target.with_name(f"{target.name}.wal").unlink(missing_ok=True)
    database.replace(target)
