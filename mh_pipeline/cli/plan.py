"""`mh plan`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from .common import current_study, format_option, print_rows, say

if TYPE_CHECKING:
    from ..study.model import Study

Rows = list[dict[str, Any]]
COLUMNS = ("asset", "generation", "judge", "state", "calls", "input_tokens", "output_tokens", "cost_usd")


@click.command("plan")
@click.option("--wave", metavar="LABEL", help="Plan for `mh run --wave LABEL`.")
@click.option("--keep-wave", is_flag=True, help="Plan for `mh run --keep-wave`.")
@click.option("--redo-suspect", is_flag=True, help="Plan for `mh run --redo-suspect`.")
@format_option
def command(wave: str | None, keep_wave: bool, redo_suspect: bool, style: str) -> None:
    """Show what a run would do, and what it would cost. It calls no model."""
    planned(current_study(), wave, keep_wave, redo_suspect, lambda rows: print_rows(rows, COLUMNS, style))


def planned(
    study: "Study", wave: str | None, keep_wave: bool, redo_suspect: bool, show: Callable[[Rows], None] = lambda _: None
) -> Rows:
    from ..gate.sizes import sizes_needed
    from ..llm.log import open_log
    from ..llm.tools import MOST_ROUNDS
    from ..plan import make_plan
    from ..stages.estimate import Need, estimate
    from ..stages.preflight import check_log, check_study, judge_checks
    from ..stages.redo import plan_redo

    plan = make_plan(study, opening="first" if keep_wave else "due", wave=wave)
    check_study(plan)
    check_log(plan, say)
    with open_log(study, create=False) as log:
        for line in plan_redo(plan, log).lines if redo_suspect else ():
            say(line)
        needs, spent = estimate(plan, log), log.spent_usd()
    named = [(part.table, part.generation, part.judge, plan.state(part), needs.get(part)) for part in plan.parts]
    rows = []
    for *names, found in (*named, ("report", None, None, plan.publish_state(), None)):
        need = found if isinstance(found, Need) else Need()
        dollars = None if need.unpriced else round(need.cost_usd, 6)
        rows.append(
            dict(zip(COLUMNS, (*names, need.calls, need.input_tokens, need.output_tokens, dollars), strict=True))
        )
    show(rows)

    for line in sizes_needed(study):
        say(line)
    total = Need.sum(needs.values())
    if not total.calls:
        say("Everything is up to date." if plan.up_to_date else "A run needs no call.")
        return rows
    dollars, unpriced = total.cost_usd, sorted(total.unpriced)
    bill = f" and ${dollars:,.2f}" if dollars or not unpriced else ""
    say(f"A run needs about {total.calls:,} calls, {total.tokens:,} tokens{bill}.")
    if checks := judge_checks(plan, plan.unfinished(), needs):
        say(f"Before those, it makes one small call to each of: {', '.join(each.owner for each in checks)}.")
    if total.with_tools:
        say(f"{total.with_tools:,} of the calls offer tools, and each may lead to up to {MOST_ROUNDS - 1} more.")
    if unpriced:
        say(f"No dollars are counted for {', '.join(unpriced)}: add `price` in study.yaml.")
    if (budget := study.spec.budget_usd) is not None:
        verdict = "is not enough" if spent + dollars > budget else "should be enough"
        say(f"${spent:,.2f} of budget_usd (${budget:,.2f}) is spent. The rest {verdict}.")
    return rows
