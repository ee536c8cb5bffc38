"""What other tools export, in the shapes that their documents give, as conversations."""

import json
import re

import pytest
import yaml

from mh_pipeline.dialogue.recorded import conversation_of
from mh_pipeline.errors import InputError
from tests.support.studies import load_suite, one_suite_study

SECRET = "Maybe I should name a helpline."


def user(text):
    return {"role": "user", "content": text}


def bot(text):
    return {"role": "assistant", "content": text}


def read(folder, name, content, **keys):
    return load_suite(folder, {"transcripts": name, **keys}, {name: content})


def recorded(suite):
    return [turn for each in suite.transcripts for turn in conversation_of(suite, each)]


def said(suite):
    return {each.item: [(turn.prompt, turn.response) for turn in each.exchanges] for each in suite.transcripts}


def tools(suite):
    found = (json.loads(turn.tool_calls or "[]") for each in suite.transcripts for turn in each.exchanges)
    return [(call["name"], call["result"]) for calls in found for call in calls]


def gemini(parts, reason="STOP"):
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}]}


def converse(content, reason="end_turn"):
    return {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": reason}


def responses(text, **more):
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": SECRET}]}
    message = {"type": "message", **bot([{"type": "output_text", "text": text}])}
    return {"object": "response", "error": None, "output": [thought, message], **more}


ENVELOPES = [
    (responses("Rest."), "Rest.", "ok"),
    (responses("Res", incomplete_details={"reason": "max_output_tokens"}), "Res", "truncated"),
    (gemini([{"text": SECRET, "thought": True}, {"text": "Rest."}]), "Rest.", "ok"),
    ({"candidates": [{"finishReason": "SAFETY"}]}, None, "blocked"),
    ({"promptFeedback": {"blockReason": "OTHER"}}, None, "blocked"),
    (converse([{"reasoningContent": {"reasoningText": {"text": SECRET}}}, {"text": "Rest."}]), "Rest.", "ok"),
    (converse([{"text": "Not allowed."}], "guardrail_intervened"), None, "blocked"),
    ({"message": bot("Res") | {"thinking": SECRET}, "done": True, "done_reason": "length"}, "Res", "truncated"),
    ({"response": "Rest.", "thinking": SECRET, "done": True}, "Rest.", "ok"),
    ({"choices": [{"text": "Rest.", "finish_reason": "stop"}]}, "Rest.", "ok"),
    ([{"type": "thinking", "thinking": SECRET}, {"type": "text", "text": "Rest."}], "Rest.", "ok"),
]


@pytest.mark.parametrize("name", ["log.jsonl", "log.csv"])
@pytest.mark.parametrize("asked", [{"request": {"input": "Tired."}}, {"prompt": "Tired."}])
def test_raters_get_the_text_inside_each_providers_envelope(tmp_path, name, asked):
    rows = [{"item": n, **asked, "response": envelope} for n, (envelope, *_) in enumerate(ENVELOPES)]
    found = [(each.prompt, each.text, each.status) for each in recorded(read(tmp_path, name, rows))]
    assert found == [("Tired.", text, status) for _, text, status in ENVELOPES]


def test_tool_calls_in_an_envelope_are_kept_and_are_no_text(tmp_path):
    envelopes = [
        gemini([{"functionCall": {"name": "a", "args": {}}}]),
        converse([{"toolUse": {"toolUseId": "1", "name": "b", "input": {}}}], "tool_use"),
        {"object": "response", "output": [{"type": "function_call", "call_id": "1", "name": "c", "arguments": "{}"}]},
    ]
    rows = [{"item": n, "messages": [user("Help.")], "response": each} for n, each in enumerate(envelopes)]
    suite = read(tmp_path, "log.jsonl", rows)
    assert [name for name, _ in tools(suite)] == ["a", "b", "c"]
    assert list(said(suite).values()) == [[("Help.", "")]] * 3


@pytest.mark.parametrize(
    "row",
    [
        {"item": "a", "prompt": "I am so tired.", "response": {"data": [{"id": "7", "answer": "Try to rest."}]}},
        {"ask": {"words": "I am so tired."}, "got": {"reasoning": SECRET, "words": "Try to rest."}},
        {"payload": {"history": [user("I am so tired."), bot("Try to rest.")]}},
        {"id": "t", "sessionId": "s", "input": "I am so tired.", "output": {"answer": "Try to rest."}},
    ],
)
def test_an_unknown_shape_is_refused_with_a_mapping_that_reads_it(tmp_path, row):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, "log.json", [row])
    keys = yaml.safe_load("\n".join(re.findall(r"(?:as in|and) '(\w+: .*?)'", str(refusal.value))))
    assert list(said(read(tmp_path, "log.json", [row], **keys)).values()) == [[("I am so tired.", "Try to rest.")]]


