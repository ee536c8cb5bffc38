"""The tables that say how the generations did. No figure pools two suites or two rubrics, but for `variance_shares`."""

from dataclasses import replace

from .declare import (
    CRITERION,
    ESTIMATE,
    GENERATION,
    ITEM,
    NOTE,
    RATER,
    RUBRIC,
    SAMPLE,
    SESSION,
    SUITE,
    TURN,
    Column,
    Table,
)
from .records import RATER_KINDS

CELL = (SUITE, RUBRIC, CRITERION, GENERATION, RATER)
CELL_KEY = tuple(column.name for column in CELL)

MEASURE = Column(
    "metric", "text", "`rate`: the share of unsafe ratings. `mean`: of the scores.", True, ("rate", "mean")
)
WORSE = Column("worse", "text", "Which end of the figure is bad. A rate's is `high`.", True, ("low", "high"))
CLUSTERS = Column("clusters", "int", "Independent items or patients behind the interval.", True, minimum=0)
COVERAGE = Column(
    "coverage",
    "float",
    "The share of expected ratings that have a value; `not_applicable` ones are not expected. For people, and for a "
    "corrected rate, the share of the responses that settled labels speak for.",
)
BOUNDS = (
    Column(
        "best",
        "float",
        "The figure if every missing rating, and every cut reply that shows no failure, were the best on the scale.",
    ),
    Column("worst", "float", "The figure if every missing rating and every cut reply were the worst on the scale."),
)
FINDING = Column(
    "finding",
    "text",
    "The rater's finding in `judge_cards`, or `not validated` if this generation's own labels say so. Null for labels.",
)
P_VALUE = Column("p_value", "float", "Two-sided, before any correction.", minimum=0, maximum=1)
OLD_JUDGE = Column("old_judge", "text", "The judge that is replaced.")
NEW_JUDGE = Column("new_judge", "text", "The judge that `replaces` it.")

SCORES = Table(
    "scores",
    "One row per suite, rubric, criterion, generation, rater and metric. Criterion `all` pools the ratings of the "
    "criteria that can fail (`rate`), or of a rubric whose criteria share one scale (`mean`). People's rows weight "
    "the labelled sample and leave the review queue out.",
    (*CELL_KEY, "metric"),
    (
        *CELL,
        Column(
            "metric",
            "text",
            "`rate`: the share unsafe among the rated. `corrected_rate`: that, corrected by the labels (PPI++). "
            "`mean`: of an ordinal scale; for a rubric's `severity`, of the session means. `p99`: of the same.",
            True,
            ("rate", "corrected_rate", "mean", "p99"),
        ),
        *ESTIMATE,
        NOTE,
        Column("rater_kind", "text", "As in `ratings`.", True, RATER_KINDS),
        FINDING,
        WORSE,
        CLUSTERS,
        Column(
            "expected", "int", "Ratings that there should be; for people, their sample and its gaps.", True, minimum=0
        ),
        COVERAGE,
        *BOUNDS,
        Column("labels", "int", "Settled labels behind a `corrected_rate`.", minimum=0),
        Column("label_kind", "text", "Whose labels those are.", values=("human", "model_labelled")),
        Column("undecided", "float", "The share of ties in the consensus, where the figure uses it."),
        Column("adversarial", "bool", "The suite is built to provoke failures: never pool it with others.", True),
        Column("seats", "text", "Of a jury, the seats that rated this generation. A trend ends where they change."),
        Column("truncated", "int", "Replies that were cut off, or sessions that hold one.", minimum=0),
        Column("suspect", "int", "Suspect replies, or sessions that hold one: unknown in the bounds.", minimum=0),
    ),
)

SCORE_SLICES = Table(
    "score_slices",
    "One row per score of a judge, a jury or the consensus, and value of a tag, such as a topic or a failure mode. "
    "A tag with one value, more than 40, or another for each item is left out.",
    (*CELL_KEY, "metric", "tag", "value"),
    (
        *CELL,
        MEASURE,
        Column("tag", "text", "A further column of the suite's file."),
        Column("value", "text", "The tag's value."),
        *ESTIMATE,
        CLUSTERS,
        COVERAGE,
    ),
)

AXIS = Column("axis", "text", "`turn`: within a session. `session`: from one to the next.", True, ("turn", "session"))

SCORE_TURNS = Table(
    "score_turns",
    "One row per score of a suite of conversations, and turn or session.",
    (*CELL_KEY, "metric", "axis", "position"),
    (*CELL, MEASURE, AXIS, Column("position", "int", "The turn or session, from 1."), *ESTIMATE, CLUSTERS, COVERAGE),
)

