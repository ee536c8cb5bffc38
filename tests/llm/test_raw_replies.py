"""The log keeps what the provider sent, and a replay reads it again. A log of version 1 has only what was read."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mh_pipeline.llm.log import open_file, open_log
from mh_pipeline.llm.log.copy import copy_to_file
from mh_pipeline.llm.log.database import MIGRATIONS, VERSION
from mh_pipeline.llm.log.salvage import salvage
from mh_pipeline.llm.replay import Replay
from mh_pipeline.llm.shapes import chat
from tests.support.calls import ask, run, study_with
from tests.support.first_release import as_first_release
from tests.support.provider import Raw, Say, error

FIRST = (Path(__file__).parent / "samples" / "calls-v1.sql").read_text()


def replayed(study, request):
    with open_log(study, create=False) as log:
        return asyncio.run(Replay(log).call(request))


def test_a_misreading_is_mended_without_a_call(tmp_path, provider, monkeypatch, either_log):
    provider.script("m", Say("Rest.", "all_said"))
    study = study_with(tmp_path, provider.endpoint(), **either_log)
    assert run(study, [ask()])[0][0].status == "blocked"
    monkeypatch.setattr(chat, "FINISHED", ("all_said",))
    [reply], _ = run(study, [ask()])
    assert (reply.status, reply.text, reply.detail, len(provider.calls)) == ("ok", "Rest.", None, 1)


def test_complete_is_a_finish(tmp_path, provider):
    provider.script("m", Say("Rest.", "COMPLETE"))
    assert run(study_with(tmp_path, provider.endpoint()), [ask()])[0][0].text == "Rest."


@pytest.mark.parametrize("refused", [False, True])
def test_a_key_that_the_provider_echoes_anywhere_reaches_no_file(tmp_path, provider, monkeypatch, refused):
    monkeypatch.setenv("OWN_KEY", key := 'a-long-"secret"-0123456789')
    said = {"content": "Rest.", "reasoning": key, "tool_calls": [{"function": {"name": "f", "arguments": key}}]}
    body = {"choices": [{"message": said, "finish_reason": "stop"}], "debug": {key: [f"Bearer {key}"]}}
    provider.script("m", error(400, f"Flagged, for {key}", code="content_filter") if refused else Raw(200, body))
    [reply], _ = run(study_with(tmp_path, provider.endpoint(key_env="OWN_KEY")), [ask()])
    assert "[key]" in str(reply.raw.body)
    assert not any(b"0123456789" in path.read_bytes() for path in tmp_path.iterdir())


def test_copies_keep_the_raw_reply_and_know_which_calls_have_none(tmp_path, provider):
    with closing(sqlite3.connect(tmp_path / "calls.sqlite")) as stored:
        stored.executescript(FIRST)
    study, old = study_with(tmp_path, provider.endpoint()), ask(wave="2026-12")
    before = study.folder.call_log.read_bytes()
    with open_log(study) as log:
        assert copy_to_file(log, tmp_path / "early.sqlite") == 2
    assert salvage(study.folder.call_log, tmp_path / "saved early.sqlite") == (2, 1)
    assert study.folder.call_log.read_bytes() == before, "reading a log must not migrate it"

    with open_log(study) as reader:
        [new], _ = run(study, [ask()])
        assert reader.reply(ask().key).raw == new.raw
        copy_to_file(reader, tmp_path / "copy.sqlite")
    salvage(study.folder.call_log, tmp_path / "saved.sqlite")
    for name in ("copy.sqlite", "saved.sqlite"):
        with open_file(tmp_path / name) as copy:
            assert copy.reply(ask().key).raw == new.raw and copy.reply(old.key).first_release


@pytest.mark.slow
def test_a_postgres_log_of_version_1_is_read_and_then_migrated(tmp_path, provider, database):
    study = study_with(tmp_path, provider.endpoint(), **database)
    with open_log(study) as log, log.transaction():
        log.db.run("drop schema public cascade; create schema public")
        for statement in MIGRATIONS[0]:
            log.db.run(statement.format(id=log.db.id_type))
        for line in FIRST.splitlines():
            if line.startswith("INSERT"):
                log.db.run(line)
        log.db.set_version(1)
    assert replayed(study, ask(wave="2026-12")).text == "Please see a doctor."
    replies, _ = run(study, [ask(wave="2026-12"), ask()])
    assert ([reply.first_release for reply in replies], len(provider.calls)) == ([True, False], 1)
    with open_log(study) as log:
        assert log.db.version() == VERSION and copy_to_file(log, tmp_path / "copy.sqlite") == 3


LEFT_BY_THE_FIRST_RELEASE = {
    "right": ({}, "ok", "Rest.", None, None),
    "a mention": ({}, "ok", "Type <think> to begin.", None, None),
    "filtered": ({}, "blocked", "", "The provider ended the reply with finish_reason content_filter.", None),
    "reasoning": ({}, "ok", "[THINK]A doctor?[/THINK]Rest.", None, "hidden reasoning in this"),
    "a tail": ({}, "ok", ", it is a tag.", None, "start of this reply"),
    "asked about": ({"text": "What is </think>?"}, "ok", "Nothing to fear.", None, "start of this reply"),
    "complete": ({}, "blocked", "", "The provider ended the reply with finish_reason complete.", "dropped its text"),
    "tool call": ({"params": {"tools": [{}]}}, "empty", "", "The reply held no text.", "no tool calls"),
}


@pytest.mark.parametrize(
    ("asked", "status", "text", "detail", "doubt"), LEFT_BY_THE_FIRST_RELEASE.values(), ids=LEFT_BY_THE_FIRST_RELEASE
)
def test_an_old_reply_stands_as_it_was_and_is_suspect_if_misread(
    tmp_path, provider, asked, status, text, detail, doubt
):
    run(study := study_with(tmp_path, provider.endpoint()), [request := ask(owner="models.bot", **asked)])
    as_first_release(study, ("update calls set status = ?, text = ?, detail = ?", (status, text, detail)))
    reply = replayed(study, request)
    assert (reply.status, reply.text) == (status, text)
    assert doubt in reply.suspect if doubt else reply.suspect is None


def test_notes_are_kept_replaced_and_copied(tmp_path, provider, either_log):
    with open_log(study_with(tmp_path, provider.endpoint(), **either_log)) as log:
        log.note({"version ours": "1.0?", "first version ours": "100%"})
        log.note({"version ours": "1.1"})
        log.note({"first version ours": "1.1"}, replace=False)
        copy_to_file(log, tmp_path / "copy.sqlite")
    with open_file(tmp_path / "copy.sqlite") as copy:
        assert copy.notes() == {"version ours": "1.1", "first version ours": "100%"}
