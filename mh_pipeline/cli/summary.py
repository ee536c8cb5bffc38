"""What a run says at its end."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import duckdb

from ..analysis.gaps import label_gaps
from ..hashing import file_hash
from ..orchestration.run import Outcome
from ..plan.parts import Part
from ..rating.people import gap_notices, orphan_notices
from ..rating.worked_examples import missing_example_notices
from ..storage import parquet
from ..study.model import Study
from ..warehouse.connect import open_warehouse
from .audit_summary import audit_lines
from .common import printable, say

SHOWN = 8
UNCHECKED = "none can be trusted yet, since no person has labelled a response"
NO_VALUES = "Its function must return each criterion's id with a value on the scale. `mh query missing` says more."
EDITED_IN_RETIREMENT = "If its files were edited, put them back as they were, and its verdicts return."
SILENT = "select rater from judge_verdicts group by all having count(value) = 0 order by all"
SUSPECT = """
select generation, suspect, count(*) as n from responses where suspect is not null
group by all order by n desc, generation, suspect
"""


def print_summary(outcome: Outcome, *, offline: bool, with_next_step: bool) -> None:
    plan = outcome.plan
    folder, edited = plan.study.folder, _edited(plan.study)
    with open_warehouse(folder) as warehouse:
        lines = [*_lines(outcome, warehouse), ("Report", str(folder.report))]
        # Tables that are partial or out of date must not be said to pass.
        if with_next_step and outcome.complete and not edited:
            lines += audit_lines(plan.study, warehouse)
        gaps = gap_notices(label_gaps(plan.study, warehouse).to_arrow_table().to_pylist())
        silent = [name for (name,) in warehouse.execute(SILENT).fetchall()]
        suspect = warehouse.execute(SUSPECT).fetchall()
    for label, text in lines:
        click.echo(printable(f"{label:<10} {text}"))
    warnings: Counter[str] = Counter()
    for part in plan.parts:
        stamp = plan.stamp(part)
        for text, rows in stamp.warnings.items() if stamp else ():
            warnings[f"{part.judge or part.generation or part.table}: {text}"] += rows
    for text, rows in warnings.most_common(SHOWN):
        say(f"Warning: {text} ({rows:,} rows)")
    for generation, why, rows in suspect[:SHOWN]:
        say(f"Warning: {generation}: suspect replies cannot support a pass. {why} ({rows:,} rows)")
    for name in (each for each in silent if each in plan.study.functions):
        retired = plan.study.spec.judges[name].retired
        say(f"Warning: judges.{name} has given no verdict. {EDITED_IN_RETIREMENT if retired else NO_VALUES}")
    orphans = orphan_notices(parquet.read(Part("orphan_labels").path(folder)))
    for notice in orphans + gaps + missing_example_notices(plan.study):
        say(f"Warning: {notice}")
    if edited:
        say(f"Warning: {', '.join(edited)} changed during the run. The results are from before that: run again.")
    if not outcome.complete:
        _say_what_is_missing(outcome, offline)


def _edited(study: Study) -> list[str]:
    def hash_of(path: Path) -> str | None:
        with suppress(OSError):
            return file_hash(path)
        return None

    return [name for name, known in study.files.items() if hash_of(study.folder.root / name) != known]


def _lines(outcome: Outcome, warehouse: duckdb.DuckDBPyConnection) -> Iterator[tuple[str, str]]:
    def rows(sql: str) -> list[tuple[Any, ...]]:
        return warehouse.execute(sql).fetchall()

    def tally(column: str, source: str) -> str:
        found = rows(f"select {column}, count(*) from {source} group by all order by 2 desc, 1")
        return ", ".join(f"{count:,} {name}" for name, count in found)

    built = len(outcome.built)
    yield "Run", f"{outcome.calls_made:,} new calls; {built} of {len(outcome.plan.parts)} partitions built"
    for label, text in (
        ("Rewrites", tally("status", "prompts where origin = 'writer'")),
        ("Responses", tally("status", "responses")),
        ("Verdicts", tally("status", "judge_verdicts")),
        ("Labels", tally("rater_kind", "human_ratings where rater <> 'consensus'")),
    ):
        if text:
            yield label, text
    if findings := tally("finding", "judge_cards"):
        unchecked = not rows("select 1 from human_ratings where rater_kind = 'human' limit 1")
        yield "Judges", UNCHECKED if unchecked else f"{findings} (one finding for each judge and criterion)"
    ((calls, priced, unpriced),) = rows("select sum(calls), sum(priced_usd), sum(unpriced_calls) from spend")
    if calls:
        bill = f"${priced:,.2f}" + (f", and {unpriced:,} calls with no price" if unpriced else "")
        yield "Spent", f"{calls:,} calls in all: {'no prices are set' if unpriced == calls else bill}"


def _say_what_is_missing(outcome: Outcome, offline: bool) -> None:
    say("\nThe run is incomplete.")
    for problem in outcome.problems:
        say(f"- {problem}")
    for alias in outcome.plan.unasked:
        say(f"- models.{alias} has no wave yet.")
    errors = list(outcome.plan.errors.items())
    for part, count in errors[:SHOWN]:
        say(f"- {part}: {count:,} rows have status `error`.")
    if len(errors) > SHOWN:
        say(f"- And {len(errors) - SHOWN} more partitions.")
    remedy = "run `mh run` without --offline" if offline else "fix the cause and run `mh run` again"
    say(f"`mh query errors` gives the reasons. To resume, {remedy}: no logged call is repeated.")
