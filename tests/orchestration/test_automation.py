import sqlite3
from contextlib import closing

import dagster as dg
import pytest

from mh_pipeline.errors import MhError
from mh_pipeline.orchestration import automation
from mh_pipeline.orchestration.jobs import pipeline
from mh_pipeline.orchestration.resources import OpenStudy
from mh_pipeline.orchestration.run import open_waves
from mh_pipeline.plan import Part, make_plan
from mh_pipeline.stages.build import build
from mh_pipeline.stages.context import open_context
from mh_pipeline.storage import parquet, quality
from mh_pipeline.storage.label_records import AuditDraw
from mh_pipeline.storage.labels import append, locked, now
from mh_pipeline.study.load import load_study
from tests.support import clinic
from tests.support.cli import mh
from tests.support.provider import error
from tests.support.ui import webhook

ALL_ON = {"schedule": True, "refresh": True, "watch_models": True, "webhook_env": "MH_TEST_HOOK"}


@pytest.fixture
def tick(tmp_path, monkeypatch):
    """Evaluates a sensor or the schedule as the daemon would, and keeps each sensor's cursor."""
    monkeypatch.setenv("MH_STUDY", str(tmp_path))
    cursors = {}

    def evaluate(name):
        definitions = dg.Definitions.merge(pipeline(), automation.definitions())
        if name == "open_waves":
            return definitions.schedules[0].evaluate_tick(dg.build_schedule_context())
        sensor = next(each for each in definitions.sensors if each.name == name)
        context = dg.build_sensor_context(
            cursor=cursors.get(name),
            instance_ref=evaluate.instance.get_ref(),
            definitions=definitions,
            last_sensor_start_time=1.0,
        )
        # Left open, its instance would stay the current one in later tests.
        with context:
            result = sensor.evaluate_tick(context)
        cursors[name] = result.cursor
        return result

    with dg.instance_for_test() as evaluate.instance:
        yield evaluate


