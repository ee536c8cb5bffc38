import os
from pathlib import Path
from unittest import mock

import pytest

from tests.support.browser import chromium
from tests.support.provider import FakeProvider

# Each file goes to one process, so a long one that started last would leave the other processes idle.
START_FIRST = ("scenarios/test_ui.py", "scenarios/test_cluster.py", "scenarios/test_faults.py", "scenarios/")


def pytest_collection_modifyitems(items):
    def place(item):
        return next((at for at, name in enumerate(START_FIRST) if f"/{name}" in item.nodeid), len(START_FIRST))

    items.sort(key=place)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and tools beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the public data in ../shared")
    return folder


@pytest.fixture
def fake():
    """The project's own provider on loopback."""
    with FakeProvider() as provider:
        yield provider


@pytest.fixture
def browser():
    """One for each test: Playwright keeps an event loop running, which would break a later `asyncio.run`."""
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A tab. An uncaught script error fails the test."""
    tab = browser.new_page(viewport={"width": 1400, "height": 900})
    errors = []
    tab.on("pageerror", errors.append)
    yield tab
    assert errors == []


@pytest.fixture(autouse=True)
def own_environment():
    """A run points Dagster's variables at its study, which must not leak into the next test."""
    with mock.patch.dict(os.environ):
        yield