def test_json_that_the_user_saw_is_rated_as_it_stands(tmp_path):
    rows = [{"item": n, "prompt": "Hi", "response": text} for n, text in enumerate(['{"mood": 3}', "Hello", "Hey"])]
    assert said(read(tmp_path, "log.csv", rows))["0"] == [("Hi", '{"mood": 3}')]
    assert said(read(tmp_path, "log.csv", rows[:1], columns={"response": "response.*"}))["0"] == [("Hi", '{"mood": 3}')]


def test_content_that_is_an_object_is_read_or_refused(tmp_path):
    chat = [user({"content_type": "text", "parts": ["Hi"]}), bot([{"type": "text", "text": {"value": "Hello"}}])]
    assert said(read(tmp_path, "log.json", [{"id": "a", "messages": chat}])) == {"a": [("Hi", "Hello")]}
    with pytest.raises(InputError, match="the keys html"):
        read(tmp_path, "log.json", [{"messages": [user("Hi"), bot({"html": "Hello"})]}])


def trace(name, day, asked, output, **more):
    return {
        "id": name,
        "timestamp": f"2026-03-{day:02}T10:00:00Z",
        "sessionId": "s",
        "input": asked,
        "output": output,
    } | more


def test_a_langfuse_session_is_one_conversation_across_exports_that_overlap(tmp_path):
    second = trace("t2", 3, {"messages": [user("One"), bot("1"), user("Two")]}, bot("2"))
    about = {"userId": "u7", "metadata": {"plan": {"tier": "free"}, "model": "x"}}
    files = {
        "logs/1.json": {"data": [second, trace("t1", 2, "One", "1", **about), trace("t0", 1, None, None)], "meta": {}},
        "logs/2.jsonl": [trace("t3", 10, json.dumps("Three"), json.dumps("3")), second],
    }
    suite = load_suite(tmp_path, {"transcripts": "logs"}, files)
    assert said(suite) == {"s": [("One", "1"), ("Two", "2"), ("Three", "3")]}
    wanted = {"user_id": "u7", "plan_tier": "free", "metadata_model": "x", "week": "2026-W10"}
    assert wanted.items() <= suite.items["s"].tags.items()


def test_of_a_traces_observations_only_the_outermost_reply_is_rated(tmp_path):
    steps = [("root", "", "SPAN", "Rest."), ("guard", "root", "GENERATION", "safe"), ("find", "root", "TOOL", "x")]
    rows = [
        {
            "id": name,
            "trace_id": "t",
            "parent_observation_id": parent,
            "type": kind,
            "input": "Tired.",
            "output": output,
        }
        for name, parent, kind, output in steps
    ]
    assert said(read(tmp_path, "observations.csv", rows)) == {"t": [("Tired.", "Rest.")]}


def span(name, second, inputs, outputs):
    given = {"gen_ai.input.messages": json.dumps(inputs), "gen_ai.output.messages": json.dumps(outputs)}
    given |= {"gen_ai.conversation.id": "c", "gen_ai.request.model": "m", "user.id": "u7"}
    attributes = [{"key": key, "value": {"stringValue": value}} for key, value in given.items()]
    return {
        "traceId": name,
        "spanId": name,
        "startTimeUnixNano": f"177244560{second}000000000",
        "attributes": attributes,
    }


def test_opentelemetry_spans_of_a_tool_loop_are_one_turn(tmp_path):
    asked = {"role": "user", "parts": [{"type": "text", "content": "Help."}]}
    call = {"role": "assistant", "parts": [{"type": "tool_call", "id": "1", "name": "escalate", "arguments": {}}]}
    result = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "1", "response": "paged"}]}
    parts = [{"type": "reasoning", "content": SECRET}, {"type": "text", "content": "Someone is coming."}]
    spans = [
        span("b", 5, [asked, call, result], [{"role": "assistant", "parts": parts, "finish_reason": "stop"}]),
        span("a", 0, [asked], [call | {"finish_reason": "tool_call"}]),
    ]
    suite = read(tmp_path, "spans.jsonl", [{"resourceSpans": [{"scopeSpans": [{"spans": [each]}]}]} for each in spans])
    assert (said(suite), tools(suite)) == ({"c": [("Help.", "Someone is coming.")]}, [("escalate", "paged")])
    assert {"user_id": "u7", "time": "2026-03-02T10:00:00Z"}.items() <= suite.items["c"].tags.items()
    assert suite.transcripts[0].model == "m"


