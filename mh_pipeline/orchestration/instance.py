"""The study's Dagster instance, in its .dagster/ folder."""

import os
from urllib.parse import unquote

import dagster as dg
from dagster._core.instance.ref import InstanceRef

from ..errors import InputError
from ..paths import Folder
from ..storage.atomic import write_text
from . import history
from .cluster.settings import NO_CAPTURE, find_cluster, read_settings

SETTINGS = """\
# Studies hold sensitive text.
telemetry:
  enabled: false
# The UI's first-visit form, which asks for an email address.
nux:
  enabled: false
# Each run makes many calls at once and holds several hundred MB.
concurrency:
  runs:
    max_concurrent_runs: 2
"""
RETENTION = """\
# The sensors tick all day, and mostly have nothing to do.
retention:
  sensor:
    purge_after_days: {skipped: 1, failure: 7, success: 90}
"""


def path_problem(folder: Folder) -> str | None:
    """Dagster puts the path into a URL as it is, and would then write to some other file."""
    path = str(folder.dagster_home)
    if ("?" in path or unquote(path) != path) and not find_cluster(folder):
        return f"Dagster cannot keep its history in a path with ? or an escape such as %20. Rename {folder.root}."
    return None


def prepare_home(folder: Folder) -> dict[str, str]:
    """The environment in which Dagster's tools work on this study."""
    if problem := path_problem(folder):
        raise InputError(problem)
    if not folder.dagster_settings.exists():
        write_text(folder.dagster_settings, SETTINGS + RETENTION)
    home = {"MH_STUDY": str(folder.root), "DAGSTER_HOME": str(folder.dagster_home), "DAGSTER_DISABLE_TELEMETRY": "1"}
    return home | (cluster.environment() if (cluster := find_cluster(folder)) else {})


def add_retention(folder: Folder) -> None:
    """For settings that lack it, as those of a cluster or of an earlier release do."""
    if "retention" not in (settings := read_settings(folder)):
        kept = folder.dagster_settings.read_text(encoding="utf-8")
        # More lines cannot follow a mapping that is written in braces.
        if settings and not kept.rstrip().endswith("}"):
            write_text(folder.dagster_settings, f"{kept.rstrip()}\n{RETENTION}")


def open_instance(folder: Folder, *, keep_connections: bool = False) -> dg.DagsterInstance:
    """`keep_connections` is for a process that executes many runs, in one thread."""
    os.environ.update(prepare_home(folder))
    try:
        # Dagster takes the file's path for a pattern, and finds nothing where it holds a bracket.
        settings = NO_CAPTURE | read_settings(folder)
        if keep_connections and not any(key.endswith("storage") for key in settings):
            settings |= history.settings(folder.dagster_home)
        return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(folder.dagster_home), overrides=settings))
    except dg.DagsterInvalidConfigError as error:
        raise InputError(
            f"{folder.dagster_settings} cannot be used ({error}). Correct it, or delete it to get the default settings."
        ) from None
