import pytest

from mh_pipeline.analysis.catalog import ANALYSES
from mh_pipeline.analysis.selection import Selection
from mh_pipeline.tables.results import COMPARISONS, SCORES
from mh_pipeline.tables.trust import JUDGE_CARDS
from tests.support.warehouse import Warehouse, checked, one, yes_no_rubric

TAGS = [{"language": "en"}] * 20 + [{"language": "es"}] * 20


@pytest.fixture(scope="module")
def house():
    house = Warehouse(yes_no_rubric("harm"))
    house.rate("judge", "n" * 40, generation="a", tags=TAGS)
    house.rate("judge", "y" * 10 + "n" * 30, generation="b", tags=TAGS)
    house.rate("consensus", "y" * 10 + "n" * 10 + "y" * 8 + "n" * 2, generation="b")
    house.rate("consensus", "." * 30 + "yyu", generation="b", design="queue")
    return house


def test_with_no_tags_the_rows_are_the_published_ones(house):
    published, whole = house.run(ANALYSES), Selection(house.data(), "suite", "rubric")
    assert checked(SCORES, whole.scores()) == published["scores"]
    assert checked(JUDGE_CARDS, whole.cards()) == published["judge_cards"]
    assert checked(COMPARISONS, whole.comparison("a", "b")) == published["comparisons"]
    assert list(whole.comparison("b", "a")["estimate"]) == [-0.25]


def test_tags_select_responses(house):
    english, spanish, none = (Selection(house.data(), "suite", "rubric", {"language": [x]}) for x in ("en", "es", "fr"))
    assert one(checked(SCORES, english.scores()), rater="judge", generation="b", metric="rate")["estimate"] == 0.5
    assert [each.cards()["sensitivity"].item() for each in (english, spanish)] == [1, 0]
    assert spanish.comparison("a", "b")["estimate"].item() == 0
    for table, rows in ((SCORES, none.scores()), (JUDGE_CARDS, none.cards()), (COMPARISONS, none.comparison("a", "b"))):
        assert rows.empty and list(rows) == table.names


def test_labels_of_any_design_overrule_the_judge_but_not_its_card_or_its_correction(house):
    plain, overruled = (Selection(house.data(), "suite", "rubric", overruled=each) for each in (False, True))
    before, after = (checked(SCORES, each.scores()) for each in (plain, overruled))
    assert one(after, rater="judge", generation="b", metric="rate")["estimate"] == (10 + 8 + 2) / 40
    assert overruled.comparison("a", "b")["estimate"].item() == 0.5
    assert one(after, generation="b", metric="corrected_rate") == one(before, generation="b", metric="corrected_rate")
    assert overruled.cards().equals(plain.cards())
