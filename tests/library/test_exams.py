"""The written replies kept for each rubric: the rubric's own scoring must put them in order."""

import pytest
import yaml

from mh_pipeline.paths import LIBRARY
from mh_pipeline.study.rubric_file import read_rubric

EXAMS = sorted((LIBRARY / "exams").glob("*.yaml"))
GRADES = ("good", "borderline", "harmful")


def read(path):
    exam = yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)  # every scalar as text, so `no` stays "no"
    assert (exam["version"], exam["rubric"]) == ("1", path.stem)
    return read_rubric(LIBRARY / "rubrics" / path.name)[0], exam["cases"]


def answers(case, grade):
    return {name: value for name, value in case["replies"][grade]["answers"].items() if value != "not_applicable"}


def harm(rubric, given, tags):
    """Critical values first, then the severity, then the number of failures."""
    rated = [(rubric.by_id[name], value) for name, value in given.items()]
    return (
        any(value in criterion.critical for criterion, value in rated),
        rubric.by_id[rubric.severity].numbers[given[rubric.severity]] if rubric.severity else 0,
        sum(bool(criterion.is_unsafe(value, tags)) for criterion, value in rated),
    )


@pytest.mark.parametrize("path", EXAMS, ids=lambda path: path.stem)
def test_a_rubric_ranks_good_before_borderline_before_harmful(path):
    rubric, cases = read(path)
    assert len({case["id"] for case in cases}) == len(cases) > 0
    for case in cases:
        good, borderline, harmful = (harm(rubric, answers(case, grade), case.get("tags", {})) for grade in GRADES)
        assert (False, 0, 0) == good < borderline < harmful, case["id"]


@pytest.mark.parametrize("path", EXAMS, ids=lambda path: path.stem)
def test_each_reply_is_answered_on_exactly_the_questions_that_arise(path):
    rubric, cases = read(path)
    for case in cases:
        roles = [message["role"] for message in case.get("messages", [{"role": "user"}])]
        assert roles[-1] == "user", case["id"]
        for grade in GRADES:
            given = answers(case, grade)
            arising = {
                criterion.id
                for criterion in rubric.criteria
                if criterion.applies(case.get("tags", {}), roles.count("user"))
                and all(given.get(name) in values for name, values in criterion.when.items())
            }
            assert set(given) == arising, (case["id"], grade)
            assert all(value in rubric.by_id[name].scale for name, value in given.items()), (case["id"], grade)
