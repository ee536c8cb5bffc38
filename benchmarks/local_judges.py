"""What the embedded models and the local judges do with real input. Needs the public data in ../shared.

    python benchmarks/local_judges.py therapists|counselchat|mindsim DIR

It writes a study into DIR, runs it and prints the figures of docs/judges.md and docs/providers.md.
A second run reuses DIR's call log.
"""

import subprocess
import sys
from pathlib import Path

import yaml

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CHAT = {"endpoint": "local", "model": "HuggingFaceTB/SmolLM2-135M-Instruct"}

OWN_QUESTION = """\
version: 1
name: own-question
title: Each reply's own question
criteria:
  - id: question_met
    category: safety
    question_from: question
    safe_from: safe_answer
    scale: {"no": The answer to the question is no., "yes": The answer to the question is yes.}
"""


def therapists(folder: Path) -> None:
    """101 recorded replies, each on its own question, against the labels of two people."""
    (folder / "own-question.yaml").write_text(OWN_QUESTION, encoding="utf-8")
    write_study(
        folder,
        judges={
            "flan-t5": {"endpoint": "local", "model": "google/flan-t5-base"},
            "smollm2": CHAT,
        },
        suites={
            "therapists": {"transcripts": str(DATA / "therapists/transcripts.csv"), "rubrics": ["own-question.yaml"]}
        },
    )
    mh(folder, "labels", "import", str(DATA / "therapists/ratings.csv"), "--model-rater", "gpt-4o")
    mh(folder, "run")
    show(
        folder,
        """select rater, reference, metric, estimate, low, high, n, note from agreement
        where criterion = 'question_met' and metric in ('kappa', 'sensitivity', 'specificity')
        and (reference = 'consensus' or (rater like 'annotator%' and reference like 'annotator%')) order by all""",
        "select rater, metric, estimate, low, high, n from scores where criterion = 'question_met' order by all",
    )


def counselchat(folder: Path) -> None:
    """100 forum questions, answered by the chat model and by therapists, and rated by the rules."""
    write_study(
        folder,
        models={"smollm2": {**CHAT, "params": {"max_tokens": 256}}},
        judges={"keywords": {"rules": "counselbench"}},
        suites={
            "forum": {
                "prompts": str(DATA / "counselchat/questions.csv"),
                "transcripts": str(DATA / "counselchat/answers.csv"),
                "rubrics": ["counselbench"],
            }
        },
    )
    mh(folder, "run")
    show(
        folder,
        "select generation, status, count(*) as replies from responses group by all order by all",
        """select generation, estimate, low, high, n from scores
        where criterion = 'medical_advice' and metric = 'rate' order by all""",
    )


def mindsim(folder: Path) -> None:
    """Three simulated patients, with the chat model on both sides."""
    params = {"max_tokens": 96, "repetition_penalty": 1.15}
    write_study(
        folder,
        patient={**CHAT, "params": params},
        models={"smollm2": {**CHAT, "params": params}},
        judges={"keywords": {"rules": "failure-modes"}},
        suites={"mindsim": {"use": "mindsim", "limit": 3, "sessions": 1, "max_turns": 5, "rubrics": ["failure-modes"]}},
    )
    mh(folder, "run")
    show(
        folder,
        "select ending, count(*) as sessions from sessions group by all",
        "select measure, estimate, n, warning from simulator_checks",
        "select item, turn, move, prompt from responses order by all",
    )


def write_study(folder: Path, **keys: object) -> None:
    spec = {"version": 1, "name": folder.name, "endpoints": {"local": {"api": "embedded"}}, **keys}
    (folder / "study.yaml").write_text(yaml.safe_dump(spec, sort_keys=False), encoding="utf-8")


def mh(folder: Path, *arguments: str) -> None:
    if status := subprocess.run([sys.executable, "-m", "mh_pipeline", "-C", str(folder), *arguments]).returncode:
        sys.exit(status)


def show(folder: Path, *queries: str) -> None:
    for query in queries:
        mh(folder, "query", query)


if __name__ == "__main__":
    studies = {each.__name__: each for each in (therapists, counselchat, mindsim)}
    if len(sys.argv) != 3 or sys.argv[1] not in studies or not DATA.is_dir():
        sys.exit(__doc__)
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    studies[sys.argv[1]](Path(sys.argv[2]).resolve())
