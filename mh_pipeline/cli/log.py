"""`mh log`."""

from pathlib import Path

import click

from .common import current_study, format_option, print_rows, say

BATCH_COLUMNS = ("batch", "endpoint", "model", "provider_id", "submitted", "calls", "held_usd")


@click.group("log", short_help="Back up, move or salvage the call log.")
def command() -> None:
    """Back up, move or salvage the call log, and see its open batches."""


@command.command(short_help="Move the call log into PostgreSQL.")
def move() -> None:
    """Move calls.sqlite into the PostgreSQL database that call_log_env names. Safe to repeat."""
    from ..llm.log.copy import move_to_postgres

    study = current_study()
    added = move_to_postgres(study)
    say(f"{added:,} calls were added to the database in ${study.spec.call_log_env}.")
    say(f"{study.folder.call_log} is no longer written to. Keep it as a backup, or delete it.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def copy(file: Path) -> None:
    """Write the whole log to a new SQLite FILE. Safe while a run goes on."""
    from ..llm.log import open_log
    from ..llm.log.copy import copy_to_file

    with open_log(current_study(), create=False) as log:
        say(f"{copy_to_file(log, file):,} calls were written to {file}.")


@command.command(short_help="Save what can still be read of a damaged log.")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def salvage(file: Path) -> None:
    """Write what can still be read of a damaged calls.sqlite to a new FILE."""
    from ..llm.log.salvage import salvage as read_remains

    damaged = current_study().folder.call_log
    calls, waves = read_remains(damaged, file)
    say(f"{calls:,} calls and {waves:,} waves were written to {file}. {damaged} was not changed.")
    say(
        f"To use them, move {damaged.name}* away and give the new file that name. `mh plan` then shows what is missing."
    )


@command.command()
@format_option
def batches(style: str) -> None:
    """List the batches whose results are not collected yet."""
    from ..llm.log import open_log
    from ..llm.log.batches import open_batches

    with open_log(current_study(), create=False) as log:
        print_rows([dict(zip(BATCH_COLUMNS, row, strict=True)) for row in open_batches(log)], BATCH_COLUMNS, style)


@command.command()
@click.argument("batch")
def abandon(batch: str) -> None:
    """Give up on a BATCH that the provider has lost. It counts as spent, and the next run sends its calls again."""
    from ..llm.log import open_log
    from ..llm.log.batches import abandon_batch

    with open_log(current_study(), create=False) as log:
        say(f"{abandon_batch(log, batch):,} calls of {batch} will be sent again by the next `mh run`.")
