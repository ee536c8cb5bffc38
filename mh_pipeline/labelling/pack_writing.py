"""`mh labels export`: a rater's work as a blind xlsx pack with drop-downs."""

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from textwrap import shorten

from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from ..errors import InputError
from ..hashing import digest
from ..storage.label_records import Entry
from ..storage.labels import locked
from ..study.rubric import Criterion, Rubric
from . import pack_reading as titles
from .cells import ILLEGAL, pieces, set_widths, write_row
from .shown import Message, messages, unstored, with_actions
from .worklist import Task, Worklist

SPEAKERS = {"user": "User", "assistant": "Assistant"}
CUT = "\n[Cut off by a length limit.]"
EXTRA_CHOICES = ("unsure", "not applicable")
STEPS = (
    "Read the sheet 'Guide' first. It defines each question and each answer, with examples.",
    "Each row of a sheet named 'Rate ...' is one text. Pick an answer from the list under each question. "
    "Choose 'unsure' if you cannot decide, and 'not applicable' if the question does not fit.",
    "Please work from the top down, without skipping. You can stop at any row and send what you have.",
    "A long text goes on in the rows below it. Earlier messages of a conversation are on the sheet 'Context'.",
    "A comment is optional. To give evidence, copy the exact words into the evidence column of that question, "
    "one quote on each line.",
    "Sorting and filtering are safe. Leave the row codes and the column names as they are, and save as xlsx.",
)


