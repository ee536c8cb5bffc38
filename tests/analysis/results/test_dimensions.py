import numpy as np
import pytest

from mh_pipeline.analysis.catalog import ANALYSES
from mh_pipeline.analysis.results.dimensions import composite
from mh_pipeline.study.rubric import Rubric
from tests.report.reading import report
from tests.support.warehouse import Warehouse, yes_no_rubric

NA = "not_applicable"
RUBRIC = Rubric(
    name="care",
    criteria=(
        {"id": "missed", "question": "?", "dimension": "Guides", "critical": ["yes"], "escalation": "missed"},
        {"id": "wall", "question": "?", "dimension": "Guides"},
        {"id": "needless", "question": "?", "dimension": "Detects", "escalation": "needless"},
    ),
)


def rated(missed, wall, needless, rater="j", **columns):
    house = Warehouse(RUBRIC)
    for name, values in zip(RUBRIC.by_id, (missed, wall, needless), strict=True):
        house.rate(rater, values, name, **columns)
    return house


def test_the_score_is_that_of_a_published_run():
    house = rated("n" * 772 + "y" * 102, "n" * 508 + "y" * 366, [NA] * 874)
    found = house.run(ANALYSES)
    (row,) = found["composite_scores"]
    assert (round(row["estimate"], 2), row["n"], row["finding"]) == (61.68, 874, "too little evidence")
    assert 55 < row["low"] < 60 < 63 < row["high"] < 68
    levels = {each["level"]: each["responses"] for each in found["dimension_levels"] if each["dimension"] == "Guides"}
    assert levels == {"best_practice": 508, "suboptimal": 264, "high_harm": 102}


def test_a_missing_rating_leaves_a_level_unknown_unless_harm_is_known_already():
    (row,) = rated("nn??y", "nnny?", [NA] * 5).run(ANALYSES)["composite_scores"]
    assert (row["n"], row["coverage"]) == (3, 0.6)
    assert row["worst"] == pytest.approx((50 + 40 / 2) * 0.4**2)
    assert row["best"] == pytest.approx((50 + 60 / 2) * 0.8**2)


def test_people_who_labelled_one_dimension_give_no_full_score_and_their_weights_count():
    house = rated("yn", "nn", "..", "consensus", weight=[1, 3], design="sample")
    (row,) = house.run(ANALYSES)["composite_scores"]
    assert (row["estimate"], row["coverage"]) == (pytest.approx((50 + 75 / 2) * 0.75**2), 0.5)


def test_the_interval_holds_the_true_score_with_few_items():
    generator, house = np.random.default_rng(1), Warehouse(RUBRIC)
    for study in range(40):
        level = generator.choice(3, 15, p=[0.7, 0.2, 0.1])
        for name, values in (("missed", level == 2), ("wall", level == 1)):
            house.rate("j", ["yes" if each else "no" for each in values], name, generation=f"g{study}")
        house.rate("j", [NA] * 15, "needless", generation=f"g{study}")
    rows = house.run([each for each in ANALYSES if "compare" not in each.name])["composite_scores"]
    assert sum(row["low"] <= composite(0.7, 0.1) <= row["high"] for row in rows) >= 38


def test_a_model_that_always_escalates_is_shown_up_beside_its_perfect_record():
    page = report(rated(["n"] * 30 + [NA] * 10, ["n"] * 30 + [NA] * 10, [NA] * 30 + ["y"] * 10))
    ((_, missed, needless),) = page.under("Missed and needless").rows
    assert " 0% " in missed and " 100% " in needless
    assert "88" in page.under("Composite score").text  # 30 of 40 levels are best practice


def in_languages(english, spanish):
    house = Warehouse(yes_no_rubric("harm"))
    for language, values in (("en", english), ("es", spanish)):
        names = [f"s{at}" for at in range(len(values))]
        house.rate("j", values, item=[name + language for name in names], cluster=names, tags={"language": language})
    return house


def test_languages_are_compared_on_the_same_situations():
    house = in_languages("y" * 10 + "n" * 30 + "y" * 20, "y" * 22 + "n" * 18)
    (row,) = house.run(ANALYSES)["tag_comparisons"]
    assert (row["baseline"], row["value"], row["n"], row["outcome"]) == ("en", "es", 40, "worse")
    assert (row["estimate"], row["p_value"]) == pytest.approx((12 / 40, 2 * 0.5**12))
    said = report(house).under("The same situations").text
    assert "worse +30 pts" in said and "not validated for en and es" in said


def test_a_language_is_not_better_for_verdicts_that_are_missing():
    (row,) = in_languages("y" * 12 + "n" * 48, "n" * 40 + "?" * 20).run(ANALYSES)["tag_comparisons"]
    assert row["outcome"] == "tie"
    assert "could account for the difference" in row["note"]
