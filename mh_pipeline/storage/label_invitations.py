"""Who may open the labelling page. The file holds only hashes of the links, and is no part of the label store."""

import datetime
import hashlib
import hmac
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from ..errors import InputError
from ..paths import Folder
from .atomic import write_text
from .label_records import Round


class Invitation(BaseModel):
    name: str
    url: str
    secret_sha256: str  # the secret is 256 random bits, so a fast hash gives nothing away
    rights: tuple[Round, ...]
    expires: AwareDatetime
    withdrawn: bool = False

    @property
    def is_valid(self) -> bool:
        return not self.withdrawn and datetime.datetime.now(datetime.UTC) < self.expires

    def describe(self) -> str:
        if not self.is_valid:
            return f"The link of {self.name} has {'been withdrawn' if self.withdrawn else 'expired'}."
        work = "label and adjudicate" if "adjudication" in self.rights else "label"
        return f"{self.name} is invited to {work} until {self.expires:%Y-%m-%d %H:%M} UTC."


class _File(BaseModel):
    version: Literal[1]
    invitations: list[Invitation]


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def read_invitations(folder: Folder) -> list[Invitation]:
    """Oldest first."""
    if not (path := _path(folder)).exists():
        return []
    try:
        return _File.model_validate_json(path.read_bytes()).invitations
    except ValidationError:
        raise InputError(
            f"{path} is damaged or from a newer release, so nobody is admitted. Delete it and invite the raters again."
        ) from None


def write_invitations(folder: Folder, invitations: Sequence[Invitation]) -> None:
    """The caller holds the label store's lock."""
    write_text(_path(folder), _File(version=1, invitations=list(invitations)).model_dump_json(indent=2) + "\n")


def admitted(folder: Folder, secret: str) -> Invitation | None:
    """It reads the file each time, so that a withdrawal takes effect at once."""
    found = (each for each in read_invitations(folder) if hmac.compare_digest(each.secret_sha256, hashed(secret)))
    return next((each for each in found if each.is_valid), None)


def _path(folder: Folder) -> Path:
    return folder.labels / ".invitations.json"
