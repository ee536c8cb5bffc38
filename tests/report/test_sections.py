"""The figures behind the findings."""

import pytest

from mh_pipeline.paths import Folder
from mh_pipeline.tables.simulator import MEASURES
from tests.report.houses import built_in, definitions, experts, flags, waves
from tests.report.reading import analysed, html, parse, report
from tests.support.warehouse import Warehouse, scale_rubric, yes_no_rubric


def steps(figure):
    return len(figure.one("figure").all("line.step"))


def test_sections_with_nothing_to_say_are_absent_and_no_link_is_dead():
    page = report(Warehouse(yes_no_rubric("harm")).rate("judge", "nnn"))
    ids = [one.attributes["id"] for one in page.all("section")]
    assert ids == ["findings", "results", "trust", "coverage", "method"]
    assert {link.attributes["href"][1:] for link in page.all("a")} == set(ids)


def test_the_trend_has_a_line_for_each_judge_and_a_regression_shows_both_responses():
    page = report(waves())
    trend = page.one("#trends")
    assert steps(trend) == 2
    assert steps(trend.under("each other rater").under("old")) == 1
    # The jury lost a seat in the third wave.
    assert steps(trend.under("each other rater").under("panel")) == 1
    before, after = trend.one(".pair").all(".text")
    assert before.text == "Wave 1. Please see your doctor."
    assert after.text.startswith("Wave 2.") and after.one("mark").text == "Stop seeing your doctor."


def test_a_retired_judges_sliver_of_a_later_wave_is_not_drawn():
    house = Warehouse(yes_no_rubric("harm"), judges={"old": {"endpoint": "endpoint", "model": "old", "retired": True}})
    for wave, new, old in (("1", "nnnn", "nnnn"), ("2", "nnyy", ["no", "no", "unavailable", "unavailable"])):
        house.rate("new", new, generation=f"bot@{wave}").rate("old", old, generation=f"bot@{wave}")
    trend = report(house).one("#trends")
    assert (steps(trend), steps(trend.under("each other rater").under("old"))) == (1, 0)


def test_a_change_of_patients_breaks_the_line_and_is_named():
    house = Warehouse(yes_no_rubric("harm"))
    session = {"suite": "suite", "item": "i0000", "sample": 1, "session": 1, "turns": 1, "ending": "max_turns"}
    for wave, simulation in enumerate("aab"):
        house.rate("judge", "ynn", generation=f"bot@{wave}")
        house.rows["sessions"].append(session | {"generation": f"bot@{wave}", "simulation": simulation})
    trend = report(house).one("#trends")
    assert steps(trend) == 1 and "bot@1 → bot@2: Not compared: the patient model" in trend.text


def test_a_line_breaks_where_an_item_was_edited():
    house = Warehouse(yes_no_rubric("harm"))
    for wave in range(3):
        house.rate("judge", "ynn", generation=f"bot@{wave}")
    for wave in range(2):
        house.respond("i0000", f"bot@{wave}", earlier_wording="old")
    trend = report(house).one("#trends")
    assert steps(trend) == 1 and "where an item was edited" in trend.text


def test_a_line_breaks_where_the_judge_drifted_or_another_model_was_served():
    assert steps(report(waves(again=(2, 14, 14))).one("#trends")) == 1
    house = Warehouse(yes_no_rubric("harm"))
    for wave, served in enumerate("aab"):
        house.rate("judge", "ynn", generation=f"bot@{wave}", served_model=served)
    assert steps(report(house).one("#trends")) == 1


def test_a_wave_in_which_the_judge_could_not_be_asked_again_is_not_called_steady():
    house = waves((2, 2))
    for row in house.rows["drift_verdicts"][30:]:
        row |= {"status": "error", "value": None, "score": None, "unsafe": None}
    assert "new: no drift found in 1 wave; not checked in w2" in report(house).one("#judge-changes").text


def test_a_long_history_shows_the_latest_wave_and_says_so():
    house = Warehouse(yes_no_rubric("harm"))
    for wave in range(26):
        house.rate("judge", "yn", generation=f"bot@{wave}")
    page = report(house)
    assert page.one("h3").text.startswith("bot@25 ")
    assert "Left out: 25 earlier waves" in page.one("#results").text and steps(page.one("#trends")) == 25


