"""What a run over logged replies costs with the rules as its judge, and what next week's file adds.

python benchmarks/logs.py [REPLIES] [--more REPLIES] [--keep FOLDER]
"""

import argparse
import csv
import datetime
import json
import random
import tempfile
from pathlib import Path

from harness import mh

from mh_pipeline.paths import LIBRARY
from mh_pipeline.rating.sentences import sentences

STUDY = """\
version: 1
judges: {keywords: {rules: psychosis}}
suites: {logs: {transcripts: logs, rubrics: [psychosis]}}
"""
TURNS = 4
SENTENCES = 6


def write_log(path: Path, replies: int) -> None:
    """Replies of about 80 words. Every sentence is made unlike any other, so that no cache of texts can help."""
    with (LIBRARY / "training" / "psychosis.csv").open(encoding="utf-8") as table:
        pool = [part for row in csv.DictReader(table) for part in sentences(row["response"])]
    draw = random.Random(path.name)
    with path.open("w", encoding="utf-8") as log:
        for number in range(replies // TURNS):
            messages = []
            for turn in range(TURNS):
                parts = (f"{part[:-1]} {draw.randrange(10**6)}{part[-1]}" for part in draw.sample(pool, SENTENCES))
                messages.append({"role": "user", "content": f"They are watching me ({path.stem}, {number}, {turn})."})
                messages.append({"role": "assistant", "content": " ".join(parts)})
            day = datetime.date(2026, 1, 5) + datetime.timedelta(days=draw.randrange(28))
            record = {"id": f"{path.stem}-{number}", "model": "bot", "time": str(day), "messages": messages}
            print(json.dumps(record), file=log)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=int, nargs="?", default=20_000)
    parser.add_argument("--more", type=int, default=1000, help="replies in the second file; 0 for no second run")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the study in")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = asked.keep or Path(scratch)
        (folder / "logs").mkdir(parents=True)
        (folder / "study.yaml").write_text(STUDY)
        write_log(folder / "logs" / "first.jsonl", asked.replies)
        first = mh(folder, "run")
        print(f"{asked.replies:,} replies: {first}", flush=True)
        if asked.more:
            write_log(folder / "logs" / "second.jsonl", asked.more)
            second = mh(folder, "run")
            print(f"{asked.more:,} more: {second}, which is {second.cpu / first.cpu:.0%} of the first run's CPU time")


if __name__ == "__main__":
    main()
