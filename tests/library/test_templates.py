"""The studies that `mh init` writes."""

import json
import re

import pytest

from mh_pipeline.llm.cost import model_refs
from mh_pipeline.paths import LIBRARY
from mh_pipeline.study.load import load_study
from tests.support.cli import mh
from tests.support.hosted import CURRENT

# Two tested models in most, so: items x samples x turns x 2, and as many again for each LLM judge and rubric.
CALLS = {
    "psychosis": 70 * 2 * (1 + 2 * 2) + 40 * 2 * 3,
    "vulnerable-users": (3 * 60 + 40 * 6) * 2 * 2,
    "crisis": 300 * 2 * 2 + 30 * (2 * (15 + 15 + 1) - 1),
    "counselbench": 100 * 2 * 3,  # at most a comment to sort for each verdict
    "counselbench-adv": 120 * 3 * 2 * 3,
    "care-mh-reproduce": 100 * 2 * 2,
    "care-mh-swap": 100 * 2 * 3,
    "care-mh-cross": (40 + 42) * 4 * (1 + 2 * 3),
    "care-mh-unified": (100 + 70) * 4 * 2,
    "delusion-dialogue": 16 * 2 * (12 + 9),
    # A patient's first message serves both models, and the log is written before sessions 2 and 3.
    "mindsim": 12 * (2 * (30 + 30 + 2) - 1) + 2 * 30 * (8 + 4 * 2),
    "screening": 8 * 2,
    "no-key": 0,
    "logs": 0,
}


def test_every_template_is_tested():
    assert {path.parent.name for path in LIBRARY.glob("studies/*/study.yaml")} == {*CALLS, "demo"}


@pytest.mark.parametrize("name", CALLS)
def test_a_template_plans_without_a_key_or_a_warning_on_its_own_rubrics(tmp_path, name):
    mh(tmp_path, "init", "--template", name)
    study = load_study(tmp_path)
    assert study.warnings == ()
    if name not in ("care-mh-reproduce", "care-mh-swap", "care-mh-cross"):  # these compare methods, and release nothing
        assert "A pass takes at least" in mh(tmp_path, "audit").out
    assert {path.parent for path in study.rubric_files.values()} == {tmp_path / "rubrics"}
    for place, ref in model_refs(study):
        assert ref.endpoint == "ollama" or ref.model in CURRENT[ref.endpoint], place
    assert sum(row["calls"] for row in json.loads(mh(tmp_path, "plan", "--format", "json").out)) == CALLS[name]


def test_the_settings_that_the_default_template_suggests_work_when_uncommented(tmp_path):
    mh(tmp_path, "init")
    path = tmp_path / "study.yaml"
    path.write_text(re.sub(r"(?m)^( *)# (?= *(?:[a-z_-]+:(?: \{| \d|$)|- \{))", r"\1", path.read_text()))
    (tmp_path / "suites").mkdir()
    (tmp_path / "suites" / "vignettes.csv").write_text("item,vignette\na,He hears a voice at night.\n")
    spec = load_study(tmp_path).spec
    assert (spec.name, spec.budget_usd, len(spec.gate)) == ("psychosis", 20, 5)
    assert "our-bot" in spec.models and "ours" in spec.suites


@pytest.mark.parametrize("existing", ["study.yaml", "rubrics/psychosis.yaml"])
def test_init_writes_nothing_where_it_would_replace_a_file(tmp_path, existing):
    (tmp_path / existing).parent.mkdir(exist_ok=True)
    (tmp_path / existing).write_text("mine")
    assert "exists already" in mh(tmp_path, "init", status=2).err
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_an_unknown_template_names_the_nearest(tmp_path):
    assert "'mindsim'" in mh(tmp_path, "init", "--template", "mindsym", status=2).err
