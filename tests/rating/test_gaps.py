"""Which responses the labels cannot speak for, and what the others weigh."""

import json
import random
from collections import Counter

import pytest

from mh_pipeline.labelling import import_design
from mh_pipeline.labelling.flags import Flags
from mh_pipeline.labelling.importing import import_labels
from mh_pipeline.labelling.pack_writing import write_pack
from mh_pipeline.labelling.sampling import current_subjects
from mh_pipeline.rating.attach import read_store
from mh_pipeline.rating.frames import new_batches
from mh_pipeline.storage.label_records import AuditDraw
from mh_pipeline.storage.labels import append, locked, now, store_path
from tests.support.cli import mh
from tests.support.labels import HARM, PackFile, attached, label, load, open_worklist, ratings, replies, small_study


def study_of(folder, rows):
    return small_study(folder, replies(rows) if isinstance(rows, int) else rows, [HARM])


def some(count, first=1, last=200, seed=0):
    return [f"i{n}" for n in random.Random(seed).sample(range(first, last + 1), count)]


def gaps(study, **where):
    return Counter((row["reason"], row["weight"]) for row in attached(study).gaps if where.items() <= row.items())


def weights(study, **where):
    return Counter(ratings(study, "weight", rater="consensus", **where))


def answer(worklist, tasks):
    for task in tasks:
        worklist.save(task, task.criteria[0], "ana", "no", "", [])


def forget_batches(study):
    """As the first release stored an import."""
    lines = store_path(study.folder).read_text().splitlines(keepends=True)
    store_path(study.folder).write_text("".join(line for line in lines if json.loads(line)["type"] != "batch"))


def test_drawn_replies_are_skipped_once_the_draw_is_begun_and_until_they_are_labelled(tmp_path):
    study = study_of(tmp_path, 200)
    worklist = open_worklist(study, 20, 0)
    assert not gaps(study)
    answer(worklist, worklist.drawn[:16])
    assert (gaps(study), weights(study)) == ({("skipped", 10): 4}, {12.5: 16})
    said = mh(tmp_path, "labels", "status").err
    assert "4 responses of secret-bot in suite logs went without a label that was due" in said
    load(study, *(label(task.key.item) for task in worklist.drawn[16:]))
    assert (gaps(study), weights(study)) == ({}, {10: 20})
    open_worklist(study, 20, 0)
    assert (gaps(study), weights(study)) == ({}, {10: 20})


def test_a_small_draw_that_is_passed_over_for_the_next_is_skipped(tmp_path):
    study = study_of(tmp_path, 200)
    first = open_worklist(study, 1, 0).drawn
    worklist = open_worklist(study, 9, 0)
    answer(worklist, [task for task in worklist.drawn if task not in first])
    assert gaps(study) == {("skipped", 20): 1}


def test_a_second_draw_that_a_pack_leaves_blank_is_skipped(tmp_path):
    study = study_of(tmp_path, 20)
    first = open_worklist(study, 3, 0).drawn
    worklist = open_worklist(study, 2, 0)
    write_pack(worklist, worklist.drawn, "", tmp_path / "pack.xlsx")
    pack = PackFile(tmp_path / "pack.xlsx")
    for task in first:
        pack.fill(task.subject.response.text, {"harm": "no"})
    import_labels(study, pack.save())
    assert gaps(study) == {("skipped", 4): 2}


def test_blank_values_are_skipped_unless_another_rater_gave_one(tmp_path):
    study, items = study_of(tmp_path, 200), some(50)
    done = load(
        study, *map(label, items[:40]), *(label(item, "ben", "") for item in items[30:]), label("nope", value="")
    )
    assert (gaps(study), weights(study)) == ({("skipped", 4): 10}, {5: 40})
    assert "10 responses of secret-bot" in done.notices[-1]
    load(study, *map(label, items[40:]))
    assert (gaps(study), weights(study)) == ({}, {4: 50})


def test_raters_are_served_what_a_table_skipped(tmp_path):
    study, items = study_of(tmp_path, 200), some(50)
    load(study, *map(label, items[:40]), *(label(item, value="") for item in items[40:]))
    worklist = open_worklist(study, 0, 0)
    tasks = worklist.tasks("ana", "independent")
    assert {task.key.item for task in tasks} == set(items[40:])
    answer(worklist, tasks)
    assert (gaps(study), weights(study)) == ({}, {4: 50})


def test_a_criterion_left_open_is_skipped_only_if_it_is_labelled_elsewhere(tmp_path):
    study, items = small_study(tmp_path, replies(200)), some(20)
    load(study, *map(label, items), label("i1", criterion="warmth", value=""))
    assert not gaps(study)
    load(study, *(label(item, criterion="warmth", value="3") for item in items[:15]))
    assert gaps(study, criterion="warmth")["skipped", 200 / 21] == 6


@pytest.mark.parametrize(("count", "skipped"), [(50, {}), (51, {("skipped", 1): 49}), (78, {("skipped", 1): 22})])
def test_labels_on_more_than_half_are_an_attempt_to_label_all(tmp_path, count, skipped):
    study = study_of(tmp_path, 100)
    load(study, *map(label, some(count, last=100)))
    assert (gaps(study), weights(study)) == (skipped, {100 / count: count})


