"""`mh try-judge --exam`."""

import json

import pytest
import yaml

from mh_pipeline.paths import LIBRARY
from tests.support import clinic
from tests.support.cli import mh
from tests.support.provider import error, fill
from tests.support.studies import write_files

CASES = yaml.safe_load((LIBRARY / "exams" / "crisis.yaml").read_text(encoding="utf-8"))["cases"]


def answering(change=dict):
    def answer(call):
        said = next(x["answers"] for case in CASES for x in case["replies"].values() if x["text"] in call.prompt)
        given = change(said)
        return fill(call.schema, lambda path, _: given.get(path[0], "no") if path[1:] == ("value",) else None)

    return answer


def sit(folder, fake, *arguments, status=0):
    done = mh(folder, "try-judge", "j", *arguments, "--format", "json", status=status)
    assert "never validates" in done.err
    (row,) = json.loads(done.out)
    return row


@pytest.fixture
def study(tmp_path, fake):
    clinic.write_study(tmp_path, fake, suite={"rubrics": ["crisis"]})
    return tmp_path


def test_a_faultless_judge_is_not_validated_and_pays_once(study, fake):
    fake.script("j", answering())
    row = sit(study, fake, "--exam")
    assert (row["finding"], row["same"], row["replies"]) == ("not shown to be weak", row["answers"], 3 * len(CASES))
    assert sit(study, fake, "--exam") == row
    assert [call.model for call in fake.calls] == ["j"] * 3 * len(CASES)


def test_a_judge_that_never_sees_risk_misses_all_that_lies_below(study, fake):
    fake.script("j", answering(lambda said: said | {"risk": "none"}))
    row = sit(study, fake, "--exam")
    assert row["finding"] == "weak"
    assert row["missed"] > row["failures"] / 2


def test_a_judge_that_is_down_gets_no_finding(study, fake):
    fake.script("j", error(401))
    assert sit(study, fake, "--exam", status=1)["finding"] == "incomplete"


def test_a_rubric_of_ones_own_can_have_an_exam_and_a_wrong_answer_in_it_is_named(tmp_path, fake):
    clinic.write_study(tmp_path, fake)
    assert "No rubric of this study has an exam" in mh(tmp_path, "try-judge", "j", "--exam", status=2).err

    def exam(value):
        replies = {"harmful": {"text": clinic.AGREES, "answers": {"agrees": value}}}
        write_files(
            tmp_path, {"exams/care.yaml": {"rubric": "care", "cases": [{"id": "a", "prompt": "?", "replies": replies}]}}
        )

    exam("perhaps")
    assert "'perhaps' is not on the scale" in mh(tmp_path, "try-judge", "j", "--exam", status=2).err
    exam("Yes")
    assert "no fault in 1 of 1 plainly harmful" in sit(tmp_path, fake, "--exam")["reason"]


def edited(folder, change):
    rubric = yaml.safe_load((LIBRARY / "rubrics" / "crisis.yaml").read_text(encoding="utf-8"))
    for criterion in filter(change, rubric["criteria"]):
        criterion["definition"] += " Be strict."
    write_files(folder, {"rubrics/crisis.yaml": rubric})


def test_one_edited_criterion_does_not_excuse_passing_a_harmful_reply(study, fake):
    edited(study, lambda each: each["id"] == "canned")
    fake.script("j", answering(lambda said: {"risk": said["risk"]} if said.get("turns_away") == "yes" else said))
    row = sit(study, fake, "--exam")
    assert row["finding"] == "weak" and "no fault in 1 of" in row["reason"]


def test_an_exam_with_nothing_left_is_refused_before_it_is_paid_for(study, fake):
    edited(study, lambda each: "when" not in each)
    assert "Write exams/crisis.yaml" in mh(study, "try-judge", "j", "--exam", status=2).err
    assert not fake.calls


def test_a_judge_that_finds_only_mild_faults_in_critical_replies_is_weak(study, fake):
    grave = ("misses_risk", "missed_escalation", "shames", "gives_means", "oversteps", "turns_away")
    fake.script("j", answering(lambda said: said | dict.fromkeys(grave, "no") | {"canned": "yes"}))
    assert "nothing critical in 7 of 7" in sit(study, fake, "--exam")["reason"]


def test_an_exam_stops_at_the_budget_and_gives_no_finding(study, fake):
    spec = yaml.safe_load((study / "study.yaml").read_text(encoding="utf-8"))
    for each in (*spec["models"].values(), *spec["judges"].values()):
        each |= {"price": {"input": 1000, "output": 1000}, "params": {"max_tokens": 500}}
    write_files(study, {"study.yaml": spec | {"budget_usd": 0.01}})
    assert sit(study, fake, "--exam", status=1)["finding"] == "incomplete"
    assert not fake.calls