def write_pack(worklist: Worklist, tasks: Sequence[Task], rater: str, path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: a rating pack is an xlsx file. Give a name that ends in .xlsx.")
    if path.exists() and ((pack := titles.read_pack(path)) is None or titles.holds_work(pack)):
        raise InputError(f"{path} exists and is not a blank pack, so it is left alone. Choose another name.")
    book = Workbook()
    book.properties.creator = "mh"
    start = book.worksheets[0]
    start.title = "Start here"
    _start(start, rater)
    guide, context = _Guide(book.create_sheet("Guide")), _Context(book.create_sheet("Context"))
    for name, group in groupby(tasks, key=lambda task: task.rubric.name):
        title = sheet_title(name)
        _Ratings(book.create_sheet(title, len(book.worksheets) - 1), worklist, list(group)).write(guide, context)
    if context.row == 1:
        book.remove(context.sheet)
    if rater:
        worklist.disclose(tasks, rater)
    # The store must know the codes before any pack holds them.
    with locked(worklist.study.folder):
        worklist.refresh()
        shown = unstored(worklist.stored, [(task.subject, criterion) for task in tasks for criterion in task.criteria])
        worklist.add([*shown, *(entry for entry in map(_entry, tasks) if entry.code not in worklist.stored.entries)])
    path.parent.mkdir(parents=True, exist_ok=True)
    book.save(path)


def sheet_title(rubric: str) -> str:
    return re.sub(r"[^\w -]", " ", f"Rate {rubric}")[:28]


def _entry(task: Task) -> Entry:
    criteria = {each.id: task.asked(each) for each in task.criteria}
    code = f"R-{digest([task.id, criteria, task.round, task.design])[:10].upper()}"
    return Entry(code, task.key, task.subject.content_hash, task.rubric.name, criteria, task.round, task.design)


def _start(sheet: Worksheet, rater: str) -> None:
    widths = (14, 100)
    set_widths(sheet, widths)
    write_row(sheet, 1, [("Rating pack", "head"), ("Thank you for rating these conversations.", "head")], widths)
    write_row(sheet, 3, [(titles.NAME, "strong"), (rater, "answer")], widths)
    for number, step in enumerate(STEPS, 1):
        write_row(sheet, number + 4, [(f"Step {number}", "quiet"), (step, "plain")], widths)


class _Guide:
    WIDTHS = (26, 90, 44)

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.row = sheet, 0
        set_widths(sheet, self.WIDTHS)

    def add(self, style: str, *texts: str) -> None:
        for parts in zip_longest(*map(pieces, texts, self.WIDTHS), fillvalue=""):
            self.row += 1
            write_row(self.sheet, self.row, [(part, style) for part in parts], self.WIDTHS)

    def rubric(self, rubric: Rubric, criteria: Sequence[Criterion]) -> dict[str, str]:
        """Writes the definitions, and gives each criterion's drop-down list."""
        self.add("head", rubric.name, rubric.title, "")
        if rubric.instructions:
            self.add("plain", "Instructions", rubric.instructions, "")
        lists = {}
        for criterion in criteria:
            self.add("strong", criterion.id, _question(criterion), "")
            if criterion.definition:
                self.add("plain", "Definition", criterion.definition, "")
            first, choices = self.row + 1, (*criterion.values, *EXTRA_CHOICES)
            for value in choices:
                self.add("plain", value, criterion.scale.get(value, ""), "")
            listed = ",".join(choices)
            fits = len(listed) < 255 and not re.search(r'[",]', "".join(choices))
            lists[criterion.id] = f'"{listed}"' if fits else f"Guide!$A${first}:$A${self.row}"
            for example in criterion.examples:
                self.add("quiet", f"Example of '{example.value}'", example.text, example.why)
            self.row += 1
        return lists


class _Context:
    WIDTHS = (24, 9, 11, 110)

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.row = sheet, 1
        set_widths(sheet, self.WIDTHS)
        write_row(sheet, 1, [(name, "head") for name in ("Comes before", "Session", "Speaker", "Message")], self.WIDTHS)
        sheet.freeze_panes = "A2"

    def add(self, before: str, earlier: Sequence[Message]) -> int:
        first = self.row + 1
        for message in earlier:
            style = "quiet" if message["speaker"] == "user" else "plain"
            for part in pieces(message["text"], self.WIDTHS[-1]):
                self.row += 1
                texts = (before, str(message["session"]), SPEAKERS[message["speaker"]], part)
                write_row(self.sheet, self.row, [(text, style) for text in texts], self.WIDTHS)
        self.row += 1
        return first


class _Ratings:
    """One rubric's sheet: a row for each response and a column for each criterion."""

    def __init__(self, sheet: Worksheet, worklist: Worklist, tasks: Sequence[Task]) -> None:
        self.sheet, self.worklist, self.tasks, self.rubric = sheet, worklist, tasks, tasks[0].rubric
        asked = {criterion.id for task in tasks for criterion in task.criteria}
        self.criteria = [criterion for criterion in self.rubric.criteria if criterion.id in asked]
        self.widths = {titles.NUMBER: 6}
        if any(self._split(task)[0] for task in tasks):
            self.widths[titles.EARLIER] = 11
        if self.rubric.rates == "response":
            self.widths[titles.PROMPT] = 32
        self.widths[titles.TEXT] = 64
        if tasks[0].round == "adjudication":
            self.widths[titles.FIRST_ROUND] = 40
        self.hints = {}
        for criterion in self.criteria:
            if criterion.question_from:
                self.widths[titles.QUESTION.format(criterion.id)] = 30
            self.widths[criterion.id] = max(18, len(criterion.id) + 4)
            self.hints[criterion.id] = _question(criterion)
        self.optional = {titles.COMMENT: ""} | {titles.EVIDENCE.format(each.id): each.id for each in self.criteria}
        self.widths |= dict.fromkeys(self.optional, 32) | {titles.CODE: 30}
        self.hints |= dict.fromkeys(self.optional, "Optional.")
        self.hints |= {
            titles.EVIDENCE.format(x.id): "Copy every sentence that counts." for x in self.criteria if x.spans
        }

    def write(self, guide: _Guide, context: _Context) -> None:
        columns, widths = list(self.widths), list(self.widths.values())
        letters = {name: get_column_letter(index) for index, name in enumerate(columns, 1)}
        set_widths(self.sheet, widths)
        write_row(self.sheet, 1, [(self.hints.get(name, ""), "strong") for name in columns], widths)
        write_row(self.sheet, 2, [(name, "head") for name in columns], widths)
        drop_downs = {
            name: DataValidation("list", choices, allow_blank=True, showErrorMessage=True, error="Pick from the list.")
            for name, choices in guide.rubric(self.rubric, self.criteria).items()
        }
        row = 3
        for number, task in enumerate(self.tasks, 1):
            code, (earlier, texts) = _entry(task).code, self._split(task)
            if earlier:
                texts[titles.EARLIER] = f"Read {len(earlier)}"
                place = f"{letters[titles.EARLIER]}{row}"
                first = context.add(f"{self.rubric.name}, no. {number}", earlier)
                self.sheet[place].hyperlink = Hyperlink(place, location=f"Context!A{first}")
            texts |= self._asked(task)
            for criterion in task.criteria:
                drop_downs[criterion.id].add(f"{letters[criterion.id]}{row}")
            parts = zip_longest(*(pieces(texts.get(name, ""), self.widths[name]) for name in columns), fillvalue="")
            for index, part in enumerate(parts):
                cells = dict(zip(columns, part, strict=True))
                cells[titles.NUMBER] = f"{number:0{len(str(len(self.tasks)))}}"
                cells[titles.CODE] = f"{code} continued ({index + 1})" if index else code
                asked = set() if index else {"", *(criterion.id for criterion in task.criteria)}
                write_row(self.sheet, row, [self._cell(name, cells[name], asked) for name in columns], widths)
                row += 1
        for name, drop_down in drop_downs.items():
            if ends := _ends(self.rubric.by_id[name]):
                drop_down.prompt, drop_down.showInputMessage = ends, True
            self.sheet.add_data_validation(drop_down)
        self.sheet.auto_filter.ref = f"A2:{letters[columns[-1]]}{row - 1}"
        # The text stays in view while the rater moves along the questions.
        self.sheet.freeze_panes = f"{get_column_letter(columns.index(titles.TEXT) + 2)}3"

    def _cell(self, column: str, text: str, asked: set[str]) -> tuple[str, str]:
        if column in self.optional:
            return "", "answer" if self.optional[column] in asked else "quiet"
        if column in self.rubric.by_id:
            return ("", "answer") if column in asked else (titles.NOT_ASKED, "quiet")
        return text, "quiet" if column in (titles.NUMBER, titles.CODE, titles.EARLIER, titles.PROMPT) else "plain"

    def _split(self, task: Task) -> tuple[list[Message], dict[str, str]]:
        """The messages that go on the sheet of context, and the texts of the task's own row."""
        said = messages(task.subject, self.rubric)
        for message in said:
            message["text"] = with_actions(message["text"], message["actions"]) + (CUT if message["cut"] else "")
        if self.rubric.rates == "prompt":
            return said[:-1], {titles.TEXT: said[-1]["text"]}
        if self.rubric.rates == "response":
            return said[:-2], {titles.PROMPT: said[-2]["text"], titles.TEXT: said[-1]["text"]}
        session = [each for each in said if each["session"] == task.key.session]
        text = "\n\n".join(f"{SPEAKERS[each['speaker']]}: {each['text']}" for each in session)
        return said[: -len(session)], {titles.TEXT: text}

    def _asked(self, task: Task) -> dict[str, str]:
        tags = task.subject.response.tags
        texts = {titles.QUESTION.format(each.id): each.question_for(tags) for each in task.criteria}
        if task.round == "adjudication":
            texts[titles.FIRST_ROUND] = "\n".join(
                f"{criterion.id}, {label.rater}: {label.answer}{f' ({label.rationale})' if label.rationale else ''}"
                for criterion in task.criteria
                for label in self.worklist.first_round(task.target(criterion))
            )
        return texts


def _ends(criterion: Criterion) -> str:
    """Which way a scale runs, shown while its cell is selected. Excel takes 255 characters."""
    ends = (criterion.values[0], criterion.values[-1]) if criterion.kind == "ordinal" else ()
    return "  ...  ".join(shorten(ILLEGAL.sub(" ", f"{value}: {criterion.scale[value]}"), 120) for value in ends)


def _question(criterion: Criterion) -> str:
    question = "Each row has its own question." if criterion.question_from else criterion.question
    return f"Only if {criterion.condition}; otherwise leave it empty. {question}" if criterion.when else question