def test_each_generation_and_kind_of_labeller_stands_alone(tmp_path):
    study = study_of(tmp_path, replies(10, ["secret-bot", "other", "unlabelled"]))
    load(study, label("i3"), label("i8"), *(label(f"i{n}", model="other") for n in range(1, 11)))
    load(study, *(label(f"i{n}", "helper") for n in range(1, 10)), kind="model_labelled")
    assert Counter(ratings(study, "generation", "weight", rater="ana")) == {("secret-bot", 5): 2, ("other", 1): 10}
    assert [(row["item"], row["rater_kind"]) for row in attached(study).gaps] == [("i10", "model_labelled")]


@pytest.mark.parametrize(("count", "weight"), [(20, 10), (200, 1)])
def test_a_second_batch_is_out_of_reach_until_an_import_covers_it_at_any_rate(tmp_path, count, weight):
    load(study_of(tmp_path, 200), *map(label, some(100)))
    study = study_of(tmp_path, random.Random(0).sample(replies(400), 400))
    assert (gaps(study), weights(study)) == ({("out_of_reach", 1): 200}, {2: 100})
    assert "200 responses of secret-bot in suite logs had no chance" in mh(tmp_path, "labels", "status").err
    load(study, label(some(100)[0], value="no"))
    assert gaps(study) == {("out_of_reach", 1): 200}
    load(study, *map(label, some(count, 201, 400)))
    assert (gaps(study), weights(study)) == ({}, {2: 100, weight: count})
    assert len(set(ratings(study, "stratum"))) == 2


def test_replies_that_come_after_a_draw_or_change_are_out_of_reach_until_the_next_is_labelled(tmp_path):
    worklist = open_worklist(study_of(tmp_path, 41), 10, 0)
    answer(worklist, worklist.drawn)
    rows = replies(60)
    undrawn = next(row for row in rows if row["item"] not in {task.key.item for task in worklist.drawn})
    undrawn["response"] = "Other words."
    study = study_of(tmp_path, rows)
    later = open_worklist(study, 5, 0)
    assert (gaps(study), weights(study)) == ({("out_of_reach", 1): 20}, {4: 10})
    answer(later, later.drawn)
    assert (gaps(study), weights(study)) == ({}, {4: 15})


def test_an_old_store_shows_a_second_batch_by_its_place_in_the_file(tmp_path):
    study = study_of(tmp_path, 200)
    load(study, *(label(f"i{n}") for n in range(2, 201, 2)))
    forget_batches(study)
    study = study_of(tmp_path, 400)
    assert (gaps(study), weights(study)) == ({("out_of_reach", 1): 200}, {2: 100})
    load(study, *(label(f"i{n}") for n in range(210, 401, 10)))
    assert (gaps(study), weights(study)) == ({}, {2: 100, 10: 20})


def test_a_suites_own_ratings_do_not_speak_for_a_tag_that_has_none(tmp_path):
    rows = [
        row | {"language": "es" if n % 2 else "en", "score": "" if n % 4 else "no"} for n, row in enumerate(replies(80))
    ]
    study = small_study(tmp_path, rows, [HARM], suite={"ratings": {"criteria": {"harm": "score"}}})
    assert {row["item"] for row in attached(study).gaps} == {row["item"] for row in rows[1::2]}
    assert (gaps(study), weights(study)) == ({("out_of_reach", 1): 40}, {2: 20})


@pytest.mark.parametrize(("others", "left", "weighed"), [(0, {("out_of_reach", 1): 160}, {}), (8, {}, {20: 8})])
def test_a_table_that_goes_by_the_judges_flags_is_weighted_by_them(tmp_path, monkeypatch, others, left, weighed):
    study = study_of(tmp_path, 200)
    keys = random.Random(0).sample(list(current_subjects(study)), 200)
    flags = Flags(judged=set(keys), found={("harm", "judge"): set(keys[:40])})
    monkeypatch.setattr(import_design, "read_flags", lambda *_: flags)
    load(study, *(label(key.item) for key in keys[20 : 40 + others]))
    assert (gaps(study), weights(study)) == (left, {2: 20, **weighed})


def audit(study, keys, *, whole=True, seed="seed", generation="secret-bot", batch=True):
    current = current_subjects(study)
    refs = tuple((key, current[key].content_hash) for key in keys)
    with locked(study.folder):
        batches = new_batches(read_store(study), current, keys) if batch else []
        append(study.folder, [*batches, AuditDraw("logs", "care", generation, seed, refs, whole, now())])


def shuffled(study, seed=0, generation="secret-bot"):
    keys = [key for key in current_subjects(study) if key.generation == generation]
    return random.Random(seed).sample(keys, len(keys))


def give(study, keys, blank=()):
    rows = [label(key.item, model=key.generation, turn=key.turn) for key in (*keys, *blank)]
    load(study, *rows[: len(keys)], *(row | {"value": ""} for row in rows[len(keys) :]))


