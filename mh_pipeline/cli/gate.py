"""`mh gate`."""

from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..paths import Folder
from .common import current_study, folder, print_rows, say

if TYPE_CHECKING:
    from ..gate.results import Result

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("gate")
@click.option("--junit", type=FILE, metavar="FILE", help="Where to write JUnit XML, if not build/gate.xml.")
@click.option("--summary", type=FILE, metavar="FILE", help="Where to write the Markdown, if not build/gate.md.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["markdown", "table", "csv", "json"]),
    default="markdown",
    help="How to print the checks.",
)
def command(junit: Path | None, summary: Path | None, style: str) -> None:
    """Decide whether the results keep within the study's limits. It calls no model.

    The exit status is 0 if every check passed, 1 if one failed, and 3 if none failed but one is inconclusive.
    """
    from ..errors import InputError, MhError
    from ..gate import output
    from ..gate.releases import run_gate
    from ..gate.results import EXIT_STATUS, Result, overall

    usual = [Folder(folder()).build / name for name in ("gate.xml", "gate.md")]
    # If the study no longer loads, CI must not pick up the last run's pass.
    for path in usual:
        with suppress(OSError):
            path.unlink(missing_ok=True)
    try:
        study = current_study()
        results = run_gate(study)
    except (MhError, OSError) as error:
        # Status 1 would read as a failed check.
        raise InputError(str(error)) from None
    text = output.markdown(study.name, results)
    if style == "markdown":
        click.echo(text, nl=False)
    else:
        print_rows(map(asdict, results), [field.name for field in fields(Result)], style)
        warn_of_unchecked(results)
    for named, path, content in zip((junit, summary), usual, (output.junit(study.name, results), text), strict=True):
        try:
            (named or path).parent.mkdir(parents=True, exist_ok=True)
            (named or path).write_text(content, encoding="utf-8")
        except OSError as error:
            if named:
                raise InputError(f"{named} cannot be written: {error.strerror}. Name another file.") from None
            say(f"Warning: {path} cannot be written ({error.strerror}), so any file there is from an earlier check.")
    click.get_current_context().exit(EXIT_STATUS[overall(results)])


def warn_of_unchecked(results: "list[Result]") -> None:
    from ..gate.output import unchecked

    for warning in unchecked(results):
        say(warning)
