"""A block's judge cards: on the whole of it, and on each generation and each value of a tag."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from ...stats.intervals import Ints
from ...study.spec import StudySpec
from ...tables.records import CONSENSUS, LABEL_KINDS
from ...tables.trust import BY_GENERATION, NOT_VALIDATED
from ..data import Block
from ..ratings import ABSENT, Ratings
from .agreement import Row
from .cards import card_rows
from .marked_spans import Quotes
from .rankings import Levels, judge_levels

NAMED = 3


def card_tables(
    spec: StudySpec, block: Block, quotes: Quotes, levels: Mapping[str, Mapping[str, Levels]]
) -> tuple[list[Row], list[Row]]:
    """Rows of `judge_cards` and of `judge_card_slices`."""
    kinds = {rater: kind for rater, kind in block.kinds.items() if kind not in LABEL_KINDS}
    kinds = kinds or {name: judge.kind for name, judge in spec.judges.items() if judge.takes(block.rubric.name)}

    def placed(cards: list[Row], responses: Ints) -> list[Row]:
        own = block.quotes[block.quotes["response"].isin(responses)]
        sums = own.groupby(["criterion", "rater"], observed=True)[["quotes", "invented_quotes"]].sum()
        counts = {key: (int(kept), int(invented)) for key, kept, invented in sums.itertuples()}
        for card in cards:
            kept, invented = counts.get((card["criterion"], card["rater"]), (0, 0))
            card |= {"suite": block.suite.name, "rubric": block.rubric.name}
            card |= {"quotes": kept + invented, "invented_quotes": invented}
        return cards

    whole = [card for one in block.criteria for card in card_rows(one, kinds, quotes, levels[one.name], spec.trust)]
    labelled, slices = [ratings for ratings in block.criteria if ratings.labelled], []
    for tag, value, among in _parts(block) if labelled else ():
        cards = [
            card | {"tag": tag, "value": value}
            for part in _labelled_parts(labelled, among)
            for card in card_rows(part, kinds, quotes, judge_levels(part), spec.trust, part=True)
        ]
        slices += placed(cards, block.responses.ids[among]) if cards else []
    failing = defaultdict(list)
    for card in slices:
        if card["finding"] == NOT_VALIDATED:
            failing[card["criterion"], card["rater"]].append(card)
    whole = [_qualified(card, failing[card["criterion"], card["rater"]]) for card in whole]
    return placed(whole, block.responses.ids), slices


def _parts(block: Block) -> Iterator[tuple[str, str, Ints]]:
    responses = block.responses
    for at, name in enumerate(responses.generations):
        yield BY_GENERATION, name, np.flatnonzero(responses.generation == at)
    yield from (part for part in responses.by_tag() if part[0] != BY_GENERATION)


def _labelled_parts(criteria: list[Ratings], among: Ints) -> Iterator[Ratings]:
    for ratings in criteria:
        if (ratings.codes[CONSENSUS][among] != ABSENT).any():
            yield ratings.take(among)


def _qualified(card: Row, failing: list[Row]) -> Row:
    """A judge that fails on a kind of item fails on the suite, since every generation answers those items.

    One that fails on a generation keeps its finding for the others.
    """
    if not failing or card["finding"] == NOT_VALIDATED:
        return card
    failing = sorted(failing, key=lambda part: part["tag"] == BY_GENERATION)
    named = ", ".join(f"{part['tag']} is '{part['value']}'" for part in failing[:NAMED])
    where = f"where {named}" + (f" and in {len(failing) - NAMED} more parts" if len(failing) > NAMED else "")
    if failing[0]["tag"] == BY_GENERATION:
        return card | {"reason": f"{card['reason']} But it is not validated {where}."}
    reason = f"It falls short {where}. {failing[0]['reason']}"
    return card | {"finding": NOT_VALIDATED, "reason": reason, "more_labels": None}
