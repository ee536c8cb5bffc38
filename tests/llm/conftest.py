import os

import pytest

from mh_pipeline.llm import batch, model_state
from tests.support.postgres import postgres_server


@pytest.fixture
def provider(fake, monkeypatch):
    """The fake, with none of the SDKs' own variables set."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)
    return fake


@pytest.fixture(params=["openai", "anthropic"])
def api(request):
    return request.param


@pytest.fixture
def hurry(monkeypatch):
    """The same waits, ten times as short."""
    for module, names in (
        (model_state, ("FIRST_BACKOFF_S", "DEAD_AFTER_S", "OUTAGE_S")),
        (batch, ("QUIET_S", "FIRST_POLL_S", "SETTLE_S")),
    ):
        for name in names:
            monkeypatch.setattr(module, name, getattr(module, name) / 10)


@pytest.fixture(scope="session")
def new_database():
    with postgres_server() as make:
        yield make


@pytest.fixture
def database(new_database, monkeypatch):
    """The keys of study.yaml that put its log in an empty PostgreSQL database."""
    monkeypatch.setenv("TEST_CALL_LOG", new_database())
    return {"call_log_env": "TEST_CALL_LOG"}


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def either_log(request):
    return request.getfixturevalue("database") if request.param == "postgres" else {}
