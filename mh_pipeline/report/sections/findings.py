"""The first screen: the gate's decision, each suite's finding, what else stood out, and what to bear in mind."""

from markupsafe import Markup

from ..html import alarm, fold, join, link, note
from ..source import Block, Source
from ..templating import macro
from ..wording import count
from . import cautions, decision, headline, highlights

FULL_CARDS = 2
MOST_CARDS = 5
MOST_POINTS = 5

points = macro("findings.html", "points")


def size(source: Source) -> str:
    (row,) = source.sql(
        "select count(distinct generation) as generations, count(distinct (suite, item)) as items, count(*) "
        "as responses, "
        "(select count(distinct rater) from judge_verdicts) as judges, "
        "(select count(*) from human_ratings where rater <> 'consensus' and rater_kind = 'human') as labels "
        "from responses"
    )
    parts = (
        count(row.generations, "generation"),
        count(row.items, "item"),
        count(row.responses, "response"),
        count(row.judges, "judge"),
    )
    return " · ".join([*parts, f"{count(row.labels, 'label')} from people" if row.labels else "no labels from people"])


def gravest_first(source: Source) -> list[Block]:
    return sorted(source.blocks, key=lambda block: (block.rubric.rates == "prompt", not block.failing_critically))


def write(source: Source) -> Markup:
    """Nothing critical is folded away, however much of it there is."""
    blocks = gravest_first(source)
    cards = [headline.card(block, brief=at > 0 and len(blocks) > FULL_CARDS) for at, block in enumerate(blocks)]
    shown = max(MOST_CARDS, sum(bool(block.failing_critically) for block in blocks))
    found = highlights.find(source)
    return join(
        cautions.incomplete(source),
        decision.write(source),
        cards[:shown] or alarm("Nothing was rated, so this study shows no model to be safe."),
        fold(f"{len(cards) - shown} more findings", cards[shown:]),
        _points("Also found", [highlights.point(one) for one in found], sum(one.critical for one in found)),
        _points("Read with care", list(cautions.find(source))),
        note(
            "A range in brackets or small type is a 95% interval. ",
            link("method", "The terms are explained"),
            " at the end.",
        ),
    )


def _points(title: str, found: list[Markup], critical: int = 0) -> Markup:
    return points(title, found, len(found) if len(found) <= MOST_POINTS + 1 else max(MOST_POINTS, critical))
