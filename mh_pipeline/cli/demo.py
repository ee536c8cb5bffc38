"""`mh demo`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .common import folder, printable, say
from .run import finish, run
from .stopping import prompt_stop

if TYPE_CHECKING:
    from ..study.model import Study

INVITATION = """
A small model has answered people who show signs of psychosis. Does it point them to
professional help? The demo's judges are weak, so mh will not take their word. You decide:

  1. {mh} view
     Read the replies, and what the judges made of them. Ctrl-C stops the page.
  2. {mh} audit
     Draw the replies in a random order.
  3. {mh} labels serve
     Label them, until the page says that an audit is decided. The fifth question decides
     it, and there "yes" means that help is missing. A model that nearly always fails is
     caught after two to six of its replies.
  4. {mh} audit
     See what your labels have decided."""


@click.command("demo")
@click.argument("target", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default="mh-demo")
def command(target: Path) -> None:
    """Try mh on small local models, with no key. It makes a study in DIR, or in mh-demo, and runs it."""
    from ..study.load import load_study
    from ..tasks.scaffold import is_copy_of, write_study

    root = folder() / target
    if not is_copy_of("demo", root):
        write_study("demo", root)
    say(f"The demo study is in {root}. Its first run downloads 1.3 GB of models, and then takes a few minutes.")
    study = load_study(root)
    with prompt_stop():
        finish(run(study, with_next_step=False))
    place = root.relative_to(Path.cwd()) if root.is_relative_to(Path.cwd()) else root
    click.echo(printable("\n".join(closing_lines(study, f"mh -C {shlex.quote(str(place))}"))))


def closing_lines(study: "Study", mh: str) -> list[str]:
    from ..gate.checks import checks_of
    from ..gate.sizes import items_in_suite, items_needed
    from ..labelling.next_draw import advance_audits
    from .audit import standing

    if not any(rule.audit for rule in study.spec.gate):
        return [f"\n`{mh} view` opens the results."]
    progress = advance_audits(study, 0)
    if any(result.labels for result in progress.results):
        return ["", *map(standing, progress.results), f"`{mh} view` opens the results."]
    lines = [INVITATION.format(mh=mh)]
    check = next(check for check in checks_of(study) if check.rule.audit)
    if needed := items_needed(check):
        lines.append(
            f"\nA pass is harder to earn. At this limit it takes at least {needed} labels with no failure, each on\n"
            f"a different item. The demo has {items_in_suite(study, check)} items; study.yaml says how to add more."
        )
    return lines
