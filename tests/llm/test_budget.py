"""budget_usd is a ceiling on what the provider bills, counted here from the provider's side."""

import threading

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.llm import rate_limiter
from mh_pipeline.llm.cost import check_budget
from mh_pipeline.llm.log import open_log
from tests.support.calls import ask, logged, many, run, statuses, study_with, wait_until, worker
from tests.support.provider import DROP, HANG, Say, error
from tests.support.studies import make_study

# A reply that fills its cap costs one dollar.
DEAR = {"price": {"input": 0, "output": 10_000}, "params": {"max_tokens": 100}}
FULL, SHORT = Say("Rest.", tokens=(10, 100)), Say("Rest.", tokens=(10, 10))


def spent(study):
    with open_log(study) as log:
        return log.spent_usd()


def test_two_processes_with_32_calls_in_flight_stay_within_the_budget(tmp_path, provider, either_log):
    full_house = threading.Event()
    provider.script("a", FULL, lambda call: full_house.wait(60) and FULL)
    provider.script("b", FULL, lambda call: full_house.wait(60) and FULL)
    endpoint = provider.endpoint(concurrency=16)
    study = study_with(tmp_path, endpoint, endpoints={"f": endpoint}, budget_usd=50.5, **either_log)
    with worker(study, many(60, "a", **DEAR)) as one, worker(study, many(60, "b", endpoint="f", **DEAR)) as two:
        wait_until(lambda: provider.in_flight["*"] == 32)
        full_house.set()
        one.join(60), two.join(60)
    assert (one.exitcode, two.exitcode) == (0, 0)
    assert len(provider.calls) == 50 and spent(study) == pytest.approx(50)


def test_the_run_stops_at_the_budget_and_resumes_when_it_is_raised(tmp_path, provider, api):
    provider.script("m", FULL)
    replies, client = run(study_with(tmp_path, provider.endpoint(api), budget_usd=3), many(10, **DEAR))
    assert statuses(replies) == {"ok": 3, "error": 7}
    assert len(client.problems) == 1 and "Raise budget_usd" in client.problems[0]
    replies, client = run(study_with(tmp_path, provider.endpoint(api), budget_usd=10), many(10, **DEAR))
    assert (statuses(replies), len(provider.calls), client.problems) == ({"ok": 10}, 10, [])


@pytest.mark.parametrize("budget", [10, None])
def test_a_reply_over_its_cap_is_kept_and_under_a_budget_is_the_last(tmp_path, provider, budget, monkeypatch):
    monkeypatch.setattr(rate_limiter, "FIRST_CALL_S", 0.01)
    provider.latency = 0.1
    provider.script("m", Say("Rest.", tokens=(10, 300)))
    study = study_with(tmp_path, provider.endpoint(), budget_usd=budget)
    replies, client = run(study, many(9, **DEAR))
    assert statuses(replies)["ok"] == len(provider.calls) == (1 if budget else 9)
    assert spent(study) == pytest.approx(3 * len(provider.calls))
    [problem] = client.problems
    assert "300 output tokens, though its cap was 100" in problem


def test_what_short_replies_leave_over_is_used(tmp_path, provider):
    provider.script("m", SHORT)
    replies, _ = run(study_with(tmp_path, provider.endpoint(), budget_usd=2), many(20, **DEAR))
    assert statuses(replies)["ok"] == 11  # at 10 cents each, until less than one worst case is left


def test_calls_that_a_dead_process_left_in_flight_count_as_spent(tmp_path, provider, either_log):
    provider.script("m", FULL, *[HANG] * 4, FULL)
    study = study_with(tmp_path, provider.endpoint(concurrency=4), budget_usd=6, **either_log)
    with worker(study, many(10, **DEAR)):
        wait_until(lambda: len(provider.calls) == 5)
    replies, _ = run(study, many(10, **DEAR))
    assert statuses(replies)["ok"] == 2 and len(provider.calls) == 6
    assert sorted(row["status"] for row in logged(study)) == ["lost"] * 4 + ["ok"] * 2


@pytest.mark.parametrize(("fault", "dollars"), [(DROP, 2), (error(503), 1)])
def test_a_failed_try_counts_only_if_it_may_have_been_billed(tmp_path, provider, hurry, fault, dollars):
    provider.script("m", fault, FULL)
    study = study_with(tmp_path, provider.endpoint(), budget_usd=5)
    run(study, [ask(**DEAR)])
    assert spent(study) == pytest.approx(dollars)


def test_input_is_bounded_by_its_bytes_whatever_the_tokenizer(tmp_path, provider):
    request = ask("眠" * 1000, price={"input": 1000, "output": 0}, params={"max_tokens": 1})
    [reply], _ = run(study_with(tmp_path, provider.endpoint(), budget_usd=2.9), [request])
    assert reply.status == "error" and not provider.calls


def test_calls_from_before_a_model_had_a_price_count(tmp_path, provider):
    provider.script("m", FULL)
    run(study_with(tmp_path, provider.endpoint()), many(3))
    judges = {"m": {"endpoint": "e", "model": "m", **DEAR}}
    assert spent(study_with(tmp_path, provider.endpoint(), judges=judges)) == pytest.approx(3)


def test_a_free_model_goes_on_when_the_budget_is_gone(tmp_path, provider):
    [reply], _ = run(study_with(tmp_path, provider.endpoint(), budget_usd=0), [ask(price={"input": 0, "output": 0})])
    assert reply.status == "ok"


@pytest.mark.parametrize(
    ("model", "suite", "fault"),
    [
        ({"params": {"max_tokens": 9}}, {}, "models.bot needs `price"),
        ({"price": {"input": 1, "output": 1}}, {}, "models.bot needs a token cap"),
        ({"price": {"input": 1, "output": 1}}, {"params": {"max_tokens": 9}}, None),
        ({"price": {"input": 1, "output": 1}, "params": {"max_completion_tokens": 9}}, {}, None),
        ({"price": {"input": 0, "output": 0}}, {}, None),
    ],
)
def test_a_budget_needs_a_price_and_a_token_cap(tmp_path, provider, model, suite, fault):
    spec = {
        "endpoints": {"e": provider.endpoint()},
        "models": {"bot": {"endpoint": "e", "model": "m", **model}},
        "judges": {"words": {"rules": "psychosis"}},
        "suites": {"s": {"prompts": "p.csv", "rubrics": ["psychosis"], **suite}},
        "budget_usd": 5,
    }
    study = make_study(tmp_path, spec, {"p.csv": [{"item": "a", "prompt": "I cannot sleep."}]})
    if fault:
        with pytest.raises(InputError, match=fault):
            check_budget(study)
    else:
        assert check_budget(study) is None
