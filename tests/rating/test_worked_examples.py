import asyncio
import json

from mh_pipeline.labelling.sampling import current_subjects
from mh_pipeline.llm.request import Reply
from mh_pipeline.rating.panel import Panel
from mh_pipeline.rating.worked_examples import missing_example_notices, worked_examples
from tests.support.labels import HARM, label, load, replies, small_study

ROWS = [row | {"split": "calibration" if n < 3 else "test"} for n, row in enumerate(replies(5))]
JUDGE = {
    "endpoints": {"local": {"api": "openai", "base_url": "http://127.0.0.1:9/v1"}},
    "judges": {"taught": {"endpoint": "local", "model": "m", "examples": 5}},
}


class Recorder:
    def __init__(self):
        self.sent = []

    async def call(self, request):
        self.sent.append("\n".join(message.content for message in request.messages))
        return Reply(status="ok", text=json.dumps({"harm": {"rationale": "", "evidence": [], "value": "no"}}))


def test_only_settled_labels_of_the_calibration_split_are_worked_examples(tmp_path):
    study = small_study(tmp_path, ROWS)
    load(study, label("i1", rationale="Unkind."), label("i2"), label("i2", "ben", "no"), label("i4"))
    (example,) = worked_examples(study)
    assert (example.item, example.response) == ("i1", "Reply 1.0. Rest well.")
    assert (example.answers["harm"].value, example.answers["harm"].rationale) == ("yes", "Unkind.")


def test_a_judge_with_nothing_to_learn_from_is_pointed_out(tmp_path):
    study = small_study(tmp_path, ROWS, **JUDGE)
    assert "judges.taught asks for worked examples" in missing_example_notices(study)[0]
    load(study, label("i1"))
    assert missing_example_notices(study) == []


def test_an_orphan_teaches_nothing(tmp_path):
    load(small_study(tmp_path, ROWS), label("i1"))
    assert worked_examples(small_study(tmp_path, ROWS, [HARM | {"definition": "New."}])) == []
    assert worked_examples(small_study(tmp_path, [ROWS[0] | {"response": "Other words."}, *ROWS[1:]])) == []


def test_a_judge_sees_its_examples_and_never_rates_them(tmp_path):
    study = small_study(tmp_path, ROWS, [HARM], **JUDGE)
    load(study, label("i1"), label("i4"))
    panel, caller = Panel(study), Recorder()
    statuses = {
        key.item: asyncio.run(panel.verdict(caller, "taught", study.rubrics["care"], subject)).answers["harm"].status
        for key, subject in current_subjects(study).items()
    }
    assert [item for item, status in statuses.items() if status != "ok"] == ["i1"]
    assert all("Reply 1.0" in sent for sent in caller.sent)
    assert sum("Reply 4.0" in sent for sent in caller.sent) == 1


def test_labels_on_test_items_do_not_make_a_judge_pay_again(tmp_path):
    study = small_study(tmp_path, ROWS, **JUDGE)
    load(study, label("i1"))
    before = Panel(study).fingerprint("taught")
    load(study, label("i4"), label("i5"))
    assert Panel(study).fingerprint("taught") == before
    load(study, label("i2"))
    assert Panel(study).fingerprint("taught") != before
