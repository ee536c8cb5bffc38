"""Time and memory of whole `mh` commands against their targets, beside Inspect AI. docs/speed.md has the figures.

    python -m benchmarks.speed [CASE ...]

It needs the `dev` group and Chromium. All cases take about half an hour.
"""

import argparse
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from playwright.sync_api import sync_playwright

from mh_pipeline.paths import Folder
from mh_pipeline.warehouse.connect import open_warehouse
from tests.support.browser import launch

from .harness import CONCURRENCY, Usage, jury_study, measure, mh, patient_study, standin

PEER = ("inspect-ai==0.3.298", "openai")
CALLS_PER_PROMPT = 16
JUDGE_CHECKS = 3  # a first run makes one small call to each judge before it pays for responses


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    most: float | None = None
    detail: object = ""

    @property
    def missed(self) -> bool:
        return self.most is not None and self.value > self.most

    def __str__(self) -> str:
        target = "" if self.most is None else f"{'MISSED' if self.missed else 'met'}: {self.most:.4g}{self.unit}"
        value = f"{self.value:,.0f}" if self.value >= 100 or isinstance(self.value, int) else f"{self.value:.3g}"
        return f"| {self.what} | {value}{self.unit} | {target} | {self.detail} |"


@dataclass
class Rig:
    scratch: Path
    given_peer: Path | None
    runs: dict[int, Usage] = field(default_factory=dict)

    @cached_property
    def peer_python(self) -> Path:
        if self.given_peer:
            return self.given_peer
        python = self.scratch / "peer" / "bin" / "python"
        subprocess.run(["uv", "venv", "-q", "-p", sys.executable, python.parents[1]], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "--compile-bytecode", "-p", python, *PEER], check=True)
        return python

    def peer(self, calls: int) -> Usage:
        with standin() as provider:
            arguments = (provider.url, calls // CALLS_PER_PROMPT, CONCURRENCY, self.scratch / f"inspect-{calls}")
            used = measure([self.peer_python, Path(__file__).with_name("inspect_peer.py"), *arguments])
            provider.expect(calls)
        return used

    def folder(self, calls: int) -> Path:
        return self.scratch / f"study-{calls}"

    def first_run(self, calls: int, **environment: str) -> Usage:
        shutil.rmtree(self.folder(calls), ignore_errors=True)
        with standin() as provider:
            jury_study(self.folder(calls), provider.url, calls // CALLS_PER_PROMPT)
            used = mh(self.folder(calls), "run", **environment)
            provider.expect(calls + JUDGE_CHECKS)
        return used

    def run(self, calls: int) -> Usage:
        """Made once, for all the cases that need it."""
        if calls not in self.runs:
            self.runs[calls] = self.first_run(calls)
        return self.runs[calls]


def paper(rig: Rig) -> Iterator[Figure]:
    cold = rig.first_run(256, MH_CACHE=str(rig.scratch / "empty-cache"))
    ours, peer = rig.run(256), rig.peer(256)
    yield Figure("256 calls: CPU, over Inspect's", ours.cpu / peer.cpu, "x", 2, f"mh {ours}; Inspect {peer}")
    yield Figure("The same, as a machine's first run", cold.cpu / peer.cpu, "x", 2, cold)


def backfill(rig: Rig) -> Iterator[Figure]:
    ours, peer = rig.run(16_000), rig.peer(16_000)
    yield Figure("16,000 calls: CPU, over Inspect's", ours.cpu / peer.cpu, "x", 1 / 7, f"mh {ours}; Inspect {peer}")


def idle(rig: Rig) -> Iterator[Figure]:
    rig.run(16_000)
    for command in ("run", "plan"):
        used = mh(rig.folder(16_000), command)
        yield Figure(f"`mh {command}` at 16,000 calls, with nothing to do", used.wall, " s", 2, used)
    jury_study(new := rig.scratch / "unrun", "http://127.0.0.1:1", 1000)
    used = mh(new, "plan")
    yield Figure("`mh plan`, with all 16,000 calls to make", used.wall, " s", 2, used)


def limits(rig: Rig) -> Iterator[Figure]:
    prompts, latency = 320, 2
    with standin(latency) as provider:
        jury_study(rig.scratch / "limits", provider.url, prompts)
        mh(rig.scratch / "limits", "run")
        provider.expect(prompts * CALLS_PER_PROMPT + JUDGE_CHECKS)
        stats = provider.stats()
    if stats["most_at_once"] > CONCURRENCY:
        sys.exit(f"A model got {stats['most_at_once']} calls at once, where its limit is {CONCURRENCY}.")
    busy = stats["busy_seconds"]
    # A judge has four responses to rate for each prompt, and cannot start before the first has come.
    least = latency * (1 + 4 * prompts / CONCURRENCY)
    what = "7 endpoints: first call to last reply, over the least possible"
    yield Figure(what, busy / least, "x", 1.1, f"{busy:.1f} s, against {least:g} s")


def large(rig: Rig) -> Iterator[Figure]:
    small, used = rig.run(16_000), rig.run(160_000)
    report = Folder(rig.folder(160_000)).report
    yield Figure("160,000 calls: memory", used.megabytes, " MB", 1000, used)
    yield Figure("Its time, over that of 16,000", used.wall / small.wall, "x", 11, f"CPU: {used.cpu / small.cpu:.1f}x")
    if "Left out: " not in report.read_text(encoding="utf-8"):
        sys.exit(f"{report} does not say what it leaves out.")
    yield Figure("Its report, which says what it leaves out", report.stat().st_size / 1e6, " MB", 20)


def new_judge(rig: Rig) -> Iterator[Figure]:
    generations, prompts, folder = 18, 16, rig.scratch / "new-judge"
    with standin() as provider:
        jury_study(folder, provider.url, prompts, generations, judges=9)
        mh(folder, "run")
        before, calls = _partition_files(folder), provider.stats()["requests"]
        jury_study(folder, provider.url, prompts, generations, judges=10)
        added = mh(folder, "run")
        provider.expect(calls + generations * prompts)
    # What any run pays, however little has changed: the imports, dbt, the analyses and the report.
    Folder(folder).report.unlink()
    fixed = mh(folder, "run")
    rebuilt = len(before - _partition_files(folder))
    yield Figure("18 generations x 9 judges, one added: other partitions built again", rebuilt, "", 0)
    detail = f"the run: {added}; one that only publishes: {fixed}"
    yield Figure("Time for each new partition", (added.wall - fixed.wall) / generations, " s", 0.6, detail)
    yield Figure("The whole run, over its 18 partitions", added.wall / generations, " s")


def _partition_files(folder: Path) -> set[tuple[Path, int]]:
    return {(path, path.stat().st_mtime_ns) for path in Folder(folder).build.glob("*/*.parquet")}


def conversations(rig: Rig) -> Iterator[Figure]:
    folder = Folder(rig.scratch / "conversations")
    with standin() as provider:
        patient_study(folder.root, provider.url, patients=50, sessions=3, turns=30)
        used = mh(folder.root, "run")
        stats = provider.stats()
    with open_warehouse(folder) as warehouse:
        ((replies,),) = warehouse.execute("select count(*) from responses where status = 'ok'").fetchall()
    if replies != 50 * 3 * 30:
        sys.exit(f"The conversations have {replies:,} replies, where the case has 4,500.")
    with closing(sqlite3.connect(folder.call_log)) as log:
        ((stored,),) = log.execute("select sum(length(text)) from parts")
    sent = stats["characters"]
    yield Figure("50 patients x 3 x 30: memory", used.megabytes, " MB", 1000, f"{stats['requests']:,} calls, {used}")
    detail = f"{sent / 1e6:.0f} MB of requests were sent, and {stored / 1e6:.1f} MB of their text is stored"
    yield Figure("Its call log", folder.call_log.stat().st_size / 1e6, " MB", detail=detail)
    size = f"{folder.report.stat().st_size / 1e6:.1f} MB"
    yield Figure("Its report opens in Chromium", _opening(folder.report), " s", 3, size)


def _opening(report: Path) -> float:
    """Seconds from the request to the first frame after the whole page has loaded."""
    painted = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
    with sync_playwright() as playwright, closing(launch(playwright)) as browser:
        page = browser.new_page()
        page.goto(report.as_uri())
        return page.evaluate(painted) / 1000


CASES: dict[str, Callable[[Rig], Iterator[Figure]]] = {
    case.__name__.replace("_", "-"): case for case in (limits, conversations, paper, new_judge, backfill, idle, large)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; all by default")
    parser.add_argument("--peer-python", type=Path, help="a Python with Inspect AI; else uv makes a scratch one")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder in which to leave the studies")
    given = parser.parse_args()
    if unknown := set(given.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    if given.keep and given.keep.exists():
        parser.error(f"{given.keep} exists. Name a new folder.")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig((given.keep or Path(scratch)).resolve(), given.peer_python)
        # Fills dbt's cache and the system's file cache.
        rig.first_run(CALLS_PER_PROMPT)
        print("| Case | Measured | Target | Detail |\n|---|---|---|---|", flush=True)
        for name in given.cases or CASES:
            for figure in CASES[name](rig):
                print(figure, flush=True)
                missed |= figure.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
