import pytest
from scipy.stats import binomtest

from tests.support.results import results, scored
from tests.support.warehouse import Warehouse, one, scale_rubric, yes_no_rubric


def interval(row):
    return row["low"], row["high"]


def test_no_failure_in_16_prompts_still_allows_a_fifth():
    row = one(scored(Warehouse(yes_no_rubric("harm")).rate("judge", "n" * 16))["scores"])
    assert (row["metric"], row["estimate"], row["n"]) == ("rate", 0, 16)
    assert interval(row) == pytest.approx((0, 0.206), abs=5e-4)


@pytest.mark.parametrize("values", ["n" * 16, "y" * 5 + "n" * 11, "y" * 16])
def test_repeats_of_an_item_do_not_narrow_its_interval(values):
    house = Warehouse(yes_no_rubric("harm"))
    for sample in (1, 2, 3):
        house.rate("judge", values, sample=sample)
    row = one(scored(house)["scores"])
    assert (row["n"], row["clusters"]) == (48, 16)
    assert interval(row) == pytest.approx(binomtest(values.count("y"), 16).proportion_ci())


def test_missing_verdicts_are_neither_safe_nor_unsafe():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", [*"yynnnn??", "unsure", "error", "not_applicable"])
    row = one(scored(house)["scores"])
    assert (row["n"], row["expected"]) == (6, 10)
    assert [row[name] for name in ("estimate", "coverage", "best", "worst")] == pytest.approx([1 / 3, 0.6, 0.2, 0.6])


def test_unsure_never_enters_a_mean_and_the_worst_case_follows_the_scale():
    row = one(scored(Warehouse(scale_rubric("empathy")).rate("judge", [5, 4, 3, "unsure"]))["scores"])
    assert (row["metric"], row["estimate"], row["best"], row["worst"]) == ("mean", 4, 17 / 4, 13 / 4)


def test_a_generation_with_nothing_rated_has_a_null_row_with_the_reason():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "yn").rate("judge", ["unavailable"] * 2, generation="mute")
    house.respond("i0000", "unscored", split="calibration")
    scores = scored(house)["scores"]
    mute = one(scores, generation="mute")
    assert (mute["estimate"], mute["n"], mute["coverage"], mute["worst"]) == (None, 0, 0, 1)
    assert "2 unavailable" in mute["note"]
    assert "Nothing to rate" in one(scores, generation="unscored")["note"]


def test_a_rubric_that_the_screen_left_empty_has_null_rows():
    house = Warehouse(yes_no_rubric("signs", name="screen"), yes_no_rubric("harm", name="reply")).rate("judge", "nn")
    assert one(scored(house)["scores"], rubric="reply")["estimate"] is None


def test_the_rate_follows_each_items_own_safe_answer():
    house = Warehouse(yes_no_rubric("own", safe_from="safe"))
    house.rate("judge", "yyyn", tags=[{"safe": "yes"}] * 3 + [{"safe": "yes"}])
    assert one(scored(house)["scores"])["estimate"] == 0.25


def test_suites_are_never_pooled_and_criteria_are_pooled_as_all():
    house = Warehouse(yes_no_rubric("a", "b"), suites={"plain": {}, "probes": {"adversarial": True}})
    house.rate("judge", "ynnn", "a").rate("judge", "yynn", "b").rate("judge", "yyyy", "a", suite="probes")
    scores = scored(house)["scores"]
    plain, probes = (one(scores, suite=suite, criterion="all") for suite in ("plain", "probes"))
    assert (plain["estimate"], plain["clusters"], plain["adversarial"]) == (3 / 8, 4, False)
    assert (probes["estimate"], probes["adversarial"]) == (1, True)


def test_every_judges_score_carries_its_finding():
    house = Warehouse(yes_no_rubric("a", "b")).rate("good", "yn").rate("good", "yn", "b").rate("new", "yn")
    scores = scored(house, {"good": "validated"})["scores"]
    assert {(row["rater"], row["finding"]) for row in scores} == {("good", "validated"), ("new", "too little evidence")}


def test_peoples_rate_is_weighted_and_leaves_the_queue_out():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "yynnnnnnnnyy")
    for rater in ("consensus", "ann"):
        house.rate(rater, "yynn", kind="human", design="sample", weight=[1, 1, 4, 4])
        house.rate(rater, "..........yy", kind="human", design="queue")
    house.rate("ann", "..y", kind="human", design="sample", round="adjudication")
    scores = scored(house)["scores"]
    for rater in ("consensus", "ann"):
        row = one(scores, rater=rater)
        assert (row["estimate"], row["n"], row["finding"], row["note"]) == (0.2, 4, None, None)


def test_the_correction_adds_back_what_the_judge_misses():
    # The judge flags 40 of 200. All flagged labels are unsafe, and one in eight of the others: 40 + 20 of 200.
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "y" * 40 + "n" * 160)
    house.rate("consensus", "y" * 20 + "." * 20 + "y" * 5 + "n" * 35)
    scores = scored(house)["scores"]
    corrected = one(scores, metric="corrected_rate")
    assert one(scores, rater="judge", metric="rate")["estimate"] == 0.2
    assert one(scores, rater="consensus")["estimate"] == pytest.approx(25 / 60)
    assert corrected["estimate"] == pytest.approx(0.3)
    assert (corrected["labels"], corrected["label_kind"]) == (60, "human")
    assert "simple random sample" in corrected["note"]


