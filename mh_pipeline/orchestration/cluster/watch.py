"""Finds the runs whose worker is gone. Celery cannot: a killed worker's task stays STARTED for ever.

A worker holds a PostgreSQL connection, named after the run, from before the run starts until after it ends.
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from ..liveness import WORKER_TASK
from ..resources import plain_failures
from .settings import Cluster

Status = dg.DagsterRunStatus
ATTEMPTS = 3
RETRY = {"dagster/max_retries": str(ATTEMPTS - 1), "dagster/retry_strategy": "ALL_STEPS"}
# From when a worker takes a run off the queue until it connects.
HANDOVER_S = 30
PREFIX = "mh run "


@contextmanager
def mark_running(instance: dg.DagsterInstance, cluster: Cluster, run_id: str) -> Iterator[None]:
    from ...llm.log.postgres import SETTINGS

    with cluster.history(PREFIX + run_id) as connection:
        connection.execute(SETTINGS)
        # A retry inherits the tags that allowed it, and would come back even after it was cancelled.
        if (run := instance.get_run_by_id(run_id)) and RETRY.items() <= run.tags.items():
            instance.add_run_tags(run_id, {"dagster/max_retries": "0"})
        yield


def on_workers(cluster: Cluster) -> set[str]:
    """The ids of the runs that are on a living worker."""
    with cluster.history() as connection:
        connection.execute("select application_name from pg_stat_activity where datname = current_database()")
        return {name.removeprefix(PREFIX) for (name,) in connection if name and name.startswith(PREFIX)}


def close_lost_runs(instance: dg.DagsterInstance, cluster: Cluster, unseen: dict[str, float]) -> dict[str, float]:
    """Gives the next call's `unseen`: since when each run has been neither in the queue nor on a worker."""
    runs = instance.get_runs(dg.RunsFilter(statuses=[Status.STARTING, Status.STARTED, Status.CANCELING]))
    alive, queued, now = on_workers(cluster), cluster.queued(), time.time()
    still_unseen = {}
    for run in runs:
        if run.run_id in alive or WORKER_TASK not in run.tags or (run.status == Status.STARTING and queued):
            continue
        if run.status == Status.STARTING and now - (since := unseen.get(run.run_id, now)) < HANDOVER_S:
            still_unseen[run.run_id] = since
        # It may have ended, and its worker let go, between the two questions.
        elif (latest := instance.get_run_by_id(run.run_id)) and latest.status == run.status:
            _close(instance, latest)
    return still_unseen


def cancelled(instance: dg.DagsterInstance, run: dg.DagsterRun) -> bool:
    """The launcher's way to cancel is to revoke the task, which it does not tell Dagster."""
    launcher: Any = instance.run_launcher
    revoked = WORKER_TASK in run.tags and launcher.celery.AsyncResult(run.tags[WORKER_TASK]).state == "REVOKED"
    return revoked or run.status in (Status.CANCELING, Status.CANCELED)


def _close(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    if cancelled(instance, run):
        instance.report_run_canceled(run)
        return
    # The daemon runs again what it launched. `mh cluster backfill` sees to its own.
    if run.remote_job_origin:
        instance.add_run_tags(run.run_id, RETRY)
    instance.report_run_failed(run, "Its worker was lost.")


def definitions(cluster: Cluster) -> dg.Definitions:
    @dg.sensor(minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
    def lost_workers(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Fails the runs whose worker is gone, so that they are run again."""
        with plain_failures():
            unseen = close_lost_runs(context.instance, cluster, json.loads(context.cursor or "{}"))
            context.update_cursor(json.dumps(unseen))
            return dg.SkipReason(
                f"{len(on_workers(cluster))} runs are on workers, and {cluster.queued()} wait for one."
            )

    return dg.Definitions(sensors=[lost_workers])
