"""Taking turns to build, and clearing up after runs that were stopped."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ..paths import Folder
from ..plan import Plan
from ..plan.stage import files, tables
from ..storage.atomic import PARTIAL


@contextmanager
def build_lock(folder: Folder, say: Callable[[str], None] = lambda _: None) -> Iterator[None]:
    """Two runs share their calls, and take turns to build. The system frees the lock of a killed process."""
    folder.dagster_home.mkdir(exist_ok=True)
    lock = FileLock(folder.dagster_home / "build.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Another run is building this study. Waiting for it.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def sweep(plan: Plan) -> None:
    """Removes what killed runs left, and the partitions that have left the study. The caller holds the build lock."""
    folder = plan.study.folder
    wanted = {file.path(folder) for part in plan.parts for file in files(part)}
    unwanted = {path for table in tables() for path in (folder.build / table).glob("*.parquet")} - wanted
    places = (folder.dagster_home, folder.dagster_home / "history" / "runs")
    unwanted.update(folder.build.rglob(f".*{PARTIAL}"), *(place.glob(f".*{PARTIAL}") for place in places))
    for path in unwanted:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
