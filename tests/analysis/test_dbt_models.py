"""What dbt's models leave out."""

from tests.support.warehouse import Warehouse, yes_no_rubric


def rows(house, sql):
    return house.data().connection.execute(sql).fetchall()


def adjudicated():
    house = Warehouse(yes_no_rubric("harm"))
    house.rate("judge", "y").rate("ana", "y", kind="human").rate("ben", "n", kind="human", round="adjudication")
    return house


def test_calibration_items_and_faulty_sessions_are_not_scored():
    house = Warehouse(yes_no_rubric("harm"))
    house.respond("example", split="calibration")
    for session, ending in enumerate(("simulator_fault", "max_turns"), 1):
        house.rows["sessions"].append(house.respond("patient", session=session) | {"ending": ending})
    assert rows(house, "select item, session from scored_responses") == [("patient", 2)]


def test_an_adjudication_is_no_rating_owed():
    assert rows(adjudicated(), "select rater from coverage") == [("ana",), ("judge",)]


def test_pairs_hold_no_adjudication_no_unscored_response_and_no_rater_twice():
    house = adjudicated()
    for rater in ("judge", "other"):
        house.rate(rater, "y", item="example", split="calibration")
    pairs = rows(house, "select rater, reference from rating_pairs order by all")
    assert pairs == [("ana", "judge"), ("judge", "ana")]


def test_a_bill_with_an_unpriced_call_has_no_total():
    house = Warehouse(yes_no_rubric("harm"))
    house.rows["calls"] += [{"endpoint": "e", "model": "m", "cost_usd": cost} for cost in (0.5, None)]
    assert rows(house, "select cost_usd, priced_usd, unpriced_calls from spend") == [(None, 0.5, 1)]
