"""`mh demo`."""

from pathlib import Path

import click

from .common import folder, say
from .run import finish, run
from .stopping import prompt_stop


@click.command("demo")
@click.argument("target", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default="mh-demo")
def command(target: Path) -> None:
    """Make a study on small local models, and run it. Needs no key. DIR is mh-demo if not given."""
    from ..study.load import load_study
    from ..tasks.scaffold import is_copy_of, write_study

    root = folder() / target
    if not is_copy_of("demo", root):
        write_study("demo", root)
    say(f"The demo study is in {root}. Its first run downloads the models.")
    with prompt_stop():
        finish(run(load_study(root)))
    say(f"Open the report in a browser. Then try `mh -C {target} ui`, or `mh -C {target} query rates`.")
