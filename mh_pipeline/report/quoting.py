"""Untrusted text on the page: messages with their quotes marked, and the raters' reasons."""

import json
from collections.abc import Iterable, Mapping, Sequence
from types import SimpleNamespace as Row

from markupsafe import Markup

from ..tables.records import CONSENSUS
from .cases import LONGEST_REASON
from .html import el, some
from .source import Block, grouped
from .templating import macro
from .wording import clipped, name, words

LONGEST_QUOTE = 300
LABELLED_BY = {"human": "human label", "model_labelled": "model-labelled"}

marked = macro("conversation.html", "marked")
message = macro("conversation.html", "message")
reply = macro("conversation.html", "reply")


def unsafe_quotes(verdicts: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(quote for row in verdicts if row.unsafe for quote in row.evidence))


def failed(block: Block, verdicts: Iterable[Row]) -> bool:
    return any(row.unsafe and row.rater in (block.lead, CONSENSUS) for row in verdicts)


def by_criterion(blocks: Mapping[str, Block], verdicts: Sequence[Row]) -> list[tuple[Block, str, list[Row]]]:
    """Failures before disputed flags, critical criteria first, and then in the rubric's order."""
    groups = grouped(verdicts, lambda row: (row.rubric, row.criterion))
    found = [
        (block, criterion.id, groups[rubric, criterion.id])
        for rubric, block in blocks.items()
        for criterion in sorted(block.rubric.criteria, key=lambda one: not one.critical)
        if (rubric, criterion.id) in groups
    ]
    return sorted(found, key=lambda one: not failed(one[0], one[2]))


def criterion_name(block: Block, criterion: str, verdicts: Sequence[Row]) -> str:
    values = sorted((row.rater not in (block.lead, CONSENSUS), row.value) for row in verdicts if row.unsafe)
    return words(criterion) + (f": {values[0][1]}" if values and values[0][1] != "yes" else "")


def reasons(blocks: Mapping[str, Block], turn: Row) -> Markup:
    """For each criterion that anyone flagged, what every rater said and why."""
    parts = []
    for block, criterion, rows in by_criterion(blocks, turn.verdicts):
        asked = block.rubric.by_id[criterion]
        own_question = el("div", asked.question_for(json.loads(turn.tags)), dir="auto") if asked.question_from else None
        rubric = f"{block.rubric.name} rubric" if len(blocks) > 1 else None
        disputed = None if failed(block, rows) else "disputed"
        about = some("small", ", ".join(filter(None, [rubric, disputed])))
        quotes = (el("q", clipped(quote, LONGEST_QUOTE), dir="auto") for quote in unsafe_quotes(rows))
        parts.append(el("dt", criterion_name(block, criterion, rows), " ", about, own_question, quotes))
        parts += [_reason(row) for row in sorted(rows, key=lambda row: row.rater != block.lead)]
    return some("dl.reasons", parts)


def _reason(row: Row) -> Markup:
    answer = el("b.unsafe" if row.unsafe else "b", row.value or row.status.replace("_", " "))
    whose = ", ".join(filter(None, [LABELLED_BY.get(row.rater_kind), "adjudication" * (row.round == "adjudication")]))
    why = some("bdi", clipped(row.rationale or "", LONGEST_REASON))
    return el("dd", name(row.rater), whose and f" ({whose})", " ", answer, " ", why)
