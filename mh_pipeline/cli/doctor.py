"""`mh doctor`."""

from dataclasses import asdict

import click

from .common import current_study, format_option, print_rows, say

COLUMNS = ("place", "endpoint", "model", "status", "served_model", "detail")


@click.command("doctor")
@format_option
def command(style: str) -> None:
    """Check that every model answers.

    It makes one small paid call to each, which finds bad keys, rejected parameters and content filters. It also loads
    each judge that is a function.
    """
    from ..llm.checkup import check_up
    from ..rating.panel import Panel
    from ..stages.preflight import largest_schemas, load_functions
    from ..stages.products import note_products

    study = current_study()
    active = {ref.endpoint for name, ref in study.functions.items() if not study.spec.judges[name].retired}
    load_functions(study, active, say)
    # Or the first run would take this call for a reply of some unknown release.
    note_products(study, offline=True, say=say)
    findings, problems = check_up(study, largest_schemas(Panel(study), study.suites.values()))
    print_rows(map(asdict, findings), COLUMNS, style)
    for problem in problems:
        say(problem)
    if failed := [finding.place for finding in findings if finding.status in ("blocked", "error")]:
        say(f"{len(failed)} of {len(findings)} models gave no answer: {', '.join(failed)}.")
        click.get_current_context().exit(1)
    say("Every model answered." if findings else "The study calls no model.")
