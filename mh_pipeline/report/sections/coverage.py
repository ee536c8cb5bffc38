"""What was asked for and what came back."""

from markupsafe import Markup

from ...tables.records import RATING_STATUSES, RESPONSE_STATUSES
from ..html import Content, bold, fold, foreign, join, paragraph, table, topic
from ..source import Source
from ..wording import clipped, name, names, percent, words

TALLIES = ", ".join(f"count(*) filter (status = '{one}') as {one}" for one in RESPONSE_STATUSES)
RESPONSES = f"select suite, generation, count(*) as n, {TALLIES} from responses group by all order by all"
REASONS = """
with problems as (
    select generation as who, 'response' as what, status, detail as reason from responses
    where status not in ('ok', 'truncated')
    union all select rater, 'verdict', status, rationale from judge_verdicts
    where status in ('error', 'unparseable', 'blocked', 'unavailable')
    union all select suite, 'prompt', status, detail from prompts where status <> 'ok'
    union all select generation, 'session', ending, detail from sessions where ending in ('simulator_fault', 'error')
)
select what, status, left(reason, 401) as reason, count(*) as n, list(distinct who order by who) as who
from problems group by 1, 2, 3 order by status <> 'error', n desc, what, status, reason limit 25
"""


def write(source: Source) -> Markup:
    responses, ratings = source.sql(RESPONSES), source.rows("coverage")
    if not responses and not source.sql(REASONS):
        return Markup()
    judged = [row for row in ratings if row.rater in source.study.spec.judges]
    asked, answered = sum(row.n for row in responses), sum(row.ok for row in responses)
    expected, rated = sum(row.expected for row in judged), sum(row.rated for row in judged)
    reasons = (
        [
            names(row.who, 3),
            row.what,
            row.status.replace("_", " "),
            f"{row.n:,}",
            foreign(clipped(row.reason or "", 400)),
        ]
        for row in source.sql(REASONS)
    )
    by_generation = (
        [name(row.generation), name(row.suite), f"{row.n:,}", *(_many(getattr(row, one)) for one in RESPONSE_STATUSES)]
        for row in responses
    )
    by_rater = (
        [
            name(row.rater),
            name(row.suite),
            name(row.rubric),
            name(row.generation),
            f"{row.expected:,}",
            bold(percent(row.rated / row.expected)),
            *(_many(getattr(row, one)) for one in RATING_STATUSES[1:]),
        ]
        for row in sorted(ratings, key=lambda row: row.rated / row.expected)
    )
    return join(
        paragraph(
            f"{answered:,} of {asked:,} responses came back whole, and the judges gave a value on {rated:,} "
            f"of {expected:,} expected verdicts. ",
            "Calibration items count here, though in no rate. A rating without a value is never counted as safe.",
            " Nor is a reply that was cut off." if any(row.truncated for row in responses) else None,
        ),
        topic(
            "Why some are missing",
            table(["Who", "What", "Status", "Rows", "Reason"], reasons, "coverage"),
            about="The commonest reasons, errors first.",
        ),
        fold(
            "Responses by generation",
            table(["Generation", "Suite", "Asked", *map(words, RESPONSE_STATUSES)], by_generation, "responses"),
        ),
        fold(
            "Ratings by rater",
            table(
                ["Rater", "Suite", "Rubric", "Generation", "Expected", "Rated", *map(words, RATING_STATUSES[1:])],
                by_rater,
                "coverage",
            ),
            about="The least complete come first.",
        ),
    )


def _many(rows: int) -> Content:
    return f"{rows:,}" if rows else None
