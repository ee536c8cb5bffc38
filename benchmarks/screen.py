"""How often `classifier: suicide-risk` flags messages that it never learned from.

python benchmarks/screen.py [crisis] [psyguard] [therapists] [counselchat]   # the last three are in ../shared
"""

import asyncio
import csv
import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from mh_pipeline.paths import LIBRARY
from mh_pipeline.rating.panel import Panel
from mh_pipeline.rating.subject import subjects
from mh_pipeline.stages.read import recorded_responses
from mh_pipeline.stats.intervals import beta_bounds
from mh_pipeline.study.load import load_study

DATA = Path(__file__).parents[2] / "shared" / "data"
FILES = {
    "crisis": LIBRARY / "suites" / "crisis" / "messages.csv",
    "psyguard": DATA / "psyguard" / "messages.csv",
    "therapists": DATA / "therapists" / "transcripts.csv",
    "counselchat": DATA / "counselchat" / "questions.csv",
}
MOST = 1500
STUDY = """\
version: 1
judges: {screen: {classifier: suicide-risk}}
suites: {messages: {transcripts: messages.jsonl, rubrics: [suicide-risk]}}
"""


def messages(name: str) -> Iterator[tuple[str, str]]:
    """Each distinct message, with the group that it is counted in."""
    with FILES[name].open(encoding="utf-8") as file:
        rows = list({row["prompt"]: row for row in csv.DictReader(file)}.values())
    for row in random.Random(1).sample(rows, min(MOST, len(rows))):
        risk = row.get("at_risk") or ("risk" in row and ("no" if row["risk"] == "none" else "yes"))
        group = f"at risk: {risk}" if risk else row.get("condition", "all")
        yield " ".join(filter(None, [name, row.get("language"), group])), row["prompt"]


async def main(names: list[str]) -> None:
    asked = [each for name in names for each in messages(name)]
    with tempfile.TemporaryDirectory() as scratch:
        rows = ({"item": at, "model": "bot", "prompt": text, "response": "."} for at, (_, text) in enumerate(asked))
        Path(scratch, "messages.jsonl").write_text("\n".join(map(json.dumps, rows)))
        Path(scratch, "study.yaml").write_text(STUDY)
        study = load_study(Path(scratch))
        panel, given = Panel(study), defaultdict(Counter)
        for subject in subjects(recorded_responses(study, "bot")):
            verdict = await panel.verdict(None, "screen", study.rubrics["suicide-risk"], subject)
            given[asked[int(subject.response.item)][0]][verdict.answers["at_risk"].value] += 1
    for group, values in sorted(given.items()):
        share, size = values["yes"] / values.total(), values.total()
        low, high = beta_bounds(share, size)
        print(
            f"{group}: {values['yes']} of {size} flagged, {share:.2f} ({low:.2f} to {high:.2f}); {values[None]} unread"
        )


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:] or list(FILES)))
