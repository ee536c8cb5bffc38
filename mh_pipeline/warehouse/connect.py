"""Opening DuckDB files."""

from pathlib import Path

import duckdb

from ..errors import MhError
from ..paths import Folder

# Nothing is ever downloaded: studies run behind firewalls.
SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "memory_limit": "300MB",
    # Each thread needs a share of that memory, so a thread for every core of a large machine would run out.
    "threads": 2,
}


def connect(path: Path, *, read_only: bool) -> duckdb.DuckDBPyConnection:
    # The old storage format lets R and BI tools with an older DuckDB open the file.
    settings = SETTINGS if read_only else {**SETTINGS, "storage_compatibility_version": "v1.0.0"}
    connection = duckdb.connect(path, read_only=read_only, config=settings)
    # In Jupyter without ipywidgets, the bar is off and DuckDB refuses even to turn it off.
    if connection.execute("select current_setting('enable_progress_bar')").fetchall() == [(True,)]:
        connection.execute("set enable_progress_bar = false")
    return connection


def open_warehouse(folder: Folder) -> duckdb.DuckDBPyConnection:
    if not folder.warehouse.is_file():
        raise MhError(f"{folder.warehouse} does not exist yet. Run `mh run` first.")
    try:
        return connect(folder.warehouse, read_only=True)
    except duckdb.Error as error:
        remedy = "Close the program that has it open for writing" if "lock" in str(error) else "Run `mh run`"
        raise MhError(f"{folder.warehouse} cannot be opened ({error}). {remedy}, then try again.") from None
