"""erased.jsonl: a line for each erased person. It holds hashes and counts, and keeps them out from then on."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from pydantic import TypeAdapter

from ...errors import InputError, MhError
from ...hashing import digest, file_hash
from ...paths import Folder

VERSION = 1


@dataclass(frozen=True)
class Lost:
    """How much of a generation went. Not how it was rated, which would say something of the person."""

    suite: str
    generation: str
    conversations: int
    replies: int


@dataclass(frozen=True)
class Marker:
    tag: str
    salt: str
    value: str  # hashed with the salt
    at: str
    responses: tuple[str, ...] = ()  # each a `fingerprint` of a response's key and content hash
    turns: tuple[str, ...] = ()  # each a `fingerprint` of a content hash
    codes: tuple[str, ...] = ()  # of their rows in rating packs
    labels: int = 0  # how many went
    lost: tuple[Lost, ...] = ()
    finished: bool = True

    def matches(self, tags: Mapping[str, str]) -> bool:
        return self.tag in tags and hashed(self.salt, tags[self.tag]) == self.value


def hashed(salt: str, value: str) -> str:
    # Capitals make no difference to an email address, and may to an id.
    value = value.strip().casefold() if "@" in value else value.strip()
    return hashlib.sha256(f"{salt}{value}".encode(errors="replace")).hexdigest()


def fingerprint(value: object) -> str:
    return digest(["erased", value])[:20]


def read_markers(folder: Folder) -> list[Marker]:
    if not folder.erased.exists():
        return []
    markers, reader = [], TypeAdapter(Marker)
    for number, line in enumerate(folder.erased.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                if (given := json.loads(line))["version"] > VERSION:
                    raise InputError(f"{folder.erased}, line {number} is from a newer mh. Upgrade mh-pipeline.")
                markers.append(reader.validate_python(given))
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{folder.erased}, line {number} is damaged, so mh cannot tell who was erased. Restore the file from a "
                "backup. After a merge, delete the lines of conflict markers and keep both sides."
            ) from None
    return markers


def markers_text(markers: Iterable[Marker]) -> str:
    return "".join(json.dumps({"version": VERSION, **asdict(each)}, separators=(",", ":")) + "\n" for each in markers)


def refuse_during_erasure(folder: Folder, files: Mapping[str, str]) -> None:
    """`files` are those of the loaded study. One that was loaded before an erasure would write the person back."""
    if not all(marker.finished for marker in read_markers(folder)):
        raise MhError("An erasure is under way, or was stopped before its end. Run the same `mh erase` again.")
    if folder.erased.exists() and file_hash(folder.erased) != files.get(folder.erased.name):
        raise MhError("Someone was erased while this was running. Run the same `mh erase` again, and then this.")
