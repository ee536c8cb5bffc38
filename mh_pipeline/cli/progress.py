"""Progress on stderr: bars in a terminal, and plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ..stages.context import Progress
from .common import printable, say

LINE_EVERY_S = 15


@contextmanager
def progress_display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _lines
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
    )
    with rich.Progress(*columns, console=Console(stderr=True), refresh_per_second=4, redirect_stdout=False) as bars:
        yield lambda label, total: partial(bars.advance, bars.add_task(printable(label), total=total))


def _lines(label: str, total: int) -> Callable[[], None]:
    done, shown = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, shown
        done += 1
        if done == total or time.monotonic() - shown > LINE_EVERY_S:
            shown = time.monotonic()
            say(f"{label}: {done}/{total}")

    return advance
