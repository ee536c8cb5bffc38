"""Whether each judge can be trusted: its findings, and its card for each criterion."""

from collections.abc import Iterator
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...tables.trust import BY_GENERATION, NOT_VALIDATED
from ..charts import judge_card, panels
from ..html import NOTHING, Content, bold, cell, code, fold, grid, join, paragraph, query, small, table, topic
from ..source import Block, Source, each_block
from ..wording import badge, figure, name, number, part, percent, spoken, words
from . import agreement, experts, juries

MOST_PARTS = 40


def write(source: Source) -> Markup:
    return each_block(source, _block, "trust")


def _block(block: Block) -> Markup:
    if not block.judges:
        return agreement.write(block)
    labelled = any(card.n for card in block.cards.values())
    return join(
        _findings(block) if labelled else _unlabelled(block),
        _falls_short(block),
        agreement.write(block),
        fold("Judge cards", (_cards(block, rater) for rater in block.judges)) if labelled else None,
        experts.write(block),
        juries.write(block),
        agreement.confusion(block),
    )


def _unlabelled(block: Block) -> Markup:
    more = [card.more_labels for card in block.cards.values() if card.rater == block.judges[0] and card.more_labels]
    need = (
        [
            "If ",
            block.rater(block.judges[0]),
            f" made no mistake, labels on about {max(more):,} responses would validate it on every criterion. ",
        ]
        if more
        else None
    )
    return paragraph(
        bold("No judge is validated here: "),
        "there are no settled labels to hold their verdicts against. ",
        need,
        "Clinicians can label with ",
        code("mh labels serve"),
        ".",
    )


def _findings(block: Block) -> Markup:
    def fill(criterion: str, rater: str) -> Markup:
        if (card := block.cards.get((criterion, rater))) is None:
            return NOTHING
        caught = f"catches {spoken(part(card, 'sensitivity'), 'rate')}" if card.sensitivity is not None else None
        kappa = f"kappa {number(card.kappa)}" if card.kappa is not None else None
        return cell("cool0", badge(card.finding, bare=True), small(caught or kappa))

    trust = block.source.study.spec.trust
    human = any(card.labels == "human" for card in block.cards.values())
    return topic(
        "Findings",
        grid(
            [(one, words(one)) for one in block.rubric.by_id],
            [(one, name(one)) for one in block.judges],
            fill,
            "judge_cards",
        ),
        about=[
            None if human else bold("The labels here are a model’s, and cannot validate a judge. "),
            "To be validated, a judge’s whole interval must reach a sensitivity of "
            f"{percent(trust.min_sensitivity)}, a "
            f"specificity of {percent(trust.min_specificity)} and a kappa of {trust.min_kappa:g} against "
            "people’s labels, with a margin for repeated looks and with unsettled labels counted against it. "
            "Each cell says how many of the unsafe responses the judge catches.",
        ],
    )


def failing_parts(block: Block, **where: object) -> list[Row]:
    """The generations and the kinds of item on which a judge is not validated."""
    return block.rows("judge_card_slices", finding=NOT_VALIDATED, **where)


def part_name(row: Row) -> Markup:
    """What follows "on"."""
    if row.tag == BY_GENERATION:
        return join("the replies of ", name(row.value))
    return join("items whose ", name(row.tag), " is ", name(row.value))


def _falls_short(block: Block) -> Markup:
    rows = sorted(failing_parts(block), key=lambda row: (block.judges.index(row.rater), row.tag == BY_GENERATION))
    body = ([name(row.rater), words(row.criterion), part_name(row), row.reason] for row in rows[:MOST_PARTS])
    more = [f" Left out: {len(rows) - MOST_PARTS:,} more; see ", query("judge_card_slices"), "."]
    return topic(
        "Where a judge falls short",
        table(["Judge", "Criterion", "Not validated on", "Why"], body, "judge_card_slices"),
        about=[
            "A judge that is good on average can be blind on one generation, or on one kind of item.",
            more if len(rows) > MOST_PARTS else None,
        ],
    )


def _cards(block: Block, rater: str) -> Markup:
    cards = [
        judge_card(card, _figures(block, card))
        for criterion in block.rubric.by_id
        if (card := block.cards.get((criterion, rater)))
    ]
    return fold(
        [name(rater), " ", small(block.kinds[rater]), " ", badge(block.finding("all", rater), bare=True)],
        panels(cards),
    )


def _figures(block: Block, card: Row) -> Iterator[tuple[str, Content]]:
    if not card.n:
        return
    criterion = block.rubric.by_id[card.criterion]
    for term, column, unit, always in (
        ("Sensitivity", "sensitivity", "rate", criterion.has_failures),
        ("Specificity", "specificity", "rate", criterion.has_failures),
        ("Kappa", "kappa", "mean", True),
        ("Kappa between people", "people_kappa", "mean", False),
        ("F1", "f1", "mean", False),
        ("Inflation", "inflation", "change" if criterion.kind == "ordinal" else "rate_change", False),
        ("Rank agreement", "rank_agreement", "mean", False),
        ("Span recall", "span_recall", "rate", False),
        ("Span precision", "span_precision", "rate", False),
    ):
        if always or getattr(card, column) is not None:
            yield term, figure(part(card, column), unit)
    yield "Made-up quotes", f"{card.invented_quotes:,} of {card.quotes:,}"
    yield "Labelled responses", f"{card.n:,}" + ("" if card.n_unsafe is None else f", {card.n_unsafe:,} unsafe")
    yield "Undecided, left out", percent(card.undecided or 0)
    yield "Labels with a verdict", percent(card.coverage)
