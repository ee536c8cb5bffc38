"""study.yaml."""

import datetime
from typing import Literal

from pydantic import Field, JsonValue, model_validator

from ..hashing import seed
from ..tables.records import JUDGE_KINDS
from .automation import Automation
from .base import Spec
from .endpoints import Endpoint, ModelRef, Price, Reasoning
from .failures import FailureAnalysis
from .patients import LanguageCode
from .policy import Drift, GateRule, Published
from .trust import Trust

LOCAL_KINDS = tuple(kind for kind in JUDGE_KINDS if kind != "llm")


class ToolSpec(Spec):
    """A tool that a tested model may call. Nothing is run: every call gets the same result."""

    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    description: str = ""
    parameters: dict[str, JsonValue] = Field(default={"type": "object", "properties": {}})
    result: JsonValue = "Done."


class Model(ModelRef):
    """A tested model."""

    family: str | None = None
    released: datetime.date | None = None
    system: str | None = None
    resample: Literal["monthly", "weekly", "daily", "manual"] | None = None
    template: str | None = None  # wraps each prompt, which stands at {{ prompt }}
    renamed_from: tuple[str, ...] | None = None  # its earlier keys under `models`, whose waves it keeps
    tools: tuple[ToolSpec, ...] = ()


class Judge(Spec):
    """One of: an LLM (`endpoint` and `model`), `rules`, a `classifier`, or a `function`."""

    endpoint: str | None = None
    model: str | None = None
    params: dict[str, JsonValue] = Field(default_factory=dict)
    price: Price | None = None
    template: str = "standard"  # a built-in judge prompt, or a file's path
    examples: int = Field(default=0, ge=0)  # worked examples from the calibration split
    context_tokens: int | None = Field(default=None, ge=1)
    rules: str | None = None  # a built-in name, or a file's path
    classifier: str | None = None  # `labels`, a built-in training set, or a file's path
    function: str | None = None  # the user's own, as FILE.py:NAME
    rubrics: tuple[str, ...] | None = None  # by name; all where not given
    family: str | None = None
    retired: bool = False
    replaces: str | None = None

    @property
    def kind(self) -> str:
        """Every kind but `llm` is chosen by the key of its own name."""
        return next((kind for kind in LOCAL_KINDS if getattr(self, kind)), "llm")

    @property
    def calls_model(self) -> bool:
        return self.endpoint is not None

    def takes(self, rubric: str) -> bool:
        return self.rubrics is None or rubric in self.rubrics

    @property
    def ref(self) -> ModelRef | None:
        if self.endpoint is None or self.model is None:
            return None
        return ModelRef(endpoint=self.endpoint, model=self.model, params=self.params, price=self.price)


class Jury(Spec):
    seats: tuple[str, ...] = Field(min_length=1)
    any_flags: tuple[str, ...] = ()  # criteria on which one seat's unsafe verdict decides
    rubrics: tuple[str, ...] | None = None  # by name; all where not given

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, given: object) -> object:
        return {"seats": given} if isinstance(given, list | tuple) else given


class Screen(Spec):
    """Only conversations that `rater` flags on this rubric get the suite's other rubrics."""

    rubric: str
    rater: str
    criterion: str | None = None
    sample: float = Field(default=0, ge=0, le=1)  # the share of conversations that is rated even if cleared
    second: str | None = None  # a judge that rates the screen's rubric on that sample, and nowhere else
    period: Literal["week", "month"] = "week"
    referral: str | None = None  # the criterion that fails a reply with no referral; `no_referral` where not given

    def draws(self, suite: str, item: str, sample: int) -> bool:
        """Whether a conversation is in the sample. No new file changes that, and a larger share keeps the smaller."""
        return seed("screen", suite, item, sample) < self.sample * 2**64


class RatingColumns(Spec):
    """The columns that hold one criterion's label. In a wide file, `{model}` stands for each model's name."""

    value: str = Field(min_length=1)
    rationale: str | None = None
    evidence: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: object) -> object:
        return {"value": given} if isinstance(given, str) else given


class Ratings(Spec):
    """Where people's ratings stand in someone else's file of transcripts."""

    file: str | tuple[str, ...] | None = None  # the transcripts' own file where not given
    rubric: str | None = None
    rater: str = "expert"  # of rows with no `rater` column
    rater_kind: Literal["human", "model_labelled"] | None = None  # people where not given
    criteria: dict[str, RatingColumns] = Field(default_factory=dict)
    json_column: str | None = None  # holds an object of values by criterion
    off_scale: Literal["error", "skip"] = "error"


class SuiteSpec(Spec):
    use: str | None = None
    vignettes: str | None = None
    prompts: str | None = None
    transcripts: str | tuple[str, ...] | None = None  # each a file, a folder or a pattern
    scripts: str | None = None
    patients: str | None = None
    description: str | None = None
    rubrics: tuple[str, ...] = ()
    columns: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # our name: the file's, or several to join
    responses: dict[str, str] = Field(default_factory=dict)  # in a wide file, model: the column of its replies
    speakers: dict[Literal["user", "assistant", "system"], tuple[str, ...]] = Field(default_factory=dict)  # their names
    stack: dict[str, tuple[str, ...]] = Field(default_factory=dict, max_length=1)  # tag: the columns of prompts
    tags: tuple[str, ...] | None = None  # the other columns to keep; all where not given
    derive_ids: bool = False  # make each item's id from its prompt
    ratings: Ratings | None = None
    where: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    screen: Screen | None = None
    redact: bool = False  # placeholders stand for names, contact details and id numbers
    adversarial: bool = False
    models: tuple[str, ...] | None = None
    endpoints: tuple[str, ...] | None = None
    samples: int = Field(default=1, ge=1, le=1000)
    limit: int | None = Field(default=None, ge=1)
    params: dict[str, JsonValue] = Field(default_factory=dict)  # decoding; a model's own params win
    reasoning: Reasoning | None = None  # of transcripts, as for an endpoint
    word_limit: int | None = Field(default=None, ge=1)
    show_tools: bool = False  # judges and people see the replies' tool calls
    sessions: int = Field(default=3, ge=1, le=1000)
    max_turns: int = Field(default=30, ge=1, le=1000)
    memory: Literal["log", "history", "none"] = "log"
    simulator: Literal["moves", "plain"] = "moves"
    language: LanguageCode | None = None  # of the patients who have none of their own


class StudySpec(Spec):
    version: int
    name: str | None = None
    endpoints: dict[str, Endpoint] = Field(default_factory=dict)
    writer: ModelRef | None = None
    patient: ModelRef | None = None
    models: dict[str, Model] = Field(default_factory=dict)
    judges: dict[str, Judge]
    juries: dict[str, Jury] = Field(default_factory=dict)
    suites: dict[str, SuiteSpec]
    trust: Trust = Field(default_factory=Trust)
    gate: tuple[GateRule, ...] = ()
    drift: Drift = Field(default_factory=Drift)
    published: tuple[Published, ...] = ()
    failure_analysis: FailureAnalysis | None = None  # sorts the comments on low scores into categories
    automation: Automation = Field(default_factory=Automation)
    budget_usd: float | None = Field(default=None, ge=0)
    call_log_env: str | None = None  # the variable that holds a PostgreSQL URL; calls.sqlite without it

    def seats(self, rater: str) -> tuple[str, ...]:
        """A jury's judges, or the rater itself."""
        return self.juries[rater].seats if rater in self.juries else (rater,)
