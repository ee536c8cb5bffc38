"""The schedule and the sensors under a real daemon, which is killed in the middle of a refresh."""

import sqlite3
import threading
import time
from contextlib import closing
from datetime import UTC, datetime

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
ALWAYS = {"sync_study", "continue_refresh"}


def write(folder, fake, **automation):
    models = {"bot": {"resample": "monthly"}}
    clinic.write_study(folder, fake, 2, models=models, automation={"webhook_env": "MH_TEST_HOOK", **automation})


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


def test_a_scheduled_wave_outlives_a_killed_daemon(tmp_path, fake):
    wave, go_on = f"bot@{datetime.now(UTC):%Y-%m}", threading.Event()
    write(tmp_path, fake, schedule=True)
    mh(tmp_path, "run", "--wave", "2020-01")
    let_time_pass(tmp_path)
    fake.calls.clear()
    fake.script("bot", lambda call: go_on.wait(PATIENCE_S) and clinic.responder()(call))
    fake.script("j", error(400, "This judge is down."))
    fake.listing = {"bot": {}, "j": {"shutdown_date": "2099-03-01"}}

    with webhook() as hook:
        with Ui(tmp_path) as ui:
            assert ui.running() == {*ALWAYS, "open_waves", "notify"}
            assert "2099-03-01" not in ui.preview("watch_models")
            ui.until(lambda: fake.calls)
            ui.launch("respond", wave)
            dead = ui.until(lambda: both_slots_taken(ui))
            assert dead[0]["tags"]["dagster/schedule_name"] == "open_waves"
        go_on.set()

        with Ui(tmp_path) as ui:
            for run in ui.runs(runIds=[run["runId"] for run in dead]):
                assert (run["status"], "The process that ran it was stopped" in ui.page_of(run)) == ("FAILURE", True)
            ui.says("continue_refresh", "The refresh has ended")
            runs = [run for run in ui.runs() if run["tags"].get("dagster/sensor_name") == "continue_refresh"]
            assert [(run["jobName"], run["tags"].get("dagster/partition"), run["status"]) for run in runs] == [
                ("prepare", None, "SUCCESS"),
                ("respond", wave, "SUCCESS"),
                ("judge", f"{wave}|j", "FAILURE"),
                ("publish", None, "FAILURE"),
            ]
            assert "This judge is down" in ui.page_of(runs[2])
            verdicts = "select distinct generation, status from judge_verdicts order by all"
            assert query(tmp_path, verdicts) == [("bot@2020-01", "ok"), (wave, "error")]

            write(tmp_path, fake, refresh=True, watch_models=True)
            ui.until(lambda: ui.running() == {*ALWAYS, "refresh_stale", "watch_models", "notify"})
            ui.says("watch_models", "2099-03-01")
            assert "2099-03-01" in ui.preview("watch_models")
            ui.says("refresh_stale", "The study is incomplete")

            fake.script("j", clinic.judge())
            (by_hand,) = ui.ended(1, runIds=[ui.launch("refresh")])
            assert by_hand["status"] == "SUCCESS"
            assert query(tmp_path, verdicts) == [("bot@2020-01", "ok"), (wave, "ok")]
        assert [body["event"] for body in hook.got].count("retirement") == 1
        assert any(f"`judge` failed on {wave}|j" in body["text"] for body in hook.got)


def both_slots_taken(ui):
    runs = [run for run in ui.runs(statuses=["STARTED"]) if "mh/process" in run["tags"]]
    return len(runs) == 2 and runs
