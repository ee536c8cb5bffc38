"""`mh audit`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from .common import current_study, format_option, print_rows, printable, say

if TYPE_CHECKING:
    from ..gate.results import Result
    from ..labelling.next_draw import AuditProgress
    from ..study.model import Study

STANDINGS = {"pass": "Passed", "fail": "Failed", "inconclusive": "Undecided"}


@click.command("audit", short_help="Show where each audit stands, and draw responses to label.")
@click.option(
    "--size",
    type=click.IntRange(0),
    help="How many more responses to draw for each undecided generation; 0 only looks. Without it, mh draws about as "
    "many as are needed, so that up to 50 wait for a label.",
)
@format_option
def command(size: int | None, style: str) -> None:
    """Show where each audit stands, and draw the next responses for people to label.

    It reads the newest labels, so you need no run in between. As csv or json, it prints the drawn responses that
    await a label, in their order.
    """
    from ..tables.key import Key

    progress = advance(current_study(), size, (lambda text: click.echo(printable(text))) if style == "table" else say)
    if style != "table":
        print_rows((key._asdict() for key in progress.awaiting), Key._fields, style)


def advance(study: "Study", size: int | None, show: Callable[[str], None] = say) -> "AuditProgress":
    from ..gate.audit import HOW_TO_DRAW
    from ..labelling.next_draw import advance_audits

    progress = advance_audits(study, size)
    for result in progress.results:
        show(standing(result).replace(HOW_TO_DRAW, "") if progress.awaiting else standing(result))
    if progress.drawn:
        say(f"Drew {progress.drawn:,} more.")
    say(progress.next_step)
    return progress


def standing(result: "Result") -> str:
    from ..gate.output import figure, title
    from ..gate.results import counted

    lines = [f"{STANDINGS[result.outcome]}: {result.generation}, rule {result.rule}, {title(result)}"]
    if result.labels:
        lines.append(f"So far: {figure(result) or 'no figure'}, from {counted(result.labels, 'label')}.")
    return "\n  ".join([*lines, result.reason])
