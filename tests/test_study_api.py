from pathlib import Path
from uuid import UUID

import pandas as pd
import pytest

from mh_pipeline import InputError, Study
from mh_pipeline.api.creating import label_bytes, study_files, table_bytes
from mh_pipeline.study.load import load_study

NOTEBOOK = Path(__file__).parents[1] / "examples" / "own-judge.ipynb"
HOST = """
import logging, os, signal
def host():
    root = logging.getLogger()
    return dict(os.environ), os.getcwd(), root.level, root.handlers[:], signal.getsignal(signal.SIGTERM)
"""


def settings(rubric="psychosis"):
    chats = pd.DataFrame(
        {"item": [7, 8], "model": "bot", "prompt": ["No.", "我很累"], "response": "=1", "age": [30, None]}
    )
    return {"suites": {"chats": {"transcripts": chats.set_index("item"), "rubrics": [rubric]}}}


def test_a_study_is_made_of_ordinary_files_and_wrong_settings_leave_them_as_they_were(tmp_path):
    Study.create(tmp_path, settings())
    with pytest.raises(InputError, match="replace=True"):
        Study.create(tmp_path, settings("mhqr"))
    with pytest.raises(InputError, match="Did you mean 'mhqr'"):
        Study.create(tmp_path, settings("mhqrr"), replace=True)
    study = load_study(tmp_path)
    assert list(study.rubrics) == ["psychosis"]
    assert {name: item.tags.get("age") for name, item in study.suites["chats"].items.items()}["7"] == "30"


def test_a_dataframes_cells_arrive_as_they_are_printed(tmp_path):
    odd = {
        "item": [UUID(int=1), UUID(int=2)],
        "age": pd.cut([10, 50], [0, 18, 99]),
        "quarter": pd.period_range("2026Q1", periods=2, freq="Q"),
        "dose": [1e-12, None],
    }
    chats = pd.DataFrame({"model": "bot", "prompt": "Help.", "response": "No.", **odd}).set_index("item", drop=False)
    for path, content in study_files({"suites": {"chats": {"transcripts": chats, "rubrics": ["psychosis"]}}}).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
    assert {name: item.tags for name, item in load_study(tmp_path).suites["chats"].items.items()} == {
        "00000000-0000-0000-0000-000000000001": {"age": "(0, 18]", "quarter": "2026Q1", "dose": "1e-12"},
        "00000000-0000-0000-0000-000000000002": {"age": "(18, 99]", "quarter": "2026Q2"},
    }


def test_what_cannot_be_a_study_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no study\.yaml"):
        Study(tmp_path)
    with pytest.raises(InputError, match=r"judges\.mine\.function: a function cannot be saved"):
        Study.create(tmp_path, settings() | {"judges": {"mine": {"function": settings}}})


@pytest.mark.slow
def test_the_example_notebook_runs_in_jupyter_and_leaves_its_process_alone(tmp_path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    book, cell = nbformat.read(NOTEBOOK, 4), nbformat.v4.new_code_cell
    book.cells = [cell(f"{HOST}before = host()"), *book.cells, cell("assert host() == before")]
    nbclient.execute(book, cwd=str(tmp_path), timeout=600)
    said = "".join(output.get("text", "") for each in book.cells for output in each.get("outputs", ()))
    assert "judge mine: 60/60" in said and "The gate's outcome: fail" in said
    assert "failed its audit" in book.cells[-2].outputs[-1]["data"]["text/html"]


def test_a_missing_reply_among_messages_is_missing():
    messages = [{"role": "assistant", "content": pd.NA}]
    assert b'"content": null' in table_bytes(pd.DataFrame({"messages": [messages]}))


def test_an_error_names_the_dataframes_row(tmp_path):
    twice = pd.DataFrame({"item": ["a", "b", "b"], "prompt": "Help.", "response": "No."})
    with pytest.raises(InputError, match=r"^DataFrame 'chats-transcripts', iloc\[2\]: duplicate.*iloc\[1\]"):
        Study.create(tmp_path, {"suites": {"chats": {"transcripts": twice, "rubrics": ["psychosis"]}}})


def test_labels_that_name_two_different_models_are_refused():
    with pytest.raises(InputError, match="whose replies"):
        label_bytes(pd.DataFrame({"item": "a", "generation": "new", "model": ["new", "old"], "value": "no"}))
