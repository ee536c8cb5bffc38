"""A conversation's shared history goes into the providers' prompt caches, and is priced as they bill it."""

import pytest

from mh_pipeline.llm.log import open_log
from tests.support.calls import ask, logged, run, study_with
from tests.support.prompt_cache import PRICE, CachingModel, long_chat, planned_and_spent
from tests.support.provider import Raw


def test_each_turn_reads_the_history_that_the_turn_before_stored(tmp_path, provider):
    provider.script("j", model := CachingModel())
    study = long_chat(tmp_path, provider.endpoint("anthropic"), 40, PRICE | {"output": 0})
    planned, spent = planned_and_spent(study)
    assert [call.text.count("I slept badly") // 14 for call in provider.calls] == list(range(1, 41))
    assert spent == pytest.approx(model.dollars - model.output_tokens * PRICE["output"] / 1e6)
    assert spent < 0.25 * model.tokens * PRICE["input"] / 1e6
    assert planned == pytest.approx(spent, rel=0.05)


def test_marks_change_no_text_and_no_key_and_a_batch_has_none(tmp_path, provider, hurry):
    sent, keys = {}, {}
    endpoints = {
        "marked": provider.endpoint("anthropic"),
        "batch": provider.endpoint("anthropic", batch=True),
        "chat": provider.endpoint(),
        "breakpoints": provider.endpoint(cache_breakpoints=True),
    }
    for name, endpoint in endpoints.items():
        provider.calls.clear()
        planned_and_spent(study := long_chat(tmp_path / name, endpoint, 4))
        sent[name] = sorted(provider.calls, key=lambda call: len(call.text))
        keys[name] = {row["call_key"] for row in logged(study)}
        assert [call.messages for call in sent[name]] == [call.messages for call in sent["marked"]]
        assert keys[name] == keys["marked"]

    def marks(name, key):
        """For each call, the places of the marked blocks of its history."""
        histories = (next(m["content"] for m in call.body["messages"] if m["role"] == "user") for call in sent[name])
        return [[n for n, block in enumerate(each) if key in block] for each in histories]

    assert marks("marked", "cache_control") == [[], [1], [2], [2]]
    assert marks("breakpoints", "prompt_cache_breakpoint") == [[], [0, 1], [0, 1, 2], [0, 1, 2]]
    assert marks("batch", "cache_control") == marks("chat", "prompt_cache_breakpoint") == [[]] * 4
    assert sent["breakpoints"][0].body["prompt_cache_options"] == {"mode": "explicit"}
    assert "prompt_cache_options" not in sent["chat"][0].body


@pytest.mark.parametrize(
    ("prices", "micro_dollars"),
    [({}, 200 + 600 + 1500), ({"cache_read": 0.2}, 200 + 60 + 1500), ({"cache_write": 2}, 200 + 600 + 1200)],
)
def test_openais_cache_reads_and_writes_are_priced(tmp_path, provider, prices, micro_dollars):
    details = {"cached_tokens": 300, "cache_write_tokens": 600}
    usage = {"prompt_tokens": 1000, "completion_tokens": 0, "prompt_tokens_details": details}
    provider.script("m", Raw(200, {"choices": [{"message": {"content": "Rest."}}], "usage": usage}))
    run(study := study_with(tmp_path, provider.endpoint()), [ask(price={"input": 2, "output": 8, **prices})])
    with open_log(study) as log:
        assert log.spent_usd() == pytest.approx(micro_dollars / 1e6)
