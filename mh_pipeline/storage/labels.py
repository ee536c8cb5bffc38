"""The label store: append-only JSON Lines in labels/, safe for several processes and against a crash.

Records are ordered by their times and not by their lines, so two stores can be merged in any order.
"""

import datetime
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from ..errors import InputError, MhError
from ..hashing import file_hash
from ..paths import Folder
from ..study.privacy.markers import read_markers
from .atomic import replacing, write_text
from .erased_labels import without_erased
from .label_records import VERSION, Entry, Import, Label, Question, Record, Stored, Turn

STORE = "store.jsonl"
TYPES: dict[str, type[Record]] = {each.__name__.lower(): each for each in get_args(Record)}
STARTS = tuple(b'{"version":%d,' % version for version in range(1, VERSION + 1))
TIME = re.compile(rb'"at":"(\d{4}-[\d-]{5}T[\d:.]+\+00:00)"}\s*$', re.MULTILINE)
MERGE_RULE = f"# Git keeps the lines of both sides, and mh puts them in order.\n{STORE} merge=union\n"
TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".parquet", ".gz"}


def store_path(folder: Folder) -> Path:
    return folder.labels / STORE


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")


def labels_stamp(folder: Folder) -> str:
    """Changes when the labels do. It refuses a newer or plainly damaged store, so that a run stops before it pays."""
    stamp = hashlib.sha256()
    for place, line in _lines(store_path(folder)):
        if not (line.startswith(STARTS) and line.endswith(b"}\n")):
            _decode(place, line)
        stamp.update(line)
    return stamp.hexdigest()


def read_labels(folder: Folder) -> Stored:
    found: dict[bytes, tuple[str, int, bytes, Record]] = {}
    for place, line in _lines(store_path(folder)):
        record, text = _decode(place, line), line.strip()
        at = getattr(record, "at", "")
        # Format 1 kept whole seconds, so only its lines can tell which of two answers in one second came later.
        found[text] = at, place[1] if isinstance(record, Label) and "." not in at else 0, text, record
    markers, records = read_markers(folder), [record for *_, record in sorted(found.values())]
    stored = Stored(erased_codes={code for marker in markers for code in marker.codes})
    if markers:
        records = [each for each in without_erased(records, markers) if each]
    for record in records:
        stored.add(record)
    stored.labels = _without_second_imports(stored)
    return stored


def _without_second_imports(stored: Stored) -> list[Label]:
    """A file that both sides of a merge imported gave its answers once, and must not undo a correction in between."""
    first: dict[str, str] = {}
    repeats = {each.at: at for each in stored.imports if (at := first.setdefault(each.sha256, each.at)) != each.at}
    if not repeats:
        return stored.labels
    given = {(label.slot, label.answer, label.at) for label in stored.labels}
    return [label for label in stored.labels if (label.slot, label.answer, repeats.get(label.at)) not in given]


def unimported(folder: Folder) -> list[str]:
    """A notice for each table in labels/ that has not been imported: only an import binds a label to its text."""
    tables = [
        path
        for path in sorted(folder.labels.rglob("*"))
        if path.suffix.lower() in TABLES and path != store_path(folder) and path.name[0] not in ".~" and path.is_file()
    ]
    if not tables:
        return []
    imports = (_decode(place, line) for place, line in _lines(store_path(folder)) if b'"import"' in line[:40])
    known = {record.sha256 for record in imports if isinstance(record, Import)}
    return [
        f"{path} has not been imported, so no figure uses it. Run `mh labels import` on it."
        for path in tables
        if file_hash(path) not in known
    ]


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """Hold this from reading the store to `append`. The system frees it when its process dies."""
    folder.labels.mkdir(exist_ok=True)
    lock = FileLock(folder.labels / ".lock")
    try:
        lock.acquire(timeout=120)
    except Timeout:
        raise MhError(f"Another mh command has been writing to {folder.labels} for two minutes. Try again.") from None
    try:
        yield
    finally:
        lock.release()


