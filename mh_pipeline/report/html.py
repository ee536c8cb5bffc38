"""The macros of parts.html as functions, for the sections. A container with nothing in it is left out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from markupsafe import Markup

from .templating import Content as Content
from .templating import join as join
from .templating import macro

Down = TypeVar("Down")
Across = TypeVar("Across")

NOTHING = Markup()
MOST_ROWS = 300
MOST_COLUMNS = 40
COLUMNS_ON_PAPER = 9

_part = partial(macro, "parts.html")
bold, small, code, unsafe, foreign = map(_part, ("bold", "small", "code", "unsafe", "foreign"))
aside, absent, link, explained, query = map(_part, ("aside", "absent", "link", "explained", "query"))
heading, paragraph, own_line, bullets = map(_part, ("heading", "paragraph", "own_line", "bullets"))
note, notice, alarm = map(_part, ("note", "notice", "alarm"))
_fold, _topic, _table = map(_part, ("fold", "topic", "table"))


def fold(title: Content, *content: Content, about: Content = None, opened: bool = False) -> Markup:
    return _fold(title, join(content), about, opened)


def topic(title: Content, *content: Content, about: Content = None) -> Markup:
    return _topic(title, join(content), about)


class Cell(Markup):
    """The content of a table's cell that has a class of its own."""

    kind: str


def cell(kind: str, *content: Content) -> Cell:
    made = Cell(join(content))
    made.kind = kind
    return made


def table(head: Sequence[Content], rows: Iterable[Sequence[Content]], source: str, kind: str = "plain") -> Markup:
    """The first cell names its row, and a column with nothing in it is dropped. `source` is the table with all rows.

    A table too wide for paper becomes several, each with the rows' names.
    """
    found = list(rows)
    shown = [
        [{"kind": one.kind, "content": one} if isinstance(one, Cell) else join(one) for one in row]
        for row in found[:MOST_ROWS]
    ]
    if not shown:
        return NOTHING
    used = [at for at in range(1, len(head)) if any(row[at] for row in shown)]
    columns = used[:MOST_COLUMNS]
    many = -(-len(columns) // COLUMNS_ON_PAPER) or 1
    parts = ([0, *columns[at * len(columns) // many : (at + 1) * len(columns) // many]] for at in range(many))
    cuts = [
        f"{count:,} {what}"
        for count, what in ((len(found) - len(shown), "rows"), (len(used) - len(columns), "columns"))
        if count
    ]
    return join(
        (_table([head[at] for at in part], [[row[at] for at in part] for row in shown], kind) for part in parts),
        note(f"Left out: {' and '.join(cuts)}. ", query(source), " has them all.") if cuts else None,
    )


def looked_up(cells: Mapping[tuple[Down, Across], Content]) -> Callable[[Down, Across], Content]:
    return lambda one, other: cells.get((one, other))


def grid(
    down: Sequence[tuple[Down, Content]],
    across: Sequence[tuple[Across, Content]],
    fill: Callable[[Down, Across], Content],
    source: str,
) -> Markup:
    """A cross table of (key, heading) pairs. It is turned on its side where it would be too wide."""
    cells = [[fill(one, other) for other, _ in across] for one, _ in down]
    names, heads = [name for _, name in down], [name for _, name in across]
    if len(across) > max(len(down), 8):
        cells, names, heads = [list(column) for column in zip(*cells, strict=True)], heads, names
    rows = ([name, *row] for name, row in zip(names, cells, strict=False) if any(row))
    return table(["", *heads], rows, source, "heat")
