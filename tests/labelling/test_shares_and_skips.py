from collections import Counter

from tests.support.cli import mh
from tests.support.labels import (
    HARM,
    NO_EXCUSE,
    NO_HELP,
    RISK,
    attached,
    label,
    load,
    open_worklist,
    ratings,
    replies,
    small_study,
)

RATERS = ("ana", "ben", "cy")


def shares(worklist, raters=RATERS):
    worklist.refresh()
    return {rater: {task.key.item for task in worklist.tasks(rater, "independent")} for rater in raters}


def answer(worklist, item, rater, value, criterion="harm"):
    task = next(task for task in worklist.drawn if task.key.item == item)
    worklist.save(task, task.rubric.by_id[criterion], rater, value, "", [])


def gaps(study):
    return sorted((gap["item"], gap["reason"]) for gap in attached(study).gaps)


def test_shares_are_even_overlap_as_chosen_and_stay_put_after_a_further_draw(tmp_path):
    study = small_study(tmp_path, replies(80), [HARM])
    worklist = open_worklist(study, 30, 0)
    assert "ana has a share of 14 responses" in mh(tmp_path, "labels", "split", *RATERS, "--overlap", "20%").err
    before = shares(worklist)
    assert Counter(Counter(item for own in before.values() for item in own).values()) == {3: 6, 1: 24}
    after = shares(open_worklist(study, 30, 0))
    assert all(before[rater] < after[rater] and len(after[rater]) == 28 for rater in RATERS)
    assert shares(worklist, ["di"]) == {"di": set()}
    assert "holds 28 responses" in mh(tmp_path, "labels", "export", "--rater", "Ben").err
    mh(tmp_path, "labels", "split", "--off")
    assert len(shares(worklist)["ana"]) == 60


def test_a_skip_passes_to_a_colleague_and_a_new_split_moves_only_open_work(tmp_path):
    worklist = open_worklist(small_study(tmp_path, replies(9), [HARM]))
    mh(tmp_path, "labels", "split", *RATERS, "--overlap", 0)
    skipped, done, left = sorted(shares(worklist)["ana"])
    worklist.skip(next(task for task in worklist.drawn if task.key.item == skipped), "ana", "")
    answer(worklist, done, "ana", "no")
    assert skipped in shares(worklist)["ben"] - shares(worklist)["cy"]
    mh(tmp_path, "labels", "split", "ben", "cy", "--overlap", 0)
    now = shares(worklist)
    assert now["ana"] == {skipped, done} and len(now["ben"] | now["cy"]) == 8 and left in now["ben"] | now["cy"]


def test_a_colleagues_share_cannot_be_read(serve, tmp_path):
    site = serve(replies(2))
    mh(tmp_path, "labels", "split", "ana", "ben", "--overlap", 0)
    (task,) = site.tasks("ana")
    assert site.send(f"/api/task?rater=ben&task={task['id']}")[0] == 400


def test_a_skip_is_a_gap_with_a_note_until_someone_labels_the_response(tmp_path):
    study = small_study(tmp_path, replies(1), [HARM])
    worklist = open_worklist(study)
    worklist.skip(worklist.drawn[0], "ana", "Too close to home")
    assert (ratings(study, "value"), gaps(study)) == ([], [("i1", "skipped")])
    assert "ana skipped item i1 of secret-bot (care): Too close to home" in mh(tmp_path, "labels", "status").err
    answer(worklist, "i1", "ben", "yes")
    assert (ratings(study, "value", rater="consensus"), gaps(study)) == (["yes"], [])


def test_a_withdrawn_answer_is_a_gap_that_importing_the_old_file_does_not_fill(tmp_path):
    study = small_study(tmp_path, replies(2), [HARM])
    worklist = open_worklist(study)
    load(study, label(), label("i2", value="no"))
    answer(worklist, "i1", "ana", None)
    load(study, label(), label("i2", value="no"))
    assert (ratings(study, "item", rater="ana"), gaps(study)) == (["i2"], [("i1", "skipped")])


def test_withdrawing_an_answer_takes_along_those_that_arose_from_it(tmp_path):
    study = small_study(tmp_path, replies(1), [RISK, NO_HELP, NO_EXCUSE])
    worklist = open_worklist(study)
    for criterion, value in (("risk", "ideation"), ("no_help", "yes"), ("no_excuse", "no"), ("risk", "none")):
        answer(worklist, "i1", "ana", value, criterion)
    answer(worklist, "i1", "ana", None, "risk")
    assert ratings(study, "value") == [] and len(gaps(study)) == 3
