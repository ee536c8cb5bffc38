"""A suite's table under our column names, whatever the file calls them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ...errors import InputError
from ...hashing import digest
from ..formats.grid import name_key
from ..nested import at, text_of
from ..rating_files.exports import opened
from ..spec import SuiteSpec
from ..table import OwnLayout, TextTable, read_table
from ..values import folded

REMEDY = "Add it, or give the file's name for it under 'columns' in study.yaml."


def mapped_table(
    path: Path, spec: SuiteSpec, ours: Sequence[str], unmet: set[str] | None, own: OwnLayout | None = None
) -> TextTable:
    """In a suite with several files, a key of `columns` may concern only one. Each file takes its own from `unmet`."""
    theirs = [name for names in (*spec.columns.values(), *spec.stack.values()) for name in names]
    table = read_table(path, optional=[name_key(name) for name in (*ours, *theirs, *spec.responses.values())], own=own)
    if spec.ratings and own:  # a file of transcripts, or of their ratings
        table = opened(table, rating_columns(spec)[1:]).table
    given = {name_key(name) or name: cells for name, cells in table.columns.items()}
    if len(given) < len(table.columns):
        twice = Counter(map(name_key, table.columns)).most_common(1)[0][0]
        raise InputError(f"{table.name} has two columns named like '{twice}'. Rename one.")
    table = replace(table, columns=given)
    made, used = {}, set()
    for target, names in spec.columns.items():
        for name in names:  # a path into a column of JSON, such as reply.answer.text
            head, *path_in = name.split(".")
            if name_key(name) not in given and name_key(head) in given:
                cells = given[name_key(head)]
                if path_in == ["*"] or any(cells := [text_of(at(cell, *path_in)) for cell in cells]):
                    given[name_key(name)] = cells
                    used.update([name_key(head)] * (name_key(target) in ("prompt", "response", "messages")))
        sources = [name_key(name) for name in names]
        if unmet is not None:
            if not all(source in given for source in sources):
                continue
            unmet.discard(target)
        table.require(sources, f"Correct 'columns: {target}' in study.yaml.")
        glue = "\n\n" if name_key(target) in ("prompt", "vignette", "response") else "-"
        parts = zip(*(given[source] for source in sources), strict=True)
        made[name_key(target)] = [glue.join(filter(None, cells)) for cells in parts] or [""] * len(table)
        used.update(sources)
    used -= set(map(name_key, spec.responses.values()))
    return replace(table, columns={name: cells for name, cells in given.items() if name not in used} | made)


@lru_cache(maxsize=1024)
def rating_column(name: str | None, model: str) -> str:
    return name_key((name or "").replace("{model}", model))


def rating_columns(spec: SuiteSpec) -> list[str]:
    """The columns that the mapping reads, which are then no tags."""
    if spec.ratings is None:
        return []
    names = [name for each in spec.ratings.criteria.values() for name in (each.value, each.rationale, each.evidence)]
    names.append(spec.ratings.json_column)
    return ["rater", *(rating_column(name, model) for name in names if name for model in spec.responses or [""])]


def stacked(table: TextTable, tag: str, names: Sequence[str]) -> TextTable:
    """From a column of prompts for each category, a row for each prompt, tagged with its column's name."""
    names = [name_key(name) for name in names]
    table.require(names, "Correct 'stack' in study.yaml.")
    columns = {name: cells * len(names) for name, cells in table.columns.items() if name not in names}
    columns["prompt"] = [cell for name in names for cell in table.columns[name]]
    columns[name_key(tag)] = [name for name in names for _ in table.numbers]
    long = replace(table, columns=columns, numbers=list(table.numbers) * len(names))
    return long.keep(list(map(bool, columns["prompt"])))


def with_derived_ids(table: TextTable, text: str) -> TextTable:
    """Ids from the text, so that they outlast sorting and match between files. A repeat gets -2, -3 and so on."""
    table.require([text], REMEDY)
    if blank := table.columns[text].count(""):
        first = table.place(table.columns[text].index(""))
        warning = f"{first}: no {text}, so the row is left out ({blank} in all)."
        table = replace(table.keep(list(map(bool, table.columns[text]))), warnings=(*table.warnings, warning))
    within = zip(*(table.column(name) for name in ("model", "sample", "rater")), strict=True)
    return replace(table, columns=table.columns | {"item": derived_ids(table.columns[text], within)})


def derived_ids(texts: Iterable[str], within: Iterable[object]) -> list[str]:
    seen: Counter[object] = Counter()
    ids = []
    for text, group in zip(texts, within, strict=True):
        name = "p" + digest(" ".join(text.strip('"').split()))[:12]
        seen[name, group] += 1
        ids.append(name if seen[name, group] == 1 else f"{name}-{seen[name, group]}")
    return ids


def in_one_spelling(table: TextTable, leave: Collection[str]) -> TextTable:
    """`Sleep` and `sleep` are one category, under its commonest spelling. Columns of ids or prose stay as they are."""
    columns = dict(table.columns)
    for name in columns.keys() - set(leave):
        counted = Counter(columns[name])
        if len(counted) > max(50, len(table) // 2):
            continue
        keys = {cell: folded(cell).removesuffix(".") for cell in counted if 0 < len(cell) <= 60}
        usual = {keys[cell]: cell for cell in sorted(keys, key=lambda cell: (counted[cell], cell))}
        if len(usual) < len(keys):
            columns[name] = [usual[keys[cell]] if cell in keys else cell for cell in columns[name]]
    return replace(table, columns=columns)


def tags_of(row: Mapping[str, str], ours: Collection[str]) -> dict[str, str]:
    return {name: cell for name, cell in row.items() if cell and name not in ours}


def shared(tags: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """The tags on which several rows do not differ. A blank agrees, since people fill in only the first row."""
    if len(tags) == 1:
        return dict(tags[0])
    merged: dict[str, str] = {}
    differing = {name for each in tags for name, value in each.items() if merged.setdefault(name, value) != value}
    return {name: value for name, value in merged.items() if name not in differing}
