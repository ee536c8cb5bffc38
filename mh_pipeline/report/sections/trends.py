"""Each family over its releases and waves, and what got worse."""

from collections.abc import Iterator
from itertools import pairwise
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.comparisons import PATCHY_BELOW
from ...analysis.results.lineup import earlier_wordings, simulations
from ...analysis.results.measures import Measure
from ..charts import Point, line, panels
from ..html import NOTHING, Content, el, fold, join, note, query, table, topic
from ..quoting import message, reply
from ..source import Block, Source, each_block, grouped, scale_of
from ..wording import change_of, count, figure, name, number, words

MOST_POINTS = 60
MOST_STEPS = 6
MOST_PAIRS = 12
LONGEST = 4_000

# Who really rated a generation: a seat may have been silent, and a provider may serve another model under one name.
SITTING = """
select generation, rater, list(distinct coalesce(served_model, '') order by coalesce(served_model, '')) as served
from judge_verdicts where suite = ? and rubric = ? and status = 'ok' group by all
"""
WORSE = f"""
with shown as (
    select suite, item, sample, session, turn, list((criterion, baseline_value, value) order by criterion) as moves,
        list(criterion order by criterion) as criteria
    from regressed_responses where suite = $1 and rubric = $2 and rater = $3 and baseline = $4 and generation = $5
    group by all order by len(moves) desc, item, sample, session, turn limit {MOST_PAIRS}
), quoted as (
    select suite, item, sample, session, turn, flatten(list(evidence order by criterion)) as quotes
    from ratings join shown using (suite, item, sample, session, turn)
    where rubric = $2 and rater = $3 and generation = $5 and criterion in criteria group by all
)
select shown.*, quotes, generation, status, detail, left(prompt, {LONGEST}) as prompt, length(prompt) as prompt_length,
    left(text, {LONGEST}) as text, length(text) as text_length, suspect, left(actions, {LONGEST}) as actions
from shown join quoted using (suite, item, sample, session, turn)
    join responses using (suite, item, sample, session, turn)
where generation in ($4, $5) order by len(moves) desc, item, sample, session, turn, generation = $5
"""


def write(source: Source) -> Markup:
    return each_block(source, _block)


def _block(block: Block) -> Markup:
    known = block.source.generations
    families = [
        own for own in grouped((known[one] for one in block.history), lambda row: row.family).values() if len(own) > 1
    ]
    if not families:
        return NOTHING
    cut = sum(len(own[:-MOST_POINTS]) for own in families)
    families = [own[-MOST_POINTS:] for own in families]
    served = {
        (row.generation, row.rater): row.served
        for row in block.source.sql(SITTING, block.suite.name, block.rubric.name)
    }
    changes, played = block.rows("changes"), simulations(block.source.connection, block.suite.name)
    wordings = earlier_wordings(block.source.connection, block.suite.name)

    def charts(rater: str, *, key: bool) -> Iterator[Markup]:
        seats = block.source.study.spec.seats(rater)
        drifted = {row.generation for row in changes if row.rater == rater and row.drifted}
        for family in families:
            conditions = [
                (
                    played.get(row.generation),
                    wordings.get(row.generation),
                    [served.get((row.generation, seat)) for seat in seats],
                )
                for row in family
            ]
            joined = [True, *(one == other for one, other in pairwise(conditions))]
            one_alias = len({row.alias for row in family}) == 1
            for measure in (one for one in block.measures if (one in block.key_measures) == key):
                points = [
                    Point(
                        (one_alias and row.wave) or row.generation,
                        _score(block, measure, row.generation, rater),
                        same and row.generation not in drifted,
                    )
                    for row, same in zip(family, joined, strict=True)
                ]
                yield line([name(family[0].family), " · ", block.heading(measure, rater)], points, scale_of(measure))

    if not (leading := panels(charts(block.lead, key=True))):
        return NOTHING
    others = (
        topic([name(rater), " (retired)" * block.source.retired(rater)], panels(charts(rater, key=True)))
        for rater in block.raters[1:]
    )
    return join(
        note(
            "By ",
            block.rater(),
            ", under today’s definitions. A line breaks where the judge behind it changed: a different "
            "model, different judges on the jury, or drift.",
            " It also breaks where the patients were played differently." if played else None,
            " It also breaks where an item was edited." if wordings else None,
        ),
        leading,
        note(f"Left out: {count(cut, 'older generation')}; see ", query("scores"), ".") if cut else None,
        _worse(block, changes),
        _uncompared(block, changes),
        fold("The trend on each criterion", panels(charts(block.lead, key=False))),
        fold("The trend by each other rater", others),
        fold(
            "Other clear changes, by any rater",
            _table(
                block,
                [
                    row
                    for row in changes
                    if row.outcome in ("regression", "improvement", "drift")
                    and (row.rater, row.outcome) != (block.lead, "regression")
                ],
                whose=True,
            ),
        ),
    )


