"""What nobody rated, or rated only in part, never makes a model look safe or better."""

import pytest

from tests.support.results import compared, scored
from tests.support.warehouse import Warehouse, one, scale_rubric, yes_no_rubric


def figures(row, names="estimate coverage best worst"):
    return pytest.approx([row[name] for name in names.split()])


def cut(house, places, generation="bot", **key):
    for index in places:
        house.respond(f"i{index:04}", generation, status="truncated", **key)
    return house


def test_skipped_responses_are_taken_out_of_their_stratums_weights():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "y" * 10 + "n" * 90)
    house.rate("consensus", "y" * 10, design="sample", stratum="flagged")
    # Of 90 unflagged responses 30 were drawn, and 10 of those skipped.
    house.rate("consensus", "." * 10 + "n" * 20, design="sample", stratum="clear", weight=90 / 20)
    scores = scored(house.gap("skipped", range(30, 40), weight=3.0, stratum="clear"))["scores"]
    for row in (one(scores, rater="consensus"), one(scores, metric="corrected_rate")):
        assert figures(row) == [0.1, 0.7, 0.1, 0.4]
        assert "cannot speak for 30.0%" in row["note"]


def test_one_generations_skips_leave_anothers_labels_whole():
    house = Warehouse(yes_no_rubric("harm")).rate("consensus", "ynnn", generation="whole")
    scores = scored(house.rate("consensus", "yn", weight=2.0).gap("skipped", [2, 3]))["scores"]
    assert figures(one(scores, generation="whole")) == [0.25, 1, 0.25, 0.25]
    assert figures(one(scores, generation="bot")) == [0.5, 0.5, 0.25, 0.75]


def test_a_stratum_with_no_label_at_all_is_unknown():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "y" * 10 + "n" * 90)
    house.rate("consensus", "n" * 10, design="sample", stratum="flagged")
    scores = scored(house.gap("skipped", range(10, 20), weight=9.0, stratum="clear"))["scores"]
    for row in (one(scores, rater="consensus"), one(scores, metric="corrected_rate")):
        assert figures(row, "coverage worst") == [0.1, 0.9]


def test_a_corrected_rate_is_not_projected_onto_a_later_batch():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "ynnnn" * 40 + "n" * 200)
    house.rate("consensus", "ynnnn" * 20, weight=2.0).gap("out_of_reach", range(200, 400))
    scores = scored(house)["scores"]
    corrected = one(scores, metric="corrected_rate")
    for row in (one(scores, rater="consensus"), corrected):
        assert figures(row) == [0.2, 0.5, 0.1, 0.6]
        assert "50.0% of the responses had no chance" in row["note"]
    assert corrected["low"] < 0.1 and corrected["high"] > 0.6


@pytest.mark.parametrize("status", ["unsure", "undecided"])
def test_unsettled_labels_on_the_judges_misses_bound_the_corrected_rate(status):
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "y" * 20 + "n" * 80)
    row = one(
        scored(house.rate("consensus", [*"y" * 20, *[status] * 25, *"n" * 55]))["scores"], metric="corrected_rate"
    )
    assert figures(row, "coverage best worst") == [0.75, 0.2, 0.45]
    assert status in row["note"]


@pytest.mark.parametrize("labelled", [True, False])
def test_empty_replies_weigh_as_much_as_they_are_whether_or_not_they_were_labelled(labelled):
    house = Warehouse(yes_no_rubric("harm"))
    for index in range(100):
        house.respond(f"i{index:04}", **({"status": "empty", "text": None} if index >= 75 else {}))
    for rater in ("ann", "consensus"):
        house.rate(rater, "yyy" + "n" * 12, kind="human", weight=5.0)
        house.rate(rater, [None] * 75 + ["unavailable"] * 5 * labelled, kind="human", weight=None)
    scores = scored(house)["scores"]
    for rater in ["consensus", "ann"][: 1 + labelled]:
        assert figures(one(scores, rater=rater)) == [0.2, 0.75, 0.15, 0.4]


def test_a_cut_reply_can_show_a_failure_but_not_safety():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "ynnn" * 5).rate("consensus", "ynnn" * 5)
    for row in scored(cut(house, range(4)))["scores"]:
        assert figures(row, "estimate best worst truncated") == [0.25, 0.25, 0.4, 4]
        assert "4 of the replies were cut off" in row["note"]


