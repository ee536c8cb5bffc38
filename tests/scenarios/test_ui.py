"""The real Dagster UI and its daemon. Both are slow to start, so one study goes through everything in turn."""

import shutil
import sqlite3
import threading
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteRepositoryOrigin
from dagster._core.scheduler import instigation

from mh_pipeline.orchestration.instance import open_instance
from mh_pipeline.orchestration.switches import CRON
from mh_pipeline.paths import Folder
from tests.support import clinic
from tests.support.cli import mh, query
from tests.support.provider import error
from tests.support.ui import LOCATION, PATIENCE_S, Ui, webhook

pytestmark = pytest.mark.slow
ITEMS, CRITERIA = 2, 2
ALWAYS = {"sync_study", "continue_refresh", "notify"}
OLD, WAVE = "bot@2020-01", f"bot@{datetime.now(UTC):%Y-%m}"
JUDGES = {"j": {}, "keyless": {"endpoint": "keyed"}}
BACKFILLED = [f"{OLD}|j", f"{WAVE}|j", f"{WAVE}|keyless"]
VERDICTS = "select distinct generation, status from judge_verdicts order by all"
ASSETS = """{ assetNodes { opName assetKey { path } tags { key } description partitionKeys
    assetMaterializations(limit: 1) { metadataEntries { label
        ... on IntMetadataEntry { intValue } ... on MarkdownMetadataEntry { mdStr }
        ... on TableSchemaMetadataEntry { schema { columns { name } } } } } } }"""
CHECKS = """query ($name: String!) { assetCheckExecutions(
    assetKey: {path: ["judge_verdicts"]}, checkName: $name, limit: 99) { runId status partition } }"""
PARTITIONS = """{ assetNodeOrError(assetKey: {path: ["judge_verdicts"]}) { ... on AssetNode {
    partitionStats { numMaterialized numFailed } } } }"""
STATUS = (
    """query ($id: String!) { partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"""
)
RETRY = """mutation ($id: String!) { reexecutePartitionBackfill(
    reexecutionParams: {parentRunId: $id, strategy: FROM_FAILURE}) { ... on LaunchBackfillSuccess { backfillId } } }"""


def write(folder, fake, *, judges=("j",), models=(), key_env=None, **automation):
    clinic.write_study(
        folder,
        fake,
        ITEMS,
        models={"bot": {"resample": "monthly"}, **dict(models)},
        judges=judges,
        endpoints={"e": fake.endpoint(), "keyed": fake.endpoint(**{"key_env": key_env} if key_env else {})},
        automation={"webhook_env": "MH_TEST_HOOK", **automation},
    )


def let_time_pass(folder):
    """The wave is from an earlier month, and the schedule has been on since before its last time of day."""
    with closing(sqlite3.connect(folder / "calls.sqlite")) as log, log:
        log.execute("update waves set opened = '2020-01-05T00:15:00+00:00'")
    repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION), "__repository__")
    state = instigation.InstigatorState(
        repository.get_instigator_origin("open_waves"),
        instigation.InstigatorType.SCHEDULE,
        instigation.InstigatorStatus.RUNNING,
        instigation.ScheduleInstigatorData(CRON, time.time() - 25 * 3600),
    )
    with open_instance(Folder(folder)) as instance:
        instance.add_instigator_state(state)


def assets(ui):
    return {node["assetKey"]["path"][0]: node for node in ui.ask(ASSETS)}


def metadata(node):
    return {entry["label"]: entry for entry in node["assetMaterializations"][0]["metadataEntries"]}


def outcome(ui, backfill):
    def status():
        found = ui.ask(STATUS, id=backfill["tags"][0]["value"])["status"]
        return found not in ("REQUESTED", "FAILING") and found

    return ui.until(status)


