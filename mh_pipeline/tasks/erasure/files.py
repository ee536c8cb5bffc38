"""The other files in a study's folder: rating packs, which mh mends, and those that it can only name."""

import json
import mmap
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from markupsafe import escape
from openpyxl import Workbook, load_workbook

from ...errors import MhError
from ...hashing import file_hash
from ...labelling.pack_reading import ROW_CODE, read_pack
from ...labelling.pack_writing import sheet_title
from ...paths import Folder
from ...storage import labels
from ...storage.atomic import replacing
from ...storage.label_records import Import
from .person import Person

# No search for text sees into these.
PACKED = (".zip", ".gz", ".xlsx", ".parquet", ".duckdb", ".eval", ".sqlite")
SHORTEST = 20


def users_files(folder: Folder) -> Iterator[Path]:
    """All but what mh builds, and hidden folders such as .git and .venv."""
    for top, folders, names in os.walk(folder.root):
        folders[:] = sorted(each for each in folders if each[0] != "." and Path(top, each) != folder.build)
        yield from (path for name in sorted(names) if (path := Path(top, name)).is_file())


def packs(folder: Folder) -> dict[Path, set[str]]:
    """Each pack's row codes."""
    found = {}
    for path in users_files(folder):
        with suppress(MhError):
            if path.suffix.lower() == ".xlsx" and (pack := read_pack(path)):
                found[path] = {code for _, row in pack.rows for cell in row.values() for code in ROW_CODE.findall(cell)}
    return found


def clear_pack(folder: Folder, path: Path, codes: Collection[str]) -> None:
    """The rows are emptied where they stand, so the others keep their answers, drop-downs and links."""
    book = load_workbook(path)
    for sheet in book.worksheets:
        for row in sheet.iter_rows():
            if any(code in codes for cell in row for code in ROW_CODE.findall(str(cell.value))):
                for cell in row:
                    cell.value = cell.comment = cell.hyperlink = None
    if "Context" in book.sheetnames:
        _clear_context(book)
    with labels.locked(folder), replacing(path) as private:
        book.save(private)
        # A pack that was imported must not look new, or a second import would undo later corrections.
        if file_hash(path) in {each.sha256 for each in labels.read_labels(folder).imports}:
            labels.append(folder, [Import(path.name, file_hash(private), labels.now())])


def _clear_context(book: Workbook) -> None:
    """Its rows name the row that they come before, as in "psychosis, no. 7". Those whose row is gone go too."""
    left = {
        (sheet.title, int(number))
        for sheet in book.worksheets
        for (number,) in sheet.iter_rows(max_col=1, values_only=True)
        if isinstance(number, str | int) and str(number).isdecimal()
    }
    for row in book["Context"].iter_rows(min_row=2):
        rubric, _, number = str(row[0].value).rpartition(", no. ")
        if number.isdecimal() and (sheet_title(rubric), int(number)) not in left:
            for cell in row:
                cell.value = cell.comment = None


def left_behind(folder: Folder, sources: Collection[str], person: Person, mended: Collection[Path]) -> list[str]:
    """A line for each of the user's own files that holds the person's words, or may."""
    texts = [text[:200] for who, text in person.telling if who == "user" and len(text) >= SHORTEST]
    spellings = {each for text in texts for each in (text, json.dumps(text)[1:-1], text.replace('"', '""'))}
    spellings.update(str(escape(text)) for text in texts)  # in a saved report
    needles = [each.encode(errors="replace") for each in spellings]
    lines = []
    for path in dict.fromkeys(
        [*(Path(os.path.normpath(folder.root / name)) for name in sources), *users_files(folder)]
    ):
        name = os.path.relpath(path, folder.root)
        if path in mended or path.name.startswith(folder.call_log.name) or path == labels.store_path(folder):
            continue
        if any(f"{path.name}," in place or place.endswith(path.name) for place in person.places) or _holds(
            path, needles
        ):
            lines.append(f"{name} holds their words.")
        elif path.suffix.lower() in PACKED:
            lines.append(f"{name} may hold their words.")
    return lines


def _holds(path: Path, needles: list[bytes]) -> bool:
    # An empty file cannot be mapped.
    with (
        suppress(OSError, ValueError),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        return any(data.find(each) >= 0 for each in needles)
    return False
