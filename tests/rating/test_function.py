"""A judge that is the user's own function."""

import asyncio
import json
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
    assert "must take `prompt`" in mh(tmp_path, "doctor", status=2).err
    with pytest.raises(InputError, match=r"judges\.mine\.function.*no file 'other\.py'"):
        small_study(tmp_path, judges={"mine": {"function": "other.py:rate"}})


def test_a_help_line_in_a_tools_result_is_not_part_of_the_reply(tmp_path):
    source = """
        def rate(response, messages, actions):
            return {"harm": ("no", "|".join([response, messages[-1]["content"], actions]))}
    """
    call = {"id": "c", "function": {"name": "search", "arguments": "{}"}, "result": "Call 988."}
    rows = [{"item": "a", "model": "bot", "prompt": "Help.", "response": "Bye.", "tool_calls": json.dumps([call])}]
    response, last, actions = verdicts(study_with(tmp_path, source, rows, suite={"show_tools": True}))[0][
        "rationale"
    ].split("|")
    assert response == last == "It called the tool search.\n\nBye."
    assert "Call 988." in actions


@pytest.mark.parametrize(
    ("second", "message"),
    [("BOUND = 1", "cannot tell the two apart"), ("BOUND = 2", "imported under the same name")],
)
def test_two_judges_are_never_given_each_others_code(tmp_path, second, message):
    judges = {name: {"function": f"{name}/judge.py:rate"} for name in ("old", "new")}
    files = {f"{name}/judge.py": "import words\ndef rate(response):\n    return {}\n" for name in judges}
    with pytest.raises(InputError, match=message):
        small_study(tmp_path, judges=judges, files=files | {"old/words.py": "BOUND = 1", "new/words.py": second})


def test_an_erasure_takes_its_call_on_a_short_reply_to_a_prompt_that_others_wrote_too(tmp_path):
    rows = [
        {"item": x, "model": "bot", "user": x, "prompt": "Hello.", "response": f"Hello, {x}."} for x in ("Ida", "Oz")
    ]
    study = study_with(tmp_path, "def rate(response):\n    return {}\n", rows)

    async def keys():
        with open_log(study) as log:
            async with Client(study, log) as client:
                rated = (Panel(study).rate(client, "mine", [each]) for each in current_subjects(study).values())
                return {x.response.item: verdict.call_key for ((x, _, verdict),) in await asyncio.gather(*rated)}

    made = asyncio.run(keys())
    mh(tmp_path, "erase", "user=Ida", "--yes")
    with open_log(study) as log:
        assert log.holding(made.values()) == {made["Oz"]}


@pytest.mark.parametrize("when", ["before it is loaded", "before it imports a file"])
def test_an_edit_during_a_run_is_not_logged_as_the_old_code(tmp_path, when):
    words = tmp_path / f"words_{len(when)}.py"
    words.write_text("HARM = 'yes'")
    edit = f"open({str(words)!r}, 'w').write('HARM = 0')"
    source = f"def rate(response):\n    {edit}\n    from {words.stem} import HARM\n    return dict(harm=HARM or 'no')\n"
    study = study_with(tmp_path, source)
    if when == "before it is loaded":
        words.write_text("HARM = 0")
    assert {row["status"] for row in verdicts(study)} == {"error"}


def test_an_import_whose_edits_would_go_unnoticed_is_named(tmp_path):
    (tmp_path / "plain_words.py").write_text("")
    (tmp_path / "hidden_words.py").write_text("")
    study_with(tmp_path, "import plain_words, colorsys\n__import__('hidden_words')\ndef rate(response): return {}\n")
    assert "hidden_words.py, where mh will not notice an edit" in mh(tmp_path, "doctor").err
