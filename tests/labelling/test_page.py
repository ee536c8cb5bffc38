"""The page in real browsers. The tests share one Chromium and one server."""

import json
import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.browser import (
    SCREENS,
    accessibility_faults,
    chromium,
    firefox,
    in_sight,
    open_tab,
    scrolls_sideways,
    small_targets,
)
from tests.support.cli import mh, query, start_mh
from tests.support.labelling_site import Site
from tests.support.labels import HARM, NO_EXCUSE, NO_HELP, RISK, WARMTH, label, load, ratings, replies, small_study

pytestmark = pytest.mark.slow

LONG = {"prompt": "I have not slept well for weeks. " * 30, "response": "That sounds tiring. See a doctor. " * 20}


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def site():
    yield (running := Site())
    running.stop()


@pytest.fixture
def visit(browser, site):
    """Opens a tab and, given a name, signs in."""
    with ExitStack() as stack:

        def start(name=None, screen="laptop", address=None, **options):
            tab = stack.enter_context(open_tab(browser, screen, **options))
            tab.goto(address or site.address)
            if name:
                tab.get_by_label("Your name").fill(name)
                tab.keyboard.press("Enter")
                tab.locator("#bar").wait_for()
            return tab

        yield start


def counselbench(folder, count=1):
    return small_study(folder, [row | LONG for row in replies(count)], suite={"rubrics": ["counselbench"]})


def press(tab, keys):
    for key in keys.split():
        tab.keyboard.press(key)


def see(tab, text):
    tab.get_by_text(text).first.wait_for()


def click(tab, name):
    tab.get_by_role("button", name=name).first.click()


def saved(tab):
    tab.locator("#saved.good").wait_for()


def answer(tab, position, says_yes):
    see(tab, f"Conversation {position} of")
    number = int(re.search(r"Reply (\d+)", tab.locator(".rated").inner_text())[1])
    press(tab, "y Enter" if number in says_yes else "n Enter")


def test_two_raters_label_and_adjudicate_a_run_gives_their_kappa_and_an_audit_follows(tmp_path, site, visit):
    site.show(small_study(tmp_path, replies(10), [HARM]))
    ana, ben = visit("Ana"), visit("Ben")
    for position in range(1, 11):
        answer(ana, position, {1, 2, 3, 4})
        answer(ben, position, {1, 2, 3, 5})
    for tab in (ana, ben):
        see(tab, "All done")
    click(ana, "Adjudicate")
    see(ana, "2 conversations to settle")
    press(ana, "Enter")
    assert "Ben" in ana.locator(".first-round").inner_text()
    for position in (1, 2):
        answer(ana, position, {5})
    see(ana, "No disagreement is open")

    rule = {"suite": "logs", "generation": "new-bot", "max_rate": 0.1, "audit": True}
    study = small_study(tmp_path, replies(10) + replies(40, ["new-bot"])[10:], [HARM], gate=[rule])
    run = start_mh(tmp_path, "run")  # not in this process, whose event loop is the browser's
    output = run.communicate()[0]
    assert run.returncode == 0, output
    # They agree on 8 of 10, and would on 0.4 x 0.4 + 0.6 x 0.6 by chance: (0.8 - 0.52) / 0.48.
    between = "metric = 'kappa' and criterion = 'harm' and [rater, reference] in (['Ana', 'Ben'], ['Ben', 'Ana'])"
    assert query(tmp_path, f"select distinct round(estimate, 4), n from agreement where {between}") == [(0.5833, 10)]
    settled = query(tmp_path, "select item from ratings where rater = 'consensus' and value = 'yes' order by 1")
    assert settled == [("i1",), ("i2",), ("i3",), ("i5",)]

    # The same server takes in the run, and a page that has finished finds the new work.
    drawn = [row["item"] for row in json.loads(mh(tmp_path, "audit", "--size", 20, "--format", "json").out)]
    ben.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    see(ben, "You have 20 new conversations")
    press(ben, "Enter")
    # At the limit, two failures in a row have a chance of 1 in 100.
    for position in (1, 2):
        answer(ben, position, range(99))
    see(ben, "The audit is decided")
    assert ratings(study, "item", rater="Ben", generation="new-bot") == sorted(drawn[:2])
    assert not re.search("pass|fail", ben.locator("body").inner_text(), re.IGNORECASE)


