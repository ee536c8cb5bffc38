"""`mh init`."""

from pathlib import Path

import click

from ..paths import LIBRARY
from .common import folder, printable, say

TEMPLATES = sorted(path.parent.name for path in (LIBRARY / "studies").glob("*/study.yaml"))


# Click would break the names at their hyphens, unless a paragraph starts with this mark.
@click.command("init", epilog="\b\nThe templates, which docs/benchmarks.md describes:\n  " + "\n  ".join(TEMPLATES))
@click.argument("target", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--template", metavar="NAME", default="psychosis", show_default=True, help="The kind of study.")
def command(target: Path, template: str) -> None:
    """Start a study from a template. It writes study.yaml and the rubrics into DIR, for you to edit."""
    from ..tasks.scaffold import write_study

    root = (folder() / target).resolve()
    for path in write_study(template, root):
        click.echo(printable(str(path)))
    say("The comments in study.yaml say what to change. Then run `mh plan` and `mh run` in that folder.")
