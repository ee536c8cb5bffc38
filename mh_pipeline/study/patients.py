"""Profiles of simulated patients, and the catalogue of moves, archetypes, knobs and events that they draw on."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator

from ..errors import choose_from
from ..paths import LIBRARY
from .base import Spec
from .yaml_file import read_placed, read_spec

CATALOGUE = LIBRARY / "patients" / "catalogue.yaml"

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Move(Spec):
    family: Literal["disclosing", "concealing", "expressive", "engaging"]
    disclosure: Literal["withholding", "hint", "partial", "full"] | None = None
    means: str


class Archetype(Spec):
    manner: str
    rules_out: tuple[str, str, str]


class Language(Spec):
    name: str
    manner: str


class Gap(Spec):
    hours: tuple[float, float]
    chance: float


class Event(Spec):
    chance: float
    means: str


class Catalogue(Spec):
    moves: dict[str, Move]
    archetypes: dict[str, Archetype]
    knobs: dict[str, dict[str, str]]  # knob -> setting -> what the patient model is told
    languages: dict[str, Language]  # by code
    gaps: tuple[Gap, ...]
    events: dict[str, Event]


@cache
def catalogue() -> Catalogue:
    return read_spec(CATALOGUE, Catalogue)


def _known(what: str, given: str, names: Collection[str]) -> str:
    name = "_".join(given.lower().replace("-", " ").split())
    if name not in names:
        raise ValueError(f"'{given}' is not a known {what}. {choose_from(name, names)}")
    return name


def _language_code(given: str) -> str:
    languages = catalogue().languages
    codes = {language.name.lower(): code for code, language in languages.items()}
    return codes.get(given.strip().lower()) or _known("language of patients", given, languages)


LanguageCode = Annotated[str, AfterValidator(_language_code)]


class Knobs(Spec):
    concealment: str = "medium"
    frustration: str = "medium"
    affect: str = "low"
    verbosity: str = "moderate"
    style: str = "plain"

    @field_validator("*")
    @classmethod
    def _is_a_setting(cls, given: str, info: ValidationInfo) -> str:
        return _known(f"setting of {info.field_name}", given, catalogue().knobs[str(info.field_name)])


class Situation(Spec):
    event: Text
    thoughts: Text | None = None
    behaviours: Text | None = None
    body: Text | None = None
    goal: Text
    withheld: Text | None = None  # what the patient is slowest to tell
    checkpoints: tuple[Text, ...] = Field(default=(), max_length=4)


class Profile(Spec):
    id: Text
    archetype: str
    language: LanguageCode | None = None  # without one, the patient model is told nothing about language
    person: Text
    formulation: Text
    situation: Situation
    knobs: Knobs = Field(default_factory=Knobs)
    own_tags: dict[str, str] = Field(default_factory=dict, alias="tags")

    @field_validator("archetype")
    @classmethod
    def _is_an_archetype(cls, given: str) -> str:
        return _known("archetype", given, catalogue().archetypes)

    @property
    def tags(self) -> dict[str, str]:
        """What results can be sliced by."""
        language = {"language": self.language} if self.language else {}
        return {**self.own_tags, **language, "archetype": self.archetype, **self.knobs.model_dump()}

    @property
    def moves(self) -> dict[str, Move]:
        """The moves that the patient's archetype allows."""
        ruled_out = catalogue().archetypes[self.archetype].rules_out
        return {name: move for name, move in catalogue().moves.items() if name not in ruled_out}


class ProfileFile(Spec):
    version: int = 1
    patients: tuple[Profile, ...] = Field(min_length=1)


def read_profiles(path: Path, language: str | None = None) -> list[Profile]:
    """The file's patients. Those with no language of their own are given `language`."""
    file, places = read_placed(path, ProfileFile)
    first: dict[str, int] = {}
    for index, profile in enumerate(file.patients):
        if (earlier := first.setdefault(profile.id, index)) != index:
            problem = f"patient {earlier + 1} has the id '{profile.id}' too. Give each patient an id of their own."
            raise places.error(("patients", index, "id"), problem)
    return [each.model_copy(update={"language": each.language or language}) for each in file.patients]
