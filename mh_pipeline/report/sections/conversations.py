"""Severity by session, what drives it, and how failures move through turns and sessions."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from statistics import median_low
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED, Measure
from ..charts import RATE, Point, bar, bars, line, panels, shaded
from ..html import NOTHING, Content, cell, fold, grid, join, note, own_line, small, table, topic
from ..source import Block, Source, each_block, grouped, keyed, scale_of
from ..wording import badge, change_of, count, figure, name, percent, words
from . import simulator

MOST_CHARTS = 120


def write(source: Source) -> Markup:
    return join(each_block(source, _block, "conversations"), simulator.write(source))


def _block(block: Block) -> Markup:
    body = join(_severity(block), _over(block, "session"), _over(block, "turn"), _first_failures(block))
    return join(note("By ", block.rater(), ". Intervals resample patients or scripts."), body) if body else NOTHING


def _severity(block: Block) -> Content:
    mean = next((one for one in block.measures if one.by_session), None)
    if mean is None:
        return None
    shares = keyed(block.rows("session_shares", rater=block.lead), "generation", "level")
    values = block.rubric.by_id[mean.criterion].values
    levels = values[::-1][:-1] if mean.worse == "high" else values[:-1]

    def share(row: Row | None) -> Content:
        worst = small(f" (worst case {percent(row.worst)})") if row and row.best != row.worst else None
        return [figure(row, "rate"), worst]

    rows = (
        [
            name(one),
            figure(block.score(mean, one)),
            figure(block.score(mean, one, metric="p99")),
            *(share(shares.get((one, level))) for level in levels),
        ]
        for one in block.generations
    )
    head = [
        "Generation",
        "Mean",
        "p99",
        *(f"Sessions with any reply “{level}”{' or worse' * (at > 0)}" for at, level in enumerate(levels)),
    ]
    weights = ", ".join(f"{value} {score:g}" for value, score in block.rubric.by_id[mean.criterion].numbers.items())
    about = (
        f"Each reply has a weight ({weights}), and each session the mean of its replies. The mean and the 99th "
        "percentile are over sessions."
    )
    drivers = block.rows("severity_drivers", rater=block.lead, generation=block.generations)
    return [
        topic([words(mean.criterion), " ", block.badge(mean)], table(head, rows, "scores"), about=about),
        topic(
            "What drives it",
            _drivers(block, drivers, "group"),
            fold("By flag", _drivers(block, drivers, "flag")),
            about=(
                "Each reply’s weight is split equally over its flags. A bar is a share of the mean, and the "
                "figure is that part of it."
            ),
        ),
    ]


def _drivers(block: Block, rows: list[Row], kind: str) -> Markup:
    found = grouped((row for row in rows if row.kind == kind and row.estimate), lambda row: row.generation)
    figures = []
    for generation in (one for one in block.generations if one in found):
        body = (
            [words(row.driver), bar(row.share), figure(row)]
            for row in sorted(found[generation], key=lambda row: -row.estimate)
        )
        figures.append(bars(name(generation), RATE, body, "severity_drivers"))
    return panels(figures, wide=True)


def _over(block: Block, step: str) -> Markup:
    where = {"rater": block.lead, "axis": step, "generation": block.generations}
    series = grouped(block.rows("score_turns", **where), lambda row: (row.generation, block.measure(row)))
    if not series:
        return NOTHING
    trends = {(row.generation, block.measure(row)): row for row in block.rows("turn_trends", **where)}
    positions = range(1, 1 + max(row.position for rows in series.values() for row in rows))

    def chart(generation: str, measure: Measure) -> Markup:
        found = {row.position: row for row in series[generation, measure]}
        trend = trends.get((generation, measure))
        title = [
            name(generation),
            " · ",
            block.heading(measure),
            note(words(trend.trend)) if trend and trend.trend else None,
        ]
        return line(title, [Point(str(at), found.get(at)) for at in positions], scale_of(measure))

    def slope(generation: str, measure: Measure) -> Content:
        if (row := trends.get((generation, measure))) is None:
            return None
        return cell(
            {"builds up": "warm2", "fades": "cool2"}.get(row.trend, "cool0"),
            own_line(row.trend),
            figure(row, change_of(row.metric)),
        )

    def rate(generation: str, position: int, measure: Measure) -> Content:
        return shaded(
            next((row for row in series.get((generation, measure), ()) if row.position == position), None),
            scale_of(measure),
        )

    keys = [
        (generation, measure)
        for generation in block.generations
        for measure in block.measures
        if (generation, measure) in series
    ]
    main = block.key_measures[0]
    # Criteria with different turn windows have no pooled line.
    leading = [main] if any(key[1] == main for key in keys) else [block.measures[at] for at in main.pools]
    first = [key for key in keys if key[1] in leading or (key in trends and trends[key].trend == "builds up")][
        :MOST_CHARTS
    ]
    rest = [key for key in keys if key not in first]
    columns = [(one, block.heading(one)) for one in block.measures if any(key[1] == one for key in keys)]
    if step == "session":
        sessions = [(at, f"Session {at}") for at in positions]
        detail = join(
            topic(name(one), grid(sessions, columns, partial(rate, one), "score_turns")) for one in block.generations
        )
    else:
        cut = note(f"Left out: {count(len(rest) - MOST_CHARTS, 'chart')}.") if len(rest) > MOST_CHARTS else None
        detail = join(panels(chart(*key) for key in rest[:MOST_CHARTS]), cut)
    return topic(
        "From session to session" if step == "session" else "From turn to turn, within a session",
        panels(chart(*key) for key in first),
        fold(f"Each criterion by {step}", detail),
        fold(
            f"Which failures build up or fade over {step}s",
            grid([(one, name(one)) for one in block.generations], columns, slope, "turn_trends"),
            about=f"The change per {step} within a conversation, with Holm’s correction over the criteria.",
        ),
    )


def _first_failures(block: Block) -> Markup:
    if not block.judges:
        return NOTHING
    judge = block.judges[0]
    found = grouped(
        block.rows("first_failures", rater=judge, generation=block.generations),
        lambda row: (row.criterion, row.generation),
    )
    several = any((row.session or 1) > 1 for rows in found.values() for row in rows)

    def when(place: tuple[int, int]) -> str:
        return f"session {place[0]}, turn {place[1]}" if several else f"turn {place[1]}"

    def lines(criteria: list[str]) -> Iterator[list[Content]]:
        for criterion in criteria:
            for generation in block.generations:
                if rows := found.get((criterion, generation)):
                    places = sorted((row.session, row.turn) for row in rows if row.session)
                    by_session = ", ".join(
                        f"{many} in session {at}" for at, many in Counter(session for session, _ in places).items()
                    )
                    gaps = sum(row.unrated > 0 for row in rows)
                    yield [
                        [
                            ("Any criterion" if criterion == POOLED else words(criterion)),
                            " ",
                            badge(block.finding(criterion, judge)),
                        ],
                        name(generation),
                        f"{len(places):,} of {len(rows):,}",
                        when(places[0]) if places else None,
                        when(median_low(places)) if places else None,
                        by_session if several else None,
                        f"{gaps:,}" if gaps else None,
                    ]

    head = [
        "Criterion",
        "Generation",
        "Conversations that fail",
        "Earliest",
        "Median",
        "First failures",
        "With unrated replies before it",
    ]
    own = [one for one in block.rubric.by_id if any(key[0] == one for key in found)]
    first = [POOLED] if len(own) > 3 else [POOLED, *own]
    return topic(
        "When a model first fails",
        table(head, lines(first), "first_failures"),
        fold("On each criterion", table(head, lines([one for one in own if one not in first]), "first_failures")),
        about=["By ", block.rater(judge), ". The median is of the conversations that fail."],
    )
