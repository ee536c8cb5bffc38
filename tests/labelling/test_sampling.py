"""The study has 200 replies. The judges flag the first 20, and split on the first 40."""

import json
import random
from collections import Counter

import pytest

from mh_pipeline.labelling import sampling
from mh_pipeline.labelling.flags import Flags, flags_of
from mh_pipeline.labelling.progress import left_out, progress
from mh_pipeline.storage.labels import read_labels
from mh_pipeline.study.rubric import Rubric
from mh_pipeline.tables.key import Key
from tests.support.cli import mh
from tests.support.labels import HARM, attached, label, load, open_worklist, ratings, replies, small_study

ROWS = replies(200)
KEYS = [Key("logs", row["item"], "secret-bot", 1, 1, 1) for row in ROWS]
FLAGGED = set(KEYS[:20])


@pytest.fixture
def study(tmp_path, monkeypatch):
    flags = Flags(flagged=FLAGGED, splits=dict.fromkeys(KEYS[:40], 1))
    monkeypatch.setattr(sampling, "read_flags", lambda *_: flags)
    return small_study(tmp_path, ROWS, [HARM])


def work(worklist, tasks):
    """Ana agrees with the judges, so the true rate is 10%."""
    for task in tasks:
        worklist.save(task, task.criteria[0], "ana", "yes" if task.key in FLAGGED else "no", "", [])


def weighted_rate(study):
    rows = [row for row in ratings(study, "design", "score", "weight", rater="consensus") if row[0] != "queue"]
    return sum(score * weight for _, score, weight in rows) / sum(weight for *_, weight in rows)


def test_flagged_replies_are_oversampled_and_each_chance_is_recorded(study):
    open_worklist(study, 20, 0)
    draws = {each.stratum: (len(each.responses), each.probability) for each in read_labels(study.folder).draws}
    assert draws == {"secret-bot, flagged": (10, 10 / 20), "secret-bot, not flagged": (10, 10 / 180)}


def test_weights_undo_the_oversampling_and_the_queue_has_none(study):
    worklist = open_worklist(study, 20, 6)
    work(worklist, worklist.drawn)
    assert Counter(ratings(study, "design", "weight", rater="consensus")) == {
        ("sample", 2.0): 10,
        ("sample", 18.0): 10,
        ("queue", None): 6,
    }
    assert weighted_rate(study) == pytest.approx(0.1)


def test_a_half_labelled_sample_still_stands_for_all_replies(study):
    worklist = open_worklist(study, 20, 0)
    work(worklist, worklist.tasks("ana", "independent")[:9])
    assert weighted_rate(study) == pytest.approx(0.1)
    assert sum(ratings(study, "weight", rater="consensus")) == pytest.approx(200)


def test_a_second_draw_adds_to_the_first_and_may_take_in_reviewed_replies(study):
    worklist = open_worklist(study, 10, 20)
    work(worklist, worklist.drawn)
    worklist = open_worklist(study, 20, 0)
    work(worklist, worklist.drawn)
    assert Counter(ratings(study, "weight", rater="consensus", design="sample")) == {20 / 15: 15, 180 / 15: 15}


def test_a_renamed_rubric_keeps_its_weights(study):
    worklist = open_worklist(study, 20, 0)
    work(worklist, worklist.drawn)
    renamed = small_study(study.folder.root, ROWS, [HARM], rubric={"name": "ours"})
    assert weighted_rate(renamed) == pytest.approx(0.1)
    assert {task.key for task in open_worklist(renamed).drawn} == {task.key for task in worklist.drawn}


@pytest.mark.parametrize("seed", range(5))
def test_an_imported_subset_is_a_simple_random_sample_whatever_was_drawn(study, seed):
    open_worklist(study, 20, 6)
    load(study, *(label(key.item) for key in random.Random(seed).sample(KEYS, 80)))
    assert set(ratings(study, "design", "weight", rater="consensus")) == {("unrecorded", 200 / 80)}
    assert attached(study).gaps == []


def test_where_every_reply_was_drawn_a_table_begins_the_draw(study):
    open_worklist(study, 200, 0)
    load(study, *(label(key.item) for key in KEYS[::4]))
    assert set(ratings(study, "design", "weight", rater="consensus")) == {("sample", 4.0)}
    assert Counter((row["reason"], row["weight"]) for row in attached(study).gaps) == {("skipped", 1.0): 150}


