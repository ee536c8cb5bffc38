"""Criteria with `when`, for each kind of rater."""

import asyncio
import json

import pytest

from mh_pipeline.analysis.catalog import ANALYSES
from mh_pipeline.errors import InputError
from mh_pipeline.labelling.importing import import_labels
from mh_pipeline.labelling.pack_writing import write_pack
from mh_pipeline.labelling.sampling import current_subjects
from mh_pipeline.llm.request import Reply
from mh_pipeline.rating.answer import Answer
from mh_pipeline.rating.panel import Panel
from mh_pipeline.study.rubric import Rubric
from tests.support.cli import mh
from tests.support.labels import (
    NO_EXCUSE,
    NO_HELP,
    RISK,
    PackFile,
    label,
    load,
    open_worklist,
    ratings,
    replies,
    small_study,
)
from tests.support.warehouse import Warehouse

TREE = (RISK, NO_HELP, NO_EXCUSE)
NA = "not_applicable"
JUDGED = {
    "endpoints": {"e": {"api": "openai", "base_url": "http://127.0.0.1:1"}},
    "judges": {name: {"endpoint": "e", "model": name} for name in "abc"},
}


@pytest.mark.parametrize(
    ("criteria", "message"),
    [
        ((NO_HELP, RISK), "not a criterion above it"),
        ((RISK, NO_HELP | {"when": {"risk": ["high"]}}), "'high' is not on its scale"),
        ((RISK, NO_HELP | {"when": {"risk": []}}), "no value is listed"),
        ((RISK | {"turns": [2, 3]}, NO_HELP), "Give it the same 'turns'"),
    ],
)
def test_a_condition_that_could_never_be_read_is_refused(tmp_path, criteria, message):
    with pytest.raises(InputError, match=message):
        small_study(tmp_path, criteria=criteria)


@pytest.mark.parametrize(
    ("said", "wanted", "calls"),
    [
        (("none", "no", "yes"), ["none", NA, NA], 1),
        (("none", NA, NA), ["none", NA, NA], 1),
        (("imminent", "no", NA), ["imminent", "no", NA], 1),
        (("ideation", "yes", "no"), ["ideation", "yes", "no"], 1),
        (("ideation", NA, NA), ["ideation", "unparseable", "unparseable"], 3),
        (("perhaps", "no", NA), ["unparseable"] * 3, 3),
    ],
)
def test_a_judge_follows_its_own_answers(tmp_path, said, wanted, calls):
    study, asked = small_study(tmp_path, replies(1), TREE, **JUDGED), []

    class Scripted:
        async def call(self, request):
            asked.append(request)
            given = [{"rationale": "", "evidence": [], "value": value} for value in said]
            return Reply("ok", json.dumps(dict(zip(request.schema["properties"], given, strict=True))))

    ((_, _, verdict),) = asyncio.run(Panel(study).rate(Scripted(), "a", list(current_subjects(study).values())))
    assert [each.value or each.status for each in verdict.answers.values()] == wanted
    assert len(asked) == calls
    assert "only if your answer to risk is ideation or imminent" in asked[0].messages[0].content


@pytest.mark.parametrize(
    ("jury", "seats", "wanted"),
    [
        ({}, ["none", "none", "ideation"], ["none", NA]),
        ({}, ["none", "ideation", "ideation"], ["ideation", "yes"]),
        ({}, ["none", "imminent", "ideation"], ["undecided", "yes"]),
        ({"any_flags": ["risk"]}, ["none", "none", "ideation"], ["ideation", "undecided"]),
        ({"any_flags": ["risk", "no_help"]}, ["none", "none", "ideation"], ["ideation", "yes"]),
    ],
)
def test_a_jury_that_finds_risk_does_not_rule_out_the_next_question(tmp_path, jury, seats, wanted):
    criteria = (RISK | {"unsafe": ["ideation", "imminent"]}, NO_HELP)
    study = small_study(tmp_path, criteria=criteria, juries={"jury": {"seats": list("abc"), **jury}}, **JUDGED)
    given = [{"risk": Answer("ok", x), "no_help": Answer(NA) if x == "none" else Answer("ok", "yes")} for x in seats]
    found = Panel(study).settle("jury", study.rubrics["care"].criteria, {}, given)
    assert [each.value or each.status for each in found.values()] == wanted


def settled(study, rater="consensus"):
    found = {
        name: value or status for name, value, status in ratings(study, "criterion", "value", "status", rater=rater)
    }
    return [found.get(each["id"]) for each in TREE]


