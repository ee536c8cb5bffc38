"""A study that the first release ran, with the rows that it gave then.

It has two waves, a rewritten vignette, a simulated patient, a judge with a worked example, rules, a jury, a file in
Windows-1252, and labels on a drawn sample.
"""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mh_pipeline.orchestration.run import open_waves
from mh_pipeline.paths import Folder
from mh_pipeline.plan import Part
from mh_pipeline.stages.build import build
from mh_pipeline.stages.context import open_context
from mh_pipeline.study.load import load_study
from tests.support.cli import mh, query

SAMPLE = Path(__file__).parent / "samples" / "first-release"
TABLES = ("prompts", "responses", "sessions", "judge_verdicts", "jury_votes", "human_ratings")


@pytest.fixture
def study(tmp_path, fake):
    shutil.copytree(SAMPLE, tmp_path, ignore=shutil.ignore_patterns("expected"), dirs_exist_ok=True)
    settings = tmp_path / "study.yaml"
    settings.write_text(settings.read_text().replace("http://127.0.0.1:1", fake.url))
    return tmp_path


def test_its_plan_needs_no_call(study):
    assert "A run needs no call." in mh(study, "plan").err


def test_its_closed_wave_keeps_a_prompt_that_was_edited_before_the_first_new_run(study, fake):
    then = pq.read_table(SAMPLE / "expected" / "responses.parquet").to_pylist()
    spring = [row for row in then if row["generation"] == "bot@spring"]
    path = Part("responses", "bot@spring").path(Folder(study))
    path.parent.mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(spring), path)
    (study / "nights.csv").write_bytes((study / "nights.csv").read_bytes().replace(b" I ", b" we "))
    with open_context(load_study(study)) as context:
        open_waves(context, "first")
        for part in (Part("vignettes"), Part("prompts"), Part("responses", "bot@spring")):
            build(context, part)
    now = pq.ParquetFile(path).read().to_pylist()
    assert [{name: row[name] for name in spring[0]} for row in now] == spring
    assert any(row["earlier_wording"] for row in now) and fake.calls == []


@pytest.mark.slow
def test_it_gives_the_same_rows_with_no_call_and_no_orphaned_label(study, fake):
    mh(study, "run")
    assert fake.calls == []
    assert query(study, "from orphan_labels") == []
    for table in TABLES:
        then = pq.read_table(SAMPLE / "expected" / f"{table}.parquet")
        now = query(study, f"select {', '.join(then.column_names)} from {table}")
        assert now
        assert sorted(now, key=repr) == sorted((tuple(row.values()) for row in then.to_pylist()), key=repr), table
