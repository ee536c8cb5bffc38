"""`mh run`."""

from typing import TYPE_CHECKING

import click

from ..errors import InputError
from .common import current_study, say
from .stopping import prompt_stop

if TYPE_CHECKING:
    from ..orchestration.run import Elsewhere, Outcome
    from ..study.model import Study


wave_option = click.option(
    "--wave", metavar="LABEL", help="Ask each model with `resample` again, in a wave of this name."
)
keep_wave_option = click.option(
    "--keep-wave", is_flag=True, help="Stay in the current waves, even if a new one is due."
)


@click.command("run", short_help="Ask the models, run the judges and write the report.")
@click.option("--offline", is_flag=True, help="Call no model, and use only the replies in the call log.")
@wave_option
@keep_wave_option
@click.option("--redo-suspect", is_flag=True, help="Ask again for suspect replies. Their labels stop counting.")
def command(offline: bool, wave: str | None, keep_wave: bool, redo_suspect: bool) -> None:
    """Ask the models, have the judges rate their replies, and write the report.

    It does only what is new or has changed, and never repeats a logged call.
    """
    with prompt_stop():
        finish(run(current_study(), offline=offline, wave=wave, keep_wave=keep_wave, redo_suspect=redo_suspect))


def finish(outcome: "Outcome") -> None:
    if not outcome.complete:
        raise click.exceptions.Exit(1)


def run(
    study: "Study",
    *,
    offline: bool = False,
    wave: str | None = None,
    keep_wave: bool = False,
    redo_suspect: bool = False,
    elsewhere: "Elsewhere | None" = None,
    with_next_step: bool = True,
) -> "Outcome":
    from ..orchestration.run import run_study
    from .progress import progress_display
    from .summary import print_summary

    if wave is not None and keep_wave:
        raise InputError("--wave opens a wave, and --keep-wave opens none. Give one of them.")
    if redo_suspect and offline:
        raise InputError("--redo-suspect needs new calls. Leave out --offline.")
    with progress_display() as progress:
        outcome = run_study(
            study,
            say,
            offline=offline,
            wave=wave,
            keep_wave=keep_wave,
            redo_suspect=redo_suspect,
            progress=progress,
            elsewhere=elsewhere,
        )
    print_summary(outcome, offline=offline, with_next_step=with_next_step)
    return outcome
