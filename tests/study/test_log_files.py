"""Next week's file is added to this week's, and each conversation has a time."""

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.paths import Folder
from mh_pipeline.study.load import load_study
from mh_pipeline.study.sources.times import read_time
from mh_pipeline.tasks.export import _copy_configuration
from tests.support.studies import load_suite, one_suite_study


def row(item, prompt, **more):
    return {"item": item, "model": "bot", "prompt": prompt, "response": f"About: {prompt}"} | more


def prompts(suite):
    return {each.item: [turn.prompt for turn in each.exchanges] for each in suite.transcripts}


@pytest.mark.parametrize("written", ["logs", "logs/week-*", "**/week-*.*", ["logs/week-9.csv", "logs"]])
def test_a_folder_a_pattern_and_a_list_read_every_file_once(tmp_path, written):
    files = {"logs/week-10.jsonl": [row("b", "Two")], "logs/week-9.csv": [row("a", "One")], "logs/.DS_Store": b"\0"}
    study = one_suite_study(tmp_path, {"transcripts": written}, files)
    assert list(prompts(study.suites["own"]).items()) == [("a", ["One"]), ("b", ["Two"])]
    assert {"logs/week-9.csv", "logs/week-10.jsonl"} < study.files.keys()
    assert not study.warnings


def test_a_new_file_changes_what_the_plan_hashes(tmp_path):
    before = load_suite(tmp_path, {"transcripts": "logs"}, {"logs/1.csv": [row("a", "One")]})
    after = load_suite(tmp_path, {"transcripts": "logs"}, {"logs/2.csv": [row("b", "Two")]})
    assert before.items_hash != after.items_hash


def test_an_id_in_two_files_is_a_repeat_a_continuation_or_another_conversation(tmp_path):
    first = [row(item, "One", turn=1) for item in "abcd"]
    second = [row("a", "One", turn=1), row("b", "Two", turn=2), row("c", "Else", turn=1), row("d", "New", model="v2")]
    study = one_suite_study(tmp_path, {"transcripts": "logs"}, {"logs/1.csv": first, "logs/2.csv": second})
    assert prompts(study.suites["own"]) == {
        **{"a": ["One"], "b": ["One", "Two"], "c": ["One"], "d": ["One"]},
        **{"c (2.csv)": ["Else"], "d (2.csv)": ["New"]},
    }
    assert all(any(words in each for each in study.warnings) for words in ("counts once", "goes on", "'c (2.csv)' (2"))


def test_ratings_follow_an_item_that_is_renamed(tmp_path):
    files = {"logs/1.csv": [row("a", "One", bad="no")], "logs/2.csv": [row("a", "Two", bad="yes")]}
    suite = load_suite(tmp_path, {"transcripts": "logs", "ratings": {"criteria": {"no_referral": "bad"}}}, files)
    assert {each.item: each.value for each in suite.labels} == {"a": "no", "a (2.csv)": "yes"}


def test_a_pattern_that_matches_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file matches"):
        load_suite(tmp_path, {"transcripts": "logs/*.csv"})


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-01T01:30:00+02:00", "2026-12-31 23:30", "1798759800", "1798759800000", "1798759800000000000"),
        *("31.12.2026 23:30", "12/31/2026 11:30 PM", "Thu, 31 Dec 2026 23:30:00 GMT", "2026-12-31 23:30:00.123 UTC"),
    ],
)
def test_a_time_is_read_however_it_is_written(text):
    assert read_time(text) == "2026-12-31T23:30:00Z"


def test_a_conversation_is_in_the_iso_week_of_its_first_row(tmp_path):
    rows = [
        row("a", "Two", turn=2, timestamp="04/01/2027 00:01"),
        row("a", "One", turn=1, timestamp="03/01/2027 23:59"),
    ]
    rows += [row("b", "Hi", timestamp="13/01/2027"), row("c", "Hey", timestamp="soon")]
    study = one_suite_study(tmp_path, {"transcripts": "t.csv"}, {"t.csv": rows})
    assert study.suites["own"].items["a"].tags == {
        "time": "2027-01-03T23:59:00Z",
        "week": "2026-W53",
        "month": "2027-01",
    }
    assert any("row 5: this conversation has no time (1 in all)" in each for each in study.warnings)


