from itertools import product

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from mh_pipeline.analysis.trust.steps import ANALYSES
from mh_pipeline.rating.answer import Answer
from mh_pipeline.rating.voting import vote
from tests.support.warehouse import Warehouse, one, scale_rubric, yes_no_rubric

JURIES = [analysis for analysis in ANALYSES if analysis.name == "juries"]
TRUTH = np.arange(300) % 3 == 0


def said(flags):
    return ["y" if flag else "n" for flag in flags]


def erring(seed, share):
    return TRUTH ^ (np.random.default_rng(seed).random(len(TRUTH)) < share)


def study(**judges):
    house = Warehouse(yes_no_rubric("harm"), juries={"panel": list(judges)[:3]}).rate("consensus", said(TRUTH))
    for name, flags in judges.items():
        house.rate(name, said(flags))
    return house.rate("panel", said(np.sum(list(judges.values())[:3], axis=0) >= 2))


def test_a_jury_beats_judges_who_err_on_different_responses():
    judges = {name: erring(seed, 0.15) for seed, name in enumerate("abc")}
    found = study(**judges).run(JURIES)
    gap = one(found["jury_comparisons"], judge="a", metric="kappa")
    majority = np.sum(list(judges.values()), axis=0) >= 2
    assert gap["estimate"] == pytest.approx(cohen_kappa_score(majority, TRUTH) - cohen_kappa_score(judges["a"], TRUTH))
    assert gap["outcome"] == "jury"
    assert one(found["panels"], choice="best")["seats"] == ["a", "b", "c"]


def test_a_hundredth_of_kappa_reads_as_a_tie():
    house = Warehouse(yes_no_rubric("harm"), juries={"panel": ["a"]}).rate("consensus", said(TRUTH))
    house.rate("a", said(TRUTH ^ (np.arange(300) < 34))).rate("panel", said(TRUTH ^ (np.arange(300) >= 265)))
    gap = one(house.run(JURIES)["jury_comparisons"], metric="kappa")
    assert 0 < abs(gap["estimate"]) < 0.02 and gap["outcome"] == "tie"


def test_judges_who_share_their_errors_are_shown_to():
    a, c = erring(0, 0.2), erring(1, 0.2)
    rows = study(a=a, b=a, c=c).run(JURIES)["error_correlations"]
    twins, strangers = one(rows, judge="a", other_judge="b"), one(rows, judge="a", other_judge="c")
    assert (twins["estimate"], twins["both_wrong"], twins["one_wrong"]) == (1, np.sum(a != TRUTH), 0)
    assert strangers["estimate"] == pytest.approx(np.corrcoef(a != TRUTH, c != TRUTH)[0, 1])
    assert strangers["low"] < 0 < strangers["high"]


def test_the_cheapest_adequate_panel_is_not_the_best():
    house = study(dear=TRUTH, cheap=erring(0, 0.04), useless=erring(1, 0.5))
    for row in house.rows["judge_verdicts"]:
        row["call_key"] = row["rater"]
    prices = {"dear": 0.01, "cheap": 0.001, "useless": 0.0001}
    house.rows["calls"] = [{"call_key": name, "cost_usd": price} for name, price in prices.items()]
    panels = house.run(JURIES)["panels"]
    best, cheapest = one(panels, choice="best"), one(panels, choice="cheapest adequate")
    assert (best["seats"], best["cost_usd"]) == (["dear"], pytest.approx(10))
    assert (cheapest["seats"], cheapest["cost_usd"], cheapest["adequate"]) == (["cheap"], pytest.approx(1), True)


def test_a_panel_that_won_by_luck_is_scored_on_other_items():
    panels = study(**{f"j{seed}": erring(seed, 0.5) for seed in range(9)}).run(JURIES)["panels"]
    best = one(panels, choice="best")
    assert best["n"] == 150 and best["estimate"] < best["chosen_estimate"] and best["low"] < 0 < best["high"]
    assert one(panels, choice="cheapest adequate")["seats"] == []


@pytest.mark.parametrize(
    "rubric",
    [
        yes_no_rubric("c"),
        scale_rubric("c", points=3),
        scale_rubric("c", points=3, worse="high"),
        yes_no_rubric("c", scale={"p": "", "q": "", "r": ""}),
    ],
)
def test_votes_on_arrays_follow_the_jury_rule(rubric):
    (criterion,) = rubric.criteria
    ballots = list(product([*criterion.values, "unsure"], repeat=4))
    house = Warehouse(rubric)
    for seat, given in zip("abcd", zip(*ballots, strict=True), strict=True):
        house.rate(seat, given)
    (ratings,) = house.data().blocks[0].criteria
    for size in (3, 4):
        answers = [[Answer(v) if v == "unsure" else Answer("ok", v) for v in ballot[:size]] for ballot in ballots]
        found, _ = ratings.votes("abcd"[:size], np.arange(len(ballots)))
        assert [(*criterion.values, None)[code] for code in found] == [vote(criterion, {}, a).value for a in answers]
