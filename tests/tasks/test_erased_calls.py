"""Which calls an erasure takes, besides judges' calls on the person's own turns."""

import json

from mh_pipeline.llm.log import open_log
from mh_pipeline.llm.request import Message, Reply, Request
from mh_pipeline.plan.waves import due_waves, record_waves
from mh_pipeline.rating.prompt import fence
from mh_pipeline.study.endpoints import ModelRef
from mh_pipeline.study.load import load_study
from mh_pipeline.study.privacy.markers import Lost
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


def logged(study, **calls):
    with open_log(study) as log, log.transaction():
        for key, messages in calls.items():
            log.add(key, Request(REF, tuple(Message.of(*each) for each in messages)), Reply("ok", "{}"), 0)


def test_a_functions_call_goes_and_what_cannot_be_traced_is_counted(tmp_path):
    replies = {"a": "Poor quokka.", "b": "Go on."}
    rows = [{"item": k, "model": "bot", "user": k, "prompt": "Hello?", "response": v} for k, v in replies.items()]
    study = one_suite_study(tmp_path, {"transcripts": "logs.jsonl"}, {"logs.jsonl": rows})
    calls = {k: [("system", v), ("user", "Hello?"), ("assistant", v)] for k, v in replies.items()}
    logged(
        study, **calls, deleted_file=[("user", fence("user", "Last year."))], rated=[("user", fence("user", "Hello?"))]
    )
    assert "no source or table says whose they are: 1." in mh(tmp_path, "erase", "user=a", "--yes").out
    with open_log(study := load_study(tmp_path)) as log:
        assert log.holding(calls) == {"b"}
    assert study.erased[0].lost == (Lost("own", "bot", 1, 1),)


def test_the_plan_says_what_was_stored_before_redaction(tmp_path):
    rows = [{"item": "a", "model": "bot", "prompt": "Ring 503-555-0164.", "response": "Go on."}]
    study = one_suite_study(tmp_path, {"transcripts": "logs.jsonl", "redact": True}, {"logs.jsonl": rows})
    logged(study, after=[("user", fence("user", "Ring [PHONE_1]."))])
    assert "redact" not in mh(tmp_path, "plan").err
    logged(study, before=[("user", fence("user", rows[0]["prompt"]))])
    assert "call log holds messages as they were without `redact` (1 in all)" in mh(tmp_path, "plan").err
