"""Runs the analyses of results on a test warehouse, with the judges' findings given."""

from mh_pipeline.analysis.results.steps import ANALYSES

STEPS = {step.name: step for step in ANALYSES}


def warehouse_data(house, findings=None):
    """`findings` gives a rater's finding on every criterion."""
    data = house.data()
    data.connection.execute(
        "create table judge_cards (suite text, rubric text, criterion text, rater text, finding text)"
    )
    data.connection.execute("create table judge_card_slices as select *, '' as tag, '' as value from judge_cards")
    for rater, finding in (findings or {}).items():
        sql = "insert into judge_cards select distinct suite, rubric, criterion, rater, ? from ratings where rater = ?"
        data.connection.execute(sql, [finding, rater])
    return data


def results(house, findings=None):
    return house.run(ANALYSES, warehouse_data(house, findings))


def scored(house, findings=None):
    return house.run([STEPS["score_generations"]], warehouse_data(house, findings))


def compared(house):
    return house.run([STEPS["compare_generations"]], warehouse_data(house))
