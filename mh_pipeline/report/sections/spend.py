"""What the study has cost."""

from markupsafe import Markup

from ..html import NOTHING, fold, join, paragraph, table
from ..source import Source
from ..wording import count, dollars, name


def write(source: Source) -> Markup:
    if not (rows := source.rows("spend")):
        return NOTHING
    calls, unpriced = sum(row.calls for row in rows), sum(row.unpriced_calls for row in rows)
    bill = dollars(sum(row.priced_usd for row in rows))
    cost = (
        "No prices are set."
        if unpriced == calls
        else f"They cost at least {bill}: {unpriced:,} have no price."
        if unpriced
        else f"They cost {bill}."
    )
    budget = source.study.spec.budget_usd
    body = (
        [
            name(row.model),
            name(row.endpoint),
            *(f"{one or 0:,}" for one in (row.calls, row.input_tokens, row.output_tokens)),
            dollars(row.cost_usd),
        ]
        for row in rows
    )
    return join(
        paragraph(
            f"The study has made {count(calls, 'call')} in all. {cost}",
            None if budget is None else f" The budget is {dollars(budget)}.",
        ),
        fold("By model", table(["Model", "Endpoint", "Calls", "Input tokens", "Output tokens", "Cost"], body, "spend")),
    )