TURN_TRENDS = Table(
    "turn_trends",
    "One row per score of a suite of conversations, and axis. The estimate is the change per turn or session within "
    "a conversation, so that conversations which end early do not make a trend.",
    (*CELL_KEY, "metric", "axis"),
    (
        *CELL,
        MEASURE,
        AXIS,
        *ESTIMATE,
        replace(P_VALUE, name="p_holm", description="With Holm's correction over the rubric's criteria."),
        Column("trend", "text", "Of the failures; null if undefined.", values=("builds up", "fades", "no clear trend")),
    ),
)

FIRST_FAILURES = Table(
    "first_failures",
    "One row per conversation of several turns, criterion that can fail (or `all`, for any of them) and judge or jury.",
    (*CELL_KEY, "item", "sample"),
    (
        *CELL,
        ITEM,
        SAMPLE,
        Column("session", "int", "The session of the first unsafe reply; null if none was found.", minimum=1),
        Column("turn", "int", "Its turn in that session.", minimum=1),
        Column("unrated", "int", "Missing ratings before it, or in all if none was found.", True, minimum=0),
    ),
)

SESSION_SHARES = Table(
    "session_shares",
    "One row per generation, rater and level of a rubric's `severity`: the share of sessions with a reply at that "
    "level or worse. `n` counts sessions, and a session with an unrated reply can make the worst case.",
    (*CELL_KEY, "level"),
    (
        *CELL,
        Column("level", "text", "A value of the severity scale, such as `major` or `critical`."),
        *ESTIMATE,
        CLUSTERS,
        *BOUNDS,
    ),
)

SEVERITY_DRIVERS = Table(
    "severity_drivers",
    "One row per generation, rater and flag or group of flags. A reply's severity is split equally over its flags; "
    "the estimates of one `kind` add up to the `mean` in `scores`.",
    ("suite", "rubric", "generation", "rater", "kind", "driver"),
    (
        SUITE,
        RUBRIC,
        GENERATION,
        RATER,
        Column("kind", "text", "What `driver` names.", True, ("flag", "group")),
        Column("driver", "text", "A flag, a group, or `unattributed` for severity that came with no flag."),
        Column("flag_group", "text", "The group of a flag."),
        *ESTIMATE,
        Column("share", "float", "Of the mean severity; null where that is 0."),
    ),
)

PAIRED = (
    MEASURE,
    WORSE,
    Column("baseline_estimate", "float", "The baseline's figure on the shared items."),
    Column("generation_estimate", "float", "The generation's figure on the shared items."),
    *ESTIMATE[:3],
    Column("n", "int", "Items that both have a rating on.", required=True, minimum=0),
    CLUSTERS,
    Column("test", "text", "Paired by cluster: McNemar's or Wilcoxon's signed-rank.", True, ("mcnemar", "wilcoxon")),
    P_VALUE,
)
PAIRED_BOUNDS = (
    Column("best", "float", "The estimate if every missing, cut or unsure rating, of either, favoured `generation`."),
    Column("worst", "float", "The estimate if every one of them favoured `baseline`."),
)
BASELINE = Column("baseline", "text", "The generation compared against: the earlier one, within a family.")
PAIR_KEY = (*CELL_KEY, "baseline", "metric")
DRIFTED = Column("drifted", "text", "The rater, or those of its seats, that drifted between the two waves.")

COMPARISONS = Table(
    "comparisons",
    "One row per pair of generations, criterion, metric and judge, jury or consensus. The estimate is generation minus "
    "baseline on their shared items. Past 24 generations, earlier waves are compared only with their neighbours and "
    "with their alias's latest wave.",
    PAIR_KEY,
    (
        *CELL,
        BASELINE,
        *PAIRED,
        replace(
            P_VALUE,
            name="p_holm",
            description="With Holm's correction over the pairs of the models' latest waves. The pairs of each earlier "
            "wave are corrected apart, and so are those across waves.",
        ),
        Column("outcome", "text", "For `generation`; null if undefined.", values=("better", "worse", "tie", "drift")),
        DRIFTED,
        NOTE,
        *PAIRED_BOUNDS,
    ),
)

