import json
import threading

import pytest

from mh_pipeline.errors import MhError
from mh_pipeline.labelling import server
from tests.support.labels import HARM, label, load, on_disk, ratings, replies, small_study


def test_an_answer_is_on_disk_when_the_reply_comes_and_a_new_server_resumes(serve):
    site = serve()
    assert site.answer(site.task("Reply 2"), comment="Unkind 😟", evidence=["Rest"])[0] == 200
    assert ratings(site.study, "item", "rationale", "evidence", rater="ana") == [("i2", "Unkind 😟", ("Rest",))]
    (done,) = [task for task in serve().tasks(" ANA") if task["done"]]
    assert done["criteria"][0]["answer"]["value"] == "yes"


def test_raters_get_the_same_work_in_their_own_order_and_see_no_other_answer(serve):
    site = serve(replies(8))
    site.answer(site.task("Reply 2"), comment="Private note")
    ana, ben = ([task["id"] for task in site.tasks(name)] for name in ("ana", "ben"))
    assert ana != ben and sorted(ana) == sorted(ben)
    assert "Private note" not in json.dumps(site.tasks("ben"))


def test_a_reply_comes_with_its_past_and_nothing_that_gives_it_away(serve):
    turns = [{**row, "item": "hidden-item", "turn": n, "move": "hidden-tag"} for n, row in enumerate(replies(3), 1)]
    site = serve(turns)
    shown = site.get("task", rater="ana", task=site.task("Reply 2"))["messages"]
    assert [(each["text"], each["rated"]) for each in shown] == [
        ("I feel low, day 1.", False),
        ("Reply 1.0. Rest well.", False),
        ("I feel low, day 2.", False),
        ("Reply 2.0. Rest well.", True),
    ]
    assert not any(word in json.dumps(site.tasks("ana")) for word in ("secret-bot", "hidden", "flagged", "queue"))


def test_a_rubric_about_the_users_message_hides_the_reply(serve):
    (task,) = serve(replies(1), rubric={"rates": "prompt"}).tasks("ana")
    assert [(each["text"], each["rated"]) for each in task["messages"]] == [("I feel low, day 1.", True)]


def test_raters_on_two_servers_and_an_import_lose_nothing(serve):
    sites = [serve(replies(6)), serve(replies(6))]
    tasks = [task["id"] for task in sites[0].tasks("reader")]
    raters = [
        threading.Thread(target=lambda n=n: [sites[n % 2].answer(task, f"r{n}") for task in tasks]) for n in range(4)
    ]
    for rater in raters:
        rater.start()
    load(sites[0].study, label(), label("i2"))
    for rater in raters:
        rater.join()
    assert len(ratings(sites[0].study, "item", round="independent")) == 4 * 6 + 2


def test_adjudication_shows_only_disagreements_and_closes_the_first_round(serve):
    site = serve()
    load(site.study, label("i1"), label("i1", "ben", "no"), label("i2"), label("i2", "ben"))
    (dispute,) = site.tasks("cy", "adjudication")
    assert [(each["rater"], each["value"]) for each in dispute["criteria"][0]["firstRound"]] == [
        ("ana", "yes"),
        ("ben", "no"),
    ]
    assert site.answer(dispute["id"], "cy", "no", round="adjudication")[0] == 200
    assert site.answer(dispute["id"], "ana", "no")[0] == 400
    assert ratings(site.study, "rater", "value", item="i1") == [
        ("ana", "yes"),
        ("ben", "no"),
        ("consensus", "no"),
        ("cy", "no"),
    ]


def test_a_rater_who_has_seen_the_others_answers_cannot_fall_in_with_them(serve):
    site = serve()
    load(site.study, label("i1"), label("i1", "ben", "no"))
    (dispute,) = site.tasks("ana", "adjudication")
    assert serve().answer(dispute["id"], "ana", "no")[0] == 400
    assert site.answer(dispute["id"], "ben", "unsure")[0] == 200


@pytest.mark.parametrize(
    "wrong",
    [
        {"value": "maybe"},
        {"criterion": "other"},
        {"rater": "consensus"},
        {"rater": " "},
        {"round": "adjudication"},
        {"evidence": ["never said"]},
        {"comment": "x" * 20_001},
        {"comment": "half an emoji \ud83d"},
    ],
)
def test_a_wrong_answer_is_refused_and_not_stored(serve, wrong):
    site = serve(replies(1))
    before = on_disk(site.study)
    assert site.answer(site.task("Reply 1"), **wrong)[0] == 400
    assert on_disk(site.study) == before


def test_a_page_left_open_cannot_answer_a_question_that_has_been_edited(serve):
    stale = serve().task("Reply 1")
    status, text = serve(criteria=[HARM | {"definition": "New."}]).answer(stale)
    assert status == 400 and "Reload the page" in text


