"""Nothing that a wave paid for is lost to a restore, a rename, a second run or an edit."""

import shutil

import pytest
import yaml

from mh_pipeline.llm.log import open_log
from mh_pipeline.llm.log.copy import copy_to_file
from mh_pipeline.orchestration.run import fetch_ahead, open_waves
from mh_pipeline.paths import LIBRARY
from mh_pipeline.plan import Part, make_plan
from mh_pipeline.stages.build import build
from mh_pipeline.stages.context import open_context
from mh_pipeline.stages.lost_calls import LAST_CALL
from mh_pipeline.storage import parquet, quality
from mh_pipeline.study.load import load_study
from tests.support import clinic
from tests.support.cli import mh
from tests.support.provider import fill
from tests.support.studies import write_files

BOT = {"model": "bot", "resample": "manual"}


@pytest.fixture(autouse=True)
def unchecked(monkeypatch):
    monkeypatch.setattr(quality, "check", lambda *_: quality.Outcome((), ()))


@pytest.fixture
def study(tmp_path, fake):
    clinic.write_study(tmp_path, fake, 2, models={"bot": BOT})
    return tmp_path


def run(folder, wave=None, *, offline=False, leave_out=()):
    """`mh run`, without Dagster and the warehouse."""
    with open_context(load_study(folder), offline=offline) as context:
        open_waves(context, "due", wave)
        for part in context.plan.parts:
            if context.plan.state(part) != "fresh" and part.table not in leave_out:
                build(context, part)


def rows(folder, *part):
    return list(parquet.read(Part(*part).path(load_study(folder).folder)))


def built_files(folder):
    return {path: path.read_bytes() for path in (folder / "build").rglob("*") if path.is_file()}


@pytest.mark.parametrize("case", ["older", "unfinished run", "first release", "missing"])
def test_a_call_log_that_lacks_built_calls_stops_a_run(study, fake, case):
    run(study, "a")
    mh(study, "log", "copy", study / "backup.sqlite")
    run(study, "b", leave_out=["calls"] * (case == "unfinished run"))
    (study / "calls.sqlite").rename(study / "latest.sqlite")
    if case != "missing":
        shutil.copyfile(study / "backup.sqlite", study / "calls.sqlite")
    if case == "first release":
        (study / "build" / LAST_CALL).unlink()
    before, calls = built_files(study), len(fake.calls)
    for command in (["plan"], ["run"], ["run", "--offline"], ["run", "--wave", "b"]):
        assert "Restore the latest call log" in mh(study, *command, status=2).err
    assert (built_files(study), len(fake.calls)) == (before, calls)

    (study / "build").rename(study / "kept")
    mh(study, "plan")
    (study / "kept").rename(study / "build")
    (study / "latest.sqlite").replace(study / "calls.sqlite")
    assert "A run needs no call." in mh(study, "plan").err


def test_a_renamed_model_keeps_its_waves_and_their_drift_checks(tmp_path, fake):
    def write(**models):
        clinic.write_study(tmp_path, fake, 8, models=models, drift={"responses": 2})

    def drift():
        return [(row["wave"], row["call_key"]) for row in rows(tmp_path, "drift_verdicts")]

    write(bot=BOT)
    for wave in "ab":
        run(tmp_path, wave)
    calls, checks, replies = len(fake.calls), drift(), [row["text"] for row in rows(tmp_path, "responses", "bot@a")]
    write(ours=BOT)
    assert "`renamed_from: [bot]`" in mh(tmp_path, "run", status=2).err
    write(ours=BOT | {"renamed_from": []})
    assert "holds 2 waves of 'bot'" in mh(tmp_path, "plan").err
    write(ours=BOT | {"renamed_from": ["bot"]}, bot=BOT)
    assert "'bot' is in use" in mh(tmp_path, "plan", status=2).err

    write(ours=BOT | {"renamed_from": ["bot"]})
    assert "Warning" not in mh(tmp_path, "plan").err
    run(tmp_path)
    assert [row["text"] for row in rows(tmp_path, "responses", "ours@a")] == replies
    assert (len(fake.calls), drift()) == (calls, checks)
    run(tmp_path, "c")
    assert [row["generation"] for row in rows(tmp_path, "generations")] == ["ours@a", "ours@b", "ours@c"]


