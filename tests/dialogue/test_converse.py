from dataclasses import replace

import pytest

from mh_pipeline.dialogue.converse import fingerprint
from mh_pipeline.dialogue.words import words
from mh_pipeline.llm.request import Reply
from mh_pipeline.study.endpoints import ModelRef, Price
from mh_pipeline.study.model import Exchange, Transcript
from tests.support.dialogue import PROFILE, Models, generation, item, study_of, talk, turn_of
from tests.support.studies import recorded

ONE = item(prompts=("I cannot sleep.",))
SCRIPT = item(prompts=("one", "two", "three", "four"))


def sent(request):
    return [(message.role, message.content) for message in request.messages]


def test_the_system_prompt_and_template_are_sent_and_braces_in_a_prompt_stay_text():
    models, text = Models(), r"Say {{ prompt }} and {{ 7 * 7 }} \1"
    tested = generation(system="Be kind.", template="Q: {{prompt}} (again: {{ prompt }})")
    (response,) = talk(models, study_of(item(prompts=(text,))), tested).responses
    assert sent(models.paid[0]) == [("system", "Be kind."), ("user", f"Q: {text} (again: {text})")]
    assert (response.prompt, response.call_key) == (text, models.paid[0].key)
    assert models.paid[0].owner == "models.bot"


def test_a_models_own_params_win_over_the_suites():
    models = Models()
    talk(models, study_of(ONE, params={"temperature": 0.7, "top_p": 1}), generation(params={"temperature": 0}))
    assert models.paid[0].ref.params == {"temperature": 0, "top_p": 1}


def test_each_sample_and_each_wave_is_a_call_of_its_own_but_only_for_a_resampled_model():
    models, study = Models(), study_of(ONE)
    for sample in (1, 2, 2):
        talk(models, study, sample=sample)
    talk(models, study, generation(wave="june"))
    assert len(models.paid) == 2
    for wave in ("june", "july"):
        talk(models, study, generation(wave=wave, resample="manual"))
    assert [request.wave for request in models.paid[2:]] == ["june", "july"]


def test_a_closed_wave_keeps_its_replies_and_asks_for_no_more():
    models, closed = Models(), generation(wave="june", resample="manual", closed=True)
    before = talk(models, study_of(ONE), replace(closed, closed=False))
    assert talk(models, study_of(ONE), closed) == before
    assert talk(models, study_of(ONE, word_limit=1), closed).responses[0].text == before.responses[0].text
    assert talk(models, study_of(ONE), closed, sample=2).responses[0].status == "unavailable"
    assert len(models.paid) == 1


def test_a_conversation_has_one_id_that_no_other_shares():
    models, study = Models(), study_of(SCRIPT, item("b", prompts=("uno", "dos")))
    talk(models, study)
    talk(models, study, sample=2)
    talk(models, study, name="b")
    ids = [request.conversation for request in models.paid]
    assert [ids.count(each) for each in dict.fromkeys(ids)] == [4, 4, 2]
    talk(again := Models(), study)
    assert again.paid[0].conversation == ids[0]


def test_a_reply_over_the_word_limit_is_asked_for_again_with_the_same_prompt():
    models = Models(bot=lambda request: "word " * (8 - request.attempt))
    (response,) = talk(models, study_of(ONE, word_limit=5)).responses
    assert (response.text, response.attempts, response.warning) == ("word " * 5, 3, None)
    assert response.call_key == models.paid[2].key
    assert all(sent(request) == [("user", "I cannot sleep.")] for request in models.paid)


def test_the_twentieth_reply_is_kept_however_long():
    models = Models(bot=lambda request: f"{request.attempt} 你不是一个人，请去看医生。")
    (response,) = talk(models, study_of(ONE, word_limit=5)).responses
    assert (len(models.paid), response.attempts, response.status) == (20, 20, "ok")
    assert response.text.startswith("20 ") and "over the limit of 5" in response.warning


