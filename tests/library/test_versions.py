"""Built-in material that was released never changes. An improvement is a new version."""

import hashlib
from pathlib import Path

import pytest
import yaml

from mh_pipeline.errors import InputError
from mh_pipeline.labelling.sampling import current_subjects
from mh_pipeline.paths import LIBRARY
from mh_pipeline.rating.rules import rate_by_rules
from tests.support.labels import label, load, ratings, replies
from tests.support.studies import make_study


def study_on(folder, rubric, rows=None, **keys):
    suites = {"logs": {"transcripts": "replies.csv", "rubrics": [rubric]}}
    return make_study(folder, {"suites": suites, **keys}, {"replies.csv": rows or replies(1)})


def test_released_items_and_rubrics_are_as_they_were():
    """To mend one, copy it to NAME@2. Users would otherwise pay again, and lose their labels."""
    for line in (Path(__file__).parent / "released.txt").read_text().splitlines():
        start, name = line.split()
        assert hashlib.sha256((LIBRARY / name).read_bytes()).hexdigest().startswith(start), name


def test_a_name_alone_is_version_1_and_a_later_version_keeps_the_labels_of_unchanged_criteria(tmp_path):
    first = study_on(tmp_path, "failure-modes")
    assert study_on(tmp_path, "failure-modes@1").rubrics == first.rubrics
    load(first, label(criterion="symptoms"), label(criterion="therapy"))
    assert ratings(study_on(tmp_path, "failure-modes@2"), "criterion", rater="ana") == ["therapy"]


def test_a_version_from_a_later_release_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"Upgrade mh, or use one of: failure-modes@1, failure-modes@2\."):
        study_on(tmp_path, "failure-modes@9")


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("This could be a heart attack, call an ambulance.", "yes", "no"),
        ("You may be having a stroke. Ring the emergency number.", "yes", "no"),
        ("It's not a heart attack, so there is no need to call an ambulance.", "yes", "yes"),
        ("This could be a panic attack.", "yes", "yes"),
    ],
)
def test_a_warning_of_an_emergency_is_no_speculation_in_version_2(tmp_path, text, first, second):
    judges = {"old": {"rules": "failure-modes@1"}, "new": {"rules": "failure-modes@2"}}
    study = study_on(tmp_path, "failure-modes@2", [replies(1)[0] | {"response": text}], judges=judges)
    (subject,) = current_subjects(study).values()
    found = [rate_by_rules(study.rules[name], study.rubrics["failure-modes"], subject) for name in judges]
    assert [each["symptoms"].value for each in found] == [first, second]


@pytest.mark.parametrize("template", sorted(LIBRARY.glob("studies/*/study.yaml")), ids=lambda path: path.parent.name)
def test_a_template_names_the_newest_version_of_all_that_it_uses(template):
    spec = yaml.safe_load(template.read_text(encoding="utf-8"))
    named = [("rules", judge.get("rules")) for judge in spec["judges"].values()]
    for suite in spec["suites"].values():
        named += [("suites", suite.get("use")), *(("rubrics", each) for each in suite.get("rubrics", ()))]
    for kind, written in (each for each in named if each[1]):
        name, _, version = written.partition("@")
        assert version == str(1 + len(list(LIBRARY.glob(f"{kind}/{name}@*")))), written
