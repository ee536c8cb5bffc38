"""Keeps Dagster's history from growing with every run. No result depends on it."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg
from dagster._core.storage.event_log import SqlEventLogStorage, SqliteEventLogStorage
from dagster._core.storage.event_log.schema import AssetCheckExecutionsTable

NEWEST_KEPT = 50
# Long enough for a backfill to end, and for the webhook to hear of a failure.
ALWAYS_KEPT_FOR = timedelta(days=7)


def prune_history(instance: dg.DagsterInstance) -> None:
    """Deletes the old runs that a later one has repeated. The others keep their results, and lose their logs."""
    cutoff, tried, rebuilt = datetime.now(UTC) - ALWAYS_KEPT_FOR, set[object](), set[object]()
    for place, record in enumerate(instance.get_run_records()):
        run = record.dagster_run
        work = run.job_name, run.tags.get("dagster/partition"), frozenset(run.asset_selection or ())
        if place >= NEWEST_KEPT and run.is_finished and record.create_timestamp < cutoff:
            if work in (rebuilt if run.is_success else tried):
                _delete_checks(instance, run.run_id)
                instance.delete_run(run.run_id)
            _delete_logs(instance, run.run_id)
        tried.add(work)
        if run.is_success:
            rebuilt.add(work)


def _delete_checks(instance: dg.DagsterInstance, run_id: str) -> None:
    """Deleting a run leaves their results behind, and they are most of its size."""
    if isinstance(events := instance.event_log_storage, SqlEventLogStorage):
        with events.index_transaction() as connection:
            connection.execute(AssetCheckExecutionsTable.delete().where(AssetCheckExecutionsTable.c.run_id == run_id))


def _delete_logs(instance: dg.DagsterInstance, run_id: str) -> None:
    shutil.rmtree(Path(instance.storage_directory()) / run_id, ignore_errors=True)
    # SQLite has a file for each run's log, which deleting the run leaves behind.
    if isinstance(events := instance.event_log_storage, SqliteEventLogStorage):
        for suffix in ("", "-wal", "-shm"):
            Path(events.path_for_shard(run_id) + suffix).unlink(missing_ok=True)
