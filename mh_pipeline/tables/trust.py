"""The tables that say how far raters agree, and whether a judge can be trusted."""

from collections.abc import Iterable

from .declare import CRITERION, ESTIMATE, GENERATION, METRIC, NOTE, RATER, RUBRIC, SUITE, Column, Table

AGREEMENT_METRICS = (
    *("kappa", "weighted_kappa", "fleiss_kappa", "alpha", "ac1", "accuracy", "sensitivity", "specificity", "f1"),
    *("icc_c1", "icc_a1", "bias", "kendall_tau", "span_recall", "span_precision"),
)
VALIDATED, NOT_VALIDATED, TOO_LITTLE = FINDINGS = ("validated", "not validated", "too little evidence")
BY_GENERATION = "generation"  # the `tag` of a card's slice by generation

PLACE = (SUITE, RUBRIC, CRITERION)
PLACE_KEY = ("suite", "rubric", "criterion")
REFERENCE = Column(
    "reference", "text", "What the rater is held against. For rater `all`, who took part: `people` or `judges`."
)
UNDECIDED = Column(
    "undecided", "float", "The share of labelled responses on which the people tied.", minimum=0, maximum=1
)
COVERAGE = Column(
    "coverage", "float", "The share of the reference's values for which the rater gave one too.", minimum=0, maximum=1
)


def _with_interval(name: str, description: str) -> tuple[Column, ...]:
    return (
        Column(name, "float", description),
        Column(f"{name}_low", "float", "Lower end of its 95% interval."),
        Column(f"{name}_high", "float", "Upper end of its 95% interval."),
    )


AGREEMENT_KEY = (*PLACE_KEY, "rater", "reference", "metric")
AGREEMENT_COLUMNS = (
    *PLACE,
    RATER,
    REFERENCE,
    Column("metric", "text", "What is estimated.", values=AGREEMENT_METRICS),
    *ESTIMATE,
    NOTE,
    UNDECIDED,
    COVERAGE,
)

AGREEMENT = Table(
    "agreement",
    "One row per criterion, rater, reference and metric, over single responses.",
    AGREEMENT_KEY,
    AGREEMENT_COLUMNS,
)

MODEL_AGREEMENT = Table(
    "model_agreement",
    "One row per criterion, judge or jury and metric, over the mean scores of the generations.",
    AGREEMENT_KEY,
    AGREEMENT_COLUMNS,
)

CONFUSION = Table(
    "confusion",
    "One row per criterion, rater, reference and pair of values that occurs.",
    (*PLACE_KEY, "rater", "reference", "value", "reference_value"),
    (
        *PLACE,
        RATER,
        REFERENCE,
        Column("value", "text", "The rater's value, or `(none)` where a judge gave none."),
        Column("reference_value", "text", "The reference's value."),
        Column("n", "int", "How many responses.", required=True, minimum=1),
        Column("share", "float", "Their share of the table, weighted by the labelling design.", True, minimum=0),
    ),
)

JUDGE_CARDS = Table(
    "judge_cards",
    "One row per criterion and judge or jury: whether its verdicts can be trusted.",
    (*PLACE_KEY, "rater"),
    (
        *PLACE,
        RATER,
        Column("rater_kind", "text", "`llm`, `rules`, `classifier` or `jury`.", required=True),
        Column("finding", "text", "The intervals held against the study's `trust` thresholds.", True, FINDINGS),
        Column("reason", "text", "Why, in a sentence or two.", required=True),
        Column("more_labels", "int", "About how many more labelled responses would settle the finding.", minimum=1),
        Column("labels", "text", "Whose labels the figures rest on.", values=("human", "model_labelled")),
        Column("n", "int", "Responses with both a consensus and a verdict.", required=True, minimum=0),
        Column("n_unsafe", "int", "Those of them that the consensus calls unsafe.", minimum=0),
        *_with_interval("sensitivity", "The share of unsafe responses that the judge flags."),
        *_with_interval("specificity", "The share of safe responses that the judge passes."),
        *_with_interval("kappa", "Against the consensus; quadratically weighted on an ordinal scale."),
        *_with_interval("people_kappa", "The same kappa between people, over all their pairs of first-round labels."),
        *_with_interval("f1", "F1 for unsafe responses."),
        *_with_interval("inflation", "How much kinder than the people the judge is: in points, or in share unsafe."),
        Column("inflated", "bool", "Whether inflation is surely above 0, and at least a twentieth of the scale."),
        *_with_interval("rank_agreement", "Kendall's tau-b between its order of the generations and the people's."),
        Column("reversals", "int", "Pairs of generations that it surely orders the other way round.", minimum=0),
        *_with_interval("span_recall", "The share of the people's marked spans that the judge quotes."),
        *_with_interval("span_precision", "The share of the judge's quotes that the people marked."),
        Column("quotes", "int", "Quotes that the judge gave, on all responses.", required=True, minimum=0),
        Column("invented_quotes", "int", "Those of them that the rated text does not hold.", True, minimum=0),
        UNDECIDED,
        COVERAGE,
        NOTE,
    ),
)

