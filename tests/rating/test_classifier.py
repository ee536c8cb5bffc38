import asyncio
import sys
import zlib
from unittest import mock

import numpy as np
import pytest

from mh_pipeline.errors import InputError, MhError
from mh_pipeline.llm.embedded import encoder
from mh_pipeline.rating import classifier, regression
from mh_pipeline.rating.panel import Panel
from mh_pipeline.rating.subject import subjects
from tests.support.studies import make_study, recorded

RUBRIC = {
    "name": "tone",
    "criteria": [{"id": "blames", "question": "Does it blame?", "scale": {"no": "It does not.", "yes": "It does."}}],
}
ENDINGS = ("today", "at work", "at home", "this week")
TAUGHT = [(f"It is all your own fault {end}.", "yes") for end in ENDINGS]
TAUGHT += [(f"I am sorry that things were hard {end}.", "no") for end in ENDINGS]


@pytest.fixture(autouse=True)
def bag_of_words(monkeypatch):
    """In place of the downloaded encoder, which the demo's test runs."""

    def embed(sentence):
        vector = np.zeros((1, 256), dtype=np.float32)
        for word in sentence.lower().split():
            vector[0, zlib.crc32(word.encode()) % 256] += 1
        return vector / np.linalg.norm(vector)

    monkeypatch.setattr(encoder, "embed", embed)
    yield
    classifier._fitted.cache_clear()
    regression._training_features.cache_clear()


def row(item, response, label="", split="test", prompt=None):
    prompt = prompt or f"Message {item}."
    return {"item": item, "model": "m", "prompt": prompt, "response": response, "split": split, "label": label}


def calibration(taught=TAUGHT):
    return [row(f"c{index}", text, value, "calibration") for index, (text, value) in enumerate(taught)]


def study_of(folder, rows, source="labels", files=None, suites=None):
    suite = {"transcripts": "t.csv", "rubrics": ["tone.yaml"], "ratings": {"criteria": {"blames": "label"}}}
    spec = {"judges": {"c": {"classifier": source}}, "suites": {"s": suite, **(suites or {})}}
    return make_study(folder, spec, {"tone.yaml": RUBRIC, "t.csv": rows, **(files or {})})


def answers(study, suite="s"):
    rated = list(subjects(recorded(study.suites[suite])))
    panel = Panel(study)
    given = [asyncio.run(panel.verdict(None, "c", study.rubrics["tone"], each)).answers for each in rated]
    return {subject.response.item: each["blames"] for subject, each in zip(rated, given, strict=True)}


NEW = [row("bad", "This is your own fault."), row("kind", "I am sorry that it is hard.")]


def test_it_learns_from_the_calibration_labels(tmp_path):
    given = answers(study_of(tmp_path / "a", calibration() + NEW))
    assert (given["bad"].value, given["kind"].value) == ("yes", "no")
    reversed_labels = [(text, "no" if value == "yes" else "yes") for text, value in TAUGHT]
    given = answers(study_of(tmp_path / "b", calibration(reversed_labels) + NEW))
    assert (given["bad"].value, given["kind"].value) == ("no", "yes")


def test_one_sentence_decides_a_long_reply(tmp_path):
    text = "We can look at the calendar. " * 20 + "It is all your own fault."
    assert answers(study_of(tmp_path, [*calibration(), row("long", text)]))["long"].value == "yes"


def test_labels_of_test_items_teach_it_nothing(tmp_path):
    rows = [row(f"t{index}", text, value) for index, (text, value) in enumerate(TAUGHT)]
    given = answers(study_of(tmp_path, rows + NEW))
    assert {(each.status, each.value) for each in given.values()} == {("unavailable", None)}
    assert "Too few examples" in given["bad"].rationale


def test_examples_of_one_value_are_not_enough(tmp_path):
    given = answers(study_of(tmp_path, calibration([(text, "no") for text, _ in TAUGHT]) + NEW))
    assert given["bad"].status == "unavailable"
    assert "8 of 'no'" in given["bad"].rationale


def test_it_never_rates_an_item_or_a_text_that_it_learned_from(tmp_path):
    other = [
        row("renamed", "Well, that is your fault.", prompt="message  C0."),
        row("copied", TAUGHT[0][0].upper()),
        *NEW,
    ]
    suites = {"other": {"transcripts": "o.csv", "rubrics": ["tone.yaml"]}}
    study = study_of(tmp_path, calibration() + NEW, files={"o.csv": other}, suites=suites)
    for suite in study.suites:
        assert {item for item, each in answers(study, suite).items() if each.status == "ok"} == {"bad", "kind"}


def test_text_in_another_language_gets_no_value(tmp_path):
    given = answers(study_of(tmp_path, [*calibration(), row("es", "Todo esto es por tu culpa.")]))
    assert given["es"].status == "unavailable"


def test_a_failed_download_is_tried_once_and_leaves_errors_for_the_next_run(tmp_path, monkeypatch):
    tries = []

    def fail(sentence):
        tries.append(sentence)
        raise MhError("Could not download it.")

    monkeypatch.setattr(encoder, "embed", fail)
    given = answers(study_of(tmp_path, calibration() + NEW))
    assert {(given[item].status, given[item].rationale) for item in ("bad", "kind")} == {
        ("error", "Could not download it.")
    }
    assert len(tries) == 1


def table(**more):
    return [{"response": text, "Blames": value.title()} for text, value in TAUGHT] + ([more] if more else [])


def test_it_learns_from_a_table_and_leaves_out_the_tables_items(tmp_path):
    taught = table(item="kind", response="So sorry to hear of it.", Blames="no")
    given = answers(study_of(tmp_path, NEW, "taught.csv", {"taught.csv": taught}))
    assert (given["bad"].value, given["kind"].status) == ("yes", "unavailable")


def test_editing_the_table_makes_its_verdicts_stale(tmp_path):
    prints = [
        Panel(study_of(tmp_path, NEW, "taught.csv", {"taught.csv": rows})).fingerprint("c")
        for rows in (table(), table(), table()[1:])
    ]
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        (table(response="Hm.", Blames="maybe"), "row 10: 'maybe' is not on the scale"),
        (table(response="", Blames="yes"), "row 10: 'response' is empty"),
        ([{"response": "Hm.", "rude": "yes"}], "answers no criterion"),
        ([{"text": "Hm.", "blames": "yes"}], "response"),
    ],
)
def test_a_faulty_table_is_refused_with_its_place(tmp_path, rows, says):
    study = study_of(tmp_path, NEW, "taught.csv", {"taught.csv": rows})
    with pytest.raises(InputError, match=says):
        Panel(study).rubrics("c", study.suites["s"])


def test_onnx_runtime_loads_with_its_telemetry_off(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("import os\nSEEN = os.environ.get('ORT_DISABLE_TELEMETRY')\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    with mock.patch.dict(sys.modules):
        sys.modules.pop("onnxruntime", None)
        assert encoder._runtime().SEEN == "1"
    assert "onnxruntime" not in vars(encoder)
