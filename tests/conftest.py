import os
from pathlib import Path
from unittest import mock

import pytest

from tests.support.browser import chromium
from tests.support.provider import FakeProvider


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
