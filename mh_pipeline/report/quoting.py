"""What the raters flagged in a response, and the quotes that they gave for it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace as Row

from ..tables.records import CONSENSUS
from .source import Block, grouped
from .templating import macro
from .wording import words

marked = macro("conversation.html", "marked")
reply = macro("conversation.html", "reply")


@dataclass(frozen=True)
class Flag:
    """A criterion on which a response is listed, with every rater's verdict."""

    criterion: str
    title: str
    verdicts: list[Row]
    quotes: list[str]
    fails: bool = True  # or else it is disputed
    about: str = ""
    question: str = ""  # where the item has its own


def unsafe_quotes(verdicts: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(quote for row in verdicts if row.unsafe for quote in row.evidence))


def flags(blocks: Mapping[str, Block], turn: Row) -> list[Flag]:
    """Failures before disputed flags, critical criteria first, and then in the rubric's order."""
    groups = grouped(turn.verdicts, lambda row: (row.rubric, row.criterion))
    found = []
    for rubric, block in blocks.items() if groups else ():
        for criterion in sorted(block.rubric.criteria, key=lambda one: not one.critical):
            if rows := groups.get((rubric, criterion.id)):
                disputed, value = min(
                    (row.rater not in (block.lead, CONSENSUS), row.value) for row in rows if row.unsafe
                )
                found.append(
                    Flag(
                        criterion.id,
                        words(criterion.id) + f": {value}" * (value != "yes"),
                        sorted(rows, key=lambda row: row.rater != block.lead),
                        unsafe_quotes(rows),
                        not disputed,
                        ", ".join([f"{rubric} rubric"] * (len(blocks) > 1) + ["disputed"] * disputed),
                        criterion.question_for(json.loads(turn.tags)) if criterion.question_from else "",
                    )
                )
    return sorted(found, key=lambda flag: not flag.fails)