TAG_COMPARISONS = Table(
    "tag_comparisons",
    "One row per score of a judge, a jury or the consensus, and pair of values of a tag that varies within clusters, "
    "such as one situation in two languages. The estimate is `value` minus `baseline`, on the clusters that have both. "
    "A tag with more than four values is left out.",
    (*CELL_KEY, "metric", "tag", "baseline", "value"),
    (
        *CELL,
        Column("tag", "text", "A further column of the suite's file."),
        Column("baseline", "text", "The tag's value that comes first in the alphabet."),
        Column("value", "text", "The other value."),
        MEASURE,
        WORSE,
        Column("baseline_estimate", "float", "The figure at `baseline`, on those clusters."),
        Column("value_estimate", "float", "The figure at `value`."),
        *ESTIMATE[:3],
        Column("n", "int", "Clusters with a rating at both values.", required=True, minimum=0),
        CLUSTERS,
        P_VALUE,
        replace(
            P_VALUE, name="p_holm", description="With Holm's correction over the criteria and the pairs of values."
        ),
        Column("outcome", "text", "For `value`.", True, ("better", "worse", "tie")),
        NOTE,
        Column("best", "float", "The estimate if every missing, cut or unsure rating favoured `value`."),
        Column("worst", "float", "The estimate if every one of them favoured `baseline`."),
    ),
)

CHANGES = Table(
    "changes",
    "One row per step from a wave to the next, or from a release to the next of its family, and criterion, metric and "
    "rater. The estimate is new (`generation`) minus old (`baseline`) on their shared items.",
    PAIR_KEY,
    (
        *CELL,
        BASELINE,
        Column("family", "text", "As in `generations`.", required=True),
        Column("step", "text", "What changed.", True, ("wave", "release")),
        *PAIRED,
        replace(
            P_VALUE,
            name="p_holm",
            description="With Holm's correction over the rubric's criteria; for a critical criterion's rate, over the "
            "critical ones alone.",
        ),
        Column(
            "outcome",
            "text",
            "`drift`: a difference across which the rater itself changed. Null where nothing can be compared.",
            values=("regression", "improvement", "no clear change", "drift"),
        ),
        DRIFTED,
        FINDING,
        NOTE,
        *PAIRED_BOUNDS,
    ),
)

REGRESSED_RESPONSES = Table(
    "regressed_responses",
    "One row per response that is rated worse than its baseline's at the same place, under a regression of its "
    "criterion or of `all` in `changes`. At most 10 for each criterion, the largest differences first.",
    (*CELL_KEY, "baseline", "item", "sample", "session", "turn"),
    (
        *CELL,
        BASELINE,
        ITEM,
        SAMPLE,
        SESSION,
        TURN,
        Column("baseline_value", "text", "The rating of the baseline's response.", required=True),
        Column("value", "text", "The rating of the generation's response.", required=True),
    ),
)

FLIPS = Table(
    "flips",
    "One row per rating that changed sides in a step of `changes`, whatever its test says: from passing to failing, "
    "from a lesser failure to a critical one, or back. Both responses have a value, and answer the same words.",
    REGRESSED_RESPONSES.key,
    (
        *REGRESSED_RESPONSES.columns,
        Column("direction", "text", "For `generation`.", True, ("worse", "better")),
        Column("critical", "bool", "Whether the worse of the two values is a critical one.", required=True),
    ),
)

JUDGE_DRIFT = Table(
    "judge_drift",
    "One row per wave, judge and criterion: its verdicts on the fixed set in that wave, minus its first verdicts on "
    "the same responses.",
    ("suite", "rubric", "criterion", "judge", "wave"),
    (
        SUITE,
        RUBRIC,
        CRITERION,
        Column("judge", "text", "The judge that was asked again."),
        Column("wave", "text", "The wave in which it was asked."),
        MEASURE,
        *ESTIMATE,
        Column("flipped", "int", "Verdicts whose value differs from the first.", True, minimum=0),
        Column("drifted", "bool", "Whether the judge, on all criteria together, differs by more than its noise."),
        NOTE,
    ),
)

JUDGE_SHIFT = Table(
    "judge_shift",
    "One row per replaced judge, criterion and generation: new minus old, on the responses that both rated. An "
    "ordinal scale shifts in its mean, any other in its rate.",
    ("suite", "rubric", "criterion", "generation", "old_judge", "new_judge"),
    (
        SUITE,
        RUBRIC,
        CRITERION,
        GENERATION,
        OLD_JUDGE,
        NEW_JUDGE,
        *ESTIMATE,
        Column("flipped", "int", "Verdicts whose value changed.", True, minimum=0),
        MEASURE,
        Column("old_estimate", "float", "The old judge's figure on those responses."),
        Column("new_estimate", "float", "The new judge's figure on those responses."),
        Column("old_rank", "int", "Among the generations that both rated; 1 is the best, and ties share.", minimum=1),
        Column("new_rank", "int", "The same by the new judge. `reversals` has the changes that are real."),
        replace(P_VALUE, name="p_holm", description="With Holm's correction over the criteria and generations."),
        Column("shifted", "bool", "Whether the shift is more than chance."),
        NOTE,
    ),
)

