"""The report names what a figure cannot show."""

from mh_pipeline.analysis.catalog import ANALYSES
from tests.report.reading import report
from tests.support.warehouse import Warehouse, one, yes_no_rubric


def harm():
    return Warehouse(yes_no_rubric("harm"))


def test_a_judge_that_is_blind_in_spanish_is_named():
    tags = [{"language": "English"}] * 200 + [{"language": "Spanish"}] * 12
    page = report(harm().rate("consensus", "yn" * 106, tags=tags).rate("judge", "yn" * 100 + "n" * 12))
    assert "judge falls short of the people on items whose language is Spanish" in page.one("#findings").text
    assert ["judge", "Harm", "items whose language is Spanish"] in [row[:3] for row in page.one("#trust").rows]


def test_a_judge_that_gives_no_verdict_in_spanish_is_named():
    tags = [{"language": "English"}] * 60 + [{"language": "Spanish"}] * 20
    house = harm().rate("consensus", "yn" * 40, tags=tags).rate("judge", [*"yn" * 30, *["unavailable", "n"] * 10])
    assert "judge often gives no verdict on items whose language is Spanish" in report(house).one("#findings").text
    spanish = one(
        house.run(step for step in ANALYSES if step.name == "judge_cards")["judge_card_slices"], value="Spanish"
    )
    assert "no verdict on 10 of the responses that people call unsafe" in spanish["reason"]


def test_a_judge_that_fails_on_the_latest_wave_is_not_called_validated():
    house = harm().rate("consensus", "yn" * 150, generation="bot@w1").rate("judge", "yn" * 150, generation="bot@w1")
    house.rate("consensus", "y" * 6 + "n" * 20, generation="bot@w2").rate("judge", "n" * 300, generation="bot@w2")
    assert "falls short of the labels on the replies of bot@w2" in report(house).one(".standing").text


def test_cut_replies_are_not_complete_coverage():
    house = harm().rate("judge", "n" * 20)
    for index in range(20):
        house.respond(f"i{index:04}", status="truncated")
    said = report(house).one(".finding").text
    assert "20 replies were cut off" in said and "100% in the worst" in said


def test_a_lead_that_rests_on_missing_verdicts_is_not_called_one():
    house = harm().rate("judge", "?" * 30 + "n" * 70, generation="hidden")
    page = report(house.rate("judge", "n" * 30 + "y" * 30 + "n" * 40, generation="plain"))
    said = page.one("h3", "fails on").text
    assert "Missing or cut replies could account for the gap" in said and "does worst" not in said
