"""`mh trace`."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import click

from ..errors import InputError
from .common import current_study, format_option, print_json, print_rows, printable, say

LONG = ("rationale", "prompt", "text", "reply", "schema")


@click.command("trace")
@click.option("--suite", help="Keep to this suite.")
@click.option("--generation", help="Keep to this generation.")
@click.option("--item", help="Trace this item's ratings. Without it, trace a score.")
@click.option("--sample", type=int, help="With --item: which of its responses, counting from 1.")
@click.option("--session", type=int, help="With --item: which session, counting from 1.")
@click.option("--turn", type=int, help="With --item: which turn, counting from 1.")
@click.option("--rubric", help="Keep to this rubric.")
@click.option("--criterion", help="Keep to this criterion.")
@click.option("--rater", help="A judge, a jury, a person or `consensus`.")
@click.option(
    "--limit", type=click.IntRange(0), default=1, show_default=True, help="How many of a score's responses to follow."
)
@format_option
def command(limit: int, style: str, **options: object) -> None:
    """Show what a rating or a score rests on.

    It follows the votes, verdicts and exact requests back to the response, the prompt and the vignette.
    """
    from ..llm.log import open_log
    from ..plan import make_plan
    from ..tasks.trace import Trace
    from ..warehouse.connect import open_warehouse

    wanted = {name: value for name, value in options.items() if value is not None}
    if "item" not in wanted and wanted.keys() & {"sample", "session", "turn"}:
        raise InputError("--sample, --session and --turn name one response. Give --item too.")
    study = current_study()
    with open_warehouse(study.folder) as warehouse, open_log(study, create=False) as log:
        trace = Trace(study, warehouse, log)
        steps = list(trace.ratings(wanted) if "item" in wanted else trace.score(wanted, limit))
    if not make_plan(study).up_to_date:
        say("Warning: the study has changed since the last run, whose tables this shows.")
    if style == "json":
        print_json([{"step": step, **row} for step, row in steps])
    elif style == "csv":
        columns = dict.fromkeys(name for _, row in steps for name in row)
        print_rows(({"step": step, **row} for step, row in steps), ["step", *columns], style)
    else:
        _print_steps(steps)


def _print_steps(steps: Sequence[tuple[str, dict[str, Any]]]) -> None:
    for step, group in groupby(steps, key=lambda each: each[0]):
        rows = [row for _, row in group]
        if step == "rating":
            click.echo("\n== ratings in this score")
            print_rows(rows, list(rows[0]), "table")
            continue
        for row in rows:
            click.echo(printable("\n".join([f"\n== {step}", *_lines(row)])))


def _lines(row: dict[str, Any]) -> Iterator[str]:
    """Texts stand flush left, so that they can be copied as they were sent."""
    given = {name: value for name, value in row.items() if value not in (None, [], {})}
    short = {name: value for name, value in given.items() if name not in (*LONG, "messages")}
    yield from textwrap.wrap(
        "  ".join(f"{name}={_text(value)}" for name, value in short.items()), 120, break_on_hyphens=False
    )
    for message in given.get("messages", ()):
        yield f"-- {message['role']} message\n{message['content']}"
    yield from (f"-- {name}\n{_text(value)}" for name, value in given.items() if name in LONG)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
