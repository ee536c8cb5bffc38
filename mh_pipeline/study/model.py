"""A loaded study: study.yaml with every file that it names read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..paths import Folder
from .endpoints import ModelRef
from .patients import Profile
from .privacy.markers import Marker
from .product import Product
from .rubric import Rubric
from .rules import RuleSet
from .setting import SUITE_KEYS, ItemWording, Setting, SuiteWording
from .spec import Model, StudySpec, SuiteSpec

Source = Literal["vignettes", "prompts", "transcripts", "scripts", "patients"]


@dataclass(frozen=True)
class Item:
    id: str
    split: str
    cluster: str
    tags: Mapping[str, str]
    vignette: str | None = None
    prompts: tuple[str, ...] = ()  # one, or a script's turns; none for a patient or a vignette not yet frozen
    profile: Profile | None = None


@dataclass(frozen=True)
class Exchange:
    session: int
    turn: int
    prompt: str
    response: str
    stop_reason: str = ""  # as the log gives it
    tool_calls: str | None = None  # as JSON


@dataclass(frozen=True)
class Transcript:
    """A recorded conversation. Its tags are its item's, and its own row's."""

    item: str
    model: str
    sample: int
    tags: Mapping[str, str]
    exchanges: tuple[Exchange, ...]


@dataclass(frozen=True)
class Withheld:
    """An erased person's conversation that a file still holds. Only `mh erase` looks at its text."""

    salts: frozenset[str]  # of the markers that it matches
    item: str  # its id in the study, where redaction may have given it another
    transcript: Transcript
    place: str  # the file and row


@dataclass(frozen=True)
class LabelRow:
    """A label as a user's file gives it, not yet bound to a response."""

    place: str  # the file and row, for messages
    item: str
    model: str
    rater: str
    criterion: str
    value: str
    suite: str | None = None
    rubric: str | None = None
    sample: int | None = None
    session: int | None = None
    turn: int | None = None
    round: str = "independent"
    rationale: str | None = None
    evidence: tuple[str, ...] = ()
    kind: str | None = None  # the `rater_kind` column, as written


@dataclass(frozen=True)
class Suite:
    name: str
    spec: SuiteSpec  # with a built-in suite's own keys filled in, and only the `models` that `endpoints` allows
    source: Source
    items: Mapping[str, Item]
    rubrics: tuple[Rubric, ...]  # the screen's rubric among them
    transcripts: tuple[Transcript, ...] = ()
    labels: tuple[LabelRow, ...] = ()  # ratings that came in the suite's own file
    items_hash: str = ""  # of the items and transcripts
    withheld: tuple[Withheld, ...] = ()
    unredacted: frozenset[str] = frozenset()  # the `text_code` of each message that redaction changed. Never stored.

    @property
    def simulated(self) -> bool:
        """Whether the study's `patient` model plays the user."""
        return self.source == "patients"

    @property
    def recorded(self) -> bool:
        """Whether all of its replies come from a file, so that no model is asked."""
        return self.source == "transcripts"

    @property
    def multi_turn(self) -> bool:
        """Whether a tested model is asked to hold a conversation."""
        return self.source in ("patients", "scripts")

    @property
    def rewritten(self) -> bool:
        """Whether its prompts are made from vignettes."""
        return self.source == "vignettes"

    @property
    def unwritten(self) -> list[str]:
        """The items whose prompt the study's `writer` must make."""
        return [item.id for item in self.items.values() if not item.prompts] if self.rewritten else []

    def asks(self, alias: str) -> bool:
        """Whether the tested model under this key of `models` answers the suite."""
        return not self.recorded and (self.spec.models is None or alias in self.spec.models)

    def allows(self, endpoint: str | None) -> bool:
        """Whether this endpoint may see the suite's text. A judge with none sends nothing anywhere."""
        return endpoint is None or self.spec.endpoints is None or endpoint in self.spec.endpoints


@dataclass(frozen=True)
class Study:
    folder: Folder
    spec: StudySpec
    suites: Mapping[str, Suite]
    rubrics: Mapping[str, Rubric]  # by name
    rules: Mapping[str, RuleSet] = field(default_factory=dict)  # by judge
    files: Mapping[str, str] = field(default_factory=dict)  # each of the user's files that was read: its SHA-256
    warnings: tuple[str, ...] = ()
    failure_categories: Mapping[str, str] = field(default_factory=dict)  # id: definition
    products: Mapping[str, Product] = field(default_factory=dict)  # by endpoint
    functions: Mapping[str, ModelRef] = field(default_factory=dict)  # by judge: how its function is called
    rubric_files: Mapping[str, Path] = field(default_factory=dict)  # by the rubric's name
    erased: tuple[Marker, ...] = ()

    def endpoint_of(self, judge: str) -> str | None:
        """None for a judge whose verdicts are worked out afresh, and never logged."""
        return self.functions[judge].endpoint if judge in self.functions else self.spec.judges[judge].endpoint

    @property
    def name(self) -> str:
        return self.spec.name or self.folder.root.name

    @property
    def setting(self) -> Setting:
        suites = {name: suite.spec.model_dump(mode="json", include=SUITE_KEYS) for name, suite in self.suites.items()}
        return Setting(patient=self.spec.patient, suites=suites)

    @property
    def wordings(self) -> dict[str, SuiteWording]:
        """What the tested models are asked, by suite."""
        return {
            name: SuiteWording(
                items={
                    item.id: ItemWording(
                        prompts=item.prompts, vignette=None if item.prompts else item.vignette, profile=item.profile
                    )
                    for item in suite.items.values()
                },
                writer=self.spec.writer if suite.unwritten else None,
            )
            for name, suite in self.suites.items()
            if not suite.recorded
        }


@dataclass(frozen=True)
class Expected:
    """The user's own product as it is now, and as mh first saw it. What is None is not checked."""

    remembers: bool
    code: str | None = None
    first_code: str | None = None
    version: str | None = None  # empty where the product could not be asked
    first_version: str | None = None


@dataclass(frozen=True)
class Generation:
    name: str
    alias: str
    model: Model | None  # None where every reply is recorded
    wave: str = ""
    opened: str | None = None  # when the wave was opened, as an ISO timestamp
    closed: bool = False  # an earlier wave, which only replays
    setting: Setting | None = None  # of a closed wave; any other generation has the study's
    # Only the stage that asks it fills in the rest, from the call log.
    expected: Expected | None = None
    discarded: frozenset[str] = frozenset()  # the keys of calls that are to be made again
    heard_before: Mapping[str, str] = field(default_factory=dict)  # see CallLog.heard_before
    labelled: frozenset[str] = frozenset()  # conversations that start again only with consent; see dialogue/takes.py
