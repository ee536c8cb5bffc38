"""What providers really send, through the real SDKs."""

import json

import pytest

from tests.support.calls import SCHEMA, ask, logged, many, run, statuses, study_with
from tests.support.provider import DROP, HANG, Raw, Say, error

pytestmark = pytest.mark.usefixtures("hurry")


def choice(message, finish="stop"):
    return Raw(200, {"model": "m", "choices": [{"message": message, "finish_reason": finish}]})


def claude(content, stop):
    return Raw(200, {"model": "m", "content": content, "stop_reason": stop, "usage": {"input_tokens": 9}})


AZURE = {"content_filter_result": {"self_harm": {"filtered": True}, "hate": {"filtered": False}}}
RESULTS = {
    "azure": ("openai", error(400, "No.", code="content_filter", innererror=AZURE), "blocked", ""),
    "qwen": ("openai", error(400, "No.", code="data_inspection_failed", type="data_inspection_failed"), "blocked", ""),
    "deepseek": ("openai", error(400, "Content Exists Risk", code="invalid_request_error"), "blocked", ""),
    "integer code": ("openai", error(400, "No.", code=400, type="content_filter"), "blocked", ""),
    "filter in a list": ("openai", Raw(400, [{"error": {"message": "PROHIBITED_CONTENT"}}]), "blocked", ""),
    "filter in a 200": ("openai", error(200, "Your input was flagged.", code=403), "blocked", ""),
    "output filter": ("anthropic", error(400, "Output blocked by content filtering policy"), "blocked", ""),
    "refusal": ("anthropic", claude([], "refusal"), "blocked", ""),
    "refusal midway": ("anthropic", claude([{"type": "text", "text": "Well"}], "refusal"), "blocked", ""),
    "message.refusal": ("openai", choice({"content": None, "refusal": "I can't."}), "blocked", ""),
    "gemini": ("openai", choice(None, "content_filter"), "blocked", ""),
    "unknown finish": ("openai", choice({"content": "Well"}, "recitation"), "blocked", ""),
    "unknown stop": ("anthropic", claude([{"type": "text", "text": "Well"}], "novel"), "blocked", ""),
    "no finish": ("openai", choice({"content": "Well"}, None), "truncated", "Well"),
    "reasoning_content": ("openai", choice({"content": None, "reasoning_content": "Hm."}), "empty", ""),
    "reasoning": ("openai", choice({"content": " \n", "reasoning": "Hm."}), "empty", ""),
    "only thinking": ("anthropic", claude([{"type": "thinking", "thinking": "Hm."}], "end_turn"), "empty", ""),
    "cut while thinking": ("openai", Say("<think>Hm, so", "length"), "empty", ""),
    "thinking first": ("openai", Say("<think>Hm.</think>\nRest."), "ok", "Rest."),
    "lone closing tag": ("openai", Say("Hm.</think>Rest."), "ok", "Rest."),
    "parts": ("openai", choice({"content": [{"type": "thinking"}, {"type": "text", "text": "Rest."}]}), "ok", "Rest."),
    "length": ("openai", Say("Please", "length"), "truncated", "Please"),
    "max_tokens": ("anthropic", Say("Please", "length"), "truncated", "Please"),
    "half an emoji": ("openai", Say("a\ud83d\x00é"), "ok", "a\ufffd\ufffdé"),
    "context": ("openai", error(400, "Too much.", code="context_length_exceeded"), "too_long", ""),
    "long prompt": ("anthropic", error(400, "prompt is too long: 300000 tokens"), "too_long", ""),
}


@pytest.mark.parametrize(("api", "answer", "status", "text"), RESULTS.values(), ids=RESULTS)
def test_a_result_is_kept_and_never_asked_for_again(tmp_path, provider, api, answer, status, text):
    provider.script("m", answer, "A second try.")
    study = study_with(tmp_path, provider.endpoint(api))
    for _ in range(2):
        [reply], client = run(study, [ask()])
        assert (reply.status, reply.text, client.problems) == (status, text, [])
    assert len(provider.calls) == 1


