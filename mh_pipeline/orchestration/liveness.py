"""Finds the runs whose process is gone. Dagster leaves them STARTED for ever, and they hold the queue's slots.

A process that executes runs holds a file lock, and tags each run with its name. The system frees the lock of a killed
process. cluster/watch.py does the same for the runs on workers.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from ..paths import Folder

Status = dg.DagsterRunStatus
UNDER_WAY = [Status.NOT_STARTED, Status.STARTING, Status.STARTED, Status.CANCELING]
PROCESS = "mh/process"
LOST = "mh/lost"
WORKER_TASK = "dagster-celery/task_id"
# From when a run is launched until its process has loaded the code and tagged it.
STARTUP_S = 300


@contextmanager
def process_tag(folder: Folder) -> Iterator[dict[str, str]]:
    path = _lock_path(folder, name := uuid.uuid4().hex)
    with FileLock(path):
        try:
            yield {PROCESS: name}
        finally:
            path.unlink(missing_ok=True)


def close_dead_runs(instance: dg.DagsterInstance, folder: Folder, startup_s: float = STARTUP_S) -> int:
    """Gives their number."""
    closed = 0
    for record in instance.get_run_records(dg.RunsFilter(statuses=UNDER_WAY)):
        run = record.dagster_run
        if name := run.tags.get(PROCESS):
            dead = not _is_held(_lock_path(folder, name))
        else:
            dead = time.time() - record.update_timestamp.timestamp() >= startup_s
        # It may have ended, and its process with it, between the two questions.
        if dead and WORKER_TASK not in run.tags and (now := instance.get_run_by_id(run.run_id)) == run:
            if now.status == Status.CANCELING:
                instance.report_run_canceled(run)
            else:
                instance.add_run_tags(run.run_id, {LOST: "true"})
                instance.report_run_failed(run, "The process that ran it was stopped. Logged calls are kept.")
            closed += 1
    for path in _lock_path(folder, "*").parent.glob("*.lock"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > STARTUP_S and not _is_held(path):
                path.unlink()
    return closed


def _lock_path(folder: Folder, name: str) -> Path:
    return folder.dagster_home / "processes" / f"{Path(name).name}.lock"


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            path.unlink(missing_ok=True)
    except Timeout:
        return True
    return False
