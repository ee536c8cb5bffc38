"""A filled rating pack, back into labels. Rows are known by their code, so sorting and filtering do no harm."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, choose_from
from ..rating.matching import Blank, Matcher, answer_of, refuse, without_repeats
from ..storage.label_records import Entry, Label, Ref, Stored
from ..study import files
from ..study.formats.grid import HEADER_SEARCH_ROWS, name_key
from ..study.formats.workbook import read_sheets
from ..study.rubric import Criterion
from ..study.table import read_table
from ..study.values import is_blank

CODE = "Row code"
ROW_CODE = re.compile(r"\bR-[0-9A-F]{10}\b")
ACTIONS = re.compile("⟦[^⟦⟧]*⟧")  # alike in many replies, so no sign of which one a row holds
TEXT = "Text to rate"
COMMENT = "Your comment"
NAME = "Your name"
NOT_ASKED = "(not asked)"
EVIDENCE = "Evidence: {}"
QUESTION = "Question: {}"
NUMBER, EARLIER, PROMPT, FIRST_ROUND = CONTEXT = ("No.", "Earlier messages", "User's message", "First round")


@dataclass
class Pack:
    name: str
    rater: str | None = None
    rows: list[tuple[str, dict[str, str]]] = field(default_factory=list)  # the place, and the cells by column


def read_pack(path: Path) -> Pack | None:
    """None where the file is no pack. A pack's sheet may have been saved as CSV."""
    data, pack = files.read_bytes(path), Pack(files.shown(path))
    if not data.startswith(b"PK\x03\x04"):
        start = name_key(data[:20_000].replace(b"\0", b"").decode(errors="replace"))
        if not all(_column(title) in start for title in (CODE, TEXT)):
            return None
        table = read_table(path, required=(CODE, TEXT))
        for index, cells in enumerate(table.rows()):
            pack.rows.append((table.place(index), {_column(title): cell for title, cell in cells.items()}))
        return pack
    found = False
    for title, rows in read_sheets(path, data).items():
        for above, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
            header = [_column(cell) for cell in row]
            if _column(NAME) in header and not _has_codes(rows):
                beside = (cell.strip() for cell, name in zip(row, header, strict=True) if name != _column(NAME))
                pack.rater = next(filter(None, beside), None)
            elif _column(TEXT) in header or (_column(CODE) in header and _has_codes(rows)):
                found = True
                for number, values in enumerate(rows[above + 1 :], above + 2):
                    cells = {name: cell.strip() for name, cell in zip(header, values, strict=False) if name}
                    pack.rows.append((f"{pack.name}, sheet '{title}', row {number}", cells))
                break
        else:
            if _has_codes(rows):
                raise InputError(
                    f"{pack.name}, sheet '{title}': the row of column names is gone. Copy it from the blank pack."
                )
    return pack if found else None


def _has_codes(rows: list[list[str]]) -> bool:
    return any(ROW_CODE.fullmatch(cell) for row in rows[:HEADER_SEARCH_ROWS] for cell in row)


def holds_work(pack: Pack) -> bool:
    """Whether anyone has written in it."""
    given = tuple(_column(title) for title in (CODE, TEXT, *CONTEXT))
    return any(
        not _is_empty(cell) and column not in given and not column.startswith(_column(QUESTION.format("")))
        for _, cells in pack.rows
        for column, cell in cells.items()
    )


def pack_labels(
    pack: Pack, stored: Stored, matcher: Matcher, rater: str | None
) -> tuple[list[tuple[str, Label]], list[Blank]]:
    """The labels with their places, and the answers that are blank."""
    if not (name := rater or pack.rater) and holds_work(pack):
        raise InputError(
            f"{pack.name} does not say who filled it in. Fill in '{NAME}' on its first sheet, or give --rater."
        )
    try:
        name = matcher.rater(name) if name else ""
    except InputError as problem:
        raise InputError(f"{pack.name}: {problem}") from None
    labels, problems = list[tuple[str, Label]](), list[str]()
    asked: set[tuple[Ref, str, str]] = set()
    known = {_column(name) for entry in stored.entries.values() for name in entry.criteria}
    openings = {_opening(stored.turns[each.content_hash].text) for each in stored.entries.values()} - {""}
    for place, cells in pack.rows:
        code = ROW_CODE.search(cells.get(_column(CODE), "").upper())
        answers = {column for column in known if not _is_empty(cells.get(column, ""))}
        if code[0] in stored.erased_codes if code else not answers:
            continue
        if not code or code[0] not in stored.entries:
            problems.append(
                f"{place}: the row code is missing, or is none that this study exported. "
                "Restore it from the blank pack, and import into the study that the pack came from."
            )
            continue
        entry = stored.entries[code[0]]
        asked.update(((entry.key, entry.content_hash), entry.rubric, criterion) for criterion in entry.criteria)
        opening = _opening(cells.get(_column(TEXT)))
        if answers and opening in openings and opening not in _openings(stored, entry):
            problems.append(f"{place}: the code belongs to another row's text. Undo the sort of a single column.")
        elif stray := answers - set(map(_column, entry.criteria)):
            problems.append(f"{place}: {min(stray)} is not asked about this row. Clear that cell.")
        else:
            try:
                labels += [(place, label) for label in _labels(entry, cells, stored, matcher, name)]
            except InputError as problem:
                problems.append(f"{place}: {problem}")
    labels = without_repeats(labels, problems)
    refuse(problems)
    answered = {(label.ref, label.rubric, label.criterion) for _, label in labels}
    return labels, [Blank(*each, name) for each in sorted(asked - answered)]


def _labels(entry: Entry, cells: dict[str, str], stored: Stored, matcher: Matcher, rater: str) -> Iterator[Label]:
    ours = {_column(title) for title in (CODE, TEXT, COMMENT, *CONTEXT, *entry.criteria)}
    for name, criterion_hash in entry.criteria.items():
        if _column(name) not in cells:
            # A renamed column would otherwise read as unanswered, and its labels would be lost without a word.
            others = [each for each in cells if cells[each] and each not in ours and ":" not in each]
            if others:
                raise InputError(f"the column '{name}' is gone. Give it its name back. {choose_from(name, others)}")
        if _is_empty(given := cells.get(_column(name), "")):
            continue
        status, value = answer_of(Criterion(id=name, scale=stored.questions[criterion_hash].scale), given)
        quotes = cells.get(_column(EVIDENCE.format(name)), "").splitlines()
        yield Label(
            *(entry.key, entry.content_hash, entry.rubric, name, criterion_hash),
            rater=rater,
            kind=matcher.kinds.get(rater, "human"),
            round=entry.round,
            status=status,
            value=value,
            rationale=None if _is_empty(comment := cells.get(_column(COMMENT), "")) else comment,
            evidence=tuple(quote.strip() for quote in quotes if not _is_empty(quote.strip())),
            design=entry.design,
        )


def _is_empty(cell: str) -> bool:
    return is_blank(cell) or cell.lower() == NOT_ASKED


def _column(title: str) -> str:
    return name_key(title[:200])


def _opening(text: str | None) -> str:
    """Enough of a text to tell it from others, whatever a spreadsheet did to its spaces and line ends."""
    return "".join(filter(str.isalnum, ACTIONS.sub("", text or "")[:2000]))[:100]


def _openings(stored: Stored, entry: Entry) -> set[str]:
    turn = stored.turns[entry.content_hash]
    return {_opening(turn.text), _opening(turn.prompt)}
