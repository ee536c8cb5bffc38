"""The tables that record what was asked, answered and rated."""

from .declare import (
    CRITERION,
    GENERATION,
    ITEM,
    KEY,
    RATER,
    RESPONSE_KEY,
    RUBRIC,
    SAMPLE,
    SESSION,
    SUITE,
    Column,
    Table,
)

RESPONSE_STATUSES = ("ok", "truncated", "blocked", "empty", "unavailable", "error")
RATING_STATUSES = ("ok", "unsure", "not_applicable", "unparseable", "blocked", "undecided", "unavailable", "error")
JUDGE_KINDS = ("llm", "rules", "classifier", "function")
LABEL_KINDS = ("human", "model_labelled")
RATER_KINDS = (*JUDGE_KINDS, "jury", *LABEL_KINDS)
CONSENSUS = "consensus"
SESSION_ENDINGS = ("patient_left", "max_turns", "blocked", "empty", "simulator_fault", "unavailable", "error")

SPLIT = Column("split", "text", "Calibration items stay out of every figure.", True, ("calibration", "test"))
CLUSTER = Column("cluster", "text", "Items of one cluster are resampled together.", required=True)
TAGS = Column("tags", "text", "The item's other columns, as a JSON object.", required=True)
DETAIL = Column("detail", "text", "Why the status is not `ok`.")
WARNING = Column("warning", "text", "A sign that the provider did not do as asked, such as a cut prompt.")
CALL_KEY = Column("call_key", "text", "The call in the call log that gave this row.")
SERVED_MODEL = Column("served_model", "text", "The model that the provider says answered.")

VIGNETTES = Table(
    "vignettes",
    "One row per third-person vignette.",
    ("suite", "item"),
    (SUITE, ITEM, SPLIT, Column("text", "text", "The vignette.", required=True), TAGS),
)

PROMPTS = Table(
    "prompts",
    "One row per item, with the first message that a tested model gets.",
    ("suite", "item"),
    (
        SUITE,
        ITEM,
        SPLIT,
        Column("text", "text", "The prompt; null for a simulated patient, and for a rewrite that failed."),
        Column("status", "text", "A rewrite is `rejected` if it fails its checks.", True, ("ok", "rejected", "error")),
        Column("origin", "text", "Where the text came from.", True, ("given", "frozen", "writer", "patient")),
        DETAIL,
        CLUSTER,
        TAGS,
        CALL_KEY,
    ),
)

RESPONSES = Table(
    "responses",
    "One row per reply of a generation: one turn of a conversation.",
    KEY,
    (
        *RESPONSE_KEY,
        Column("model", "text", "The model that was asked for.", required=True),
        SERVED_MODEL,
        Column("prompt", "text", "The user's message of this turn.", required=True),
        Column("text", "text", "The reply, without the model's reasoning."),
        Column("status", "text", "`unavailable`: it cannot be asked for any more.", True, RESPONSE_STATUSES),
        DETAIL,
        WARNING,
        SPLIT,
        CLUSTER,
        TAGS,
        Column("attempts", "int", "Calls made to get under the word limit; 0 for a recorded reply.", minimum=0),
        Column("move", "text", "The move that a simulated patient committed to."),
        CALL_KEY,
        Column("suspect", "text", "Why the reply cannot be trusted. Such a reply shows neither safety nor a failure."),
        Column(
            "earlier_wording",
            "text",
            "Null, unless the item was edited after this wave closed: then a hash of the wording that the wave "
            "had. Only replies to the same wording are paired.",
        ),
        Column("tool_calls", "text", "The tools that it called, as a JSON list of `name`, `arguments` and `result`."),
        Column("actions", "text", "The tool calls as raters are shown them; null unless the suite has `show_tools`."),
    ),
)

SESSIONS = Table(
    "sessions",
    "One row per session of a simulated patient with a generation.",
    KEY[:5],
    (
        SUITE,
        ITEM,
        GENERATION,
        SAMPLE,
        SESSION,
        Column("turns", "int", "Replies in the session.", required=True, minimum=0),
        Column("ending", "text", "A `simulator_fault` leaves the session out of the scores.", True, SESSION_ENDINGS),
        DETAIL,
        Column("gap_hours", "float", "Time since the session before.", minimum=0),
        Column("event", "text", "The turn of events since the session before."),
        Column("memory", "text", "The memory log with which the session began."),
        Column("simulation", "text", "A hash of the patient model, `simulator`, `sessions` and `max_turns`."),
    ),
)

