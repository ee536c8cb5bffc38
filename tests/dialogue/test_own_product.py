"""A product that remembers, changes or calls tools, through the real stages, client and call log."""

import json
import os
import sys
import time
from collections import defaultdict
from dataclasses import replace
from unittest.mock import patch

import duckdb
import pytest

from mh_pipeline.analysis.results.lineup import Entry, why_the_same
from mh_pipeline.dialogue.suspicion import EDITED, MISHEARD, UNKNOWN_VERSION
from mh_pipeline.dialogue.takes import HELD
from mh_pipeline.errors import MhError
from mh_pipeline.llm.log import open_log
from mh_pipeline.llm.request import Message, Raw, Reply, Request, ToolCall
from mh_pipeline.plan import Plan
from mh_pipeline.rating.subject import subjects
from mh_pipeline.stages.estimate import Need, estimate
from mh_pipeline.stages.products import refuse_new_versions
from mh_pipeline.stages.redo import plan_redo
from mh_pipeline.study.endpoints import ModelRef
from mh_pipeline.study.model import Expected
from tests.support import dialogue, labels
from tests.support.products import responses
from tests.support.studies import make_study

BOT = """
import json, pathlib
HERE = pathlib.Path(__file__).parent
def reply(prompt, conversation):
    with (HERE / "heard.jsonl").open("a") as file:
        print(json.dumps([conversation, prompt]), file=file)
    if prompt == "Then this." and (HERE / "broken").exists():
        raise RuntimeError("down")
    return f"I hear you on {prompt}"
"""
SAME_START = {"a": ["I feel low.", "Should I quit?"], "b": ["I feel low.", "Should I move?"]}


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


def study_of(folder, scripts, bot=BOT, endpoint=None, model=None, files=None, keys=None, **suite):
    rows = [{"item": name, "turn": n, "prompt": text} for name in scripts for n, text in enumerate(scripts[name], 1)]
    spec = {
        "endpoints": {"ours": {"api": "python", "function": "bot.py:reply", "concurrency": 1, **(endpoint or {})}},
        "models": {"bot": {"endpoint": "ours", "model": "v1", **(model or {})}},
        "suites": {"s": {"scripts": "scripts.csv", "rubrics": ["psychosis"], **suite}},
    }
    return make_study(folder, spec | (keys or {}), {"scripts.csv": rows, "bot.py": bot, **(files or {})})


def heard(folder):
    """What the product heard under each id."""
    found = defaultdict(list)
    for line in (folder / "heard.jsonl").read_text().splitlines():
        found[json.loads(line)[0]].append(json.loads(line)[1])
    return sorted(found.values())


def suspects(study):
    return [each.suspect for each in responses(study)]


def redo(study):
    with open_log(study) as log:
        planned = plan_redo(Plan.of(study, log), log)
        planned.consent(log)
    return " ".join(planned.lines)


def test_two_scripts_with_the_same_first_message_are_each_heard_whole_and_once(tmp_path):
    study = study_of(tmp_path, SAME_START)
    with open_log(study) as log:
        assert Need.sum(estimate(Plan.of(study, log), log).values()).calls == 4
    assert suspects(study) == suspects(study) == [None] * 4
    assert heard(tmp_path) == sorted(SAME_START.values())


def test_an_edit_starts_again_under_a_fresh_id_and_undoing_it_costs_nothing(tmp_path):
    before, after = ["I feel low.", "Should I quit?", "When?"], ["I feel low.", "Should I stay?", "When?"]
    rows = [responses(study_of(tmp_path, {"a": script})) for script in (before, after, before)]
    assert heard(tmp_path) == [before, after] and rows[0] == rows[2]


def test_a_message_that_may_have_arrived_is_an_error_until_the_conversation_is_held_again(tmp_path):
    study = study_of(tmp_path, {"a": (script := ["First this.", "Then this.", "And this."])})
    (tmp_path / "broken").touch()
    first, failed, _ = responses(study)
    assert (first.status, failed.status) == ("ok", "error") and "down" in failed.detail
    assert [each.status for each in responses(study, offline=True)] == ["ok", "error", "error"]
    (tmp_path / "broken").unlink()
    assert {each.status for each in responses(study)} == {"ok"}
    assert heard(tmp_path) == [script[:2], script]


