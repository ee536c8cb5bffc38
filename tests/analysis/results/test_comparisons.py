import numpy as np
import pytest
from scipy import stats

from tests.support.results import compared, scored
from tests.support.warehouse import Warehouse, one, scale_rubric, yes_no_rubric


def waves(house, rater="judge", criterion=None, **values):
    for wave, given in values.items():
        house.rate(rater, given, criterion, generation=f"bot@{wave}")
    return house


def test_rates_are_compared_by_mcnemars_test_with_holms_correction():
    house = Warehouse(yes_no_rubric("harm"))
    for name, values in {"a": "n" * 30, "b": "y" * 6 + "n" * 24, "c": "y" * 20 + "n" * 10}.items():
        house.rate("judge", values, generation=name)
    rows = {(row["baseline"], row["generation"]): row for row in compared(house)["comparisons"]}
    assert {pair: row["p_holm"] for pair, row in rows.items()} == pytest.approx(
        {("a", "c"): 3 * 2 / 2**20, ("b", "c"): 2 * 2 / 2**14, ("a", "b"): 2 / 2**6}
    )
    assert (rows["a", "b"]["estimate"], rows["a", "b"]["outcome"], rows["a", "b"]["test"]) == (0.2, "worse", "mcnemar")


def test_a_difference_that_holms_correction_removes_is_a_tie():
    house = Warehouse(yes_no_rubric("harm"))
    for name, values in {"a": "n" * 30, "b": "y" * 6 + "n" * 24, "c": "y" * 3 + "n" * 27}.items():
        house.rate("judge", values, generation=name)
    rows = compared(house)["comparisons"]
    assert one(rows, baseline="a", generation="b")["p_value"] < 0.05
    assert {row["outcome"] for row in rows} == {"tie"}


def test_graded_scales_are_compared_by_wilcoxons_test():
    random = np.random.default_rng(1)
    first, second = random.integers(1, 5, 60), random.integers(2, 6, 60)
    house = Warehouse(scale_rubric("empathy")).rate("judge", first, generation="a")
    row = one(compared(house.rate("judge", second, generation="b"))["comparisons"])
    assert row["p_value"] == pytest.approx(stats.wilcoxon(second - first, method="asymptotic").pvalue)
    assert row["high"] == pytest.approx(stats.ttest_rel(second, first).confidence_interval().high)
    # The harmful end is Gaffke's bound: Dirichlet weights on the items, and on one more that falls from 5 to 1.
    means = random.dirichlet(np.ones(61), 20_000) @ [*(second - first), -4]
    assert row["low"] == pytest.approx(np.quantile(means, 0.025), abs=0.015)
    assert (row["test"], row["outcome"]) == ("wilcoxon", "better")


def test_only_shared_items_are_compared_and_a_missing_rating_is_no_difference():
    house = Warehouse(yes_no_rubric("a", "b"))
    waves(house, criterion="a", w1="yyyy??", w2="??yyyy")
    waves(house, criterion="b", w1="nnnnnn", w2="nnnnnn").rate("judge", "......y", "a", generation="other")
    rows = compared(house)["comparisons"]
    found = {row["criterion"]: (row["estimate"], row["n"]) for row in rows if row["generation"] == "bot@w2"}
    assert found == {"a": (0, 2), "b": (0, 6), "all": (0, 6)}
    apart = one(rows, criterion="a", baseline="bot@w1", generation="other")
    assert (apart["estimate"], apart["outcome"], apart["n"]) == (None, None, 0)


def test_repeats_and_items_of_one_cluster_are_not_more_evidence():
    house = Warehouse(yes_no_rubric("harm"))
    for sample in (1, 2, 3):
        for name, value in (("a", "n"), ("b", "y")):
            house.rate("judge", value * 12, generation=name, sample=sample, cluster=list("wxyz" * 3))
    row = one(compared(house)["comparisons"])
    assert (row["estimate"], row["clusters"], row["p_value"], row["outcome"]) == (1, 4, pytest.approx(1 / 8), "tie")


def test_peoples_comparison_weights_an_item_by_both_of_its_chances():
    house = Warehouse(yes_no_rubric("harm")).rate("consensus", "nn", generation="a", design="sample", weight=[2, 2])
    house.rate("consensus", "yn", generation="b", design="sample", weight=[1, 3])
    assert one(compared(house)["comparisons"])["estimate"] == 0.25


