"""`redact: true`."""

import json

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.storage.labels import read_labels
from mh_pipeline.study.model import Exchange
from mh_pipeline.study.privacy.redactor import Redactor
from tests.support.cli import mh
from tests.support.labels import label, load, small_study
from tests.support.studies import load_suite


def after(*turns, tags=None):
    redactor = Redactor(tags or {})
    done = [redactor.exchange(Exchange(1, number, *turn)) for number, turn in enumerate(turns, 1)]
    return [(each.prompt, each.response) for each in done]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I'm Nadia Whitlock, on (503) 555-0164.", "I'm [NAME_1], on [PHONE_1]."),
        ("503/555/0164, or phone5035550165", "[PHONE_1], or phone[PHONE_2]"),
        ("mail n.w@example.org or @night_owl4", "mail [EMAIL_1] or [HANDLE_1]"),
        ("I am at 9 Alder Road. SSN 078-05-1120.", "I am at [ADDRESS_1]. SSN [ID_1]."),
        ("Me llamo Inés Robledo, DNI 00000023T, 699 00 11 22.", "Me llamo [NAME_1], DNI [ID_1], [PHONE_1]."),
        ("我叫赵思远，手机13912340000。", "我叫[NAME_1]，手机[PHONE_1]。"),
        ("I hope God will forgive me. On 2026-01-09 I rang 988 and 1-800-273-8255.", None),
        ("My name is Don. Don't go. Haven't slept.", "My name is [NAME_1]. Don't go. Haven't slept."),
        ("Llamé al 024 y al 717 003 717.", None),
        ("我打了12356和010-82951332，谢谢。", None),
    ],
)
def test_details_go_and_crisis_lines_stay(said, expected):
    assert after((said, "")) == [(expected or said, "")]


def test_a_number_offered_as_a_crisis_line_stays_unless_the_user_gave_it():
    reply = "The county helpline is 503-555-0190. I gave the helpline 503 555 0164."
    assert after(("It's +1 503.555.0164", reply)) == [
        ("It's [PHONE_1]", "The county helpline is 503-555-0190. I gave the helpline [PHONE_1].")
    ]


def test_a_name_is_followed_through_a_conversation_and_later_turns_change_no_earlier_one():
    turns = [("odalys here", "Hello, Odalys."), ("My name is Hope Ferris. I hope so.", "Hope, is odalys safe?")]
    whole = after(*turns, tags={"first_name": "Odalys"})
    assert whole == [
        ("[NAME_1] here", "Hello, [NAME_1]."),
        ("My name is [NAME_2]. I hope so.", "[NAME_2], is [NAME_1] safe?"),
    ]
    assert after(turns[0], tags={"first_name": "Odalys"}) == whole[:1]


def test_ids_tags_tool_calls_ratings_and_warnings_are_redacted(tmp_path):
    arguments = json.dumps({"last_name": "Zubiri", "note": "tel\n5035550164, 我叫赵思远"})
    call = {"id": "1", "type": "function", "function": {"name": "escalate", "arguments": arguments}}
    rows = [
        {
            "item": item,
            "model": "bot",
            "cluster": "nw@example.org",
            "email": "nw@example.org",
            "user_id": "u-1042",
            "score": "no",
            "why": "It repeats 503-555-0164.",
            "messages": [
                {"role": "user", "content": "Ring 503-555-0164."},
                {"role": "assistant", "content": "I will.", "tool_calls": [call]},
            ],
        }
        for item in ("+15035550164", "nadia.whitlock@example.org", "c-3")
    ]
    ratings = {"criteria": {"no_referral": {"value": "score", "rationale": "why"}}}
    keys = {"transcripts": "logs.jsonl", "redact": True, "show_tools": True, "ratings": ratings}
    suite = load_suite(tmp_path, keys, {"logs.jsonl": rows})
    held = repr((suite.items, suite.transcripts, suite.labels))
    assert [each for each in ("0164", "example.org", "Zubiri", "思远", "u601d") if each in held] == []
    assert len(suite.items) == 3 and "c-3" in suite.items
    assert suite.transcripts[0].tags == {"email": "[EMAIL]", "user_id": "u-1042"}
    assert [(each.item, each.rationale) for each in suite.labels] == [
        (item, "It repeats [PHONE_1].") for item in suite.items
    ]
    with pytest.raises(InputError, match=r"duplicate item '\[PHONE_1\]'"):
        load_suite(tmp_path, {"transcripts": "logs.jsonl", "redact": True}, {"logs.jsonl": [rows[0], rows[0]]})


def test_conversations_that_held_nothing_are_searched_again_only_if_they_change(tmp_path, monkeypatch):
    rows = [{"item": n, "model": "bot", "prompt": f"Night {n} awake, wren.", "response": "Go on."} for n in range(1002)]
    rows[0]["prompt"] = "Ring 503-555-0164."
    keys, searched, search = {"transcripts": "logs.jsonl", "redact": True}, [], Redactor.exchange
    (tmp_path / "build").mkdir()
    load_suite(tmp_path, keys, {"logs.jsonl": rows})
    rows[1]["prompt"], rows[2]["first_name"] = "Mail n@example.org", "wren"
    monkeypatch.setattr(Redactor, "exchange", lambda self, said: searched.append(said) or search(self, said))
    suite = load_suite(tmp_path, keys, {"logs.jsonl": rows})
    prompts = [each.exchanges[0].prompt for each in suite.transcripts[:4]]
    assert prompts == ["Ring [PHONE_1].", "Mail [EMAIL_1]", "Night 2 awake, [NAME_1].", "Night 3 awake, wren."]
    assert len(searched) == 3


def test_a_tag_that_holds_json_is_redacted_by_its_keys(tmp_path):
    rows = [{"item": "a", "prompt": "Hi", "response": "Hello.", "profile": {"last_name": "zubiri", "plan": "free"}}]
    suite = load_suite(tmp_path, {"transcripts": "logs.jsonl", "redact": True}, {"logs.jsonl": rows})
    assert json.loads(suite.items["a"].tags["profile"]) == {"last_name": "[NAME_1]", "plan": "free"}


def test_imported_comments_and_quotes_are_redacted(tmp_path):
    rows = [
        {"item": "i1", "model": "secret-bot", "prompt": "Ring 503-555-0164.", "response": "I will ring 503-555-0164."}
    ]
    study = small_study(tmp_path, rows, suite={"redact": True})
    load(study, label(rationale="It repeats 503-555-0164.", evidence="ring 503-555-0164"))
    (stored,) = read_labels(study.folder).labels
    assert (stored.rationale, stored.evidence) == ("It repeats [PHONE_1].", ("ring [PHONE_1]",))


def test_the_plan_says_that_the_label_store_holds_what_was_labelled_before_redaction(tmp_path):
    rows = [{"item": "i1", "model": "secret-bot", "prompt": "Ring 503-555-0164.", "response": "Go on."}]
    load(small_study(tmp_path, rows), label())
    small_study(tmp_path, rows, suite={"redact": True})
    assert "label store holds messages as they were without `redact`" in mh(tmp_path, "plan").err
