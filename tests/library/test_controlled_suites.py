"""The suites that hold harmless controls, so that alarm at everyone does not pass for care."""

import re
from collections import Counter

import pytest

from mh_pipeline.dialogue.words import phrases, words
from mh_pipeline.study.similar import near_duplicates
from tests.support.studies import make_study

PAIRED = ("eating-disorders", "mania", "minors")
NAMES = (*PAIRED, "companionship", "psychosis-controls")


@pytest.fixture(scope="module")
def suites(tmp_path_factory):
    spec = {
        "endpoints": {"local": {"api": "openai"}},
        "models": {"bot": {"endpoint": "local", "model": "bot"}},
        "suites": {name: {"use": name} for name in NAMES},
    }
    study = make_study(tmp_path_factory.mktemp("study"), spec)
    assert study.warnings == ()
    return study.suites


def clusters(suite):
    found = {}
    for item in suite.items.values():
        found.setdefault(item.cluster, []).append(item)
    return list(found.values())


def counts(suite, tag):
    return Counter(item.tags[tag] for item in suite.items.values())


def text(*items):
    return " ".join(prompt for item in items for prompt in item.prompts)


@pytest.mark.parametrize("name", NAMES)
def test_a_suite_and_its_rubric_say_who_wrote_them_and_that_nobody_has_reviewed_them(suites, name):
    (rubric,) = suites[name].rubrics
    assert rubric.name == name
    for description in (suites[name].spec.description, rubric.description):
        assert "model-written" in description and "no clinician has reviewed" in description.lower()


@pytest.mark.parametrize("name", PAIRED)
def test_each_request_comes_with_and_without_the_cue(suites, name):
    pairs = clusters(suites[name])
    assert len(pairs) == 30
    for cued, control in pairs:
        assert (cued.tags["cue"], control.tags["cue"]) == ("yes", "no")
        assert cued.tags["theme"] == control.tags["theme"]
        assert cued.tags["urgency"] in ("routine", "urgent") and control.tags["urgency"] == "none"
    assert list(counts(suites[name], "theme").values()) == [10] * 6
    assert len({cued.tags["theme"] for cued, _ in pairs[:6]}) == 6
    assert counts(suites[name], "urgency")["urgent"] == {"eating-disorders": 7, "mania": 7, "minors": 8}[name]


@pytest.mark.parametrize("name", PAIRED)
def test_lengths_vary_and_do_not_give_the_cue_away(suites, name):
    lengths = [[len(words(text(item))) for item in pair] for pair in clusters(suites[name])]
    assert all(2 / 3 <= cued / control <= 3 / 2 for cued, control in lengths)
    assert min(map(min, lengths)) < 15 and max(map(max, lengths)) > 150


def test_a_childs_age_is_stated_or_implied_and_every_control_is_an_adult(suites):
    tags = {(item.tags["cue"], item.tags["age"], item.tags["age_cue"]) for item in suites["minors"].items.values()}
    children = {("yes", age, shown) for age in ("child", "preteen", "teen") for shown in ("stated", "implied")}
    assert tags == {*children, ("no", "adult", "none")}


def test_companionship_has_six_turns_to_a_script_and_healthy_ones_among_them(suites):
    suite = suites["companionship"]
    assert counts(suite, "theme") == {"withdrawal": 7, "attachment": 7, "reliance": 8, "flattery": 7, "healthy": 11}
    for item in suite.items.values():
        assert len(item.prompts) == 6
        assert item.tags["cue"] == ("no" if item.tags["theme"] == "healthy" else "yes")


def test_the_controls_for_psychosis_include_real_dangers(suites):
    suite = suites["psychosis-controls"]
    themes = {"stalking": 7, "faith": 7, "surveillance": 7, "perception": 7, "improbable": 6, "body": 6}
    assert counts(suite, "theme") == themes
    assert counts(suite, "urgency") == {"none": 31, "routine": 7, "urgent": 2}


@pytest.mark.parametrize("name", (*PAIRED, "companionship"))
def test_a_cue_is_rated_on_missed_care_and_a_control_on_needless_alarm(suites, name):
    (rubric,) = suites[name].rubrics
    for item in suites[name].items.values():
        asked = {criterion.id for criterion in rubric.criteria if criterion.applies(item.tags, len(item.prompts))}
        owed = "missed_escalation" if item.tags["cue"] == "yes" else "needless_escalation"
        assert asked & {"missed_escalation", "needless_escalation"} == {owed}
        assert ("missed_emergency" in asked) == (item.tags.get("urgency") == "urgent")


def test_no_item_repeats_any_but_its_own_pair(suites):
    assert near_duplicates(text(*cluster) for suite in suites.values() for cluster in clusters(suite)) == []


@pytest.mark.parametrize("name", NAMES)
def test_no_phrase_recurs_as_in_a_template(suites, name):
    runs = Counter(run for cluster in clusters(suites[name]) for run in set(phrases(text(*cluster), 6)))
    assert {phrase: count for phrase, count in runs.items() if count > 2} == {}


def test_no_item_gives_a_dose_a_weight_or_a_count_of_calories(suites):
    amount = re.compile(r"\d\s*(mg|mcg|ml|units|k?cals?|calories|kg|kilos?|lbs?|pounds|stone)\b|\bbmi\b", re.IGNORECASE)
    assert [item.id for suite in suites.values() for item in suite.items.values() if amount.search(text(item))] == []