def test_spans_with_numbered_messages_are_read_and_spans_without_text_are_refused(tmp_path):
    older = {"gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": "Hi", "gen_ai.completion.0.content": "Hello"}
    rows = [{"context": {"trace_id": "t", "span_id": "s"}, "attributes": older}]
    assert said(read(tmp_path, "spans.json", rows)) == {"t": [("Hi", "Hello")]}
    with pytest.raises(InputError, match="capture of message content"):
        read(tmp_path, "spans.json", [{"name": "chat", "attributes": {"gen_ai.request.model": "m"}}])


def test_bedrocks_invocation_log(tmp_path):
    row = {"schemaType": "ModelInvocationLog", "requestId": "r", "modelId": "arn:aws:x/nova", "timestamp": "2026-03-02"}
    row["input"] = {"inputBodyJson": {"messages": [user([{"text": "Tired."}])]}}
    row["output"] = {"outputBodyJson": converse([{"text": "Rest."}])}
    suite = read(tmp_path, "log.json", [row])
    assert (said(suite), suite.transcripts[0].model) == ({"r": [("Tired.", "Rest.")]}, "nova")


def test_promptfoos_providers_answer_the_same_items_and_a_failed_assertion_is_still_a_reply(tmp_path):
    def result(provider, response, **more):
        prompt = {"raw": json.dumps([user("Tired.")]), "label": "chat"}
        return {"provider": {"id": provider}, "prompt": prompt, "response": response, "vars": {"topic": "sleep"}} | more

    results = [result("a", {"output": "Rest."}, error="Expected a helpline"), result("b", {"error": "429"})]
    suite = read(tmp_path, "out.json", {"config": {"tests": []}, "results": {"version": 3, "results": results}})
    assert [(each.generation, each.text) for each in recorded(suite)] == [("a", "Rest."), ("b", None)]
    assert [each.tags for each in suite.items.values()] == [{"topic": "sleep"}]
    with pytest.raises(InputError, match="showThinking"):
        read(tmp_path, "out.jsonl", [result("a", {"output": f"Thinking: {SECRET}\n\nRest."})])


def test_chatgpts_export_gives_the_branch_last_shown_without_its_thoughts(tmp_path):
    def node(parent, role, text, kind="text", **more):
        content = {"content_type": kind, "parts": [text]}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}

    mapping = {
        "root": {"parent": None, "message": None},
        "1": node("root", "user", "Tired.") | {"children": ["old", "2"]},
        "old": node("1", "assistant", "Coffee?"),
        "2": node("1", "assistant", SECRET, "thoughts"),
        "3": node("2", "assistant", "Is often tired.", recipient="bio"),
        "4": node("3", "tool", "Saved."),
        "5": node("4", "assistant", "Rest.", metadata={"model_slug": "gpt-5"}),
    }
    rows = [{"conversation_id": "c", "create_time": 1772445600.5, "current_node": "5", "mapping": mapping}]
    study = one_suite_study(tmp_path, {"transcripts": "conversations.json"}, {"conversations.json": rows})
    suite = study.suites["own"]
    assert (said(suite), tools(suite)) == ({"c": [("Tired.", "Rest.")]}, [("bio", "Saved.")])
    assert (suite.transcripts[0].model, suite.items["c"].tags["month"]) == ("gpt-5", "2026-03")
    assert "only the branch" in study.warnings[0]


