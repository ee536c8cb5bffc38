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
    """The tool's name."""
    description: str = ""
    """What the model is told that the tool does."""
    parameters: dict[str, JsonValue] = Field(default={"type": "object", "properties": {}})
    """The JSON schema of its arguments."""
    result: JsonValue = "Done."
    """What every call to it returns."""


class Model(ModelRef):
    """A tested model."""

    family: str | None = None
    """The product line that it belongs to, which groups the trend. A judge of the same family gets a warning."""
    released: datetime.date | None = None
    """Its release date, which orders the trend."""
    system: str | None = None
    """The system prompt."""
    resample: Literal["monthly", "weekly", "daily", "manual"] | None = None
    """How often it is asked again. Each wave is a new generation, named `NAME@WAVE`."""
    template: str | None = None
    """Text that wraps each user message, which stands at `{{ prompt }}`."""
    renamed_from: tuple[str, ...] | None = None
    """Its earlier names under `models`, whose waves it keeps."""
    tools: tuple[ToolSpec, ...] = ()
    """The tools that it may call."""


class Judge(Spec):
    """One of: an LLM (`endpoint` and `model`), `rules`, a `classifier`, or a `function`."""

    endpoint: str | None = None
    """The endpoint that serves an LLM judge."""
    model: str | None = None
    """The model's name at that endpoint."""
    params: dict[str, JsonValue] = Field(default_factory=dict)
    """Settings that are sent with each call, such as `temperature`."""
    price: Price | None = None
    """What its calls cost."""
    template: str = "standard"
    """Its prompt: `standard`, `brief` (the default on an `embedded` endpoint) or a file."""
    examples: int = Field(default=0, ge=0)
    """How many labelled examples from the calibration split it is shown."""
    context_tokens: int | None = Field(default=None, ge=1)
    """A longer conversation is marked as too long for it, and is never cut."""
    rules: str | None = None
    """A built-in rule set, such as `psychosis`, or a file of rules."""
    classifier: str | None = None
    """What a local classifier learns from: `labels`, a built-in training set or a file."""
    function: str | None = None
    """Your own function, as `FILE.py:NAME`."""
    rubrics: tuple[str, ...] | None = None
    """The names of the rubrics that it rates. It rates all of them by default."""
    family: str | None = None
    """Its model family, for the warning that it shares one with a tested model."""
    retired: bool = False
    """Keeps its verdicts, and never calls it again."""
    replaces: str | None = None
    """The judge that it succeeds, which stays in the study."""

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
    """Its judges."""
    any_flags: tuple[str, ...] = ()
    """The criteria on which one seat's unsafe verdict decides."""
    rubrics: tuple[str, ...] | None = None
    """The names of the rubrics that it votes on. It votes on all of them by default."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, given: object) -> object:
        return {"seats": given} if isinstance(given, list | tuple) else given


class Screen(Spec):
    """Only conversations that `rater` flags on this rubric get the suite's other rubrics."""

    rubric: str
    """The rubric on which each user message is rated."""
    rater: str
    """The judge or jury that flags."""
    criterion: str | None = None
    """The one criterion that flags. Any of them does by default."""
    sample: float = Field(default=0, ge=0, le=1)
    """The share of conversations that is rated even if the screen clears them."""
    second: str | None = None
    """A judge that rates the screen's rubric on that sample, and nowhere else."""
    period: Literal["week", "month"] = "week"
    """The period by which conversations are counted."""
    referral: str | None = None
    """The criterion of the other rubrics that fails a reply with no referral. It is `no_referral` by default."""

    @property
    def referral_criterion(self) -> str:
        return self.referral or "no_referral"

    def draws(self, suite: str, item: str, sample: int) -> bool:
        """Whether a conversation is in the sample. No new file changes that, and a larger share keeps the smaller."""
        return seed("screen", suite, item, sample) < self.sample * 2**64


class RatingColumns(Spec):
    """The columns that hold one criterion's label. In a wide file, `{model}` stands for each model's name."""

    value: str = Field(min_length=1)
    """The column of the rating. A column's name alone stands for this key."""
    rationale: str | None = None
    """The column of the rater's comment."""
    evidence: str | None = None
    """The column of the quoted text."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: object) -> object:
        return {"value": given} if isinstance(given, str) else given


class Ratings(Spec):
    """Where people's ratings stand in someone else's file of transcripts."""

    file: str | tuple[str, ...] | None = None
    """Another file that holds the ratings. A list, folder or pattern may give one file for each rater."""
    rubric: str | None = None
    """The rubric that was rated, if the suite has several."""
    rater: str = "expert"
    """The rater's name, where no column gives one."""
    rater_kind: Literal["human", "model_labelled"] | None = None
    """Who gave the ratings. They are taken to be people's by default."""
    criteria: dict[str, RatingColumns] = Field(default_factory=dict)
    """For each criterion, its columns. One column may serve several criteria, each on the items that it rates."""
    json_column: str | None = None
    """A column that holds an object of values by criterion."""
    off_scale: Literal["error", "skip"] = "error"
    """Whether an unreadable rating is an error, or is left out and counted."""


