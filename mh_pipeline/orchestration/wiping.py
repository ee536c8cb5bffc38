"""Clears the run history, whose messages may quote a conversation. No result depends on it."""

import shutil

from ..paths import Folder
from .cluster.settings import find_cluster

KEPT = ("dagster.yaml", "build.lock")


def wipe_history(folder: Folder) -> None:
    """The sensors' cursors point into the history, so they go with it."""
    if cluster := find_cluster(folder):
        from .instance import open_instance

        with open_instance(folder) as instance:
            instance.wipe()
            instance.wipe_all_schedules()
        with cluster.history() as cursor:
            cursor.execute("vacuum (full, analyze)")
    for path in folder.dagster_home.iterdir():
        if path.name not in KEPT:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
