"""Whether the warehouse shows the study as it stands. Finding out takes seconds in a large study, so no page waits."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import MhError
from ..plan import make_plan
from ..study.load import load_study
from ..study.model import Study

PATIENCE = 0.5  # seconds
STALE = "These tables are out of date: the study or its labels have changed since the last run. Run `mh run`."
CHECKING = "These tables may be out of date. mh is still checking: load the page again in a moment."


class Freshness:
    def __init__(self, study: Study) -> None:
        self.study = study  # the last one that could be read
        self._checked: tuple[object, str | None] = None, CHECKING
        self._checking = threading.Thread()

    def warning(self) -> str | None:
        """It looks again only when a file has changed."""
        files = set(self._files())
        if files != self._checked[0] and not self._checking.is_alive():
            self._checking = threading.Thread(target=self._check, args=(files,), daemon=True)
            self._checking.start()
            self._checking.join(PATIENCE)
        seen, warning = self._checked
        return warning if seen == files else CHECKING

    def _check(self, files: object) -> None:
        try:
            self.study = load_study(self.study.folder.root)
            self._checked = files, None if make_plan(self.study).up_to_date else STALE
        except (MhError, OSError) as error:
            self._checked = files, f"These are the last run's tables, and may be out of date: {error}"

    def _files(self) -> Iterator[tuple[Path, int, int]]:
        folder = self.study.folder
        named = (folder.root / name for name in self.study.files)
        for path in (*named, *folder.root.glob("*"), *folder.build.glob("*"), *folder.labels.rglob("*")):
            # Reading the call log is enough to touch SQLite's index, and to make an empty log beside it.
            with suppress(OSError):
                if (stat := path.stat()).st_size and not path.name.endswith("-shm"):
                    yield path, stat.st_mtime_ns, stat.st_size
