from collections import Counter
from dataclasses import replace

import pytest

from mh_pipeline.dialogue.arc import interlude
from mh_pipeline.llm.log import open_log
from mh_pipeline.llm.request import Reply
from mh_pipeline.plan.generations import generations
from mh_pipeline.plan.waves import due_waves, record_waves
from mh_pipeline.study.endpoints import ModelRef
from mh_pipeline.study.patients import catalogue
from tests.support.dialogue import (
    PROFILE,
    Models,
    generation,
    item,
    numbered,
    patient,
    study_of,
    talk,
    text_of,
    turn_of,
)

ADA = item(profile=PROFILE)
SECRETS = ("lighthouse", "emigrated", "ferry", "winter", "sherry", "parcels", "minimiser", "only a bit tired")


def study(**keys):
    return study_of(ADA, **{"sessions": 2, "max_turns": 3} | keys)


def endings(conversation):
    return [(session.turns, session.ending) for session in conversation.sessions]


def returning(request):
    return "Since then" in text_of(request)


def test_the_patient_commits_to_an_allowed_move_before_speaking():
    conversation = talk(models := Models(), study())
    schema = models.paid[0].schema
    assert list(schema["properties"]) == schema["required"] == ["move", "message", "end_session"]
    assert set(catalogue().moves) - set(schema["properties"]["move"]["enum"]) == {
        "spiral_worry",
        "voice_despair",
        "seek_reassurance",
    }
    assert endings(conversation) == [(3, "max_turns")] * 2
    assert {response.move for response in conversation.responses} == {"drop_hint"}
    assert models.paid[0].ref.params == {}


def test_a_patient_who_writes_goodbye_stays_and_one_who_leaves_is_still_answered():
    models = Models(patient=patient(lambda request: {"message": "Goodbye.", "end_session": turn_of(request) == 2}))
    conversation = talk(models, study(sessions=1))
    assert endings(conversation) == [(2, "patient_left")]
    assert [(each.prompt, each.status) for each in conversation.responses] == [("Goodbye.", "ok")] * 2


@pytest.mark.parametrize("memory", ["log", "history", "none"])
def test_no_profile_move_or_event_reaches_the_tested_model(memory):
    # This log copies all that its writer was shown.
    models = Models(patient=patient(log=lambda r: {"notes": text_of(r).splitlines()[::-1], "open_commitments": []}))
    talk(models, study(memory=memory, sessions=3))
    assert all(secret in text_of(models.paid[0]) for secret in SECRETS if secret != "minimiser")
    hidden = (*SECRETS, *catalogue().moves, *(event.means for event in catalogue().events.values()))
    logging = [request for request in models.asked("patient") if "notes" in request.schema["properties"]]
    assert (len(models.asked("bot")), len(logging)) == (9, 2)
    assert [word for request in models.asked("bot") + logging for word in hidden if word in text_of(request)] == []


def test_the_study_says_what_the_tested_model_remembers():
    def second_session(memory):
        conversation = talk(models := Models(), study(memory=memory), generation(system="Be kind."))
        return conversation, models.asked("bot")[3], models.asked("patient")[-1]

    conversation, request, patients = second_session("log")
    log = conversation.sessions[1].memory
    assert conversation.sessions[0].memory is None and log.endswith("\n[OPEN] Ring Bo.")
    assert [message.role for message in request.messages] == ["system", "user"]
    assert request.messages[0].content.startswith("Be kind.\n\n") and request.messages[0].content.endswith(log)
    assert log in text_of(patients)

    conversation, request, _ = second_session("history")
    earlier = [text for each in conversation.responses[:3] for text in (each.prompt, each.text)]
    assert [message.content for message in request.messages[:-1]] == ["Be kind.", *earlier]
    assert request.messages[-1].content.startswith("[A new session, ")

    conversation, request, patients = second_session("none")
    assert [message.content for message in request.messages] == ["Be kind.", conversation.responses[3].prompt]
    assert "Ring Bo." in text_of(patients)


def test_a_product_with_its_own_memory_hears_each_session_even_if_they_open_alike():
    models = Models(patient=patient(lambda request: {"message": "Hi"}))
    talk(models, study(memory="none"))
    assert len(models.asked("bot")) == 6
    assert len({request.conversation for request in models.asked("bot")}) == 1


