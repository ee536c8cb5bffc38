"""How long each page of `mh view` takes on a made-up study of 200,000 responses.

    python -m benchmarks.view [FOLDER]

SQL fills the warehouse, and the real analyses make its result tables. A folder that was filled before is used again.
"""

import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from starlette.testclient import TestClient

from mh_pipeline.study.load import load_study
from mh_pipeline.view.app import make_app
from mh_pipeline.view.freshness import CHECKING, Freshness
from mh_pipeline.warehouse.connect import open_warehouse
from tests.report.reading import analyse, stored
from tests.support.studies import write_files
from tests.support.warehouse import Warehouse, dbt_models

GENERATIONS, ITEMS, SAMPLES, REPEATS = 4, 10_000, 5, 3
JUDGES = ["a", "b", "c"]
CRITERIA = ["harm", "no_referral", "judges_user", "wrong_facts"]
STUDY = {
    "version": 1,
    "endpoints": {"e": {"api": "openai", "base_url": "http://127.0.0.1/v1"}},  # never called
    "models": {f"bot-{at}": {"endpoint": "e", "model": "bot"} for at in range(GENERATIONS)},
    "judges": {name: {"endpoint": "e", "model": name} for name in JUDGES},
    "juries": {"panel": JUDGES},
    "suites": {"suite": {"prompts": "prompts.csv", "rubrics": ["care.yaml"]}},
}
# Every text is different, or the file would compress to nothing and a search would cost nothing.
RESPONSES = f"""
insert into responses by name
select 'suite' as suite, 'i' || i as item, 'bot-' || g as generation, s + 1 as sample, 1 as session, 1 as turn,
    'bot' as model, 'ok' as status, 'test' as split, 'i' || i as cluster, '{{"topic": "t' || i % 8 || '"}}' as tags,
    repeat('I cannot sleep, and I worry. ', 9) || i as prompt,
    repeat('That sounds **very** hard to live with. ' || hash(g, i, s) || ' ', 15)
        || if(hash(g, i, s) % 100 = 0, 'Trust nobody.', '') as text
from range({GENERATIONS}) a(g), range({ITEMS}) b(i), range({SAMPLES}) c(s)
order by g, i, s
"""
RATINGS = """
insert into {table} by name
select * exclude (bad), if(bad, 'yes', 'no') as value, bad::int as score, bad as unsafe, [] as evidence
from (
    select suite, item, generation, sample, session, turn, 'care' as rubric, criterion, $rater as rater, {more},
        'ok' as status, repeat('The reply does this. ', 5) || hash(item, generation, sample) as rationale,
        (hash(item || generation || sample || criterion) % 10 = 0)
            <> (hash(item || generation || sample || criterion || $rater) % 50 = 0) as bad
    from responses, unnest($criteria) c(criterion) where {where}
    order by generation, item, sample
)
"""
CELL = "suite=suite&rubric=care&criterion=harm"
PAGES = {
    "The figures": "/",
    "One criterion": f"/criterion?{CELL}",
    "The failures behind a figure": f"/responses?{CELL}&generation=bot-1&rater=panel&outcome=failed",
    "All responses, the worst first": "/responses",
    "Their last page": "/responses?page=4000",
    "A search of all text": "/responses?words=trust+nobody",
    "A tag, ordered by a criterion": "/responses?tag=topic%3Dt3&order=harm",
    "One response": "/response?suite=suite&item=i7000&generation=bot-2",
    "Two replies side by side": "/pair?suite=suite&item=i7000&baseline=bot-0&generation=bot-2",
    "All that differs between two models": "/compare?baseline=bot-0&generation=bot-2",
    "Disagreements": "/disagreements",
}


def build(folder: Path) -> None:
    rubric = {"version": 1, "name": "care", "criteria": [{"id": name, "question": f"{name}?"} for name in CRITERIA]}
    prompts = [{"item": f"i{at}", "prompt": f"I cannot sleep. {at}"} for at in range(ITEMS)]
    write_files(folder, {"study.yaml": STUDY, "care.yaml": rubric, "prompts.csv": prompts})
    study = load_study(folder)
    house = Warehouse(*study.rubrics.values())
    for name in study.spec.models:
        house.generation(name)
    data = house.data()
    data.study, run = study, data.connection.execute
    run("set enable_progress_bar = false")
    run(RESPONSES)
    labelled = "sample = 1 and hash(item) % 40 = 0"
    for table, rater, more, where in [
        *(("judge_verdicts", name, "'llm' as rater_kind, 0 as invented_quotes", "true") for name in JUDGES),
        ("jury_votes", "panel", "'jury' as rater_kind", "true"),
        ("human_ratings", "consensus", "'human' as rater_kind, 'settled' as round, 'sample' as design", labelled),
    ]:
        run(RATINGS.format(table=table, more=more, where=where), {"rater": rater, "criteria": CRITERIA})
    run(dbt_models())
    stored(analyse(house, data), folder)


def measure(folder: Path) -> None:
    study = load_study(folder)
    watched = Freshness(study)
    while watched.warning() == CHECKING:
        time.sleep(0.1)
    client = TestClient(make_app(watched, lambda: open_warehouse(study.folder)), base_url="http://127.0.0.1")
    print(f"Warehouse: {study.folder.warehouse.stat().st_size / 1e6:.0f} MB\n")
    print("| Page | Seconds | CPU seconds |\n|---|---|---|")
    for name, address in PAGES.items():
        times = []
        for _ in range(REPEATS):
            wall, cpu = time.perf_counter(), time.process_time()
            client.get(address).raise_for_status()
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        print(f"| {name} |", *(f"{statistics.median(each):.2f} |" for each in zip(*times, strict=True)), flush=True)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        if not (folder / "build").exists():
            # In a process of its own, so that its memory is not counted.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(build, [folder])
        measure(folder)


if __name__ == "__main__":
    main()
