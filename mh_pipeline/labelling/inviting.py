"""`mh labels invite`: making and withdrawing a rater's private link."""

import datetime
import ipaddress
import re
import secrets

from ..errors import InputError, choose_from
from ..rating.matching import Matcher, person
from ..rating.people import all_labels
from ..storage.label_invitations import Invitation, hashed, read_invitations, write_invitations
from ..storage.labels import locked
from ..study.model import Study
from .server import USUAL_PORT

ADDRESS = re.compile(r"(https?)://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./~%-]*)?", re.IGNORECASE)


def invite(study: Study, name: str, url: str | None, days: int, adjudicate: bool) -> tuple[str, list[str]]:
    """The link, which is kept nowhere, and what to tell the person who asked for it."""
    stored = all_labels(study)
    names = Matcher(study, (), {label.rater: label.kind for label in stored.labels})
    rater, secret = names.rater(name), secrets.token_urlsafe(32)
    if names.kinds.get(rater, "human") != "human":
        raise InputError(f"The labels of '{rater}' are a model's. Invite the person under another name.")
    with locked(study.folder):
        before = read_invitations(study.folder)
        url = url or (before[-1].url if before else f"http://127.0.0.1:{USUAL_PORT}")
        invitation = Invitation(
            name=rater,
            url=_checked(url),
            secret_sha256=hashed(secret),
            rights=("independent", "adjudication") if adjudicate else ("independent",),
            expires=datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=days),
        )
        others = [each for each in before if person(each.name) != person(rater)]
        write_invitations(study.folder, [*others, invitation])
    notices = [invitation.describe(), "Send the link to them alone. It cannot be shown again."]
    if len(others) < len(before):
        notices.append("Their earlier link has stopped working.")
    if rater in names.kinds:
        notices.append(f"{rater} has labels already, which the holder of this link can read and change.")
    if stored.split.raters and person(rater) not in map(person, stored.split.raters):
        notices.append(f"The work is split, and {rater} has no share. `mh labels split` shares it anew.")
    if invitation.url.startswith("http:"):
        notices.append("This link works only on this machine. Give --url for raters elsewhere.")
    # A browser never sends what follows the #, so the secret reaches no log and no link preview.
    return f"{invitation.url}/#{secret}", notices


def withdraw(study: Study, name: str) -> Invitation:
    with locked(study.folder):
        invitations = read_invitations(study.folder)
        found = next((each for each in invitations if person(each.name) == person(name)), None)
        if found is None:
            known = [each.name for each in invitations]
            raise InputError(f"'{name}' has no invitation. {choose_from(name, known) if known else 'Nobody has one.'}")
        found.withdrawn = True
        write_invitations(study.folder, invitations)
    return found


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _checked(url: str) -> str:
    if not (parts := ADDRESS.fullmatch(url.strip())):
        raise InputError(f"--url: '{url}' is not an address such as https://labels.example.org.")
    if parts[1].lower() == "http" and not is_loopback(parts[2]):
        raise InputError("--url: over http, the link and the conversations could be read on the way. Use https.")
    return parts[0].rstrip("/")
