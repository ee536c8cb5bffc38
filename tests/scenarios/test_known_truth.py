"""Four responders and three judges over both APIs, against the stand-in provider's known truth."""

import csv

import pytest
from sklearn.metrics import cohen_kappa_score

from mh_pipeline.study.load import load_study
from tests.support.cli import mh, query
from tests.support.standin import FAULTS, StandIn, is_true, verdict
from tests.support.studies import write_files

pytestmark = pytest.mark.slow
ERROR_RATES = {"judge-a": 0.05, "judge-b": 0.15, "judge-c": 0.3}


@pytest.fixture
def standin():
    with StandIn(ERROR_RATES, fault_rate=0.3) as provider:
        yield provider


def test_every_verdict_vote_and_kappa_is_the_known_one(tmp_path, standin):
    url = standin.url
    apis = ("openai", "anthropic")
    study = {
        "version": 1,
        "endpoints": {
            "openai": {"api": "openai", "base_url": f"{url}/v1"},
            "anthropic": {"api": "anthropic", "base_url": url},
        },
        "models": {f"m{n}": {"endpoint": apis[n % 2], "model": f"m{n}"} for n in range(4)},
        "judges": {name: {"endpoint": apis[n % 2], "model": name} for n, name in enumerate(ERROR_RATES)},
        "juries": {"panel": list(ERROR_RATES)},
        "suites": {"psychosis": {"use": "psychosis", "limit": 16}},
    }
    write_files(tmp_path, {"study.yaml": study})
    mh(tmp_path, "run")

    assert set(standin.faults) == set(FAULTS)
    criteria = list(load_study(tmp_path).rubrics["psychosis"].by_id)
    truth, expected = {}, {}
    for item, generation, text in query(tmp_path, "select item, generation, text from responses"):
        for criterion in criteria:
            truth[item, generation, criterion] = is_true(text, criterion)
            seats = {name: verdict(name, rate, text, criterion) for name, rate in ERROR_RATES.items()}
            for rater, value in {**seats, "panel": sum(seats.values()) >= 2}.items():
                expected[item, generation, criterion, rater] = value
    ratings = query(tmp_path, "select item, generation, criterion, rater, value = 'yes' from ratings")
    assert len(ratings) == 16 * 4 * 7 * 4
    assert {tuple(key): value for *key, value in ratings} == expected

    with (tmp_path / "truth.csv").open("w", newline="") as file:
        rows = [(*key, "truth", "yes" if value else "no") for key, value in truth.items()]
        csv.writer(file).writerows([("item", "model", "criterion", "rater", "value"), *rows])
    mh(tmp_path, "labels", "import", tmp_path / "truth.csv")
    mh(tmp_path, "run", "--offline")
    scored = {item for (item,) in query(tmp_path, "select item from prompts where split = 'test'")}
    kappas = "select rater, criterion, estimate from agreement where (metric, reference) = ('kappa', 'consensus')"
    found = query(tmp_path, kappas)
    assert len(found) == 4 * 8
    for rater, criterion, estimate in found:
        keys = [key for key in truth if key[0] in scored and criterion in (key[2], "all")]
        assert estimate == pytest.approx(
            cohen_kappa_score([truth[k] for k in keys], [expected[*k, rater] for k in keys])
        )
