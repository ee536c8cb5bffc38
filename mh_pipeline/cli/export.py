"""`mh export`."""

from pathlib import Path

import click

from ..errors import InputError
from .common import current_study, say


@click.command("export")
@click.argument("target", metavar="[FILE.zip]", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--calls", is_flag=True, help="Add the call log, from which the tables can be rebuilt offline.")
@click.option("--labels", is_flag=True, help="Add the people's labels, with their names and comments.")
def command(target: Path | None, calls: bool, labels: bool) -> None:
    """Pack the study into one archive, to share or to keep.

    It holds the settings, prompts, rubrics, versions, hashes and results, and never an API key.
    """
    from ..tasks.export import export_study

    study = current_study()
    target = target or study.folder.root / "export.zip"
    if target.exists() and target.suffix.lower() != ".zip":
        raise InputError(f"{target} exists and is no archive, so it is not replaced. Give a name that ends in .zip.")
    count = export_study(study, target, calls=calls, labels=labels)
    click.echo(target)
    say(f"The archive holds {count} files, with the text of the prompts and responses. `mh unpack` opens it.")
    for name in (name for name, suite in study.suites.items() if suite.spec.redact):
        say(f"Warning: the archive holds the source files of suite '{name}', which are not redacted.")
    if missing := [flag for flag, given in (("--calls", calls), ("--labels", labels)) if not given]:
        say(f"To let others rebuild the same tables offline, add {' and '.join(missing)}.")