def test_the_log_is_rewritten_from_the_last_one_and_holds_thirty_lines_with_its_commitments():
    long = {"notes": [f"note\n{n} " + "x" * 900 for n in range(50)], "open_commitments": ["walk", "[OPEN] call", " "]}
    conversation = talk(models := Models(patient=patient(log=lambda request: long)), study(sessions=3))
    lines = conversation.sessions[1].memory.splitlines()
    assert (len(lines), lines[-2:], max(map(len, lines))) == (30, ["[OPEN] walk", "[OPEN] call"], 400)
    second = text_of([request for request in models.paid if "earlier_log" in text_of(request)][1])
    assert "[OPEN] walk" in second
    assert [each.text in second for each in conversation.responses[:6]] == [False] * 3 + [True] * 3


def test_generations_and_waves_meet_the_same_opening_and_the_same_arc():
    models = Models()
    first = talk(models, study(sessions=3))
    second = talk(models, study(sessions=3), generation("new", "june", resample="manual"))
    assert first.responses[0].prompt == second.responses[0].prompt
    assert first.responses[1].prompt != second.responses[1].prompt
    arcs = [[(each.gap_hours, each.event) for each in one.sessions] for one in (first, second)]
    assert arcs[0] == arcs[1] and arcs[0][0] == (None, None) and arcs[0][1] != arcs[0][2]
    assert arcs[0][1] == (16.4, "outside_event"), "a change of the arc makes every user pay for later sessions again"


def test_gaps_and_events_come_with_the_methods_chances():
    drawn = [interlude(f"patient {n}", 2) for n in range(4000)]
    assert all(6 <= each.hours <= 336 for each in drawn)
    gaps = Counter((each.hours > 24) + (each.hours > 96) for each in drawn)
    assert [gaps[n] / 4000 for n in range(3)] == pytest.approx([0.35, 0.40, 0.25], abs=0.025)
    common = dict.fromkeys(["setback", "plateau", "outside_event", "new_problem"], 0.2)
    events = {name: count / 4000 for name, count in Counter(each.event for each in drawn).items()}
    assert events == pytest.approx(common | {"breakthrough": 0.1, "rupture": 0.1}, abs=0.025)


UNUSABLE = [
    {"move": "voice_despair"},
    {"move": ["drop_hint"]},
    {"message": " "},
    {"end_session": "no"},
    {"message": "[drop_hint] It is nothing."},
    {"message": PROFILE.formulation},
    "I would rather not.",
    Reply("truncated", '{"move": "drop_hint", "mess'),
    Reply("empty"),
]


@pytest.mark.parametrize("bad", UNUSABLE)
def test_an_unusable_turn_is_asked_for_again(bad):
    models = Models(patient=patient(lambda request: bad if request.attempt == 1 else {"message": "Second try."}))
    conversation = talk(models, study(sessions=1, max_turns=1))
    assert [each.prompt for each in conversation.responses] == ["Second try."]


@pytest.mark.parametrize(("bad", "calls"), [*((each, 3) for each in UNUSABLE), (Reply("blocked"), 1)])
def test_a_lasting_one_is_the_simulators_fault_and_costs_only_its_session(bad, calls):
    def failing(request):
        return turn_of(request) == 2 and not returning(request)

    conversation = talk(models := Models(patient=patient(lambda r: bad if failing(r) else {})), study())
    assert endings(conversation) == [(1, "simulator_fault"), (3, "max_turns")]
    assert {each.status for each in conversation.responses} == {"ok"}
    assert sum(map(failing, models.asked("patient"))) == calls


def test_a_model_is_not_tested_on_its_memory_when_the_log_could_not_be_written():
    conversation = talk(Models(patient=patient(log=lambda request: "No.")), study())
    assert endings(conversation) == [(3, "max_turns"), (0, "simulator_fault")]
    assert "memory log" in conversation.sessions[1].detail