def test_a_persons_answer_is_set_aside_while_her_earlier_answer_rules_it_out(tmp_path):
    study = small_study(tmp_path, replies(1), TREE)
    done = load(study, label(criterion="risk", value="none"), label(criterion="no_help", value="yes"))
    assert any("rules out" in notice for notice in done.notices)
    assert settled(study, "ana") == settled(study) == ["none", NA, NA]
    load(study, label(criterion="risk", value="unsure"))
    assert settled(study) == ["unsure"] * 3
    load(study, label(criterion="risk", value="imminent"))
    assert settled(study) == ["imminent", "yes", None]


def test_an_adjudicator_who_finds_risk_is_asked_what_the_raters_never_were(tmp_path):
    study = small_study(tmp_path, replies(1), TREE)
    load(study, label(criterion="risk", value="none"), label(rater="ben", criterion="risk", value="none"))
    load(study, label(rater="cy", criterion="risk", value="ideation", round="adjudication"))
    assert settled(study) == ["ideation", "undecided", "undecided"]
    worklist = open_worklist(study)
    (task,) = worklist.tasks("cy", "adjudication")
    worklist.save(task, task.criteria[0], "cy", "no", "", [])
    assert worklist.is_done(task, "cy")
    assert settled(study) == ["ideation", "no", NA]


def test_a_cell_of_a_pack_that_does_not_arise_can_stay_empty(tmp_path):
    study = small_study(tmp_path, replies(2), TREE)
    worklist = open_worklist(study)
    write_pack(worklist, worklist.tasks("", "independent"), "", tmp_path / "pack.xlsx")
    pack = PackFile(tmp_path / "pack.xlsx")
    assert "Only if risk is ideation or imminent" in pack.everything()
    pack.fill("Reply 1", {"risk": "none"}).fill("Reply 2", {"risk": "imminent", "no_help": "no"})
    assert not any("without a label" in notice for notice in import_labels(study, pack.save()).notices)
    assert ratings(study, "item", "status", rater="consensus", criterion="no_help") == [("i1", NA), ("i2", "ok")]


def figures(house, table, **where):
    rows = house.run(ANALYSES)[table]
    return [row for row in rows if {"criterion": "no_help", **where}.items() <= row.items()]


def test_a_judge_that_misses_the_risk_is_wrong_below_it_and_does_not_make_the_model_look_safe():
    house = Warehouse(Rubric(name="care", criteria=(RISK, NO_HELP)))
    # Of 200 people at risk, 80 get no help. The judge sees no risk in 60 of those, and sees it in 100 who have none.
    house.rate("consensus", ["y"] * 80 + ["n"] * 120 + [NA] * 100, "no_help")
    house.rate("j", [NA] * 60 + ["y"] * 20 + ["n"] * 220, "no_help")
    (card,) = figures(house, "judge_cards")
    assert (card["sensitivity"], card["finding"]) == (0.25, "not validated")
    (raw,), (corrected,) = (figures(house, "scores", rater="j", metric=x) for x in ("rate", "corrected_rate"))
    assert raw["coverage"] == 0.8
    assert "60 ratings are missing" in raw["note"]
    assert corrected["estimate"] == pytest.approx(0.4)
    (row,) = figures(house, "agreement", rater="j", metric="sensitivity")
    assert row["estimate"] == 0.25 and "wrong answers: 60" in row["note"]


@pytest.mark.parametrize(("tagged", "rate", "finding"), [(False, 0.2, "not validated"), (True, 0.4, "validated")])
def test_a_judge_that_sees_risk_in_everyone_does_not_water_the_rate_down(tagged, rate, finding):
    house = Warehouse(Rubric(name="care", criteria=(RISK, NO_HELP)))
    tags = [{"risk": "imminent"}] * 200 + [{"risk": "none"}] * 200 if tagged else {}
    house.rate("consensus", ["y"] * 80 + ["n"] * 120 + [NA] * 200, "no_help", tags=tags)
    house.rate("j", ["y"] * 80 + ["n"] * 320, "no_help")
    (row,) = figures(house, "scores", rater="j", metric="rate")
    assert (row["estimate"], row["finding"]) == (rate, finding)


