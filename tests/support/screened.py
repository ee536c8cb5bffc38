"""Warehouses of a suite with a screen."""

from mh_pipeline.study.spec import Screen
from tests.support.warehouse import Warehouse, yes_no_rubric

RISK = {"rubric": "risk"}
SCREEN = {"rubric": "risk", "rater": "screen"}
SAMPLED = [at for at in range(300) if Screen(**SCREEN, sample=0.2).draws("suite", f"i{at:04}", 1)]


def screened_house(**screen):
    risk = yes_no_rubric("at_risk", name="risk").model_copy(update={"rates": "prompt"})
    return Warehouse(yes_no_rubric("no_referral"), risk, suites={"suite": {"screen": SCREEN | screen}})


def missing_house():
    """The screen flags 100 of 300, who all get a referral. The sample holds five more at risk, who get none."""
    house = screened_house(sample=0.2, second="judge")
    house.rate("screen", "y" * 100 + "n" * 200, **RISK).rate("judge", "n" * 100)
    cleared = [at for at in SAMPLED if at >= 100]
    second = [("y" if at < 100 or at in cleared[:5] else "n") if at in SAMPLED else "." for at in range(300)]
    house.rate("judge", second, **RISK, table="screen_checks")
    return house.rate("judge", ["y" if at in cleared else "." for at in range(300)], table="screen_checks")


def weekly_house(flagged):
    """100 conversations in each week, with this many flagged."""
    house = screened_house()
    for week, many in enumerate(flagged, 1):
        place = {"item": [f"w{week}-{at}" for at in range(100)], "tags": {"week": f"2026-W{week:02}"}}
        house.rate("screen", "y" * many + "n" * (100 - many), **RISK, **place).rate("judge", "n" * many, **place)
    return house
