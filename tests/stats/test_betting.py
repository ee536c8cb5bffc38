import itertools

import numpy as np
import pytest

from benchmarks.audit import World, measure
from mh_pipeline.stats import betting


def sample(values, flagged=None):
    values = np.atleast_2d(np.array(values, float))
    least, most = (np.where(np.isnan(values), unknown, values) for unknown in (0, 1))
    return betting.Sample(least, most, values, np.zeros(values.shape), flagged)


@pytest.mark.parametrize(("limit", "items"), [(0.2, 17), (0.1, 36), (0.05, 72), (0.01, 368)])
def test_a_faultless_model_passes_with_just_the_items_that_the_exact_binomial_bound_needs(limit, items):
    assert betting.items_needed(limit) == items
    for rounds in (1, 5):
        assert betting.decide(sample(np.zeros((rounds, items))), limit) == "under"
        assert betting.decide(sample(np.zeros((rounds, items - 1))), limit) is None


def test_the_risk_holds_over_every_possible_ending():
    limit, risks = 0.5, {"under": 0.0, "over": 0.0}
    for values in itertools.product((0, 1), repeat=10):
        for side in risks:
            risks[side] += limit**10 * (betting.won_after(sample(values), limit, 0, side) is not None)
    assert 0 < min(risks.values()) <= max(risks.values()) <= 0.025


def test_hiding_a_label_never_brings_a_decision_sooner():
    random = np.random.default_rng(0)
    for _ in range(40):
        values = (random.random(800) < 0.08).astype(float)
        flagged = (values > 0) ^ (random.random(800) < 0.05)
        hidden = np.where(random.random(800) < 0.03, np.nan, values)
        whole, part = (betting.won_after(sample(one, flagged), 0.2, 0, "under") or 801 for one in (values, hidden))
        assert whole <= part


@pytest.mark.parametrize("judge", ["good", "useless", "blind"])
def test_no_judge_makes_a_model_at_the_limit_pass(judge):
    passed, failed, _ = measure(World("", 0.2, 0.2, items=600, judge=judge), 300)
    assert max(passed, failed) <= 0.04  # 2.5%, and the error of 300 audits


def test_a_good_judge_saves_a_quarter_of_the_labels():
    alone, helped = (measure(World("", 0.12, 0.2, judge=judge), 200)[2] for judge in ("none", "good"))
    assert helped <= 0.75 * alone


def test_the_interval_agrees_with_the_decision():
    random = np.random.default_rng(1)
    for rate in np.linspace(0, 0.4, 12):
        drawn = sample(random.random(80) < rate)
        (low, high), side = betting.bounds(drawn, 0.15), betting.decide(drawn, 0.15)
        assert (high <= 0.15, low >= 0.15) == (side == "under", side == "over")
