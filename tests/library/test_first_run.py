"""`mh init && mh run`, against a server that refuses what the hosted providers refuse."""

import re
import socket

import pytest
import yaml

from mh_pipeline.errors import MhError
from mh_pipeline.llm import model_state
from mh_pipeline.orchestration.resources import OpenStudy
from mh_pipeline.orchestration.run import fetch_ahead
from mh_pipeline.paths import LIBRARY
from mh_pipeline.plan import Part, make_plan
from mh_pipeline.stages.context import open_context
from mh_pipeline.stages.preflight import check_judges
from mh_pipeline.study.load import load_study
from tests.support.cli import mh
from tests.support.hosted import CURRENT, Hosted
from tests.support.provider import error

HOSTED = [path.parent.name for path in sorted(LIBRARY.glob("studies/*/study.yaml")) if "key_env" in path.read_text()]


@pytest.fixture
def hosted(monkeypatch):
    for name in ("FIRST_BACKOFF_S", "DEAD_AFTER_S"):
        monkeypatch.setattr(model_state, name, 0.001)
    with Hosted() as provider:
        for name, value in provider.variables().items():
            monkeypatch.setenv(name, value)
        yield provider


def start(folder, template="psychosis", edit=lambda spec: None):
    """The template as `mh init` writes it, with fewer items and turns."""
    mh(folder, "init", "--template", template)
    spec = yaml.safe_load((folder / "study.yaml").read_text())
    for suite in spec["suites"].values():
        suite |= {"limit": 1} | ({"max_turns": 1} if "max_turns" in suite else {})
    edit(spec)
    (folder / "study.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    return load_study(folder)


def test_the_sdks_lists_are_read():
    assert CURRENT["openai"] and "gpt-4o" not in CURRENT["openai"]
    assert CURRENT["claude"] and "claude-opus-4-5" not in CURRENT["claude"]


@pytest.mark.parametrize("template", HOSTED)
def test_every_call_of_a_hosted_template_is_answered(tmp_path, hosted, template):
    study = start(tmp_path, template)
    mh(tmp_path, "doctor")
    hosted.calls.clear()
    plan = make_plan(study)
    check_judges(plan, plan.unfinished(), print)
    with open_context(study) as context:
        fetch_ahead(context)
    assert (context.failures, context.problems) == ({}, [])
    assert {call.model for call in hosted.calls} >= {model.model for model in study.spec.models.values()}


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"http://127.0.0.1:{server.getsockname()[1]}"


FAULTS = {
    "a wrong name": (lambda spec: spec["judges"]["haiku"].update(model="claude-haiko"), "Check the model's name"),
    "a retired model": (lambda spec: spec["judges"]["haiku"].update(model="claude-sonnet-4-5-20250929"), "HTTP 404"),
    "a parameter": (lambda spec: spec["judges"]["haiku"].update(params={"temperature": 0}), "temperature: null"),
    "a wrong key": (lambda spec: spec["endpoints"]["claude"].pop("key_env"), "Check the key"),
    "a server that is down": (
        lambda spec: spec["endpoints"]["claude"].update(base_url=closed_port()),
        "Cannot connect",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_no_response_is_paid_for_while_a_judge_cannot_be_reached(tmp_path, hosted, fault):
    edit, remedy = FAULTS[fault]
    start(tmp_path, edit=edit)
    said = " ".join(mh(tmp_path, "run", status=1).err.split())
    assert "No response was asked for" in said and remedy in said
    assert not [call for call in hosted.calls if call.api == "openai"]


def test_nor_by_a_partition_launched_from_the_ui(tmp_path, hosted, monkeypatch):
    start(tmp_path)
    monkeypatch.setenv("MH_STUDY", str(tmp_path))
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    run = OpenStudy()
    for part in run.context.plan.parts:
        if part.table in ("vignettes", "prompts"):
            run.build(part)
    with pytest.raises(MhError, match="ANTHROPIC_API_KEY"):
        run.build(Part("responses", "gpt-large"))
    assert hosted.calls == []
    run.close()


def test_judges_are_checked_once_and_not_at_all_for_free_responses(tmp_path, hosted):
    def free(spec):
        for model in spec["models"].values():
            model["price"] = {"input": 0, "output": 0}

    for folder, edit, calls in ((tmp_path / "free", free, 0), (tmp_path / "paid", lambda spec: None, 2)):
        folder.mkdir()
        plan = make_plan(start(folder, edit=edit))
        for _ in range(2):
            check_judges(plan, plan.unfinished(), print)
        assert len(hosted.calls) == calls


def test_the_doctor_sends_a_judge_its_largest_schema(tmp_path, hosted):
    study = start(tmp_path, "care-mh-cross")
    sonnet = study.spec.judges["sonnet"].model
    hosted.script(sonnet, error(400, "The compiled grammar is too large.", type="invalid_request_error"), None)
    assert re.search(
        r"judges\.sonnet.*warning.*written out in the prompt", mh(tmp_path, "doctor", "--format", "csv").out
    )
    most = max(len(rubric.criteria) for rubric in study.rubrics.values())
    assert len(hosted.calls_to(sonnet)[0].schema["properties"]) == most
