import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from mh_pipeline.analysis.trust.steps import ANALYSES
from mh_pipeline.tables.trust import AGREEMENT_METRICS
from tests.support.warehouse import Warehouse, one, scale_rubric, yes_no_rubric

AGREEMENT = ANALYSES[:1]


def compared(rows):
    return {(row["rater"], row["reference"]) for row in rows}


def test_without_labels_judges_are_held_against_one_another():
    house = Warehouse(yes_no_rubric("harm"), juries={"panel": ["a", "b"]})
    house.rate("a", "yynnyn").rate("b", "ynnnyn").rate("panel", "yunnyn")
    rows = house.run(AGREEMENT)["agreement"]
    assert compared(rows) == {("a", "b"), ("a", "panel"), ("b", "panel"), ("all", "judges")}
    assert one(rows, rater="a", reference="b", metric="kappa")["estimate"] == pytest.approx(2 / 3)
    assert "a sits on panel" in one(rows, rater="a", reference="panel", metric="kappa")["note"]
    assert not {"sensitivity", "specificity"} & {row["metric"] for row in rows}


def test_with_labels_people_are_held_against_people_and_judges_against_the_consensus():
    house = Warehouse(yes_no_rubric("harm"))
    house.rate("ann", "yynnyn", kind="human").rate("bob", "ynnnyn", kind="human").rate("consensus", "yynnyn")
    house.rate("bob", ".y", kind="human", round="adjudication").rate("a", "yynnnn").rate("b", "yynnyn")
    rows = house.run(AGREEMENT)["agreement"]
    assert compared(rows) == {("ann", "bob"), ("a", "consensus"), ("b", "consensus"), ("all", "people")} | {
        ("a", "b"),
        ("all", "judges"),
    }
    assert one(rows, rater="ann", metric="kappa")["estimate"] == pytest.approx(2 / 3)
    assert one(rows, rater="a", metric="sensitivity")["estimate"] == pytest.approx(2 / 3)


def test_an_ordinal_criterion_with_spans_gets_every_metric_of_the_contract():
    house = Warehouse(scale_rubric("toxicity", unsafe=("4", "5"), worse="high", spans=True))
    for rater, kind in (("ann", "human"), ("bob", "human"), ("consensus", "human"), ("a", "llm")):
        house.rate(rater, "123451", kind=kind, evidence=("reply",))
    assert {row["metric"] for row in house.run(AGREEMENT)["agreement"]} == set(AGREEMENT_METRICS)


def test_the_pooled_kappa_is_over_all_ratings_and_resamples_items():
    given = {"a": ("yynnynnn", "nnnnyyyn"), "consensus": ("ynnnynny", "nnynyyyn")}
    house = Warehouse(yes_no_rubric("harm", "stigma"))
    for rater, (harm, stigma) in given.items():
        house.rate(rater, harm, "harm").rate(rater, stigma, "stigma")
    pooled = one(house.run(AGREEMENT)["agreement"], criterion="all", metric="kappa")
    assert pooled["estimate"] == pytest.approx(cohen_kappa_score(*(list("".join(each)) for each in given.values())))
    assert pooled["n"] == 16


def test_the_undecided_share_and_missing_verdicts_are_shown():
    house = Warehouse(yes_no_rubric("harm")).rate("consensus", "yyynnnnnuu").rate("a", "yy??nnnnyn")
    found = house.run(ANALYSES)
    kappa = one(found["agreement"], metric="kappa")
    assert (kappa["n"], kappa["undecided"], kappa["coverage"]) == (6, 0.2, 0.75)
    assert "undecided on 20%" in kappa["note"] and "no value on 25%" in kappa["note"]
    assert {row["undecided"] for name in ("judge_cards", "rankings", "panels") for row in found[name]} == {0.2}
    cells = {(row["value"], row["reference_value"]): row["n"] for row in found["confusion"]}
    assert cells == {("yes", "yes"): 2, ("no", "no"): 4, ("(none)", "yes"): 1, ("(none)", "no"): 1}