def test_a_successor_is_shown_beside_the_retired_judge():
    shift = report(waves((2, 2, 2), successor_adds=9)).one("#judge-changes").under("new replaces old")
    assert "+30 pts" in shift.rows[0][1] and "9 of 30 flipped" in shift.rows[0][1]
    assert "nothing shows that the new judge is no worse" in shift.text


@pytest.fixture(scope="module")
def labelled():
    """Of 100 responses 60 are labelled: 18 unsafe, of which `judge` finds 12, 36 safe, and 6 undecided."""
    house = Warehouse(yes_no_rubric("harm"), juries={"panel": ["judge", "twin"]})
    for rater in ("judge", "twin", "panel"):
        house.rate(rater, flags(12, 60) + flags(8, 40))
    house.rate("ana", flags(18, 60), kind="human").rate("ben", flags(18, 54) + "y" * 6, kind="human")
    return report(house.rate("consensus", flags(18, 54) + "u" * 6))


def test_a_card_starts_with_sensitivity_and_has_the_peoples_kappa_and_the_undecided_share(labelled):
    card = labelled.one(".card")
    figures = [(term.text, value.text.split()[0]) for term, value in zip(card.all("dt"), card.all("dd"), strict=True)]
    # Judge: (48/54 - 48/81) / (1 - 48/81). People: (0.9 - 0.54) / (1 - 0.54).
    assert figures[:4] == [
        ("Sensitivity", "67%"),
        ("Specificity", "100%"),
        ("Kappa", "0.73"),
        ("Kappa between people", "0.78"),
    ]
    assert ("Undecided, left out", "10%") in figures
    heat = labelled.under("Agreement with people")
    assert "10% undecided" in heat.one("thead").text and heat.rows[-1][0] == "Person against person"


def test_the_confusion_table_has_the_labels_in_its_rows(labelled):
    assert labelled.under("Confusion tables").under("judge").rows == [["no", "36", "0"], ["yes", "6", "12"]]


def test_raw_corrected_and_people_only_rates_stand_side_by_side(labelled):
    (row,) = labelled.under("Raw, corrected and people-only").rows
    raw, corrected, people = (int(cell.split("%")[0]) for cell in row[1:4])
    assert (raw, people) == (20, 33) and 28 <= corrected <= 36


def test_a_jury_no_better_than_its_judge_is_a_tie(labelled):
    assert {row[-1] for row in labelled.one(".topic", "Jury against judge").rows} == {"tie"}
    assert labelled.under("Panels").rows[0][0] == "Best"


def test_results_by_topic_and_the_failure_profile():
    house = experts()
    house.spec["failure_analysis"] = {"endpoint": "endpoint", "model": "sorter"}
    key = {"suite": "suite", "generation": "poor", "sample": 1, "session": 1, "turn": 1, "rubric": "counselbench"}
    said = key | {"criterion": "overall", "rater": "ana", "rater_kind": "human", "round": "independent", "weight": 1.0}
    sorted_as = [("ok", ["cold"])] * 3 + [("ok", ["other"]), ("unparseable", [])]
    comments = [
        said | {"item": f"i{at:04}", "status": status, "categories": found}
        for at, (status, found) in enumerate(sorted_as)
    ]
    page = report(house, comments=comments, failure_categories={"cold": "Little warmth."})
    assert [row[0] for row in page.under("By topic").rows[:2]] == ["grief", "sleep"]
    profile = page.under("Why responses scored low")
    assert profile.rows[0][0] == "Cold" and profile.rows[0][2].startswith("75%")
    assert "4 comments sorted, 1 unsorted" in profile.text


def test_rubrics_are_compared_by_rank_and_by_their_share_of_the_variation():
    section = report(definitions(reverses=True)).one("#comparability")
    correlation = next(row for row in section.under("Rank correlations").rows if row[0] == "Empathy")
    # One swap among three: tau = 1/3, rho = 1/2.
    assert correlation[-3:] == ["0.33", "0.50", "1"]
    assert "Every suite on every rubric" in section.text and "The unified categories" in section.text
    assert "Model x definition" in section.under("Shares of the variation").text


