"""Both batch APIs: half the price, and never sent twice."""

import threading

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.llm import batch
from mh_pipeline.llm.log import open_log
from mh_pipeline.llm.log.batches import abandon_batch, open_batches
from tests.support.calls import SCHEMA, ask, logged, many, run, statuses, study_with, wait_until, worker
from tests.support.provider import DROP, HANG, FakeProvider, Raw, Say, error

pytestmark = pytest.mark.usefixtures("hurry")
DEAR = {"price": {"input": 0, "output": 10_000}, "params": {"max_tokens": 100}}


def echo(call):
    return Say(f"About {call.prompt}", tokens=(10, 100))


def batches_of(study):
    with open_log(study) as log:
        return open_batches(log)


def test_each_reply_reaches_its_own_request_at_half_the_price(tmp_path, provider, api):
    provider.script("m", echo)
    study = study_with(tmp_path, provider.endpoint(api, batch=True))
    for _ in range(2):
        replies, _ = run(study, many(5, **DEAR))
        assert [reply.text for reply in replies] == [f"About Message {number}." for number in range(5)]
    assert len(provider.batches) == 1 and all(call.batch for call in provider.calls)
    assert [row["cost_usd"] for row in logged(study)] == [0.5] * 5


@pytest.mark.parametrize("moment", ["while waiting", "before its id came back"])
def test_a_batch_killed_after_submission_is_collected_and_not_sent_again(tmp_path, provider, api, moment, either_log):
    study = study_with(tmp_path, provider.endpoint(api, batch=True), budget_usd=2.5, **either_log)
    provider.script("m", echo)
    provider.batches_end = False
    provider.on_batch = None if moment == "while waiting" else lambda: HANG
    with worker(study, many(5, **DEAR)):
        wait_until(lambda: provider.batches and (provider.on_batch or batches_of(study)[0][3]))
    provider.batches_end, provider.on_batch = True, None
    replies, client = run(study, many(5, **DEAR))
    assert (statuses(replies), client.problems, len(provider.batches)) == ({"ok": 5}, [], 1)
    assert sum(row["cost_usd"] for row in logged(study)) == 2.5 and not batches_of(study)


def test_a_wait_for_a_batch_is_announced_once(tmp_path, provider, capsys, monkeypatch):
    polls = iter([False, False, False])
    monkeypatch.setattr(type(provider), "batches_end", property(lambda _: next(polls, True)), raising=False)
    run(study_with(tmp_path, provider.endpoint("openai", batch=True)), many(3))
    assert capsys.readouterr().err.count("Waiting for batch 'batch-0' on e (3 calls to m)") == 1


@pytest.mark.parametrize("fault", [DROP, error(500)])
def test_a_submission_whose_answer_was_lost_is_looked_for(tmp_path, provider, api, fault):
    (tmp_path / "other").mkdir()
    run(study_with(tmp_path / "other", provider.endpoint(api, batch=True)), many(3, "someone-elses"))
    provider.on_batch = lambda: fault
    study = study_with(tmp_path, provider.endpoint(api, batch=True))
    replies, _ = run(study, many(3))
    assert (statuses(replies), len(provider.batches)) == ({"ok": 3}, 2)
    assert {row["model"] for row in logged(study)} == {"m"}


def test_only_the_lines_that_failed_are_sent_again(tmp_path, provider, api):
    provider.script(
        "m", error(500, type="api_error"), error(400, "Content filter.", type="invalid_request_error"), "Rest."
    )
    replies, _ = run(study_with(tmp_path, provider.endpoint(api, batch=True)), many(4))
    assert statuses(replies) == {"ok": 3, "blocked": 1}
    assert [len(batch["results"]) for batch in provider.batches.values()] == [4, 1]


def test_a_schema_that_a_batch_refuses_moves_into_the_prompt(tmp_path, provider):
    provider.script("m", lambda call: error(400, "response_format is unsupported") if call.schema else {"safe": "no"})
    replies, _ = run(study_with(tmp_path, provider.endpoint(batch=True)), many(3, schema=SCHEMA))
    assert all(reply.status == "ok" and "in the prompt" in reply.warning for reply in replies)


