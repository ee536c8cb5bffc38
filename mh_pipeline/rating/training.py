"""What a classifier learns from: the study's calibration labels, or a table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError
from ..paths import LIBRARY
from ..study.formats.grid import name_key
from ..study.model import Study
from ..study.names import file_name
from ..study.rubric import Rubric
from ..study.table import TextTable, read_table
from ..study.values import is_blank, read_value
from .answer import WorkedExample


@dataclass(frozen=True)
class Example:
    text: str
    values: Mapping[str, str]  # by criterion
    tags: Mapping[str, str]
    item: str = ""
    suite: str | None = None  # a table's items may be those of any suite
    prompt: str | None = None


def table_path(study: Study, judge: str) -> Path | None:
    """None for a judge that learns from the labels."""
    name = study.spec.judges[judge].classifier
    if name is None or name == "labels":
        return None
    built_in = LIBRARY / "training" / f"{file_name(name)}.csv"
    return built_in if Path(name).name == name and built_in.is_file() else study.folder.root / Path(name).expanduser()


def screen_settings(table: Path | None) -> dict[str, Any] | None:
    """What stands beside a built-in table that trains a multilingual screen."""
    if table is None or table.parent != LIBRARY / "training" or not table.with_suffix(".yaml").is_file():
        return None
    return dict(yaml.safe_load(table.with_suffix(".yaml").read_text(encoding="utf-8")))


def from_labels(examples: Iterable[WorkedExample], rubric: Rubric) -> list[Example]:
    return [
        Example(
            each.prompt if rubric.rates == "prompt" else each.response,
            {name: answer.value for name, answer in each.answers.items() if answer.value is not None},
            each.tags,
            each.item,
            each.suite,
            each.prompt,
        )
        for each in examples
        if each.rubric == rubric.name
    ]


def from_table(path: Path, rubric: Rubric) -> list[Example]:
    """The rows that answer a criterion of the rubric."""
    table = _read(path, path.stat().st_mtime_ns)
    named = {name_key(column): column for column in table.columns}
    criteria = [(each, named[name_key(each.id)]) for each in rubric.criteria if name_key(each.id) in named]
    if not criteria:
        return []
    rated = "prompt" if rubric.rates == "prompt" else "response"
    table.require([rated])
    examples = []
    for index, row in enumerate(table.rows()):
        if row.get("rubric", "") not in ("", rubric.name):
            continue
        values = {}
        for criterion, column in criteria:
            read = read_value(criterion, row[column])
            if read is None and not is_blank(row[column]):
                raise InputError(
                    f"{table.place(index)}: '{row[column][:40]}' is not on the scale of {rubric.name}'s "
                    f"{criterion.id}. Use one of {', '.join(criterion.values)}, or name the row's rubric in a "
                    "`rubric` column."
                )
            if read is not None and read[1] is not None:
                values[criterion.id] = read[1]
        if values and not row[rated]:
            raise InputError(f"{table.place(index)}: '{rated}' is empty. Fill it in, or delete the row.")
        if values:
            tags = {key: row[column] for key, column in named.items()}
            examples.append(Example(row[rated], values, tags, row.get("item", ""), prompt=row.get("prompt")))
    return examples


@lru_cache(maxsize=8)
def _read(path: Path, changed: int) -> TextTable:
    return read_table(path, optional=("item", "rubric", "prompt", "response"))
