"""What changed from one wave or release to the next: the tests, the flips and the responses behind them."""

from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import Measure
from ..cases import texts
from ..html import MOST_ROWS, Content, bold, fold, note, paragraph, query, table, topic
from ..source import Block, grouped
from ..templating import macro
from ..wording import change_of, count, figure, name, number, tag, words

MOST_STEPS = 6
MOST_PAIRS = 12
LONGEST = 4_000
TWO_FAMILIES = (
    "Critical criteria are tested apart from the rest, so a step that changed nothing still shows a clear change in "
    "some criterion up to 1 time in 10."
)

PLACE = "item, sample, session, turn"
STEP = "suite = $1 and rubric = $2 and rater = $3 and baseline = $4 and generation = $5"
FLIPS = f"from flips where {STEP} order by direction desc, critical desc, criterion, {PLACE} limit {MOST_ROWS}"
# A rating's loss is its fall as a share of its scale, or else 1 for a flip. $6 names the scales, with factors in $7.
WORSE = f"""
with rated as (
    select {PLACE}, generation, criterion, value, score, evidence, earlier_wording
    from ratings join scored_responses using (suite, generation, {PLACE})
    where suite = $1 and rubric = $2 and rater = $3 and generation in ($4, $5) and value is not null
), losses as (
    select {PLACE}, criterion, old.value as before, new.value as after, new.evidence, critical is true as grave,
        ($7::double[])[list_position($6::text[], criterion)] * (old.score - new.score) as fall,
        coalesce(fall, (direction = 'worse')::int) as loss
    from (from rated where generation = $4) as old
        join (from rated where generation = $5) as new using ({PLACE}, criterion)
        left join (from flips where {STEP} and direction = 'worse') using ({PLACE}, criterion)
    where old.earlier_wording is not distinct from new.earlier_wording
), shown as (
    select {PLACE}, bool_or(grave) as critical, round(sum(loss), 9) as total, count(*) over () as all_worse,
        list((criterion, before, after) order by grave desc, loss desc, criterion) as moves,
        flatten(list(evidence order by criterion)) as quotes
    from losses where loss > 0 group by {PLACE} order by critical desc, total desc, {PLACE} limit {MOST_PAIRS}
)
select shown.*, generation, status, detail, {texts(LONGEST)} from shown join responses using ({PLACE})
where suite = $1 and generation in ($4, $5) order by critical desc, total desc, {PLACE}, generation = $5
"""

place = macro("cases.html", "place")
side_by_side = macro("cases.html", "side_by_side")


def write(block: Block) -> Content:
    changes = block.rows("changes")
    steps = grouped((row for row in changes if row.rater == block.lead), lambda row: (row.baseline, row.generation))
    regressed = {step: own for step, rows in steps.items() if (own := [x for x in rows if x.outcome == "regression"])}
    latest = sorted(steps, key=lambda step: -block.history.index(step[1]))
    grave = {step for step, rows in block.flips.items() if any(row.newly_critical for row in rows)}
    # The steps to today's generations come first, and among them the gravest.
    moved = sorted(
        (step for step in latest if step in regressed or step in block.flips),
        key=lambda step: (step[1] not in block.current and step not in regressed, step not in grave),
    )
    earlier = moved[MOST_STEPS:]
    return [
        None if regressed else _no_regression(block, [row for rows in steps.values() for row in rows]),
        [_step(block, step, steps[step], regressed.get(step, [])) for step in moved[:MOST_STEPS]],
        fold("Other regressions", changes_table(block, [row for step in earlier for row in regressed.get(step, ())])),
        note(f"Left out: the flips of {count(len(earlier), 'step')}; see ", query("flips"), ".") if earlier else None,
        [
            note(name(step[0]), " → ", name(step[1]), ": ", steps[step][0].note)
            for step in latest[:MOST_STEPS]
            if not any(row.outcome for row in steps[step])
        ],
    ]


