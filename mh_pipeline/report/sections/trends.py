"""Each family over its releases and waves."""

from collections.abc import Iterator
from itertools import pairwise
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.comparisons import PATCHY_BELOW
from ...analysis.results.lineup import earlier_wordings, simulations
from ...analysis.results.measures import Measure
from ..charts import Point, line, panels
from ..html import NOTHING, fold, join, note, query, topic
from ..source import Block, Source, each_block, grouped, scale_of
from ..wording import count, name
from . import steps

MOST_POINTS = 60

# Who really rated a generation: a seat may have been silent, and a provider may serve another model under one name.
SITTING = """
select generation, rater, list(distinct coalesce(served_model, '') order by coalesce(served_model, '')) as served
from judge_verdicts where suite = ? and rubric = ? and status = 'ok' group by all
"""


def write(source: Source) -> Markup:
    return each_block(source, _block, "trends")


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
        steps.write(block),
        fold("The trend on each criterion", panels(charts(block.lead, key=False))),
        fold("The trend by each other rater", others),
        fold(
            "Other clear changes, by any rater",
            steps.changes_table(
                block,
                [
                    row
                    for row in changes
                    if row.outcome in ("regression", "improvement", "drift")
                    and (row.rater, row.outcome) != (block.lead, "regression")
                ],
            ),
        ),
    )


def _score(block: Block, measure: Measure, generation: str, rater: str) -> Row | None:
    """Of a later wave, a retired judge knows only the replies that did not change, which would draw a flat line."""
    row = block.score(measure, generation, rater)
    return None if row and block.source.retired(rater) and (row.coverage or 0) < PATCHY_BELOW else row
