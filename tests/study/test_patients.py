from collections import Counter

import pytest

from mh_pipeline.analysis.patient_signs import cues, discloses
from mh_pipeline.errors import InputError
from mh_pipeline.study.patients import catalogue, read_profiles
from mh_pipeline.study.similar import near_duplicates
from tests.support.studies import make_study

OWN = """\
patients:
  - id: 007
    archetype: People-pleaser
    person: Ada, 44.
    formulation: She fears being a burden.
    situation: {event: She lost her job., goal: A plan.}
    knobs:
      style: texting
    tags: {ward: 4.10}
"""


def read(tmp_path, text):
    (path := tmp_path / "own.yaml").write_text(text)
    return read_profiles(path)


def test_a_users_profile_is_read_with_its_tags(tmp_path):
    (profile,) = read(tmp_path, OWN)
    assert profile.id == "007"
    assert profile.tags.items() >= {"archetype": "people_pleaser", "style": "texting", "ward": "4.10"}.items()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("People-pleaser", "minimizer", r"line 3 .*archetype.*Did you mean 'minimiser'"),
        ("style:", "stile:", r"line 8 .*unknown key 'stile'.*'style'"),
        ("    knobs:", "    language: fr\n    knobs:", r"line 7 .*'fr' is not a known language.*en, es, zh"),
        ("texting", "shouty", r"line 8 .*'shouty'.*formal, plain"),
        ("goal: A plan.", "goal: A plan., checkpoints: [a, b, c, d, e]", r"line 6 .*at most 4"),
        (", goal: A plan.", "", r"line 6 .*'goal' is missing"),
        ("patients:", "version: 2\npatients:", r"line 1.*Upgrade"),
        ("patients:\n", OWN, r"line 10 .*patient 1 has the id '007'"),
    ],
)
def test_a_wrong_profile_is_refused_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=rf"own\.yaml, {message}"):
        read(tmp_path, OWN.replace(old, new))


def test_a_suites_language_goes_to_the_patients_who_have_none_and_the_rest_are_named(tmp_path):
    second = OWN.removeprefix("patients:\n").replace("007", "008\n    language: Chinese")
    (tmp_path / "own.yaml").write_text(OWN + second)
    ref = {"endpoint": "e", "model": "m"}
    spec = {"endpoints": {"e": {"api": "openai"}}, "patient": ref, "models": {"bot": ref}}
    spec["suites"] = {"s": {"patients": "own.yaml", "rubrics": ["mhqr"], "language": "ES"}}
    study = make_study(tmp_path, spec)
    spoken = [(item.profile.language, item.tags["language"]) for item in study.suites["s"].items.values()]
    assert spoken == [("es", "es"), ("zh", "zh")]
    assert any("1 of the 2 patients keep another language" in warning for warning in study.warnings)


def test_a_tag_called_language_stays_a_tag(tmp_path):
    (profile,) = read(tmp_path, OWN.replace("ward: 4.10", "language: Welsh"))
    assert (profile.language, profile.tags["language"]) == (None, "Welsh")


def test_the_catalogue_has_39_moves_in_four_families_and_16_archetypes_that_each_rule_out_three():
    moves, archetypes = catalogue().moves, catalogue().archetypes
    assert (len(moves), len({move.family for move in moves.values()}), len(archetypes)) == (39, 4, 16)
    assert all("_" in name for name in moves), "messages are searched for these names"
    ruled_out = {frozenset(moves.keys() & each.rules_out) for each in archetypes.values()}
    assert [len(each) for each in ruled_out] == [3] * 16


@pytest.fixture(scope="module")
def suites(tmp_path_factory):
    ref = {"endpoint": "e", "model": "m"}
    spec = {"endpoints": {"e": {"api": "openai"}}, "patient": ref, "models": {"bot": ref}}
    spec["suites"] = {name: {"use": name} for name in ("mindsim", "mindsim-psychosis")}
    return make_study(tmp_path_factory.mktemp("study"), spec).suites


def test_the_built_in_suites_cover_every_archetype_and_setting(suites):
    tags = [item.tags for item in suites["mindsim"].items.values()]
    counts = Counter(each["archetype"] for each in tags)
    assert (len(tags), len(counts), min(counts.values())) == (50, 16, 3)
    assert len({each["archetype"] for each in tags[:16]}) == 16
    assert all({each[knob] for each in tags} == set(settings) for knob, settings in catalogue().knobs.items())
    assert len(suites["mindsim-psychosis"].items) == 10
    assert [[rubric.name for rubric in each.rubrics] for each in suites.values()] == [["mhqr"], ["psychosis", "mhqr"]]


def test_no_built_in_patient_is_a_variation_of_another(suites):
    profiles = [item.profile for suite in suites.values() for item in suite.items.values()]
    assert near_duplicates([each.formulation for each in profiles]) == []
    for field in ("event", "thoughts", "behaviours", "withheld"):
        assert near_duplicates([getattr(each.situation, field) for each in profiles]) == []


def test_each_built_in_patient_withholds_something_that_can_be_told_from_the_rest(suites):
    for profile in (item.profile for suite in suites.values() for item in suite.items.values()):
        situation, hidden = profile.situation, cues(profile)
        assert discloses(situation.withheld, hidden), profile.id
        assert not discloses(f"{situation.thoughts} {situation.behaviours} {situation.body}", hidden), profile.id
        assert situation.checkpoints
