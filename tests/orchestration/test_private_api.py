"""The internals that mh uses. Check each of these before raising the version of Dagster or Python."""

import inspect
import multiprocessing.util
import re
from importlib import import_module

import dagster as dg

from mh_pipeline.orchestration import history
from mh_pipeline.orchestration.instance import open_instance
from mh_pipeline.paths import PACKAGE, Folder, bundled

PRIVATE = {
    # Cheaper writes to the history, and pruning it.
    "dagster._core.storage.event_log.sqlite.sqlite_event_log": {"INDEX_SHARD_NAME", "SqliteEventLogStorage"},
    "dagster._core.storage.event_log": {"SqlEventLogStorage", "SqliteEventLogStorage"},
    "dagster._core.storage.event_log.schema": {"AssetCheckExecutionsTable"},
    "dagster._core.storage.runs": {"SqliteRunStorage"},
    # Settings from a path that holds a bracket.
    "dagster._core.instance.ref": {"InstanceRef"},
    # Starting and stopping the schedule and the sensors from a sensor.
    "dagster._core.scheduler.instigation": {
        *("InstigatorState", "InstigatorStatus", "InstigatorType", "ScheduleInstigatorData", "SensorInstigatorData")
    },
    # Launching a run on a worker with no daemon, and reading its id there.
    "dagster._core.definitions.reconstruct": {"ReconstructableRepository"},
    "dagster._grpc.types": {"ExecuteRunArgs"},
    "dagster._serdes": {"unpack_value"},
}


def test_every_private_import_is_named_here_and_exists():
    found = {}
    for path in (*PACKAGE.rglob("*.py"), *bundled("assets").rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        assert "unittest.mock" not in source, path
        for module, names in re.findall(r"from (dagster\w*\._\S+) import (\([^)]+\)|.+)", source):
            found.setdefault(module, set()).update(re.findall(r"\w+", names))
    assert found == PRIVATE
    assert all(hasattr(import_module(module), name) for module, names in found.items() for name in names)


def test_a_stopped_run_can_release_dbts_locks():
    """cli/stopping.py skips Python's exit handlers, so it calls the one that frees multiprocessing's semaphores."""
    assert list(inspect.signature(multiprocessing.util._run_finalizers).parameters) == ["minpriority"]


def test_dagsters_own_storage_reads_what_the_subclasses_wrote(tmp_path):
    """They override `connect` and `_connect`, and use `_initdb`, `_db_lock` and `path_for_shard`."""
    assert {"_connect", "_initdb", "path_for_shard"} <= set(vars(history.SqliteEventLogStorage))
    one = dg.asset(name="one")(lambda: dg.MaterializeResult())
    with open_instance(Folder(tmp_path), keep_connections=True) as instance:
        assert isinstance(instance.event_log_storage, history.EventLogStorage)
        assert isinstance(instance.run_storage, history.RunStorage)
        run_id = dg.materialize([one], instance=instance).run_id
        events = len(instance.all_logs(run_id))
    with open_instance(Folder(tmp_path)) as instance:
        assert type(instance.event_log_storage) is history.SqliteEventLogStorage
        assert instance.get_run_by_id(run_id).is_success
        assert len(instance.all_logs(run_id)) == events > 5
        assert instance.get_latest_materialization_event(one.key).run_id == run_id