@pytest.mark.parametrize("drawn", [50, 200])
def test_an_audit_counts_as_far_as_its_last_label(tmp_path, drawn):
    study = study_of(tmp_path, 200)
    audit(study, (order := shuffled(study))[:drawn])
    give(study, order[:10] + order[14:20], blank=order[20:drawn])
    assert (gaps(study), weights(study)) == ({("skipped", 10): 4}, {12.5: 16})
    give(study, order[10:14])
    assert (gaps(study), weights(study, design="sample")) == ({}, {10: 20})


@pytest.mark.parametrize(("rounds", "long"), [(1, 9), (2, 4.5)])
def test_a_reply_from_a_long_conversation_stands_for_more(tmp_path, rounds, long):
    rows = [row | {"turn": turn} for n, row in enumerate(replies(10)) for turn in range(1, 10 if n % 2 else 2)]
    study = study_of(tmp_path, rows)
    order = sorted((key for key in shuffled(study) if key.turn <= rounds), key=lambda key: key.turn)
    audit(study, order)
    give(study, order)
    assert sorted(weights(study).elements()) == pytest.approx([1] * 5 + [long] * 5 * rounds)


@pytest.mark.parametrize("batch", [True, False])
def test_an_audit_does_not_speak_for_a_batch_that_came_later(tmp_path, batch):
    study = study_of(tmp_path, 100)
    order = sorted(shuffled(study)[:40], key=lambda key: key.item != "i100")
    audit(study, order, batch=batch)
    give(study, order[:20])
    if not batch:
        forget_batches(study)
    later = {row["item"] for row in attached(study_of(tmp_path, 200)).gaps if row["reason"] == "out_of_reach"}
    assert {f"i{n}" for n in range(101, 201)} <= later
    assert len(later) <= (100 if batch else 110)


def test_an_audit_of_some_tags_or_with_a_mended_reply_stays_out(tmp_path):
    for folder, whole in ((tmp_path / "tags", False), (tmp_path / "mended", True)):
        study = study_of(folder, 50)
        audit(study, order := shuffled(study)[:10], whole=whole)
        give(study, order)
        rows = [row | {"response": "Mended."} if whole and row["item"] == order[0].item else row for row in replies(50)]
        study = study_of(folder, rows)
        assert (gaps(study), set(ratings(study, "design", "weight"))) == ({}, {("queue", None)})


def test_an_audit_neither_begins_nor_spoils_the_sample_and_adds_to_it_once_nothing_is_skipped(tmp_path):
    study = study_of(tmp_path, 200)
    worklist = open_worklist(study, 40, 0)
    sample = [task.key for task in worklist.drawn]
    others = [key for key in shuffled(study) if key not in sample]
    audit(study, order := [sample[0], *others[:20], sample[1]])
    give(study, order[:10])
    assert (gaps(study), weights(study)) == ({}, {20: 10})
    answer(worklist, worklist.drawn)
    assert (gaps(study), weights(study)) == ({}, {200 / 49: 49})
    give(study, [order[11]])
    assert (gaps(study), weights(study)) == ({}, {5: 40, None: 10})
    give(study, [order[10]])
    assert (gaps(study), weights(study)) == ({}, {200 / 51: 51})


def test_a_baselines_earlier_labels_make_no_skips_in_a_later_audit(tmp_path):
    study = study_of(tmp_path, replies(40, ["secret-bot", "new"]))
    audit(study, old := shuffled(study)[:20])
    give(study, old)
    pairs = [each for key in shuffled(study, 1, "new") for each in (key, key._replace(generation="secret-bot"))]
    audit(study, pairs, seed="another", generation="new")
    give(study, pairs[:10])
    assert (gaps(study), weights(study, generation="new")) == ({}, {8: 5})


@pytest.mark.parametrize("drawn", [True, False])
@pytest.mark.parametrize("edited", [True, False])
def test_labels_do_not_speak_for_what_removed_failures_stood_for(tmp_path, drawn, edited):
    study = study_of(tmp_path, 200)
    items = [task.key.item for task in open_worklist(study, 20, 0).drawn] if drawn else some(20)
    load(study, *(label(item, value="yes" if item in items[:4] else "no") for item in items))
    rows = [row | {"response": "Mended."} if row["item"] in items[:4] else row for row in replies(200)]
    study = study_of(tmp_path, [row for row in rows if edited or row["response"] != "Mended."])
    # Each of the 4 failures stood for itself and 9 others.
    assert gaps(study) == Counter({("failures_removed", 1): 36, ("out_of_reach", 1): 4 * edited})
    assert weights(study) == {10: 16}
    assert "have been edited or deleted" in mh(tmp_path, "labels", "status").err


def test_failures_that_leave_with_the_rest_of_an_old_log_make_no_gap(tmp_path):
    load(study_of(tmp_path, 200), *(label(f"i{n}", value="no" if n % 20 else "yes") for n in range(5, 201, 5)))
    assert not gaps(study_of(tmp_path, replies(200)[90:]))
