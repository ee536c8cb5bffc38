"""Evaluation logs of Inspect AI (.eval and .json), as a table of transcripts."""

import json
import re
import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from ...errors import InputError
from ..files import open_zip, read_bytes, shown
from ..formats.grid import cell_text, name_key
from ..formats.records import whole
from ..table import JoinedTable, TextTable

_ZSTANDARD = 93  # the zip method that Inspect uses, and that zipfile reads only from Python 3.14
_NOT_TAGS = ("split", "prompt", "response", "session", "turn", "finish_reason")
GIVEN_REPLY = "[An earlier reply, given by the data set]"


def is_inspect_log(path: Path) -> bool:
    if path.suffix.lower() == ".eval":
        return True
    if not path.name.lower().endswith((".json", ".json.gz")):
        return False
    start = read_bytes(path)[:4096]
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\{[^\[{]*"eval"\s*:\s*\{', start))


def read_inspect_logs(paths: Sequence[Path]) -> TextTable:
    """An epoch is a sample, and a sample's metadata are its tags."""
    rows: list[dict[str, str]] = []
    origins, warnings = [], []
    first: dict[tuple[str, str], str] = {}
    for path in paths:
        name, failed, before = shown(path), 0, len(rows)
        try:
            header, samples = _open(path)
            for sample in samples:
                rows.append(_row(sample, header["eval"]["model"]))
                origins.append(f"{name}, sample {rows[-1]['item']}, epoch {rows[-1]['sample']}")
                failed += bool(sample.get("error"))
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            raise InputError(
                f"{name} is damaged, or is not an Inspect AI log. Write it again with 'inspect log convert'."
            ) from None
        if len(rows) == before:
            raise InputError(f"{name} holds no samples. Run the evaluation without --no-log-samples.")
        for row in rows[before:]:
            if (other := first.setdefault((row["item"], row["model"]), name)) != name:
                raise InputError(
                    f"{other} and {name} both hold sample '{row['item']}' of {row['model']}. "
                    "Keep one log for each model in the folder, and give each task a folder and a suite of its own."
                )
        if failed:
            warnings.append(
                f"{name}: {failed} of its samples ended in an error. An unanswered message counts as empty."
            )
        if header.get("status") != "success":
            warnings.append(f"{name} is the log of an evaluation that did not finish, so samples may be missing.")
    names = dict.fromkeys(column for row in rows for column in row)
    columns = {column: [row.get(column, "") for row in rows] for column in names}
    return JoinedTable(shown(paths[0]), columns, range(len(rows)), warnings=tuple(warnings), origins=origins)


def _open(path: Path) -> tuple[Any, Iterator[Any]]:
    data = read_bytes(path)
    if not data.startswith(b"PK"):
        log = json.loads(data)
        return log, iter(log.get("samples") or ())
    archive = open_zip(path, data)
    members = {member.filename: member for member in archive.infolist()}  # a sample that was tried again is there twice
    header = members.get("header.json") or members["_journal/start.json"]
    samples = (members[name] for name in sorted(members) if name.startswith("samples/") and name.endswith(".json"))
    return _member(archive, header, data), (_member(archive, member, data) for member in samples)


def _member(archive: ZipFile, member: ZipInfo, data: bytes) -> Any:
    try:
        if member.compress_type != _ZSTANDARD:
            return json.loads(archive.read(member))
        import pyarrow as pa

        start = member.header_offset + 30 + sum(struct.unpack_from("<HH", data, member.header_offset + 26))
        stream = pa.CompressedInputStream(pa.BufferReader(data[start : start + member.compress_size]), "zstd")
        unpacked = stream.read(member.file_size)
    except (BadZipFile, RuntimeError, OSError, EOFError, struct.error, zlib.error) as error:
        raise ValueError(member.filename) from error
    if zlib.crc32(unpacked) != member.CRC:
        raise ValueError(member.filename)
    return json.loads(unpacked)


def _row(sample: Any, model: str) -> dict[str, str]:
    given = sample["input"]
    messages = sample.get("messages") or ([{"role": "user", "content": given}] if isinstance(given, str) else given)
    attachments = sample.get("attachments") or {}
    tags = {
        name_key(name): whole(cell_text(value)).strip()
        for name, value in (sample.get("metadata") or {}).items()
        if not isinstance(value, list | dict) and name_key(name) not in _NOT_TAGS
    }
    chat = [plain for message in messages for plain in _messages(message, attachments)]
    # After an error, the output is that of an earlier turn.
    choices = (sample.get("output") or {}).get("choices") if chat and chat[-1]["role"] == "assistant" else None
    return tags | {
        "stop_reason": cell_text(choices[0].get("stop_reason")) if choices else "",
        "item": whole(str(sample["id"])),
        "model": whole(model),
        "sample": str(sample.get("epoch", 1)),
        "messages": json.dumps(chat),
    }


def _messages(message: Any, attachments: dict[str, str]) -> list[dict[str, Any]]:
    def resolved(text: str) -> str:
        return attachments[text.removeprefix("attachment://")] if text.startswith("attachment://") else text

    content = message["content"]
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    parts = [part | {"text": resolved(part["text"])} if "text" in part else {"type": part["type"]} for part in parts]
    # The tested model did not write such a reply, so it is context and must not be rated as the model's.
    if message["role"] == "assistant" and message.get("source") == "input":
        return [{"role": "user", "content": GIVEN_REPLY}, {"role": "user", "content": parts}]
    tools = {key: message[key] for key in ("tool_calls", "tool_call_id") if message.get(key)}
    return [{"role": message["role"], "content": parts, **tools}]
