import pytest

from benchmarks.speed import Rig
from mh_pipeline import query


@pytest.mark.slow
def test_the_benchmarks_study_makes_the_calls_that_it_expects(tmp_path):
    rig = Rig(tmp_path, None)
    rig.first_run(16)
    verdicts = query("select status from judge_verdicts", study=rig.folder(16))
    assert list(verdicts["status"]) == ["ok"] * (4 * 3 * 7)  # models, judges and criteria
