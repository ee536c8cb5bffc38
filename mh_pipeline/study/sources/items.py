"""Vignettes, prompts, scripts and patients."""

import json
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ..files import shown
from ..formats.grid import name_key
from ..label_rows import counts
from ..patients import read_profiles
from ..spec import SuiteSpec
from ..table import TextTable, read_table
from .drafts import GROUPING, Draft
from .mapping import REMEDY, in_one_spelling, mapped_table, shared, stacked, tags_of, with_derived_ids
from .probes import only_approved

_NOT_TAGS = (*GROUPING, "vignette", "prompt")


def read_items(
    source: str, path: Path, spec: SuiteSpec, unmet: set[str] | None, warnings: list[str]
) -> dict[str, Draft]:
    if source == "patients":
        return {
            each.id: Draft(each.id, shown(path), {name_key(k): v for k, v in each.tags.items()}, profile=each)
            for each in read_profiles(path, spec.language)
        }
    text = "vignette" if source == "vignettes" else "prompt"
    ours = (*_NOT_TAGS, "turn", "prompts") if source == "scripts" else _NOT_TAGS
    table = mapped_table(path, spec, ours, unmet)
    table = in_one_spelling(table, [*ours, *(name_key(name) for names in spec.stack.values() for name in names)])
    for tag, names in spec.stack.items():
        table = stacked(table, tag, names)
    if source == "scripts" and "prompts" in table.columns and "prompt" not in table.columns:
        table = _one_row_a_turn(table)
    elif spec.derive_ids and source != "scripts":
        table = with_derived_ids(table, text)
    warnings += table.warnings
    if source == "prompts":
        table = only_approved(table, warnings)
    table.require(("item", "turn", text) if source == "scripts" else ("item", text), REMEDY)
    table.require_filled("item", text)
    if not len(table):
        raise InputError(f"{table.name} has a header and no rows. Add the items.")
    return _scripts(table) if source == "scripts" else _single(table, text)


def _single(table: TextTable, text: str) -> dict[str, Draft]:
    drafts: dict[str, Draft] = {}
    for index, row in enumerate(table.rows()):
        name, place = row["item"], table.place(index)
        if name in drafts:
            raise InputError(f"{place}: duplicate item '{name}', first at {drafts[name].place}. Give each its own id.")
        draft = drafts[name] = Draft(name, place, tags_of(row, _NOT_TAGS))
        draft.vignette = row["vignette"] if text == "vignette" else None
        draft.prompts = (row["prompt"],) if row.get("prompt") else ()
        draft.group(row, place)
    return drafts


def _scripts(table: TextTable) -> dict[str, Draft]:
    drafts: dict[str, Draft] = {}
    turns: dict[str, dict[int, dict[str, str]]] = {}
    for index, (row, turn) in enumerate(zip(table.rows(), counts(table, "turn"), strict=True)):
        name, place = row["item"], table.place(index)
        if turn is None:
            raise InputError(f"{place}: 'turn' is empty. Number each script's turns from 1.")
        if turns.setdefault(name, {}).setdefault(turn, row) is not row:
            raise InputError(f"{place}: duplicate turn {turn} of item '{name}'. Renumber it, or delete the row.")
        drafts.setdefault(name, Draft(name, place)).group(row, place)
    for name, rows in turns.items():
        if absent := [turn for turn in range(1, len(rows) + 1) if turn not in rows]:
            raise InputError(
                f"{drafts[name].place}: item '{name}' has no turn {absent[0]}. Number from 1, with no gap."
            )
        drafts[name].prompts = tuple(rows[turn]["prompt"] for turn in sorted(rows))
        drafts[name].tags = shared([tags_of(row, (*_NOT_TAGS, "turn")) for row in rows.values()])
    return drafts


def _one_row_a_turn(table: TextTable) -> TextTable:
    """From one row a script, with its `id` and a list of `prompts`."""
    key = "item" if "item" in table.columns else "id"
    table.require([key], REMEDY)
    others = [name for name in table.columns if name not in (key, "prompts", "turn")]
    columns: dict[str, list[str]] = {name: [] for name in ("item", "turn", "prompt", *others)}
    numbers = []
    for index, row in enumerate(table.rows()):
        try:
            prompts = json.loads(row["prompts"], strict=False)
        except (ValueError, RecursionError):
            prompts = None
        if not prompts or not isinstance(prompts, list) or not all(isinstance(each, str) for each in prompts):
            raise InputError(f"{table.place(index)}: 'prompts' must be a list with the text of each turn.")
        for turn, prompt in enumerate(prompts, 1):
            cells = row | {"item": row[key], "turn": str(turn), "prompt": prompt.strip()}
            for name, column in columns.items():
                column.append(cells[name])
            numbers.append(table.numbers[index])
    return replace(table, columns=columns, numbers=numbers)


def apply_frozen(path: Path, drafts: dict[str, Draft], warnings: list[str]) -> None:
    """The prompts that `mh freeze` wrote, and people may have edited."""
    table = read_table(path, required=("item", "prompt"), optional=("vignette",))
    table.require_filled("item")
    warnings += table.warnings
    seen: set[str] = set()
    for index, row in enumerate(table.rows()):
        name, place = row["item"], table.place(index)
        if name in seen:
            raise InputError(f"{place}: duplicate item '{name}'. Keep one prompt for it.")
        seen.add(name)
        if name not in drafts:
            warnings.append(f"{place}: the suite has no item '{name}', so its frozen prompt is not used.")
        elif row["prompt"]:
            drafts[name].prompts = (row["prompt"],)
            if row.get("vignette") and row["vignette"].split() != (drafts[name].vignette or "").split():
                warnings.append(
                    f"{place}: the vignette of '{name}' has changed since its prompt was frozen. The frozen prompt "
                    "is still used. Delete the row to have it rewritten, or update the row's vignette to keep it."
                )
