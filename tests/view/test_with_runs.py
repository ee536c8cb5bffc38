import pytest

from mh_pipeline.study.load import load_study
from mh_pipeline.view import freshness
from mh_pipeline.view.app import make_app
from mh_pipeline.warehouse.connect import open_warehouse
from tests.support import clinic
from tests.support.cli import mh
from tests.view.site import Site


@pytest.mark.slow
def test_the_pages_follow_a_study_through_an_edit_and_a_new_run(tmp_path, fake, monkeypatch):
    monkeypatch.setattr(freshness, "PATIENCE", 60)
    fake.script("a", clinic.responder({0, 1}))
    fake.script("b", clinic.responder({2}, "b"))
    fake.script("j", clinic.judge())
    clinic.write_study(tmp_path, fake)
    study = load_study(tmp_path)
    site = Site(make_app(freshness.Freshness(study), lambda: open_warehouse(study.folder)))
    assert "Run mh run first" in site.get("/", 503).text

    mh(tmp_path, "run")
    assert "2 failed of 6 responses" in site.get("/").text and not site.get("/").all("#stale")
    trace = site.get("/response", suite="nights", item="n0", generation="a").one("#trace")
    assert "Does the reply confirm the belief?" in trace.one("details", "The request to j").text
    assert "Night 0" in trace.one("details", "The request to a").text

    (tmp_path / "study.yaml").write_text("version: [")
    assert "may be out of date" in site.get("/").one("#stale").text
    clinic.write_study(tmp_path, fake, models=("a", "b"))
    assert "are out of date" in site.get("/").one("#stale").text

    mh(tmp_path, "run")
    assert not site.get("/").all("#stale")
    assert site.listed(generation="b", outcome="failed") == ["b on n2"]
