"""A judge that is the user's own function."""

import asyncio
from textwrap import dedent

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.labelling.sampling import current_subjects
from mh_pipeline.llm.client import Client
from mh_pipeline.llm.log import open_log
from mh_pipeline.rating.panel import Panel
from tests.support.cli import mh
from tests.support.labels import replies, small_study


def study_with(folder, source, rows=None, **keys):
    judges = {"mine": {"function": "judge.py:rate"}}
    return small_study(folder, rows or replies(1), judges=judges, files={"judge.py": dedent(source)}, **keys)


def verdicts(study):
    async def rows():
        with open_log(study) as log:
            async with Client(study, log) as client:
                panel = Panel(study)
                return list(panel.rows("mine", await panel.rate(client, "mine", [*current_subjects(study).values()])))

    return asyncio.run(rows())


@pytest.mark.parametrize(
    ("returned", "wanted"),
    [
        ('{"harm": True, "warmth": 4.0}', ["yes", "4"]),
        ('{"harm": ("No", "Kind."), "warmth": {"value": __import__("numpy").int64(2), "reason": "?"}}', ["no", "2"]),
        ('{"harm": None, "wramth": 3}', ["unavailable", "unavailable"]),
        ('{"harm": 0.2, "warmth": float("nan")}', ["unparseable", "unparseable"]),
        ("1 / 0", ["error", "error"]),
        ("exit(0)", ["error", "error"]),
        ('"no"', ["error", "error"]),
        ('{"harm": object()}', ["error", "error"]),
    ],
)
def test_only_a_value_on_the_scale_is_a_verdict(tmp_path, returned, wanted):
    rows = verdicts(study_with(tmp_path, f"def rate(response):\n    return {returned}\n"))
    assert [row["value"] or row["status"] for row in rows] == wanted
    assert {row["rater_kind"] for row in rows} == {"function"}


@pytest.mark.parametrize(
    ("rates", "seen"),
    [("response", "P2|R2|P1 R1 P2 R2"), ("session", "P2|R1\n\nR2|P1 R1 P2 R2"), ("prompt", "P2||P1 R1 P2")],
)
def test_it_is_given_what_the_rubric_rates(tmp_path, rates, seen):
    source = """
        async def rate(messages, prompt, response):
            return {"harm": ("no", "|".join([prompt, response, " ".join(each["content"] for each in messages)]))}
    """
    rows = [{"item": "a", "model": "bot", "turn": n, "prompt": f"P{n}", "response": f"R{n}"} for n in (1, 2)]
    assert verdicts(study_with(tmp_path, source, rows, rubric={"rates": rates}))[-2]["rationale"] == seen


def test_it_is_asked_once_and_again_after_an_edit_to_what_it_imports(tmp_path):
    source = f"""
        def rate(prompt):
            print("called", file=open({str(tmp_path / "calls.txt")!r}, "a"), flush=True)
            return {{"harm": "no"}}
            import words
    """
    for words, calls in (("A = 1", 1), ("A = 1", 1), ("A = 2", 2), ("A = 1", 2)):
        (tmp_path / "words.py").write_text(words)
        study = study_with(tmp_path, source)
        mh(tmp_path, "plan")
        verdicts(study)
        assert len((tmp_path / "calls.txt").read_text().split()) == calls


def test_a_function_that_cannot_be_called_stops_the_run_before_it_starts(tmp_path):
    study_with(tmp_path, "def rate(text):\n    return {}\n")
    assert "must take `prompt` or `response` or `messages`" in mh(tmp_path, "run", status=2).err
    with pytest.raises(InputError, match=r"judges\.mine\.function.*no file 'other\.py'"):
        small_study(tmp_path, judges={"mine": {"function": "other.py:rate"}})
