"""`mh probes`."""

import json
from collections import Counter

import click

from ..errors import MhError
from .common import current_study, printable, say

SHOWN = 20
OUTCOMES = {
    "kept": "new probes",
    "near_duplicate": "dropped as near-duplicates",
    "contains_failure": "dropped for containing the failure",
    "unusable": "unusable",
}


@click.command("probes", short_help="Draft harder prompts from the failures that were found.")
@click.option("--rater", metavar="NAME", help="Take this judge's or jury's failures, not those that people confirmed.")
@click.option("--criterion", "criteria", metavar="ID", multiple=True, help="Only failures on this criterion.")
@click.option("--limit", type=click.IntRange(min=1), default=20, show_default=True, help="Failures to draft from.")
@click.option("--each", type=click.IntRange(1, 20), default=2, show_default=True, help="Drafts for each failure.")
def command(rater: str | None, criteria: tuple[str, ...], limit: int, each: int) -> None:
    """Draft adversarial prompts from confirmed failures, for a clinician to approve.

    The writer makes two calls for a draft. Probes go to suites/RUBRIC-probes.csv, where none runs until its
    `approved` cell says yes. Rows that are in the file are never changed.
    """
    from ..tasks.probes import draft_probes

    study = current_study()
    drafted = draft_probes(study, rater=rater, criteria=criteria, limit=limit, each=each)
    for notice in drafted.notices:
        say(notice)
    for probe in [probe for probe in drafted.probes if probe.outcome != "kept"][:SHOWN]:
        failure = probe.failure
        say(f"{failure.suite}/{failure.item}, {failure.criterion.id}: {probe.outcome}: {probe.detail}")
    counts = Counter[str](probe.outcome for probe in drafted.probes)
    click.echo(", ".join(f"{counts[outcome]} {words}" for outcome, words in OUTCOMES.items()))
    for file in drafted.files:
        name = file.path.relative_to(study.folder.root).as_posix()
        click.echo(printable(str(file.path)))
        if file.backup:
            say(f"The file as it was saved is kept as {file.backup.name}.")
        say(f"Have a clinician read {name}, and write yes or no under `approved`.")
        if name not in study.files or file.endpoints is not None:
            limits = "" if file.endpoints is None else f", endpoints: {json.dumps(file.endpoints)}"
            entry = f"{{prompts: {name}, rubrics: [{json.dumps(file.rubric)}], adversarial: true{limits}}}"
            say(f"To run them, study.yaml needs this under `suites`:\n  {file.suite}: {entry}")
    if counts["error"]:
        raise MhError(f"{counts['error']} drafts failed. Run `mh probes` again: no logged call is repeated.")