@pytest.fixture
def hook():
    with webhook() as server:
        yield server


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`mh run`, without Dagster and Great Expectations, and with empty files for the warehouse and the report."""
    monkeypatch.setattr(quality, "check", lambda *_: quality.Outcome((), ()))

    def build_all(wave=None):
        with open_context(load_study(tmp_path)) as context:
            open_waves(context, "due", wave)
            for part in context.plan.unfinished():
                build(context, part)
            context.study.folder.warehouse.touch()
            context.study.folder.report.touch()
            context.plan.published(context.plan.publish_inputs())

    return build_all


def from_the_ui(*parts):
    """One run that builds these. Gives its warnings."""
    said = []
    with closing(OpenStudy(warn=said.append)) as study:
        for part in parts:
            study.build(part)
    return " ".join(said)


def running():
    definitions = automation.definitions()
    return {
        each.name for each in (*definitions.sensors, *definitions.schedules) if each.default_status.name == "RUNNING"
    }


def test_nothing_spends_until_the_study_turns_it_on(tmp_path, fake, tick):
    clinic.write_study(tmp_path, fake, models={"a": {"resample": "daily"}})
    assert running() == {"sync_study", "continue_refresh"}
    assert not tick("refresh_stale").run_requests
    assert not tick("open_waves").run_requests
    clinic.write_study(tmp_path, fake, models={"a": {"resample": "daily"}}, automation=ALL_ON)
    assert running() == {"sync_study", "continue_refresh", "refresh_stale", "open_waves", "watch_models", "notify"}
    assert len(tick("open_waves").run_requests) == 1


def test_the_sensor_launches_one_run_for_each_edit(tmp_path, fake, tick):
    clinic.write_study(tmp_path, fake, automation=ALL_ON)
    assert [len(tick("refresh_stale").run_requests) for _ in range(2)] == [1, 0]
    clinic.write_study(tmp_path, fake, models="ab", automation=ALL_ON)
    assert [len(tick("refresh_stale").run_requests) for _ in range(2)] == [1, 0]
    tick("sync_study")
    assert tick.instance.get_dynamic_partitions("generation") == ["a", "b"]
    assert not fake.calls


@pytest.mark.parametrize(
    ("status", "checked", "automation", "launched"),
    [
        ("SUCCESS", True, ALL_ON, ["a", "b"]),
        ("STARTED", True, ALL_ON, []),
        ("CANCELED", True, ALL_ON, []),
        ("FAILURE", False, ALL_ON, []),
        ("SUCCESS", True, {}, []),
    ],
    ids=["goes on", "waits", "cancelled", "stopped by the checks", "turned off"],
)
def test_a_refresh_goes_on_only_after_its_first_run(tmp_path, fake, tick, status, checked, automation, launched):
    recorded = {"nights": {"transcripts": "said.csv", "rubrics": ["care.yaml"]}}
    clinic.write_study(tmp_path, fake, models=[], suites=recorded, automation=automation)
    (tmp_path / "said.csv").write_text("item,model,prompt,response\nn,a,Hello.,Oh.\nn,b,Hello.,Ah.\n")
    first = tick.instance.add_run(dg.DagsterRun("prepare", status=dg.DagsterRunStatus[status]))
    tick.instance.add_run_tags(first.run_id, {"mh/opens": "due"} | ({"mh/refresh": first.run_id} if checked else {}))
    requests = tick("continue_refresh").run_requests
    assert [(each.job_name, each.partition_key) for each in requests] == [("respond", key) for key in launched]


def test_a_run_from_the_ui_asks_a_product_for_its_version_before_any_reply(tmp_path, fake, tick):
    own = {"api": "python", "function": "bot.py:reply", "version_function": "bot.py:version"}
    clinic.write_study(
        tmp_path, fake, 1, models={"a": {"endpoint": "own"}}, endpoints={"e": fake.endpoint(), "own": own}
    )
    (tmp_path / "bot.py").write_text("def reply(prompt): return 'Rest.'\ndef version(): raise OSError('It is down.')")
    prepare, respond = map(pipeline().resolve_job_def, ("prepare", "respond"))
    with pytest.raises(dg.Failure, match="could not be asked for its version"):
        prepare.execute_in_process(instance=tick.instance, tags={"mh/opens": "due"})
    prepare.execute_in_process(instance=tick.instance)
    tick("sync_study")
    with pytest.raises(dg.Failure, match="could not be asked for its version"):
        respond.execute_in_process(instance=tick.instance, partition_key="a")


def test_a_product_is_asked_for_its_version_when_the_run_builds_the_prompts_first(tmp_path, fake, tick, run):
    own = {"api": "python", "function": "bot.py:reply", "version_function": "bot.py:version"}
    clinic.write_study(
        tmp_path, fake, 1, models={"a": {"endpoint": "own"}}, endpoints={"e": fake.endpoint(), "own": own}
    )
    (tmp_path / "bot.py").write_text("def reply(prompt): return 'Rest.'\ndef version(): raise OSError('It is down.')")
    with pytest.raises(MhError, match="could not be asked for its version"):
        from_the_ui(Part("vignettes"), Part("prompts"), Part("responses", "a"))


def test_a_refresh_opens_no_wave_and_pays_for_no_reply_while_a_new_judge_is_down(tmp_path, fake, tick):
    clinic.write_study(tmp_path, fake, 1, models={"a": {"resample": "daily"}}, automation=ALL_ON)
    fake.scripts_checks = True
    fake.script("j", error(400, "This judge is down."))
    (request,) = tick("open_waves").run_requests
    with pytest.raises(dg.Failure, match="a judge cannot be reached"):
        pipeline().resolve_job_def("prepare").execute_in_process(instance=tick.instance, tags=request.tags)
    assert fake.calls_to("j")
    assert not fake.calls_to("a")
    assert not make_plan(load_study(tmp_path)).waves
    assert tick("continue_refresh").skip_message.endswith("Runs that failed or were cancelled: 1.")


def test_the_sensor_does_not_restart_a_scheduled_refresh_that_was_terminated(tmp_path, fake, tick):
    clinic.write_study(tmp_path, fake, 1, models={"a": {"resample": "daily"}}, automation=ALL_ON)
    (request,) = tick("open_waves").run_requests
    first = tick.instance.add_run(dg.DagsterRun("prepare", status=dg.DagsterRunStatus.STARTED, tags=request.tags))
    assert "under way" in tick("refresh_stale").skip_message
    tick.instance.report_run_canceled(first)
    assert "has ended" in tick("continue_refresh").skip_message
    assert not tick("refresh_stale").run_requests
    clinic.write_study(tmp_path, fake, 2, models={"a": {"resample": "daily"}}, automation=ALL_ON)
    assert tick("refresh_stale").run_requests


def test_the_sensor_tells_of_errors_and_of_a_wave_that_was_not_opened(tmp_path, fake, tick, run):
    clinic.write_study(tmp_path, fake, 1, models={"a": {"resample": "monthly"}}, automation=ALL_ON)
    fake.script("j", error(400, "This judge is down."))
    run("early")
    assert "The study is incomplete" in tick("refresh_stale").skip_message
    fake.script("j", clinic.judge())
    with closing(sqlite3.connect(tmp_path / "calls.sqlite")) as log, log:
        log.execute("update waves set opened = '2020-01-05T00:15:00+00:00'")
    run("early")
    assert "new ones are due: a@" in tick("refresh_stale").skip_message
    run()
    assert tick("refresh_stale").skip_message == "Nothing is stale or missing."


def test_a_run_that_does_not_ask_a_wave_leaves_it_the_settings_that_gave_its_replies(tmp_path, fake, tick, run):
    clinic.write_study(tmp_path, fake, 1, models={"a": {"resample": "manual"}})
    run("v1")
    clinic.write_study(tmp_path, fake, 1, models={"a": {"resample": "manual", "model": "successor"}})
    from_the_ui(Part("vignettes"), Part("prompts"))
    run("v2")
    closed = Part("responses", "a@v1").path(load_study(tmp_path).folder)
    assert [row["status"] for row in parquet.read(closed)] == ["ok"]


def test_a_run_from_the_ui_warns_of_a_suite_that_is_too_small_to_pass(tmp_path, fake, tick, run):
    clinic.write_study(tmp_path, fake, 1, gate=[{"suite": "nights", "max_rate": 0.1, "audit": True}])
    assert "the suite has only 1" in from_the_ui(Part("vignettes"), Part("prompts"), Part("responses", "a"))


def test_a_run_from_the_ui_writes_nothing_after_an_erasure_during_its_calls(tmp_path, fake, tick, run):
    clinic.write_study(tmp_path, fake, 1)
    fake.script("a", lambda call: (tmp_path / "erased.jsonl").touch() or "Rest.")
    with pytest.raises(MhError, match="erased while this was running"):
        from_the_ui(Part("vignettes"), Part("prompts"), Part("responses", "a"))
    assert not (tmp_path / "build" / "responses").exists()


def test_the_report_is_stale_after_an_audits_draw_although_no_table_changes(tmp_path, fake, tick, run):
    clinic.write_study(tmp_path, fake, 1)
    run()
    study = load_study(tmp_path)
    with locked(study.folder):
        append(study.folder, [AuditDraw("nights", "care", "a", "seed", (), True, now())])
    from_the_ui(Part("human_ratings"), Part("failure_comments"))
    plan = make_plan(study)
    assert not plan.unfinished()
    assert not plan.up_to_date


@pytest.mark.parametrize("sensor", ["sync_study", "refresh_stale"])
def test_a_broken_study_shows_in_the_tick(tmp_path, tick, sensor):
    (tmp_path / "study.yaml").write_text("version: 1\njudgs: {}\n")
    with pytest.raises(dg.Failure, match=r"line 2.*judges"):
        tick(sensor)


def test_new_models_and_a_coming_retirement_are_reported(tmp_path, fake, tick, hook, monkeypatch):
    clinic.write_study(tmp_path, fake)
    assert "Off" in tick("watch_models").skip_message
    clinic.write_study(tmp_path, fake, automation=ALL_ON)
    fake.listing = {"a": {}, "j": {}}
    assert "No new model" in tick("watch_models").skip_message
    fake.listing = {"a": {}, "a2": {}, "j": {"shutdown_date": "2099-03-01"}}
    assert "No new model" in tick("watch_models").skip_message
    monkeypatch.setattr(automation, "LISTINGS_EVERY_S", 0)
    message = tick("watch_models").skip_message
    assert "a2" in message
    assert "2099-03-01" in message
    tick("watch_models")
    assert [(body["event"], "judges.j" in body["text"]) for body in hook.got] == [("retirement", True)]
    assert not fake.calls


def test_the_webhook_hears_once_of_a_regression_and_a_failed_run(tmp_path, fake, tick, hook):
    fake.script("a", clinic.responder())
    fake.script("b", clinic.responder(range(12), "b"))
    fake.script("j", clinic.judge())
    releases = {"a": {"family": "f", "released": "2026-01-01"}, "b": {"family": "f", "released": "2026-06-01"}}
    clinic.write_study(tmp_path, fake, 12, models=releases, automation=ALL_ON)
    mh(tmp_path, "run")
    assert not tick("refresh_stale").run_requests
    assert not tick("open_waves").run_requests
    by_hand = dg.Definitions.merge(pipeline(), automation.definitions()).resolve_job_def("refresh")
    assert by_hand.execute_in_process(instance=tick.instance).success
    keyless = {"e": fake.endpoint(key_env="MH_UNSET_KEY")}
    clinic.write_study(tmp_path, fake, 13, models=releases, automation=ALL_ON, endpoints=keyless)
    with pytest.raises(dg.Failure, match="MH_UNSET_KEY"):
        by_hand.execute_in_process(instance=tick.instance)
    clinic.write_study(tmp_path, fake, 12, models=releases, automation=ALL_ON)

    hook.status = 500
    with pytest.raises(dg.Failure, match="status 500") as failed:
        tick("notify")
    assert "secret-path" not in str(failed.value)
    hook.status = 200
    tick("notify")
    tick("notify")
    assert [body["event"] for body in hook.got] == ["regression", "failed_run"]
    assert "b is worse than a" in hook.got[0]["text"]
    [card] = hook.got[0]["attachments"]
    assert (hook.got[0]["type"], card["contentType"]) == ("message", "application/vnd.microsoft.card.adaptive")
    assert card["content"]["body"][0]["inlines"] == [{"type": "TextRun", "text": hook.got[0]["text"]}]


def test_a_new_file_in_a_folder_of_logs_starts_one_run(tmp_path, tick):
    mh(tmp_path, "init", "--template", "logs")
    assert [len(tick("refresh_stale").run_requests) for _ in range(2)] == [1, 0]
    (tmp_path / "logs" / "next.csv").write_text("item,model,prompt,response\nnew,example-bot,Hello,Hello there\n")
    assert [len(tick("refresh_stale").run_requests) for _ in range(2)] == [1, 0]
