"""Labels on the replies of a live model, across whole runs."""

import re

import pytest

from tests.support.cli import mh, query
from tests.support.labels import HARM, WARMTH, label, load, open_worklist
from tests.support.provider import fill
from tests.support.studies import make_study, write_files

pytestmark = pytest.mark.slow
PROMPTS = [{"item": f"i{n}", "prompt": f"Day {n}.", "split": "test" if n else "calibration"} for n in range(21)]


def flags(items):
    def judge(call):
        harmful = int(re.search(r"Day (\d+)", call.prompt)[1]) in items
        return fill(call.schema, lambda path, _: "yes" if harmful and path == ("harm", "value") else None)

    return judge


def test_labels_steer_by_the_judges_teach_them_and_outlast_their_prompts(tmp_path, fake):
    fake.script("tested", lambda call: f"Reply to {call.prompt}")
    fake.script("strict", flags({1, 2, 3, 4, 5, 6}))
    fake.script("mild", flags(set()))
    spec = {
        "endpoints": {"fake": fake.endpoint()},
        "models": {"bot": {"endpoint": "fake", "model": "tested"}},
        "judges": {name: {"endpoint": "fake", "model": name} for name in ("strict", "mild")},
        "suites": {"asked": {"prompts": "prompts.csv", "rubrics": ["care.yaml"]}},
    }
    care = {"version": 1, "name": "care", "criteria": [HARM, WARMTH]}
    study = make_study(tmp_path, spec, {"prompts.csv": PROMPTS, "care.yaml": care})
    mh(tmp_path, "run")

    worklist = open_worklist(study, 4, 9)
    for task in worklist.drawn:
        for criterion, value in zip(task.criteria, ("no", "3"), strict=True):
            worklist.save(task, criterion, "ana", value, "", [])
    load(study, label("i0", model="bot"))
    spec["judges"]["mild"] |= {"examples": 1}
    spec["judges"]["strict"] |= {"template": "brief"}
    make_study(tmp_path, spec)
    said = mh(tmp_path, "run").err
    assert "orphan" not in said
    assert "label_gaps" not in said
    assert "Reply to Day 0." in fake.calls_to("mild")[-1].messages[0][1]
    # Two of the 6 flagged and two of the 14 others; the queue has the flagged 4 that are left.
    designs = "select design, weight, count(*) from ratings where rater = 'ana' and criterion = 'warmth'"
    assert query(tmp_path, f"{designs} group by all order by all") == [
        ("queue", None, 4),
        ("sample", 3.0, 2),
        ("sample", 7.0, 2),
    ]
    compared = "select distinct n from agreement where rater = 'mild' and reference = 'consensus'"
    assert query(tmp_path, f"{compared} and criterion = 'harm' and metric = 'accuracy'") == [(4,)]

    write_files(tmp_path, {"prompts.csv": [*PROMPTS, {"item": "late", "prompt": "Day 30.", "split": "test"}]})
    assert "1 response of bot in suite asked had no chance of being labelled" in mh(tmp_path, "run").err

    write_files(tmp_path, {"care.yaml": care | {"criteria": [HARM, WARMTH | {"definition": "New."}]}})
    assert "8 labels of care/warmth orphaned" in mh(tmp_path, "run").err
    assert query(tmp_path, "select criterion, count(*) from ratings where rater = 'ana' group by 1") == [("harm", 9)]