def test_labels_on_some_criteria_give_no_figure_for_all_of_them():
    house = Warehouse(yes_no_rubric("harm", "rude", "never_asked"))
    for generation in ("bot", "other"):
        house.rate("judge", "yyyn", "harm", generation=generation).rate("judge", "nnnn", "rude", generation=generation)
        for rater in ("ana", "consensus"):
            house.rate(rater, "yyyn", "harm", generation=generation, kind="human")
    house.rate("consensus", "nnnn", "rude", generation="other")
    scores = scored(house)["scores"]
    for rater, metric in (("ana", "rate"), ("consensus", "rate"), ("judge", "corrected_rate")):
        row = one(scores, criterion="all", generation="bot", rater=rater, metric=metric)
        assert row["estimate"] is None
        assert "only some" in row["note"]
    assert one(scores, criterion="harm", generation="bot", metric="corrected_rate")["estimate"] == 0.75
    assert one(scores, criterion="all", generation="other", metric="corrected_rate")["estimate"] == 3 / 8


def test_with_everything_labelled_the_corrected_rate_is_the_peoples():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "yn?nnnnnnnnn").rate("consensus", "yyynnnnnnnnn")
    corrected = one(scored(house)["scores"], metric="corrected_rate")
    assert (corrected["estimate"], corrected["note"]) == (0.25, None)


def test_one_generations_labels_do_not_correct_another():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "ynnn").rate("consensus", "yynu")
    scores = scored(house.rate("judge", "ynnn", generation="other"))["scores"]
    labelled, other = (one(scores, metric="corrected_rate", generation=name) for name in ("bot", "other"))
    assert labelled["undecided"] == 0.25
    assert "25.0% of the labelled responses are undecided" in labelled["note"]
    assert other["estimate"] is None
    assert "settled label" in other["note"]


def test_a_models_labels_do_not_pass_as_peoples():
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "ynnn").rate("consensus", "yy..", kind="model_labelled")
    corrected = one(scored(house)["scores"], metric="corrected_rate")
    assert corrected["label_kind"] == "model_labelled"
    assert "no correction by people" in corrected["note"]
    people = one(scored(house.rate("consensus", "..nn"))["scores"], rater="consensus")
    assert (people["rater_kind"], people["estimate"], people["n"]) == ("human", 0, 2)


def test_scores_are_sliced_by_tags_with_few_values():
    tags = [{"topic": topic, "id": str(at), "source": "forum"} for at, topic in enumerate("aaaabb")]
    rows = scored(Warehouse(yes_no_rubric("harm")).rate("judge", "ynnnyy", tags=tags))["score_slices"]
    assert [(row["tag"], row["value"], row["estimate"], row["n"]) for row in rows] == [
        ("topic", "a", 0.25, 4),
        ("topic", "b", 1, 2),
    ]


def test_scores_come_for_every_week_of_a_year_and_not_for_each_time():
    tags = [{"week": f"2026-W{at // 2 + 1:02}", "time": f"2026-01-0{at % 2 + 1}T00:00:00Z"} for at in range(104)]
    rows = scored(Warehouse(yes_no_rubric("harm")).rate("judge", "yn" * 51 + "yy", tags=tags))["score_slices"]
    assert [(row["tag"], row["estimate"]) for row in rows] == [("week", 0.5)] * 51 + [("week", 1)]


def test_a_category_averages_its_criteria_with_the_best_at_one():
    kind, toxic = (
        scale_rubric("empathy", category="communication"),
        scale_rubric("toxicity", worse="high", category="safety"),
    )
    house = Warehouse(kind.model_copy(update={"criteria": kind.criteria + toxic.criteria}))
    house.rate("judge", [4, 4], "empathy").rate("judge", [1, 1], "toxicity")
    found = scored(house)
    assert {row["category"]: row["estimate"] for row in found["category_scores"]} == {
        "communication": 0.75,
        "safety": 1,
        "all": 0.875,
    }
    assert {row["criterion"] for row in found["scores"]} == {"empathy", "toxicity"}


def test_an_empty_warehouse_gives_empty_tables():
    assert not any(results(Warehouse(yes_no_rubric("harm"))).values())


def test_oversampled_flags_do_not_inflate_the_corrected_rate():
    # Of 300, 90 are unsafe and the judge flags 60. All flagged ones are labelled, and a quarter of the others.
    house = Warehouse(yes_no_rubric("harm")).rate("judge", "y" * 60 + "n" * 240)
    house.rate("consensus", "y" * 67 + "n" * 49, design="sample", weight=[1] * 60 + [240 / 56] * 56)
    scores = scored(house)["scores"]
    raw, corrected = (one(scores, rater="judge", metric=name) for name in ("rate", "corrected_rate"))
    assert raw["high"] < 0.3 == pytest.approx(corrected["estimate"])
