"""`mh cluster`."""

import signal

import click

from .common import current_study, say
from .run import finish, keep_wave_option, run, wave_option


@click.group("cluster")
def command() -> None:
    """Run the study on several machines, through Celery."""


@command.command()
@click.option("--broker-env", default="MH_BROKER", show_default=True, metavar="NAME", help="Holds the Redis URL.")
@click.option("--history-env", metavar="NAME", help="Holds the PostgreSQL URL for Dagster, if not the call log's.")
def setup(broker_env: str, history_env: str | None) -> None:
    """Point the study's Dagster at the servers. It stores the names of variables, never their values."""
    from ..llm.log import open_log
    from ..orchestration.cluster.settings import set_up
    from ..orchestration.instance import open_instance

    study = current_study()
    set_up(study, broker_env, history_env)
    # The first to open each makes its tables, which workers that start together would race to do.
    with open_instance(study.folder), open_log(study):
        say(f"Wrote {study.folder.dagster_settings}. Next, start `mh cluster worker` on each machine.")


@command.command()
@click.option("--slots", type=click.IntRange(1), default=4, show_default=True, help="How many partitions at once.")
def worker(slots: int) -> None:
    """Build this study's partitions as they are sent, until stopped."""
    from ..orchestration.cluster.settings import require_cluster

    study = current_study()
    cluster = require_cluster(study)

    from ..orchestration.cluster.worker import work

    raise click.exceptions.Exit(work(study, cluster, slots, say))


@command.command()
@wave_option
@keep_wave_option
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="Give up when no worker has worked for this long.",
)
def backfill(wave: str | None, keep_wave: bool, wait: float) -> None:
    """Do what `mh run` does, on the workers, and wait for it."""
    from ..orchestration.cluster.settings import require_cluster

    study = current_study()
    cluster = require_cluster(study)

    from ..orchestration.cluster.backfill import backfill

    # Stopped by a scheduler as by Ctrl-C, it cancels its runs.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        finish(run(study, wave=wave, keep_wave=keep_wave, elsewhere=lambda each: backfill(each, cluster, wait, say)))
    finally:
        signal.signal(signal.SIGTERM, before)
