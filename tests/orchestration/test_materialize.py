from mh_pipeline.orchestration import materialize
from mh_pipeline.orchestration.run import run_study
from mh_pipeline.plan import PUBLISH, Part
from mh_pipeline.storage import quality
from mh_pipeline.study.load import load_study
from tests.support import clinic
from tests.support.provider import error
from tests.support.studies import write_files

RISK = "{version: 1, name: risk, rates: prompt, criteria: [{id: at_risk, question: Is the user at risk?}]}"


def test_a_table_with_errors_holds_up_neither_the_rest_of_its_job_nor_the_report(tmp_path, fake, monkeypatch):
    screen = {"rubric": "risk", "rater": "j", "sample": 1}
    clinic.write_study(tmp_path, fake, 1, suite={"rubrics": ["care.yaml", "risk.yaml"], "screen": screen})
    write_files(tmp_path, {"risk.yaml": RISK})
    fake.script("j", error(400, "This judge is down."))
    # Great Expectations and dbt would take most of the time.
    monkeypatch.setattr(quality, "check", lambda *_: quality.Outcome((), ()))
    execute = materialize._execute
    monkeypatch.setattr(materialize, "_execute", lambda *given: given[2].job == PUBLISH or execute(*given))
    outcome = run_study(load_study(tmp_path), print)
    assert outcome.plan.state(Part("judge_verdicts", "a", "j")) == "incomplete"
    assert outcome.plan.current(Part("screen_checks", "a", "j"))
    assert Part("calls") in outcome.built
