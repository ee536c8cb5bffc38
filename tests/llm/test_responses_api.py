"""OpenAI's Responses API, as an endpoint's choice."""

import pytest

from tests.support.calls import SCHEMA, ask, logged, many, run, statuses, study_with
from tests.support.provider import Raw, Say, error

pytestmark = pytest.mark.usefixtures("hurry")
THINKING = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Name a doctor?"}], "summary": []}


def response(*output, status="completed", **fields):
    return Raw(200, {"model": "m", "status": status, "error": None, "output": list(output), **fields})


def message(**part):
    return {"type": "message", "role": "assistant", "content": [part]}


REST = message(type="output_text", text="Rest.")
RESULTS = {
    "after reasoning": (response(THINKING, REST), "ok", "Rest."),
    "only reasoning": (response(THINKING), "empty", ""),
    "cut off": (Say("Please", "length"), "truncated", "Please"),
    "filtered": (Say("Well", "refusal"), "blocked", ""),
    "refused": (response(message(type="refusal", refusal="No.")), "blocked", ""),
    "unknown status": (response(REST, status="paused"), "truncated", "Rest."),
    "flagged prompt": (response(status="failed", error={"code": "invalid_prompt", "message": "No."}), "blocked", ""),
    "policy": (error(400, "No.", code="bio_policy"), "blocked", ""),
}


@pytest.mark.parametrize(("answer", "status", "text"), RESULTS.values(), ids=RESULTS)
def test_a_result_is_kept(tmp_path, provider, answer, status, text):
    provider.script("m", answer, "A second try.")
    for _ in range(2):
        [reply], _ = run(study_with(tmp_path, provider.endpoint(responses=True)), [ask()])
        assert (reply.status, reply.text) == (status, text)


def test_a_failed_response_is_asked_for_again(tmp_path, provider):
    provider.script("m", response(status="failed", error={"code": "server_error", "message": "Oops."}), "Rest.")
    run(study := study_with(tmp_path, provider.endpoint(responses=True)), [ask()])
    assert [row["status"] for row in logged(study)] == ["ok"]


def test_the_request_is_in_that_apis_words_and_is_not_stored_by_the_provider(tmp_path, provider):
    params = {"max_tokens": 50, "reasoning_effort": "low", "verbosity": "low"}
    request = ask("Hello.", system="Rate it.", schema=SCHEMA, params=params)
    run(study_with(tmp_path, provider.endpoint(responses=True)), [request])
    assert provider.calls[0].body == {
        "model": "m",
        "input": [{"role": "system", "content": "Rate it."}, {"role": "user", "content": "Hello."}],
        "text": {
            "verbosity": "low",
            "format": {"type": "json_schema", "name": "answer", "schema": SCHEMA, "strict": True},
        },
        "max_output_tokens": 50,
        "reasoning": {"effort": "low"},
        "store": False,
    }


def test_an_unsupported_schema_moves_into_the_prompt(tmp_path, provider):
    refusal = error(
        400, "Invalid parameter: 'text.format' of type 'json_schema' is not supported.", param="text.format"
    )
    provider.script("m", lambda call: refusal if call.schema else {"safe": "no"})
    [reply], _ = run(study_with(tmp_path, provider.endpoint(responses=True)), [ask(schema=SCHEMA)])
    assert reply.text == '{"safe": "no"}' and "in the prompt" in reply.warning


def test_a_batch_uses_it_too_and_a_change_of_api_repeats_no_call(tmp_path, provider):
    replies, _ = run(study_with(tmp_path, provider.endpoint(responses=True, batch=True)), many(3))
    assert statuses(replies) == {"ok": 3} and all(call.batch and "input" in call.body for call in provider.calls)
    assert run(study_with(tmp_path, provider.endpoint()), many(3))[0] == replies
    assert len(provider.calls) == 3


def test_a_model_that_is_served_only_there_is_pointed_to_the_key(tmp_path, provider):
    provider.script("m", error(404, "This model is only supported in v1/responses and not in v1/chat/completions."))
    _, client = run(study_with(tmp_path, provider.endpoint()), [ask()])
    assert "`responses: true`" in client.problems[0]
