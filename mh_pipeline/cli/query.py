"""`mh query`."""

import re
from pathlib import Path

import click

from ..errors import InputError, MhError, choose_from
from ..paths import Folder, bundled
from .common import folder, format_option, print_rows, say

KEYWORDS = {"show", "describe", "select", "from"}


@click.command("query")
@click.argument("question", metavar="[SQL-or-NAME]", required=False)
@format_option
def command(question: str | None, style: str) -> None:
    """Ask a question of the result tables.

    Give SQL, or the NAME of a built-in question or of a file in the study's sql/. With neither, it lists the names.
    """
    saved = {path.stem: path for place in (bundled("sql"), folder() / "sql") for path in sorted(place.glob("*.sql"))}
    if question is None:
        rows = [{"name": name, "asks": _title(_text(path))} for name, path in sorted(saved.items())]
        print_rows(rows, ("name", "asks"), style)
        return
    name = question.removeprefix("sql/").removesuffix(".sql")
    if name in saved:
        question = _text(saved[name])
    elif re.fullmatch(r"[\w./\\-]+\.sql", question) and Path(question).is_file():
        question = _text(Path(question))
    elif re.fullmatch(r"[\w./-]*", question) and question.lower() not in KEYWORDS:
        raise InputError(f"There is no saved question '{name}'. {choose_from(name, saved)} Or give SQL, in quotes.")
    _run(question, style)
    if warning := stale_warning(folder()):
        say(warning)


def stale_warning(root: Path) -> str | None:
    from ..plan import make_plan
    from ..study.load import load_study

    try:
        if make_plan(load_study(root)).up_to_date:
            return None
    except MhError as error:
        return f"Warning: these are the last run's tables, and may be out of date: {error}"
    return "Warning: these are the last run's tables, and the study has changed since. `mh run` updates them."


def _run(sql: str, style: str) -> None:
    import duckdb

    from ..warehouse.connect import open_warehouse

    with open_warehouse(Folder(folder())) as warehouse:
        try:
            result = warehouse.execute(sql)
            columns = _distinct([column[0] for column in result.description or ()])
            rows = result.fetchall()
        except duckdb.Error as error:
            raise InputError(f'{error}\n`mh query "show tables"` lists the tables, which are read-only.') from None
    print_rows((dict(zip(columns, row, strict=True)) for row in rows), columns, style)


def _distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and a JSON object would keep only the last."""
    return [f"{name}_{seen}" if (seen := names[:place].count(name)) else name for place, name in enumerate(names)]


def _text(path: Path) -> str:
    from ..study.files import decode, read_bytes

    return decode(path, read_bytes(path))[0]


def _title(sql: str) -> str:
    first = sql.partition("\n")[0]
    return first.removeprefix("--").strip() if first.startswith("--") else ""
