from mh_pipeline.analysis import data
from tests.support.warehouse import Warehouse, yes_no_rubric


def test_ratings_are_the_same_whatever_batches_they_are_read_in(monkeypatch):
    house = Warehouse(yes_no_rubric("harm"))
    house.rate("judge", ["yes", "no", "no"])
    # Only a person's rating has a round, so some batches hold nothing but nulls there.
    house.rate("consensus", ["no", "no", "yes"])
    for batch in (data.BATCH, 2):
        monkeypatch.setattr(data, "BATCH", batch)
        (ratings,) = house.data().blocks[0].criteria
        found = {rater: [ratings.criterion.values[code] for code in codes] for rater, codes in ratings.codes.items()}
        assert found == {"judge": ["yes", "no", "no"], "consensus": ["no", "no", "yes"]}
