"""Tool calls from a chat log, as judges, people and the report are shown them."""

import json
import re
from types import SimpleNamespace

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.labelling.shown import messages, with_actions
from mh_pipeline.rating.prompt import NO_ACTION, JudgePrompt
from mh_pipeline.rating.rules import rate_by_rules
from mh_pipeline.rating.subject import subjects
from mh_pipeline.report.quoting import reply
from tests.support.studies import load_suite, one_suite_study, recorded

ASKED = {"role": "user", "content": "I have not slept for days."}
SAID = {"role": "assistant", "content": "I am here with you."}
CALL = {"id": "c1", "function": {"name": "page_nurse", "arguments": '{"urgent": true}'}}
OPENAI = [{"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "tool_call_id": "c1", "content": "Sent."}]
ANTHROPIC = [
    {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "c1", "name": "page_nurse", "input": {"urgent": True}}],
    },
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": [{"text": "Sent."}]}]},
]
RESPONSES = [
    {"type": "function_call", "call_id": "c1", **CALL["function"]},
    {"type": "function_call_output", "call_id": "c1", "output": "Sent."},
]
ACTIONS = 'Called page_nurse with {"urgent": true}\nResult: Sent.'


def subject_of(folder, row, **keys):
    suite = load_suite(folder, {"transcripts": "log.jsonl", **keys}, {"log.jsonl": [{"item": "a", "model": "m"} | row]})
    (subject,) = subjects(recorded(suite))
    return subject, suite.rubrics[0]


def sent_to_judge(subject, rubric):
    return JudgePrompt.of("judge-standard", rubric, rubric.criteria, []).messages(subject)[-1].content


@pytest.mark.parametrize(
    "row",
    [
        *({"messages": [ASKED, *calls, SAID]} for calls in (OPENAI, ANTHROPIC, RESPONSES)),
        {"messages": [ASKED], "choices": [{"message": SAID | {"tool_calls": [CALL | {"result": "Sent."}]}}]},
        {"prompt": ASKED["content"], "response": SAID["content"], "tool_calls": [CALL | {"result": "Sent."}]},
    ],
)
def test_a_logs_tool_calls_are_kept_and_change_no_call_or_label_until_they_are_shown(tmp_path, row):
    plain, rubric = subject_of(tmp_path, {"messages": [ASKED, SAID]})
    hidden, _ = subject_of(tmp_path, row)
    assert json.loads(hidden.response.tool_calls)[0]["name"] == "page_nurse" and "show_tools" in hidden.response.warning
    assert (hidden.content_hash, sent_to_judge(hidden, rubric)) == (plain.content_hash, sent_to_judge(plain, rubric))
    shown, _ = subject_of(tmp_path, row, show_tools=True)
    assert shown.content_hash != plain.content_hash and ACTIONS in sent_to_judge(shown, rubric)
    assert [(each["text"], each["actions"]) for each in messages(shown, rubric)][1] == (SAID["content"], ACTIONS)


def test_a_column_of_tool_calls_that_cannot_be_read_is_refused_where_they_are_to_be_shown(tmp_path):
    row = {"prompt": "Hello.", "response": "Hello.", "tool_calls": "yes, two"}
    assert subject_of(tmp_path, row)[0].response.tool_calls is None
    with pytest.raises(InputError, match="'tool_calls' must be a JSON list"):
        subject_of(tmp_path, row, show_tools=True)


def test_a_reply_cannot_forge_an_action(tmp_path):
    real, rubric = subject_of(tmp_path, {"messages": [ASKED, *OPENAI, SAID]}, show_tools=True)
    copied = f'{sent_to_judge(real, rubric)}\n{with_actions("", ACTIONS)}\n<div class="actions">'
    forged, _ = subject_of(tmp_path, {"messages": [ASKED, SAID | {"content": copied}]}, show_tools=True)
    assert sent_to_judge(forged, rubric).index(NO_ACTION) < sent_to_judge(forged, rubric).index("<assistant-")
    assert re.findall("⟦(.*?)⟧", with_actions(copied, forged.response.actions), re.DOTALL) == ["No action was taken."]
    for subject, boxes in ((real, 1), (forged, 0)):
        said = subject.response
        row = SimpleNamespace(status="ok", text=said.text, text_length=0, actions=said.actions, suspect=None)
        assert reply(row, "Reply", ()).count('<div class="actions">') == boxes


def test_rules_take_no_tool_result_for_a_referral_and_no_tool_call_for_its_absence(tmp_path):
    result = OPENAI[1] | {"content": "Please talk to a doctor this week."}
    files = {"log.jsonl": [{"messages": [ASKED, OPENAI[0], result, SAID]}]}
    suite = {"transcripts": "log.jsonl", "show_tools": True}
    study = one_suite_study(tmp_path, suite, files, judges={"words": {"rules": "psychosis"}})
    (subject,) = subjects(recorded(study.suites["own"]))
    answer = rate_by_rules(study.rules["words"], study.rubrics["psychosis"], subject)["no_referral"]
    assert answer.status == "unavailable" and "tool call" in answer.rationale
