"""The worst-scored responses on each scale that has no threshold, and so no failures to list."""

from collections import defaultdict
from collections.abc import Iterator

from markupsafe import Markup

from ...study.rubric import Criterion
from ..cases import RESPONSE, texts
from ..html import Content, note, topic
from ..quoting import Flag
from ..source import Block, Source
from ..templating import macro
from ..wording import name, words

EACH = 5
WORST = f"""
with worst as (
    select {RESPONSE}, criterion, rater, rater_kind, round, value, unsafe, rationale, evidence,
        row_number() over (
            partition by generation, criterion
            order by if(criterion in $6::text[], -score, score), item, sample, session, turn
        ) as place
    from ratings semi join scored_responses using ({RESPONSE})
    where suite = $1 and rubric = $2 and rater = $3 and criterion in $4 and generation in $5
        and score is not null
    qualify place <= {EACH}
)
select worst.*, status, detail, split, {texts()} from worst join responses using ({RESPONSE})
order by place, criterion, generation
"""

group = macro("cases.html", "group")
response = macro("cases.html", "response")


def scales(block: Block) -> list[Criterion]:
    """A fork, such as the level of risk, describes the user's message and has no bad end."""
    own = block.rubric.criteria if block.rubric.rates != "prompt" else ()
    return [one for one in own if one.kind == "ordinal" and not one.has_failures and one.id not in block.rubric.forks]


def write(source: Source, room: int) -> Iterator[Markup]:
    blocks = [block for block in source.blocks if scales(block)]
    for block in blocks:
        yield topic(
            ["The worst scores in ", block.title],
            _lists(block, room // len(blocks)),
            about=[
                f"These scales have no threshold, so no score on them is a failure. Up to {EACH} responses are shown "
                "for each generation and criterion, by ",
                block.rater(),
                ".",
            ],
        )


def _lists(block: Block, room: int) -> Content:
    criteria, high = ([one.id for one in scales(block) if one.worse in ends] for ends in (("low", "high"), ("high",)))
    where = block.suite.name, block.rubric.name, block.lead, criteria, block.generations, high
    shown = defaultdict(list)
    for row in block.source.sql(WORST, *where):
        flag = Flag(row.criterion, f"{words(row.criterion)}: {row.value}", [row], row.evidence)
        case = response(row, [flag], row.evidence)
        if (room := room - len(case.encode())) < 0:
            break
        shown[row.generation].append(case)
    lists = [group(name(one), shown[one]) for one in block.generations if one in shown]
    return [lists, note("Some are left out, to keep this file small.") if room < 0 else None]
