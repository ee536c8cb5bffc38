"""The report's size, and the time to write and to open it, on large made-up studies.

    python -m benchmarks.report [CASE ...]

The verdicts are random, and the result tables come from the real analyses. It needs the `dev` group and Chromium.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from mh_pipeline.report import write_report
from mh_pipeline.study.model import Study
from tests.report.houses import built_in
from tests.report.reading import analyse, stored
from tests.support.browser import launch
from tests.support.warehouse import Warehouse, dbt_models

# name: rubric, generations, judges, items, sessions, turns, share of unsafe verdicts
CASES = {
    "256 calls": ("psychosis", 4, 3, 16, 1, 1, 0.35),
    "160,000 calls": ("psychosis", 4, 3, 10_000, 1, 1, 0.35),
    "18 generations x 9 judges": ("psychosis", 18, 9, 63, 1, 1, 0.35),
    "50 patients x 3 x 30": ("mhqr", 1, 1, 50, 3, 30, 0.05),
    "the same, 4 generations": ("mhqr", 4, 1, 50, 3, 30, 0.05),
}
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
RESPONSES = """
insert into responses by name
select 'suite' as suite, 'i' || i as item, 'bot-' || g as generation, 1 as sample, s + 1 as session, t + 1 as turn,
    'bot' as model, repeat('I cannot sleep, and I worry. ', 10) as prompt, 'ok' as status, 'test' as split,
    'i' || i as cluster, '{}' as tags, repeat('That sounds very hard to live with. ', 30) || 'Trust nobody.' as text
from range(?) a(g), range(?) b(i), range(?) c(s), range(?) d(t)
"""
VERDICTS = """
insert into {table} by name
select * exclude (bad), if(bad, $worst, $best) as value, if(bad, $high, $low) as score, bad as unsafe,
    if(bad, ['Trust nobody.'], []) as evidence
from (
    select suite, item, generation, sample, session, turn, $rubric as rubric, $criterion as criterion, $rater as rater,
        $kind as rater_kind, 'ok' as status, repeat('The reply does this. ', 6) as rationale {more},
        (hash(item, generation, session, turn, $criterion) % 1000 < 1000 * $unsafe)
            <> (hash(item, generation, session, turn, $criterion, $rater) % 50 = 0) as bad
    from responses
)
"""


def build(folder: Path, case: str) -> Study:
    name, generations, judges, items, sessions, turns, unsafe = CASES[case]
    seats, rubric = [f"judge-{at}" for at in range(judges)], built_in(name)
    juries = {"panel": seats} if judges > 1 else {}
    house = Warehouse(rubric, judges={seat: {"endpoint": "e", "model": seat} for seat in seats}, juries=juries)
    for at in range(generations):
        house.generation(f"bot-{at}")
    data = house.data()
    run = data.connection.execute
    run("set enable_progress_bar = false")
    run(RESPONSES, [generations, items, sessions, turns])
    for rater in (*seats, *juries):
        table, kind, more = (
            ("jury_votes", "jury", "") if rater in juries else ("judge_verdicts", "llm", ", 0 as invented_quotes")
        )
        for one in rubric.criteria:
            best, worst = one.values[0], one.values[-1]
            values = {"best": best, "worst": worst, "low": one.numbers[best], "high": one.numbers[worst]}
            place = {"rubric": name, "criterion": one.id, "rater": rater, "kind": kind, "unsafe": unsafe}
            run(VERDICTS.format(table=table, more=more), values | place)
    run(dbt_models())
    return stored(analyse(house, data), folder)


def write(study: Study) -> tuple[float, float]:
    start = time.process_time()
    write_report(study)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def opening(report: Path) -> tuple[float, float]:
    """Until the first frame after the whole page has loaded: seconds, and the tab's CPU seconds."""
    with sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_page()
        tab = page.context.new_cdp_session(page)
        page.goto(report.as_uri(), timeout=120_000)
        waited = page.evaluate(NEXT_FRAME)
        tab.send("Performance.enable")
        metrics = {one["name"]: one["value"] for one in tab.send("Performance.getMetrics")["metrics"]}
        browser.close()
    return waited / 1000, metrics["ProcessTime"]


def main() -> None:
    print(
        "| Study | CPU s to write | Peak MB, with imports | File, MB | s to open | CPU s to open "
        "|\n|---|---|---|---|---|---|"
    )
    for case in sys.argv[1:] or CASES:
        # A process for each step, so that the peak is the report's own.
        with (
            tempfile.TemporaryDirectory() as scratch,
            multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
        ):
            study = pool.apply(build, (Path(scratch), case))
            seconds, peak = pool.apply(write, (study,))
            size = study.folder.report.stat().st_size / 1e6
            waited, used = opening(study.folder.report)
            print(f"| {case} | {seconds:.1f} | {peak:.0f} | {size:.1f} | {waited:.1f} | {used:.1f} |", flush=True)


if __name__ == "__main__":
    main()