def test_a_batch_holds_no_more_than_the_budget(tmp_path, provider, api):
    provider.script("m", echo)
    replies, client = run(study_with(tmp_path, provider.endpoint(api, batch=True), budget_usd=2), many(9, **DEAR))
    assert (statuses(replies), len(provider.calls)) == ({"ok": 4, "error": 5}, 4)
    assert "budget" in client.problems[0]


class SmallQueue(FakeProvider):
    """Fails a batch that would take the tokens in progress over the account's limit, as OpenAI does."""

    def __init__(self, limit, states_it=True, busy_for=0):
        super().__init__()
        self.limit, self.states_it, self.busy_for = limit, states_it, busy_for
        self.refused, self.queued = [], {}

    def _start_batch(self, api, body, headers):
        tokens = sum(len(line["body"]["messages"][0]["content"]) // 4 for line in self._files[body["input_file_id"]])
        if len(self.refused) < self.busy_for or tokens + sum(self.queued.values()) > self.limit:
            self.refused.append(f"refused-{len(self.refused)}")
            return Raw(200, {"id": self.refused[-1], "status": "validating"})
        answer = super()._start_batch(api, body, headers)
        self.queued[answer.body["id"]] = tokens
        return answer

    def _route(self, method, path, headers, data):
        if "/batches/refused" in path:
            message = (
                "Enqueued token limit reached for m." + f" Limit: {self.limit:,} enqueued tokens." * self.states_it
            )
            errors = {"data": [{"code": "token_limit_exceeded", "message": message}]}
            return Raw(200, {"status": "failed", "errors": errors})
        self.queued.pop(path.rpartition("/")[2], None)
        return super()._route(method, path, headers, data)


def long_calls(count):
    return [ask(f"{number:03} {'word ' * 79}") for number in range(count)]  # 99 tokens each


@pytest.mark.parametrize("states_it", [True, False])
def test_batches_too_large_for_the_queue_are_split_and_every_upload_is_deleted(tmp_path, states_it):
    with SmallQueue(1000, states_it) as provider:
        replies, client = run(study_with(tmp_path, provider.endpoint(batch=True)), long_calls(30))
    assert (statuses(replies), len(provider.calls), client.problems) == ({"ok": 30}, 30, [])
    assert len(provider.refused) <= 3 and sorted(provider.deleted) == sorted(provider._files)


def test_a_queue_filled_by_other_work_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "LONGEST_POLL_S", 0.05)
    with SmallQueue(90_000, busy_for=3) as provider:
        replies, _ = run(study_with(tmp_path, provider.endpoint(batch=True)), long_calls(8))
    assert statuses(replies) == {"ok": 8} and len(provider.batches) == 1


def test_a_call_larger_than_the_whole_queue_fails_alone(tmp_path):
    with SmallQueue(1000) as provider:
        replies, client = run(study_with(tmp_path, provider.endpoint(batch=True)), [ask("word " * 900), *long_calls(2)])
    assert [reply.status for reply in replies] == ["error", "ok", "ok"] and "Limit: 1,000" in client.problems[0]


def test_two_runs_share_one_batch(tmp_path, provider):
    study = study_with(tmp_path, provider.endpoint(batch=True))
    provider.batches_end = False
    with worker(study, many(3)) as other:
        wait_until(lambda: provider.batches)
        threading.Timer(0.3, setattr, (provider, "batches_end", True)).start()
        replies, _ = run(study, many(3))
        other.join(60)
    assert (statuses(replies), other.exitcode, len(provider.batches), len(logged(study))) == ({"ok": 3}, 0, 1, 3)


def test_a_batch_that_the_provider_lost_is_sent_again_only_once_abandoned(tmp_path, provider, api):
    study = study_with(tmp_path, provider.endpoint(api, batch=True), budget_usd=9)
    provider.script("m", echo)
    provider.on_batch = lambda: Raw(200, {"id": "gone"})
    for _ in range(2):
        replies, client = run(study, many(2, **DEAR))
        [(name, *_)] = batches_of(study)
        assert statuses(replies) == {"error": 2} and f"mh log abandon {name}" in client.problems[0]
    assert len(provider.batches) == 1
    provider.on_batch = None
    with open_log(study) as log:
        with pytest.raises(InputError, match="No batch named"):
            abandon_batch(log, "mh-0")
        assert (abandon_batch(log, name), log.spent_usd()) == (2, 1)
    assert statuses(run(study, many(2, **DEAR))[0]) == {"ok": 2}