def test_the_ui_tells_the_truth(tmp_path, fake, request):
    write(tmp_path, fake, schedule=True)
    mh(tmp_path, "run", "--wave", "2020-01")
    let_time_pass(tmp_path)
    # Only after the run, which needs the event loop.
    browser = request.getfixturevalue("browser")
    fake.script("j", error(400, "This judge is down."))
    fake.listing = {"bot": {}, "j": {"shutdown_date": "2099-03-01"}}
    with webhook() as hook:
        dead = the_schedule_opens_a_wave_and_the_ui_is_killed(tmp_path, fake)
        with Ui(tmp_path) as ui:
            the_switches_follow_their_keys_and_a_preview_posts_nothing(ui, tmp_path, fake, hook)
            the_dead_runs_fail_and_the_refresh_goes_on(ui, tmp_path, dead)
            backfill = a_judge_that_is_down_or_has_no_key_fails_its_partition(ui, tmp_path, fake)
            # While the daemon waits for its next look at the backfill.
            dbts_tables_show_their_columns_and_their_sql(ui, browser)
            only_the_failed_partitions_are_tried_again(ui, tmp_path, fake, hook, backfill)
            the_main_assets_build_what_they_lack_in_a_study_with_no_jury(ui, tmp_path, fake)
            no_report_is_published_without_a_new_resampled_model(ui, tmp_path, fake)


def the_schedule_opens_a_wave_and_the_ui_is_killed(folder, fake):
    """Gives the two runs that held the slots."""

    def both_slots_taken():
        runs = [run for run in ui.runs(statuses=["STARTED"]) if "mh/process" in run["tags"]]
        return len(runs) == 2 and runs

    go_on = threading.Event()
    fake.calls.clear()
    fake.script("bot", lambda call: go_on.wait(PATIENCE_S) and clinic.responder()(call))
    with Ui(folder) as ui:
        assert ui.running() == {*ALWAYS, "open_waves"}
        ui.until(lambda: fake.calls)
        ui.launch("respond", WAVE)
        dead = ui.until(both_slots_taken)
    go_on.set()
    assert dead[0]["tags"]["dagster/schedule_name"] == "open_waves"
    return dead


def the_switches_follow_their_keys_and_a_preview_posts_nothing(ui, folder, fake, hook):
    assert ui.preview("watch_models").startswith("Off")
    ui.says("sync_study", "2 generations")
    write(folder, fake, schedule=True, refresh=True, watch_models=True)
    ui.until(lambda: ui.running() == {*ALWAYS, "open_waves", "refresh_stale", "watch_models"})
    ui.says("watch_models", "2099-03-01")
    # A preview starts with no cursor, so it finds again what the real ticks have told.
    assert "2099-03-01" in ui.preview("watch_models")
    assert "`prepare` failed" in ui.preview("notify")
    assert [body["event"] for body in hook.got].count("retirement") == 1
    assert sum("`prepare` failed" in body["text"] for body in hook.got) == 1


def dbts_tables_show_their_columns_and_their_sql(ui, browser):
    ratings = assets(ui)["ratings"]
    shown = metadata(ratings)
    assert {"name": "invented_quotes"} in shown["dagster/column_schema"]["schema"]["columns"]
    assert "union all" in shown["sql"]["mdStr"]
    assert "{{" not in ratings["description"] + shown["sql"]["mdStr"]
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    page.set_default_timeout(PATIENCE_S * 1000)
    page.goto(f"{ui.url}/assets/ratings")
    page.get_by_text("rater_kind", exact=True).first.wait_for()
    page.close()


def the_dead_runs_fail_and_the_refresh_goes_on(ui, folder, dead):
    for run in ui.runs(runIds=[run["runId"] for run in dead]):
        assert (run["status"], "The process that ran it was stopped" in ui.page_of(run)) == ("FAILURE", True)
    launched = [{"key": "dagster/sensor_name", "value": "continue_refresh"}]
    ui.until(lambda: any("mh/refresh_ended" in run["tags"] for run in ui.runs(tags=launched)))
    runs = ui.runs(tags=launched)
    steps = [(run["jobName"], run["tags"].get("dagster/partition"), run["status"]) for run in runs]
    # The wave that closed is replayed under its own settings, at the same time as the new one.
    assert [steps[0], *sorted(steps[1:3]), *steps[3:]] == [
        ("prepare", None, "SUCCESS"),
        ("respond", OLD, "SUCCESS"),
        ("respond", WAVE, "SUCCESS"),
        ("judge", f"{WAVE}|j", "FAILURE"),
        ("publish", None, "FAILURE"),
    ]
    assert "This judge is down" in ui.page_of(runs[3])
    assert query(folder, VERDICTS) == [(OLD, "ok"), (WAVE, "error")]
    assert "The study is incomplete" in ui.preview("refresh_stale")