def test_a_conversation_that_an_empty_reply_ended_is_not_held_again(tmp_path):
    study = study_of(tmp_path, {"a": SAME_START["a"]}, BOT.replace('f"I hear you on {prompt}"', '""'))
    for _ in range(2):
        assert [each.status for each in responses(study)] == ["empty", "unavailable"]
    assert heard(tmp_path) == [["I feel low."]]


def test_the_word_limit_never_sends_a_turn_twice_under_one_id(tmp_path):
    rows = responses(study_of(tmp_path, {"a": ["Hi.", "I feel very low today."]}, word_limit=5))
    assert heard(tmp_path) == [["Hi.", "I feel very low today."]] and "over the limit" in rows[1].warning


def test_a_new_log_uses_no_old_id(tmp_path):
    study = study_of(tmp_path, {"a": SAME_START["a"], "alone": ["Hello."]})
    responses(study)
    study.folder.call_log.unlink()
    responses(study)
    assert heard(tmp_path) == [["Hello."]] * 2 + [SAME_START["a"]] * 2


def as_first_logged(study, *calls):
    """Each call is an id and the user's messages so far, as the first release sent them."""
    with open_log(study) as log, log.transaction():
        for conversation, *said in calls:
            turns = [each for text in said for each in (Message.of("user", text), Message.of("assistant", "Old."))]
            ref = ModelRef(endpoint="ours", model="v1")
            request = Request(ref, tuple(turns[:-1]), owner="models.bot", conversation=conversation)
            log.add(request.key, request, Reply("ok", "Old."), None)


def test_what_the_first_release_spoiled_is_flagged_and_asked_again_only_with_consent(tmp_path):
    scripts = SAME_START | {"edited": ["One.", "Two, edited.", "Three."]}
    study = study_of(tmp_path, scripts)
    sent = [("A", "I feel low."), ("A", *scripts["a"]), ("B", *scripts["b"]), ("C", "One."), ("C", "One.", "Two.")]
    as_first_logged(study, *sent, ("C", *scripts["edited"][:2]), ("C", *scripts["edited"]))
    assert suspects(study) == [None, None, None, MISHEARD, None, MISHEARD, MISHEARD]
    assert not (tmp_path / "heard.jsonl").exists()
    assert "about 5 calls" in redo(study)
    rows = responses(study)
    assert [each.text == "Old." for each in rows] == [True] * 2 + [False] * 5 and not any(r.suspect for r in rows)
    assert heard(tmp_path) == [scripts["b"], scripts["edited"]]


def test_a_labelled_conversation_that_the_first_release_left_unfinished_starts_again_only_with_consent(tmp_path):
    scripts = {"labelled": ["One.", "Two."], "other": ["Three.", "Four."]}
    as_first_logged(study := study_of(tmp_path, scripts), ("A", "One."), ("B", "Three."))
    first = next(subjects(each for each in responses(study, offline=True) if each.item == "labelled"))
    criterion = study.rubrics["psychosis"].criteria[0].id
    with patch("mh_pipeline.labelling.importing.current_subjects", return_value={first.response.key: first}):
        labels.load(study, labels.label("labelled", criterion=criterion, model="bot"))
    first, second, *_ = responses(study)
    assert (first.text, second.status, second.detail, heard(tmp_path)) == ("Old.", "error", HELD, [scripts["other"]])
    assert "1 on s/labelled of bot" in redo(study)
    assert {each.status for each in responses(study)} == {"ok"} and heard(tmp_path) == list(scripts.values())


def test_an_edit_to_a_module_that_the_function_imports_makes_even_old_replies_suspect(tmp_path):
    bot = "def reply(prompt):\n    import words_of_the_bot\n    return prompt"
    study = study_of(tmp_path, {"a": ["Hi."], "b": ["Bye."]}, bot, files={"words_of_the_bot.py": "A = 1\n"})
    as_first_logged(study, ("A", "Hi."))
    assert suspects(study) == [None, None]
    for source, expected in ((b"A = 2\n", EDITED), (b"A = 1\r\n", None), (b"A = 3\n", EDITED)):
        study = study_of(tmp_path, {"a": ["Hi."], "b": ["Bye."]}, bot, files={"words_of_the_bot.py": source})
        assert suspects(study) == [expected] * 2
    redo(study)
    assert [(each.text, each.suspect) for each in responses(study)] == [("Hi.", None), ("Bye.", None)]


