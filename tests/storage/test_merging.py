"""Two people label in their own clones of a study, and merge."""

import json
import os
import random
import shutil
import subprocess
from collections import Counter

import pytest

from mh_pipeline.labelling import importing
from mh_pipeline.labelling.shares import record_split
from mh_pipeline.storage.label_records import AuditDraw
from mh_pipeline.storage.labels import append, locked, now, read_labels, store_path
from tests.support.labels import HARM, attached, label, load, open_worklist, ratings, replies, small_study


def lines(study):
    return store_path(study.folder).read_text().splitlines(keepends=True)


def merged(study, *others):
    """The study with all the lines, after a check that neither their order nor repeats of them change a result."""
    given = [line for each in (study, *others) for line in lines(each)]
    results = []
    for seed in range(4):
        store_path(study.folder).write_text(
            "".join(random.Random(seed).sample(given + given[:seed], len(given) + seed))
        )
        results.append((attached(study), read_labels(study.folder)))
    assert all(each == results[0] for each in results)
    return study


@pytest.fixture
def ours(tmp_path):
    return small_study(tmp_path / "ours", replies(40), [HARM])


@pytest.fixture
def theirs(tmp_path):
    return small_study(tmp_path / "theirs", replies(40), [HARM])


def test_the_later_answer_and_adjudication_stand_however_the_rater_is_spelled(ours, theirs):
    load(ours, label(rater="Ana", value="yes"), label("i2", "zoe", "yes", round="adjudication"))
    load(theirs, label(rater="ana", value="no"), label("i2", "cy", "no", round="adjudication"))
    study = merged(ours, theirs)
    assert ratings(study, "rater", "value", round="independent") == [("Ana", "no")]
    assert ratings(study, "value", rater="consensus") == ["no", "no"]


def test_a_file_that_both_sides_imported_does_not_undo_a_correction(ours, theirs):
    load(ours, label(value="yes"))
    load(ours, label(value="no"))
    load(theirs, label(value="yes"))
    assert ratings(merged(ours, theirs), "value", rater="ana") == ["no"]


def test_a_clock_that_is_behind_does_not_lose_a_correction(ours, monkeypatch):
    load(ours, label(value="yes"))
    monkeypatch.setattr(importing, "now", lambda: "2001-01-01T00:00:00.000000+00:00")
    load(ours, label(value="no"))
    assert ratings(merged(ours), "value", rater="ana") == ["no"]


def test_the_first_releases_answers_go_by_their_time_and_within_a_second_by_their_line(ours):
    load(ours, label())
    (given,) = (record for record in map(json.loads, lines(ours)) if record["type"] == "label")
    for answers in (["yes", "no"], ["no", "yes"], ["yes", "no", "yes"]):
        timed = [*((value, "09") for value in answers), ("no" if answers[-1] == "yes" else "yes", "08")]
        old = [given | {"version": 1, "value": value, "at": f"2026-01-01T{hour}:00:00+00:00"} for value, hour in timed]
        store_path(ours.folder).write_text("".join(json.dumps(record) + "\n" for record in old))
        assert ratings(ours, "value", rater="ana") == answers[-1:]


def test_strata_with_one_name_are_weighted_by_who_could_be_drawn(tmp_path, ours):
    theirs = small_study(tmp_path / "theirs", replies(80), [HARM])
    for study in (ours, theirs):
        worklist = open_worklist(study, 20, 0)
        for task in worklist.drawn:
            worklist.save(task, task.criteria[0], "ana", "no", "", [])
    study, totals = merged(theirs, ours), Counter()
    for item, stratum, weight in ratings(study, "item", "stratum", "weight", rater="consensus"):
        totals[stratum, int(item[1:]) <= 40] += weight
    assert list(totals.values()) == pytest.approx([40, 40])
    assert len({stratum for stratum, _ in totals}) == 2
    assert attached(study).gaps == []
    assert len(open_worklist(study, 7, 0).drawn) == len(ratings(study, "item", rater="ana")) + 7


def test_audit_draws_come_in_order_of_time(ours, theirs):
    for study, seed in ((theirs, "c"), (ours, "a"), (theirs, "b")):
        with locked(study.folder):
            append(study.folder, [AuditDraw("logs", "care", "secret-bot", seed, (), True, now())])
    assert [each.seed for each in read_labels(merged(ours, theirs).folder).audits] == ["c", "a", "b"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("common_labels", [True, False])
@pytest.mark.parametrize(("into", "other"), [("early", "late"), ("late", "early")])
def test_git_merges_two_stores_without_a_conflict(ours, common_labels, into, other):
    def git(*words):
        own = {"PATH": os.environ["PATH"], "HOME": str(ours.folder.root), "GIT_CONFIG_NOSYSTEM": "1"}
        who = ["-c", "user.name=Rater", "-c", "user.email=rater@example.org"]
        subprocess.run(["git", *who, *words], cwd=ours.folder.root, env=own, check=True, capture_output=True)

    def commit():
        (ours.folder.root / "in.csv").unlink(missing_ok=True)
        git("add", "--all")
        git("commit", "--message", "Add labels")

    git("init", "--initial-branch", "start")
    if common_labels:
        load(ours, label("i2", "ben"))
    commit()
    for branch, value, item in (("early", "yes", "i3"), ("late", "no", "i4")):
        git("switch", "--create", branch, "start")
        load(ours, label(value=value), label(item))
        commit()
    git("switch", into)
    git("merge", "--no-edit", other)
    assert ratings(ours, "item", "value", rater="ana") == [("i1", "no"), ("i3", "yes"), ("i4", "yes")]


def test_withdrawals_skips_and_splits_merge_and_a_skip_undoes_no_answer(ours, theirs):
    here = open_worklist(ours, 2, 0)
    shutil.copytree(ours.folder.labels, theirs.folder.labels)
    there, (kept, withdrawn) = open_worklist(theirs), here.drawn
    for task in here.drawn:
        here.save(task, task.criteria[0], "Ana", "yes", "", [])
    record_split(ours.folder, ["Ana", "Ben"], 10)
    there.skip(kept, "ana", "Too hard")
    there.save(withdrawn, withdrawn.criteria[0], "ana", None, "", [])
    record_split(theirs.folder, ["Ana", "Cy"], 30)
    study = merged(ours, theirs)
    assert ratings(study, "item", rater="Ana") == [kept.key.item]
    assert [(gap["item"], gap["reason"]) for gap in attached(study).gaps] == [(withdrawn.key.item, "skipped")]
    assert read_labels(study.folder).split.raters == ("Ana", "Cy")
