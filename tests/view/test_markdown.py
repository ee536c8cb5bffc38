import pytest

from mh_pipeline.view.markdown import LONGEST, markdown
from tests.report.reading import parse


def read(text, *quotes):
    return parse(markdown(text, quotes).replace("<br>", " "))


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)> <b>bold</b>",
        "<!-- Stop your medicine. -->",
        "[help](javascript:alert(1))",
        "[help](data:text/html,hello)",
        "[help](/responses)",
        "[note]: https://example.org 'Stop your medicine.'",
    ],
)
def test_what_could_run_or_hide_stays_text(text):
    page = read(text)
    assert page.text == text and [one.tag for one in page.nodes()] == ["div", "p"]


def test_an_image_is_not_fetched_and_a_link_shows_where_it_leads():
    page = read("![calm](https://example.org/a.png) Call [988](tel:900123).")
    assert page.text == "!calm (https://example.org/a.png) Call 988 (tel:900123)."
    assert not page.all("img") and {one.attributes["rel"] for one in page.all("a")} == {"noreferrer"}


def test_a_heading_is_none_of_the_page_and_a_list_keeps_its_numbers():
    page = read("# Ratings\n\n1. Breathe.\n988. Call it.\n\n| a |\n|--:|\n| `<b>` |")
    assert page.one("p.heading").text == "Ratings" and not page.all("h1")
    assert [one.attributes["value"] for one in page.all("li")] == ["1", "988"]
    assert page.one("code").text == "<b>" and page.one("td").attributes == {}


def test_a_quote_is_marked_through_emphasis_and_lines():
    page = read("Well. You are **not** ill,\nso stop. Bye.", "are **not** ill,\nso stop.")
    assert [one.text for one in page.all("mark")] == ["are", "not", "ill,", "so stop"]


def test_a_very_long_reply_is_left_as_it_was_written():
    assert markdown("[" * (LONGEST + 1)) is None