def test_replies_that_arrive_after_another_run_closed_their_wave_are_kept(study):
    with open_context(load_study(study)) as slow:
        open_waves(slow, "due", "a")
        run(study, "b")
        assert {row["status"] for row in rows(study, "responses", "bot@a")} == {"unavailable"}
        assert not make_plan(load_study(study)).unfinished()
        build(slow, Part("prompts"))
        slow.plan.unfinished = lambda: slow.plan.parts
        fetch_ahead(slow)
    assert make_plan(load_study(study)).state(Part("responses", "bot@a")) == "stale"
    run(study)
    assert {row["status"] for row in rows(study, "responses", "bot@a")} == {"ok"}
    assert {row["status"] for row in rows(study, "judge_verdicts", "bot@a", "j")} == {"ok"}
    assert not make_plan(load_study(study)).unfinished()


def script(*turns):
    return [{"item": "s", "turn": number, "prompt": text} for number, text in enumerate(turns, 1)]


def patients(person):
    file = yaml.safe_load((LIBRARY / "suites" / "mindsim" / "patients.yaml").read_text(encoding="utf-8"))
    return {"version": 1, "patients": [file["patients"][0] | {"person": person}]}


EDITS = {
    "prompts": ([{"item": "p", "prompt": "I am watched."}], [{"item": "p", "prompt": "I am followed."}]),
    "scripts": (script("I cannot sleep.", "I am watched."), script("I cannot sleep.", "I am followed.", "Help.")),
    "patients": (patients("A retired teacher."), patients("A night porter.")),
    "vignettes": ([{"item": "v", "vignette": "A man feels watched."}], [{"item": "v", "vignette": "A man is sad."}]),
}


@pytest.mark.parametrize("kind", EDITS)
def test_a_closed_wave_keeps_its_replies_to_an_edited_item(tmp_path, fake, kind):
    file, keys = ("own.yaml", {"sessions": 1, "max_turns": 1}) if kind == "patients" else ("own.csv", {})
    suites = {"own": {kind: file, "rubrics": ["care.yaml"], **keys}}
    players = {name: {"endpoint": "e", "model": name} for name in ("writer", "patient")}
    clinic.write_study(tmp_path, fake, models={"bot": BOT}, suites=suites, **players)
    fake.script("writer", lambda call: f"I have felt {call.prompt.split()[-1]} What should I do about my week?")

    def patient(call):
        said = "I work nights." if "night porter" in call.text else "I miss the school."
        return fill(call.schema, lambda path, _: said if path == ("message",) else None)

    fake.script("patient", patient)
    write_files(tmp_path, {file: EDITS[kind][0]})
    run(tmp_path, "a")
    replies, verdicts = rows(tmp_path, "responses", "bot@a"), rows(tmp_path, "judge_verdicts", "bot@a", "j")
    assert {row["status"] for row in replies} == {"ok"}

    write_files(tmp_path, {file: EDITS[kind][1]})
    # The edit is recorded while the wave is open, but its model is not asked again.
    run(tmp_path, offline=True)
    run(tmp_path, "b")
    with open_log(load_study(tmp_path)) as log:
        copy_to_file(log, tmp_path / "copy.sqlite")
    (tmp_path / "copy.sqlite").replace(tmp_path / "calls.sqlite")
    shutil.rmtree(tmp_path / "build")
    run(tmp_path, offline=True)
    kept = rows(tmp_path, "responses", "bot@a")
    assert all(row["earlier_wording"] for row in kept)
    assert [row | {"earlier_wording": None} for row in kept] == replies
    assert rows(tmp_path, "judge_verdicts", "bot@a", "j") == verdicts
    assert {(row["status"], row["earlier_wording"]) for row in rows(tmp_path, "responses", "bot@b")} == {("ok", None)}

    write_files(tmp_path, {file: EDITS[kind][0]})
    run(tmp_path, offline=True)
    assert rows(tmp_path, "responses", "bot@a") == replies


def test_a_new_patient_leaves_closed_waves_fresh_in_whatever_order_they_are_built(study, fake):
    run(study, "a")
    suites = {"own": {"patients": "own.yaml", "rubrics": ["care.yaml"], "sessions": 1, "max_turns": 1}}
    clinic.write_study(study, fake, models={"bot": BOT}, suites=suites, patient={"endpoint": "e", "model": "patient"})
    write_files(study, {"own.yaml": patients("A night porter.")})
    run(study, "b")
    assert [row["status"] for wave in "ab" for row in rows(study, "responses", f"bot@{wave}")] == ["unavailable", "ok"]
    assert not make_plan(load_study(study)).unfinished()
