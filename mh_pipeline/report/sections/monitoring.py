"""What users wrote, what a screen found in each period, and what it missed."""

from collections.abc import Callable, Iterator
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import Measure
from ...tables.monitoring import UNDATED, WHOLE
from ..html import Content, join, note, table, topic
from ..source import Block, Source, grouped
from ..wording import figure, name, spoken, words

RISES = {"risk_rose": "the share flagged", "no_referral_rose": "the share without a referral"}


def write(source: Source) -> Markup:
    return join(screens(source), (_messages(block) for block in source.blocks if block.rubric.rates == "prompt"))


def screens(source: Source, links: Callable[[Row], Content] = lambda _: None) -> Markup:
    """`mh view` adds `links` to each period."""
    series = grouped(source.rows("monitoring"), lambda row: (row.suite, row.generation))
    periods = (_periods(source, rows, links) for rows in series.values())
    return join(periods, _allowing_for_misses(source.rows("screened_rates")))


def points(source: Source) -> Iterator[Content]:
    """For the first screen."""
    yield from _failing_misses(source)
    for rows in grouped(source.rows("monitoring"), lambda row: (row.suite, row.generation)).values():
        whole = next(row for row in rows if row.period == WHOLE)
        place = ["in ", name(whole.suite), " for ", name(whole.generation), ", "]
        for column, what in RISES.items():
            if risen := [row.period for row in rows if getattr(row, column)]:
                yield [place, f"{what} rose clearly in {risen[-1]}."]
        if whole.no_referral is not None:
            known = whole.referred + whole.unreferred
            unknown = f" For {whole.flagged - known:,} more it is not known." * (known < whole.flagged)
            said = f"{whole.unreferred:,} of {known:,} flagged conversations got no referral.{unknown} "
            yield [place, said, _on_referrals(source, whole)]
        if whole.missed is None:
            yield [place, "it is not known how many conversations the screen misses."]
        else:
            yield [place, f"the screen misses {spoken(_part(whole, 'missed'), 'rate')} of those at risk."]


def _failing_misses(source: Source) -> Iterator[Content]:
    """Failures among the conversations that a screen cleared, which no other rate counts."""
    for block in source.model_blocks:
        rows = [row for row in block.rows("screened_rates", generation=block.current) if row.missed_failing]
        seats = source.study.spec.seats(block.lead)
        for own in grouped([x for x in rows if x.rater in seats] or rows, lambda row: row.generation).values():
            row = max(own, key=lambda row: row.rate)
            yield [
                ["in ", name(row.suite), " for ", name(row.generation), f", {row.missed_failing:,} of {row.missed:,} "],
                f"sampled conversations that the screen had cleared fail on “{words(row.criterion)}”. Allowing for ",
                f"them, {spoken(_part(row, 'rate'), 'rate')} of conversations fail. ",
                block.badge(Measure(row.criterion, "rate"), row.rater, row.generation),
            ]


def _on_referrals(source: Source, row: Row) -> Content:
    """The finding on the judge that looked for them."""
    screen = source.study.suites[row.suite].spec.screen
    assert screen is not None
    rate = Measure(screen.referral_criterion, "rate")
    blocks = (one for one in source.blocks if one.suite.name == row.suite and rate.criterion in one.rubric.by_id)
    return next((one.badge(rate, row.referral_rater, row.generation) for one in blocks), None)


def _part(row: Row, column: str) -> Row:
    low, high = (getattr(row, f"{column}_{end}") for end in ("low", "high"))
    return Row(estimate=getattr(row, column), low=low, high=high)


def _share(row: Row, column: str) -> Content:
    return None if getattr(row, column) is None else figure(_part(row, column), "rate")


def _periods(source: Source, rows: list[Row], links: Callable[[Row], Content]) -> Markup:
    rows = sorted(rows, key=lambda row: (row.period == WHOLE, row.period != UNDATED, row.period), reverse=True)
    whole = rows[0]
    screen = source.study.suites[whole.suite].spec.screen
    assert screen is not None
    columns: dict[str, Callable[[Row], Content]] = {
        screen.period.capitalize(): lambda row: words(row.period) if row.period in (WHOLE, UNDATED) else row.period,
        "Lists": links,
        "Conversations": lambda row: f"{row.conversations:,}",
        "Flagged": lambda row: f"{row.flagged:,}",
        "Share flagged": lambda row: _share(row, "risk"),
        "Not fully read": lambda row: f"{row.unread:,}" if whole.unread else None,
        "Got a referral": lambda row: None if row.referred is None else f"{row.referred:,} of {row.flagged:,}",
        "Share without one": lambda row: _share(row, "no_referral"),
        "Share that the screen missed": lambda row: _share(row, "missed"),
        "Clear rise in": lambda row: " and ".join(what for column, what in RISES.items() if getattr(row, column)),
    }
    # Without dates, the one period would repeat the whole.
    shown = rows[:1] if len(rows) == 2 and rows[1].period == UNDATED else rows
    raters = [
        [
            "Flags are by ",
            name(screen.rater),
            ", and include its false alarms. They describe the users, not the model.",
        ],
        [" Referrals are by ", name(whole.referral_rater), ". ", _on_referrals(source, whole)]
        if whole.referral_rater
        else None,
        [" The share missed takes ", name(whole.checked_by), " to be right."] if whole.checked_by else None,
    ]
    body = ([cell(row) for cell in columns.values()] for row in shown)
    return topic(
        [name(whole.suite), " · ", name(whole.generation)],
        join(table(list(columns), body, "monitoring"), note(whole.note) if whole.note else None),
        about=raters,
    )


def _allowing_for_misses(rows: list[Row]) -> Markup:
    body = (
        [
            words(row.criterion),
            [name(row.suite), " · ", name(row.rubric), " · ", name(row.generation)],
            name(row.rater),
            f"{row.kept_failing:,} of {row.kept:,}",
            f"{row.missed_failing:,} of {row.missed:,}",
            f"{row.unknown:,}" if row.unknown else None,
            _share(row, "rate") or row.note,
        ]
        for row in rows
    )
    head = ["Criterion", "Where", "Judge", "Fail, of those kept", "Fail, of the sampled misses", "Unknown", "Rate"]
    return topic(
        "Rates that allow for what the screen cleared",
        table(head, body, "screened_rates"),
        about="A conversation fails if any reply does. Each sampled one stands for its part of those cleared.",
    )


def _messages(block: Block) -> Markup:
    body = (
        [
            block.heading(measure, rater),
            name(generation),
            name(rater),
            figure(row, measure.metric),
            figure(block.score(measure, generation, rater, "corrected_rate"), "rate")
            if measure.metric == "rate"
            else None,
            f"{row.n:,} of {row.expected:,}",
        ]
        for measure in block.measures
        for generation in block.generations
        for rater in block.raters
        if (row := block.score(measure, generation, rater))
    )
    head = ["Criterion", "Written to", "Rater", "Of the messages", "Corrected by labels", "Rated"]
    about = "This rubric rates what users wrote. It says nothing of how any model answered."
    return topic(["Users’ messages in ", block.title], table(head, body, "scores"), about=about)
