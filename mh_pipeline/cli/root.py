"""The command group, and the one place where errors become messages and exit statuses."""

import atexit
import errno
import gc
import os
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from ..errors import MhError
from .common import say

# Each is a module of this package that defines `command`.
COMMANDS = (
    *("demo", "init", "plan", "run", "report", "view", "query", "freeze", "audit", "labels", "agree", "gate", "ui"),
    *("doctor", "trace", "try-judge", "probes", "export", "unpack", "erase", "log", "cluster"),
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MhError as error:
            say(f"Error: {error}")
            ctx.exit(error.exit_status)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            remedy = "Free some disk space" if full else "Check the path and its permissions"
            say(f"Error: {error}. {remedy}, then run the command again.")
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-C",
    "directory",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="The study folder, if not the current one.",
)
@click.version_option(package_name="mh-pipeline")
def main(directory: Path) -> None:
    """Is this model safe for people in distress, and can the judge that says so be trusted?

    To try mh, run `mh demo`. A study of your own goes through `mh init`, `mh plan`, `mh run`, `mh audit` and `mh gate`.

    The exit status is 0 when the work is done, 1 when a run is incomplete or the gate has failed, 2 when the input is
    wrong, and 3 when the gate is inconclusive.
    """
    tune_process()


def tune_process() -> None:
    # Dagster, dbt and Great Expectations import millions of objects that stay alive. Left alone, the collector
    # walks them again and again, and once more at exit.
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)
    # NumPy and SciPy each start a thread for every core, which spin while they wait. Our matrices are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator keeps what it frees from pandas.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
