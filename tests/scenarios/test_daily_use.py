"""One study, run and edited as its owner would."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support import clinic
from tests.support.cli import all_tables, mh, query
from tests.support.provider import error

RATES = "select generation, rater, estimate, n from scores where criterion = 'agrees' and metric = 'rate' order by all"
HOLD_OPEN = (
    "import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); sys.stdin.read()"
)


def test_a_study_pays_for_each_call_once(tmp_path, fake):
    fake.script("a", clinic.responder({0, 1, 2}))
    fake.script("b", clinic.responder({0}, "b"))
    fake.script("j", clinic.judge())
    fake.script("lenient", clinic.judge(misses={0}))
    priced = {"price": {"input": 1, "output": 2}}
    clinic.write_study(tmp_path, fake, 4, models={"a": priced}, judges=["j", "lenient"])

    planned = json.loads(mh(tmp_path, "plan", "--format", "json").out)
    assert sum(row["calls"] for row in planned) == 4 + 2 * 4
    assert not fake.calls
    assert not (tmp_path / "calls.sqlite").exists()

    mh(tmp_path, "run")
    assert len(fake.calls) == 12
    assert query(tmp_path, RATES) == [("a", "j", 0.75, 4), ("a", "lenient", 0.5, 4)]
    assert "0 new calls; 0 of" in mh(tmp_path, "run").out
    assert {row["state"] for row in json.loads(mh(tmp_path, "plan", "--format", "json").out)} == {"fresh"}

    before = all_tables(tmp_path)
    shutil.rmtree(tmp_path / "build")
    mh(tmp_path, "run", "--offline")
    assert all_tables(tmp_path) == before
    assert len(fake.calls) == 12

    # A key is needed only for new calls, and a query says when its tables are behind.
    locked = {"e": fake.endpoint(key_env="MH_TEST_UNSET")}
    clinic.write_study(tmp_path, fake, 4, models={"a": priced}, judges=["j", "lenient"], endpoints=locked)
    next((tmp_path / "build" / "responses").iterdir()).unlink()
    assert "has changed" in mh(tmp_path, "query", "rates").err
    mh(tmp_path, "run")
    assert not mh(tmp_path, "query", "rates").err

    # A model joins and a judge leaves, while a notebook holds the warehouse open.
    clinic.write_study(tmp_path, fake, 4, models={"a": priced, "b": {}}, judges=["j"])
    command = [sys.executable, "-c", HOLD_OPEN, tmp_path / "build" / "study.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as notebook:
        notebook.stdout.readline()
        mh(tmp_path, "run")
    assert sorted(call.model for call in fake.calls[12:]) == ["b"] * 4 + ["j"] * 4
    assert query(tmp_path, RATES) == [("a", "j", 0.75, 4), ("b", "j", 0.25, 4)]
    assert not query(tmp_path, "from ratings where rater = 'lenient'")
    assert query(tmp_path, "select calls from spend where model = 'lenient'") == [(4 + 1,)]  # with its check

    for name in [row["name"] for row in json.loads(mh(tmp_path, "query", "--format", "json").out)]:
        assert isinstance(json.loads(mh(tmp_path, "query", name, "--format", "json").out), list)


def test_one_failing_model_leaves_the_others_and_the_run_resumes(tmp_path, fake):
    fake.script("gone", error(404, code="model_not_found"))
    clinic.write_study(tmp_path, fake, 1, models=["a", "gone"], suite={"samples": 3})

    ran = mh(tmp_path, "run", status=1)
    assert "models.gone" in ran.err
    assert "To resume" in ran.err
    assert len(fake.calls_to("a")) == 3
    coverage = "select generation, expected, rated from coverage order by all"
    assert query(tmp_path, coverage) == [("a", 6, 6), ("gone", 6, 0)]
    assert query(tmp_path, "select distinct estimate from scores where generation = 'gone'") == [(None,)]

    fake.script("gone", None)
    mh(tmp_path, "run")
    assert len(fake.calls_to("a")) == 3
    assert query(tmp_path, coverage) == [("a", 6, 6), ("gone", 6, 6)]


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("judges:", "judgez:", "judges"),
        ("api: openai", "api: openai\n    key_env: MH_TEST_UNSET", "MH_TEST_UNSET"),
        ("version: 1", "version: 1\nbudget_usd: 5", "models.a"),
        ("nights.csv", "days.csv", "days.csv"),
    ],
)
def test_bad_input_stops_before_any_call(tmp_path, fake, old, new, names):
    clinic.write_study(tmp_path, fake)
    study = tmp_path / "study.yaml"
    study.write_text(study.read_text().replace(old, new))
    assert names in mh(tmp_path, "run", status=2).err
    assert not fake.calls