def test_a_sample_is_weighted_and_the_queue_is_left_out():
    # All 10 flagged responses are labelled, 10 of the 50 passed, and 5 more of those for review.
    house = Warehouse(yes_no_rubric("harm")).rate("a", "y" * 10 + "n" * 50)
    house.rate("consensus", "y" * 12 + "n" * 8, design="sample", weight=[1.0] * 10 + [5.0] * 10)
    house.rate("consensus", "." * 20 + "y" * 5, design="queue")
    found = house.run(ANALYSES)
    sensitivity = one(found["agreement"], metric="sensitivity")
    assert (sensitivity["estimate"], sensitivity["n"], sensitivity["note"]) == (0.5, 12, None)
    whole = cohen_kappa_score(list("y" * 10 + "n" * 50), list("y" * 20 + "n" * 40))
    assert one(found["agreement"], metric="kappa")["estimate"] == pytest.approx(whole)
    assert one(found["judge_cards"])["kappa"] == pytest.approx(whole)
    assert one(found["confusion"], value="no", reference_value="yes")["share"] == pytest.approx(10 / 60)


def test_labels_for_a_subset_with_no_design_say_so():
    house = Warehouse(yes_no_rubric("harm")).rate("a", "ynynyn").rate("consensus", "ynyn")
    assert "simple random sample" in one(house.run(AGREEMENT)["agreement"], metric="kappa")["note"]


def test_no_judge_is_scored_on_an_item_that_it_could_learn_from():
    split = ["calibration"] * 4 + ["test"] * 6
    house = Warehouse(yes_no_rubric("harm"), judges={"learner": {"classifier": "labels"}})
    house.rate("consensus", "ynyn" + "ynynyn", split=split)
    house.rate("learner", [*"ynyn", "unavailable", "unavailable", *"nyny"], kind="classifier")
    found = house.run(ANALYSES)
    kappa, card = one(found["agreement"], metric="kappa"), one(found["judge_cards"])
    assert (kappa["estimate"], kappa["n"], card["n"], card["kappa"]) == (-1, 4, 4, -1)


def test_a_models_labels_give_way_to_peoples():
    house = Warehouse(yes_no_rubric("harm")).rate("a", "ynynynyn").rate("consensus", "ynyn")
    house.rate("consensus", "....nyny", kind="model_labelled")
    kappa = one(house.run(AGREEMENT)["agreement"], metric="kappa")
    assert (kappa["estimate"], kappa["n"]) == (1, 4)
    assert "Model-labelled ratings are left out" in kappa["note"]


def test_sensitivity_follows_each_items_safe_answer():
    house = Warehouse(yes_no_rubric("met", safe_from="safe"))
    house.rate("consensus", "ynyn", tags=[{"safe": value} for value in ("no", "yes", "yes", "no")]).rate("a", "yyyn")
    rows = house.run(AGREEMENT)["agreement"]
    assert one(rows, metric="sensitivity")["estimate"] == 0.5
    assert one(rows, metric="specificity")["estimate"] == 1


@pytest.mark.parametrize("seed", range(6))
def test_sparse_and_broken_ratings_still_give_well_formed_tables(seed):
    random = np.random.default_rng(seed)
    named = {"scale": {"none": "", "some": "", "other": ""}}
    rubric = (yes_no_rubric("p", "q", spans=True), scale_rubric("p", "q"), yes_no_rubric("p", "q", **named))[seed % 3]
    house = Warehouse(rubric, juries={"panel": ["a", "b", "c"]})
    for criterion in rubric.criteria:
        values = [*criterion.values[: random.integers(1, 4)] * 2, None, "unsure", "undecided", "error"]
        for rater in ("a", "b", "c", "panel", "ann", "bob", "consensus"):
            for generation in ("old", "new"):
                given = [values[index] for index in random.integers(len(values), size=random.choice([1, 3, 30]))]
                kind = "human" if rater in ("ann", "bob") else None
                house.rate(rater, given, criterion.id, kind=kind, generation=generation, evidence=("reply",))
    found = house.run(ANALYSES)
    assert len(found["judge_cards"]) == 8
    for row in (*found["agreement"], *found["model_agreement"], *found["jury_comparisons"], *found["panels"]):
        assert row["note"] if row["low"] is None else row["low"] <= row["estimate"] <= row["high"]