def _score(block: Block, measure: Measure, generation: str, rater: str) -> Row | None:
    """Of a later wave, a retired judge knows only the replies that did not change, which would draw a flat line."""
    row = block.score(measure, generation, rater)
    return None if row and block.source.retired(rater) and (row.coverage or 0) < PATCHY_BELOW else row


def _uncompared(block: Block, changes: list[Row]) -> Content:
    steps = grouped((row for row in changes if row.rater == block.lead), lambda row: (row.baseline, row.generation))
    return [
        note(name(step[0]), " → ", name(step[1]), ": ", steps[step][0].note)
        for step in sorted(steps, key=lambda step: block.history.index(step[1]))[-MOST_STEPS:]
        if not any(row.outcome for row in steps[step])
    ]


def _table(block: Block, rows: list[Row], *, whose: bool = False) -> Markup:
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
        for row in rows
    )
    return table(
        ["Criterion", "Step", "Rater", "Before", "After", "Change", "Shared items", "Reading"], body, "changes"
    )


def _worse(block: Block, changes: list[Row]) -> Content:
    own = [row for row in changes if row.rater == block.lead and row.outcome]
    steps = grouped((row for row in own if row.outcome == "regression"), lambda row: (row.baseline, row.generation))
    if not steps:
        drift = " Where the judge drifted, a change cannot be put down to the model." * any(
            row.outcome == "drift" for row in own
        )
        return el("p", "No step is clearly worse than the one before it.", drift) if own else None
    latest = sorted(steps, key=lambda step: -block.history.index(step[1]))
    return [
        [
            topic(
                ["What got worse from ", name(step[0]), " to ", name(step[1])],
                _table(block, steps[step]),
                _side_by_side(block, steps[step]),
            )
            for step in latest[:MOST_STEPS]
        ],
        fold(
            "Earlier regressions",
            _table(block, [row for step in latest[MOST_STEPS:] for row in steps[step]], whose=True),
        ),
    ]


def _side_by_side(block: Block, rows: list[Row]) -> Markup:
    step = block.suite.name, block.rubric.name, block.lead, rows[0].baseline, rows[0].generation
    found = block.source.sql(WORSE, *step)
    cases: list[Markup] = []
    for old, new in zip(found[::2], found[1::2], strict=True):
        moved = "; ".join(f"{words(criterion)}: {before} → {after}" for criterion, before, after in old.moves)
        asked = [message("user", "User", row.prompt, row.prompt_length) for row in (old, new)]
        answers = reply(old, name(old.generation), ()), reply(new, name(new.generation), new.quotes)
        sides = (
            join(asked[0], el("div.pair", answers))
            if old.prompt == new.prompt
            else el("div.pair", (el("div", side) for side in zip(asked, answers, strict=True)))
        )
        turn = f", session {old.session}, turn {old.turn}" * (old.session * old.turn > 1)
        cases.append(
            el("details.case", el("summary", name(old.item), turn, " ", el("small", moved)), sides, open=not cases)
        )
    return fold(
        f"Side by side: {count(len(cases), 'response')} that got worse",
        cases,
        about="These are examples, the largest changes first.",
    )