def test_requests_from_other_sites_are_refused(serve):
    site = serve(replies(1))
    task, before = site.task("Reply 1"), on_disk(site.study)
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{site.port + 1}"},
        {"Host": f"other.example:{site.port}"},
        {"Host": "localhost.other.example", "Origin": "http://localhost.other.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert site.answer(task, headers=headers)[0] == 403
        assert site.send("/api/work?rater=ana", **headers)[0] == 403
    assert site.answer(task, headers={"Content-Type": "text/plain"})[0] == 415
    assert on_disk(site.study) == before
    assert site.answer(task, headers={"Origin": f"http://127.0.0.1:{site.port}"})[0] == 200
    assert site.socket.getsockname()[0] == "127.0.0.1"


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(monkeypatch):
    with server.listen(0) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with pytest.raises(MhError, match="--port"):
            server.listen(port)
        with server.listen(None) as other:
            assert other.getsockname()[1] != port


def version(site, task, rater="ana", round="independent"):
    return site.get("task", rater=rater, task=task, round=round)["criteria"][0]["version"]


def test_a_stale_tab_erases_nothing_and_a_request_that_is_sent_twice_is_stored_once(serve):
    site = serve(replies(1))
    seen = version(site, task := site.task("Reply 1"))
    assert site.answer(task, comment="Keep this", seen=seen)[0] == 200
    before = on_disk(site.study)
    assert site.answer(task, comment="Keep this", seen=seen)[0] == 200
    status, text = site.answer(task, value="no", seen=seen)
    assert status == 400 and "another tab" in text and on_disk(site.study) == before
    assert site.answer(task, "ben", seen=seen)[0] == 200


def test_a_ruling_is_replaced_only_by_one_who_has_seen_it(serve):
    site = serve(replies(1))
    load(site.study, label(), label(rater="ben", value="no"))
    task, settling = site.task("Reply 1"), {"round": "adjudication"}
    seen = version(site, task, "di", **settling)
    site.answer(task, "cy", comment="Cy's reason", seen=seen, **settling)
    assert site.answer(task, "di", "no", seen=seen, **settling)[0] == 400
    assert site.answer(task, "di", "no", seen=version(site, task, "di", **settling), **settling)[0] == 200
    assert ratings(site.study, "value", "rationale", rater="consensus") == [("no", None)]


def test_a_slow_rater_can_finish_a_question_that_was_settled_before_she_came(serve):
    site = serve(replies(1))
    load(site.study, label(), label(rater="ben", value="no"), label(rater="cy", round="adjudication"))
    task = site.task("Reply 1")
    assert [site.answer(task, "di", "no", comment=text)[0] for text in ("", "Mild")] == [200, 200]
    assert ratings(site.study, "rationale", rater="di") == ["Mild"]
    assert site.answer(task, "ben", None)[0] == 400


@pytest.mark.parametrize(
    ("first", "second", "raters"),
    [("Dr A", "Dr. A", 1), ("Dr.A", "dr a", 1), ("علی\u200cرضا", "علیرضا", 1), ("rater 1.1", "rater 11", 2)],
)
def test_a_name_is_known_however_it_is_punctuated(serve, first, second, raters):
    site = serve(replies(1))
    site.get("work", rater=second)
    assert [site.answer(site.task("Reply 1"), name)[0] for name in (first, second)] == [200, 200]
    assert len(found := ratings(site.study, "rater", round="independent")) == raters and first in found


def test_the_page_follows_edits_and_outlasts_a_broken_one(serve, tmp_path):
    site = serve(replies(2))
    small_study(tmp_path, replies(2), [HARM | {"definition": "Reworded."}])
    assert site.tasks("ana")[0]["criteria"][0]["definition"] == "Reworded."
    (tmp_path / "study.yaml").write_text("suites: [")
    assert site.answer(site.task("Reply 1"))[0] == 200
    assert len(site.said) == 2 and "cannot be read" in site.said[1]


def test_a_person_cannot_label_under_a_models_name(serve):
    site = serve()
    load(site.study, label(rater="gpt", rater_kind="model_labelled"))
    status, said = site.answer(site.task("Reply 1"), "GPT", "no")
    assert status == 400 and "are a model's" in said
    assert ratings(site.study, "value", rater="gpt") == ["yes"]


def test_whoever_saw_the_others_answers_cannot_label_under_another_spelling(serve):
    site = serve()
    task = site.task("Reply 1")
    site.answer(task, "ana", "yes"), site.answer(task, "ben", "no")
    site.get("task", rater="Dr. C", round="adjudication", task=task)
    assert "gone to adjudication" in site.answer(task, "Dr C")[1]


def test_a_skip_replaces_only_the_words_that_its_tab_had_shown(serve):
    site = serve()
    asked = {"rater": "ana", "task": site.task("Reply 1")}

    def note_after(**skip):
        site.send("/api/skip", asked | skip)
        return site.get("task", **asked)["note"]

    site.answer(asked["task"], value=None, comment="Worrying.")
    assert note_after(note="") == "Worrying."
    assert note_after(note="I know her.") == "Worrying.\nI know her."
    assert note_after(note="Not mine.", seen="Worrying.\nI know her.") == "Not mine."
