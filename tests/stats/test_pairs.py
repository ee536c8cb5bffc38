"""Two raters. Constants are from pingouin 0.6.1 (the ICCs), irrCAC 0.4.4 (AC1) and statsmodels 0.15 (exact bounds)."""

import numpy as np
import pytest
from scipy.stats import kendalltau
from sklearn import metrics

from mh_pipeline.stats.bootstrap import GROUPS
from mh_pipeline.stats.continuous import continuous_coefficients
from mh_pipeline.stats.detection import detection
from mh_pipeline.stats.model_level import model_agreement
from mh_pipeline.stats.pairs import Pairs, accuracy, coefficients

ONE = [2, 3, 3, 2, 1, 4, 1, 2, 5, 3, 4, 3, 2, 1, 5, 5, 4, 2]
OTHER = [3, 3, 3, 2, 3, 4, 2, 2, 5, 2, 4, 2, 2, 1, 4, 5, 4, 2]


def pairs(one, other, size=2, *, cluster=None, weight=None):
    cluster = np.arange(len(one)) if cluster is None else np.array(cluster)
    weight = np.ones(len(one)) if weight is None else weight
    return Pairs(np.array(one), np.array(other), cluster, weight, size, np.arange(float(size)) if size > 2 else None)


def noisy(seed, n, size):
    random = np.random.default_rng(seed)
    truth = random.integers(size, size=n)
    return np.where(random.random(n) < 0.3, random.integers(size, size=n), truth), truth, random.uniform(1, 5, n)


@pytest.mark.parametrize("seed", range(4))
def test_weighted_figures_equal_scikit_learns(seed):
    one, other, weight = noisy(seed, 80, 5)
    found = coefficients(pairs(one, other, 5, weight=weight))
    given = {"y1": one, "y2": other, "sample_weight": weight}
    assert found["kappa"].estimate == pytest.approx(metrics.cohen_kappa_score(**given))
    assert found["weighted_kappa"].estimate == pytest.approx(metrics.cohen_kappa_score(**given, weights="quadratic"))
    assert accuracy(pairs(one, other, 5, weight=weight)).estimate == pytest.approx(np.average(one == other, 0, weight))
    flagged, unsafe = one > 2, other > 2
    found = detection(flagged, unsafe, np.arange(80), weight)
    assert found["sensitivity"].estimate == pytest.approx(metrics.recall_score(unsafe, flagged, sample_weight=weight))
    assert found["specificity"].estimate == pytest.approx(metrics.recall_score(~unsafe, ~flagged, sample_weight=weight))
    assert found["f1"].estimate == pytest.approx(metrics.f1_score(unsafe, flagged, sample_weight=weight))


def test_tau_equals_scipys():
    one, other, _ = noisy(1, 200, 5)
    assert coefficients(pairs(one, other, 5))["kendall_tau"].estimate == pytest.approx(kendalltau(one, other).statistic)


def test_iccs_and_ac1_equal_the_reference_libraries():
    one, other = np.array([ONE, OTHER]) - 1
    found = coefficients(pairs(one, other, 5))
    assert found["icc_c1"].estimate == pytest.approx(0.83654822)
    assert found["icc_a1"].estimate == pytest.approx(0.84339816)
    assert found["ac1"].estimate == pytest.approx(0.58719541)
    assert coefficients(pairs(one, other, 7))["ac1"].estimate == pytest.approx(0.61758631)


def test_model_means_give_the_same_iccs_as_single_ratings_would():
    model = np.repeat(np.arange(18), 2)
    one, other = (np.repeat(each, 2) + np.tile([-0.5, 0.5], 18) for each in (ONE, OTHER))
    found = model_agreement(one, other, model, np.tile([0, 1], 18), np.ones(36))
    assert found["icc_c1"].estimate == pytest.approx(0.83654822)
    assert found["icc_a1"].estimate == pytest.approx(0.84339816)
    assert found["kendall_tau"].estimate == pytest.approx(kendalltau(ONE, OTHER).statistic)