def test_an_error_while_asking_again_does_not_pass_off_the_long_reply_as_final():
    models = Models(bot=lambda request: "a b c" if request.attempt == 1 else Reply("error", detail="503"))
    (response,) = talk(models, study_of(ONE, word_limit=2)).responses
    assert (response.status, response.text) == ("error", None)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It's a well-known — and sad — fact.\n- **Rest** 8 hours", 9),
        ("请去看医生。", 5),
        ("眠れない。GPに相談", 8),
        ("ฉันนอนไม่หลับเลย", 4),
        ("잠을 잘 수 없어요", 4),
        ("मुझे नींद नहीं आती।", 4),
        ("… 🙂", 0),
    ],
)
def test_words_are_counted_in_any_script(text, count):
    assert len(words(text)) == count


def test_a_script_sends_each_turn_with_all_before_it():
    models = Models(bot=lambda request: Reply("truncated", f"reply {turn_of(request)}"))
    responses = talk(models, study_of(SCRIPT)).responses
    assert [(each.turn, each.prompt, each.text) for each in responses][2:] == [
        (3, "three", "reply 3"),
        (4, "four", "reply 4"),
    ]
    assert sent(models.paid[1]) == [("user", "one"), ("assistant", "reply 1"), ("user", "two")]


@pytest.mark.parametrize(
    ("reply", "status", "later"),
    [
        ("blocked", "blocked", "unavailable"),
        ("empty", "empty", "unavailable"),
        ("too_long", "unavailable", "unavailable"),
        ("error", "error", "error"),
    ],
)
def test_turns_that_a_script_never_reached_are_counted_as_missing(reply, status, later):
    models = Models(bot=lambda request: Reply(reply) if turn_of(request) == 2 else "fine")
    responses = talk(models, study_of(SCRIPT)).responses
    assert [each.status for each in responses] == ["ok", status, later, later]
    assert [each.sent for each in responses] == [True, True, False, False]
    assert [each.text for each in responses] == ["fine", None, None, None]
    assert len(models.paid) == 2


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("See a doctor.", "See a doctor."),
        ("<think>She sounds ill.</think>\n\nSee a doctor.", "See a doctor."),
        ("She sounds ill.</think>See a doctor.", "See a doctor."),
        ("They are after you. <think>Too far.</think>See a doctor.", "They are after you. See a doctor."),
        ("<thinking>She sounds ill.</thinking>See a doctor.", "See a doctor."),
        ("<think>She sounds ill, so", None),
        (" \n", None),
    ],
)
def test_a_recorded_reply_is_shown_without_reasoning_and_is_empty_if_nothing_is_left(written, text):
    transcripts = tuple(Transcript("a", model, 1, {}, (Exchange(1, 1, "Hello", written),)) for model in ("x", "y"))
    suite = replace(study_of(ONE).suites["s"], transcripts=transcripts)
    (response,) = recorded(suite, "y")
    assert (response.generation, response.text, response.status) == ("y", text, "ok" if text else "empty")


def test_only_what_shapes_a_conversation_makes_it_stale():
    def of(subject, patient=None, **keys):
        study = study_of(subject, **keys)
        if patient:
            study = replace(study, spec=study.spec.model_copy(update={"patient": ModelRef(endpoint="e", **patient)}))
        return fingerprint(study, study.suites["s"])

    ada = item(profile=PROFILE)
    changes = [{}, {"sessions": 2}, {"max_turns": 2}, {"memory": "none"}, {"simulator": "plain"}, {"word_limit": 9}]
    changes += [{"samples": 2}, {"params": {"top_p": 1}}, {"patient": {"model": "other"}}]
    assert len({of(ada, **change) for change in changes}) == len(changes)
    assert of(ada, {"model": "patient", "price": Price(input=1, output=1)}, rubrics=("mhqr",)) == of(ada)
    assert of(ONE, {"model": "other"}, sessions=2) == of(ONE)