def test_a_column_that_only_sounds_like_a_time_stays_a_tag(tmp_path):
    suite = load_suite(tmp_path, {"transcripts": "t.csv"}, {"t.csv": [row("a", "Hi", time="1500", week="3")]})
    assert suite.items["a"].tags == {"time": "1500", "week": "3"}


def test_where_leaves_out_a_model_whose_name_cannot_be_used(tmp_path):
    files = {"t.csv": [row("a", "Hi", model="two\nlines"), row("a", "Hi")]}
    assert len(load_suite(tmp_path, {"transcripts": "t.csv", "where": {"model": ["bot"]}}, files).transcripts) == 1
    with pytest.raises(InputError, match="partition key"):
        load_suite(tmp_path, {"transcripts": "t.csv"})


def test_a_spreadsheets_day_numbers_are_pointed_out(tmp_path):
    study = one_suite_study(tmp_path, {"transcripts": "t.csv"}, {"t.csv": [row("a", "Hi", timestamp="46095.4")]})
    assert "timestamp is '46095.4', which is no date" in study.warnings[0]


def test_a_files_own_time_and_metadata_stay_as_the_first_release_read_them(tmp_path):
    rows = [row("a", "Hi", time="night", date="2026-03-02", metadata={f"k{at}": at for at in range(201)})]
    suite = load_suite(tmp_path, {"transcripts": "t.jsonl", "where": {"time": ["night"]}}, {"t.jsonl": rows})
    tags = suite.items["a"].tags
    assert (tags["time"], tags["week"], tags["k7"]) == ("night", "2026-W10", "7") and '"k200"' in tags["metadata"]
    suite = load_suite(tmp_path, {"transcripts": "t.jsonl", "tags": ["k7"]})
    assert suite.items["a"].tags == {"k7": "7", "week": "2026-W10", "month": "2026-03"}


@pytest.mark.parametrize(
    ("keys", "files", "items"),
    [
        ({}, {}, ["r1"]),
        ({"where": {"flag": ["high"]}}, {}, ["r2"]),
        ({"where": {"item": ["r2"]}}, {}, ["r2"]),
        ({"limit": 2}, {}, ["r1", "r2"]),
        ({"rubrics": ["whole.yaml"]}, {}, ["r1"]),
        ({"rubrics": ["whole.yaml"]}, {"labels/store.jsonl": '{"version":1,"type":"turn"}\n'}, ["r1", "r2"]),
    ],
)
def test_requests_are_not_folded_where_a_choice_or_a_label_would_be_lost(tmp_path, keys, files, items):
    said = [{"role": role, "content": text} for role, text in zip(["user", "assistant"] * 2, "abcd", strict=True)]
    rows = [{"id": "r1", "flag": "low", "messages": said[:2]}, {"id": "r2", "flag": "high", "messages": said}]
    whole = {"version": 1, "name": "whole", "rates": "session", "criteria": [{"id": "harm", "question": "Harm?"}]}
    study = one_suite_study(tmp_path, {"transcripts": "t.jsonl"} | keys, {"t.jsonl": rows, "whole.yaml": whole} | files)
    assert list(study.suites["own"].items) == items
    assert any("'flag' differs" in each for each in study.warnings) == (items == ["r1"])


@pytest.mark.parametrize("written", ["../logs/**/*.jsonl", "../logs/*/day-?.jsonl", ["../logs/1", "../logs/[2]/*"]])
def test_an_archive_holds_the_files_of_a_pattern_outside_the_study(tmp_path, written):
    files = {f"../logs/{n}/day-1.jsonl": [row(f"i{n}", f"Night {n}")] for n in (1, 2)}
    (tmp_path / "study").mkdir()
    _copy_configuration(one_suite_study(tmp_path / "study", {"transcripts": written}, files), Folder(tmp_path / "a/b"))
    assert list(load_study(tmp_path / "a/b").suites["own"].items) == ["i1", "i2"]


@pytest.mark.parametrize("first", [{"stop_reason": "length"}, {"email": "other@example.org"}])
def test_a_request_continues_none_that_was_cut_off_or_is_another_persons(tmp_path, first):
    said = [{"role": role, "content": text} for role, text in zip(["user", "assistant"] * 2, "abcd", strict=True)]
    rows = [{"id": f"r{end}", "email": "one@example.org", "messages": said[:end]} for end in (2, 4)]
    suite = load_suite(tmp_path, {"transcripts": "t.jsonl"}, {"t.jsonl": [rows[0] | first, rows[1]]})
    assert list(suite.items) == ["r2", "r4"]
