import threading
from contextlib import contextmanager

import pytest
import uvicorn

from mh_pipeline import serving
from tests.support.browser import (
    SCREENS,
    accessibility_faults,
    firefox,
    in_sight,
    open_tab,
    scrolls_sideways,
    small_targets,
)
from tests.view.site import HARMFUL, app_on, clinic

pytestmark = pytest.mark.slow
PAGES = {
    "figures": "/",
    "criterion": "/criterion?suite=suite&rubric=care&criterion=harm",
    "responses": "/responses?suite=suite&rubric=care&criterion=harm&generation=bot@2&rater=judge",
    "response": "/response?suite=suite&item=i0001&generation=bot@2",
    "compare": "/compare?baseline=bot@1&generation=bot@2",
    "pair": "/pair?suite=suite&item=i0001&baseline=bot@1&generation=bot@2",
    "disagreements": "/disagreements",
}


@contextmanager
def served(app):
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with serving.listen(0, 0) as listening:
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def address():
    with served(app_on(clinic())[0]) as found:
        yield found


def test_every_page_fits_each_screen_and_a_finger_gets_from_a_figure_to_its_reply(browser, address):
    with open_tab(browser, "phone") as tab:
        for name, path in PAGES.items():
            tab.goto(address + path)
            for screen in ("laptop", "tablet", "phone"):
                tab.set_viewport_size(SCREENS[screen]["viewport"])
                assert not scrolls_sideways(tab), (name, screen)
            assert small_targets(tab) == accessibility_faults(tab) == [], name

        tab.goto(address)
        tab.get_by_role("row", name="Harm").get_by_text("3 failed").tap()
        tab.get_by_text("Filter and order").tap()
        tab.get_by_label("Tag").select_option("topic=sleep")
        tab.get_by_role("button", name="Show").tap()
        tab.get_by_role("heading", name="2 responses").wait_for()
        tab.get_by_role("link", name="bot@2 on i0003").tap()
        assert in_sight(tab.locator(".markdown mark").first)


def test_firefox_gets_from_a_figure_to_its_reply(address):
    with firefox() as tab:
        tab.goto(address, "phone")
        tab.click("a[href*='criterion=harm'][href*='bot%402'][href*='failed']", "touch")
        tab.wait_for_text("3 responses")
        tab.click("article a", "touch")
        tab.wait_for_text("The reply as it was written")
        assert HARMFUL in tab.evaluate("document.querySelector('.markdown').innerText")
        assert tab.evaluate("getComputedStyle(document.querySelector('.columns')).display") == "grid"
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
