"""Where things live: in a study folder, in the package and in the user's cache."""

import os
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parent
LIBRARY = PACKAGE / "library"


def bundled(name: str) -> Path:
    """One of the repository's top-level folders, which a wheel carries inside the package."""
    packed = PACKAGE / "_bundled" / name
    return packed if packed.is_dir() else PACKAGE.parent / name


def cache() -> Path:
    """Downloads and conversions shared by all studies. Safe to delete."""
    if chosen := os.environ.get("MH_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mh-pipeline"


@dataclass(frozen=True)
class Folder:
    """A study folder."""

    root: Path

    @property
    def study_file(self) -> Path:
        return self.root / "study.yaml"

    @property
    def labels(self) -> Path:
        return self.root / "labels"

    @property
    def call_log(self) -> Path:
        return self.root / "calls.sqlite"

    @property
    def erased(self) -> Path:
        return self.root / "erased.jsonl"

    @property
    def build(self) -> Path:
        return self.root / "build"

    @property
    def warehouse(self) -> Path:
        return self.build / "study.duckdb"

    @property
    def report(self) -> Path:
        return self.build / "report.html"

    @property
    def dagster_home(self) -> Path:
        return self.root / ".dagster"

    @property
    def dagster_settings(self) -> Path:
        return self.dagster_home / "dagster.yaml"

    def frozen_prompts(self, suite: str) -> Path:
        return self.root / "suites" / f"{suite}.prompts.csv"
