"""What a kill, a full disk, a damaged file or a second run can do to `mh run`."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from functools import partial

import pytest

from mh_pipeline import paths
from mh_pipeline.plan import make_plan
from mh_pipeline.study.load import load_study
from mh_pipeline.warehouse import dbt
from tests.support import clinic, drill
from tests.support.cli import mh, query, start_mh
from tests.support.provider import HANG, FakeProvider

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    """The drill's study, after a run that nothing disturbed. Its provider is gone, so a copy can make no call."""
    folder = tmp_path_factory.mktemp("faults") / "calm"
    with FakeProvider() as provider:
        drill.write_study(folder, provider)
        run = drill.Run(folder)
        assert run.wait() == 0, run.output
        assert len(provider.calls) == drill.CALLS
    rates = "select estimate from scores where (criterion, metric, rater) = ('agrees', 'rate', 'org/judge:v1')"
    assert query(folder, f"{rates} order by generation") == [(0.5,), (pytest.approx(1 / 6),)]
    return folder


@pytest.fixture
def copy(calm, tmp_path):
    """Without the files' dates, as `cp -r` or a CI artifact gives it."""
    return shutil.copytree(calm, tmp_path / 'Zoë\'s "étude" [1] #2 {{ 模型 }} *', copy_function=shutil.copyfile)


def is_fresh(folder):
    return make_plan(load_study(folder)).up_to_date


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)


def logged(folder):
    with closing(sqlite3.connect(folder / "calls.sqlite")) as log:
        return log.execute("select count(*) from calls").fetchone()[0]


@pytest.mark.parametrize(
    ("signals", "stages"),
    [([signal.SIGKILL], drill.STAGES), ([signal.SIGINT, signal.SIGTERM], drill.STAGES[1::2])],
    ids=["killed", "interrupted"],
)
def test_a_run_stopped_in_stage_after_stage_ends_with_the_same_tables(calm, tmp_path, fake, signals, stages):
    folder, chance, stopped = tmp_path / "study", random.Random(7), []
    drill.write_study(folder, fake)
    for place, stage in enumerate(stages):
        run = drill.Run(folder)
        if run.stop_in(stage, fake, signals[place % len(signals)], chance) is not None:
            stopped.append(stage)
            assert "Traceback" not in run.output
            assert signal.SIGKILL in signals or (run.wait(), run.output.count("`mh run` resumes")) == (1, 1)
    assert stopped[:-2] == stages[: len(stopped) - 2]
    assert len(stopped) >= len(stages) - 2
    mh(folder, "run")
    assert drill.results(folder) == drill.results(calm)
    assert logged(folder) == drill.CALLS + 2  # with the check of each judge
    # Only the first three stops can find calls in flight.
    assert len(fake.calls) <= drill.CALLS + 3 * drill.CONCURRENCY
    assert not drill.leftovers(folder)
    with closing(sqlite3.connect(folder / ".dagster" / "history" / "runs.db")) as history:
        assert not history.execute("select * from runs where status like '%START%'").fetchall()


def test_ctrl_c_does_not_wait_for_a_silent_provider_and_keeps_what_has_arrived(tmp_path, fake):
    fake.script("j", HANG)
    clinic.write_study(tmp_path, fake, 3)
    with start_mh(tmp_path, "run") as run:
        while run.poll() is None and len(fake.calls_to("j")) < 1:
            time.sleep(0.01)
        while run.poll() is None and logged(tmp_path) < 1 + 3:  # the check of the judge, and the responses
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        output = run.communicate(timeout=60)[0]
    assert (run.returncode, logged(tmp_path)) == (1, 1 + 3)
    assert "`mh run` resumes" in output
    assert "Traceback" not in output


def test_two_runs_from_a_fresh_folder_share_their_calls(calm, tmp_path, fake):
    folder = tmp_path / "study"
    drill.write_study(folder, fake)
    for run in [drill.Run(folder), drill.Run(folder)]:
        assert run.wait() == 0, run.output
    assert len(fake.calls) == drill.CALLS
    assert drill.results(folder) == drill.results(calm)
    assert is_fresh(folder)


