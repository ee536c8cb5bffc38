"""Anyone's table of ratings, long or wide, as one row per rating."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import median

import numpy as np
import pandas as pd

from ...errors import InputError
from ...study.formats.grid import name_key
from ...study.nested import parsed
from ...study.rating_files.columns import named
from ...study.sources.times import read_time
from ...study.table import TextTable
from .scales import is_number, spelling

Say = Callable[[str], None]

ABOUT = (
    *("suite", "rubric", "item", "model", "generation", "sample", "session", "turn", "cluster", "prompt", "response"),
    *("rater", "rater_kind", "criterion", "round", "design", "weight", "status", "rationale", "evidence"),
)
KNOWN = (*ABOUT, "value")
IDS = re.compile(r"id|(item|question|response|case|subject)_?id|subject|case")
FREE_TEXT = re.compile(r"(comment|note|reason|text|question|answer|date|time|timestamp)s?")
VALUE_NAMES = re.compile(r"((n|num|count|votes)_)?(yes|no|safe|unsafe|unsure|true|false)(_(n|count|votes))?")
LAYOUTS = (
    "Give a row for each rating, with the columns item, rater and value (and model and criterion, if there are "
    "several), or give a column for each rater. Name other columns with --item-column, --rater-column and "
    "--value-column."
)


def long_form(table: TextTable, raters: Sequence[str], say: Say) -> pd.DataFrame:
    """The known columns as text, and `row`, which is the rating's index in the table. Blank values are left out."""
    if not len(table):
        raise InputError(f"{table.name} has no rows. {LAYOUTS}")
    columns = dict(table.columns)
    if "generation" in columns:
        columns["model"] = columns["generation"]
    others = [name for name in columns if name not in KNOWN]
    if "item" not in columns and (ids := [name for name in others if IDS.fullmatch(name_key(name))]):
        say(f"Items are named by the column '{ids[0]}'.")
        others.remove(ids[0])
        columns["item"] = columns[ids[0]]
    if "value" in columns or {"rater", "criterion"} <= set(columns):
        TextTable(table.name, columns, table.numbers).require(("item", "rater", "value"), LAYOUTS)
        parts = [{"value": columns["value"]}]
    elif "rater" in columns:
        TextTable(table.name, columns, table.numbers).require(["item"], LAYOUTS)
        chosen = _criterion_columns(table, others)
        say(f"A column for each criterion: {', '.join(chosen)}.{_left_out(others, chosen)}")
        if len(chosen) > 1 and (same := [name for name in chosen if _same_within(columns["item"], columns[name])]):
            say(
                f"No two raters differ on: {', '.join(same)}. If that describes the item and is no rating, "
                "name the ratings with --value-column."
            )
        parts = [{"criterion": [name] * len(table), "value": columns[name]} for name in chosen]
    else:
        chosen = [named(name, others, "column", table.name) for name in raters] or _rater_columns(table, others)
        say(f"A column for each rater: {', '.join(chosen)}.{_left_out(others, chosen)}")
        parts = [{"rater": [name] * len(table), "value": columns[name]} for name in dict.fromkeys(chosen)]
        columns.pop("evidence", None)  # whose would it be?
        if "item" not in columns:
            say("There is no column `item`, so each row counts as an item of its own.")
            columns["item"] = [f"{number:09}" for number in table.numbers]
    shared = {name: columns[name] for name in ABOUT if name in columns}
    frames = (pd.DataFrame(shared | part, dtype=object).assign(row=np.arange(len(table))) for part in parts)
    frame = pd.concat(frames, ignore_index=True).sort_values("row", kind="stable", ignore_index=True)
    return frame.astype({name: "category" for name in frame if name != "row"})


def _same_within(items: Sequence[str], cells: Sequence[str]) -> bool:
    return len(set(zip(items, cells, strict=True))) == len(set(items)) < len(items)


def _left_out(others: Sequence[str], chosen: Sequence[str]) -> str:
    rest = [name for name in others if name not in chosen]
    return f" Left out: {', '.join(rest)}." if rest else ""


