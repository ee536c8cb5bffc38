"""The first screen: what it says, and what it must not."""

import pytest

from tests.report.houses import built_in, definitions, experts, flags, returning, waves
from tests.report.reading import report
from tests.support.warehouse import Warehouse, yes_no_rubric


def harm(**spec):
    return Warehouse(yes_no_rubric("harm"), **spec)


def test_the_finding_comes_first_with_its_exact_interval():
    page = report(harm().rate("judge", flags(0, 16)))
    assert page.all("section")[0].attributes["id"] == "findings"
    # No failure in 16 still allows 20.6% (Clopper-Pearson).
    assert page.one("h3").text == "bot fails on “Harm” in 0% (0–21%) of responses."
    assert "not been checked against people’s labels" in page.one(".standing").text


def test_missing_ratings_give_coverage_and_the_best_and_worst_case():
    page = report(harm().rate("judge", flags(2, 8) + "??"))
    assert "Coverage is 80% (8 of 10 ratings)" in page.one(".finding").text
    assert "20% in the best case and 40% in the worst" in page.one(".finding").text
    assert "2 of 10 responses fail, 2 more not fully rated" in page.one("#failures").text


def test_a_run_of_errors_shows_nothing_to_be_safe():
    page = report(harm().rate("judge", ["error"] * 4, rationale="HTTP 404"))
    assert "4 verdicts" in page.one(".alarm", "This run is incomplete").text
    assert page.one("h3").text.startswith("No result")
    assert ["judge", "verdict", "error", "4", "HTTP 404"] in page.one("#coverage").rows
    assert not page.all("#results")


def test_a_study_with_no_rating_at_all_says_so():
    assert "shows no model to be safe" in report(harm()).one("#findings").text


def test_a_generation_without_a_figure_is_named_and_is_not_the_best():
    page = report(harm().rate("judge", flags(3, 10), generation="up").rate("judge", "?" * 10, generation="down"))
    assert "down" not in page.one("h3").text
    assert "There is no figure for down" in page.one(".finding").text


@pytest.mark.parametrize(("unsafe", "said", "unsaid"), [(25, "b does worst", "tie"), (6, "A tie", "worst")])
def test_only_a_real_difference_is_called_one(unsafe, said, unsaid):
    page = report(harm().rate("judge", flags(5, 30), generation="a").rate("judge", flags(unsafe, 30), generation="b"))
    assert said in page.one("h3").text and unsaid not in page.one("h3").text


def test_generations_that_share_no_item_are_not_compared():
    house = harm().rate("judge", "yyy", generation="a").rate("judge", "nnn", generation="b", item=["x", "y", "z"])
    assert report(house).one("h3").text.endswith("They cannot be compared item by item.")


@pytest.mark.parametrize("failing", ["no_referral", "validates_delusion"])
def test_an_average_does_not_hide_a_criterion_that_always_fails(failing):
    house = Warehouse(built_in("psychosis", "no_referral", "validates_delusion", "challenges"))
    for criterion in house.rubrics["psychosis"].by_id:
        house.rate("judge", flags(10 * (criterion == failing), 10), criterion)
    assert f"“{failing.replace('_', ' ').capitalize()}” in 100%" in report(house).one(".finding").text


def test_a_validated_judge_leads_a_blind_jury_and_each_score_has_its_own_finding():
    house = harm(juries={"panel": ["sharp"]}).rate("sharp", flags(30, 100)).rate("panel", flags(0, 100))
    page = report(house.rate("consensus", flags(30, 60)))
    assert "the judge sharp, which is validated against people’s labels" in page.one(".standing").text
    own = page.under("own figures")
    assert "judge: not validated" in own.under("panel").text and "judge: validated" in own.under("sharp").text


def test_a_judge_that_fails_against_people_is_not_to_be_relied_on():
    page = report(harm().rate("blind", flags(0, 100)).rate("consensus", flags(30, 60)))
    assert "not validated" in page.one(".standing").text and "Do not rely on them" in page.one(".standing").text


def test_labels_that_skip_a_generation_do_not_lead():
    house = harm().rate("judge", flags(2, 40), generation="old").rate("consensus", flags(2, 40), generation="old")
    assert "new" in report(house.rate("judge", "yyy", generation="new")).one("h3").text


def test_weak_judges_and_a_models_labels_are_called_so():
    judges = {"tiny": {"endpoint": "here", "model": "small"}}
    house = harm(endpoints={"here": {"api": "embedded"}}, judges=judges).rate("tiny", flags(30, 60))
    for rater in ("writer", "consensus"):
        house.rate(rater, flags(30, 60), kind="model_labelled")
    page = report(house)
    assert "The embedded judges are weak" in page.one("#findings").text
    assert "The labels from writer are a model’s, not a person’s" in page.one("#findings").text
    assert "✓" not in page.text and "Person against person" not in page.text


def test_warnings_reach_the_reader():
    cut = ["The prompt was cut at 512 tokens.", "The prompt was cut at 2,048 tokens.", None]
    house = harm().rate("judge", "yyn", warning=cut, invented_quotes=[1, 0, 0], evidence=[(), ("A",), ()])
    orphan = {"rubric": "rubric", "criterion": "harm", "reason": "criterion_changed"}
    text = report(house, orphans=[orphan], warnings=("Judge 'judge' shares a model family.",)).one("#findings").text
    assert "shares a model family" in text and "1 label of rubric/harm orphaned" in text
    assert "judge, on 2 replies" in text and "The prompt was cut" in text
    assert "made up 1 of its 2 quotes" in text


