from datetime import UTC, datetime

import pytest

from mh_pipeline.errors import InputError
from mh_pipeline.llm.log import Wave
from mh_pipeline.plan.generations import generations
from mh_pipeline.plan.parts import Part
from mh_pipeline.plan.waves import due_waves
from mh_pipeline.study.load import load_study
from tests.support import clinic

NEW_YEAR = datetime(2027, 1, 1, tzinfo=UTC)


@pytest.fixture
def study(tmp_path, fake):
    periods = ("monthly", "weekly", "daily", "manual")
    clinic.write_study(tmp_path, fake, models={"pinned": {}, **{period: {"resample": period} for period in periods}})
    return load_study(tmp_path)


def labels(waves):
    return {wave.alias: wave.label for wave in waves}


def opened(study, label, when):
    return [Wave(alias, label, when, model) for alias, model in study.spec.models.items() if model.resample]


def test_each_period_names_its_wave(study):
    due = labels(due_waves(study, [], "due", now=NEW_YEAR))
    assert due == {"monthly": "2027-01", "weekly": "2026-W53", "daily": "2027-01-01", "manual": "first"}


def test_a_wave_named_by_hand_stands_for_its_period(study):
    waves = opened(study, "v2", "2026-12-31T10:00:00+00:00")
    assert labels(due_waves(study, waves, "due", now=NEW_YEAR)) == {"monthly": "2027-01", "daily": "2027-01-01"}


def test_keeping_the_wave_opens_only_a_first_one(study):
    waves = opened(study, "v2", "2025-01-01T10:00:00+00:00")[1:]
    assert labels(due_waves(study, waves, "first", now=NEW_YEAR)) == {"monthly": "2027-01"}
    assert due_waves(study, [], "none") == []


def test_only_the_latest_wave_is_still_asked(study):
    waves = [*opened(study, "v1", "2026-01-01T00:00:00+00:00"), *opened(study, "v2", "2026-02-01T00:00:00+00:00")]
    found = generations(study, waves)
    assert [found[name].closed for name in ("pinned", "daily@v1", "daily@v2")] == [False, True, False]


@pytest.mark.parametrize("label", ["", "a|b", "a,b", "a...b", " v1", "[1]"])
def test_a_label_that_would_break_a_partition_is_refused(study, label):
    with pytest.raises(InputError, match="--wave"):
        due_waves(study, [], "due", label)


def test_any_name_gets_a_file_of_its_own_inside_build(study):
    names = ["org/model", "org:model", "ORG/model", "../../x", "模型", "型模"]
    paths = [Part("responses", name).path(study.folder) for name in names]
    assert len({str(path).lower() for path in paths}) == len(names)
    assert {path.resolve().parent for path in paths} == {study.folder.build / "responses"}