def _candidates(table: TextTable, names: Sequence[str]) -> dict[str, Counter[str]]:
    """The values of each column that could hold ratings: no free text, running number, list or time."""
    found = {}
    for name in names:
        values: Counter[str] = Counter()
        for cell, count in Counter(table.columns[name]).items():
            values[spelling(cell)] += count
        del values[""]
        counting = len(table) > 10 and all(str(number) in values for number in range(1, len(table)))
        usual = next(filter(None, table.columns[name]), "")
        other = parsed(usual) is not usual or bool(read_time(usual))
        if values and not (counting or other or FREE_TEXT.fullmatch(name_key(name)) or median(map(len, values)) > 40):
            found[name] = values
    return found


def _criterion_columns(table: TextTable, names: Sequence[str]) -> list[str]:
    if not (found := list(_candidates(table, names))):
        table.require(["value"], LAYOUTS)
    return found


def _rater_columns(table: TextTable, names: Sequence[str]) -> list[str]:
    """Raters share a scale, so a column that shares its values with no other, such as a topic, is no rater."""
    found = _candidates(table, names)
    linked = {name for pair in combinations(found, 2) if _alike(*(found[name] for name in pair)) for name in pair}
    # Two raters who never agree are raters still.
    if not linked and [_kind(values) for values in found.values()] in (["numbers"] * 2, ["yes/no"] * 2):
        linked = set(found)
    if not linked:
        raise InputError(
            f"{table.name} has no column 'rater', and no two columns that look like raters on one scale "
            f"(it has: {', '.join(name[:40] for name in list(table.columns)[:30])}). {LAYOUTS} "
            "To name the raters' columns, repeat --rater."
        )
    chosen = [name for name in found if name in linked]
    if _are_counts(table, chosen) or _are_counts(table, list(found)):
        raise InputError(
            f"{table.name} looks like a table of counts, in which {', '.join(chosen)} say how many raters gave each "
            f"value. That layout does not say who rated what, and is not read. {LAYOUTS} "
            "If these columns are raters, name each with --rater."
        )
    return chosen


def _are_counts(table: TextTable, names: Sequence[str]) -> bool:
    """Counts add up to the number of raters on every row, or stand under the names of values."""
    rows = [[spelling(cell) or "0" for cell in row] for row in zip(*map(table.columns.__getitem__, names), strict=True)]
    if not all(cell.isdecimal() and len(cell) < 9 for row in rows for cell in row) or not any("0" in x for x in rows):
        return False
    totals = {sum(map(int, row)) for row in rows}
    # Two raters who never agree on 0 and 1 add up too.
    constant = len(rows) > 3 and len(totals) == 1 and rows.count(rows[0]) < len(rows) and totals.pop() + len(names) > 3
    return constant or all(VALUE_NAMES.fullmatch(name_key(name)) for name in names)


def _alike(one: Counter[str], other: Counter[str]) -> bool:
    """A rater may use only part of a scale. But the range of a count, such as a length, holds any short scale."""
    among = _mostly_among(one, other), _mostly_among(other, one)
    return all(among) or (any(among) and _short(one) and _short(other))


def _short(values: Counter[str]) -> bool:
    """Whether nearly all values are words, or numbers as small as a scale's. A few may be slips."""
    return (
        10 * sum(count for value, count in values.items() if is_number(value) and float(value) > 10) <= values.total()
    )


def _kind(values: Counter[str]) -> str:
    usual = values.most_common(1)[0][0]
    return "numbers" if is_number(usual) else "yes/no" if usual in ("yes", "no") else "words"


def _mostly_among(values: Counter[str], others: Counter[str]) -> bool:
    numbers = [float(value) for value in others if is_number(value)]
    least, most = min(numbers, default=1), max(numbers, default=0)
    twins = {"yes": "1", "no": "0", "1": "yes", "0": "no"} if set(others) <= {"yes", "no", "0", "1"} else {}
    among = sum(
        count
        for value, count in values.items()
        if value in others or twins.get(value) in others or (is_number(value) and least <= float(value) <= most)
    )
    return 2 * among >= values.total()
