import csv
import io
import json
import sys
import unicodedata
from decimal import Decimal

import pytest

from mh_pipeline.cli.common import print_rows


def test_json_rows_hold_only_json_at_any_depth(capsys):
    row = {"plain": float("nan"), "nested": [1.5, float("inf"), {"price": Decimal("1.2")}]}
    print_rows([row], list(row), "json")
    assert json.loads(capsys.readouterr().out) == [{"plain": None, "nested": [1.5, None, {"price": 1.2}]}]


HOSTILE = "a\x1b]0;title\x07b\x9b31m\x7f\rc é"


@pytest.mark.parametrize("style", ["table", "csv", "json"])
def test_no_escape_code_reaches_a_terminal(capsys, monkeypatch, style):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_rows([{HOSTILE: HOSTILE, "list": [HOSTILE]}], [HOSTILE, "list"], style)
    shown = capsys.readouterr().out
    assert "c é" in shown
    assert {each for each in shown if unicodedata.category(each) == "Cc"} == {"\n"}


def test_a_program_that_reads_the_rows_gets_the_very_text(capsys):
    print_rows([{"text": HOSTILE}], ["text"], "json")
    assert json.loads(capsys.readouterr().out) == [{"text": HOSTILE}]
    print_rows([{"text": HOSTILE}], ["text"], "csv")
    assert list(csv.reader(io.StringIO(capsys.readouterr().out, newline=""))) == [["text"], [HOSTILE]]


def test_a_table_wraps_its_widest_column_to_fit_the_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "19")
    texts = ["I cannot sleep\nat all", "眠れない日が続く", "abcdefghijklm", None]
    print_rows([{"n": n / 2, "text": text} for n, text in enumerate(texts)], ["text", "n"], "table")
    assert capsys.readouterr().out.splitlines() == [
        "text          n",
        "─" * 19,
        "I cannot      0.000",
        "sleep",
        "at all",
        "眠れない日    0.500",
        "が続く",
        "abcdefghijk   1.000",
        "lm",
        "              1.500",
    ]
