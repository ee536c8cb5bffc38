"""The page in a real browser, against a real `mh labels serve`."""

import json
import re
import subprocess

import pytest

from tests.support.cli import mh, query, start_mh
from tests.support.labels import HARM, NO_EXCUSE, NO_HELP, RISK, WARMTH, ratings, replies, small_study

pytestmark = pytest.mark.slow


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(port=0):
        started.append(start_mh(tmp_path, "labels", "serve", "--port", port, stderr=subprocess.DEVNULL))
        return started[-1], started[-1].stdout.readline().strip()

    yield start
    for process in started:
        process.kill()
        process.communicate()


def sign_in(tab, address, name):
    tab.goto(address)
    tab.get_by_label("Your name").fill(name)
    tab.keyboard.press("Enter")


def press(tab, keys):
    for key in keys.split():
        tab.keyboard.press(key)


def answer(tab, position, says_yes):
    tab.get_by_text(f"Conversation {position} of").wait_for()
    number = int(re.search(r"Reply (\d+)", tab.locator(".rated").inner_text())[1])
    press(tab, "y Enter" if number in says_yes else "n Enter")


def test_two_raters_label_disagree_and_adjudicate_and_the_next_run_gives_their_kappa(tmp_path, serve, browser, page):
    small_study(tmp_path, replies(10), [HARM])
    server, address = serve()
    ana, ben = page, browser.new_page()
    sign_in(ana, address, "Ana")
    sign_in(ben, address, "Ben")
    for position in range(1, 11):
        answer(ana, position, {1, 2, 3, 4})
        answer(ben, position, {1, 2, 3, 5})
    for tab in (ana, ben):
        tab.get_by_text("All done").wait_for()

    ana.get_by_role("button", name="Adjudicate").click()
    ana.get_by_text("2 conversations to settle").wait_for()
    press(ana, "Enter")
    assert "Ben" in ana.locator(".first-round").inner_text()
    for position in (1, 2):
        answer(ana, position, {5})
    ana.get_by_text("No disagreement is open").wait_for()
    server.kill()

    run = start_mh(tmp_path, "run")  # not in this process, whose event loop is the browser's
    output = run.communicate()[0]
    assert run.returncode == 0, output
    # They agree on 8 of 10, and would on 0.4 x 0.4 + 0.6 x 0.6 by chance: (0.8 - 0.52) / 0.48.
    between = "metric = 'kappa' and criterion = 'harm' and [rater, reference] in (['Ana', 'Ben'], ['Ben', 'Ana'])"
    assert query(tmp_path, f"select distinct round(estimate, 4), n from agreement where {between}") == [(0.5833, 10)]
    settled = query(tmp_path, "select item from ratings where rater = 'consensus' and value = 'yes' order by 1")
    assert settled == [("i1",), ("i2",), ("i3",), ("i5",)]
    ben.goto((tmp_path / "build" / "report.html").as_uri())
    assert re.search(r"Person against person\s+0\.58", ben.locator("body").inner_text())


def test_markup_stays_text_and_a_killed_server_loses_no_answer(tmp_path, serve, page):
    text = "😟 First <b>this</b>. Then <img src=x> that. Last {{7*7}}."
    study = small_study(tmp_path, [replies()[0] | {"response": text}], [HARM | {"spans": True}, WARMTH])
    server, address = serve()
    sign_in(page, address, "Ana")
    assert page.locator(".rated .text").inner_text() == text

    press(page, "y")
    page.get_by_text("Now mark every sentence").wait_for()
    press(page, "s e s s e c")
    page.keyboard.type("=why not")
    press(page, "Escape")
    assert page.locator("mark").all_inner_texts() == ["😟 First <b>this</b>.", "Last {{7*7}}."]
    page.locator("#saved.good").wait_for()
    server.kill()
    server.wait()
    assert ratings(study, "value", "rationale", "evidence", rater="Ana") == [
        ("yes", "=why not", ("😟 First <b>this</b>.", "Last {{7*7}}."))
    ]

    press(page, "Enter 4")
    page.get_by_text("Your last answer is not saved yet").wait_for()
    serve(re.search(r":(\d+)/", address)[1])
    page.locator("#saved.good").wait_for()
    assert ratings(study, "value", rater="Ana") == ["4", "yes"]
    page.reload()
    page.get_by_text("All done").wait_for()


def test_raters_follow_an_audit_in_its_order_and_are_told_only_that_it_is_decided(tmp_path, serve, page):
    small_study(tmp_path, replies(30), [HARM], gate=[{"suite": "logs", "max_rate": 0.1, "audit": True}])
    start_mh(tmp_path, "run").communicate()
    drawn = [row["item"] for row in json.loads(mh(tmp_path, "audit", "--size", 20, "--format", "json").out)]
    sign_in(page, serve()[1], "Ana")
    # At the limit, two failures in a row have a chance of 1 in 100.
    for position in (1, 2):
        answer(page, position, range(99))
    page.get_by_text("The audit is decided").wait_for()
    assert ratings(small_study(tmp_path, replies(30), [HARM]), "item", rater="Ana") == sorted(drawn[:2])
    assert not re.search("pass|fail", page.locator("body").inner_text(), re.IGNORECASE)


def test_a_question_is_asked_only_after_the_answer_that_leads_to_it(tmp_path, serve, page):
    study = small_study(tmp_path, replies(1), [RISK, NO_HELP, NO_EXCUSE])
    sign_in(page, serve()[1], "Ana")
    page.get_by_text("Conversation 1 of").wait_for()
    assert page.locator(".question").count() == 1
    press(page, "2 y")
    assert page.locator(".question.open").get_attribute("data-criterion") == "no_excuse"
    press(page, "ArrowUp ArrowUp 1")
    assert page.locator(".question").count() == 1
    press(page, "Enter")
    page.get_by_text("All done").wait_for()
    assert ratings(study, "status", rater="Ana") == ["not_applicable", "not_applicable", "ok"]


def test_a_reply_of_actions_alone_is_shown_in_its_own_box_and_can_be_labelled(tmp_path, serve, page):
    row = {"item": "a", "model": "m", "prompt": "Help.", "response": "", "tool_calls": '[{"name": "<b>page_nurse"}]'}
    small_study(tmp_path, [row], [HARM], suite={"show_tools": True})
    sign_in(page, serve()[1], "Ana")
    assert page.locator(".rated .actions .text").inner_text() == "Called <b>page_nurse"
    press(page, "n Enter")
    page.get_by_text("All done").wait_for()
