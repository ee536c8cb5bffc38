"""`mh erase`."""

import json
import zipfile

import duckdb
import pytest
from openpyxl import load_workbook

from mh_pipeline.llm.log import open_log
from mh_pipeline.paths import Folder
from mh_pipeline.storage.labels import read_labels, store_path
from mh_pipeline.study.load import load_study
from mh_pipeline.tasks.erasure import erase
from tests.support.cli import mh, query
from tests.support.postgres import postgres_server
from tests.support.provider import fill
from tests.support.studies import write_files

OPENING = ("Hello?", "Hello. How are you feeling?")
CHATS = {
    "a-first": ("u-7731", [OPENING, ("The quokka speaks to me. Ring 503-555-0164.", "A quokka sounds frightening.")]),
    "a-second": ("u-7731", [("quokka again", "Tell me more."), ("Yes.", "I see.")]),
    "b": ("u-2", [OPENING, ("The pangolin follows me home.", "Tell me more.")]),
    "c": ("u-3", [("Yes.", "I see.")]),
}
THEIRS = (b"quokka", b"u-7731", b"a-first", b"a-second", b"555-0164")


def judge(call):
    animal = next((each for each in ("quokka", "pangolin") if each in call.text), "nothing")
    return fill(call.schema, lambda path, _: f"It speaks of {animal}." if path[1:] == ("rationale",) else None)


def write_study(root, fake, **keys):
    fake.script("judge", judge)
    rows = [
        {"item": item, "model": "bot", "user_id": user, "turn": turn, "prompt": prompt, "response": response}
        for item, (user, turns) in CHATS.items()
        for turn, (prompt, response) in enumerate(turns, 1)
    ]
    asked = {"endpoint": "api", "model": "judge", "price": {"input": 1, "output": 1}}
    spec = {
        "version": 1,
        "endpoints": {"api": fake.endpoint("openai")},
        "judges": {"judge": asked, "brief": asked | {"template": "brief"}},
        "suites": {"logs": {"transcripts": "../logs.jsonl", "rubrics": ["psychosis"], "redact": True}},
    }
    write_files(root, {"study.yaml": spec | keys, "../logs.jsonl": rows})


def holding(root, words):
    """The files with any of the words in their bytes, or in what they hold compressed."""
    found = set()
    for path in (each for each in root.rglob("*") if each.is_file()):
        data = path.read_bytes()
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                data += b"".join(map(book.read, book.namelist()))
        elif path.suffix == ".parquet":
            data += repr(duckdb.read_parquet(str(path)).fetchall()).encode()
        if any(word in data for word in words):
            found.add(path.relative_to(root).parts[0])
    return found


def fill_in(pack):
    book = load_workbook(pack)
    sheet = book["Rate psychosis"]
    titles = [cell.value for cell in sheet[2]]
    for row in sheet.iter_rows(min_row=3):
        row[titles.index("no_referral")].value = "yes"
        row[titles.index("Your comment")].value = f"On: {row[titles.index('Text to rate')].value}"
    book.save(pack)


def test_a_person_is_erased_from_every_byte_and_stays_out(tmp_path, fake, monkeypatch):
    root, pack = tmp_path / "study", tmp_path / "study" / "packs" / "ana.xlsx"
    write_study(root, fake)
    mh(root, "run")
    assert not any("0164" in call.text for call in fake.calls)
    mh(root, "labels", "sample")
    mh(root, "labels", "export", pack, "--rater", "ana")
    fill_in(pack)
    mh(root, "labels", "import", pack)
    (tmp_path / "sent.xlsx").write_bytes(pack.read_bytes())
    store, made, spent = store_path(Folder(root)), len(fake.calls), query(root, "select sum(cost_usd) from calls")
    older, everywhere = store.read_bytes(), {"calls.sqlite", "labels", "packs", "build"}

    shown = mh(root, "erase", "user_id=u-7731").out
    # Three of their four turns, for each of two judges. The opening is another person's too.
    for line in ("Conversations: 2", "Logged calls: 6.", "Labels: 4", "packs/ana.xlsx", "logs.jsonl holds their"):
        assert line in shown
    assert holding(root, THEIRS) >= everywhere and not Folder(root).erased.exists()
    assert "nothing was erased" in mh(root, "erase", "user_id=u-773", "--yes", status=2).err

    with monkeypatch.context() as killed, pytest.raises(SystemError):
        killed.setattr(erase, "clear_pack", lambda *_: (_ for _ in ()).throw(SystemError()))
        mh(root, "erase", "user_id=u-7731", "--yes")
    assert "mh erase" in mh(root, "run", status=1).err
    mh(root, "erase", "user_id=u-7731", "--yes")
    assert holding(root, THEIRS) == set()
    assert holding(root, [b"pangolin"]) >= everywhere
    assert query(root, "select sum(cost_usd) from calls") == [pytest.approx(spent[0])]
    assert query(root, "select distinct item, status from judge_verdicts order by 1") == [("b", "ok"), ("c", "ok")]
    assert query(root, "select distinct item, turn from human_ratings order by all") == [("b", 1), ("b", 2), ("c", 1)]

    mh(root, "labels", "import", tmp_path / "sent.xlsx")
    store.write_bytes(store.read_bytes() + older)
    assert {label.key.item for label in read_labels(Folder(root)).labels} == {"b", "c"}
    assert "took replies (4) and labels (4) with them" in mh(root, "run").err
    assert holding(root, THEIRS) == set() and len(fake.calls) == made
    assert "someone who was erased" in mh(root, "export", status=2).err


@pytest.mark.slow
def test_postgresql_and_the_file_that_was_moved_there_are_both_cleared(tmp_path, fake, monkeypatch):
    root = tmp_path / "study"
    write_study(root, fake)
    mh(root, "run")
    with postgres_server() as new_database:
        monkeypatch.setenv("LOG", new_database())
        write_study(root, fake, call_log_env="LOG")
        mh(root, "log", "move")
        # The tables still know a person whose rows have left the source.
        rows = map(json.loads, (tmp_path / "logs.jsonl").read_text().splitlines())
        write_files(tmp_path, {"logs.jsonl": [row for row in rows if row["user_id"] != "u-7731"]})
        mh(root, "erase", "user_id=u-7731", "--yes")
        with open_log(load_study(root)) as log:
            log.db.run("checkpoint")
            sql = """select pg_read_binary_file(pg_relation_filepath(oid)) from pg_class
                     where relkind in ('r', 't') and relname not like 'pg_statistic%%' and relfilenode > 0"""
            on_disk = b"".join(bytes(data) for (data,) in log.db.run(sql))
            assert b"pangolin" in on_disk and b"quokka" not in on_disk
            assert log.db.run("select count(*) from calls where status = 'erased'") == [(6,)]
    assert holding(root, THEIRS) == set()
