"""Checked, atomic Parquet files. Each footer says what the file was built from, and what it should hold."""

import hashlib
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import MhError
from ..tables.declare import Table
from . import quality
from .atomic import write_bytes

if TYPE_CHECKING:
    import pandas as pd

TYPES = {
    "text": pa.string(),
    "int": pa.int64(),
    "float": pa.float64(),
    "bool": pa.bool_(),
    "texts": pa.list_(pa.string()),
}
CHUNK = 20_000
LOAD_BYTES = 32_000_000
# In the footer, where the hash of the whole file then takes its place.
UNSEALED = b"0" * 64
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Stamp:
    inputs: str  # a hash of what the rows were built from
    log: str  # the origin of the call log that they were built from
    content: str  # a hash of the bytes that hold the rows
    rows: int
    errors: int  # rows that the next run tries again
    warnings: dict[str, int]
    checked: list[str]
    unavailable: Sequence[str] = ()  # keys of calls that the log lacked, and that no later run makes


class CheckFailed(MhError):
    def __init__(self, table: Table, failed: Sequence[str]) -> None:
        super().__init__(
            f"The new {table.name} failed its checks ({'; '.join(failed)}), so the old file was kept. "
            "This is a fault in mh: please report it."
        )
        self.table = table.name


def schema(table: Table) -> pa.Schema:
    return pa.schema(
        pa.field(column.name, TYPES[column.type], nullable=not column.required and column.name not in table.key)
        for column in table.columns
    )


def to_arrow(table: Table, rows: Iterable[Row]) -> pa.Table:
    """A chunk at a time, so that a large partition is never held as Python objects."""
    shape, source = schema(table), iter(rows)
    columns, chunks = [(field.name, field.type) for field in shape], [shape.empty_table()]
    while chunk := list(islice(source, CHUNK)):
        # from_pandas makes NaN a null: an undefined figure is never a number.
        arrays = [pa.array([row.get(name) for row in chunk], kind, from_pandas=True) for name, kind in columns]
        chunks.append(pa.Table.from_arrays(arrays, schema=shape))
    return pa.concat_tables(chunks)


def from_frame(table: Table, frame: "pd.DataFrame") -> pa.Table:
    shape = schema(table)
    if frame.empty:
        return shape.empty_table()
    arrays = [
        pa.array(frame[field.name], from_pandas=True).cast(field.type)
        if field.name in frame
        else pa.nulls(len(frame), field.type)
        for field in shape
    ]
    return pa.Table.from_arrays(arrays, schema=shape)


def write(
    path: Path, table: Table, data: pa.Table, inputs: str, log: str = "", unavailable: Iterable[str] = ()
) -> Stamp:
    if holes := [field.name for field in data.schema if not field.nullable and data[field.name].null_count]:
        raise CheckFailed(table, [f"{name} is never null" for name in holes])
    outcome = quality.check(table, data)
    if outcome.failed:
        raise CheckFailed(table, outcome.failed)
    errors, warnings = _counts(data, "status")["error"], dict(_counts(data, "warning").most_common(20))
    file = io.BytesIO()
    with pq.ParquetWriter(file, data.schema, compression="zstd") as writer:
        writer.write_table(data)
        stamp = Stamp(
            inputs,
            log,
            _hash(file.getvalue()),
            data.num_rows,
            errors,
            warnings,
            list(outcome.checked),
            sorted(unavailable),
        )
        writer.add_key_value_metadata({"mh": json.dumps(asdict(stamp)), "mh_seal": UNSEALED.decode()})
    whole = file.getvalue()
    write_bytes(path, _hash(whole).encode().join(whole.rsplit(UNSEALED, 1)))
    return stamp


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _counts(data: pa.Table, column: str) -> Counter[str]:
    return Counter(data[column].drop_null().to_pylist() if column in data.column_names else ())


def read_stamp(path: Path, table: Table) -> Stamp | None:
    """None for a file that is missing, damaged or of another shape, all of which a run builds again."""
    try:
        whole = path.read_bytes()
        footer = pq.read_metadata(pa.BufferReader(whole))
        stamp = Stamp(**json.loads(footer.metadata[b"mh"]))
        seal = footer.metadata[b"mh_seal"]
        intact = _hash(UNSEALED.join(whole.rsplit(seal, 1))).encode() == seal
        shaped = intact and footer.schema.to_arrow_schema().names == table.names
    except (OSError, ValueError, TypeError, KeyError, pa.ArrowException):
        return None
    return stamp if shaped else None


def read(path: Path, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(CHUNK, columns=columns, use_threads=False):
                yield from batch.to_pylist()
    except (OSError, pa.ArrowException) as error:
        raise MhError(f"{path} could not be read ({error}). Run `mh run` to build it again.") from None


def stream(path: Path) -> pa.RecordBatchReader:
    file = pq.ParquetFile(path)
    return pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches(CHUNK, use_threads=False))


def loads(paths: Iterable[Path]) -> Iterator[pa.Table]:
    """The rows of one table's files, in order. Small files come together, and a large one in pieces."""
    batches: list[pa.RecordBatch] = []
    size = 0
    for batch in chain.from_iterable(map(stream, paths)):
        batches.append(batch)
        if (size := size + batch.nbytes) >= LOAD_BYTES:
            yield pa.Table.from_batches(batches)
            batches, size = [], 0
    if batches:
        yield pa.Table.from_batches(batches)
