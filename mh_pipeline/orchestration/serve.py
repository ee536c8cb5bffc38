"""The Dagster UI and daemon."""

import os
import signal
import socket
import sys
from pathlib import Path
from typing import NoReturn

from ..errors import MhError
from ..paths import Folder
from ..study.load import load_study
from .cluster.settings import find_cluster
from .instance import add_retention, open_instance, prepare_home
from .liveness import close_dead_runs
from .partitions import sync_partitions

CODE_LOCATION = ("--module-name", "mh_pipeline.orchestration.definitions")


def prepare_history(folder: Folder) -> None:
    with open_instance(folder) as instance:
        add_retention(folder)
        # No daemon is running, so a run that has no process by now will never get one.
        close_dead_runs(instance, folder, startup_s=0)
        sync_partitions(instance, load_study(folder.root))


def serve(folder: Folder, host: str, port: int) -> NoReturn:
    """Becomes `dagster dev`, so that a signal to mh reaches it."""
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise MhError(f"The UI cannot listen on {host}:{port} ({error.strerror}). Choose another --port.") from None
    if cluster := find_cluster(folder):
        cluster.queued()
    environment = {**os.environ, **prepare_home(folder)}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment.get("PATH", "")])
    # Dagster puts the working directory on the import path, and a study's own files must not shadow a library.
    os.chdir(folder.dagster_home)
    # Its successor, `dg dev`, needs another package and a project layout of its own.
    quiet = ("-W", "ignore:Function `dev_command` is superseded")
    # At its usual level, Dagster prints two lines for every tick of every sensor.
    options = ("--host", host, "--port", str(port), "--log-level", "warning")
    arguments = [*quiet, "-m", "dagster", "dev", *CODE_LOCATION, *options]
    # A shell's `&` ignores SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execve(sys.executable, [sys.executable, *arguments], environment)
