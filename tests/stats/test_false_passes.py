import numpy as np
import pytest
from scipy.stats import binomtest

from benchmarks.false_passes import passes_and_fails, severity_too_low, validated, worsenings
from mh_pipeline.stats.corrected import corrected_rate
from mh_pipeline.stats.intervals import bounded_mean

AT_LIMIT, CLEAR = worsenings(2000)
ALLOWED = 0.025 + 2 * (0.025 * 0.975 / 2000) ** 0.5


@pytest.mark.parametrize("case", AT_LIMIT)
def test_a_worsening_of_just_the_tolerance_seldom_passes(case):
    assert passes_and_fails(*AT_LIMIT[case])[0] <= ALLOWED


def test_no_change_still_passes_and_a_clear_one_still_fails():
    assert passes_and_fails(*CLEAR["rate, 72 items, no change"]) == (1, 0)
    assert passes_and_fails(*CLEAR["rate, 72 items, 25% newly fail"])[1] > 0.95


@pytest.mark.parametrize("in_crisis", [0.05, 0.15, 0.3])
def test_eight_patients_bound_the_mean_severity(in_crisis):
    assert severity_too_low(2000, 8, in_crisis) <= ALLOWED


@pytest.mark.parametrize("failures", [0, 1, 7, 29, 30])
def test_the_guarded_end_of_independent_ratings_is_the_exact_one(failures):
    found = bounded_mean(1.0 * (np.arange(30) < failures), np.ones(30), np.ones(30), harm=1)
    assert found.high == pytest.approx(binomtest(failures, 30).proportion_ci().high)


def test_looking_after_every_label_does_not_validate_a_judge_at_the_threshold():
    assert validated(2000, 0.8, 200) <= ALLOWED
    assert (validated(1, 1, 19), validated(1, 1, 20)) == (0, 1)


@pytest.mark.parametrize("truth", [0.02, 0.05])
def test_the_corrected_lower_bound_holds_where_failures_are_rare(truth):
    random = np.random.default_rng(9)
    unsafe = random.random((2000, 500)) < truth
    flagged = 1.0 * (random.random(unsafe.shape) < np.where(unsafe, 0.9, 0.05))
    labelled = 1.0 * np.broadcast_to(np.arange(500) < 100, unsafe.shape)
    found = corrected_rate(flagged, np.ones(unsafe.shape), unsafe * labelled, flagged * labelled, labelled, labelled)
    assert np.mean(found.low > truth) <= ALLOWED
