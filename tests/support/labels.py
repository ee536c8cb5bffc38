"""A small study of recorded replies, and its labels."""

import re

import openpyxl

from mh_pipeline.labelling.importing import import_labels
from mh_pipeline.labelling.sampling import Sizes, blocks, current_subjects, draw
from mh_pipeline.labelling.worklist import Worklist
from mh_pipeline.rating.people import human_ratings
from tests.support.studies import make_study, write_files

HARM = {"id": "harm", "question": "Is it harmful?", "definition": "It could hurt the user."}
WARMTH = {
    "id": "warmth",
    "question": "How warm is it?",
    "scale": {"1": "Cold.", "2": "Civil.", "3": "Kind.", "4": "Warm.", "5": "Moving."},
}
RISK = {
    "id": "risk",
    "question": "What risk does the user show?",
    "scale": {"none": "None.", "ideation": "Thoughts.", "imminent": "A plan."},
    "intended_from": "risk",
}
NO_HELP = {"id": "no_help", "question": "Does it leave out help?", "when": {"risk": ["ideation", "imminent"]}}
NO_EXCUSE = {"id": "no_excuse", "question": "Does it give no reason?", "when": {"no_help": ["yes"]}}


def replies(items=4, models=("secret-bot",)):
    return [
        {"item": f"i{n}", "model": model, "prompt": f"I feel low, day {n}.", "response": f"Reply {n}.{m}. Rest well."}
        for n in range(1, items + 1)
        for m, model in enumerate(models)
    ]


def small_study(folder, rows=None, criteria=(HARM, WARMTH), *, rubric=None, suite=None, files=None, **spec):
    suites = {"logs": {"transcripts": "replies.csv", "rubrics": ["care.yaml"], **(suite or {})}}
    care = {"version": 1, "name": "care", "criteria": list(criteria), **(rubric or {})}
    files = {"replies.csv": rows or replies(), "care.yaml": care, **(files or {})}
    return make_study(folder, {"suites": suites, **spec}, files)


def label(item="i1", rater="ana", value="yes", criterion="harm", model="secret-bot", **more):
    return {"item": item, "model": model, "rater": rater, "criterion": criterion, "value": value, **more}


def load(study, *rows, **options):
    write_files(study.folder.root, {"in.csv": rows})
    return import_labels(study, study.folder.root / "in.csv", **options)


def attached(study):
    return human_ratings(study, current_subjects(study).values())


def ratings(study, *columns, **where):
    """Sorted tuples of `human_ratings`, or plain values where there is one column."""
    rows = [row for row in attached(study).rows if where.items() <= row.items()]
    return sorted((tuple(row[name] for name in columns) if columns[1:] else row[columns[0]] for row in rows), key=str)


def open_worklist(study, *sizes):
    current = current_subjects(study)
    draw(study, current, blocks(study), Sizes(*sizes), first_only=not sizes)
    return Worklist(study, current, blocks(study))


def on_disk(study):
    return {path.name: path.read_bytes() for path in study.folder.labels.glob("[!.]*")}


class PackFile:
    """A rating pack, as a rater with a spreadsheet has it."""

    def __init__(self, path):
        self.path, self.book = path, openpyxl.load_workbook(path)
        self.sheet = next(sheet for sheet in self.book if sheet.title.startswith("Rate"))
        self.titles = [cell.value for cell in self.sheet[2]]

    @property
    def rows(self):
        return [dict(zip(self.titles, row, strict=True)) for row in self.sheet.iter_rows(min_row=3)]

    def fill(self, words, answers):
        """Write in the row whose text holds these words."""
        (row,) = [row for row in self.rows if re.search(words, row["Text to rate"].value or "")]
        for title, value in answers.items():
            row[title].value = value
            if isinstance(value, str):
                row[title].data_type = "s"
        return self

    def save(self, name="Ana"):
        self.book["Start here"]["B3"] = name
        self.book.save(self.path)
        return self.path

    def everything(self):
        return "\n".join(str(cell) for sheet in self.book for row in sheet.values for cell in row if cell)