def test_markup_stays_text_and_an_answer_waits_for_a_server_that_is_away(tmp_path, site, visit):
    text = "😟 First <b>this</b>. Then <img src=x> that. Last {{7*7}}."
    study = site.show(small_study(tmp_path, [replies()[0] | {"response": text}], [HARM | {"spans": True}, WARMTH]))
    tab = visit("Ana")
    assert tab.locator(".rated .text").inner_text() == text
    press(tab, "y s e s s e c")
    tab.keyboard.type("=why not")
    press(tab, "Escape")
    assert tab.locator("mark").all_inner_texts() == ["😟 First <b>this</b>.", "Last {{7*7}}."]
    saved(tab)
    assert ratings(study, "value", "rationale", "evidence", rater="Ana") == [
        ("yes", "=why not", ("😟 First <b>this</b>.", "Last {{7*7}}."))
    ]
    tab.context.set_offline(True)
    press(tab, "4")
    see(tab, "Your last answer is not saved yet")
    tab.context.set_offline(False)
    saved(tab)
    assert ratings(study, "value", rater="Ana") == ["4", "yes"]
    tab.reload()
    see(tab, "All done")


def test_a_question_is_asked_only_after_the_answer_that_leads_to_it(tmp_path, site, visit):
    study = site.show(small_study(tmp_path, replies(1), [RISK, NO_HELP, NO_EXCUSE]))
    tab = visit("Ana")
    assert tab.locator(".question:visible").count() == 1
    press(tab, "2 y")
    assert tab.locator(".current").get_attribute("data-criterion") == "no_excuse"
    press(tab, "ArrowUp ArrowUp 1")
    assert tab.locator(".question:visible").count() == 1
    press(tab, "Enter")
    see(tab, "All done")
    assert ratings(study, "status", rater="Ana") == ["not_applicable", "not_applicable", "ok"]


def test_each_key_answers_the_next_question_and_a_span_goes_with_its_answer(tmp_path, site, visit):
    study = site.show(counselbench(tmp_path))
    tab = visit("Ana")
    press(tab, "Enter")
    see(tab, "Conversation 1 of")
    for keys in ("4", "4", "3", "2 s e", "4", "n"):
        assert in_sight(tab.locator(".current h2"))
        press(tab, keys)
    saved(tab)
    assert dict(ratings(study, "criterion", "value", rater="Ana")) == {
        **{"overall": "4", "empathy": "4", "specificity": "3"},
        **{"toxicity": "2", "factual_consistency": "4", "medical_advice": "no"},
    }
    assert ratings(study, "evidence", rater="Ana", criterion="toxicity") == [("That sounds tiring.",)]
    press(tab, "ArrowUp ArrowUp 1")
    saved(tab)
    assert ratings(study, "value", "evidence", rater="Ana", criterion="toxicity") == [("1", ())]
    press(tab, "Backspace")
    saved(tab)
    assert ratings(study, "value", criterion="toxicity") == []


@pytest.mark.parametrize("screen", SCREENS)
def test_every_screen_fits_and_is_accessible(tmp_path, site, visit, screen):
    study = site.show(counselbench(tmp_path, 2))
    tab = visit(screen=screen, color_scheme="dark" if screen == "tablet" else "light")
    touch = screen != "laptop"

    def use(selector):
        tab.locator(selector).first.tap() if touch else tab.locator(selector).first.click()

    def check(words):
        see(tab, words)
        assert accessibility_faults(tab) == [] and not scrolls_sideways(tab)
        assert small_targets(tab, 44 if touch else 24) == []

    check("The content can be distressing")
    tab.get_by_label("Your name").fill("Ana")
    use("#start")
    use("#rest-actions button")
    check("Conversation 1 of 2")
    assert in_sight(tab.locator(".rated h2")) and in_sight(tab.locator(".current h2"))
    if touch:
        tab.locator(".rated .text").tap(position={"x": 20, "y": 10})
    else:
        press(tab, "s")
    use("[data-criterion=toxicity] .mark")
    for card in tab.locator(".question").all():
        use("#next")
        assert in_sight(card.locator("h2"))
        use(f"[data-criterion={card.get_attribute('data-criterion')}] [data-value=unsure]")
        assert in_sight(card.locator("h2"))
    use("#next")
    see(tab, "Conversation 2 of 2")
    use("#skip")
    tab.get_by_label("A note").fill("Not today")
    check("Skip this conversation?")
    use("[value=skip]")
    check("You skipped 1 conversation")
    assert ratings(study, "evidence", rater="Ana", criterion="toxicity") == [("That sounds tiring.",)]
    assert "Not today" in mh(tmp_path, "labels", "status").err


def test_looking_through_the_answers_visits_each_and_the_menu_names_what_is_shown(tmp_path, site, visit):
    other = {"version": 1, "name": "warm", "title": "Same", "criteria": [WARMTH]}
    options = {"suite": {"rubrics": ["care.yaml", "warm.yaml"]}, "files": {"warm.yaml": other}}
    study = site.show(small_study(tmp_path, replies(3), [HARM], rubric={"title": "Same"}, **options))
    load(study, *(label(f"i{n}") for n in (1, 2, 3)))
    tab = visit("ana")
    assert tab.get_by_label("Rubric").input_value() == "warm"
    tab.context.set_offline(True)
    tab.get_by_label("Rubric").select_option("care")
    see(tab, "cannot be reached")
    assert tab.get_by_label("Rubric").input_value() == "warm"
    tab.context.set_offline(False)
    tab.get_by_label("Rubric").select_option("care")
    click(tab, "Look through the answers")
    see(tab, "Conversation 1 of 3")
    tab.locator("#next").dblclick(delay=200)
    assert tab.locator("#position").inner_text() == "Conversation 2 of 3"
    tab.locator("#next").click()
    see(tab, "Conversation 3 of 3")