def append(folder: Folder, records: Sequence[Record]) -> Sequence[Record]:
    """Add records, all or none, and give them back as they are on disk. The caller holds `locked`."""
    if not records:
        return records
    path = store_path(folder)
    _repair_last_line(path)
    if not (attributes := path.with_name(".gitattributes")).exists():
        write_text(attributes, MERGE_RULE)
    records = _after_all_stored(path, records)
    # Turns and questions mean nothing without the label after them, so a lone label needs no copy of the file.
    alone = path.exists() and all(isinstance(record, Turn | Question) for record in records[:-1])
    target = path if alone else path.with_name(f".{STORE}.new")
    try:
        if not alone:
            target.unlink(missing_ok=True)
            if path.exists():
                shutil.copy(path, target)
        with target.open("ab") as file:
            file.writelines(_encode(record) for record in records)
            file.flush()
            os.fsync(file.fileno())
        if not alone:
            target.replace(path)
            _sync_folder(path.parent)
    finally:
        if not alone:
            target.unlink(missing_ok=True)
    return records


def drop_erased(folder: Folder) -> None:
    """The one change that is no append. A merge with an older store can bring an erased person's lines back."""
    path = store_path(folder)
    if not (markers := read_markers(folder)) or not path.exists():
        return
    with locked(folder):
        path.with_name(f".{STORE}.new").unlink(missing_ok=True)
        _repair_last_line(path)
        lines = [(line, _decode(place, line)) for place, line in _lines(path)]
        kept = without_erased([record for _, record in lines], markers)
        pairs = list(zip(lines, kept, strict=True))
        if all(new is old for (_, old), new in pairs):
            return
        with replacing(path) as private, private.open("wb") as file:
            file.writelines(line if new is old else _encode(new) for (line, old), new in pairs if new)
            file.flush()
            os.fsync(file.fileno())
        _sync_folder(path.parent)


def _after_all_stored(path: Path, records: Sequence[Record]) -> Sequence[Record]:
    """A clock that is behind, as another machine's may be, must not put an answer before the one that it replaces."""
    if not path.exists() or not (latest := max(TIME.findall(path.read_bytes()), default=b"").decode()):
        return records
    start, moved = datetime.datetime.fromisoformat(latest), dict[str, str]()
    times = sorted({at for record in records if (at := getattr(record, "at", ""))})
    for step, at in enumerate(times, 1):
        moved[at] = max(at, (start + datetime.timedelta(microseconds=step)).isoformat(timespec="microseconds"))
    return [
        record if isinstance(record, Turn | Question | Entry) or not record.at else replace(record, at=moved[record.at])
        for record in records
    ]


def _lines(path: Path) -> Iterator[tuple[tuple[Path, int], bytes]]:
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip() and not _is_torn(line):
                yield (path, number), line


def _is_torn(line: bytes) -> bool:
    """The start of a line that a crash cut short. Its writer never reported it as saved."""
    if line.endswith(b"\n") or not any(start.startswith(line.rstrip(b"\0")[: len(start)]) for start in STARTS):
        return False
    try:
        json.loads(line)
    except ValueError:
        return True
    return False


def _repair_last_line(path: Path) -> None:
    if not path.exists() or not path.stat().st_size:
        return
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        if file.read(1) == b"\n":
            return
        file.seek(0)
        last = file.read().rpartition(b"\n")[2]
        if _is_torn(last):
            file.truncate(file.tell() - len(last))
        else:
            file.write(b"\n")


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _encode(record: Record) -> bytes:
    values = {each.name: getattr(record, each.name) for each in fields(record)}
    line = {"version": VERSION, "type": type(record).__name__.lower(), **values}
    return json.dumps(line, separators=(",", ":"), allow_nan=False).encode() + b"\n"


@cache
def _reader(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(TYPES[name])


def _decode(place: tuple[Path, int], line: bytes) -> Record:
    path, number = place
    try:
        given = json.loads(line)
        if given["version"] > VERSION:
            raise InputError(
                f"{path}, line {number}: these labels are in format {given['version']}, which is newer than this "
                f"release reads (up to {VERSION}). Upgrade mh-pipeline."
            )
        record: Record = _reader(given["type"]).validate_python(given)
    except (ValueError, KeyError, TypeError, ValidationError):
        raise InputError(
            f"{path}, line {number} is damaged, and mh will not guess which labels it held. "
            "Restore the file from a backup, or correct or delete that line. "
            "After a merge, delete the lines of conflict markers and keep both sides."
        ) from None
    return record