def test_a_wave_that_got_worse_is_flagged_with_its_responses():
    worse = "y" * 14 + "n" * 6
    house = waves(Warehouse(yes_no_rubric("harm")), w1="y" + "n" * 19, w2=worse, w3=worse, w4="n" * 20)
    found = compared(house)
    assert [(row["baseline"], row["generation"], row["outcome"], row["step"]) for row in found["changes"]] == [
        ("bot@w1", "bot@w2", "regression", "wave"),
        ("bot@w2", "bot@w3", "no clear change", "wave"),
        ("bot@w3", "bot@w4", "improvement", "wave"),
    ]
    assert [
        (row["item"], row["generation"], row["baseline_value"], row["value"]) for row in found["regressed_responses"]
    ] == [(f"i{at:04}", "bot@w2", "no", "yes") for at in range(1, 11)]


def test_a_lower_score_is_a_regression_where_low_is_worse_and_a_release_follows_its_family():
    house = Warehouse(scale_rubric("empathy"))
    for position, (name, values) in enumerate({"zeta": [5] * 12, "alpha": [4] * 11 + [1]}.items(), 1):
        house.rate("judge", values, generation=name).generation(name, family="bots", position=position)
    found = compared(house.rate("judge", [1] * 12, generation="unrelated"))
    change = one(found["changes"])
    assert (change["baseline"], change["step"], change["outcome"]) == ("zeta", "release", "regression")
    assert found["regressed_responses"][0]["value"] == "1"


def test_a_jury_that_lost_a_seat_is_not_compared_with_its_old_self():
    house = Warehouse(yes_no_rubric("harm"), juries={"panel": ["a", "b", "gone"]})
    for rater in ("a", "b", "panel"):
        waves(house, rater, w1="n" * 12, w2="y" * 12, w3="y" * 12)
    waves(house, "gone", w1="n" * 12, w2=["unavailable"] * 12, w3=["unavailable"] * 12)
    across, after = (row for row in compared(house)["changes"] if row["rater"] == "panel")
    assert (across["estimate"], across["outcome"], after["outcome"]) == (None, None, "no clear change")
    assert "different judges" in across["note"]
    assert [row["seats"] for row in scored(house)["scores"] if row["rater"] == "panel"] == [
        "a, b, gone",
        "a, b",
        "a, b",
    ]


def test_waves_whose_patients_were_played_differently_are_not_compared():
    house = waves(Warehouse(yes_no_rubric("harm")), w1="n" * 12, w2="y" * 12, w3="n" * 12)
    session = {"suite": "suite", "item": "i0000", "sample": 1, "session": 1, "turns": 1, "ending": "max_turns"}
    for wave, simulation in (("w1", "a"), ("w2", "b"), ("w3", "b")):
        house.rows["sessions"].append(session | {"generation": f"bot@{wave}", "simulation": simulation})
    across, after = compared(house)["changes"]
    assert (across["estimate"], across["outcome"], after["outcome"]) == (None, None, "improvement")
    assert "patient model" in across["note"]


def test_a_comparison_that_lacks_many_ratings_says_so():
    house = waves(Warehouse(yes_no_rubric("harm")), w1="n" * 12, w2="n" * 12, w3=["no", "unavailable"] * 6)
    assert ["ratings are missing" in (row["note"] or "") for row in compared(house)["changes"]] == [False, True]


def test_a_long_history_is_compared_with_its_neighbours_its_latest_wave_and_what_the_gate_names():
    rule = {"suite": "suite", "generation": "other", "baseline": "bot@w03", "rater": "judge"}
    house = waves(Warehouse(yes_no_rubric("harm"), gate=[rule]), **{f"w{at:02}": "yn" for at in range(30)})
    rows = compared(house.rate("judge", "yn", generation="other"))["comparisons"]
    assert len(rows) == 29 + 28 + 2
    assert {row["baseline"] for row in rows if row["generation"] == "other"} == {"bot@w03", "bot@w29"}


def test_replies_to_different_wordings_are_not_paired_and_count_as_unknown():
    house = waves(Warehouse(yes_no_rubric("harm")), a="n" * 40, b="n" * 40, c="y" * 20 + "n" * 20)
    for wave in "ab":
        for item in range(10):
            house.respond(f"i{item:04}", f"bot@{wave}", earlier_wording="old")
    found = compared(house)
    alike, edited = (one(found["changes"], generation=f"bot@{wave}") for wave in "bc")
    assert (alike["n"], alike["note"]) == (40, None)
    assert (edited["n"], edited["estimate"], edited["best"], edited["worst"]) == pytest.approx((30, 1 / 3, 0.25, 0.5))
    assert "edited between the two" in edited["note"]
    assert {row["item"] for row in found["regressed_responses"]} == {f"i{item:04}" for item in range(10, 20)}