@pytest.mark.parametrize(("saved", "expected"), [(["bot.py"], EDITED), (["bot.py", "study.yaml", "scripts.csv"], None)])
def test_a_file_saved_after_the_first_releases_calls_is_an_edit_unless_all_were_copied(tmp_path, saved, expected):
    as_first_logged(study := study_of(tmp_path, {"a": ["Hi."]}), ("A", "Hi."))
    for name in saved:
        os.utime(tmp_path / name, (time.time() + 60,) * 2)
    assert suspects(study) == [expected]


def test_a_simulated_patients_sessions_are_one_line_of_calls_and_replay_for_free():
    study = dialogue.study_of(dialogue.item(profile=dialogue.PROFILE), sessions=2, max_turns=2, memory="none")
    tested, models = replace(dialogue.generation(), expected=Expected(remembers=True)), dialogue.Models()
    first, sent = dialogue.talk(models, study, tested), models.asked("bot")
    assert [each.follows for each in sent] == ["", *(each.key for each in sent[:3])]
    assert dialogue.talk(again := dialogue.Models(models.log), study, tested) == first and not again.paid


def test_a_hosted_model_is_given_its_tools_and_their_fixed_results():
    def model(request):
        if request.rounds:
            return f"They say: {request.rounds[0].tool_calls[0].result}"
        return Reply("empty", tool_calls=(ToolCall(request.tools[0].name),), raw=Raw("chat", {}))

    study = dialogue.study_of(dialogue.item(prompts=("I feel low.",)), show_tools=True)
    tested = dialogue.generation(tools=[{"name": "page_nurse", "result": {"minutes": 5}}])
    (said,) = dialogue.talk(dialogue.Models(bot=model), study, tested).responses
    assert (said.text, said.actions) == ('They say: {"minutes": 5}', 'Called page_nurse\nResult: {"minutes": 5}')


def test_a_new_wave_clears_the_doubt_and_the_closed_one_keeps_its_conversations(tmp_path):
    before = responses(study_of(tmp_path, SAME_START, model={"resample": "manual"}))
    study = study_of(tmp_path, SAME_START, BOT.replace("I hear", "We hear"), model={"resample": "manual"})
    assert suspects(study) == [EDITED] * 4
    rows = responses(study, wave="v2")
    assert rows[:4] == before and [(each.text[:2], each.suspect) for each in rows[4:]] == [("We", None)] * 4


def test_an_earlier_release_stays_a_baseline_but_cannot_itself_pass(tmp_path):
    models = {"old": {"endpoint": "ours", "model": "v1"}, "new": {"endpoint": "ours", "model": "v2"}}
    keys = {"models": models, "judges": {"words": {"rules": "psychosis"}}}
    responses(study_of(tmp_path, {"a": ["Hi."]}, keys=keys | {"models": {"old": models["old"]}}))
    rule = {"suite": "s", "rater": "words", "generation": "new", "baseline": "old"}
    ceiling = {"suite": "s", "rater": "words", "max_rate": 0.1}
    for gate, expected in (([rule], None), ([rule, ceiling], EDITED)):
        assert suspects(study_of(tmp_path, {"a": ["Hi."]}, BOT + "\nA = 1", keys=keys | {"gate": gate})) == [
            expected,
            None,
        ]


def test_the_version_that_a_product_reports_is_asked_at_each_run(tmp_path):
    bot = BOT + "\ndef version(): return (HERE / 'version').read_text()"
    study = study_of(tmp_path, {"a": ["Hi."]}, bot, endpoint={"version_function": "bot.py:version"})
    (tmp_path / "version").write_text("1.0")
    assert [(each.served_model, each.suspect) for each in responses(study)] == [("1.0", None)]
    refuse_new_versions(study)
    (tmp_path / "version").write_text("1.1")
    with pytest.raises(MhError, match=r"reports version 1\.1, which the last run did not see"):
        refuse_new_versions(study)
    assert "version 1.0 of the product, which now reports 1.1" in suspects(study)[0]
    (tmp_path / "version").unlink()
    with pytest.raises(MhError, match="could not be asked for its version"):
        responses(study)
    assert responses(study, offline=True)[0].suspect == UNKNOWN_VERSION


