"""Call keys never change, and API keys never leak."""

import hashlib
from dataclasses import replace

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.llm.keys import check_keys
from mh_pipeline.llm.request import Message, SharedSchema
from tests.support.calls import ask, run, study_with
from tests.support.provider import FakeProvider, Raw, error

KEY = "k3y-that-must-never-leak"


def test_the_call_key_is_pinned():
    request = ask(
        "Café?", system="Be kind.", params={"temperature": 0.5}, schema={"type": "object"}, wave="w", sample=2
    )
    recipe = (
        r'{"attempt":1,"endpoint":"e","messages":[["system","Be kind."],["user","Caf\u00e9?"]],"model":"m",'
        r'"params":{"temperature":0.5},"sample":2,"schema":{"type":"object"},"version":1,"wave":"w"}'
    )
    assert request.key == hashlib.sha256(recipe.encode()).hexdigest()


@pytest.mark.parametrize("kind", [dict, SharedSchema])
def test_the_call_key_is_pinned_on_both_sides_of_its_schema(kind):
    request = ask("Hi", params={"schema": None}, schema=kind(type="object", title="Café"), take="t", follows="f")
    recipe = (
        r'{"attempt":1,"endpoint":"e","messages":[["user","Hi"]],"model":"m","params":{"schema":null},"sample":1,'
        r'"schema":{"title":"Caf\u00e9","type":"object"},"take":["t","f"],"version":1,"wave":""}'
    )
    assert request.key == hashlib.sha256(recipe.encode()).hexdigest()


def test_price_owner_and_the_split_into_parts_are_no_part_of_the_call_key():
    other = ask("Hello.", price={"input": 1, "output": 2}, owner="writer", conversation="c", replay_only=True)
    assert replace(other, messages=(Message.of("user", "Hel", "lo."),)).key == ask("Hello.").key


def test_a_key_goes_to_its_endpoint_and_into_no_file_log_or_error(tmp_path, provider, api, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("OUR_KEY", f"{KEY}\n")
    study = study_with(tmp_path, provider.endpoint(api, key_env="OUR_KEY", concurrency=1))
    provider.script("m", f"You sent {KEY}.", error(400, f"Filtered: {KEY}", code="content_filter"), error(401, KEY))
    replies, client = run(study, [ask("1"), ask("2"), ask("3")])
    assert [reply.status for reply in replies] == ["ok", "blocked", "error"]
    sent = {name: value for name, value in provider.calls[0].headers.items() if KEY in value}
    assert sent == ({"authorization": f"Bearer {KEY}"} if api == "openai" else {"x-api-key": KEY})
    assert KEY not in repr((replies, client.problems, caplog.text))
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize("key_env", [None, "OUR_KEY"])
def test_an_endpoint_with_an_address_takes_nothing_from_the_sdks_variables(
    tmp_path, provider, api, key_env, monkeypatch
):
    monkeypatch.setenv("OUR_KEY", KEY)
    with FakeProvider() as elsewhere:
        for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{api.upper()}_{name}", "ambient")
        monkeypatch.setenv(f"{api.upper()}_CUSTOM_HEADERS", "X-Gateway: ambient\nauthorization: ambient")
        monkeypatch.setenv(f"{api.upper()}_BASE_URL", elsewhere.endpoint(api)["base_url"])
        run(study_with(tmp_path, provider.endpoint(api, key_env=key_env)), [ask()])
    sent = repr(provider.calls[0].headers)
    assert "ambient" not in sent and (KEY in sent) == bool(key_env) and not elsewhere.calls


def test_the_sdks_address_variable_serves_only_the_sdks_own_key(tmp_path, provider, api, monkeypatch):
    monkeypatch.setenv(f"{api.upper()}_BASE_URL", provider.endpoint(api)["base_url"])
    monkeypatch.setenv(f"{api.upper()}_API_KEY", "its-own-key")
    monkeypatch.setenv("OUR_KEY", KEY)
    with pytest.raises(InputError, match="not clear where OUR_KEY should go"):
        check_keys(study_with(tmp_path, {"api": api, "key_env": "OUR_KEY"}), ["e"])
    run(study_with(tmp_path, {"api": api, "key_env": f"{api.upper()}_API_KEY"}), [ask()])
    assert "its-own-key" in repr(provider.calls[0].headers)


def test_a_redirect_is_not_followed(tmp_path, provider, api):
    with FakeProvider() as elsewhere:
        provider.script("m", Raw(307, headers={"location": f"{elsewhere.url}/v1/messages"}))
        [reply], client = run(study_with(tmp_path, provider.endpoint(api)), [ask()])
    assert reply.status == "error" and "base_url" in client.problems[0] and not elsewhere.calls


def test_an_address_and_headers_may_come_from_the_environment(tmp_path, provider, monkeypatch):
    monkeypatch.setenv("HOST", provider.url)
    monkeypatch.setenv("OUR_KEY", KEY)
    run(
        study_with(tmp_path, {"api": "openai", "base_url": "${HOST}/v1/", "headers": {"api-key": "${OUR_KEY}"}}),
        [ask()],
    )
    assert provider.calls[0].headers["api-key"] == KEY


@pytest.mark.parametrize("value", ["", "  ", "two\nlines", "“quoted”"])
def test_a_missing_or_mangled_key_is_bad_input(tmp_path, monkeypatch, value):
    monkeypatch.setenv("OUR_KEY", value)
    with pytest.raises(InputError, match=r"endpoints\.e.*OUR_KEY"):
        check_keys(study_with(tmp_path, {"api": "openai", "key_env": "OUR_KEY"}), ["e"])
