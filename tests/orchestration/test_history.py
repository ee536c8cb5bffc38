from datetime import timedelta

import dagster as dg

from mh_pipeline.orchestration import pruning
from mh_pipeline.orchestration.instance import SETTINGS, add_retention, open_instance
from mh_pipeline.orchestration.liveness import close_dead_runs, process_tag
from mh_pipeline.paths import Folder

WAVES = dg.StaticPartitionsDefinition(["jan", "feb", "mar"])


@dg.asset(partitions_def=WAVES, check_specs=[dg.AssetCheckSpec("sound", asset="replies")])
def replies(context):
    if "down" in context.run.tags:
        raise dg.Failure("The provider is down.")
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])


def test_old_runs_go_and_every_partition_stays_materialized(tmp_path, monkeypatch):
    with open_instance(Folder(tmp_path), keep_connections=True) as instance:
        down = {"down": "true"}
        jan, _, feb, _, failed, mar = (
            dg.materialize([replies], instance=instance, partition_key=wave, tags=tags, raise_on_error=False).run_id
            for wave, tags in (("jan", {}), ("feb", {}), ("feb", {}), ("jan", down), ("jan", down), ("mar", {}))
        )
        monkeypatch.setattr(pruning, "NEWEST_KEPT", 1)
        pruning.prune_history(instance)
        assert instance.get_runs_count() == 6
        monkeypatch.setattr(pruning, "ALWAYS_KEPT_FOR", timedelta(seconds=-5))
        pruning.prune_history(instance)
        assert [run.run_id for run in instance.get_runs()] == [mar, failed, feb, jan]
        checked = instance.event_log_storage.get_asset_check_execution_history(*replies.check_keys, limit=9)
        assert [each.run_id for each in checked] == [mar, failed, feb, jan]
        assert instance.get_materialized_partitions(replies.key) == {"jan", "feb", "mar"}
    assert {path.stem for path in tmp_path.glob(".dagster/history/runs/*.db")} == {"index", mar}


def test_only_a_run_whose_process_is_gone_is_failed(tmp_path):
    folder = Folder(tmp_path)
    with open_instance(folder) as instance:

        def add(status, tags):
            return instance.add_run(dg.DagsterRun("judge", status=dg.DagsterRunStatus[status], tags=tags)).run_id

        with process_tag(folder) as gone:
            pass
        with process_tag(folder) as alive:
            runs = [add("STARTED", gone), add("CANCELING", gone), add("STARTED", alive), add("NOT_STARTED", {})]
            close_dead_runs(instance, folder)
        statuses = [instance.get_run_by_id(run).status.value for run in runs]
    assert statuses == ["FAILURE", "CANCELED", "STARTED", "NOT_STARTED"]


def test_settings_without_retention_get_it_and_keep_the_rest(tmp_path):
    folder = Folder(tmp_path)
    folder.dagster_home.mkdir()
    folder.dagster_settings.write_text(own := SETTINGS.replace(": 2", ": 5"))
    add_retention(folder)
    add_retention(folder)
    assert folder.dagster_settings.read_text().startswith(own)
    assert folder.dagster_settings.read_text().count("retention") == 1
    with open_instance(folder) as instance:
        assert instance.get_settings("retention")["sensor"]["purge_after_days"]["skipped"] == 1
