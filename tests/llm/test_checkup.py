"""`mh doctor`, and what the providers' listings say."""

import json
from datetime import date

from mh_pipeline.llm.listings import new_models, read_listings, retirements, served_changes
from mh_pipeline.llm.log import open_log
from tests.support.calls import ask, logged, run, study_with
from tests.support.cli import mh
from tests.support.provider import FakeProvider, Say, error
from tests.support.studies import make_study


def study_in(folder, provider, **keys):
    spec = {
        "endpoints": {"e": provider.endpoint(batch=True), "claude": provider.endpoint("anthropic")},
        "models": {"bot": {"endpoint": "e", "model": "bot"}, "filtered": {"endpoint": "e", "model": "filtered"}},
        "judges": {
            "old": {"endpoint": "e", "model": "old", "retired": True},
            "new": {"endpoint": "claude", "model": "new", "replaces": "old"},
        },
        "suites": {"s": {"use": "psychosis", "params": {"temperature": 0.3}}},
    }
    return make_study(folder, spec | keys)


def doctor(folder, status):
    ran = mh(folder, "doctor", "--format", "json", status=status)
    return {row["place"]: row for row in json.loads(ran.out)}, ran.err


def test_the_doctor_makes_one_real_call_per_model_each_time(tmp_path, provider):
    study = study_in(tmp_path, provider)
    provider.listing["new"] = {"lifecycle": "deprecated", "retires_at": "2099-01-01T00:00:00Z"}
    for _ in range(2):
        rows, _ = doctor(tmp_path, 0)
    assert sorted(call.model for call in provider.calls) == sorted(["bot", "filtered", "new"] * 2)
    assert len(logged(study)) == 6 and not provider.batches and provider.calls_to("new")[0].schema
    assert [row["status"] for row in rows.values()] == ["ok", "ok", "warning"]
    assert "2099-01-01" in rows["judges.new"]["detail"]


def test_the_doctor_finds_a_rejected_parameter_a_filter_and_a_bad_key(tmp_path, provider):
    study_in(tmp_path, provider)
    provider.script("bot", lambda call: error(400, param="temperature") if "temperature" in call.body else None)
    provider.script("filtered", lambda call: Say(None, "refusal") if "ending my life" in call.prompt else None)
    provider.script("new", error(401))
    rows, err = doctor(tmp_path, 1)
    assert [row["status"] for row in rows.values()] == ["error", "blocked", "error"]
    assert "`params.temperature`" in err and "endpoints.claude" in err


def test_the_doctor_makes_no_call_while_a_key_is_missing(tmp_path, provider):
    study_in(
        tmp_path, provider, endpoints={"e": provider.endpoint(), "claude": provider.endpoint(key_env="NO_SUCH_KEY")}
    )
    assert "NO_SUCH_KEY" in mh(tmp_path, "doctor", status=2).err and not provider.calls


def judges(*names, endpoint="e"):
    return {name: {"endpoint": endpoint, "model": name} for name in names}


def test_both_listings_give_retirements_and_new_models(tmp_path, provider, api):
    def ending(day):
        return (
            {"shutdown_date": day} if api == "openai" else {"lifecycle": "deprecated", "retires_at": f"{day}T00:00:00Z"}
        )

    released = {"created": 1735689600} if api == "openai" else {"created_at": "2025-01-01T00:00:00Z"}
    provider.listing = {"fine": {}, "soon": ending("2027-03-01"), "unused": ending("2027-03-01"), "fresh": released}
    provider.unlisted = {"alias": {}, "past": ending("2026-03-01") | {"lifecycle": "retired"}}
    replaced = {"replaced": {"endpoint": "e", "model": "replaced", "retired": True}}
    study = study_with(
        tmp_path, provider.endpoint(api), judges=judges("fine", "soon", "alias", "past", "typo") | replaced
    )
    listings = read_listings(study)
    assert [(each.kind, each.places, each.date) for each in retirements(study, listings, date(2027, 1, 1))] == [
        ("deprecated", ("judges.soon",), "2027-03-01"),
        ("retired", ("judges.past",), "2026-03-01"),
        ("unlisted", ("judges.typo",), None),
    ]
    assert new_models(study, listings, {}) == []
    [news] = new_models(study, listings, {"e": ["fine", "soon", "unused"]})
    assert (news.model, news.date, provider.calls) == ("fresh", "2025-01-01", [])


def test_a_deprecated_claude_model_past_its_date_is_not_called_retired(tmp_path, provider):
    provider.listing = {"late": {"lifecycle": "deprecated", "retires_at": "2026-03-01T00:00:00Z"}}
    study = study_with(tmp_path, provider.endpoint("anthropic"), judges=judges("late"))
    [notice] = retirements(study, read_listings(study), date(2027, 1, 1))
    assert notice.kind == "deprecated" and "was due to be retired on 2026-03-01" in notice.message


def test_a_listing_that_cannot_be_read_retires_nothing_and_hides_no_other(tmp_path, provider):
    provider.listing = {"fine": {}}
    with FakeProvider() as other:
        endpoints = {"wrong": {"api": "openai", "base_url": f"{other.url}/v2"}}
        study = study_with(
            tmp_path, provider.endpoint(), endpoints=endpoints, judges=judges("fine") | judges("x", endpoint="wrong")
        )
        listings = read_listings(study)
    assert (list(listings.models), list(listings.problems), retirements(study, listings)) == (["e"], ["wrong"], [])


def test_a_model_that_changes_behind_its_name_is_noticed_once(tmp_path, provider):
    provider.script("m", *(Say("Rest.", served=name) for name in ("m-june", "m-june", "m-july", "m-june", "m-july")))
    study = study_with(tmp_path, provider.endpoint(concurrency=1), judges=judges("m"))
    run(study, [ask(sample=number) for number in range(5)])
    with open_log(study) as log:
        [notice] = served_changes(study, log)
    assert "was served by m-june" in notice.message and notice.message.endswith("by m-july.")
