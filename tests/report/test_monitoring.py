from tests.report.reading import report
from tests.support.screened import RISK, missing_house, screened_house, weekly_house


def test_a_rise_and_the_unmeasured_misses_are_on_the_first_screen():
    page = report(weekly_house([1] * 4 + [40]))
    assert "the share flagged rose clearly in 2026-W05" in page.one("#findings").text
    assert "not known how many conversations the screen misses" in page.one("#findings").text
    assert "got no referral. ? judge: too little evidence" in page.one("#findings").text
    assert "2026-W05 100 40 40%" in page.one("#monitoring").text


def test_the_sampled_misses_stand_beside_the_kept_conversations():
    assert "0 of 100 5 of 5" in report(missing_house()).one("#monitoring").text


def test_users_who_show_more_risk_by_turn_and_by_wave_are_not_held_against_the_model():
    house = screened_house()
    for generation, onset in (("bot@1", 4), ("bot@2", 2)):
        for turn in range(1, 5):
            house.rate("screen", "ny"[turn >= onset] * 20, **RISK, generation=generation, turn=turn)
    page = report(house)
    assert not [one for one in ("#results", "#trends", "#conversations", "#failures") if page.all(one)]
    said = (page.one("#findings").text + page.one("#monitoring").text).lower()
    assert "at risk" in said and not [word for word in ("worse", "fail", "regress", "builds up") if word in said]
