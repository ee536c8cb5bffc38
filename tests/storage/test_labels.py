import os
from dataclasses import fields
from pathlib import Path

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.storage.label_records import VERSION
from mh_pipeline.storage.labels import labels_stamp, read_labels, store_path
from tests.support.cli import mh
from tests.support.labels import attached, label, load, on_disk, ratings, replies, small_study
from tests.support.studies import write_files

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def study(tmp_path):
    study = small_study(tmp_path)
    load(study, label())
    return study


def add(study, line):
    with store_path(study.folder).open("ab") as file:
        file.write(line)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_store_of_each_version_opens_and_its_labels_still_find_their_replies(tmp_path, version):
    """This also pins both hashes: a change to either would orphan every user's labels."""
    stored = (SAMPLES / f"labels-v{version}.jsonl").read_bytes()
    study = small_study(tmp_path, replies(2), files={"labels/store.jsonl": stored})
    records = read_labels(study.folder)
    empty = {each.name for each in fields(records) if not getattr(records, each.name)}
    assert empty - {"erased_codes"} == ({"audits", "batches", "blanks"} if version == 1 else set())
    assert attached(study).orphans == []
    assert ratings(study, "item", "status", "value", rater="consensus") == [("i1", "ok", "yes"), ("i2", "unsure", None)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"version":%d,"type":"label"}\n' % (VERSION + 1), "newer than this release reads"),
        (b"<<<<<<< HEAD\n", "line 6 is damaged"),
        (b'{"version":1,"type":"label"}\n', "line 6 is damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused_and_left_alone(study, line, message):
    add(study, line)
    before = on_disk(study)
    write_files(study.folder.root, {"more.csv": [label("i2")]})
    assert message in mh(study.folder.root, "labels", "import", "more.csv", status=2).err
    assert on_disk(study) == before


def test_the_plan_refuses_a_newer_store(study):
    add(study, b'{"version":99,"type":"label"}\n')
    with pytest.raises(InputError, match="Upgrade mh-pipeline"):
        labels_stamp(study.folder)


def test_every_new_line_tells_an_older_release_that_it_is_newer(study):
    """The first release reads a line's version before its type, so it asks for an upgrade and reports no damage."""
    assert {line[:13] for line in on_disk(study)["store.jsonl"].splitlines()} == {b'{"version":2,'}


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_line_cut_short_by_a_crash_harms_nothing_before_or_after_it(study, version):
    stamp = labels_stamp(study.folder)
    add(study, b'{"version":%d,"type":"label","key":["lo' % version)
    assert labels_stamp(study.folder) == stamp
    load(study, label("i2"))
    assert ratings(study, "item", rater="ana") == ["i1", "i2"]


def test_a_store_that_an_editor_has_saved_still_opens(study):
    path = store_path(study.folder)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n").strip())
    load(study, label("i2"))
    assert ratings(study, "item", rater="ana") == ["i1", "i2"]


def test_a_full_disk_leaves_no_half_import(study, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = on_disk(study)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        load(study, label("i2"), label("i3"))
    assert on_disk(study) == before
