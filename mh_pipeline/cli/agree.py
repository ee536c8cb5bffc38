"""`mh agree`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from .column_options import column_options
from .common import format_option, print_rows, printable, say


@click.command("agree")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--reference",
    "references",
    metavar="RATER",
    multiple=True,
    help="Hold every other rater against this one. Repeat it for the consensus of several.",
)
@click.option(
    "--level",
    type=click.Choice(["response", "model"]),
    default="response",
    help="Compare single ratings, or each model's mean.",
)
@click.option(
    "--scale",
    "scales",
    metavar="[CRITERION=]SCALE",
    multiple=True,
    help="1-5, none,minor,major, yes/no, nominal or continuous. Values off it are an error.",
)
@click.option(
    "--unsafe",
    metavar="[CRITERION=]VALUES",
    multiple=True,
    help="The values that sensitivity looks for, such as 1,2. On a yes/no scale it is yes.",
)
@click.option("--rater", "raters", metavar="RATER", multiple=True, help="Use only these raters, or raters' columns.")
@click.option(
    "--show",
    type=click.Choice(["agreement", "confusion", "cards", "rankings", "reversals", "errors"]),
    default="agreement",
    help="Which table to print. The last four need a reference.",
)
@column_options
@format_option
def command(
    files: tuple[Path, ...],
    references: tuple[str, ...],
    level: str,
    scales: tuple[str, ...],
    unsafe: tuple[str, ...],
    raters: tuple[str, ...],
    show: str,
    style: str,
    **columns: Any,
) -> None:
    """Measure how well raters agree, in any file of ratings. It needs no study.

    FILE has a row for each rating (item, model, rater, criterion, value), or a column for each rater, or is an
    export of Argilla or Label Studio. Several files are read together, and may be one for each rater.
    """
    from ..analysis.agree.blocks import Choices
    from ..analysis.agree.run import agree
    from ..study.rating_files.columns import ColumnNames

    failures = {name: values.split(",") for name, values in _by_criterion(unsafe, "--unsafe").items()}
    choices = Choices(_by_criterion(scales, "--scale"), failures)
    table, rows = agree(files, say, choices, references, raters, level, show, ColumnNames.of_options(columns))
    if style == "table":
        _print_with_footnotes(rows, table.names)
    else:
        print_rows(rows, table.names, style)


def _by_criterion(given: Sequence[str], option: str) -> dict[str, str]:
    found = {name.strip(): value for name, _, value in (each.rpartition("=") for each in given)}
    if len(found) < len(given):
        raise click.UsageError(f"{option} is given twice for the same criteria. Give one for each, as CRITERION=...")
    return found


def _print_with_footnotes(rows: list[dict[str, Any]], columns: Sequence[str]) -> None:
    """Long notes and columns that say nothing would squeeze the figures off a terminal."""
    notes: dict[str, int] = {}
    for row in rows:
        row["coverage"] = None if row.get("coverage") == 1 else row.get("coverage")
        for name in ("reason", "note"):
            if row.get(name):
                row[name] = f"[{notes.setdefault(row[name], len(notes) + 1)}]"
    shown = [name for name in columns if name == "estimate" or any(row.get(name) is not None for row in rows)]
    if "finding" in shown:
        shown = [name for name in shown if not name.endswith(("_low", "_high"))]
    if rows:
        print_rows(rows, shown, "table")
    for note, number in notes.items():
        click.echo(printable(f"[{number}] {note}"))
