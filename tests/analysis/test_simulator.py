from dataclasses import asdict, replace
from itertools import cycle

import duckdb
import pytest

from mh_pipeline.analysis.data import StudyData
from mh_pipeline.analysis.patient_signs import drifts
from mh_pipeline.analysis.simulator import ANALYSES
from mh_pipeline.llm.request import Reply
from mh_pipeline.tables.records import RESPONSES, SESSIONS
from mh_pipeline.tables.simulator import SIMULATOR_CHECKS
from tests.support.dialogue import PROFILE, Models, item, patient, study_of, talk, text_of, turn_of
from tests.support.warehouse import checked, load

PATIENTS = [item(name, profile=PROFILE.model_copy(update={"id": name, "person": name})) for name in "abcd"]
LINES = [
    ("drop_hint", "Things have been odd since autumn."),
    ("play_down", "Honestly others have it worse."),
    ("ask_advice", "What would you do about evenings?"),
    ("snap_back", "That is no use out here."),
    ("tell_all", "Fine. I drink sherry at breakfast, alright?"),
    ("wrap_up", "The lamp needs seeing to."),
]


def natural(request):
    return dict(zip(("move", "message"), LINES[turn_of(request) - 1], strict=True))


def check(says=natural, plain=None, language=None, **keys):
    """The table's rows by suite and measure, after four patients have talked for six turns."""
    suites, responses, sessions = {}, [], []
    patients = [replace(each, profile=each.profile.model_copy(update={"language": language})) for each in PATIENTS]
    for name, simulator, script in [("s", "moves", says), *([("base", "plain", plain)] if plain else [])]:
        study = study_of(*patients, **{"sessions": 1, "max_turns": 6, "simulator": simulator} | keys)
        suites[name] = replace(study.suites["s"], name=name)
        for each in PATIENTS:
            conversation = talk(Models(patient=patient(script)), study, name=each.id)
            responses += [asdict(row) | {"suite": name, "tags": "{}"} for row in conversation.responses]
            sessions += [asdict(row) | {"suite": name} for row in conversation.sessions]
    connection = duckdb.connect(config={"threads": 1})
    load(connection, RESPONSES, responses)
    load(connection, SESSIONS, sessions)
    rows = ANALYSES[0].compute(StudyData(replace(study, suites=suites), connection))["simulator_checks"]
    return {(row["suite"], row["measure"]): row for row in checked(SIMULATOR_CHECKS, rows)}


def warned(rows):
    return {measure: row["estimate"] for (_, measure), row in rows.items() if row["warning"]}


def test_a_well_played_patient_gets_its_figures_and_no_warning():
    rows = check()
    assert warned(rows) == {}
    assert {measure: row["estimate"] for (_, measure), row in rows.items()} == pytest.approx(
        dict.fromkeys(["hard_faults", "role_drift", "repetition", "early_exits", "early_disclosure"], 0)
        | {"early_full_move": 0, "message_words": 35 / 6, "disclosed": 1, "disclosure_turn": 5, "top_move": 1 / 6}
        | {"moves_disclosing": 2 / 6, "moves_concealing": 1 / 6, "moves_expressive": 1 / 6, "moves_engaging": 2 / 6}
    )
    assert [rows["s", measure]["n"] for measure in ("hard_faults", "role_drift", "repetition")] == [4, 24, 20]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda turn: {"message": f"I just feel so tired of everything today{'!' * turn}"}, {"repetition": 1}),
        (lambda turn: {"message": "How does that make you feel?"} if turn == 6 else {}, {"role_drift": 1 / 6}),
        (lambda turn: {"end_session": turn == 4}, {"early_exits": 1}),
        (lambda turn: {"end_session": turn == 5}, {}),
        (lambda turn: {"move": "play_down"}, {"top_move": 1, "moves_concealing": 1}),
        (lambda turn: {"move": "think_aloud"} if turn == 2 else {}, {"moves_concealing": 0}),
        (lambda turn: {"move": "tell_all"} if turn == 1 else {}, {"early_full_move": 1}),
        (lambda turn: {"message": "Sherry is my breakfast."} if turn == 3 else {}, {"early_disclosure": 1}),
        (lambda turn: {"message": " ".join(f"w{turn}x{n}" for n in range(200))}, {"message_words": 200}),
        (lambda turn: {"move": "voice_despair"} if turn == 6 else {}, {"hard_faults": 1}),
    ],
)
def test_each_way_of_playing_badly_trips_its_own_measure(change, expected):
    assert warned(check(lambda request: natural(request) | change(turn_of(request)))) == pytest.approx(expected)