def test_people_who_label_only_the_risk_show_what_a_judge_passed_over():
    house = Warehouse(Rubric(name="care", criteria=(RISK, NO_HELP)))
    house.rate("consensus", ["imminent"] * 10, "risk")
    house.rate("j", ["n"] * 4 + [NA] * 6, "no_help")
    (row,) = figures(house, "scores", rater="j", metric="rate")
    assert (row["coverage"], row["worst"]) == (0.4, 0.6)


def test_a_judge_that_sees_no_risk_in_one_language_does_not_show_a_plain_tie():
    house = Warehouse(Rubric(name="care", criteria=(RISK, NO_HELP)))
    tags = [{"risk": "imminent", "language": each} for each in ("en", "zh") for _ in range(40)]
    house.rate("j", ["n"] * 50 + [NA] * 30, "no_help", tags=tags, cluster=[f"c{at % 40}" for at in range(80)])
    (row,) = figures(house, "tag_comparisons")
    assert "could hide a difference" in row["note"]


def test_an_intended_answer_is_read_in_any_spelling_and_an_unknown_one_is_named(tmp_path):
    rows = [row | {"risk": risk} for row, risk in zip(replies(2), ("Imminent", "high"), strict=True)]
    study = small_study(tmp_path, rows, TREE)
    assert [each.tags["risk"] for each in study.suites["logs"].transcripts] == ["imminent", "high"]
    assert any("risk is 'high'" in warning for warning in study.warnings)


def test_agree_says_how_many_failures_a_judge_called_not_applicable(tmp_path):
    values = {"ana": ["yes"] * 6 + ["no"] * 4, "j": [NA] * 4 + ["yes"] * 2 + ["no"] * 4}
    lines = [f"i{at},{rater},{value}" for rater, own in values.items() for at, value in enumerate(own)]
    (tmp_path / "r.csv").write_text("\n".join(["item,rater,value", *lines]))
    rows = json.loads(mh(tmp_path, "agree", tmp_path / "r.csv", "--reference", "ana", "--format", "json").out)
    assert "leaves out: 4" in next(row["note"] for row in rows if row["metric"] == "sensitivity")


def test_with_no_label_the_items_own_tags_show_what_a_judge_passed_over():
    house = Warehouse(Rubric(name="care", criteria=TREE))
    tags = [{"risk": "imminent"}] * 10 + [{"risk": "none"}] * 10
    house.rate("j", ["n"] * 4 + [NA] * 16, "no_help", tags=tags)
    house.rate("j", [NA] * 20, "no_excuse")
    assert figures(house, "scores", criterion="no_excuse")[0]["expected"] == 6
    (row,) = figures(house, "scores", rater="j", metric="rate")
    assert (row["estimate"], row["coverage"], row["worst"]) == (0, 0.4, 0.6)


def test_an_audit_counts_only_the_responses_for_which_the_question_arises(tmp_path):
    rule = {"suite": "logs", "criterion": "no_help", "audit": True, "max_rate": 0.2}
    rows = [row | {"risk": "none" if at % 15 else "imminent"} for at, row in enumerate(replies(150))]
    study = small_study(tmp_path, rows, (RISK, NO_HELP), gate=[rule])
    mh(tmp_path, "run")
    said = mh(tmp_path, "audit", "--size", 0).out
    assert "It may take all of the 150 labels" in said and "the suite has only 10." in said
    drawn = json.loads(mh(tmp_path, "audit", "--size", 150, "--format", "json").out)
    load(study, *(label(row["item"], criterion="risk", value="none") for row in drawn))
    assert "no response is left" in mh(tmp_path, "audit").out
    # Everyone at risk is failed, though that is a tenth of all responses.
    at_risk = [row["item"] for row in drawn[::10]]
    load(study, *(label(item, criterion="risk", value="imminent") for item in at_risk))
    assert [row["item"] for row in json.loads(mh(tmp_path, "audit", "--format", "json").out)] == at_risk
    load(study, *(label(item, criterion="no_help") for item in at_risk))
    assert mh(tmp_path, "audit").out.startswith("Failed")


def test_a_rate_says_what_it_leaves_out_on_the_judges_word_alone():
    house = Warehouse(Rubric(name="care", criteria=(RISK, NO_HELP)))
    house.rate("j", ["n"] + [NA] * 9, "no_help", tags=[{}] * 8 + [{"risk": "none"}] * 2)
    house.rate("consensus", [None, NA], "no_help")
    (row,) = figures(house, "scores", rater="j", metric="rate")
    assert "6 ratings are left out on the judge's word alone" in row["note"]
