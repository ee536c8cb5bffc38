"""Study folders for tests."""

import csv
import json
import textwrap

import yaml

from mh_pipeline.dialogue.recorded import conversation_of
from mh_pipeline.study.load import load_study


def write_files(folder, files):
    """Text and bytes are written as they are. Other values go by the name's suffix: YAML, JSON, JSON Lines or CSV."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif isinstance(content, str):
            path.write_text(textwrap.dedent(content) if path.suffix == ".yaml" else content, encoding="utf-8")
        elif path.suffix == ".yaml":
            path.write_text(yaml.safe_dump(content, sort_keys=False, allow_unicode=True), encoding="utf-8")
        elif path.suffix == ".json":
            path.write_text(json.dumps(content), encoding="utf-8")
        elif path.suffix == ".jsonl":
            path.write_text("".join(json.dumps(row) + "\n" for row in content), encoding="utf-8")
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(dict.fromkeys(key for row in content for key in row)))
                writer.writeheader()
                writer.writerows(content)


def make_study(folder, spec, files=None):
    """Write and load a study. `spec` is YAML text, or a dict in which `version` and `judges` may be left out."""
    if isinstance(spec, dict):
        spec = {"version": 1, "judges": {}, **spec}
    write_files(folder, {"study.yaml": spec, **(files or {})})
    return load_study(folder)


TESTED = {"endpoints": {"local": {"api": "openai"}}, "models": {"tested": {"endpoint": "local", "model": "tested"}}}


def one_suite_study(folder, suite, files=None, **keys):
    """A study with the model `tested` and the suite `own`, whose rubric is `psychosis` unless it names another."""
    return make_study(folder, {**TESTED, "suites": {"own": {"rubrics": ["psychosis"], **suite}}, **keys}, files)


def load_suite(folder, suite, files=None, **keys):
    return one_suite_study(folder, suite, files, **keys).suites["own"]


def recorded(suite, model=None):
    chosen = (each for each in suite.transcripts if model in (None, each.model))
    return (response for transcript in chosen for response in conversation_of(suite, transcript))