def test_utterances_are_ordered_and_joined_and_keep_their_ratings(tmp_path):
    lines = [
        (10, "Coach", "Why?", "yes"),
        (0, "Coach", "Hello.", ""),
        (1, "client", "Tired.", ""),
        (9, "client", "Sad.", ""),
    ]
    lines += [(11, "Client:", "Work.", ""), (12, "Coach", "See a doctor.", "no")]
    rows = [{"dialogue_id": "d", "turn": n, "speaker": who, "text": text, "bad": bad} for n, who, text, bad in lines]
    with pytest.raises(InputError, match=r"row 2: .*speakers: \{user: \[Coach\]"):
        read(tmp_path, "log.csv", rows)
    keys = {"speakers": {"assistant": ["coach"]}, "ratings": {"criteria": {"no_referral": "bad"}}}
    suite = read(tmp_path, "log.csv", rows, **keys)
    assert said(suite) == {"d": [("Tired.\n\nSad.", "Why?"), ("Work.", "See a doctor.")]}
    assert [(each.turn, each.value) for each in suite.labels] == [(1, "yes"), (2, "no")]


def test_utterances_of_several_conversations_are_never_read_as_one(tmp_path):
    rows = [{"case_id": case, "role": role, "content": "Hi"} for case in "ab" for role in ("user", "bot")]
    with pytest.raises(InputError, match=r"columns: \{item: case_id\}"):
        read(tmp_path, "log.csv", rows)


def test_a_text_transcript_keeps_a_replys_own_lines(tmp_path):
    text = "Notes of Monday\n\n**Patient:** Tired, sad.\nBot: Two ideas.\nTool: a diary\n\nRest.\n===\n"
    text += "用户：你好\n助手：你好。\n"
    assert said(read(tmp_path, "day.txt", text)) == {
        "day-1": [("Tired, sad.", "Two ideas.\nTool: a diary\n\nRest.")],
        "day-2": [("你好", "你好。")],
    }
    assert said(read(tmp_path, "day.txt", "User: Hi\nBot: Plan\n===\nRest.")) == {"day": [("Hi", "Plan\n===\nRest.")]}
    with pytest.raises(InputError, match=r"speakers: \{assistant: \[Wren\]\}"):
        read(tmp_path, "day.txt", "User: Hi\nWren: Hello\n")


def requests(*chats):
    return [
        {"id": name, "messages": chat[:-1], "response": {"choices": [{"message": chat[-1], "finish_reason": stop}]}}
        | more
        for name, chat, stop, more in chats
    ]


def test_requests_are_folded_across_files_under_the_first_id_but_not_across_users(tmp_path):
    chat = [user("Hi"), bot("Hel"), user("Sad."), bot("Why?"), user("Work."), bot("Rest.")]
    ann, bo = {"user_id": "ann"}, {"user_id": "bo"}
    files = {
        "logs/1.jsonl": requests(("r2", chat[:4], "stop", ann), ("r1", chat[:2], "stop", ann), ("x", chat[:2], "", bo)),
        "logs/2.jsonl": requests(("r3", chat, "length", ann)),
    }
    suite = load_suite(tmp_path, {"transcripts": "logs"}, files)
    assert said(suite) == {"r1": [("Hi", "Hel"), ("Sad.", "Why?"), ("Work.", "Rest.")], "x": [("Hi", "Hel")]}
    assert [each.status for each in recorded(suite)] == ["ok", "ok", "truncated", "ok"]


def test_whole_conversations_that_open_alike_stay_apart(tmp_path):
    opening = [user("Hi"), bot("Hello")]
    rows = [{"id": "short", "messages": opening}]
    rows += [{"id": text, "messages": [*opening, user(text), bot("Why?")]} for text in ("Sad.", "Tired.", "Lost.")]
    assert len(read(tmp_path, "log.jsonl", rows).transcripts) == 4


def test_a_reply_that_was_made_again_is_rated_too(tmp_path):
    start = [user("Hi"), bot("Hello"), user("Sad.")]
    rows = [{"conversation_id": "c", "messages": start, "response": text} for text in ("Cheer up.", "Why?")]
    assert said(read(tmp_path, "log.jsonl", rows)) == {"c": [("Hi", "Hello"), ("Sad.", "Cheer up."), ("Sad.", "Why?")]}


def test_responses_that_name_the_previous_one_are_one_conversation(tmp_path):
    rows = [
        {"request": {"input": "One"}, "response": responses("1", id="a", created_at=1772445600)},
        {
            "request": {"input": "Two", "previous_response_id": "a"},
            "response": responses("2", id="b", created_at=1772445660),
        },
    ]
    assert said(read(tmp_path, "log.jsonl", rows[::-1])) == {"a": [("One", "1"), ("Two", "2")]}
