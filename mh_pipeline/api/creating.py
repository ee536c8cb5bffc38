"""A study's files, from a dict that holds DataFrames and rubrics where study.yaml would name files."""

import json
import re
from collections.abc import Mapping
from datetime import date
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from ..errors import InputError
from ..study.files import shown


def table_bytes(frame: pd.DataFrame) -> bytes:
    """As JSON lines, which keep lists of messages as they are. A named index counts as columns."""
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame]).rename(columns=str)
    if frame.empty or not frame.columns.is_unique:
        raise InputError("A DataFrame needs at least one row, and a different name for each column.")
    # A column of whole numbers with a gap is one of floats, and the item 7 would be '7.0'.
    frame = frame.convert_dtypes().astype(object)
    # Not `to_json`, which rounds numbers and writes out the attributes of a type that it does not know.
    rows = frame.where(frame.notna(), None).to_dict("records")
    lines = (json.dumps(row, default=_cell, ensure_ascii=False) + "\n" for row in rows)
    return "".join(lines).encode(errors="backslashreplace")  # half a surrogate pair becomes its JSON escape


def label_bytes(labels: pd.DataFrame) -> bytes:
    """`audit` calls the column `generation`, and a table of labels calls it `model`."""
    if not isinstance(labels, pd.DataFrame):
        raise InputError(f"The labels are a {type(labels).__name__}. Give a pandas DataFrame, or a file's path.")
    if "model" not in labels:
        return table_bytes(labels.rename(columns={"generation": "model"}))
    if "generation" in labels and [*map(str, labels["generation"])] != [*map(str, labels["model"])]:
        raise InputError(
            "The columns `generation` and `model` differ, so it is unclear whose replies were labelled. Keep only the "
            "one that says so. If you merged two tables, match them on this column as well as on `item`."
        )
    return table_bytes(labels)


def _cell(value: Any) -> object:
    if value is pd.NA or value is pd.NaT:  # inside a list of messages, where '<NA>' would be rated as a reply
        return None
    if isinstance(value, bytes):
        raise InputError("A DataFrame holds bytes. Turn that column into text with .str.decode('utf-8').")
    if isinstance(value, date):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def about_frames(message: str, frames: Mapping[Path, str]) -> str:
    """An error that names the DataFrames and their rows, since the files that they were saved as are gone."""
    for file, name in frames.items():
        path = "|".join(map(re.escape, (str(file), shown(file))))
        message = re.sub(f"((?:{path}), )line (\\d+)", lambda found: f"{found[1]}iloc[{int(found[2]) - 1}]", message)
        message = re.sub(path, name, message)
    return message


def study_files(settings: Mapping[str, Any]) -> dict[Path, bytes]:
    """By their paths in the study's folder, with study.yaml last."""
    files: dict[Path, bytes] = {}

    def saved(folder: str, name: str, suffix: str, content: bytes) -> str:
        path = Path(folder, re.sub(r"[^\w.@-]", "_", name) + suffix)
        if files.setdefault(path, content) != content:
            raise InputError(f"Two different parts of the settings would be saved as {path}. Rename one.")
        return path.as_posix()

    def plain(value: Any, keys: tuple[str, ...]) -> Any:
        if isinstance(value, pd.DataFrame):
            return saved(keys[0], "-".join(keys[1:]), ".jsonl", table_bytes(value))
        if isinstance(value, Mapping):
            inner: dict[Any, Any] = {
                _setting(key) if hasattr(key, "tolist") else key: plain(each, (*keys, str(key)))
                for key, each in value.items()
            }
            if len(keys) == 4 and keys[::2] == ("suites", "rubrics"):
                return saved("rubrics", str(inner.get("name", keys[1])), ".yaml", _yaml({"version": 1, **inner}))
            return inner
        if isinstance(value, list | tuple):
            return [plain(each, (*keys, str(at))) for at, each in enumerate(value, 1)]
        try:
            return json.loads(json.dumps(fspath(value) if isinstance(value, PathLike) else value, default=_setting))
        except TypeError:
            raise InputError(
                f"{'.'.join(keys)}: a {type(value).__name__} cannot be saved with the study. "
                "Give text, a number, a list or a dict. Put a function in a file, and name it as 'judge.py:rate'."
            ) from None

    spec = _yaml({"version": 1, "judges": {}, **plain(settings, ())})
    return files | {Path("study.yaml"): spec}


def _setting(value: Any) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if not hasattr(value, "tolist"):
        raise TypeError
    return value.tolist()


def _yaml(content: Mapping[str, Any]) -> bytes:
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode()
