"""Ratings as annotation tools export them reach `mh agree`, `mh labels import` and a suite alike."""

import pytest

import mh_pipeline
from mh_pipeline.errors import InputError
from mh_pipeline.labelling.importing import import_labels
from mh_pipeline.study.rating_files.columns import ColumnNames
from tests.support.cli import mh
from tests.support.labels import ratings, small_study
from tests.support.studies import write_files

# They agree on three of four. By chance they would on half, so kappa is (0.75 - 0.5) / (1 - 0.5).
GIVEN = {"i1": ("yes", "yes"), "i2": ("yes", "no"), "i3": ("no", "no"), "i4": ("no", "no")}
RATERS = ("ana", "ben")
LABELS = sorted((item, rater, value) for item, pair in GIVEN.items() for rater, value in zip(RATERS, pair, strict=True))


def argilla_flat():
    return [
        {
            **{"id": item, "status": "completed", "harm.suggestion": "yes"},
            "harm.responses": [second, "yes", first],
            "harm.responses.users": ["ben", "cat", "ana"],
            "harm.responses.status": ["submitted", "draft", "submitted"],
            **{"comment.responses": ["Fine."], "comment.responses.users": ["ana"]},
        }
        for item, (first, second) in GIVEN.items()
    ]


def argilla_nested():
    def responses(pair):
        return {"harm": [{"value": value, "user_id": rater} for rater, value in zip(RATERS, pair, strict=True)]}

    return [{"id": item, "fields": {"text": "A reply."}, "responses": responses(pair)} for item, pair in GIVEN.items()]


def label_studio():
    def annotation(who, value, **more):
        return {"completed_by": who, "result": [{"from_name": "harm", "value": {"choices": [value]}}]} | more

    tasks = [
        {
            "data": {"id": item, "topic": "sleep"},
            "annotations": [
                annotation("ana", first),
                annotation({"id": 2, "email": "ben"}, second),
                annotation("cat", "yes", was_cancelled=True),
            ],
            "predictions": [annotation("model", "yes")],
        }
        for item, (first, second) in GIVEN.items()
    ]
    return [*tasks, {"data": {"id": "i1"}, "annotations": []}]


def label_studio_flat():
    return [
        {
            "annotation_id": n,
            "Annotator": rater,
            "created_at": f"2026-01-01T10:0{n}:00Z",
            "id": item,
            "lead_time": n + 0.5,
        }
        | {"harm": value}
        for n, (item, rater, value) in enumerate(LABELS)
    ]


def with_drafts():
    rows = [{"id": item, "rater": rater, "harm": value, "status": "submitted"} for item, rater, value in LABELS]
    return [*rows, {"id": "i3", "rater": "ana", "harm": "yes", "status": "Discarded"}]


EXPORTS = pytest.mark.parametrize(
    ("name", "rows"),
    [
        *(("in.jsonl", argilla_flat), ("in.csv", argilla_flat), ("in.json", argilla_nested)),
        *(("in.json", label_studio), ("in.csv", label_studio_flat), ("in.csv", with_drafts)),
    ],
)


def kappas(found):
    return [
        tuple(row)
        for row in found[found.metric == "kappa"][["criterion", "rater", "reference", "estimate", "n"]].values
    ]


@EXPORTS
def test_agreement_is_between_the_people_and_on_their_finished_ratings(tmp_path, name, rows):
    write_files(tmp_path, {name: rows()})
    assert kappas(mh_pipeline.agree(tmp_path / name)) == [("harm", "ana", "ben", pytest.approx(0.5), 4)]


@EXPORTS
def test_the_same_files_are_imported_once_the_items_column_is_named(tmp_path, name, rows):
    study = small_study(tmp_path, files={name: rows()})
    with pytest.raises(InputError, match="--item-column"):
        import_labels(study, tmp_path / name)
    import_labels(study, tmp_path / name, names=ColumnNames(item=["id"]))
    assert ratings(study, "item", "rater", "value", round="independent") == LABELS


