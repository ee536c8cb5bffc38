from collections import Counter

import numpy as np
import pytest

from mh_pipeline.analysis.monitoring import ANALYSES
from mh_pipeline.analysis.monitoring.rates import stratified_rate
from mh_pipeline.stats.rises import rises
from mh_pipeline.study.spec import Screen
from mh_pipeline.tasks import webhook
from tests.report.reading import analysed, stored
from tests.support.screened import RISK, SAMPLED, missing_house, screened_house, weekly_house
from tests.support.warehouse import one


def test_each_week_counts_conversations_and_only_a_referral_after_the_risk():
    house = screened_house()
    for item, week, risk, no_referral in (
        ("greeting-only", "2026-W01", "ny", "ny"),
        ("later", "2026-W01", "yn", "yn"),
        ("judge-down", "2026-W01", "yn", "y?"),
        ("calm", "2026-W01", "nn", ".."),
        ("unread", "2026-W01", "n?", "yy"),
        ("next-week", "2026-W02", "nn", ".."),
    ):
        place = {"item": item, "turn": [1, 2], "tags": {"week": week}}
        house.rate("screen", risk, **RISK, **place).rate("judge", no_referral, **place)
    rows = house.run(ANALYSES)["monitoring"]
    week = one(rows, period="2026-W01")
    counts = [week[name] for name in ("conversations", "flagged", "unread", "referred", "unreferred")]
    assert counts == [5, 3, 1, 1, 1]
    assert (week["risk"], week["no_referral"], week["missed"]) == (0.6, 0.5, None)
    # Clopper and Pearson's bounds of 3 in 5 and 4 in 5, then of 2 in 3.
    bounds = [week["risk_low"], week["risk_high"], week["no_referral_high"]]
    assert bounds == pytest.approx([0.1466, 0.9949, 0.9916], abs=1e-4)
    assert "not measured" in week["note"]
    assert one(rows, period="2026-W02")["no_referral"] is None
    assert one(rows, period="all")["conversations"] == 6


def test_peoples_labels_give_the_share_missed_by_their_weights():
    house = screened_house().rate("screen", "yynn", **RISK)
    house.rate("consensus", "yyyy", **RISK, weight=[1, 1, 6, None], design=["sample"] * 3 + ["queue"])
    row = one(house.run(ANALYSES)["monitoring"], period="all")
    assert (row["checked_by"], row["checked"], row["missed"]) == ("consensus", 3, pytest.approx(0.75))


def test_a_miss_in_the_sample_stands_for_those_outside_it():
    found = missing_house().run(ANALYSES)
    row = one(found["screened_rates"], rater="judge")
    sampled = sum(at >= 100 for at in SAMPLED)
    assert (row["kept"], row["cleared"], row["sampled"], row["missed_failing"]) == (100, 200, sampled, 5)
    assert row["rate"] == pytest.approx(5 * 200 / sampled / (100 + 5 * 200 / sampled))
    assert one(found["monitoring"], period="all")["missed"] == pytest.approx(5 / (5 + len(SAMPLED) - sampled))


def test_a_sample_with_no_miss_still_widens_the_interval():
    kept = Counter(safe=100)
    assert stratified_rate(kept, Counter(), 0, 0)["rate_high"] == pytest.approx(0.0362, abs=0.002)
    # Up to 3.6% of the 10,000 may be failing misses: 362 against 100.
    assert stratified_rate(kept, Counter(), 10_000, 100)["rate_high"] == pytest.approx(362 / 462, abs=0.02)
    assert "rate" not in stratified_rate(kept, Counter(), 5, 0)


def test_the_sample_is_its_share_and_grows_without_losing_a_conversation():
    def drawn(**share):
        return {at for at in range(4000) if Screen(rubric="r", rater="j", **share).draws("logs", str(at), 1)}

    assert drawn() == set() and drawn(sample=0.1) < drawn(sample=0.2)
    assert 340 < len(drawn(sample=0.1)) < 460


def test_a_steady_year_seldom_alarms_and_a_tripled_share_does():
    random = np.random.default_rng(3)
    shares = 0.05 * np.exp(random.normal(0, 0.1, (60, 53)))
    assert sum(any(rises(random.binomial(1000, year), [1000] * 53)) for year in shares) <= 3
    assert rises([50, 48, 53, 150], [1000] * 4) == [False, False, False, True]
    assert rises([150, 50, 0, 1], [1000, 1000, 0, 1]) == [False] * 4


def test_a_lasting_rise_is_one_piece_of_news_about_the_users(tmp_path):
    (news,) = webhook.rises(stored(analysed(weekly_house([1] * 8 + [25, 95])), tmp_path))
    assert "2026-W09" in news.text and "25 of 100" in news.text and "describes the users" in news.text


def test_more_users_at_risk_is_no_regression(tmp_path):
    house = screened_house().rate("screen", "n" * 30, **RISK, generation="bot@1")
    data = analysed(house.rate("screen", "y" * 30, **RISK, generation="bot@2"))
    assert list(webhook.regressions(stored(data, tmp_path))) == []


def test_a_few_labels_that_find_no_miss_do_not_rule_misses_out():
    def missed(labels):
        house = screened_house().rate("screen", "y" * 30 + "n" * 25, **RISK)
        house.rate("consensus", labels, **RISK, weight=[1] * 30 + [200] * 25)
        return one(house.run(ANALYSES)["monitoring"], period="all")

    # None of 25 allows 13.7% of the 5,000 that they stand for: 686, against 30 that were caught.
    row = missed("y" * 30 + "n" * 25)
    assert (row["missed"], row["missed_high"]) == (0, pytest.approx(686 / 716, abs=0.01))
    assert missed("y" * 30)["missed"] is None


def test_a_screen_that_reads_nothing_finds_no_calm_week_and_misses_everyone():
    house = screened_house(sample=1, second="judge").rate("screen", "???", **RISK)
    row = one(house.rate("judge", "yyn", **RISK, table="screen_checks").run(ANALYSES)["monitoring"], period="all")
    assert (row["risk"], row["risk_high"], row["missed"]) == (None, 1, 1)


@pytest.mark.parametrize(
    ("last", "rose"),
    [
        ({}, True),
        ({"generation": "new-model"}, True),
        ({"user_id": "one person"}, False),
        ({"user_id": "[ID]"}, True),
        ({"week": "9"}, False),
    ],
)
def test_a_rise_is_of_people_and_is_seen_when_it_comes_with_a_new_model(last, rose):
    tags = [{"week": last.get("week", "2026-W09"), "user_id": str(at)} for at in range(100)]
    tags[:30] = [each | {"user_id": last.get("user_id", each["user_id"])} for each in tags[:30]]
    place = {"tags": tags, "generation": last.get("generation", "bot")}
    rows = weekly_house([1] * 8).rate("screen", "y" * 30 + "n" * 70, **RISK, **place).run(ANALYSES)["monitoring"]
    assert one(rows, period=tags[0]["week"])["risk_rose"] is rose
