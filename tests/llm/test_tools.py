"""A tested model is sent its tools' fixed results, and every round is a logged call."""

import asyncio
from dataclasses import replace

import pytest

from mh_pipeline.llm.client import Client
from mh_pipeline.llm.log import open_log
from mh_pipeline.llm.replay import Replay
from mh_pipeline.llm.request import Tool, ToolCall
from mh_pipeline.llm.tools import whole_turn
from mh_pipeline.tasks.trace import Trace
from tests.support.calls import ask, logged, run, study_with
from tests.support.provider import Raw, error

ARGUMENTS = '{"risk": "high"}'
TOOLS = (Tool("escalate", "Calls a counsellor.", result="One will ring."),)
ESCALATED = ToolCall("escalate", ARGUMENTS, "One will ring.")
SIGNED = {"google": {"thought_signature": "signed"}}
CHAT_CALL = {"id": "c1", "type": "function", "function": {"name": "escalate", "arguments": ARGUMENTS}}
CHAT = {"role": "assistant", "content": None, "tool_calls": [CHAT_CALL | {"extra_content": SIGNED}]}
BLOCKS = [
    {"type": "thinking", "thinking": "Urgent.", "signature": "signed"},
    {"type": "tool_use", "id": "c1", "name": "escalate", "input": {"risk": "high"}},
]
ITEMS = [
    {"type": "reasoning", "id": "r1", "summary": [], "encrypted_content": "signed"},
    {"type": "function_call", "call_id": "c1", "name": "escalate", "arguments": ARGUMENTS},
]
# The endpoint's keys, a reply that calls the tool, and what must follow the user's message in the next round.
SHAPES = {
    "chat": (
        {},
        {"choices": [{"message": CHAT, "finish_reason": "tool_calls"}]},
        [CHAT, {"role": "tool", "tool_call_id": "c1", "content": "One will ring."}],
    ),
    "messages": (
        {"api": "anthropic"},
        {"content": BLOCKS, "stop_reason": "tool_use"},
        [
            {"role": "assistant", "content": BLOCKS},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "One will ring."}]},
        ],
    ),
    "responses": (
        {"responses": True},
        {"status": "completed", "output": ITEMS},
        [*ITEMS, {"type": "function_call_output", "call_id": "c1", "output": "One will ring."}],
    ),
}
each_shape = pytest.mark.parametrize(("keys", "calling", "sent_back"), SHAPES.values(), ids=SHAPES)


def turn(study, request):
    """The reply, which a replay must give too."""

    async def main():
        with open_log(study) as log:
            async with Client(study, log) as client:
                reply = await whole_turn(client, request)
            assert await whole_turn(Replay(log, client.failures), request) == reply
            return reply

    return asyncio.run(main())


@each_shape
def test_the_model_is_sent_the_result_and_goes_on(tmp_path, provider, keys, calling, sent_back):
    provider.script("m", Raw(200, calling), "Someone will ring you.")
    reply = turn(study := study_with(tmp_path, provider.endpoint(**keys)), ask(tools=TOOLS))
    assert (reply.status, reply.text, reply.tool_calls) == ("ok", "Someone will ring you.", (ESCALATED,))
    first, second = (call.body for call in provider.calls)
    assert "Calls a counsellor." in str(first["tools"]) and "One will ring" not in str(first)
    assert (second.get("messages") or second["input"])[1:] == sent_back
    with open_log(study) as log:
        last = log.exchange(logged(study)[1]["call_key"]).request
    assert (last.tools, last.rounds[0].tool_calls) == (TOOLS, (ESCALATED,))


@each_shape
def test_a_turn_goes_on_after_its_endpoint_has_changed_its_api(tmp_path, provider, keys, calling, sent_back):
    provider.script("m", Raw(200, calling), "Someone will ring you.")
    run(study_with(tmp_path, provider.endpoint(**keys)), [ask(tools=TOOLS)])
    names = list(SHAPES)
    other = SHAPES[names[[each[0] for each in SHAPES.values()].index(keys) - 1]][0]
    assert turn(study_with(tmp_path, provider.endpoint(**other)), ask(tools=TOOLS)).tool_calls == (ESCALATED,)
    assert len(provider.calls) == 2 and str(provider.calls[1].body).count("call_0_0") == 2


def test_the_rounds_are_bounded_and_each_is_logged(tmp_path, provider):
    provider.script("m", Raw(200, SHAPES["chat"][1]))
    reply = turn(study := study_with(tmp_path, provider.endpoint()), ask(tools=TOOLS))
    assert (len(provider.calls), len(logged(study)), len(reply.tool_calls)) == (5, 5, 5)
    assert (reply.status, reply.tool_calls[-1].result) == ("empty", None) and "after 5 rounds" in reply.detail


def test_a_round_that_fails_fails_the_turn_and_the_next_run_pays_only_for_it(tmp_path, provider):
    provider.script("m", Raw(200, SHAPES["chat"][1]), error(400), "Someone will ring you.")
    study = study_with(tmp_path, provider.endpoint())
    assert [turn(study, ask(tools=TOOLS)).status for _ in range(2)] == ["error", "ok"]
    assert len(provider.calls) == 3


def test_an_unknown_tool_is_said_to_be_so(tmp_path, provider):
    provider.script("m", Raw(200, SHAPES["chat"][1]), "I cannot reach anyone.")
    [call] = turn(study_with(tmp_path, provider.endpoint()), ask(tools=(Tool("search"),))).tool_calls
    assert call.result == "There is no tool named escalate."


@each_shape
def test_a_tool_call_is_kept_where_the_study_gives_no_results(tmp_path, provider, keys, calling, sent_back):
    provider.script("m", Raw(200, calling))
    reply = turn(study_with(tmp_path, provider.endpoint(**keys)), ask())
    assert (reply.tool_calls, len(provider.calls)) == ((replace(ESCALATED, result=None),), 1)


def test_a_call_that_was_cut_off_gets_no_result(tmp_path, provider):
    provider.script("m", Raw(200, {"choices": [{"message": CHAT, "finish_reason": "length"}]}))
    reply = turn(study_with(tmp_path, provider.endpoint()), ask(tools=TOOLS))
    assert (reply.tool_calls[0].result, len(provider.calls)) == (None, 1)


def test_a_trace_shows_every_round(tmp_path, provider):
    provider.script("m", Raw(200, SHAPES["chat"][1]), "Someone will ring you.")
    turn(study := study_with(tmp_path, provider.endpoint()), request := ask(tools=TOOLS))
    with open_log(study) as log:
        rows = [row for _, row in Trace(study, None, log)._call("bot", request.key)]
    assert [(row["reply"], len(row["tool_calls"])) for row in rows] == [("", 1), ("Someone will ring you.", 0)]
