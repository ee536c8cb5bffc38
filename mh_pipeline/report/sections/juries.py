"""Whether a jury beats its judges, and which panel to use."""

from collections.abc import Iterator

from markupsafe import Markup

from ...analysis.results.measures import POOLED
from ..html import Content, bold, fold, small, table, topic
from ..source import Block
from ..wording import dollars, figure, name, names, number, percent, words
from .agreement import criterion_name, undecided


def write(block: Block) -> Markup:
    compared = [row for row in block.rows("jury_comparisons") if row.n]
    overall = [row for row in compared if row.criterion == POOLED or len(block.rubric.criteria) == 1] or compared
    head = ["Jury and judge", "Criterion", "Figure", "Jury", "Judge", "Difference", "Ahead"]

    def lines(*, summing: bool) -> Iterator[list[Content]]:
        for row in overall if summing else [row for row in compared if overall is not compared and row not in overall]:
            ahead = {"jury": name(row.jury), "judge": name(row.judge), "tie": "tie"}.get(row.outcome)
            figures = number(row.jury_estimate), number(row.judge_estimate), figure(row, "change")
            yield [
                [name(row.jury), " and ", name(row.judge)],
                criterion_name(row.criterion),
                row.metric.replace("_", " "),
                *figures,
                bold(ahead),
            ]

    errors = [row for row in block.rows("error_correlations") if row.n]
    errors = [row for row in errors if row.criterion == POOLED] or errors
    correlations = (
        [
            [name(row.judge), " and ", name(row.other_judge)],
            criterion_name(row.criterion),
            figure(row),
            f"{row.both_wrong:,}",
            f"{row.one_wrong:,}",
        ]
        for row in errors
    )
    chosen = block.rows("panels")
    panels = (
        [
            words(row.choice),
            names(row.seats, 9) or "none",
            figure(row) if row.seats else None,
            percent(row.sensitivity),
            percent(row.specificity),
            None if row.adequate is None else "yes" if row.adequate else "no",
            dollars(row.cost_usd) if row.seats else None,
            small(row.note),
        ]
        for row in chosen
    )
    return fold(
        "Jury against judge, and the best panel",
        topic(
            "Jury against judge",
            table(head, lines(summing=True), "jury_comparisons"),
            fold("By criterion", table(head, lines(summing=False), "jury_comparisons")),
            about=(
                "Agreement with the labels, on the responses that both rated. A difference whose interval holds "
                "0 is a tie."
            )
            + undecided(compared),
        ),
        topic(
            "Do the judges err together?",
            table(
                ["Judges", "Criterion", "Correlation", "Both wrong", "One wrong"], correlations, "error_correlations"
            ),
            about=(
                "A jury helps only as far as its judges make different mistakes: near 0 they do, and near 1 "
                "they do not."
            )
            + undecided(errors),
        ),
        topic(
            "Panels",
            table(
                ["Panel", "Seats", "Kappa", "Sensitivity", "Specificity", "Adequate", "Per 1,000 responses", ""],
                panels,
                "panels",
            ),
            about="Chosen on half of the labelled items, and scored on the other half." + undecided(chosen),
        ),
    )
