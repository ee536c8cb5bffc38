"""Remembers the conversations in which redaction found nothing, since every command reads the study anew.

The others are searched each time: their hash, beside their redacted text, would let someone test guesses at a name.
"""

import hashlib
import uuid
from contextlib import suppress
from pathlib import Path

from ...hashing import digest, file_hash
from ...paths import LIBRARY
from ..model import Transcript
from .redactor import field_kind

SIZE = 12
WORTH_KEEPING = 1000


class Clean:
    def __init__(self, path: Path) -> None:
        self._path, self._before = path, set[bytes]()
        self._now: set[bytes] = set()
        code = [*sorted(Path(__file__).parent.glob("*.py")), LIBRARY / "privacy" / "words.yaml"]
        self._code = digest([file_hash(each) for each in code])
        with suppress(OSError):
            data = path.read_bytes()
            self._before = {data[at : at + SIZE] for at in range(0, len(data), SIZE)}

    def mark(self, transcript: Transcript) -> bytes:
        known = [value for name, value in transcript.tags.items() if field_kind(name, value)]
        said = [text for each in transcript.exchanges for text in (each.prompt, each.response, each.tool_calls or "")]
        whole = "\0".join([self._code, str(len(known)), *known, *said])
        return hashlib.sha256(whole.encode(errors="replace")).digest()[:SIZE]

    def __contains__(self, mark: bytes) -> bool:
        return mark in self._before

    def add(self, mark: bytes) -> None:
        self._now.add(mark)

    def save(self) -> None:
        """Only into a build/ that exists and may be written."""
        if len(self._now) >= WORTH_KEEPING and self._now != self._before:
            private = self._path.with_name(f".{uuid.uuid4().hex[:12]}.partial")
            with suppress(OSError):
                private.write_bytes(b"".join(sorted(self._now)))
                private.replace(self._path)
