import subprocess
import sys

import pytest

from tests.support.cli import mh

HEAVY = {
    "dagster",
    "dbt",
    "duckdb",
    "great_expectations",
    "openai",
    "anthropic",
    "pandas",
    "pyarrow",
    "sklearn",
    "numpy",
}


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "mh_pipeline", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "agree" in ran.stdout
    assert not HEAVY & {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}


def test_a_plan_with_an_audit_loads_none_of_the_analyses(tmp_path):
    mh(tmp_path, "init")
    command = [sys.executable, "-X", "importtime", "-m", "mh_pipeline", "-C", tmp_path, "plan"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "A pass takes at least" in ran.stderr
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert not loaded & (HEAVY - {"numpy", "pyarrow"})


@pytest.mark.parametrize("command", ["plan", "run", "gate", "ui", "freeze", "doctor", "trace", "export"])
def test_a_folder_without_a_study_says_how_to_make_one(tmp_path, command):
    assert "mh init" in mh(tmp_path, command, status=2).err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("group", [(), ("labels",), ("log",), ("cluster",)])
def test_no_summary_of_a_command_is_cut_short_in_a_narrow_terminal(tmp_path, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in mh(tmp_path, *group, "--help").out.partition("Commands:")[2]