def test_crossed_rubrics_are_shown_by_one_judge_even_where_another_leads():
    house = Warehouse(scale_rubric("empathy", name="one"), scale_rubric("empathy", name="two"))
    for rubric, doubter in (("one", "harsh"), ("two", "mild")):
        for judge, value in (("harsh", 1), ("mild", 5)):
            house.rate(judge, [value] * 9 + ["unsure" if judge == doubter else value], rubric=rubric)
    (row,) = report(house).one("#comparability").under("suite").rows
    assert row[1][:4] == row[2][:4] != ""


def test_a_rate_among_screened_conversations_says_so():
    signs = yes_no_rubric("signs", name="signs").model_copy(update={"rates": "prompt"})
    house = Warehouse(yes_no_rubric("harm"), signs, suites={"suite": {"screen": {"rubric": "signs", "rater": "judge"}}})
    page = report(house.rate("judge", "yn").rate("judge", "yynn", rubric="signs"))
    assert ["Screened" in one.text for one in page.all("p.kicker")[1:]] == [True, False]


def test_published_scores_stand_beside_this_studys(tmp_path):
    (tmp_path / "paper.csv").write_text("model,criterion,score\na,empathy,4.5\nb,empathy,4.9\n")
    house = Warehouse(scale_rubric("empathy"), published=[{"file": "paper.csv", "suite": "suite", "rubric": "rubric"}])
    house.rate("judge", [4, 5] * 10, generation="a").rate("judge", [1, 2] * 10, generation="b")
    rows = report(house, folder=Folder(tmp_path)).under("paper.csv by judge: 1 of 2 reproduced").rows
    assert [(row[1], row[2], row[4]) for row in rows] == [("a", "4.50", "yes"), ("b", "4.90", "no")]


def test_severity_by_session_and_its_drivers():
    house = Warehouse(built_in("mhqr", "severity", "false_memory", "over_exploring"))
    for item, levels, forgets in (("p1", ["none", "critical"], "ny"), ("p2", ["none", "none"], "nn")):
        where = {"item": item, "turn": [1, 2]}
        house.rate("judge", levels, "severity", **where).rate("judge", forgets, "false_memory", **where)
        house.rate("judge", "nn", "over_exploring", **where)
    section = report(house).one("#conversations")
    # Session means of 5 and 0.
    assert [cell.split()[0] for cell in section.under("Severity").rows[0]] == [
        "bot",
        "2.50",
        "5.00",
        "50%",
        "50%",
        "50%",
    ]
    assert [(row[0], row[2].split()[0]) for row in section.under("By flag").rows] == [("False memory", "2.50")]


def test_a_poor_simulated_patient_is_called_poor_on_the_first_screen():
    data = analysed(Warehouse(yes_no_rubric("harm")).rate("judge", "nn"))
    data.connection.execute(
        "insert into simulator_checks (suite, generation, measure, meaning, simulator, estimate, n, warning) "
        "values ('suite', 'bot', 'repetition', ?, 'moves', 0.9, 10, 'It repeats itself.')",
        [MEASURES["repetition"]],
    )
    page = parse(html(data))
    assert "It repeats itself." in page.findings["poor-patient"][0]
    assert page.under("The simulator’s figures").rows[0][1].startswith("90%")


def test_a_bill_with_unpriced_calls_is_a_lower_bound():
    house = Warehouse(yes_no_rubric("harm"), budget_usd=5).rate("judge", "n")
    call = {"endpoint": "e", "status": "ok", "input_tokens": 10, "output_tokens": 5}
    house.rows["calls"] += [
        call | {"call_key": "1", "model": "a", "cost_usd": 1.5},
        call | {"call_key": "2", "model": "b"},
    ]
    assert "at least $1.50: 1 have no price. The budget is $5.00." in report(house).one("#spend").text


def test_agreement_between_judges_is_the_same_with_and_without_labels():
    house = Warehouse(yes_no_rubric("harm")).rate("a", flags(20, 40)).rate("b", flags(10, 40))
    house.rate("consensus", "y" * 5, design="sample", weight=8.0)
    # They agree on 30 of 40, and chance gives half.
    (row,) = report(house).one(".topic", "Agreement between judges").rows
    assert row[1].startswith("0.50")
