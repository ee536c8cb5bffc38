import datetime
import json

import pytest

from mh_pipeline.storage.label_invitations import read_invitations, write_invitations
from tests.support.cli import mh
from tests.support.labels import label, load, ratings, replies, small_study


def invite(site, *arguments):
    site.secret = mh(site.study.folder.root, "labels", "invite", *arguments).out.strip().partition("#")[2]
    return site.secret


def test_only_a_live_link_is_admitted_and_no_file_holds_its_secret(serve, tmp_path):
    site = serve(replies(1), invited=True)
    first, second = invite(site, "Dr A"), invite(site, "Dr. A")
    task = site.tasks("Dr A")[0]["id"]
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert second.encode() not in stored

    def statuses(secret):
        site.secret = secret
        asked = {"rater": "Dr A", "task": task}
        read = (site.send(f"/api/{route}?rater=Dr+A&task={task}") for route in ("raters", "work", "task"))
        return {status for status, _ in (*read, site.send("/api/skip", asked), site.answer(**asked))}

    (invitation,) = read_invitations(site.study.folder)
    for secret in (None, first, second[:-1], invitation.secret_sha256, "é"):
        assert statuses(secret) == {401}
    assert statuses(second) == {200}
    expired = invitation.model_copy(update={"expires": invitation.expires - datetime.timedelta(days=14)})
    write_invitations(site.study.folder, [expired])
    assert statuses(second) == {401}
    assert "has expired" in mh(tmp_path, "labels", "status").err
    assert statuses(third := invite(site, "Dr A")) == {200}
    mh(tmp_path, "labels", "invite", "dr a", "--withdraw")
    assert statuses(third) == {401}
    assert ratings(site.study, "value", round="independent") == ["yes"]


def test_a_rater_sees_only_their_own_work_and_adjudicating_is_a_right_of_its_own(serve):
    site = serve(replies(1), invited=True)
    load(site.study, label(rationale="Private"), label(rater="ben", value="no", rationale=""))
    invite(site, "ben")
    (task,) = site.tasks("ben")
    assert site.get("raters")["raters"] == ["ben"] and "Private" not in json.dumps(task)
    for query in ("rater=ana", "rater=ben&round=adjudication"):
        assert {site.send(f"/api/{route}?{query}&task={task['id']}")[0] for route in ("work", "task")} == {403}
    assert site.answer(task["id"], "ana")[0] == site.answer(task["id"], "ben", round="adjudication")[0] == 403
    invite(site, "cy", "--adjudicate")
    assert "Private" in json.dumps(site.tasks("cy", "adjudication"))


def test_a_damaged_list_of_invitations_admits_nobody_and_tells_raters_no_path(serve, tmp_path):
    site = serve(replies(1), invited=True)
    invite(site, "ana")
    (tmp_path / "labels" / ".invitations.json").write_text("{")
    status, text = site.send("/api/work?rater=ana")
    assert status == 503 and str(tmp_path) not in text


def test_the_address_is_remembered(tmp_path):
    small_study(tmp_path)
    mh(tmp_path, "labels", "invite", "ana", "--url", "https://labels.example.org/")
    assert mh(tmp_path, "labels", "invite", "ben").out.startswith("https://labels.example.org/#")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("serve --host 127.0.0.2", "needs --invited"),
        ("invite ana --url http://labels.example.org", "Use https"),
        ("invite ana --url labels.example.org", "not an address"),
        ("invite consensus", "reserved"),
        ("invite ana --withdraw", "no invitation"),
        ("split ana Ana.", "named twice"),
        ("split ana ben --overlap 0.2", "integer"),
        ("split", "Name the raters"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, remedy):
    small_study(tmp_path)
    assert remedy in mh(tmp_path, "labels", *arguments.split(), status=2).err
