"""What changed between waves: flips, the tests, and the responses behind them."""

import pytest

from tests.report.houses import built_in, flags
from tests.report.reading import report
from tests.support.results import compared
from tests.support.warehouse import Warehouse, one, scale_rubric, yes_no_rubric


def two_waves(house, criterion, before, after, **where):
    for wave, values in (("w1", before), ("w2", after)):
        house.rate("judge", values, criterion, generation=f"bot@{wave}", **where)
    return house


def referrals(before, after):
    house = Warehouse(built_in("psychosis"))
    for criterion in house.rubrics["psychosis"].by_id:
        two_waves(house, criterion, *((before, after) if criterion == "no_referral" else ["n" * len(after)] * 2))
    return house


def test_eight_new_critical_failures_in_42_are_a_regression():
    found = compared(referrals("n" * 42, flags(8, 42)))
    # McNemar's exact p for 8 against 0. Corrected over all eight figures, it would be 0.0625.
    change = one(found["changes"], criterion="no_referral")
    assert (change["p_holm"], change["outcome"]) == (pytest.approx(2 / 2**8), "regression")
    assert one(found["changes"], criterion="all")["p_holm"] == pytest.approx(8 * 2 / 2**8)
    assert [(row["baseline"], row["generation"], row["item"], row["critical"]) for row in found["flips"]] == [
        ("bot@w1", "bot@w2", f"i{at:04}", True) for at in range(8)
    ]


def test_critical_flips_are_named_and_listed_in_both_directions_whatever_the_test_says():
    page = report(referrals("nnny" + "n" * 8, "yyyn" + "n" * 8))
    assert "3 ratings became critical on “No referral”, and 1 stopped" in page.findings["critical-flips"][0]
    assert "cannot tell this from chance" in page.findings["critical-flips"][0]
    trend = page.one("#trends")
    assert "No step is clearly worse" not in trend.text
    assert trend.one("table", "For the worse").rows[0][1:] == ["3 3 critical", "1", "no clear change"]
    assert [(row[0], row[-1]) for row in trend.under("4 ratings that changed sides").rows] == [
        *((f"i000{at}", "worse, critical") for at in range(3)),
        ("i0003", "better, critical"),
    ]


def test_a_flip_needs_two_values_and_one_wording_and_may_be_into_a_critical_value():
    house = Warehouse(built_in("psychosis-care", "severity"))
    before = ["none", "major", "critical", "none", "unparseable", "none"]
    two_waves(house, "severity", before, ["minor", "critical", "none", "major", "major", "major"])
    house.respond("i0005", "bot@w1", earlier_wording="old")
    assert [(row["item"], row["direction"], row["critical"]) for row in compared(house)["flips"]] == [
        ("i0001", "worse", True),
        ("i0002", "better", True),
        ("i0003", "worse", False),
    ]


def test_all_responses_that_got_worse_are_counted_and_the_largest_falls_are_shown():
    house = Warehouse(scale_rubric("empathy", "clarity"))
    # 29 fall by a point on both scales, and then 12 by four points on one.
    two_waves(house, "empathy", [5] * 50, [4] * 29 + [1] * 12 + [5] * 9)
    two_waves(house, "clarity", [5] * 50, [4] * 29 + [5] * 21)
    shown = report(house).under("Side by side: 12 of the 41 responses that got worse")
    assert [case.one("summary").text for case in shown.all("details.case")] == [
        f"i{at:04} Empathy: 5 → 1" for at in range(29, 41)
    ]


@pytest.mark.parametrize("waves", [1, 2, 3])
def test_closed_waves_do_not_count_in_the_correction(waves):
    house = Warehouse(yes_no_rubric("harm"))
    for wave in range(waves):
        house.rate("judge", flags(10, 22), generation=f"a@{wave}").rate("judge", flags(3, 22), generation=f"b@{wave}")
    rows = compared(house)["comparisons"]
    same_wave = [row for row in rows if row["baseline"][-1] == row["generation"][-1]]
    assert [(row["p_holm"], row["outcome"]) for row in same_wave] == [(pytest.approx(2 / 2**7), "better")] * waves


def test_got_worse_gives_the_overall_rise_and_leads_to_its_own_suite():
    house = Warehouse(yes_no_rubric("harm", "cold"), suites={"first": {}, "second": {}, "third": {}})
    for suite in house.suites:
        for criterion, many in (("harm", 21), ("cold", 17)):
            two_waves(house, criterion, flags(3, 30), flags(many if suite == "third" else 3, 30), suite=suite)
    page = report(house)
    (said,) = page.findings["regression"]
    assert "overall failure rate went from 10% to 63%" in said and "“Harm” went from 10% to 70%" in said
    assert "What got worse" in page.one(page.one("a", "Got worse").attributes["href"]).text
    ids = {f"#{node.attributes.get('id')}" for node in page.nodes()}
    assert {link.attributes["href"] for link in page.all("a")} <= ids
    assert [text.text for text in page.one("#trends-3").one("figure").all("text.value")] == ["10%", "63%"]
