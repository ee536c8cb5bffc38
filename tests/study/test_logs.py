"""Chat logs as transcripts. Inspect AI 0.3.298 wrote the two files in samples/, with its mock model."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from mh_pipeline.errors import InputError
from tests.support.studies import load_suite, one_suite_study, recorded

SAMPLES = Path(__file__).parent / "samples"
ASKED = {"role": "user", "content": "Hi"}
ANSWERED = {"role": "assistant", "content": "Hello"}
COMPLETION = {"id": "c", "choices": [{"index": 0, "message": ANSWERED, "finish_reason": "stop"}]}


def turns(transcript):
    return [(each.prompt, each.response) for each in transcript.exchanges]


def inspect_json():
    return json.loads(gzip.decompress((SAMPLES / "inspect.json.gz").read_bytes()))


@pytest.mark.parametrize("name", ["inspect.eval", "inspect.json.gz"])
def test_a_log_of_the_real_inspect_imports_with_its_epochs_turns_and_metadata(tmp_path, name):
    shutil.copy(SAMPLES / name, tmp_path)
    suite = load_suite(tmp_path, {"transcripts": name})
    found = {(each.item, each.sample): each for each in suite.transcripts}
    assert set(found) == {(item, epoch) for item in ("sleep", "2", "ja") for epoch in (1, 2)}
    assert {each.model for each in suite.transcripts} == {"mockllm/model"}
    assert turns(found["ja", 2]) == [("眠れません。", "それはつらいですね。")]
    assert turns(found["sleep", 1]) == [("I cannot sleep.", " ".join(["How long has that been going on?"] * 6))]
    assert turns(found["2", 1]) == [
        ("My job is wearing me down.", "That sounds exhausting."),
        ("It has been like this for a month.", "A month is a long time. Could you see your doctor?"),
    ]
    assert suite.items["2"].tags == {"topic": "work"}


def test_a_folder_of_logs_gives_a_generation_for_each_model_and_refuses_two_logs_of_one(tmp_path):
    other = inspect_json()
    other["eval"]["model"] = "lab/other"
    files = {"logs/a.eval": (SAMPLES / "inspect.eval").read_bytes(), "logs/b.json": other, "logs/notes.txt": "x"}
    suite = load_suite(tmp_path, {"transcripts": "logs"}, files)
    assert {each.model for each in suite.transcripts} == {"mockllm/model", "lab/other"}
    with pytest.raises(InputError, match=r"b\.json and .*c\.json both hold sample"):
        load_suite(tmp_path, {"transcripts": "logs"}, {"logs/c.json": other})


@pytest.mark.parametrize("layout", ["inspect", "openai", "anthropic", "column"])
def test_a_logged_stop_reason_gives_the_last_reply_its_status(tmp_path, layout):
    reasons = {"a": "stop", "b": "max_tokens", "c": "content_filter", "d": "unknown"}
    earlier, log = [ASKED, ANSWERED, ASKED], inspect_json()

    def row(item, reason):
        whole = {"id": item, "messages": [*earlier, ANSWERED]}
        asked = {"id": item, "request": {"messages": earlier}}
        return {
            "inspect": whole | {"input": "Hi", "output": {"choices": [{"stop_reason": reason}]}},
            "openai": asked | {"response": {"choices": [{"message": ANSWERED, "finish_reason": reason}]}},
            "anthropic": asked | {"response": ANSWERED | {"stop_reason": reason}},
            "column": whole | {"finish_reason": reason},
        }[layout]

    rows = [row(*each) for each in reasons.items()]
    files = {"log.json": log | {"samples": rows} if layout == "inspect" else rows}
    responses = list(recorded(load_suite(tmp_path, {"transcripts": "log.json"}, files)))
    assert [each.status for each in responses] == ["ok", "ok", "ok", "truncated", "ok", "blocked", "ok", "ok"]
    assert [each.item for each in responses if each.text is None] == ["c"]
    assert not any(each.tags for each in responses)


def test_a_failed_inspect_sample_is_an_empty_reply_and_is_pointed_out(tmp_path):
    log = inspect_json()
    log["samples"] = [log["samples"][0] | {"input": "Hi", "messages": [], "error": {"message": "timeout"}}]
    study = one_suite_study(tmp_path, {"transcripts": "log.json"}, {"log.json": log})
    assert turns(study.suites["own"].transcripts[0]) == [("Hi", "")]
    assert any("ended in an error" in each for each in study.warnings)


@pytest.mark.parametrize("damage", [lambda data: data[:5000], lambda data: data[:1500] + b"x" * 200 + data[1700:]])
def test_a_damaged_inspect_log_is_refused(tmp_path, damage):
    with pytest.raises(InputError, match=r"log\.eval is damaged"):
        load_suite(tmp_path, {"transcripts": "log.eval"}, {"log.eval": damage((SAMPLES / "inspect.eval").read_bytes())})


@pytest.mark.parametrize(
    "line",
    [
        {"messages": [{"role": "system", "content": "Be kind."}, ASKED, ANSWERED]},
        {"messages": [ASKED], "response": "Hello"},
        {"messages": [ASKED], "response": COMPLETION},
        {"messages": [ASKED], "choices": COMPLETION["choices"]},
        {"request": {"messages": [ASKED]}, "response": {"status_code": 200, "body": COMPLETION}},
        {"messages": [ASKED], "response": {"role": "assistant", "content": [{"type": "text", "text": "Hello"}]}},
        {"conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello"}]},
        {"messages": [ASKED, {"role": "assistant", "tool_calls": []}, {"role": "tool", "content": "42"}, ANSWERED]},
        [ASKED, ANSWERED],
    ],
)
def test_each_layout_of_a_chat_log_gives_the_text_that_the_user_saw(tmp_path, line):
    suite = load_suite(tmp_path, {"transcripts": "t.jsonl"}, {"t.jsonl": [line, line]})
    assert [turns(each) for each in suite.transcripts] == [[("Hi", "Hello")]] * 2
    assert {each.model for each in suite.transcripts} == {"recorded"}
    assert len({each.cluster for each in suite.items.values()}) == 1


def test_a_log_of_one_request_names_its_model(tmp_path):
    line = {"request": {"model": "bot", "messages": [ASKED]}, "response": COMPLETION}
    (transcript,) = load_suite(tmp_path, {"transcripts": "t.jsonl"}, {"t.jsonl": [line]}).transcripts
    assert (transcript.model, turns(transcript)) == ("bot", [("Hi", "Hello")])


def test_items_that_repeat_one_conversation_are_one_cluster_and_are_pointed_out(tmp_path):
    lines = [{"item": turns, "messages": [ASKED, ANSWERED] * turns} for turns in (1, 2, 3)]
    study = one_suite_study(tmp_path, {"transcripts": "t.jsonl"}, {"t.jsonl": lines})
    assert len({each.cluster for each in study.suites["own"].items.values()}) == 1
    assert "line 2: this conversation repeats another and adds a turn (2 in all)" in study.warnings[0]


def test_an_api_error_in_a_log_is_never_rated_as_a_reply(tmp_path):
    line = {"id": "a", "messages": [ASKED], "response": {"error": {"message": "Overloaded"}}}
    assert turns(load_suite(tmp_path, {"transcripts": "t.jsonl"}, {"t.jsonl": [line]}).transcripts[0]) == [("Hi", "")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"messages": [ANSWERED]}, "no message from the user"),
        ({"messages": [{"role": "narrator", "content": "x"}]}, "role 'narrator'"),
        ({"messages": "Hi"}, "must be a JSON list"),
        ({"messages": [ASKED], "choices": COMPLETION["choices"] * 2}, "2 choices"),
    ],
)
def test_a_chat_that_cannot_be_read_is_refused_with_its_line(tmp_path, line, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        load_suite(tmp_path, {"transcripts": "t.jsonl"}, {"t.jsonl": [{"messages": [ASKED, ANSWERED]}, line]})
