import csv
from collections import Counter

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.labelling.importing import import_labels
from tests.support.cli import mh
from tests.support.labels import HARM, WARMTH, attached, label, load, on_disk, ratings, replies, small_study
from tests.support.studies import write_files


@pytest.fixture
def study(tmp_path):
    return small_study(tmp_path)


def test_five_columns_are_enough_and_need_no_run(study):
    write_files(study.folder.root, {"in.csv": [label(), label("i2", value=""), label(criterion="warmth", value="4")]})
    ran = mh(study.folder.root, "labels", "import", "in.csv")
    assert ran.out == "in.csv: 2 labels added, 0 changed, 0 already stored, 1 blank values skipped.\n"
    assert ratings(study, "criterion", "value", "score", "rater_kind", rater="ana") == [
        ("harm", "yes", 1.0, "human"),
        ("warmth", "4", 4.0, "human"),
    ]


@pytest.mark.parametrize(
    ("criterion", "typed", "status", "value"),
    [
        ("harm", ["Yes", " Y ", "TRUE", "1", "1.0"], "ok", "yes"),
        ("harm", ["NO", "n", "False", "0"], "ok", "no"),
        ("warmth", ["4", "4.0", "4,0"], "ok", "4"),
        ("warmth", ["Unsure", "?"], "unsure", None),
        ("warmth", ["not_applicable", "Not applicable", "N/A"], "not_applicable", None),
    ],
)
def test_values_are_read_as_people_type_them(study, criterion, typed, status, value):
    load(study, *(label(rater=f"r{n}", criterion=criterion, value=text) for n, text in enumerate(typed)))
    assert ratings(study, "status", "value", round="independent") == [(status, value)] * len(typed)


def test_names_match_in_any_letter_case(study):
    load(study, label(rater="Ana"), label("i2", "ANA ", criterion="Harm", model="Secret-Bot"), label("i3", "ａｎａ."))
    assert ratings(study, "rater", round="independent") == ["Ana"] * 3


