"""What the label store holds. Each record is one line of JSON, and these fields are the file format."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..tables.key import Key

VERSION = 2

Round = Literal["independent", "adjudication"]
Kind = Literal["human", "model_labelled"]
Design = Literal["sample", "queue", "unrecorded"]
Purpose = Literal["sample", "queue", "calibration"]
Status = Literal["ok", "unsure", "not_applicable", "skipped", "withdrawn"]
Ref = tuple[Key, str]  # a response as it was: its key and its content hash


@dataclass(frozen=True, slots=True)
class Label:
    """One rater's answer to one question about one text, or the record that they left it without one.

    The rationale of a `skipped` one is the rater's note. A `withdrawn` one keeps any comment and evidence.
    """

    key: Key
    content_hash: str
    rubric: str
    criterion: str
    criterion_hash: str
    rater: str
    kind: Kind
    round: Round
    status: Status
    value: str | None
    rationale: str | None = None
    evidence: tuple[str, ...] = ()
    design: Design = "unrecorded"
    at: str = ""

    @property
    def ref(self) -> Ref:
        return self.key, self.content_hash

    @property
    def slot(self) -> tuple[Any, ...]:
        """A later label in the same slot replaces the earlier one."""
        return self.key, self.content_hash, self.rubric, self.criterion_hash, self.rater, self.round

    @property
    def is_answer(self) -> bool:
        return self.status not in ("skipped", "withdrawn")

    @property
    def answer(self) -> str:
        return self.value if self.value is not None else self.status


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn that was shown. `previous` names the turn before it, so a conversation is stored once."""

    content_hash: str
    previous: str | None
    session: int
    turn: int
    prompt: str
    text: str | None
    actions: str | None = None  # the reply's tool calls, where they were shown


@dataclass(frozen=True, slots=True)
class Question:
    """A criterion as it was shown, so that an orphan still says what was asked."""

    criterion_hash: str
    question: str
    definition: str
    scale: dict[str, str]


@dataclass(frozen=True, slots=True)
class Stratum:
    """Responses that share one chance of being drawn. A response stays in the stratum that it first entered."""

    suite: str
    rubric: str
    name: str
    flagged: bool
    members: tuple[Ref, ...]
    disputed: bool = False  # flagged, but not by every judge
    at: str = ""


@dataclass(frozen=True, slots=True)
class Batch:
    """Responses that were in the study when a table was imported or an audit drawn, and in no earlier batch.

    With `flagged_on`, it is instead the part of a batch that judges had flagged, where a table plainly went by that.
    """

    members: tuple[Ref, ...]
    flagged_on: str | None = None  # a rubric
    at: str = ""


@dataclass(frozen=True, slots=True)
class Blanks:
    """Responses for which an imported table or pack had a place on this criterion, and no answer."""

    rubric: str
    criterion: str
    kind: Kind
    design: Design
    responses: tuple[Ref, ...]
    at: str = ""


@dataclass(frozen=True, slots=True)
class Draw:
    """Responses chosen for labelling. `probability` is the share of the stratum drawn so far, this draw included.

    The records of one command, one for each stratum, share their time.
    """

    suite: str
    rubric: str
    purpose: Purpose
    responses: tuple[Ref, ...]
    stratum: str | None = None
    probability: float | None = None
    at: str = ""


@dataclass(frozen=True, slots=True)
class AuditDraw:
    """The next responses in the audit of one generation, in the order in which they are to be labelled.

    `seed` fixes that order. For a rule with a baseline, the baseline's responses to the same items are among them.
    """

    suite: str
    rubric: str
    generation: str
    seed: str
    responses: tuple[Ref, ...]
    whole: bool  # whether every response of these generations on the rubric could be drawn, and not just some tags
    at: str = ""


@dataclass(frozen=True, slots=True)
class Import:
    """A file that was imported."""

    name: str
    sha256: str
    at: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of a rating pack. The pack holds only `code`, so that it gives nothing away."""

    code: str
    key: Key
    content_hash: str
    rubric: str
    criteria: dict[str, str]  # id: hash
    round: Round
    design: Design


@dataclass(frozen=True, slots=True)
class Disclosure:
    """An adjudicator was shown the first round's answers, so whatever they say from now on is not independent."""

    rater: str
    content_hash: str
    criterion_hashes: tuple[str, ...]
    at: str = ""


@dataclass(frozen=True, slots=True)
class Split:
    """How the work is shared from here on. With no raters, everyone labels everything."""

    raters: tuple[str, ...]
    overlap: int  # the percentage of responses that all of them label
    at: str = ""


Record = Label | Turn | Question | Stratum | Batch | Blanks | Draw | AuditDraw | Import | Entry | Disclosure | Split


@dataclass
class Stored:
    """Everything in labels/, oldest first."""

    labels: list[Label] = field(default_factory=list)
    turns: dict[str, Turn] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    strata: list[Stratum] = field(default_factory=list)
    batches: list[Batch] = field(default_factory=list)
    blanks: list[Blanks] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)
    audits: list[AuditDraw] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)
    disclosed: set[tuple[str, str, str]] = field(default_factory=set)  # rater, content hash and criterion hash
    erased_codes: set[str] = field(default_factory=set)  # of the rows of packs whose person was erased
    split: Split = field(default_factory=lambda: Split((), 100))

    def add(self, record: Record) -> None:
        match record:
            case Label():
                self.labels.append(record)
            case Turn():
                self.turns[record.content_hash] = record
            case Question():
                self.questions[record.criterion_hash] = record
            case Stratum():
                self.strata.append(record)
            case Batch():
                self.batches.append(record)
            case Blanks():
                self.blanks.append(record)
            case Draw():
                self.draws.append(record)
            case AuditDraw():
                self.audits.append(record)
            case Import():
                self.imports.append(record)
            case Entry():
                self.entries[record.code] = record
            case Split():
                self.split = record
            case Disclosure():
                self.disclosed.update((record.rater, record.content_hash, each) for each in record.criterion_hashes)