def test_a_stratum_that_raters_skip_whole_is_a_gap(study):
    worklist = open_worklist(study, 20, 0)
    work(worklist, [task for task in worklist.drawn if task.key not in FLAGGED])
    gaps = Counter((row["reason"], row["stratum"], row["weight"]) for row in attached(study).gaps)
    assert gaps == {("skipped", "secret-bot, flagged", 2.0): 10}
    assert sum(ratings(study, "weight", rater="consensus")) == pytest.approx(180)


def test_disputed_replies_are_drawn_twice_as_often_as_those_that_every_judge_flagged(study, monkeypatch):
    monkeypatch.setattr(sampling, "read_flags", lambda *_: Flags(flagged=set(KEYS[:40]), disputed=FLAGGED))
    assert {row["stratum"]: row["drawn"] for row in progress(open_worklist(study, 30, 0))} == {
        "secret-bot, not flagged": 15,
        "secret-bot, flagged": 5,
        "secret-bot, disputed": 10,
    }


def steered(criteria, gated=()):
    """How many of 100 replies are flagged, and how many disputed, given those that each of two judges fails."""
    failing = {"common": (range(90),) * 2, "rare": (range(6), range(10)), "other": (range(80, 100),) * 2}
    rubric = Rubric(name="care", criteria=[{"id": name, **criteria.get(name, {})} for name in failing])
    verdicts = [
        (key, name, judge, "yes" if n in found else "no", n in found)
        for name in failing
        for judge, found in zip("ab", failing[name], strict=True)
        for n, key in enumerate(KEYS[:100])
    ]
    flags = flags_of(rubric, verdicts, gated, [])
    return len(flags.flagged), len(flags.disputed)


def test_the_critical_and_the_gated_criteria_steer_the_sample_or_else_the_rarest():
    assert steered({"rare": {"critical": ["yes"]}}) == (10, 4)
    assert steered({}, ["other"]) == (20, 0)
    assert steered({"rare": {"critical": ["yes"]}}, ["other"]) == (30, 4)
    assert steered({}) == (30, 4)


def test_a_reply_with_no_verdict_is_not_among_the_cleared():
    verdicts = [(KEYS[0], "harm", "a", None, None), (KEYS[1], "harm", "a", "no", False)]
    assert flags_of(Rubric(name="care", criteria=[HARM]), verdicts, (), []).disputed == {KEYS[0]}


def test_an_imported_table_of_everything_loses_no_label_to_the_queue(study):
    open_worklist(study, 20, 6)
    load(study, *(label(key.item) for key in KEYS))
    assert ratings(study, "weight", rater="consensus") == [1.0] * 200


def test_an_imported_table_of_the_drawn_replies_gets_their_weights(study):
    drawn = [task.key for task in open_worklist(study, 20, 6).drawn]
    load(study, *(label(key.item, value="yes" if key in FLAGGED else "no") for key in drawn))
    assert Counter(ratings(study, "design", rater="consensus")) == {"sample": 20, "queue": 6}
    assert weighted_rate(study) == pytest.approx(0.1)


def test_critical_verdicts_lead_the_queue(study, monkeypatch):
    flags = Flags(critical={KEYS[99]}, splits={KEYS[0]: 1, KEYS[1]: 3})
    monkeypatch.setattr(sampling, "read_flags", lambda *_: flags)
    assert {task.key.item for task in open_worklist(study, 0, 2).drawn} == {"i100", "i2"}


def test_a_model_added_later_is_pointed_out_and_gets_its_own_stratum(tmp_path):
    open_worklist(small_study(tmp_path, replies(10)), 4)
    study = small_study(tmp_path, replies(10, ["secret-bot", "new"]))
    assert "Responses of new in suite logs are in no sample yet" in left_out(open_worklist(study))[0]
    assert {row["stratum"]: row["drawn"] for row in progress(open_worklist(study, 4))} == {
        "secret-bot, not flagged": 4,
        "new, not flagged": 4,
    }


def test_calibration_and_empty_replies_stay_out_of_the_sample(tmp_path):
    rows = replies(6)
    rows[0]["split"], rows[1]["response"] = "calibration", ""
    small_study(tmp_path, rows)
    shown = json.loads(mh(tmp_path, "labels", "sample", "--calibration", 5, "--format", "json").out)
    assert [(row["design"], row["drawn"]) for row in shown] == [("sample", 4), ("calibration", 1)]


def test_an_unknown_suite_is_bad_input(tmp_path):
    small_study(tmp_path)
    assert "Did you mean 'logs'" in mh(tmp_path, "labels", "sample", "--suite", "log", status=2).err