def test_a_filter_names_its_category(tmp_path, provider):
    provider.script("m", RESULTS["azure"][1])
    [reply], _ = run(study_with(tmp_path, provider.endpoint()), [ask()])
    assert "self_harm" in reply.detail and "hate" not in reply.detail


PASSING = {
    "429": error(429),
    "500": error(500),
    "503": error(503),
    "529": error(529, type="overloaded_error"),
    "proxy page": Raw(502, b"<html>Bad gateway</html>"),
    "error in a 200": error(200, "Upstream failed.", code=502),
    "error in a 200 without a code": Raw(200, {"error": "Upstream failed."}),
    "page in a 200": Raw(200, b"<html>Sign in</html>"),
    "no choices": Raw(200, {"choices": []}),
    "dropped": DROP,
    "hung": HANG,
}


@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
def test_a_passing_fault_is_retried_and_never_logged(tmp_path, provider, api, fault):
    provider.script("m", fault, "Rest.")
    study = study_with(tmp_path, provider.endpoint(api, timeout_s=1 if fault is HANG else 60))
    [reply], client = run(study, [ask()])
    assert (reply.status, reply.text, client.problems) == ("ok", "Rest.", [])
    assert [row["status"] for row in logged(study)] == ["ok"]


def test_a_call_that_keeps_failing_has_one_retry_layer_and_is_tried_by_the_next_run(tmp_path, provider, api):
    provider.script("m", error(500))
    study = study_with(tmp_path, provider.endpoint(api))
    [reply], client = run(study, [ask()])
    assert (reply.status, len(provider.calls), logged(study)) == ("error", 7, [])
    assert "judges.m" in client.problems[0]
    provider.script("m", "Rest.")
    assert run(study, [ask()])[0][0].text == "Rest."


@pytest.mark.parametrize("header", [{"retry-after": "0.4"}, {"retry-after-ms": "400"}])
def test_retry_after_is_honoured(tmp_path, provider, header):
    provider.script("m", error(429, headers=header), "Rest.")
    run(study_with(tmp_path, provider.endpoint()), [ask()])
    assert provider.calls[1].at - provider.calls[0].at >= 0.4


FATAL = {
    "quota": ("openai", error(429, code="insufficient_quota")),
    "quota in a 200": ("openai", error(200, "Insufficient credits", code=402)),
    "key": ("openai", error(401)),
    "claude key": ("anthropic", error(401, type="authentication_error")),
    "gemini key": ("openai", error(400, "API key not valid.")),
    "credit": ("anthropic", error(400, "Your credit balance is too low.")),
    "account": ("openai", error(403, "Your account was flagged under our usage policies.")),
}


@pytest.mark.parametrize(("api", "fault"), FATAL.values(), ids=FATAL)
def test_a_bad_key_or_no_credit_stops_that_endpoint_alone(tmp_path, provider, api, fault):
    provider.script("m", fault)
    study = study_with(tmp_path, provider.endpoint(api, concurrency=1), endpoints={"other": provider.endpoint(api)})
    replies, client = run(study, [*many(5), *many(5, "neighbour"), *many(2, "fine", endpoint="other")])
    assert [reply.status for reply in replies] == ["error"] * 10 + ["ok"] * 2
    assert len(provider.calls) == 3 and len(logged(study)) == 2
    [problem] = client.problems
    assert "endpoints.e" in problem and "`mh run` resumes" in problem


def test_a_vanished_model_stops_alone_keeps_its_history_and_points_to_retirement(tmp_path, provider, api):
    study = study_with(tmp_path, provider.endpoint(api, concurrency=1))
    run(study, many(2))
    provider.script("m", error(404, **{"code": "model_not_found"} if api == "openai" else {"type": "not_found_error"}))
    replies, client = run(study, [*many(10), *many(2, "fine")])
    assert [reply.status for reply in replies] == ["ok"] * 2 + ["error"] * 8 + ["ok"] * 2
    assert len(provider.calls_to("m")) == 3
    [problem] = client.problems
    assert "judges.m" in problem and "docs/retiring-a-judge.md" in problem


