"""A study that the first release ran, with the rows that it gave then.

It has two waves, a rewritten vignette, a simulated patient, a judge with a worked example, rules, a jury, a file in
Windows-1252, and labels on a drawn sample.
"""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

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