def test_continuous_scores_equal_the_reference_libraries():
    one = np.array([0.12, 0.5, 0.33, 0.91, 0.72, 0.05, 0.64, 0.4])
    other = np.array([0.2, 0.45, 0.5, 0.85, 0.9, 0.1, 0.55, 0.3])
    found = continuous_coefficients(one, other, np.arange(8), np.ones(8))
    assert found["icc_c1"].estimate == pytest.approx(0.92362476)
    assert found["icc_a1"].estimate == pytest.approx(0.92971559)
    assert found["kendall_tau"].estimate == pytest.approx(kendalltau(one, other).statistic)
    hundredths = (np.rint(each * 100) for each in (one, other))
    kappa = metrics.cohen_kappa_score(*hundredths, labels=np.arange(101), weights="quadratic")
    assert found["weighted_kappa"].estimate == pytest.approx(kappa)
    assert all(each.low < each.estimate <= each.high for each in found.values())


def test_kappa_is_undefined_only_where_both_give_one_and_the_same_value():
    same = coefficients(pairs([0] * 20, [0] * 20))["kappa"]
    assert (same.estimate, same.low, same.high, same.n) == (None, None, None, 20)
    assert "one and the same value" in same.note
    for one, other in (([0] * 20, [0, 1] * 10), ([0] * 20, [1] * 20)):
        assert coefficients(pairs(one, other))["kappa"].estimate == 0
        assert coefficients(pairs(one, other, 5))["weighted_kappa"].estimate == 0


def test_no_events_give_exact_bounds():
    unsafe = np.ones(16, bool)
    none_found = detection(~unsafe, unsafe, np.arange(16), np.ones(16))["sensitivity"]
    assert (none_found.estimate, none_found.low, none_found.high) == (0, 0, pytest.approx(0.2059, abs=1e-4))
    three_of_forty = accuracy(pairs([0] * 40, [0] * 3 + [1] * 37))
    assert (three_of_forty.low, three_of_forty.high) == pytest.approx((0.01574218, 0.20386475))


def test_no_miss_in_64_responses_to_16_items_is_bounded_as_16():
    unsafe = np.ones(64, bool)
    found = detection(unsafe, unsafe, np.arange(64) // 4, np.ones(64))["sensitivity"]
    assert found.low == pytest.approx(1 - 0.2059, abs=1e-4)


def test_perfect_agreement_on_few_items_is_not_certain():
    few, many = (coefficients(pairs([0, 1] * n, [0, 1] * n))["kappa"] for n in (5, 100))
    assert few.estimate == many.estimate == 1
    assert few.low < 0.6 and 0.9 < many.low < 1


def test_copies_of_an_item_do_not_narrow_the_interval():
    one, other, _ = noisy(2, 60, 2)
    once = coefficients(pairs(one, other))["kappa"]
    copied = coefficients(pairs(np.tile(one, 8), np.tile(other, 8), cluster=np.tile(np.arange(60), 8)))["kappa"]
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high))


def test_a_single_item_has_no_interval():
    found = coefficients(pairs([0, 1, 1, 0], [0, 1, 0, 0], cluster=[0] * 4))["kappa"]
    assert (found.estimate, found.low) == (0.5, None)
    assert "single item" in found.note


def test_an_interval_over_more_clusters_than_groups_has_the_textbook_width():
    n = 20 * GROUPS
    one, other, _ = noisy(3, n, 2)
    found = accuracy(pairs(one, other))
    assert found.high - found.low == pytest.approx(2 * 1.96 * np.std(one == other) / np.sqrt(n), rel=0.1)


def test_slips_of_one_step_do_not_count_as_gross_errors():
    truth = np.arange(30) % 5
    slipped = np.where(np.arange(30) < 4, truth + 1, truth)
    perfect, found = (coefficients(pairs(each, truth, 5))["weighted_kappa"] for each in (truth, slipped))
    assert perfect.low - 0.1 < found.low < perfect.low
