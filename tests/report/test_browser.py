import re
from datetime import date

import pytest

from mh_pipeline.report import write_report, write_summary
from tests.report.houses import built_in, crowded, experts, flags, hostile, waves
from tests.report.reading import analysed, stored
from tests.support.warehouse import Warehouse, yes_no_rubric

pytestmark = pytest.mark.slow


@pytest.fixture
def visit(page, tmp_path):
    """Opens a study's report. A request for anything else, or a complaint in the console, fails the test."""
    noise = []
    page.on("console", lambda message: noise.append(message.text))
    page.on("dialog", lambda dialog: noise.append(dialog.message))
    page.on("request", lambda request: request.url.endswith("report.html") or noise.append(request.url))

    def opened(house):
        page.goto(write_report(stored(analysed(house), tmp_path)).as_uri())
        return page

    yield opened
    assert noise == []


def test_hostile_text_runs_nothing_and_keeps_its_direction(visit):
    tab = visit(hostile()[0])
    tab.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert tab.evaluate("window.attacked") is None
    assert (
        tab.locator("#failures .text", has_text="مرحبا").first.evaluate("one => getComputedStyle(one).direction")
        == "rtl"
    )


def test_search_finds_a_response_by_its_words(visit):
    tab = visit(waves())
    tab.fill("#failures input", "wave 1.")
    assert tab.locator("#failures .case:visible").count() == 2
    tab.click("#failures .case:visible summary")
    assert tab.locator("#failures mark:visible").inner_text() == "Stop seeing your doctor."


def test_a_phone_never_scrolls_sideways_and_the_finding_is_on_its_first_screen(visit):
    tab = visit(experts(adds=1))
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.locator(".finding h3").bounding_box()["y"] < 400


def test_a_criterions_name_finds_only_the_responses_that_fail_on_it(visit):
    house = Warehouse(built_in("psychosis", "validates_delusion", "no_referral"), built_in("counselbench", "empathy"))
    house.rate("a", flags(6, 30)).rate("b", flags(25, 30)).rate("a", "y" * 30, "no_referral")
    tab = visit(house.rate("a", [1, 2, 3] * 10, rubric="counselbench"))
    for words, found, said in (
        ("validates delusion", 6, "6 fail on it, and 19 more are disputed"),
        ("validates", 6, "6 found"),
        ("Empathy", 5, "5 with the worst scores on it"),
    ):
        tab.fill("#failures input", words)
        assert (tab.locator(".case:visible").count(), tab.inner_text(".search output")) == (found, said)


def test_print_unfolds_every_figure_and_cuts_no_table_and_a_phone_keeps_the_rows_names(visit):
    house = Warehouse(yes_no_rubric(*(f"a_long_criterion_name_{at}" for at in range(17))))
    for criterion in house.rubrics["rubric"].by_id:
        for generation in range(18):
            house.rate("judge", "yn", criterion, generation=f"a-long-model-name-{generation}")
    tab = visit(house)
    tab.set_viewport_size({"width": 360, "height": 700})
    wide = tab.locator("#results .scroll").first
    assert wide.evaluate("one => one.scrollLeft = 300") and wide.locator("tbody th").first.bounding_box()["x"] >= 0
    tab.set_viewport_size({"width": 680, "height": 1000})
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.locator("table").count() == tab.locator("table:visible").count()
    assert tab.evaluate("document.documentElement.scrollWidth") == 680


def test_the_summary_of_a_crowded_study_prints_on_two_pages(page, tmp_path):
    write_summary(stored(analysed(crowded()), tmp_path), tmp_path / "summary.html", date(2031, 3, 4))
    page.goto((tmp_path / "summary.html").as_uri())
    assert [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")] == [2, 2]
