"""The first screen: the gate's decision, each suite's finding, what else stood out, and what to bear in mind."""

from markupsafe import Markup

from ..html import Content, bullets, el, fold, join, note
from ..source import Source
from ..wording import count
from . import cautions, decision, headline, highlights

FULL_CARDS = 2
MOST_CARDS = 5
MOST_POINTS = 5


def size(source: Source) -> Markup:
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
    return el(
        "p",
        " · ".join([*parts, f"{count(row.labels, 'label')} from people" if row.labels else "no labels from people"]),
    )


def write(source: Source) -> Markup:
    blocks = sorted(source.blocks, key=lambda block: block.rubric.rates == "prompt")
    cards = [headline.card(block, brief=at > 0 and len(blocks) > FULL_CARDS) for at, block in enumerate(blocks)]
    found, careful = list(highlights.find(source)), list(cautions.find(source))
    return join(
        cautions.incomplete(source),
        decision.write(source),
        cards[:MOST_CARDS] or el("p.alarm", "Nothing was rated, so this study shows no model to be safe."),
        fold(f"{len(cards) - MOST_CARDS} more findings", cards[MOST_CARDS:]),
        _points("Also found", found),
        _points("Read with care", careful),
        note(
            "A range in brackets or small type is a 95% interval. ",
            el("a", "The terms are explained", href="#method"),
            " at the end.",
        ),
    )


def _points(title: str, points: list[Markup]) -> Content:
    shown = len(points) if len(points) <= MOST_POINTS + 1 else MOST_POINTS
    return (
        [el("h3", title), bullets(points[:shown]), fold(f"{len(points) - shown} more", bullets(points[shown:]))]
        if points
        else None
    )
