"""The one reader of users' tables. Every cell is text: nothing is retyped, or taken for missing."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import compress
from pathlib import Path

from ..errors import InputError
from . import files
from .formats.delimited import read_delimited
from .formats.grid import Grid, name_key
from .formats.parquet import read_parquet
from .formats.records import read_records
from .formats.workbook import read_workbook

_ROW_NUMBERS = re.compile(r"Unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.\d+")  # of pandas and R
_EXCEL_CELL = 32_767
_GUARD = re.compile(r"""'(?=\s*[=+@-])|="([^"]*)"$""")


# Given a file's name, its text and the wanted columns: its rows, or None if it is an ordinary table.
OwnLayout = Callable[[str, str, frozenset[str]], Grid | None]


@dataclass(frozen=True)
class TextTable:
    name: str
    columns: dict[str, list[str]]
    numbers: Sequence[int]
    unit: str = "row"
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def __len__(self) -> int:
        return len(self.numbers)

    def place(self, index: int) -> str:
        """The file and the row, as a spreadsheet would number it."""
        return f"{self.name}, {self.unit} {self.numbers[index]}"

    def rows(self) -> Iterator[dict[str, str]]:
        names = tuple(self.columns)
        return (dict(zip(names, row, strict=True)) for row in zip(*self.columns.values(), strict=True))

    def column(self, name: str) -> list[str]:
        """An optional column, blank where the file has none."""
        return self.columns.get(name) or [""] * len(self)

    def keep(self, chosen: Sequence[bool]) -> "TextTable":
        columns = {name: list(compress(cells, chosen)) for name, cells in self.columns.items()}
        return replace(self, columns=columns, numbers=list(compress(self.numbers, chosen)))

    def require(self, names: Iterable[str], remedy: str = "Add or rename it.") -> None:
        names = tuple(names)
        for name in names:
            if name not in self.columns:
                near = get_close_matches(name, [each for each in self.columns if each not in names], n=1)
                found = ", ".join(each[:40] for each in list(self.columns)[:30]) or "none"
                hint = f" Is it '{near[0]}'?" if near else ""
                raise InputError(f"{self.name} has no column '{name}' (it has: {found}).{hint} {remedy}")

    def require_filled(self, *names: str) -> None:
        for name in names:
            if "" in self.columns[name]:
                place = self.place(self.columns[name].index(""))
                raise InputError(f"{place}: '{name}' is empty. Fill it in, or delete the row.")


@dataclass(frozen=True)
class JoinedTable(TextTable):
    """A table whose rows come from several files or columns."""

    origins: Sequence[str] = ()

    def place(self, index: int) -> str:
        return self.origins[self.numbers[index]]


def read_table(
    path: Path, *, required: Iterable[str] = (), optional: Iterable[str] = (), own: OwnLayout | None = None
) -> TextTable:
    """Read CSV, TSV, xlsx, JSON, JSON Lines or Parquet, gzipped or not.

    Required and optional columns are found in any letter case, below any titles, and get the spelling given here.
    Other columns keep their names.
    """
    required, optional = tuple(required), tuple(optional)
    names = {name_key(name): name for name in (*optional, *required)}
    with collector_paused():
        grid, warning = _read_grid(path, frozenset(names), own)
        table = tidy(files.shown(path), grid, names)
    if not table.columns:
        needed = f" with the columns {', '.join(required)}" if required else ""
        raise InputError(f"{table.name} is empty. It needs a header{needed}, and rows below it.")
    table.require(required)
    return replace(table, warnings=(*table.warnings, warning)) if warning else table


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching them for some would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _read_grid(path: Path, wanted: frozenset[str], own: OwnLayout | None) -> tuple[Grid, str | None]:
    """The content decides the format, since names often lie."""
    name, data = files.shown(path), files.read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(path, data, wanted), None
    if data.startswith(b"PAR1"):
        return read_parquet(path, data), None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old xls workbook, or has a password. Save it as xlsx or CSV, without one.")
    text, warning = files.decode(path, data)
    del data
    if own and (grid := own(name, text, wanted)):
        return grid, warning
    if re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text) or (".json" in path.name.lower() and re.match(r"\s*[\[{#/]", text)):
        return read_records(name, text, wanted), warning
    return read_delimited(name, text, wanted), warning