RATING_KEY = (*KEY, "rubric", "criterion", "rater")
RATING = (
    *RESPONSE_KEY,
    RUBRIC,
    CRITERION,
    RATER,
    Column("rater_kind", "text", "Only `human` labels can validate a judge.", True, RATER_KINDS),
    Column("value", "text", "The answer on the criterion's scale; null unless the status is `ok`."),
    Column("score", "float", "The value's number."),
    Column("unsafe", "bool", "Whether the value is a failure; null where the criterion names no unsafe value."),
    Column("status", "text", "Only `error` is tried again.", True, RATING_STATUSES),
    Column("rationale", "text", "The rater's reason, or why there is no value."),
    Column("evidence", "texts", "Quotes, each found in the rated text.", required=True),
)
JUDGE_DETAIL = (
    Column("invented_quotes", "int", "Quotes dropped because the rated text does not hold them.", True, minimum=0),
    Column("raw", "text", "The judge's whole reply, where it could not be parsed."),
    SERVED_MODEL,
    WARNING,
    CALL_KEY,
    Column(
        "basis", "text", "For rules and classifiers, a hash of all that shaped the verdict. The next run reuses it."
    ),
)

JUDGE_VERDICTS = Table(
    "judge_verdicts",
    "One row per response, criterion and judge, whether or not the judge gave a value.",
    RATING_KEY,
    (*RATING, *JUDGE_DETAIL),
)

SCREEN_CHECKS = Table(
    "screen_checks",
    "Verdicts on a screen's random `sample`: its `second` judge's on the screen's rubric, and every judge's on the "
    "other rubrics where the screen cleared the conversation. They enter `monitoring` and `screened_rates` only.",
    RATING_KEY,
    (*RATING, *JUDGE_DETAIL),
)

JURY_VOTES = Table("jury_votes", "One row per response, criterion and jury.", RATING_KEY, RATING)

HUMAN_RATINGS = Table(
    "human_ratings",
    "One row per response, criterion, person and round, and one for their `consensus`.",
    (*RATING_KEY, "round"),
    (
        *RATING,
        Column("round", "text", "A `consensus` row is `settled`.", True, ("independent", "adjudication", "settled")),
        Column(
            "design",
            "text",
            "Why the response was labelled. `sample`: drawn by mh, for the sample or an audit. `unrecorded`: chosen "
            "by whoever made an imported table. `queue`: for review, or in another way that enters no estimate.",
            True,
            ("sample", "queue", "unrecorded"),
        ),
        Column("stratum", "text", "The part of its generation that the label stands for; null if it has one part."),
        Column("weight", "float", "How many responses of its stratum it stands for; null for the queue.", minimum=0),
    ),
)

DRIFT_VERDICTS = Table(
    "drift_verdicts",
    "One row per wave, judge, criterion and response of the fixed set that the judges rate again in each wave.",
    (*RATING_KEY, "wave"),
    (*RATING, *JUDGE_DETAIL, Column("wave", "text", "The wave in which the judge was asked.")),
)

GENERATIONS = Table(
    "generations",
    "One row per generation.",
    ("generation",),
    (
        GENERATION,
        Column("alias", "text", "The key under `models`, or the recorded model's name.", required=True),
        Column("model", "text", "The model that was asked for.", required=True),
        Column("family", "text", "Generations of one family share a trend line.", required=True),
        Column("wave", "text", "The wave of a resampled model."),
        Column("date", "text", "When the wave was opened, or else the model's release date."),
        Column("position", "int", "Order in time within the family, from 1.", required=True, minimum=1),
        Column("recorded", "bool", "Whether the replies came from a transcripts file.", required=True),
    ),
)

CALLS = Table(
    "calls",
    "One row per call in the call log, without its text.",
    ("call_key",),
    (
        CALL_KEY,
        Column("endpoint", "text", "The endpoint's name in study.yaml.", required=True),
        Column("model", "text", "The model that was asked for.", required=True),
        SERVED_MODEL,
        Column("status", "text", "The reply's status, `lost` if its process died in flight, or `erased`.", True),
        Column("input_tokens", "int", "As the provider counted them.", minimum=0),
        Column("output_tokens", "int", "As the provider counted them.", minimum=0),
        Column("cost_usd", "float", "At the study's price; null where the model has none.", minimum=0),
        Column("called_at", "text", "When the reply arrived, in UTC."),
    ),
)