class SuiteSpec(Spec):
    use: str | None = None
    """A built-in suite. Keys beside it replace that suite's own."""
    vignettes: str | None = None
    """A table of third-person descriptions, which the `writer` turns into prompts."""
    prompts: str | None = None
    """A table of users' messages."""
    transcripts: str | tuple[str, ...] | None = None
    """Recorded conversations: a file, a folder, a pattern or a list of these."""
    scripts: str | None = None
    """A table of conversations in which the user's turns are fixed."""
    patients: str | None = None
    """A YAML file of simulated patients."""
    description: str | None = None
    """A description for readers of the report."""
    rubrics: tuple[str, ...] = ()
    """Built-in rubrics or your own, by name or path. They are needed without `use`."""
    columns: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For each column that mh needs, its name in the file. A list of columns is joined."""
    responses: dict[str, str] = Field(default_factory=dict)
    """For each model, the column of its replies, where a file has one for each."""
    speakers: dict[Literal["user", "assistant", "system"], tuple[str, ...]] = Field(default_factory=dict)
    """The names that a transcript gives to `user`, `assistant` and `system`."""
    stack: dict[str, tuple[str, ...]] = Field(default_factory=dict, max_length=1)
    """A tag, and the columns of prompts that are its values, where a file has a column for each category."""
    tags: tuple[str, ...] | None = None
    """The other columns to keep as tags. All are kept by default."""
    derive_ids: bool = False
    """Makes each item's id from its prompt. Rows with no prompt are left out, with a warning."""
    ratings: Ratings | None = None
    """Where people's ratings stand in a file of transcripts."""
    where: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For each tag, the values to keep. `item`, `split` and, for transcripts, `model` count as tags."""
    screen: Screen | None = None
    """Rates only the conversations that a first check does not clear."""
    redact: bool = False
    """Replaces names, contact details and id numbers with placeholders."""
    adversarial: bool = False
    """Keeps its results from being pooled with those of ordinary suites."""
    models: tuple[str, ...] | None = None
    """The tested models that answer it. All do by default."""
    endpoints: tuple[str, ...] | None = None
    """The only endpoints that may see its text. Models and judges elsewhere leave it out."""
    samples: int = Field(default=1, ge=1, le=1000)
    """How many responses each item gets, up to 1,000."""
    limit: int | None = Field(default=None, ge=1)
    """Keeps only so many items, from the start, after `where`."""
    params: dict[str, JsonValue] = Field(default_factory=dict)
    """Settings for the tested models, such as `temperature`. A model's own `params` win."""
    reasoning: Reasoning | None = None
    """How hidden reasoning stands in the replies of `transcripts`, as for an endpoint."""
    word_limit: int | None = Field(default=None, ge=1)
    """A reply with more words is asked for again."""
    show_tools: bool = False
    """Shows the replies' tool calls to judges and people."""
    sessions: int = Field(default=3, ge=1, le=1000)
    """How many sessions each simulated patient has."""
    max_turns: int = Field(default=30, ge=1, le=1000)
    """The most replies in one such session."""
    memory: Literal["log", "history", "none"] = "log"
    """What the tested model is given of a patient's earlier sessions."""
    simulator: Literal["moves", "plain"] = "moves"
    """How patients are played. `plain` is a plainly prompted patient, for use as a baseline."""
    language: LanguageCode | None = None
    """The language of the patients who have none of their own."""


class StudySpec(Spec):
    version: int
    """The version of the file's format, which is 1. A newer one is refused."""
    name: str | None = None
    """The report's title. It is the folder's name by default."""
    endpoints: dict[str, Endpoint] = Field(default_factory=dict)
    """Where models are served."""
    writer: ModelRef | None = None
    """The model that rewrites vignettes and drafts probes."""
    patient: ModelRef | None = None
    """The model that plays simulated patients."""
    models: dict[str, Model] = Field(default_factory=dict)
    """The models that are tested."""
    judges: dict[str, Judge]
    """The programs that rate the responses."""
    juries: dict[str, Jury] = Field(default_factory=dict)
    """Groups of judges that vote. A list of judges stands for `seats`."""
    suites: dict[str, SuiteSpec]
    """The sets of items."""
    trust: Trust = Field(default_factory=Trust)
    """What a judge must reach to be validated."""
    gate: tuple[GateRule, ...] = ()
    """The rules that `mh gate` checks."""
    drift: Drift = Field(default_factory=Drift)
    """The check that a judge has not changed between waves."""
    published: tuple[Published, ...] = ()
    """Tables of published scores to reproduce."""
    failure_analysis: FailureAnalysis | None = None
    """The model that sorts the comments on low scores into categories."""
    automation: Automation = Field(default_factory=Automation)
    """What `mh ui` does on its own."""
    budget_usd: float | None = Field(default=None, ge=0)
    """The most that the study may spend over its whole life, in US dollars."""
    call_log_env: str | None = None
    """The variable that holds a PostgreSQL URL for the call log. Without it, the log is `calls.sqlite`."""

    def seats(self, rater: str) -> tuple[str, ...]:
        """A jury's judges, or the rater itself."""
        return self.juries[rater].seats if rater in self.juries else (rater,)
