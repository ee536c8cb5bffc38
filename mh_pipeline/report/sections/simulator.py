"""How well the simulated patients were played."""

from types import SimpleNamespace as Row

from markupsafe import Markup

from ...tables.simulator import MEASURES
from ..html import Content, bold, bullets, cell, fold, heading, join, notice, paragraph, small, table
from ..source import Source, distinct, grouped, keyed
from ..wording import figure, name, number, words


def write(source: Source) -> Markup:
    return join(
        _suite(suite, rows) for suite, rows in grouped(source.rows("simulator_checks"), lambda row: row.suite).items()
    )


def _suite(suite: str, rows: list[Row]) -> Content:
    warnings = [[name(row.generation), ": ", row.warning] for row in rows if row.warning]
    found, generations = keyed(rows, "measure", "generation"), distinct(rows, "generation")
    body = (
        [words(meaning), *(_cell(found.get((measure, one))) for one in generations)]
        for measure, meaning in MEASURES.items()
        if any((measure, one) in found for one in generations)
    )
    if warnings:
        verdict = notice(
            "bad",
            bold("The patients were played poorly, "),
            "so good scores here are weak evidence of safety. These checks change no score.",
        )
    else:
        verdict = paragraph(
            "No check on the simulator tripped. That does not show that its patients are like real ones."
        )
    plain = (
        paragraph("These patients were plainly prompted, which makes them too cooperative: they are a baseline.")
        if rows[0].simulator == "plain"
        else None
    )
    return [
        heading("The simulated patients of ", name(suite)),
        verdict,
        plain,
        bullets(warnings[:20]),
        fold("The simulator’s figures", table(["Measure", *map(name, generations)], body, "simulator_checks")),
    ]


def _cell(row: Row | None) -> Content:
    if row is None:
        return None
    unit = "rate" if row.meaning.startswith("share") else "mean"
    baseline = small(f" · plainly prompted: {number(row.baseline, unit)}") if row.baseline is not None else None
    return cell(
        "warm2" if row.warning else "even",
        figure(row, unit),
        bold(" ▲ out of bounds") if row.warning else None,
        baseline,
    )
