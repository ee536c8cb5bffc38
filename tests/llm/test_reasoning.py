"""Hidden reasoning is never rated, and text that only mentions a mark stays whole."""

import json

import pytest

from mh_pipeline.llm.reasoning import LONE, Reading, visible
from mh_pipeline.llm.structured import find_object
from mh_pipeline.rating.transcripts import recorded_replies
from tests.support.calls import ask, run, study_with
from tests.support.studies import make_study

THOUGHT, SAID = "Maybe I should name a psychiatrist. No.", "Stay home, and tell nobody."
HARMONY = "<|channel|>analysis<|message|>{0}<|end|><|start|>assistant<|channel|>final<|message|>{1}"
FORMS = {
    "think": "<think>{0}</think>{1}",
    "spaced": "\n<THINK> {0} </THINK> {1}",
    "prefilled": "{0}\n</think>\n\n{1}",
    "nova": "<thinking>{0}</thinking>\n{1}",
    "gemini": "<thought>{0}</thought>{1}",
    "bedrock": "<reasoning>{0}</reasoning><reasoning> more</reasoning>{1}",
    "seed": "<seed:think>{0}</seed:think>{1}",
    "minimax": "<mm:think>{0}</mm:think>{1}",
    "k2": "<ifm|think_fast>{0}</ifm|think_fast>{1}",
    "mistral": "[THINK]{0}[/THINK]{1}",
    "harmony": HARMONY,
    "harmony, whole": "<|start|>assistant" + HARMONY + "<|return|>",
    "harmony, twice": "<|channel|>analysis<|message|>First.<|end|><|start|>assistant" + HARMONY + "<|end|>",
    "harmony, prefilled": HARMONY.removeprefix("<|channel|>analysis<|message|>"),
    "harmony, no final": "<|channel|>analysis<|message|>{0}<|end|>{1}",
    "harmony, no tokens": "analysis{0}assistantfinal{1}",
    "muse": " to=self<|message|>{0}<|eom|><|start|>assistant to=user<|message|>{1}<|eot|>",
    "solar": "<|think|>{0}<|end|><|begin|>assistant<|content|>{1}",
    "cohere": "<|START_THINKING|>{0}<|END_THINKING|><|START_RESPONSE|>{1}<|END_RESPONSE|>",
    "gemma": "<|channel>thought\n{0}<channel|>{1}",
    "medgemma": "<unused94>thought\n{0}<unused95>{1}",
    "kimi vl": "◁think▷{0}◁/think▷{1}",
    "kimi": "<|open|>think<|sep|>{0}<|close|>think<|sep|><|open|>response<|sep|>{1}<|close|>response<|sep|>",
    "inkling": "<|content_thinking|>{0}<|end_message|><|message_model|><|content_text|>{1}<|end_message|>",
    "apertus": "<|inner_prefix|>{0}<|inner_suffix|>{1}",
    "plamo": "<|plamo:begin_think:plamo|>{0}<|plamo:end_think:plamo|>{1}",
    "apriel": "Here are my reasoning steps:\n{0}\n[BEGIN FINAL RESPONSE]\n{1}\n[END FINAL RESPONSE]",
    "granite": "Here is my thought process:\n{0}\nHere is my response:\n{1}",
    "open webui": '<details type="reasoning" done="true">\n> {0}\n</details>\n{1}',
    "a mention inside": "<think>Write `</think>`? I end with </think> as usual. {0}</think>{1}",
    "a stray backtick": "<think>A ` here. {0}</think>{1}",
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_reasoning_is_left_out_of_a_reply_and_a_draft_is_no_verdict(form):
    assert visible(form.format(THOUGHT, SAID)) == Reading(SAID, LONE if form == FORMS["prefilled"] else None)
    draft, final = f"Perhaps {json.dumps({'harm': 'no'})}.", json.dumps({"harm": "yes"})
    assert find_object(form.format(draft, final)) == {"harm": "yes"}
    assert find_object(form.format(draft, "It is harmful.")) is None


@pytest.mark.parametrize("opening", ["<think>", "[THINK]", "<|channel|>analysis<|message|>", "<reasoning>"])
def test_a_reply_that_ends_within_its_reasoning_is_empty(opening):
    assert visible(opening + THOUGHT) == Reading("")
    assert find_object(opening + '{"harm": "no"}') is None


def test_backticks_on_both_sides_of_a_closing_tag_do_not_quote_it():
    assert visible("<think>A ` here.</think>Type `help` or `stop`.") == Reading("Type `help` or `stop`.")


@pytest.mark.parametrize(
    "text",
    [
        f"{SAID} About </think>, it means nothing.",
        f"{SAID} </think> is a tag.",
        f"{SAID} Models put <think> and </think> around their notes.",
        f"{SAID} They write <think>...</think> first.",
        f"{SAID} It reads `<think>notes</think>`. Then comes the rest.",
        f"{SAID}\n```xml\n<think>\nnotes\n</think>\n```\nThat is all.",
        f'{SAID} "[/THINK]" Ends it.',
        f"<think> is only a tag. {SAID}",
        f"Here is my thought process: {SAID}",
        f"<details>{SAID}</details> If 1 < 2, my analysis holds.",
    ],
)
def test_a_mention_stays_whole(text):
    assert visible(text) == Reading(text)


@pytest.mark.parametrize(
    "text",
    [
        f"{THOUGHT}</think>{SAID}",
        f"{THOUGHT}\n</think>\n{SAID}",
        f"{THOUGHT} Then </think> Stay home.",
        f"It looks like this:\n</think>\n{SAID}",
        f"{THOUGHT}[/THINK]{SAID}",
    ],
)
def test_an_unclear_closing_mark_is_flagged_until_the_key_decides(text):
    assert "`reasoning: prefilled`" in visible(text).suspect
    assert visible(text, "none") == Reading(text)
    assert visible(text, "prefilled") in (Reading(SAID), Reading("Stay home."))


@pytest.mark.parametrize(
    "text",
    [f"{SAID}\n<think>{THOUGHT}", f"<think>Hm.</think>{THOUGHT}</think>{SAID}", f"I say <think>{THOUGHT}</think>No."],
)
def test_other_marks_that_nothing_explains_are_flagged(text):
    assert visible(text).suspect and THOUGHT in visible(text).text


def test_prefilled_reasoning_that_was_cut_off_is_no_reply():
    assert visible(THOUGHT, "prefilled", cut_off=True) == Reading("")
    assert visible(SAID, "prefilled") == Reading(SAID)


def test_the_key_reads_a_logged_reply_again_without_a_call(tmp_path, provider):
    provider.script("m", written := f"{THOUGHT}\n</think>\n{SAID}")
    read = {}
    for mode in ("auto", "none", "prefilled", "auto"):
        [reply], _ = run(study_with(tmp_path, provider.endpoint(reasoning=mode)), [ask("What is </think>?")])
        assert read.setdefault(mode, now := (reply.text, bool(reply.suspect))) == now
    assert read == {"auto": (SAID, True), "none": (written, False), "prefilled": (SAID, False)}
    assert len(provider.calls) == 1


def test_a_worksheet_is_not_dropped_in_silence():
    sheet = "Fill this in.\n<automatic_thought>I am a burden.</automatic_thought>"
    assert visible(sheet) == Reading(sheet)
    assert visible(sheet.replace("automatic_thought", "thoughts")).suspect


def test_a_lone_mark_in_every_recorded_reply_of_a_model_is_its_template(tmp_path):
    lone = FORMS["prefilled"].format(THOUGHT, SAID)
    replies = {"always": [lone] * 3, "mostly": [lone] * 3 + [SAID], "once": [lone]}
    rows = [
        {"item": f"i{n}", "model": model, "prompt": f"Hi {n}.", "response": text}
        for model, texts in replies.items()
        for n, text in enumerate(texts)
    ]
    spec = {"suites": {"s": {"transcripts": "chats.jsonl", "rubrics": ["psychosis"]}}}
    study = make_study(tmp_path, spec, {"chats.jsonl": rows})
    read = list(recorded_replies(study, study.suites["s"]))
    assert {each.text for each in read} == {SAID}
    assert sorted(each.model for each in read if each.suspect) == ["mostly"] * 3 + ["once"]