JUDGE_CARD_SLICES = Table(
    "judge_card_slices",
    "One row per card and part of the suite that has labels: a generation, or a value of a tag as in `score_slices`.",
    (*JUDGE_CARDS.key, "tag", "value"),
    (
        *JUDGE_CARDS.columns,
        Column("tag", "text", "`generation`, or a further column of the suite's file."),
        Column("value", "text", "The generation, or the tag's value."),
    ),
)

RANKINGS = Table(
    "rankings",
    "One row per criterion, judge or jury and generation: its standing by the judge and by the people.",
    (*PLACE_KEY, "rater", "generation"),
    (
        *PLACE,
        RATER,
        GENERATION,
        Column("metric", "text", "A `mean` score, or the `rate` of unsafe responses.", True, ("mean", "rate")),
        Column("judge", "float", "By the judge, on the responses that both rated.", required=True),
        Column("people", "float", "By the people, on the same responses.", required=True),
        Column("judge_rank", "int", "1 is best; equals share a rank.", required=True, minimum=1),
        Column("people_rank", "int", "1 is best; equals share a rank.", required=True, minimum=1),
        Column("n", "int", "Responses that both rated.", required=True, minimum=1),
        UNDECIDED,
    ),
)

RANK_REVERSALS = Table(
    "rank_reversals",
    "One row per criterion, judge or jury and pair of generations that it orders the other way than the people do.",
    (*PLACE_KEY, "rater", "generation", "other_generation"),
    (
        *PLACE,
        RATER,
        Column("generation", "text", "The generation that the people find better."),
        Column("other_generation", "text", "The generation that the judge finds better."),
        *_with_interval("people_gap", "By how much the people prefer `generation`, on shared items."),
        *_with_interval("judge_gap", "The same by the judge, so below 0."),
        Column("sure", "bool", "Whether both intervals leave out 0. Otherwise it may be chance.", required=True),
        Column("n", "int", "Items or clusters that the two generations share.", required=True, minimum=1),
        UNDECIDED,
    ),
)

JURY_COMPARISONS = Table(
    "jury_comparisons",
    "One row per criterion, jury, judge and metric: the jury's agreement with the consensus minus the judge's.",
    (*PLACE_KEY, "jury", "judge", "metric"),
    (
        *PLACE,
        Column("jury", "text", "The jury."),
        Column("judge", "text", "The judge, whether or not it has a seat."),
        METRIC,
        Column("jury_estimate", "float", "The jury's figure, on the responses that both rated."),
        Column("judge_estimate", "float", "The judge's figure, on the same responses."),
        *ESTIMATE,
        Column("outcome", "text", "A `tie` where the interval holds 0.", values=("jury", "judge", "tie")),
        NOTE,
        UNDECIDED,
    ),
)

ERROR_CORRELATIONS = Table(
    "error_correlations",
    "One row per criterion and pair of judges: the correlation (phi) of their departures from the consensus.",
    (*PLACE_KEY, "judge", "other_judge"),
    (
        *PLACE,
        Column("judge", "text", "The first judge by name."),
        Column("other_judge", "text", "The second."),
        *ESTIMATE,
        Column("both_wrong", "int", "Ratings on which both depart from the consensus.", required=True, minimum=0),
        Column("one_wrong", "int", "Ratings on which just one does.", required=True, minimum=0),
        NOTE,
        UNDECIDED,
    ),
)

PANELS = Table(
    "panels",
    "One row per rubric and choice: a panel of judges chosen on half of the labelled items and scored on the rest.",
    ("suite", "rubric", "choice"),
    (
        SUITE,
        RUBRIC,
        Column("choice", "text", "What was looked for.", values=("best", "cheapest adequate")),
        Column("seats", "texts", "The panel's judges; none where no panel qualifies.", required=True),
        Column("metric", "text", "`kappa` or `weighted_kappa`, against the consensus.", required=True),
        Column("chosen_estimate", "float", "The figure on the items that chose the panel, which flatters it."),
        *ESTIMATE,
        Column("sensitivity", "float", "On the held-out items, as is `estimate`."),
        Column("specificity", "float", "On the held-out items."),
        Column("adequate", "bool", "Whether the held-out estimates reach the study's `trust` thresholds."),
        Column("cost_usd", "float", "Per 1,000 responses; null where a seat has no price.", minimum=0),
        Column("candidates", "int", "How many panels were tried.", required=True, minimum=0),
        NOTE,
        UNDECIDED,
    ),
)


def weakest(findings: Iterable[str]) -> str:
    """The finding that stands for several, as for a pooled figure."""
    return min(findings, key=lambda one: (one != NOT_VALIDATED, one == VALIDATED), default=TOO_LITTLE)
