"""A study on a read-only share, or someone else's study."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support import clinic
from tests.support.cli import mh

pytestmark = pytest.mark.slow
# Permissions do not bind root, unless it gives up the right to override them.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def read_only(folder, *arguments):
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        assert subprocess.run([*UNPRIVILEGED, "touch", folder / "new"], capture_output=True).returncode
        command = [*UNPRIVILEGED, sys.executable, "-m", "mh_pipeline", "-C", folder, *arguments]
        ran = subprocess.run(command, capture_output=True, text=True)
    finally:
        for path in paths:
            path.chmod(path.stat().st_mode | 0o200)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout + ran.stderr


def test_commands_that_only_read_work_in_a_read_only_folder(tmp_path, fake):
    clinic.write_study(study := tmp_path / "50% done #1", fake)
    mh(study, "run")
    assert "Everything is up to date" in read_only(study, "plan")
    assert "== request" in read_only(study, "trace", "--item", "n0")
    assert "Warning" not in read_only(study, "query", "from scores")
    assert "13 calls were written" in read_only(study, "log", "copy", tmp_path / "copy.sqlite")

    # Until a run ends, its latest calls are in a second file. A backup may lack the index of that file.
    with closing(sqlite3.connect(study / "calls.sqlite", isolation_level=None)) as running:
        running.execute("delete from calls where id = 13")
        shutil.copytree(study, backup := tmp_path / "backup", ignore=shutil.ignore_patterns("*-shm"))
        for folder in (study, backup):
            assert "12 calls were written" in read_only(folder, "log", "copy", tmp_path / f"{folder.name}.sqlite")
