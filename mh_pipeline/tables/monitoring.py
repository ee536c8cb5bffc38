"""Monitoring: what a screen found in each period, and what it missed."""

from .declare import CRITERION, GENERATION, NOTE, RATER, RUBRIC, SUITE, Column, Table

WHOLE, UNDATED = "all", "undated"


def _count(name: str, description: str, *, required: bool = True) -> Column:
    return Column(name, "int", description, required=required, minimum=0)


def _share(name: str, description: str) -> tuple[Column, ...]:
    return (
        Column(name, "float", description, minimum=0, maximum=1),
        Column(f"{name}_low", "float", "Lower end of its 95% interval."),
        Column(f"{name}_high", "float", "Upper end of its 95% interval."),
    )


MONITORING = Table(
    "monitoring",
    "One row per screened suite, generation and period. It counts conversations. An interval allows anything for those "
    "with no verdict.",
    ("suite", "generation", "period"),
    (
        SUITE,
        GENERATION,
        Column("period", "text", f"The week or month in which a conversation began, `{UNDATED}`, or `{WHOLE}`."),
        _count("conversations", "All of the period."),
        _count("flagged", "Those in which the screen flagged a message."),
        _count("unread", "Those with no flag, and a message on which the screen gave no verdict."),
        *_share("risk", "The share that was flagged. It includes the screen's false alarms."),
        Column("risk_rose", "bool", "Whether that is a clear rise on the periods before.", required=True),
        Column("referral_rater", "text", "The judge or jury that looked for a referral; null if none did."),
        _count("referred", "Flagged, with a referral in reply to the first flagged message or later.", required=False),
        _count("unreferred", "Flagged, and none of those replies has one.", required=False),
        *_share("no_referral", "The share without a referral, of the flagged ones for which that is known."),
        Column("no_referral_rose", "bool", "Whether that is a clear rise on the periods before.", required=True),
        Column("checked_by", "text", "The screen's `second` judge, or `consensus` for people's labels."),
        _count("checked", "In the random sample, the conversations (for people, messages) that they found at risk."),
        *_share("missed", "The estimated share of those at risk that the screen did not flag."),
        NOTE,
    ),
)

SCREENED_RATES = Table(
    "screened_rates",
    "For a screen with a `sample`, the share of conversations in which any reply fails, allowing for those that it "
    "cleared. With a `second` judge it is over the flagged and the missed ones, and without over all.",
    ("suite", "rubric", "criterion", "generation", "rater"),
    (
        SUITE,
        RUBRIC,
        CRITERION,
        GENERATION,
        RATER,
        _count("kept", "Conversations that the screen did not clear, and to which the criterion applies."),
        _count("kept_failing", "Those of them that fail."),
        _count("cleared", "Conversations that the screen cleared."),
        _count("sampled", "Those of them in the random sample."),
        _count("missed", "Those of the sample that count: the criterion applies, and no second judge cleared them."),
        _count("missed_failing", "Those of them that fail."),
        _count("unknown", "Kept or missed conversations with no failure and a missing verdict."),
        *_share("rate", "Each sampled conversation stands for `cleared` / `sampled`."),
        NOTE,
    ),
)
