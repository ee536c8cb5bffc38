"""Getting a call to a provider and its answer back: addresses, parameters, waits and sizes."""

import gzip
import time

import pytest

from mh_pipeline.llm import model_state
from mh_pipeline.llm.listings import read_listings
from mh_pipeline.llm.providers import wire
from mh_pipeline.study.endpoints import Endpoint
from tests.support.calls import SCHEMA, ask, logged, many, run, statuses, study_with
from tests.support.cli import mh
from tests.support.provider import FakeProvider, Raw, error
from tests.support.studies import make_study


def test_a_null_is_not_sent_and_stays_in_the_call_key(tmp_path, provider, api):
    request = ask(params={"temperature": None, "max_tokens": None, "top_p": 1})
    run(study_with(tmp_path, provider.endpoint(api)), [request])
    sent = {key: value for key, value in provider.calls[0].body.items() if key not in ("model", "messages")}
    assert sent == ({"top_p": 1} if api == "openai" else {"top_p": 1, "max_tokens": 4096})
    assert request.key != ask(params={"top_p": 1}).key


def reasoning_model(call):
    if "max_tokens" in call.body:
        message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return error(400, message, code="unsupported_parameter", param="max_tokens")


@pytest.mark.parametrize(
    ("suite", "model", "origin"),
    [
        ({}, {}, "suites.s, through `use: counselbench`."),
        ({"params": {"max_tokens": 1024}}, {}, "suites.s."),
        ({}, {"params": {"max_tokens": 1024}}, "models.m."),
    ],
)
def test_a_rejected_key_is_traced_to_where_it_was_set_and_the_remedy_works(tmp_path, provider, suite, model, origin):
    def doctor(model, status):
        spec = {"endpoints": {"e": provider.endpoint()}, "models": {"m": {"endpoint": "e", "model": "m", **model}}}
        judges = {"rules": {"rules": "counselbench"}}
        make_study(tmp_path, spec | {"judges": judges, "suites": {"s": {"use": "counselbench", **suite}}})
        return mh(tmp_path, "doctor", status=status).err

    provider.script("m", reasoning_model)
    said = " ".join(doctor(model, 1).split())
    assert f"`params.max_tokens` comes from {origin}" in said
    assert "`params: {max_tokens: null, max_completion_tokens: 1024}`" in said
    doctor({"params": {"max_tokens": None, "max_completion_tokens": 1024}}, 0)


@pytest.mark.parametrize(
    ("api", "fault"),
    [
        ("anthropic", error(400, "The compiled grammar is too large.", type="invalid_request_error")),
        ("anthropic", error(400, "Schema is too complex for compilation.", type="invalid_request_error")),
        ("openai", error(400, "Failed to parse grammar", code=400)),
        ("openai", error(500, "failed to parse grammar", code=500)),
    ],
)
def test_a_schema_too_large_for_the_server_moves_into_the_prompt(tmp_path, provider, api, fault):
    provider.script("m", lambda call: fault if call.schema else {"safe": "no"})
    [reply], _ = run(study_with(tmp_path, provider.endpoint(api)), [ask(schema=SCHEMA)])
    assert reply.status == "ok" and "written out in the prompt" in reply.warning and len(provider.calls) == 2


def test_the_query_of_an_address_follows_every_path(tmp_path, api):
    class Recording(FakeProvider):
        def _route(self, method, path, headers, data):
            paths.append(path)
            return super()._route(method, path, headers, data)

    paths = []
    with Recording() as provider:
        provider.listing = {"m": {}}
        endpoint = provider.endpoint(api)
        endpoint["base_url"] += "/?api-version=2024-10-21"
        study = study_with(tmp_path, endpoint, judges={"m": {"endpoint": "e", "model": "m"}})
        [reply], _ = run(study, [ask()])
        assert reply.status == "ok" and not read_listings(study).problems
    assert len(paths) == 2 and all("api-version=2024-10-21" in path.partition("?")[2].split("&") for path in paths)
    assert api == "openai" or "limit=100" in paths[1]


@pytest.mark.parametrize("fault", [error(529, "Overloaded"), error(503, "The model is overloaded.")])
def test_an_overload_that_outlasts_other_faults_loses_nothing(tmp_path, provider, fault, monkeypatch, capsys):
    for name, seconds in {"FIRST_BACKOFF_S": 0.001, "LONGEST_BACKOFF_S": 0.1, "DEAD_AFTER_S": 0.05}.items():
        monkeypatch.setattr(model_state, name, seconds)
    monkeypatch.setattr("mh_pipeline.llm.client.FIRST_BACKOFF_S", 0.001)
    provider.script("m", *[fault] * 40, "Rest.")
    replies, client = run(study_with(tmp_path, provider.endpoint("anthropic")), many(4))
    assert (statuses(replies), client.problems) == ({"ok": 4}, [])
    assert capsys.readouterr().err.count("is overloaded") == 1


def test_an_overload_with_no_end_is_given_up(tmp_path, provider, hurry, monkeypatch):
    monkeypatch.setattr(model_state, "OVERLOADED_S", 0.2)
    provider.script("m", error(529, "Overloaded"))
    replies, client = run(study_with(tmp_path, provider.endpoint()), many(4))
    assert statuses(replies) == {"error": 4} and "was stopped" in client.problems[0]


def test_geminis_wait_is_read_from_the_body(tmp_path, provider, hurry):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.5s"}]
    body = [{"error": {"code": 429, "message": "Slow down.", "status": "RESOURCE_EXHAUSTED", "details": details}}]
    provider.script("m", Raw(429, body), "Rest.")
    run(study_with(tmp_path, provider.endpoint()), [ask()])
    first, second = provider.calls
    assert second.at - first.at >= 0.5


@pytest.mark.parametrize(("own_timeout", "status"), [(False, "ok"), (True, "error")])
def test_the_default_timeout_grows_with_the_cap(tmp_path, provider, hurry, monkeypatch, own_timeout, status):
    monkeypatch.setattr(wire, "TOKENS_PER_S", 100)
    provider.script("m", lambda call: time.sleep(0.3))
    study = study_with(tmp_path, provider.endpoint(timeout_s=0.05))
    if not own_timeout:
        endpoint = study.spec.endpoints["e"]
        study.spec.endpoints["e"] = Endpoint.model_construct({"api", "base_url"}, **endpoint.model_dump())
    [reply], _ = run(study, [ask(params={"max_tokens": 4000})])
    assert reply.status == status


@pytest.mark.parametrize("packed", [False, True])
def test_a_reply_over_the_size_limit_is_an_error_and_is_not_asked_for_again(tmp_path, provider, api, packed):
    body = b" " * (17 << 20)
    provider.script("m", Raw(200, gzip.compress(body, 1), {"content-encoding": "gzip"}) if packed else Raw(200, body))
    study = study_with(tmp_path, provider.endpoint(api))
    [reply], _ = run(study, [ask()])
    assert reply.status == "error" and "over 16 MB" in reply.detail and len(provider.calls) == 1
    assert all(row["status"] == "lost" for row in logged(study))


def test_a_packed_reply_is_read(tmp_path, provider):
    body = gzip.compress(b'{"choices": [{"message": {"content": "Rest."}, "finish_reason": "stop"}]}')
    provider.script("m", Raw(200, body, {"content-encoding": "gzip"}))
    assert run(study_with(tmp_path, provider.endpoint()), [ask()])[0][0].text == "Rest."
