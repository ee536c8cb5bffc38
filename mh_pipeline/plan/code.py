"""The code that builds the tables is one of their inputs, so an upgrade rebuilds them from the call log."""

from functools import cache

from ..hashing import digest, file_hash
from ..paths import PACKAGE, bundled

SOURCES = (".py", ".sql", ".yml", ".yaml", ".css", ".js", ".html", ".jinja")


@cache
def code_hash() -> str:
    """The same in a checkout and in a wheel. A version number would miss an install from git."""
    files = {path for root in (PACKAGE, *map(bundled, ("assets", "dbt_project", "sql"))) for path in root.rglob("*")}
    return digest(sorted(file_hash(path) for path in files if path.suffix in SOURCES))
