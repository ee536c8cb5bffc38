"""Keeps the page's work up to date with runs, and with edits to the study."""

from collections.abc import Callable

from ..errors import MhError
from .worklist import Worklist


class Following:
    """`load` opens the study anew, and is told whether it may draw a first sample where there is none."""

    def __init__(self, load: Callable[[bool], Worklist], say: Callable[[str], None]) -> None:
        self.load, self.say = load, say
        self.worklist = load(True)
        self.seen = self._stamps()

    def __call__(self) -> Worklist:
        if (stamps := self._stamps()) != self.seen:
            # A draw is for good, so it waits for a run: only then can the judges' verdicts steer it.
            ran, self.seen = stamps[0] != self.seen[0], stamps
            try:
                self.worklist = self.load(ran)
            except (MhError, OSError) as error:
                self.say(f"The study has changed and cannot be read, so raters go on with it as it was. {error}")
            else:
                self.say(f"The page has taken in {'a new run' if ran else 'an edit to the study'}.")
        self.worklist.refresh()
        return self.worklist

    def _stamps(self) -> list[tuple[int, int] | None]:
        study = self.worklist.study
        paths = [study.folder.warehouse, *(study.folder.root / name for name in study.files)]
        return [(path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None for path in paths]
