"""Real browsers: Chromium at three sizes, with touch and an accessibility check, and Firefox as a second engine."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

# Without these, Chromium calls home at every start.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Options of `browser.new_context`. On the first two, use `tap` where a mouse would `click`.
SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True},
    "tablet": {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1280, "height": 680}},
}
# Whether a finger could reach the element's first and last lines: they are on screen, and nothing clips or covers them.
IN_SIGHT = """element => {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
}"""
SMALL_TARGETS = """least => [...document.querySelectorAll("button, select, summary, input, textarea")]
  .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < least)
  .map((each) => each.outerHTML.slice(0, 120))"""


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), headless=True, args=FLAGS)


@contextmanager
def chromium():
    """For a fixture of at most a module's scope: Playwright's event loop would break a later `asyncio.run`."""
    sync_api = pytest.importorskip("playwright.sync_api")
    if not find_chromium():
        pytest.skip("no chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        running = launch(playwright)
        yield running
        running.close()


@contextmanager
def open_tab(browser, screen="laptop", **options):
    """A tab with cookies and storage of its own. An uncaught script error fails the test."""
    with browser.new_context(**SCREENS[screen] | options) as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", errors.append)
        yield tab
        assert errors == []


def in_sight(locator):
    return locator.evaluate(IN_SIGHT)


def scrolls_sideways(tab):
    return tab.evaluate("document.documentElement.scrollWidth") > tab.viewport_size["width"]


def small_targets(tab, least=44):
    """The controls that are too small for a finger, in CSS pixels."""
    return tab.evaluate(SMALL_TARGETS, least)


def accessibility_faults(tab):
    """What axe finds on the page as it stands."""
    found = pytest.importorskip("axe_playwright_python.sync_playwright").Axe().run(tab).response["violations"]
    return [f"{rule['id']}: {node['html'][:120]}" for rule in found for node in rule["nodes"]]


class Firefox:
    """One tab, driven over WebDriver BiDi, since Playwright cannot drive Debian's Firefox."""

    ENTER, ESCAPE = "\ue007", "\ue00c"

    def __init__(self, socket):
        self.socket, self.sent, self.errors = socket, 0, []
        self.send("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(60))).get("id") != self.sent:
            if (reply["params"].get("type"), reply["params"].get("level")) == ("javascript", "error"):
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, address, screen="laptop"):
        self.send("browsingContext.setViewport", context=self.context, viewport=SCREENS[screen]["viewport"])
        self.send("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def evaluate(self, expression):
        script = f"JSON.stringify(({expression}) ?? null)"
        reply = self.send("script.evaluate", expression=script, target={"context": self.context}, awaitPromise=False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_text(self, text):
        deadline = time.monotonic() + 30
        while text not in (shown := self.evaluate("document.body?.innerText ?? ''")):
            assert time.monotonic() < deadline, shown
            time.sleep(0.05)

    def in_sight(self, selector):
        return self.evaluate(f"({IN_SIGHT})(document.querySelector({json.dumps(selector)}))")

    def click(self, selector, pointer="mouse"):
        """`pointer` can be `touch`."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{ block: 'nearest' }})")
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        steps = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self._perform(type="pointer", id=pointer, parameters={"pointerType": pointer}, actions=steps)

    def type(self, text):
        steps = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._perform(type="key", id="keys", actions=steps)

    def _perform(self, **source):
        self.send("input.performActions", context=self.context, actions=[source])


@contextmanager
def firefox():
    """An uncaught script error fails the test."""
    from websockets.sync.client import connect

    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("no firefox on PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # With no name to look up, it cannot call home. Give it addresses such as 127.0.0.1.
        Path(profile, "user.js").write_text('user_pref("network.dns.disabled", true);')
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes, start_new_session=True) as process:
            try:
                address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
                with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                    yield (tab := Firefox(socket))
                    assert tab.errors == []
            finally:
                # On a busy machine, it sometimes ignores a request to end.
                os.killpg(process.pid, signal.SIGKILL)
