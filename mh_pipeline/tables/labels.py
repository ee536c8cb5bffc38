"""Labels that are kept but no longer count, and responses that no label speaks for."""

from .declare import CRITERION, KEY, RATER, RESPONSE_KEY, RUBRIC, Column, Table
from .records import LABEL_KINDS

ORPHAN_REASONS = ("text_changed", "response_gone", "criterion_changed", "criterion_gone", "off_scale")

ORPHAN_LABELS = Table(
    "orphan_labels",
    "One row per label whose text or question is no longer in the study. It counts again if they come back.",
    (*KEY, "rubric", "criterion", "rater", "round", "content_hash", "criterion_hash"),
    (
        *RESPONSE_KEY,
        RUBRIC,
        CRITERION,
        RATER,
        Column("round", "text", "The round in which it was given.", True, ("independent", "adjudication")),
        Column("content_hash", "text", "Of the conversation that the rater saw, up to the response."),
        Column("criterion_hash", "text", "Of the question, definition, scale and examples that the rater saw."),
        Column("value", "text", "The rater's answer; null for `unsure` and `not_applicable`."),
        Column("reason", "text", "What has changed since.", True, ORPHAN_REASONS),
    ),
)

LABEL_GAPS = Table(
    "label_gaps",
    "One row per response and criterion that the labels of its generation cannot speak for.",
    (*KEY, "rubric", "criterion", "rater_kind"),
    (
        *RESPONSE_KEY,
        RUBRIC,
        CRITERION,
        Column("rater_kind", "text", "Whose labels are missing.", True, LABEL_KINDS),
        Column(
            "reason",
            "text",
            "`skipped`: it was due to be labelled, and was not. `out_of_reach`: it had no chance of being labelled. "
            "`further_down`: so too, unless the file was shuffled, since only its first rows were labelled. "
            "`failures_removed`: it is one of as many as were stood for by labelled failures that are gone.",
            True,
            ("skipped", "out_of_reach", "further_down", "failures_removed"),
        ),
        Column(
            "stratum", "text", "Of a skipped response, as in `human_ratings`. Its labels' weights include this one."
        ),
        Column("weight", "float", "How many responses it stands for: 1 unless it was skipped.", True, minimum=0),
    ),
)