def tidy(name: str, grid: Grid, names: Mapping[str, str]) -> TextTable:
    width = len(grid.header)
    rows = grid.rows
    if set(map(len, rows)) != {width}:
        rows = [(row + [""] * width)[:width] for row in rows]
    # One slice of a flat list for each column is several times faster than zip(*rows).
    flat = [cell for row in rows for cell in row]
    table = TextTable(name, {}, grid.numbers, grid.unit)
    titles: dict[str, str] = {}
    warnings = []
    for index, written in enumerate(grid.header):
        title = " ".join(written.replace("\ufeff", "").split())
        cells = _clean(flat[index::width], grid.spreadsheet)
        if not title or _ROW_NUMBERS.fullmatch(title):
            if any(cells) and not all(cell.isdigit() for cell in cells if cell):
                warnings.append(f"{name}: column {index + 1} has no name, so it is left out.")
            continue
        ours = names.get(name_key(title), title)
        if ours in table.columns:
            if grid.unit == "row" or any(a and b and a != b for a, b in zip(cells, table.columns[ours], strict=True)):
                raise InputError(f"{name} has two columns for '{ours}' ('{titles[ours]}', '{title}'). Rename one.")
            cells = [a or b for a, b in zip(cells, table.columns[ours], strict=True)]  # JSON keys in mixed case
        if (longest := max(map(len, cells), default=0)) > files.MAX_TEXT_CHARACTERS:
            place = table.place(list(map(len, cells)).index(longest))
            raise InputError(
                f"{place}: '{title}' has {longest:,} characters, and the limit is "
                f"{files.MAX_TEXT_CHARACTERS:,}. Shorten it, or look for a stray double quote."
            )
        if grid.spreadsheet:
            warnings += _damage(cells, title, table, longest)
        table.columns[ours], titles[ours] = cells, title
    return _without_filler(replace(table, warnings=tuple(warnings)), tuple(titles.values()))


def _damage(cells: list[str], title: str, table: TextTable, longest: int) -> Iterator[str]:
    """What a spreadsheet did to the text cannot be undone, but it can be pointed out."""
    if "#NAME?" in cells:
        yield (
            f"{table.place(cells.index('#NAME?'))}: '{title}' is #NAME?, which a spreadsheet leaves of text that "
            f"starts with -, + or = ({cells.count('#NAME?')} in all). Restore the text from the original."
        )
    if longest == _EXCEL_CELL:
        place = table.place(list(map(len, cells)).index(longest))
        yield f"{place}: '{title}' has {longest:,} characters, where Excel cuts text off. Compare the original."


def _clean(cells: list[str], spreadsheet: bool) -> list[str]:
    cells = list(map(str.strip, cells))
    if any("\r" in cell for cell in cells):
        cells = [re.sub(r"\r\n?", "\n", cell) for cell in cells]
    if spreadsheet and any(cell.startswith(("'", '="')) for cell in cells):
        cells = [
            ((guard[1] or "") + cell[guard.end() :]).strip() if (guard := _GUARD.match(cell)) else cell
            for cell in cells
        ]
    return cells


def _without_filler(table: TextTable, header: tuple[str, ...]) -> TextTable:
    """Drop blank rows, and the header again where files were joined end to end."""
    first = next(iter(table.columns.values()), None)
    if first is None or ("" not in first and header[0] not in first):
        return table
    rows = zip(*table.columns.values(), strict=True)
    return table.keep([any(row) and (row != header or len(row) == 1) for row in rows])
