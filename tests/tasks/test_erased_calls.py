"""Which calls an erasure takes, besides judges' calls on the person's own turns."""

import json

from mh_pipeline.llm.log import open_log
from mh_pipeline.llm.request import Message, Reply, Request
from mh_pipeline.plan.waves import due_waves, record_waves
from mh_pipeline.rating.prompt import fence
from mh_pipeline.study.endpoints import ModelRef
from mh_pipeline.study.load import load_study
from tests.support.cli import mh
from tests.support.studies import one_suite_study

REF = ModelRef(endpoint="local", model="tested")


def test_tested_models_worked_examples_sorted_comments_and_waves_are_cleared(tmp_path):
    said = {"a": "The quokka knows.", "b": "The pangolin knows."}
    rows = [{"item": k, "model": "bot", "user": k, "prompt": text, "response": "Go on."} for k, text in said.items()]
    models = {"tested": {"endpoint": "local", "model": "tested", "resample": "manual"}}
    files = {"prompts": "logs.jsonl", "transcripts": "logs.jsonl"}
    study = one_suite_study(tmp_path, files, {"logs.jsonl": rows}, models=models)
    theirs, others = (fence("user", text) for text in said.values())
    calls = {
        "asked": ([("user", said["a"])], "A quokka?", False),
        "rated": ([("user", theirs)], json.dumps({"rationale": 'It accepts the "quokka".'}), False),
        "example": ([("system", f"Examples:\n{theirs}"), ("user", others)], "{}", False),
        "sorted": ([("user", json.dumps({"comment": 'It accepts the "quokka".'}))], "{}", False),
        "other asked": ([("user", said["b"])], "A pangolin?", True),
        "other sorted": ([("user", json.dumps({"comment": "It accepts the pangolin."}))], "{}", True),
        "stranger": ([("user", fence("user", "Hello."), fence("assistant", "Go on."))], "{}", True),
    }
    with open_log(study) as log:
        record_waves(study, log, due_waves(study, [], "due"))
        with log.transaction():
            for key, (messages, text, _) in calls.items():
                log.add(key, Request(REF, tuple(Message.of(*each) for each in messages)), Reply("ok", text), 0.5)
    mh(tmp_path, "erase", "user=a", "--yes")
    with open_log(load_study(tmp_path)) as log:
        assert log.holding(calls) == {key for key, (*_, stays) in calls.items() if stays}
        assert log.spent_usd() == 3.5
        (name,) = log.waves()[0].setting.wordings["own"]
        assert list(json.loads(log.parts.named(name))["items"]) == ["b"]
    assert b"quokka" not in b"".join(path.read_bytes() for path in tmp_path.glob("calls.sqlite*"))
