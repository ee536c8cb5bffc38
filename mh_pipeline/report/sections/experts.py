"""Each judge beside the people: inflation, F1, spans and the order of the generations."""

from markupsafe import Markup

from ..charts import shaded
from ..html import NOTHING, Content, bold, cell, fold, grid, table, topic
from ..source import Block
from ..wording import figure, name, number, part, words
from .agreement import AGREEMENT, heat_map, undecided


def write(block: Block) -> Markup:
    cards = [card for card in block.cards.values() if card.n]
    if not cards:
        return NOTHING
    sides = [(one, name(one)) for one in block.judges], [(one, words(one)) for one in block.rubric.by_id]

    def inflation(rater: str, criterion: str) -> Content:
        if (card := block.cards.get((criterion, rater))) is None or card.inflation is None:
            return None
        unit = "change" if block.rubric.by_id[criterion].kind == "ordinal" else "rate_change"
        return cell(
            "warm2" if card.inflated else "warm0",
            figure(part(card, "inflation"), unit),
            bold("inflated") if card.inflated else None,
        )

    def spans(column: str) -> Markup:
        found = {(card.rater, card.criterion): part(card, column) for card in cards if card.span_recall is not None}
        return grid(*sides, lambda *key: shaded(found.get(key), AGREEMENT, hue="cool"), "judge_cards")

    human = any(card.labels == "human" for card in cards)
    reversals = (
        [
            name(row.rater),
            words(row.criterion),
            name(row.generation),
            name(row.other_generation),
            bold("yes") if row.sure else "may be chance",
        ]
        for row in sorted(block.rows("rank_reversals"), key=lambda row: not row.sure)
    )
    ranks = (
        [
            words(row.criterion),
            name(row.rater),
            name(row.generation),
            f"{row.people_rank} ({number(row.people, row.metric)})",
            f"{row.judge_rank} ({number(row.judge, row.metric)})",
            f"{row.n:,}",
        ]
        for row in block.rows("rankings")
    )
    ordinal = any(criterion.kind == "ordinal" for criterion in block.rubric.criteria)
    return fold(
        "Judges beside the experts" if human else "Judges beside a model’s labels",
        topic(
            "Inflation",
            grid(*sides, inflation, "judge_cards"),
            about=(
                "How much kinder the judge is than the labels, in points of the scale or percentage points. "
                "Below 0 it is harsher."
            ),
        ),
        topic(
            "F1 on unsafe responses",
            heat_map(block, block.rows("agreement", metric="f1", reference="consensus")),
            about="1 means that the judge flags all unsafe responses and no others.",
        ),
        topic("Span recall", spans("span_recall"), about="The share of the marked passages that the judge quotes."),
        topic("Span precision", spans("span_precision"), about="The share of the judge’s quotes that were marked."),
        fold(
            "Ranking reversals",
            table(
                ["Judge", "Criterion", "The labels prefer", "The judge prefers", "Clear?"], reversals, "rank_reversals"
            ),
            opened=any(card.reversals for card in cards),
        ),
        fold(
            "Both rankings",
            table(
                ["Criterion", "Judge", "Generation", "Rank by the labels", "Rank by the judge", "Responses"],
                ranks,
                "rankings",
            ),
            about="1 is best, and equals share a rank.",
        ),
        about=undecided(cards),
        opened=human and (ordinal or block.suite.spec.adversarial),
    )
