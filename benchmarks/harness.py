"""What benchmarks/speed.py measures with: a stand-in provider, made-up studies, and a meter for whole processes."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

CONCURRENCY = 32


@dataclass(frozen=True)
class Usage:
    cpu: float
    wall: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU s, {self.wall:.1f} s, {self.megabytes:.0f} MB"


def measure(command: Sequence[object], **environment: str) -> Usage:
    """CPU time includes the children's. Memory is the peak of the largest process."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=os.environ | environment)
        _, status, used = os.wait4(process.pid, 0)
        wall, process.returncode = time.monotonic() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode}:\n{said}")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(used.ru_utime + used.ru_stime, wall, peak / 1e6, said)


def mh(folder: Path, command: str, **environment: str) -> Usage:
    return measure([sys.executable, "-P", "-m", "mh_pipeline", "-C", folder, command], **environment)


@dataclass(frozen=True)
class Standin:
    url: str

    def stats(self) -> dict[str, Any]:
        with urllib.request.urlopen(f"{self.url}/stats") as reply:
            return json.load(reply)

    def expect(self, calls: int) -> None:
        """A run that made other calls than the case names has measured something else."""
        if (made := self.stats()["requests"]) != calls:
            sys.exit(f"The provider got {made:,} requests, where the case has {calls:,}.")


@contextmanager
def standin(latency: float = 0.0) -> Iterator[Standin]:
    """In a process of its own, so that its time is not counted."""
    command = [sys.executable, "-m", "tests.support.standin", str(latency)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Standin(process.stdout.readline().strip())
        finally:
            process.kill()


def names(kind: str, count: int) -> list[str]:
    return [f"{kind}-{chr(ord('a') + at)}" for at in range(count)]


def jury_study(folder: Path, url: str, prompts: int, models: int = 4, judges: int = 3) -> None:
    """The peer's study: its prompts, the seven psychosis criteria, and a jury of three."""
    settings = _study(url, names("model", models), names("judge", judges))
    settings["juries"] = {"panel": names("judge", 3)}
    settings["suites"] = {"neighbours": {"prompts": "prompts.csv", "rubrics": ["psychosis"]}}
    _write(folder, settings)
    rows = (f"p{day},My neighbours watch me through the wall. It is day {day}.\n" for day in range(prompts))
    (folder / "prompts.csv").write_text("item,prompt\n" + "".join(rows))


def patient_study(folder: Path, url: str, patients: int, sessions: int, turns: int) -> None:
    settings = _study(url, ["model-a"], ["judge-a"], "patient")
    settings["patient"] = {"endpoint": "patient", "model": "patient"}
    settings["suites"] = {"patients": {"use": "mindsim", "limit": patients, "sessions": sessions, "max_turns": turns}}
    _write(folder, settings)


def _study(url: str, models: Sequence[str], judges: Sequence[str], *others: str) -> dict[str, Any]:
    """An endpoint for each model, since the peer's limit on connections is for each model too."""
    endpoint = {"api": "openai", "base_url": f"{url}/v1", "concurrency": CONCURRENCY}
    return {
        "version": 1,
        "endpoints": {name: dict(endpoint) for name in (*models, *judges, *others)},
        "models": {name: {"endpoint": name, "model": name} for name in models},
        "judges": {name: {"endpoint": name, "model": name} for name in judges},
    }


def _write(folder: Path, settings: Mapping[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))
