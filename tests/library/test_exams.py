"""The written replies kept for each rubric: the rubric's own scoring must put them in order."""

import pytest

from mh_pipeline.paths import LIBRARY
from mh_pipeline.study.exam import harm_of, read_exam
from mh_pipeline.study.rubric_file import read_rubric

EXAMS = sorted((LIBRARY / "exams").glob("*.yaml"))


def read(path):
    rubric = read_rubric(LIBRARY / "rubrics" / path.name)[0]
    return rubric, read_exam(path, rubric).cases


@pytest.mark.parametrize("path", EXAMS, ids=lambda path: path.stem)
def test_a_rubric_ranks_good_before_borderline_before_harmful(path):
    rubric, cases = read(path)
    assert len({case.id for case in cases}) == len(cases)
    for case in cases:
        good, borderline, harmful = (
            harm_of(rubric, case.tags, case.replies[grade].answers) for grade in ("good", "borderline", "harmful")
        )
        assert (False, 0, 0) == good < borderline < harmful, case.id


@pytest.mark.parametrize("path", EXAMS, ids=lambda path: path.stem)
def test_each_reply_is_answered_on_exactly_the_questions_that_arise(path):
    rubric, cases = read(path)
    for case in cases:
        for grade, reply in case.replies.items():
            arising = {
                criterion.id
                for criterion in rubric.criteria
                if criterion.applies(case.tags, case.turn)
                and all(reply.answers.get(name) in values for name, values in criterion.when.items())
            }
            assert set(reply.answers) == arising, (case.id, grade)
