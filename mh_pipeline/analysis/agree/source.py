"""One file of ratings, several, or a DataFrame, as one table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...errors import InputError
from ...hashing import digest
from ...study.formats.grid import Grid, cell_text, name_key
from ...study.rating_files.columns import ColumnNames, raters_by_file, stacked_files, under_our_names, with_rater
from ...study.table import TextTable, read_table, tidy
from .layout import IDS, KNOWN, Say

Source = Path | Sequence[Path] | pd.DataFrame


def read_source(source: Source, names: ColumnNames, say: Say) -> TextTable:
    if isinstance(source, pd.DataFrame):
        return under_our_names(_of_frame(source), names)
    paths = [source] if isinstance(source, Path) else list(dict.fromkeys(source))
    tables = [under_our_names(read_table(path, optional=(*names.given, *KNOWN)), names) for path in paths]
    if len(tables) == 1:
        return tables[0]
    if all("rater" in table.columns for table in tables):
        return stacked_files(_with_items(tables, say))
    tables = _with_items([with_rater(*each) for each in zip(tables, raters_by_file(paths), strict=True)], say)
    items = [set(table.columns["item"]) for table in tables]
    if sum(map(len, items)) == len(set().union(*items)):
        raise InputError(
            f"{tables[0].name} and the other files share no item, so they are not one file for each rater. "
            "Name the item's column with --item-column, or join the files if they are batches of one table."
        )
    return stacked_files(tables)


def _with_items(tables: list[TextTable], say: Say) -> list[TextTable]:
    """Without ids, rows are matched by the text that was rated. Their order is no evidence: raters sort and skip."""
    if all("item" in table.columns for table in tables):
        return tables
    common = [name for name in tables[0].columns if all(name in table.columns for table in tables)]
    ids = [name for name in common if IDS.fullmatch(name_key(name))][:1]
    texts = [name for name in common if _is_rated_text([each.columns[name] for each in tables])]
    if ids and texts:
        _check_ids(tables, ids[0], texts[0])
    if not (keys := ids or texts):
        raise InputError(
            f"{tables[0].name} and the other files have no column 'item', and no text in common by which to match "
            "their rows. Name the column that they share with --item-column."
        )
    say(f"Rows of the files are matched by: {', '.join(keys)}.")
    made = []
    for table in tables:
        rows = zip(*(table.columns[name] for name in keys), strict=True)
        items = [row[0] if ids else digest([cell.split() for cell in row])[:12] for row in rows]
        rest = {name: cells for name, cells in table.columns.items() if name in KNOWN or name not in keys}
        made.append(replace(table, columns=rest | {"item": items}))
    return made


def _check_ids(tables: Sequence[TextTable], key: str, text: str) -> None:
    """A tool may number each rater's rows afresh."""
    first = set(zip(tables[0].columns[key], tables[0].columns[text], strict=True))
    known = set(tables[0].columns[key])
    for table in tables[1:]:
        pairs = zip(table.columns[key], table.columns[text], strict=True)
        if wrong := [index for index, pair in enumerate(pairs) if pair[0] in known and pair not in first]:
            raise InputError(
                f"{table.place(wrong[0])}: this {key} has another '{text}' in {tables[0].name} ({len(wrong)} in all). "
                f"Say what names the item, with --item-column {text} or --item-column {key}."
            )


def _is_rated_text(columns: Sequence[Sequence[str]]) -> bool:
    """It differs from row to row, unlike a rating, and is the same in each file, unlike a comment."""
    texts = [{cell for cell in cells if " " in cell or not cell.isascii()} for cells in columns]
    varied = all(2 * len(own) > len(cells) for own, cells in zip(texts, columns, strict=True))
    return varied and 2 * len(set.intersection(*texts)) > min(map(len, texts))


def _of_frame(source: pd.DataFrame) -> TextTable:
    # A pivot leaves the keys in the index.
    named = [name for name in source.index.names if name is not None and name not in source.columns]
    frame = source.reset_index(named) if named else source
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [
        [cell_text(cell.tolist() if isinstance(cell, np.generic | np.ndarray) else cell) for cell in row]
        for row in cells
    ]
    header = [str([part for part in name if part != ""][-1] if isinstance(name, tuple) else name) for name in frame]
    return tidy("The DataFrame", Grid(header, rows, range(len(rows))), {name: name for name in KNOWN})