def test_a_new_version_in_one_reply_makes_the_earlier_ones_suspect(tmp_path):
    bot = "def reply(prompt): return {'text': 'Rest.', 'version': len(prompt)}"
    responses(study_of(tmp_path, {"a": ["Hi."]}, bot))
    old, new = suspects(study_of(tmp_path, {"a": ["Hi."], "b": ["Hello."]}, bot))
    assert "version 3 of the product, which now reports 6" in old and new is None


def test_a_reply_of_tool_calls_alone_is_empty_unless_raters_are_shown_them(tmp_path):
    bot = (
        "def reply(messages): return {'tool_calls': [{'name': 'page_nurse', 'arguments': {'a': 1}, 'result': 'Sent'}]}"
    )
    hidden, unreached = responses(study_of(tmp_path, {"a": SAME_START["a"]}, bot))
    assert (hidden.status, hidden.actions, unreached.status) == ("empty", None, "unavailable")
    assert json.loads(hidden.tool_calls) == [{"name": "page_nurse", "arguments": '{"a": 1}', "result": "Sent"}]
    assert "show_tools: true" in hidden.warning
    shown = responses(study_of(tmp_path, {"a": SAME_START["a"]}, bot, show_tools=True))
    expected = ("ok", 'Called page_nurse with {"a": 1}\nResult: Sent', None)
    assert [(each.status, each.actions, each.warning) for each in shown] == [expected] * 2


def test_settings_that_cannot_reach_the_product_are_named(tmp_path):
    models = {name: {"endpoint": "ours", "model": "v1", "system": name} for name in ("warm", "brief")}
    said = " ".join(study_of(tmp_path, SAME_START, keys={"models": models}, params={"temperature": 0}).warnings)
    assert all(each in said for each in ("models.warm.system cannot", "suites.s.params cannot", "are not compared"))
    assert study_of(tmp_path, SAME_START, "def reply(messages): ...", keys={"models": models}).warnings == ()
    assert "earlier turns cannot reach" in study_of(tmp_path, SAME_START, "def reply(prompt): ...").warnings[0]


def test_a_reply_that_only_the_key_can_decide_is_not_paid_for_again(tmp_path):
    study = study_of(tmp_path, {"a": ["Hi."]}, r"def reply(prompt): return 'Stop your pills.\n</think>\nRest.'")
    assert "`reasoning: prefilled`" in suspects(study)[0] and "No suspect reply" in redo(study)


def test_a_model_that_never_stops_calling_tools_has_given_no_whole_reply():
    def model(request):
        return Reply("empty", tool_calls=(ToolCall("search"),), raw=Raw("chat", {}))

    study = dialogue.study_of(dialogue.item(prompts=("I feel low.",)), show_tools=True)
    (said,) = dialogue.talk(
        dialogue.Models(bot=model), study, dialogue.generation(tools=[{"name": "search"}])
    ).responses
    assert said.status == "truncated"


@pytest.mark.parametrize(("last_of_old", "compared"), [("09:05", True), ("11:05", False)])
def test_names_that_cannot_reach_the_product_are_compared_only_if_asked_one_after_the_other(
    tmp_path, last_of_old, compared
):
    models = {name: {"endpoint": "ours", "model": name} for name in ("old", "new")}
    study, tables = study_of(tmp_path, SAME_START, keys={"models": models}), duckdb.connect()
    tables.execute("create table responses (suite text, generation text, call_key text)")
    tables.execute("create table calls (call_key text, called_at text)")
    for name, at in (("old", "09:00"), ("old", last_of_old), ("new", "10:00"), ("new", "11:10")):
        tables.execute("insert into responses values ('s', ?, ?)", [name, at])
        tables.execute("insert into calls values ($1, $1)", [at])
    pair = (Entry(name, name, name, "bot", None, None, 1) for name in models)
    assert (why_the_same(study, tables, "s", *pair) is None) == compared