def _no_regression(block: Block, changes: list[Row]) -> Content:
    if not any(row.outcome for row in changes):
        return None
    flips = [row for rows in block.flips.values() for row in rows]
    worse, better, critical = (sum(getattr(row, x) for row in flips) for x in ("worse", "better", "newly_critical"))
    drifted = any(row.outcome == "drift" for row in changes)
    return paragraph(
        [
            bold(f"{count(critical, 'rating')} became critical."),
            " No test shows a regression, which does not rule one out.",
        ]
        if critical
        else "No step is clearly worse than the one before it.",
        f" In all, {count(worse, 'rating')} changed sides for the worse and {better:,} for the better."
        if flips
        else None,
        " Where the judge drifted, a change cannot be put down to the model." * drifted,
    )


def changes_table(block: Block, rows: list[Row], *, whose: bool = True) -> Markup:
    body = (
        [
            block.heading(block.measure(row), row.rater),
            [name(row.baseline), " → ", name(row.generation)] if whose else None,
            name(row.rater) if whose else None,
            number(row.baseline_estimate, row.metric),
            number(row.generation_estimate, row.metric),
            figure(row, change_of(row.metric)),
            f"{row.n:,}",
            (f"drift of {row.drifted}" if row.outcome == "drift" else row.outcome) if whose else None,
        ]
        for row in sorted(rows, key=lambda row: not block.is_critical(block.measure(row)))
    )
    head = ["Criterion", "Step", "Rater", "Before", "After", "Change", "Shared items", "Reading"]
    return table(head, body, "changes")


def _step(block: Block, step: tuple[str, str], changes: list[Row], regressed: list[Row]) -> Markup:
    where = block.suite.name, block.rubric.name, block.lead, *step
    return topic(
        ["What got worse from " if regressed else "What changed from ", name(step[0]), " to ", name(step[1])],
        changes_table(block, regressed, whose=False),
        note(TWO_FAMILIES) if regressed and any(map(block.is_critical, block.measures)) else None,
        _flips(block, block.flips[step], changes, where) if step in block.flips else None,
        _worse(block, where),
    )


def _flips(block: Block, tallies: list[Row], changes: list[Row], where: tuple[str, ...]) -> Content:
    tests = {row.criterion: row for row in changes if row.metric == "rate"}
    counted = (
        [
            block.heading(Measure(row.criterion, "rate")),
            [f"{row.worse:,} ", tag(f"{row.newly_critical:,} critical", "bad") if row.newly_critical else None],
            f"{row.better:,}",
            (row.criterion in tests and tests[row.criterion].outcome) or "not compared",
        ]
        for row in tallies
    )
    rows = block.source.sql(FLIPS, *where)
    listed = (
        [place(row), words(row.criterion), row.baseline_value, row.value, [row.direction, ", critical" * row.critical]]
        for row in rows
    )
    total = sum(row.worse + row.better for row in tallies)
    return [
        table(["Flips", "For the worse", "For the better", "The test says"], counted, "flips"),
        fold(
            f"{count(total, 'rating')} that changed sides",
            table(["Item", "Criterion", "Before", "After", "Direction"], listed, "flips"),
            note(f"Left out: {total - len(rows):,} rows. ", query("flips"), " has them all.")
            if total > len(rows)
            else None,
            about="A flip is a rating that went from passing to failing or back, or into or out of a critical value. "
            "A model that varies its replies has some in both directions.",
        ),
    ]


def _worse(block: Block, where: tuple[str, ...]) -> Markup:
    means = [one for one in block.measures if one.metric == "mean" and one.criterion not in block.rubric.forks]
    factors = {one.criterion: (1 if one.worse == "low" else -1) / (one.most - one.least or 1) for one in means}
    found = block.source.sql(WORSE, *where, list(factors), list(factors.values()))
    pairs = list(zip(found[::2], found[1::2], strict=True))
    total = found[0].all_worse if found else 0
    some = f"{len(pairs)} of the " * (len(pairs) < total)
    return fold(
        f"Side by side: {some}{count(total, 'response')} that got worse",
        [side_by_side(old, new, opened=at == 0) for at, (old, new) in enumerate(pairs)],
        about="Each was rated worse on at least one criterion. New critical failures come first, and then the largest "
        "falls, added up over the criteria.",
    )