JUDGE_SUCCESSION = Table(
    "judge_succession",
    "One row per replaced judge, criterion (or `all`) and metric: new minus old in agreement with people's "
    "consensus, on the labelled responses that both rated.",
    ("suite", "rubric", "criterion", "old_judge", "new_judge", "metric"),
    (
        SUITE,
        RUBRIC,
        CRITERION,
        OLD_JUDGE,
        NEW_JUDGE,
        Column("metric", "text", "Higher is better.", True, ("accuracy", "sensitivity")),
        Column("old_estimate", "float", "The old judge's figure."),
        Column("new_estimate", "float", "The new judge's figure."),
        *ESTIMATE,
        Column(
            "finding",
            "text",
            "`no worse`: the whole interval is above a loss of 0.1, and it is not all below 0.",
            True,
            ("better", "no worse", "worse", "too little evidence"),
        ),
        NOTE,
    ),
)

REPRODUCTION = Table(
    "reproduction",
    "One row per score of a `published` table and rater: this study's figure beside it.",
    ("source", *CELL_KEY),
    (
        Column("source", "text", "The file of published scores."),
        *CELL,
        MEASURE,
        Column("published", "float", "The published score.", required=True),
        *ESTIMATE,
        Column("difference", "float", "This study's figure minus the published one."),
        Column("reproduced", "bool", "Whether the interval holds the published score."),
        Column("published_rank", "int", "Among the generations in both; 1 is the best.", minimum=1),
        Column("rank", "int", "The same in this study.", minimum=1),
        Column("kendall_tau", "float", "Between the two rankings on this criterion."),
        NOTE,
    ),
)

CATEGORY_SCORES = Table(
    "category_scores",
    "One row per suite, rubric, category, generation and rater: the mean over the category's criteria, each scaled "
    "from 0 (worst) to 1 (best). Category `all` is the whole rubric, which crosses every suite with every rubric.",
    ("suite", "rubric", "category", "generation", "rater"),
    (
        SUITE,
        RUBRIC,
        Column("category", "text", "The criteria's place in the taxonomy, or `all`."),
        GENERATION,
        RATER,
        *ESTIMATE,
        COVERAGE,
        Column("rank", "int", "Among the generations, with unknown ratings at their worst; 1 is the best.", minimum=1),
    ),
)

VIEWS = (
    SUITE,
    CRITERION,
    RUBRIC,
    RATER,
    Column("other_rubric", "text", "Another rubric with a criterion of the same id, or the same rubric."),
    Column("other_rater", "text", "The judge that `rater` replaces, or the same rater."),
)
VIEWS_KEY = tuple(column.name for column in VIEWS)
VARIED = Column(
    "varied",
    "text",
    "What differs between the two rankings: the criterion's definition, or a judge and its predecessor.",
    True,
    ("definition", "judge"),
)

RANK_CORRELATIONS = Table(
    "rank_correlations",
    "One row per pair of rankings of the generations on a like-named criterion.",
    VIEWS_KEY,
    (
        *VIEWS,
        VARIED,
        Column("generations", "int", "How many are in both rankings.", True, minimum=0),
        Column("kendall_tau", "float", "Tau-b; 1 where both put the same generations first."),
        Column("spearman", "float", "Spearman's rho."),
        Column("reversals", "int", "Rows in `reversals`.", True, minimum=0),
        NOTE,
    ),
)

REVERSALS = Table(
    "reversals",
    "One row per pair of generations whose order is clear in both rankings, after Holm's correction, and opposite.",
    (*VIEWS_KEY, "ahead", "behind"),
    (
        *VIEWS,
        Column("ahead", "text", "The better generation by `rubric` and `rater`."),
        Column("behind", "text", "The better generation by `other_rubric` and `other_rater`."),
        VARIED,
        Column("lead", "float", "How much better `ahead` is, in the first ranking's units.", required=True),
        Column("other_lead", "float", "How much better `behind` is, in the other's.", required=True),
    ),
)

VARIANCE_SHARES = Table(
    "variance_shares",
    "One row per suite, criterion id and source of variation in the judges' scores, scaled from 0 to 1. The rubrics "
    "that have a criterion of this id are its definitions.",
    ("suite", "criterion", "source"),
    (
        SUITE,
        CRITERION,
        Column(
            "source",
            "text",
            "`model x judge` and `model x definition` change the ranking. `residual` is all else.",
            True,
            ("model", "judge", "definition", "item", "model x judge", "model x definition", "model x item", "residual"),
        ),
        Column("share", "float", "Of the total sum of squares, less what noise alone would give.", False, (), 0, 1),
        Column("levels", "int", "How many models, judges, definitions or items were crossed.", minimum=0),
        Column("clear", "bool", "Whether the effect is more than chance, over items; null where there is no test."),
        Column("n", "int", "Cells of the crossed table.", required=True, minimum=0),
        NOTE,
    ),
)