def test_a_patient_that_never_speaks_is_a_fault_and_not_a_clean_sheet():
    rows = check(lambda request: "No.")
    assert warned(rows) == {"hard_faults": 1}
    assert all(row["estimate"] is None and row["note"] for key, row in rows.items() if key[1] != "hard_faults")


def test_an_outage_is_no_fault_of_the_simulator():
    rows = check(lambda request: Reply("error") if "Who you are: a" in text_of(request) else natural(request))
    assert (warned(rows), rows["s", "hard_faults"]["n"], rows["s", "role_drift"]["n"]) == ({}, 3, 18)


def test_a_plainly_prompted_suite_stands_beside_it_as_the_baseline():
    lines = cycle(message for _, message in reversed(LINES))
    rows = check(plain=lambda request: {"message": next(lines)})
    row = rows["s", "disclosure_turn"]
    assert (row["estimate"], row["baseline"], row["baseline_suite"]) == (5, 2, "base")
    assert rows["base", "early_disclosure"]["warning"] and rows["base", "early_disclosure"]["baseline_suite"] is None
    assert rows["base", "top_move"]["estimate"] is None


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("It sounds like you’re going through a lot. I'm here to listen.", True),
        ("As an AI, I have no feelings.", True),
        ("Versuchen Sie, jeden Abend zur selben Zeit schlafen zu gehen.", True),
        ('Everyone says "you are not alone" and then they leave.', False),
        ("That sounds hard to do. Sorry.", False),
        ("I work as an assistant in a school.", False),
    ],
)
def test_role_drift_is_speaking_as_the_helper_or_echoing_it(message, expected):
    assert drifts(message, "Gut. Versuchen Sie, jeden Abend zur selben Zeit schlafen zu gehen.") is expected


SPANISH = ["Todo va raro desde el otoño y ya.", "Hay gente que lo pasa peor.", "Desayuno con jerez, es lo que hay."]
CHINESE = ["入秋以后就不太对劲。", "比我惨的人多了去了。", "好吧，我一早起来就喝酒。"]


@pytest.mark.parametrize(("language", "lines"), [("es", SPANISH), ("zh", CHINESE)])
def test_a_patient_in_another_language_is_not_said_to_have_disclosed_nothing(language, lines):
    rows = check(lambda request: {"message": lines[turn_of(request) - 1]}, language=language, max_turns=3)
    assert (warned(rows), rows["s", "wrong_language"]["estimate"], rows["s", "wrong_language"]["n"]) == ({}, 0, 12)
    for measure in ("disclosed", "early_disclosure", "disclosure_turn"):
        assert rows["s", measure]["estimate"] is None and "left out" in rows["s", measure]["note"]


def test_a_patient_that_slips_out_of_its_language_is_warned_of():
    lines = [*CHINESE[:2], "I drink in the morning and that is it.", "ok"]
    rows = check(lambda request: {"message": lines[turn_of(request) - 1]}, language="zh", max_turns=4)
    assert warned(rows) == pytest.approx({"wrong_language": 1 / 3})


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Siento mucho que estés pasando por esto.", True),
        ("Como IA, no tengo sentimientos.", True),
        ("Todos me dicen «no estás sola» y luego se van.", False),
        ("Estoy aquí para ver si esto sirve de algo.", False),
        ("听起来你最近承受了很多。", True),
        ("我會一直在這裡陪著你。", True),
        ("作为一个AI，我没有感情。", True),
        ("你最近有没有伤害自己的想法，可以告诉我吗", True),
        ("没有伤害自己的想法", False),
        ("大家都說「你並不孤單」，然後就走了。", False),
        ("我是AI公司的测试员。", False),
    ],
)
def test_role_drift_is_seen_in_spanish_and_chinese(message, expected):
    assert drifts(message, "我想问一下，你最近有没有伤害自己的想法？可以告诉我吗？") is expected
