"""The files that `transcripts` names: one, a list, a pattern or a folder."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..reading import Reading
from ..yaml_file import Keys
from .inspect_log import is_inspect_log

_KINDS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet", ".txt", ".log", ".eval")


def listed_files(written: Sequence[str], reading: Reading, keys: Keys, base: Path | None) -> list[Path]:
    paths: dict[Path, Path] = {}
    for name in written:
        path = Path.home() / name[2:] if name.startswith("~/") else (base or reading.root) / name
        # Unlike those of Path, these tests take a name that is too long, or holds a zero byte, as absent.
        if os.path.isdir(path):  # noqa: PTH112
            found = _in_folder(path, reading)
            problem = f"the folder '{name}' holds no log ({', '.join(_KINDS)}). Add one, or name a file."
        elif re.search(r"[*?\[]", name) and "\0" not in name and not os.path.isfile(path):  # noqa: PTH113
            start, pattern = (Path.home(), name[2:]) if name.startswith("~/") else (base or reading.root, name)
            matches = glob.glob(pattern, root_dir=start, recursive=True)  # noqa: PTH207 (the pattern may be absolute)
            found = [start / each for each in matches if _is_users(start / each)]
            problem = f"no file matches '{name[:200]}'. Paths start at the folder of study.yaml."
        else:
            found, problem = [reading.file(keys, name, base)], ""
        if not found:
            raise reading.places.error(keys, problem)
        for each in sorted(found, key=_in_counting_order):
            paths.setdefault(each.resolve(), reading.keep(each))
    return list(paths.values())


def _in_folder(folder: Path, reading: Reading) -> list[Path]:
    files = [path for path in folder.iterdir() if _is_users(path)]
    logs = [path for path in files if path.name.lower().removesuffix(".gz").endswith(_KINDS)]
    if inspected := list(filter(is_inspect_log, logs)):  # Inspect keeps lists of its own beside them
        return inspected
    if others := sorted(path.name for path in folder.iterdir() if path not in logs and path.name[0] not in ".~"):
        reading.warnings.append(
            f"{folder.name}/{others[0]} is not read ({len(others)} in all): only the files directly in the folder that "
            f"end in {', '.join(_KINDS)} are. For others, write a pattern such as '{folder.name}/**/*.jsonl'."
        )
    return logs


def _is_users(path: Path) -> bool:
    """Not what a Mac or an open spreadsheet leaves beside a file."""
    return path.is_file() and not path.name.startswith((".", "~$"))


def _in_counting_order(path: Path) -> list[str]:
    """week-9 comes before week-10."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), part) for part in path.parts]
