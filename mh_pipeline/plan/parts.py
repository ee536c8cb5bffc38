"""The files that a study builds: a table, or one partition of it."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..hashing import digest
from ..paths import Folder


@dataclass(frozen=True)
class Part:
    table: str
    generation: str | None = None
    judge: str | None = None

    def __str__(self) -> str:
        return f"{self.table} [{', '.join(self.partition)}]" if self.partition else self.table

    @property
    def partition(self) -> tuple[str, ...]:
        return tuple(name for name in (self.generation, self.judge) if name is not None)

    def path(self, folder: Folder) -> Path:
        if not (names := self.partition):
            return folder.build / f"{self.table}.parquet"
        # The hash keeps `org/model` apart from `org:model`, and `GPT` from `gpt` where files ignore case.
        readable = "--".join(re.sub(r"[^A-Za-z0-9@.-]+", "_", name)[:60].lstrip(".") for name in names)
        return folder.build / self.table / f"{readable}-{digest(names)[:8]}.parquet"