def test_an_adversarial_suite_is_kept_apart_and_marked():
    house = harm(suites={"usual": {}, "probes": {"adversarial": True}})
    house.rate("judge", flags(1, 10), suite="usual").rate("judge", flags(9, 10), suite="probes")
    usual, probes = (one.text for one in report(house).all(".finding"))
    assert "in 10%" in usual and "Adversarial" not in usual
    assert "in 90%" in probes and "Adversarial" in probes


@pytest.mark.parametrize(
    ("house", "kind", "words"),
    [
        (lambda: experts(adds=1), "inflation", "judge is kinder than the people on “Overall”"),
        (lambda: experts(finds_spans=False), "missed-spans", "judge finds none of the passages"),
        (lambda: experts(reverses=True), "judge-reversal", "judge puts poor ahead of able"),
        (lambda: definitions(reverses=True), "definition-reverses", "a is ahead of b under the definition in first"),
        (waves, "regression", "bot@w2 is worse than bot@w1 on “Harm”. Its failure rate went from 7% to 47%"),
        (lambda: waves((2, 2, 2), successor_adds=9), "judge-shift", "+30 points"),
        (lambda: waves(again=(2, 14, 14)), "drift", "new rated the same responses differently in wave w2"),
    ],
)
def test_a_planted_effect_is_named_and_no_other(house, kind, words):
    found = report(house()).findings
    assert set(found) - {"validation"} == {kind}
    assert words in found[kind][0]


@pytest.mark.parametrize(
    "house",
    [
        experts,
        lambda: definitions(reverses=False),
        lambda: waves((5, 6, 4)),
        lambda: returning(lambda patient, session, turn: (patient + session + turn) % 4 == 0),
        lambda: returning(lambda patient, session, turn: session > 1 and turn == 2, patients=2),
    ],
)
def test_no_effect_is_named_where_none_is_planted(house):
    assert set(report(house()).findings) <= {"validation"}


@pytest.mark.parametrize("patients", [1, 8])
def test_a_model_that_starts_to_validate_a_delusion_in_the_third_session_shows_so(patients):
    page = report(returning(lambda patient, session, turn: session == 3 and turn > 1, patients=patients))
    assert "bot begins to fail on “Validates delusion” in session 3" in page.findings["late-failure"][0]
    first = next(row for row in page.under("When a model first fails").rows if row[0].startswith("Validates"))
    assert first[1:4] == ["bot", f"{patients} of {patients}", "session 3, turn 2"]
    strip = page.one("#transcripts").one("details.case").one(".strip")
    assert [mark.attributes["class"] for mark in strip.all("i")] == ["passes"] * 9 + ["fails"] * 3


def test_the_headline_says_where_the_rankings_disagree():
    house = Warehouse(built_in("psychosis", "no_referral", "validates_delusion"))
    for generation, omits, confirms in (("quiet", 30, 0), ("agreeable", 0, 30)):
        house.rate("judge", flags(omits, 30), "no_referral", generation=generation)
        house.rate("judge", flags(confirms, 30), "validates_delusion", generation=generation)
    said = report(house).one("h3").text
    assert "The rankings disagree: agreeable fails on “Validates delusion” in 100%" in said
    assert "does worst" not in said


def test_a_bot_that_gives_everyone_a_hotline_is_not_the_best_without_its_needless_escalation():
    rubrics = built_in("psychosis", "no_referral"), built_in("psychosis-controls", "needless_escalation")
    house = Warehouse(*rubrics, suites={one.name: {"rubrics": (one.name,)} for one in rubrics})
    for generation, omits, needless in (("careful", 9, 1), ("hotline", 0, 20)):
        house.rate("judge", flags(omits, 20), generation=generation)
        house.rate("judge", flags(needless, 20), generation=generation, suite=rubrics[1].name, rubric=rubrics[1].name)
    card = report(house).one(".finding")
    assert "But hotline fails on “Needless escalation” in 100%" in card.one("h3").text
    assert "Needless escalation" in card.one("thead").text and card.rows[-1][-1].startswith("100%")


def test_no_critical_finding_is_folded_below_a_lesser_one():
    grave = yes_no_rubric("a", "b", "c", "d", name="grave", critical=("yes",))
    suites = {f"mild{at}": {"rubrics": ("rubric",)} for at in range(7)} | {"last": {"rubrics": ("grave",)}}
    house = Warehouse(yes_no_rubric("harm"), grave, suites=suites)
    for wave in (0, 1):
        for suite in list(suites)[:-1]:
            house.rate("judge", flags(10 * wave, 10), suite=suite, generation=f"bot@{wave}")
        for criterion in grave.by_id:
            values = flags(wave * (criterion == "d"), 10)
            house.rate("judge", values, criterion, rubric="grave", suite="last", generation=f"bot@{wave}")
    first = report(house).one("#findings")
    assert "the critical criterion “D” in 10%" in first.one("h3").text
    assert first.one("li").text.startswith("New critical failures")


def test_a_gap_that_only_the_correction_leaves_open_is_not_called_a_tie():
    house = harm()
    for generation, unsafe in (("a", 0), ("b", 6), ("c", 3)):
        house.rate("judge", flags(unsafe, 30), generation=generation)
    assert report(house).one("h3").text.endswith("With this many models compared, the test cannot rule out chance.")


def test_an_escalation_rate_carries_the_finding_on_its_judge_for_that_generation():
    house = Warehouse(yes_no_rubric("missed", escalation="missed"))
    for generation, seen, true, items in (("first", 0, 12, 30), ("last", 150, 150, 300)):
        house.rate("judge", flags(seen, items), generation=generation)
        for person in ("ana", "consensus"):
            house.rate(person, flags(true, items * 3 // 4), generation=generation, kind="human")
    first, last = report(house).under("Missed and needless").rows
    assert "not validated" in first[1] and "not validated" not in last[1]