def test_a_copy_is_fresh_until_any_built_file_is_damaged_or_deleted(copy):
    assert "0 new calls; 0 of" in mh(copy, "run").out
    built = ("prompts.parquet", "*/org_model--lenient*", "sessions/*", "study.duckdb", "report.html", "published.json")
    for path in [next((copy / "build").glob(pattern)) for pattern in built]:
        whole = path.read_bytes()
        for harm in (partial(flip, path, len(whole) // 2), partial(flip, path, -20), path.unlink):
            harm()
            assert not is_fresh(copy), path
            path.write_bytes(whole)
    assert is_fresh(copy)


def test_one_run_mends_every_kind_of_damaged_file_without_a_call(calm, copy):
    build = copy / "build"
    for pattern in ("responses/llama*", "jury_votes/org*", "scores.parquet", "report.html", "published.json"):
        flip(next(build.glob(pattern)), 40)
    for path in (build / "study.duckdb", build / "staging" / "study.duckdb", copy / ".dagster/history/runs.db"):
        path.write_bytes(b"damaged" * 999)
    assert "Run `mh run`" in mh(copy, "query", "from scores", status=1).err
    said = mh(copy, "run").err
    assert "run history was damaged" in said
    assert "Telemetry" not in said
    assert drill.results(copy) == drill.results(calm)
    assert is_fresh(copy)
    assert not (copy / ".dagster" / "damaged" / "schedules").exists()


@pytest.mark.parametrize("settings", [b"a: [b", b"\x00\xff", b"hello", b"telemetry: 1"])
def test_broken_dagster_settings_are_named_and_kept(copy, settings):
    path = copy / ".dagster" / "dagster.yaml"
    path.write_bytes(settings)
    (copy / "build" / "report.html").unlink()
    assert "dagster.yaml" in mh(copy, "run", status=2).err
    assert path.read_bytes() == settings


def test_a_damaged_call_log_stops_the_run_and_nothing_is_overwritten(calm, copy):
    log = copy / "calls.sqlite"
    log.write_bytes(damaged := log.read_bytes()[:100] + b"damaged" * 9999)
    assert "is damaged" in mh(copy, "run", status=2).err
    assert log.read_bytes() == damaged
    assert drill.results(copy) == drill.results(calm)


def test_a_path_that_dagster_would_misread_runs_without_a_history(calm, tmp_path):
    folder = shutil.copytree(calm, tmp_path / "feature%2Fsafety")
    (folder / "build" / "study.duckdb").unlink()
    assert "will not appear in `mh ui`" in mh(folder, "run").err
    assert drill.results(folder) == drill.results(calm)
    assert "Rename" in mh(folder, "ui", status=2).err
    assert list(tmp_path.iterdir()) == [folder]


def test_a_path_that_duckdb_would_misread_is_refused_before_any_call(tmp_path, fake):
    clinic.write_study(tmp_path / "is it safe?", fake)
    assert "Rename the folder" in mh(tmp_path / "is it safe?", "run", status=2).err
    assert not fake.calls


def test_a_full_disk_is_named_and_the_run_resumes(calm, tmp_path, fake):
    folder = tmp_path / "study"
    drill.write_study(folder, fake)
    # The call log, Dagster's history, and the largest file of all.
    for size in (16_000, 2_000_000, (calm / "build" / "study.duckdb").stat().st_size * 9 // 10):
        run = drill.Run(folder, partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size)))
        assert run.wait() == 1, run.output
        assert "Traceback" not in run.output
        assert "Free some disk space" in run.output or "Check that the disk has room" in run.output
    mh(folder, "run")
    assert drill.results(folder) == drill.results(calm)
    assert not drill.leftovers(folder)


def test_an_edit_during_a_run_is_pointed_out_and_is_not_fresh(tmp_path, fake):
    def edit(call):
        (tmp_path / "nights.csv").write_text("item,prompt\nn0,Night 0: another prompt.\n")

    fake.script("a", edit)
    clinic.write_study(tmp_path, fake, 1)
    assert "nights.csv changed during the run" in mh(tmp_path, "run").err
    assert not is_fresh(tmp_path)


def test_dbts_cache_may_be_damaged_or_closed_to_writing(tmp_path):
    os.environ["MH_CACHE"] = str(tmp_path / "cache")
    expected = dbt.models()
    (summary,) = paths.cache().rglob("models.json")
    summary.write_bytes(summary.read_bytes().replace(b"ratings", b"ratinks"))
    assert dbt.models() == expected
    # Permissions would not stop root.
    os.environ["MH_CACHE"] = str(summary / "below a file")
    assert dbt.models() == expected
    assert "ratings" in [model.name for model in expected]