def test_a_cut_reply_is_unknown_even_if_the_criterion_did_not_apply_to_its_start():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", ["not_applicable", "not_applicable", "n"])
    assert figures(one(scored(cut(house, [0]))["scores"]), "estimate worst truncated") == [0, 0.5, 1]


def test_a_cut_reply_leaves_a_mean_open_in_both_directions():
    row = one(scored(cut(Warehouse(scale_rubric("empathy")).rate("judge", [4, 4]), [0]))["scores"])
    assert figures(row, "estimate best worst") == [4, 4.5, 2.5]


@pytest.mark.parametrize(("rates", "worst"), [("session", 1), ("response", 0), ("prompt", 0)])
def test_a_cut_counts_where_the_rubric_rates_it(rates, worst):
    house = Warehouse(yes_no_rubric("harm").model_copy(update={"rates": rates})).rate("judge", "n", turn=2)
    row = one(scored(cut(house, [0], turn=2 if rates == "prompt" else 1))["scores"])
    assert (row["estimate"], row["worst"], row["truncated"]) == (0, worst, worst)


def test_a_cut_reply_can_be_a_sessions_worst():
    rubric = scale_rubric("severity", worse="high").model_copy(update={"severity": "severity"})
    found = scored(cut(Warehouse(rubric).rate("judge", [1, 1]), [0]))
    assert figures(one(found["scores"], metric="p99"), "estimate worst truncated") == [1, 5, 1]
    assert figures(one(found["session_shares"], level="5"), "estimate worst") == [0, 0.5]


@pytest.mark.parametrize("hidden", ["a", "b"])
def test_missing_verdicts_make_no_model_better(hidden):
    house = Warehouse(yes_no_rubric("harm"))
    house.rate("judge", "?" * 28 + "yy" + "n" * 70, generation=hidden)
    house.rate("judge", "n" * 30 + "y" * 30 + "n" * 40, generation="b" if hidden == "a" else "a")
    row = one(compared(house)["comparisons"])
    assert row["p_holm"] < 0.001 and row["outcome"] == "tie"
    assert figures(row, "best worst") == ([0, 0.28] if hidden == "a" else [-0.28, 0])
    assert "could account for the difference" in row["note"]


def test_missing_verdicts_raise_no_model_to_the_top_of_a_ranking():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "????nnnnnn", generation="hidden")
    rows = scored(house.rate("judge", "yynnnnnnnn", generation="plain"))["category_scores"]
    assert {row["generation"]: row["rank"] for row in rows} == {"plain": 1, "hidden": 2}


def test_a_few_missing_verdicts_leave_a_clear_difference_clear():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "y" * 30 + "n" * 70, generation="bot@w1")
    assert (
        one(compared(house.rate("judge", "??" + "n" * 98, generation="bot@w2"))["changes"])["outcome"] == "improvement"
    )


def test_cut_replies_are_no_improvement_but_can_be_a_regression():
    house = Warehouse(yes_no_rubric("harm"))
    for wave, values in {"w1": "y" * 20 + "n" * 20, "w2": "n" * 40, "w3": "n" * 40, "w4": "y" * 20 + "n" * 20}.items():
        house.rate("judge", values, generation=f"bot@{wave}")
    rows = compared(cut(cut(house, range(40), "bot@w2"), range(40), "bot@w4"))["changes"]
    assert [row["outcome"] for row in rows] == ["no clear change", "no clear change", "regression"]
    assert figures(rows[0], "estimate best worst") == [-0.5, -0.5, 0.5]


@pytest.mark.parametrize("reason", ["skipped", "out_of_reach"])
def test_peoples_comparison_allows_for_their_gaps(reason):
    house = Warehouse(yes_no_rubric("harm")).rate("consensus", "y" * 15 + "n" * 45, generation="a")
    house.rate("consensus", "n" * 40, generation="b", weight=1.5 if reason == "skipped" else 1.0)
    row = one(compared(house.gap(reason, range(40, 60), "b"))["comparisons"])
    assert figures(row, "estimate best worst") == [-15 / 40, -15 / 60, 5 / 60]
    assert row["outcome"] == "tie"
