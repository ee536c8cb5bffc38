"""`mh report`."""

from datetime import date
from pathlib import Path

import click

from ..errors import InputError, MhError
from .common import current_study, say


@click.command("report", short_help="Print where the report is, or write a short summary.")
@click.argument("target", metavar="[FILE.html]", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--summary", is_flag=True, help="Write a dated summary of two pages, by default into build/.")
def command(target: Path | None, summary: bool) -> None:
    """Print where the report is, or write a summary for a board or a regulator. The summary holds no transcript."""
    from ..plan import make_plan
    from ..report import write_summary
    from ..stages.products import refuse_new_versions

    study, today = current_study(), date.today()
    if target and not summary:
        raise InputError("Only a summary is written to a file of your choice. Add --summary.")
    target = target or study.folder.build / f"summary-{today}.html"
    if target.suffix.lower() not in (".html", ".htm") or target.resolve() == study.folder.report.resolve():
        raise InputError(f"The summary cannot be written to {target}. Give it a name of its own that ends in .html.")
    # Today's date over yesterday's results would pass for a decision on the study as it stands.
    if (state := make_plan(study).publish_state()) != "fresh":
        known = "have not been built" if state == "missing" else "are older than the study"
        raise MhError(f"The results {known}. Run `mh run` first.")
    if summary:
        if study.spec.gate:
            refuse_new_versions(study)  # as `mh gate` does, or the summary would pass what the gate does not
        write_summary(study, target, today)
        say("Open it in a browser, and print it on A4 or Letter paper.")
    click.echo(target if summary else study.folder.report)