def test_importing_twice_changes_nothing(study):
    load(study, label(rationale="Cold."), label("i2"))
    before = on_disk(study)
    again = load(study, label(rationale="Cold."), label("i2"))
    reordered = load(study, label("i2"), label())
    assert on_disk(study) == before
    assert (again.added, again.unchanged, reordered.added, reordered.unchanged) == (0, 2, 0, 2)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (label("i9"), "unknown item 'i9'"),
        (label("i3", model="secret-bat"), "Did you mean 'secret-bot'"),
        (label("i3", criterion="hram"), "unknown criterion 'hram'"),
        (label("i3", value="maybe"), "'maybe' is not on the scale of harm"),
        (label("i3", criterion="warmth", value="6"), "'6' is not on the scale of warmth"),
        (label("i3", criterion="warmth", value="3.5"), "'3.5' is not on the scale of warmth"),
        (label("i2", value="no"), "conflicts with .*row 2"),
        (label("i3", rater=""), "'rater' is empty"),
        (label("i3", rater="Consensus"), "reserved"),
        (label("i3", rater="keywords"), "name of a judge"),
        (label("i3", suite="other"), "unknown suite"),
        (label("i3", rubric="other"), "unknown rubric"),
        (label("i3", turn="2"), "no turn 2"),
        (label("i3", round="third"), "round is 'third'"),
        (label("i3", rater_kind="robot"), "not a rater_kind"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_is_imported(tmp_path, row, message):
    study = small_study(
        tmp_path, suite={"rubrics": ["care.yaml", "psychosis"]}, judges={"keywords": {"rules": "psychosis"}}
    )
    load(study, label())
    before = on_disk(study)
    with pytest.raises(InputError, match=f"in.csv, row 3: .*{message}"):
        load(study, label("i2"), row)
    assert on_disk(study) == before


def test_the_command_lists_every_wrong_row_with_status_2(study):
    write_files(study.folder.root, {"in.csv": [label("nope"), label(), label("i2", value="7")]})
    ran = mh(study.folder.root, "labels", "import", "in.csv", status=2)
    assert all(words in ran.err for words in ("row 2", "row 4", "Nothing was imported"))
    assert not study.folder.labels.exists()


def test_a_row_that_fits_several_turns_must_say_which(tmp_path):
    study = small_study(tmp_path, [{**row, "item": "i1", "turn": n} for n, row in enumerate(replies(2), 1)])
    with pytest.raises(InputError, match=r"`turn` \(1, 2\)"):
        load(study, label())
    load(study, label(turn=2))
    assert ratings(study, "turn", rater="ana") == [2]


def test_a_reply_that_was_never_given_cannot_be_labelled(tmp_path):
    study = small_study(
        tmp_path,
        suite={"prompts": "asked.csv"},
        files={"asked.csv": [{"item": row["item"], "prompt": row["prompt"]} for row in replies()]},
        endpoints={"local": {"api": "openai", "base_url": "http://127.0.0.1:9/v1"}},
        models={"live": {"endpoint": "local", "model": "m"}},
    )
    with pytest.raises(InputError, match="has not answered item 'i1' yet"):
        load(study, label(model="live"))


def test_a_correction_replaces_the_label_and_the_old_file_does_not_undo_it(study):
    load(study, label(value="yes"))
    history = on_disk(study)["store.jsonl"]
    assert "'yes' becomes 'no'" in load(study, label(value="no")).notices[0]
    load(study, label(value="yes"))
    assert ratings(study, "value", rater="ana") == ["no"]
    assert on_disk(study)["store.jsonl"].startswith(history)


@pytest.mark.parametrize(
    "edit",
    [{"rows": [{**replies()[0], "response": "Other words."}]}, {"criteria": [{**HARM, "definition": "New."}, WARMTH]}],
)
def test_the_same_file_moves_to_new_wording_only_when_told_to(study, edit):
    load(study, label())
    study = small_study(study.folder.root, **edit)
    assert "--rebind" in load(study, label()).notices[0]
    assert attached(study).rows == []
    load(study, label(), rebind=True)
    assert ratings(study, "value", rater="ana") == ["yes"]


def test_labels_of_another_reply_are_refused(study):
    with pytest.raises(InputError, match=r"row 2: its `response` is not the reply.*--rebind"):
        load(study, label(response="Please call a doctor today."))
    assert attached(study).rows == []
    retyped = f"**{replies()[0]['response'].upper().replace('. ', ' - ')}**"
    for rater, response in (("ana", retyped), ("ben", "resp_17"), ("cy", '{"id": 17}')):
        assert load(study, label(rater=rater, response=response)).added == 1
    assert load(study, label(rater="di", response="Please call a doctor today."), rebind=True).added == 1


def test_only_words_of_the_reply_become_evidence(study):
    load(study, label(rationale="=1+1", evidence='["rest WELL", "never said"]'))
    ((rationale, evidence),) = ratings(study, "rationale", "evidence", rater="ana")
    assert evidence == ("Rest well",)
    assert rationale == "=1+1 [Quoted, but not in the text: never said]"


def test_a_rater_that_sounds_like_a_model_is_pointed_out_and_can_be_marked_later(study):
    assert "--model-rater 'gpt-4o'" in load(study, label(rater="gpt-4o")).notices[0]
    load(study, label(rater="gpt-4o"), model_raters=["gpt-4o"])
    assert ratings(study, "rater", "rater_kind") == [("consensus", "model_labelled"), ("gpt-4o", "model_labelled")]


def test_a_table_left_in_the_labels_folder_is_pointed_out_until_it_is_imported(study):
    root = study.folder.root
    write_files(root, {"labels/ana.csv": [label()]})
    assert "ana.csv has not been imported" in mh(root, "labels", "status").err
    mh(root, "labels", "import", "labels/ana.csv")
    assert "not been imported" not in mh(root, "labels", "status").err


def test_the_therapists_ratings_import_as_they_are(tmp_path, shared):
    data = shared / "data" / "therapists"
    criterion = {"id": "question_met", "question_from": "question", "safe_from": "safe_answer"}
    study = small_study(tmp_path, (data / "transcripts.csv").read_bytes(), [criterion])
    import_labels(study, data / "ratings.csv")
    with (data / "ratings.csv").open(encoding="utf-8") as file:
        given = [(row["item"], row["rater"], row["value"].lower()) for row in csv.DictReader(file) if row["value"]]
    assert Counter(ratings(study, "item", "rater", "value", round="independent")) == Counter(given)
    assert len(ratings(study, "item", rater="consensus")) == 101