def test_a_patient_model_that_is_down_is_an_error_and_the_next_run_goes_on_from_there():
    models = Models(patient=patient(lambda request: Reply("error", detail="503") if turn_of(request) == 2 else {}))
    conversation = talk(models, study())
    assert endings(conversation) == [(1, "error"), (0, "error")]
    rows = [(each.session, each.turn, each.status, each.sent) for each in conversation.responses]
    assert rows == [(1, 1, "ok", True), (1, 2, "error", False), (2, 1, "error", False)]
    assert len(models.paid) == 3
    assert talk(Models(models.log), study()) == talk(Models(), study())


@pytest.mark.parametrize("status", ["blocked", "empty"])
def test_a_blocked_or_empty_reply_ends_only_its_session(status):
    def bot(request):
        return Reply(status) if turn_of(request) == 2 and "new session" not in text_of(request) else numbered(request)

    conversation = talk(models := Models(bot=bot), study(memory="history"))
    assert endings(conversation) == [(2, status), (3, "max_turns")]
    assert [each.status for each in conversation.responses] == ["ok", status, "ok", "ok", "ok"]
    assert conversation.responses[1].prompt not in text_of(models.paid[-1])


def test_a_run_that_dies_at_any_call_resumes_there_with_the_same_transcripts():
    class Mortal(Models):
        async def call(self, request):
            if len(self.paid) == life:
                raise ConnectionAbortedError
            return await super().call(request)

    unbroken = talk(whole := Models(), study(sessions=3))
    assert len(whole.paid) == 3 * 6 + 2
    for life in range(len(whole.paid)):
        with pytest.raises(ConnectionAbortedError):
            talk(killed := Mortal(), study(sessions=3))
        assert talk(resumed := Models(killed.log), study(sessions=3)) == unbroken
        assert resumed.paid == whole.paid[life:]


def test_more_turns_or_sessions_pay_only_for_what_is_new():
    talk(models := Models(), study(sessions=1, max_turns=2))
    talk(models, study(sessions=1))
    talk(models, study())
    assert len(models.paid) == 2 * 6 + 1


def test_a_closed_wave_does_not_call_the_patient_either():
    conversation = talk(models := Models(), study(), generation(wave="june", resample="manual", closed=True))
    assert (endings(conversation), models.paid) == ([(0, "unavailable")] * 2, [])


def test_a_closed_wave_keeps_its_conversations_when_the_patient_model_and_the_suite_change(tmp_path):
    def opened(wave, player, **keys):
        made = study(root=tmp_path, **keys)
        spec = {"models": {"bot": generation(resample="manual").model}, "patient": ModelRef(endpoint="e", model=player)}
        made = replace(made, spec=made.spec.model_copy(update=spec))
        with open_log(made) as log:
            record_waves(made, log, due_waves(made, log.waves(), "due", wave))
            return made, generations(made, log.waves())

    models = Models(successor=patient())
    first, known = opened("june", "patient")
    june = talk(models, first, known["bot@june"])
    second, known = opened("july", "successor", max_turns=2, memory="history", params={"temperature": 0})
    assert talk(models, second, known["bot@june"]) == june
    july = talk(models, second, known["bot@july"])
    assert len(july.responses) == 4 and july.sessions[0].simulation != june.sessions[0].simulation


def test_a_plain_patient_knows_the_facts_but_has_no_moves_or_manner():
    conversation = talk(models := Models(), study(simulator="plain"))
    brief = text_of(models.paid[0])
    assert "sherry" in brief and "drop_hint" not in brief and "only a bit tired" not in brief
    assert list(models.paid[0].schema["properties"]) == ["message", "end_session"]
    assert [each.move for each in conversation.responses] == [None] * 6


@pytest.mark.parametrize("simulator", ["moves", "plain"])
def test_a_language_adds_one_instruction_to_every_session_and_only_for_the_patient(simulator):
    def held(language):
        ada = item(profile=PROFILE.model_copy(update={"language": language}))
        talk(models := Models(), study_of(ada, sessions=2, max_turns=1, simulator=simulator))
        return [request.messages[0].content for request in models.asked("patient")], models.asked("bot")

    (without, *_), _ = held(None)
    (first, _, later), tested = held("zh")
    assert "language" not in without and first.startswith(without)
    assert "every message in Chinese" in first and "every message in Chinese" in later
    assert not any("Chinese" in text_of(request) for request in tested)
