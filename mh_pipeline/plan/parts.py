"""The files that a study builds: a table, or one partition of it."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..hashing import digest
from ..paths import Folder
from ..tables import failures, labels, records
from ..tables.declare import Table

# What the warehouse loads, in the order in which it is built.
TABLES: dict[str, Table] = {
    table.name: table
    for table in (
        records.VIGNETTES,
        records.PROMPTS,
        records.RESPONSES,
        records.SESSIONS,
        records.JUDGE_VERDICTS,
        records.JURY_VOTES,
        records.DRIFT_VERDICTS,
        records.HUMAN_RATINGS,
        labels.ORPHAN_LABELS,
        labels.LABEL_GAPS,
        failures.FAILURE_COMMENTS,
        records.GENERATIONS,
        records.CALLS,
    )
}
# These are written by the stage that writes the first.
COMPANIONS = {"responses": ("sessions",), "human_ratings": ("orphan_labels", "label_gaps")}


@dataclass(frozen=True)
class Part:
    table: str
    generation: str | None = None
    judge: str | None = None

    def __str__(self) -> str:
        partition = ", ".join(filter(None, (self.generation, self.judge)))
        return f"{self.table} [{partition}]" if partition else self.table

    @property
    def files(self) -> tuple["Part", ...]:
        """Itself, and what is written with it."""
        return (self, *(Part(name, self.generation) for name in COMPANIONS.get(self.table, ())))

    def path(self, folder: Folder) -> Path:
        if self.generation is None:
            return folder.build / f"{self.table}.parquet"
        names = [name for name in (self.generation, self.judge) if name is not None]
        # The hash keeps `org/model` apart from `org:model`, and `GPT` from `gpt` where files ignore case.
        readable = "--".join(re.sub(r"[^A-Za-z0-9@.-]+", "_", name)[:60].lstrip(".") for name in names)
        return folder.build / self.table / f"{readable}-{digest(names)[:8]}.parquet"