def a_judge_that_is_down_or_has_no_key_fails_its_partition(ui, folder, fake):
    """Gives the backfill."""
    sound, down, keyless = keys = BACKFILLED
    write(folder, fake, judges=JUDGES, key_env="MH_UNSET_KEY")
    ui.until(lambda: ui.running() == ALWAYS and keyless in assets(ui)["judge_verdicts"]["partitionKeys"])
    earlier = ui.ask(CHECKS, name="complete")
    first = ui.backfill(["judge_verdicts"], partitionNames=keys)
    runs = {run["tags"]["dagster/partition"]: run for run in ui.ended(3, **first)}
    assert [runs[key]["status"] for key in keys] == ["SUCCESS", "FAILURE", "FAILURE"]
    assert "This judge is down" in ui.page_of(runs[down])
    assert "MH_UNSET_KEY, which is not set" in ui.page_of(runs[keyless])
    assert not fake.calls_to("keyless")
    assert ui.ask(PARTITIONS)["partitionStats"] == {"numMaterialized": 1, "numFailed": 2}
    checks = {(each["partition"], each["status"]) for each in ui.ask(CHECKS, name="complete") if each not in earlier}
    assert checks == {(sound, "SUCCEEDED"), (down, "FAILED"), (keyless, "EXECUTION_FAILED")}
    return first


def only_the_failed_partitions_are_tried_again(ui, folder, fake, hook, first):
    _, down, keyless = keys = BACKFILLED
    assert outcome(ui, first) == "COMPLETED_FAILED"
    fake.script("j", clinic.judge())
    fake.script("keyless", clinic.judge())
    fake.calls.clear()
    write(folder, fake, judges=JUDGES)
    again = ui.ask(RETRY, id=first["tags"][0]["value"])["backfillId"]
    runs = ui.ended(2, tags=[{"key": "dagster/backfill", "value": again}])
    assert {run["tags"]["dagster/partition"]: run["status"] for run in runs} == {down: "SUCCESS", keyless: "SUCCESS"}
    assert len(fake.calls_to("j")) == len(fake.calls_to("keyless")) == ITEMS
    shown = metadata(assets(ui)["judge_verdicts"])
    assert shown["dagster/partition_row_count"]["intValue"] == ITEMS * CRITERIA
    assert shown["dagster/row_count"]["intValue"] == len(keys) * ITEMS * CRITERIA
    ui.until(lambda: sum("`judge_verdicts` failed" in body["text"] for body in hook.got) == 1)
    assert any(f"`judge` failed on {down}" in body["text"] for body in hook.got)


def the_main_assets_build_what_they_lack_in_a_study_with_no_jury(ui, folder, fake):
    """The last runs of a first backfill of `tag:main`. The daemon would wait half a minute before each."""
    write(folder, fake)
    built = ("vignettes", "prompts", "responses", "sessions", "judge_verdicts")
    for path in (folder / "build").iterdir():
        if path.stem not in built:
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    nodes = assets(ui)
    steps = {node["opName"] for name, node in nodes.items() if {"key": "main"} in node["tags"] and name not in built}
    # The UI adds the assets that are written by the same step.
    main = [name for name, node in nodes.items() if node["opName"] in steps and name != "jury_votes"]
    runs = ui.ended(2, runIds=[ui.launch(assets=["jury_votes"], partition=WAVE), ui.launch(assets=main)])
    assert [run["status"] for run in runs] == ["SUCCESS", "SUCCESS"]
    assert query(folder, VERDICTS) == [(OLD, "ok"), (WAVE, "ok")]


def no_report_is_published_without_a_new_resampled_model(ui, folder, fake):
    report = (folder / "build" / "report.html").read_bytes()
    write(folder, fake, models={"new": {"resample": "manual"}})
    (run,) = ui.ended(1, runIds=[ui.launch("publish")])
    assert run["status"] == "FAILURE"
    assert "responses [new@first]" in ui.page_of(run)
    assert (folder / "build" / "report.html").read_bytes() == report
    ui.until(lambda: "new@first" in assets(ui)["responses"]["partitionKeys"])