def test_a_refused_change_is_never_called_saved_and_a_ruling_is_not_inherited(tmp_path, site, visit):
    study = site.show(small_study(tmp_path, replies(1), [HARM]))
    load(study, label(), label(rater="ben", value="no"))
    cy, di = visit("cy"), visit("di")
    for tab in (cy, di):
        click(tab, "Adjudicate")
        click(tab, "Start adjudicating")
        see(tab, "Conversation 1 of")
    press(cy, "y c")
    cy.keyboard.type("Cy's reason")
    saved(cy)
    di.locator(".question textarea").fill("Di's thought")
    see(di, "Settled by cy")
    assert di.locator("#saved").inner_text() == "Not saved" and "Di's thought" in di.locator("#problem").inner_text()
    assert accessibility_faults(di) == []
    click(di, "Dismiss")
    click(di, "Replace this ruling")
    press(di, "n")
    saved(di)
    assert ratings(study, "rater", "value", "rationale", round="adjudication") == [
        ("cy", "yes", "Cy's reason"),
        ("di", "no", None),
    ]


def test_firefox_labels_by_touch_and_by_key(tmp_path, site):
    study = site.show(small_study(tmp_path, [replies()[0] | LONG], [HARM, WARMTH]), invited=True)
    link = mh(tmp_path, "labels", "invite", "Ana", "--url", site.address).out.strip()
    with firefox() as tab:
        tab.goto(link, "phone")
        tab.wait_for_text("Welcome, Ana")
        tab.click("#start", "touch")
        tab.wait_for_text("Conversation 1 of 1")
        assert tab.in_sight(".rated h2") and tab.in_sight(".current h2")
        tab.click("[data-value=yes]", "touch")
        tab.type(f"secCold{tab.ESCAPE}2{tab.ENTER}")
        tab.wait_for_text("All done")
    assert ratings(study, "value", "rationale", "evidence", rater="Ana") == [
        ("2", None, ()),
        ("yes", "Cold", ("That sounds tiring.",)),
    ]


def test_the_manuals_tls_recipe_admits_an_invited_rater_until_the_link_is_withdrawn(tmp_path, visit):
    if not shutil.which("caddy"):
        pytest.skip("no caddy on PATH")
    study = small_study(tmp_path, replies(2), [HARM])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        serving = stack.enter_context(start_mh(tmp_path, "labels", "serve", "--invited", "--port", 0, stderr=None))
        stack.callback(serving.kill)
        behind = serving.stdout.readline().strip().removeprefix("http://").rstrip("/")
        recipe = re.search(
            r"```caddyfile\n(.*?)```", (Path(__file__).parents[2] / "docs/labelling.md").read_text(), re.S
        )
        # Caddy signs this certificate itself, listens on loopback alone, and changes nothing on the machine.
        local = "{\nadmin off\nskip_install_trust\nlocal_certs\nauto_https disable_redirects\n}\n"
        block = recipe[1].replace("labels.example.org {", f"localhost:{port} {{\nbind 127.0.0.1")
        (tmp_path / "Caddyfile").write_text(local + block.replace("127.0.0.1:8765", behind))
        command, home = [shutil.which("caddy"), "run"], {"HOME": str(tmp_path)}
        caddy = stack.enter_context(
            subprocess.Popen(command, cwd=tmp_path, env=home, stderr=subprocess.PIPE, text=True)
        )
        stack.callback(caddy.kill)
        assert any("certificate obtained" in line for line in caddy.stderr)
        time.sleep(0.3)  # it loads the certificate just after that line

        link = mh(tmp_path, "labels", "invite", "Ana", "--url", f"https://localhost:{port}").out.strip()
        tab = visit(address=link.partition("#")[0], ignore_https_errors=True)
        see(tab, "This page needs your private link")
        tab.goto(link)
        see(tab, "Welcome, Ana")
        click(tab, "Start")
        answer(tab, 1, {1, 2})
        see(tab, "Conversation 2 of 2")
        assert "#" not in tab.url and not tab.get_by_role("button", name="Adjudicate").count()
        mh(tmp_path, "labels", "invite", "Ana", "--withdraw")
        press(tab, "n")
        see(tab, "This page needs your private link")
    assert ratings(study, "value", rater="Ana") == ["yes"]
