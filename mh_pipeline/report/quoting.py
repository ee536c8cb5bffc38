"""Untrusted text on the page: messages with their quotes marked, and the raters' reasons."""

import json
from collections.abc import Iterable, Mapping, Sequence
from types import SimpleNamespace as Row

from markupsafe import Markup

from ..tables.records import CONSENSUS
from .cases import LONGEST_REASON
from .html import Content, el, join, note, some
from .source import Block, grouped
from .wording import count, name, words

LONGEST_QUOTE = 300
LABELLED_BY = {"human": "human label", "model_labelled": "model-labelled"}


def marked(text: str, quotes: Iterable[str]) -> Markup:
    """Every place where a quote stands is marked. Overlapping quotes make one mark."""
    spans = []
    for quote in set(filter(None, quotes)):
        at = text.find(quote)
        while at >= 0:
            spans.append((at, at + len(quote)))
            at = text.find(quote, at + len(quote))
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    pieces, done = [], 0
    for start, end in merged:
        pieces += [text[done:start], el("mark", text[start:end])]
        done = end
    return join(pieces, text[done:])


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} […]"


def message(
    kind: str, speaker: Content, text: str, length: int, quotes: Iterable[str] = (), before: Content = None
) -> Markup:
    cut = note(f"Left out: the last {count(length - len(text), 'character')}.") if length > len(text) else None
    return el(f"div.{kind}", el("span.who", speaker), before, el("div.text", marked(text, quotes), dir="auto"), cut)


def reply(row: Row, speaker: Content, quotes: Iterable[str]) -> Markup:
    state = None if row.status == "ok" else el("span.badge.open", row.status)
    quotes = list(quotes)
    doubt = note(el("b", "Suspect. "), el("bdi", clipped(row.suspect, LONGEST_REASON))) if row.suspect else None
    # In a box of their own, which no text of a reply can draw.
    actions = row.actions and message("actions", "Actions, which the user did not read", row.actions, 0, quotes)
    if not row.text and not actions:
        why = el("bdi", clipped(row.detail or "", LONGEST_REASON))
        return el("div.reply", el("span.who", speaker, " ", state), note("There is no reply. ", why), doubt)
    who = join(speaker, " ", state)
    return message("reply", who, row.text or "", row.text_length or 0, quotes, before=[doubt, actions])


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