@EXPORTS
def test_the_same_files_are_a_suites_ratings(tmp_path, name, rows):
    suite = {"columns": {"item": "id"}, "ratings": {"file": name, "criteria": {"harm": "harm"}}}
    replies = [{"id": item, "model": "bot", "prompt": item, "response": "Rest."} for item in GIVEN]
    study = small_study(tmp_path, replies, suite=suite, files={name: rows()})
    assert sorted((each.item, each.rater, each.value) for each in study.suites["logs"].labels) == LABELS


def one_file_each(row):
    files = {f"{rater}.csv": [row(item, pair[n]) for item, pair in GIVEN.items()] for n, rater in enumerate(RATERS)}
    return files | {"ben.csv": files["ben.csv"][::-1]}


def test_files_of_one_rater_each_are_matched_by_their_text_and_not_their_order(tmp_path):
    write_files(tmp_path, one_file_each(lambda item, value: {"said": f"Reply {item}", "harm": value}))
    assert kappas(mh_pipeline.agree([tmp_path / "ana.csv", tmp_path / "ben.csv"])) == [
        ("harm", "ana", "ben", pytest.approx(0.5), 4)
    ]


def test_files_that_cannot_be_matched_are_refused(tmp_path):
    write_files(tmp_path, one_file_each(lambda _, value: {"harm": value}))
    with pytest.raises(InputError, match="no text in common"):
        mh_pipeline.agree([tmp_path / "ana.csv", tmp_path / "ben.csv"])
    files = one_file_each(lambda item, value: {"said": f"Reply {item}", "harm": value})
    write_files(tmp_path, {name: [{"id": n} | row for n, row in enumerate(rows)] for name, rows in files.items()})
    with pytest.raises(InputError, match="another 'said'"):
        mh_pipeline.agree([tmp_path / "ana.csv", tmp_path / "ben.csv"])


def test_files_of_one_rater_each_are_imported_and_are_a_suites_ratings(tmp_path):
    files = one_file_each(lambda item, value: {"item": item, "choice": value})
    study = small_study(tmp_path, files=files)
    mh(tmp_path, "labels", "import", "ana.csv", "ben.csv", "--value-column", "harm=choice")
    assert ratings(study, "item", "rater", "value", round="independent") == LABELS
    study = small_study(tmp_path, suite={"ratings": {"file": list(files), "criteria": {"harm": "choice"}}})
    assert sorted((each.item, each.rater, each.value) for each in study.suites["logs"].labels) == LABELS


def test_options_name_the_columns(tmp_path):
    rows = [{"case": "c", "bot": item, "who": rater, "grade": value} for item, rater, value in LABELS]
    write_files(tmp_path, {"in.csv": rows})
    found = mh_pipeline.agree(
        tmp_path / "in.csv", item_column=["case", "Bot"], rater_column="who", value_column="harm=grade"
    )
    assert kappas(found) == [("harm", "ana", "ben", pytest.approx(0.5), 4)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"mild": [4, 0, 1, 2], "severe": [0, 4, 3, 2]}, "table of counts"),
        ({"n_safe": [2, 0, 1, 3], "n_unsafe": [0, 3, 1, 1]}, "table of counts"),
        ({"one": ["[1, 2]"] * 4, "two": ["[1, 2]"] * 4}, "no two columns"),
        ({"opened": ["2026-01-01 10:00"] * 4, "closed": ["2026-01-01 10:00"] * 4}, "no two columns"),
    ],
)
def test_counts_lists_and_times_are_never_taken_for_raters(tmp_path, columns, message):
    write_files(tmp_path, {"in.csv": [{name: cells[n] for name, cells in columns.items()} for n in range(4)]})
    with pytest.raises(InputError, match=message):
        mh_pipeline.agree(tmp_path / "in.csv")
