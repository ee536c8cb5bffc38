"""`mh ui`."""

import click

from ..errors import InputError, MhError
from ..paths import Folder
from .common import folder, say


@click.command("ui", short_help="Open the study in Dagster, which runs its schedules.")
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True, help="The port to listen on.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The UI has no login, so keep it on this machine.")
def command(port: int, host: str) -> None:
    """Open the study in Dagster, which shows its lineage and runs its schedules."""
    study_folder = Folder(folder())
    if not study_folder.study_file.is_file():
        raise InputError(f"{study_folder.study_file} does not exist. Run `mh init`, or name the study with -C DIR.")

    from ..orchestration.serve import prepare_history, serve

    try:
        prepare_history(study_folder)
    except MhError as error:
        say(f"Warning: {error}")
    say(f"Starting the Dagster UI at http://{host}:{port}. Ctrl-C stops it.")
    serve(study_folder, host, port)
