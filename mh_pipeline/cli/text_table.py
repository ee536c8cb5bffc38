"""Rows as aligned text. rich's own tables take seconds for each thousand rows."""

import shutil
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import click
from rich.cells import cell_len

GAP, PIPE_WIDTH = "   ", 240


def print_table(texts: Sequence[Sequence[str]]) -> None:
    """The first row is the header."""
    rows = [[cell.expandtabs().split("\n") for cell in row] for row in texts]
    needed = [max(cell_len(line) for cell in column for line in cell) for column in zip(*rows, strict=True)]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPE_WIDTH
    widths = _fitted(needed, room - len(GAP) * (len(needed) - 1))

    def lines(row: list[list[str]]) -> Iterator[str]:
        wrapped = [
            [part for line in cell for part in _wrapped(line, width)] for cell, width in zip(row, widths, strict=True)
        ]
        for parts in zip_longest(*wrapped, fillvalue=""):
            padded = (part + " " * (width - cell_len(part)) for part, width in zip(parts, widths, strict=True))
            yield GAP.join(padded).rstrip()

    # Not every console's encoding has the line-drawing characters.
    rule = ("─" if "utf" in (sys.stdout.encoding or "utf").lower() else "-") * (
        sum(widths) + len(GAP) * (len(widths) - 1)
    )
    click.echo("\n".join([*lines(rows[0]), rule, *(line for row in rows[1:] for line in lines(row))]))


def _fitted(needed: list[int], room: int) -> list[int]:
    """The widest columns give way first."""
    limit = bisect_right(range(max(room, 0) + 1), room, key=lambda most: sum(min(each, most) for each in needed)) - 1
    return [min(each, max(limit, 2)) for each in needed]


def _wrapped(line: str, width: int) -> Iterator[str]:
    """Breaks at a space where it can. Some scripts' letters are two columns wide."""
    start = 0
    while True:
        part = line[start : start + width]
        while not part.isascii() and len(part) > 1 and (over := cell_len(part) - width) > 0:
            part = part[: -max(1, over // 2)]
        if start + len(part) == len(line):
            yield part
            return
        space = line.rfind(" ", start + 1, start + len(part) + 1)
        yield part if space < 0 else line[start:space]
        start = start + len(part) if space < 0 else space + 1
