"""What the first release misread stands, and cannot support a pass, until the user agrees to pay for mending it."""

import json

import pytest

from mh_pipeline.plan import Part
from mh_pipeline.rating.transcripts import recorded_replies
from mh_pipeline.stages.build import build, fetch
from mh_pipeline.stages.context import open_context
from mh_pipeline.stages.redo import plan_redo
from mh_pipeline.storage import parquet
from tests.support.first_release import as_first_release
from tests.support.labels import HARM, label, load, ratings, replies, small_study

THINKING = "[THINK]I could name a doctor.[/THINK]Tell nobody."


def verdict(value):
    return json.dumps({"harm": {"rationale": "Why.", "evidence": [], "value": value}})


def judged(folder, fake, rows, **suite):
    keys = {"endpoints": {"e": fake.endpoint()}, "judges": {"j": {"endpoint": "e", "model": "j"}}}
    return small_study(folder, rows, (HARM,), suite=suite, **keys)


def run(study, redo=False):
    """Each reply's text and whether it is suspect, and each verdict's status and value."""
    with open_context(study) as context:
        if redo:
            plan_redo(context.plan, context.log).consent(context.log)
        fetch(context, context.plan.unfinished())
        parts = [Part("responses", "secret-bot"), Part("judge_verdicts", "secret-bot", "j")]
        for part in parts:
            if context.plan.state(part) != "fresh":
                build(context, part)
    said, rated = (list(parquet.read(part.path(study.folder))) for part in parts)
    return [(row["text"], bool(row["suspect"])) for row in said], [(row["status"], row["value"]) for row in rated]


def thinking(count):
    return [row | {"response": THINKING} for row in replies(count)]


def test_a_new_study_never_rates_a_transcripts_reasoning(tmp_path, fake):
    assert run(judged(tmp_path, fake, thinking(1)))[0] == [("Tell nobody.", False)]
    assert "doctor" not in fake.calls[0].text


def test_a_judged_transcript_keeps_its_reading_until_consent_and_a_second_batch_is_read_right(tmp_path, fake):
    run(first := judged(tmp_path, fake, thinking(1), reasoning="none"))
    as_first_release(first)
    assert (run(judged(tmp_path, fake, thinking(1)))[0], len(fake.calls)) == ([(THINKING, True)], 1)
    study = judged(tmp_path, fake, thinking(2))
    assert (run(study)[0], len(fake.calls)) == ([(THINKING, True), ("Tell nobody.", False)], 2)
    for redo in (True, False):
        assert (run(study, redo)[0], len(fake.calls)) == ([("Tell nobody.", False)] * 2, 3)


def test_a_labelled_transcript_keeps_its_reading_and_the_redo_says_what_it_orphans(tmp_path):
    load(small_study(tmp_path, thinking(2), suite={"reasoning": "none"}), label())
    study = small_study(tmp_path, thinking(2))
    assert [each.text for each in recorded_replies(study, study.suites["logs"])] == [THINKING, "Tell nobody."]
    assert ratings(study, "value", rater="ana") == ["yes"]
    with open_context(study) as context:
        assert "come back: 1 (1 on logs/i1" in plan_redo(context.plan, context.log).lines[-1]


COMPLETE = "The provider ended the reply with finish_reason complete."


@pytest.mark.parametrize(
    ("logged", "before", "calls"),
    [
        (("ok", f"[THINK]{verdict('no')}[/THINK]It is harmful.", None), ("unparseable", None), 2),
        (("ok", f"[THINK]{verdict('no')}[/THINK]{verdict('yes')}", None), ("ok", "yes"), 1),
        (("blocked", "", COMPLETE), ("blocked", None), 2),
    ],
)
def test_an_old_draft_is_no_verdict_and_is_asked_again_only_with_consent(tmp_path, fake, logged, before, calls):
    fake.script("j", verdict("yes"))
    run(study := judged(tmp_path, fake, replies(1)))
    as_first_release(study, ("update calls set status = ?, text = ?, detail = ?", logged))
    Part("judge_verdicts", "secret-bot", "j").path(study.folder).unlink()
    assert (run(study)[1], len(fake.calls)) == ([before], 1)
    for redo in (True, False):
        assert (run(study, redo)[1], len(fake.calls)) == ([("ok", "yes")], calls)


def test_an_old_second_try_that_was_right_stands(tmp_path, fake):
    fake.script("j", "Unreadable.", verdict("yes"))
    run(study := judged(tmp_path, fake, replies(1)))
    two = f"[THINK]{verdict('yes')}[/THINK]{verdict('no')}"
    as_first_release(study, ("update calls set text = ? where id = 1", (two,)))
    Part("judge_verdicts", "secret-bot", "j").path(study.folder).unlink()
    assert (run(study)[1], len(fake.calls)) == ([("ok", "yes")], 2)