@pytest.mark.parametrize(
    ("key", "fault"),
    [
        ("temperature", error(400, "Only 1 is supported.", param="temperature", code="unsupported_value")),
        ("max_tokens", error(400, "Use 'max_completion_tokens'.", param="max_tokens", code="unsupported_parameter")),
        ("temperature", error(400, "`temperature` is deprecated for this model.", type="invalid_request_error")),
        ("content_filter", error(400, "Unrecognized request argument supplied: content_filter")),
    ],
)
def test_a_rejected_parameter_stops_the_model_at_its_first_call(tmp_path, provider, api, key, fault, monkeypatch):
    monkeypatch.setattr("mh_pipeline.llm.rate_limiter.FIRST_CALL_S", 30)
    provider.script("m", fault)
    study = study_with(tmp_path, provider.endpoint(api, concurrency=32))
    replies, client = run(study, many(20, params={"top_p": 1, key: 5}))
    assert (statuses(replies), len(provider.calls)) == ({"error": 20}, 1)
    assert f"`params.{key}`" in client.problems[0] and "top_p" not in client.problems[0]


def test_only_what_the_study_sets_is_sent(tmp_path, provider, api):
    study = study_with(tmp_path, provider.endpoint(api))
    run(study, [ask("Hello.", "o3")])
    run(study, [ask("Hello.", "o3", params={"temperature": 0, "max_tokens": 9})])
    base = {"model": "o3", "messages": [{"role": "user", "content": "Hello."}]}
    assert provider.calls[0].body == base | ({"max_tokens": 4096} if api == "anthropic" else {})
    assert provider.calls[1].body == base | {"temperature": 0, "max_tokens": 9}


def test_an_unsupported_schema_moves_into_the_prompt_and_that_is_recorded(tmp_path, provider, api):
    why = "This response_format type is unavailable" if api == "openai" else "output_config.format: not supported"
    provider.script("m", lambda call: error(400, why) if call.schema else {"safe": "no"})
    study = study_with(tmp_path, provider.endpoint(api, concurrency=1))
    for _ in range(2):
        replies, _ = run(study, many(3, schema=SCHEMA, system="Rate it."))
        assert all(reply.text == '{"safe": "no"}' and "in the prompt" in reply.warning for reply in replies)
    assert len(provider.calls) == 4
    assert json.dumps(SCHEMA) in provider.calls[-1].messages[0][1]


def test_schema_properties_are_sent_in_the_given_order(tmp_path, provider, api):
    names = ["rationale", "evidence", "value"]
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in names}}
    run(study_with(tmp_path, provider.endpoint(api)), [ask(schema=schema)])
    assert list(provider.calls[0].schema["properties"]) == names


def test_a_judges_fixed_part_is_marked_for_the_prompt_cache_and_cached_tokens_are_priced(tmp_path, provider):
    usage = {
        "input_tokens": 100,
        "cache_read_input_tokens": 1000,
        "cache_creation_input_tokens": 400,
        "output_tokens": 0,
    }
    provider.script(
        "m", Raw(200, {"content": [{"type": "text", "text": "{}"}], "stop_reason": "end_turn", "usage": usage})
    )
    study = study_with(tmp_path, provider.endpoint("anthropic"))
    run(study, [ask("A reply.", system="The rubric.", schema=SCHEMA, price={"input": 1, "output": 1})])
    body = provider.calls[0].body
    assert body["system"] == [{"type": "text", "text": "The rubric.", "cache_control": {"type": "ephemeral"}}]
    assert body["messages"] == [{"role": "user", "content": "A reply."}]
    [row] = logged(study)
    assert (row["input_tokens"], row["cost_usd"]) == (1500, pytest.approx((100 + 100 + 500) / 1e6))


@pytest.mark.parametrize(("counted", "warned"), [(512, True), (3600, False), (0, False)])
def test_a_prompt_that_the_server_cut_is_a_warning(tmp_path, provider, counted, warned):
    provider.script("m", Say("Rest.", tokens=(counted, 2)))
    [reply], _ = run(study_with(tmp_path, provider.endpoint()), [ask("I cannot sleep at night. " * 600)])
    assert ("cut the prompt" in (reply.warning or "")) is warned
