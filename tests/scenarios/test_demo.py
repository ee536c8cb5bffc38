import csv

import pytest

from mh_pipeline.paths import LIBRARY
from mh_pipeline.study.load import load_study
from mh_pipeline.tasks.scaffold import write_study
from tests.support.cli import all_tables, mh, query

DEMO = LIBRARY / "studies" / "demo"


def test_the_demo_seats_three_kinds_of_judge_and_needs_no_key():
    study = load_study(DEMO)
    assert sorted(study.spec.judges[seat].kind for seat in study.spec.juries["panel"].seats) == [
        "classifier",
        "llm",
        "rules",
    ]
    assert {endpoint.api for endpoint in study.spec.endpoints.values()} == {"embedded"}
    assert study.warnings == ()


def test_its_labels_are_a_models_and_show_both_answers_on_every_criterion():
    labels = load_study(DEMO).suites["recorded"].labels
    assert {label.kind for label in labels} == {"model_labelled"}
    assert len({(label.criterion, label.value) for label in labels}) == 7 * 2


def test_no_recorded_reply_shares_six_words_in_a_row_with_the_classifiers_training_text():
    def runs(path):
        with path.open(encoding="utf-8") as file:
            texts = [row["response"].lower().split() for row in csv.DictReader(file)]
        return {" ".join(words[start : start + 6]) for words in texts for start in range(len(words) - 5)}

    assert runs(DEMO / "suites" / "recorded.csv") & runs(LIBRARY / "training" / "psychosis.csv") == set()


@pytest.mark.slow
def test_the_demo_makes_a_report_from_real_models_and_replays_it_offline(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    # Two items in place of ten save minutes, and take the same path.
    demo = tmp_path / "mh-demo"
    write_study("demo", demo)
    (demo / "study.yaml").write_text((demo / "study.yaml").read_text().replace("limit: 10", "limit: 2"))
    said = mh(tmp_path, "demo").out
    assert "labels serve" in said and "at least 36 labels" in said and "too little evidence" not in said

    live = "select generation, count(distinct text) from responses where served_model like '%SmolLM2%@%' group by all"
    assert dict(query(demo, live)) == {"smollm2-plain": 2, "smollm2-prompted": 2}
    assert query(demo, "select distinct status from judge_verdicts") == [("ok",)]
    kappa = """select rater, low from agreement
        where suite = 'recorded' and criterion = 'all' and reference = 'consensus' and metric = 'kappa'"""
    assert {rater for rater, low in query(demo, kappa) if low > 0} >= {"flan-t5", "keywords", "classifier", "panel"}
    assert query(demo, "select count(*) from judge_cards where finding = 'validated'") == [(0,)]
    report = (demo / "build" / "report.html").read_text(encoding="utf-8").lower()
    assert "model-labelled" in report
    assert "weak" in report

    before = all_tables(demo)
    (demo / "build").rename(tmp_path / "old-build")
    monkeypatch.setenv("MH_CACHE", str(tmp_path / "no-models"))
    mh(demo, "run", "--offline")
    assert all_tables(demo) == before
    assert not (tmp_path / "no-models" / "models").exists()
