"""What the commands share: the study, and the two streams."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ..study.model import Study

format_option = click.option(
    "--format", "style", type=click.Choice(["table", "csv", "json"]), default="table", help="How to print the rows."
)

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def folder() -> Path:
    """The study folder: `mh -C DIR`, or the current one."""
    chosen: Path = click.get_current_context().find_root().params["directory"]
    return chosen.resolve()


def current_study() -> "Study":
    return study_at(folder())


def study_at(root: Path) -> "Study":
    from ..storage.labels import unimported
    from ..study.load import load_study

    study = load_study(root)
    for warning in (*study.warnings, *unimported(study.folder)):
        say(f"Warning: {warning}")
    return study


def say(message: str) -> None:
    """Progress and notices go to stderr, so that stdout holds results alone."""
    click.echo(printable(message), err=True)


def printable(text: str) -> str:
    """Model text must not drive the terminal."""
    return CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def print_rows(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], style: str) -> None:
    cells = [[_plain(row.get(column)) for column in columns] for row in rows]
    if style == "json":
        print_json([dict(zip(columns, row, strict=True)) for row in cells])
    elif style == "csv":
        _print_csv(cells, columns)
    else:
        from .text_table import print_table

        print_table([[_shown(cell) for cell in row] for row in (columns, *cells)])


def print_json(value: object) -> None:
    """`json` escapes the controls below a space. With the others escaped too, the text still parses to the same."""
    text = json.dumps(value, indent=2, ensure_ascii=False, default=str)
    click.echo(CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def _print_csv(cells: list[list[Any]], columns: Sequence[str]) -> None:
    """CSV has no escapes, so a file or a pipe gets the text as it is, and only a terminal gets it made harmless."""
    rows = [list(columns), *([_cell(cell) for cell in row] for row in cells)]
    if sys.stdout.isatty():
        rows = [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    # Only with its own line ending does the writer quote a lone carriage return, which would else split a row.
    lines = SimpleNamespace(write=lambda line: sys.stdout.write(line.removesuffix("\r\n") + "\n"))
    csv.writer(lines).writerows(rows)


def _plain(value: Any) -> Any:
    if value is None or type(value) in (str, int, bool):
        return value
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if type(value).__name__ == "Decimal":
        value = float(value)
    if type(value).__name__ == "NAType" or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    # A spreadsheet would run model text that starts like a formula.
    if isinstance(value, str) and re.match(r"\s*[=+@-]", value) and not re.fullmatch(r"[+-][\d.]+", value):
        return f"'{value}"
    return value


def _shown(cell: Any) -> str:
    return "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else printable(str(cell))
