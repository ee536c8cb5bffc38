"""A study, from a notebook or a script."""

from collections.abc import Iterable, Mapping
from html import escape
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, Self

from ..errors import InputError
from ..paths import Folder
from . import functions
from .process import apart

if TYPE_CHECKING:
    import pandas as pd


class Study:
    """A study's folder. Each method reads the files as they are then, and does what the command of its name does."""

    def __init__(self, path: str | PathLike[str] = ".") -> None:
        self.path = Path(path).expanduser().resolve()
        if not Folder(self.path).study_file.is_file():
            raise InputError(f"{self.path} has no study.yaml. Make a study with Study.create, or with `mh init`.")

    @classmethod
    def create(cls, path: str | PathLike[str], settings: Mapping[str, Any], *, replace: bool = False) -> Self:
        """Writes a study from the keys of study.yaml. A DataFrame may stand for any table, and a dict for a rubric.

        A file that exists with other content is replaced only with `replace`. The call log and the labels always stay.
        If the settings are wrong, it raises `InputError`, and the folder is as it was.
        """
        from .creating import about_frames, study_files

        root = Path(path).expanduser().resolve()
        files = {root / name: content for name, content in study_files(settings).items()}
        before = {file: file.read_bytes() for file in files if file.exists()}
        if not replace and (changed := [file for file in before if before[file] != files[file]]):
            raise InputError(f"{changed[0]} exists and differs. Give replace=True, or choose another folder.")
        try:
            for file, content in files.items():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            apart("check", root)
        except BaseException as error:
            for file in files:
                file.write_bytes(before[file]) if file in before else file.unlink(missing_ok=True)
            if isinstance(error, InputError):
                frames = {file: f"DataFrame '{file.stem}'" for file in files if file.suffix == ".jsonl"}
                raise InputError(about_frames(str(error), frames)) from None
            raise
        return cls(root)

    def plan(self, *, wave: str | None = None, keep_wave: bool = False, redo_suspect: bool = False) -> "pd.DataFrame":
        """What is fresh, stale or missing, and what a run would cost. It makes no call."""
        return _frame(apart("plan", self.path, wave=wave, keep_wave=keep_wave, redo_suspect=redo_suspect))

    def run(
        self, *, offline: bool = False, wave: str | None = None, keep_wave: bool = False, redo_suspect: bool = False
    ) -> "pd.DataFrame":
        """Brings everything up to date, and gives a row for each partition.

        Raises `MhError` if the run is incomplete. What it did finish can be queried, and the next run resumes.
        """
        options = {"offline": offline, "wave": wave, "keep_wave": keep_wave, "redo_suspect": redo_suspect}
        return _frame(apart("run", self.path, **options))

    def query(self, sql: str, *params: object) -> "pd.DataFrame":
        """The result of SQL on the last run's tables, with `params` for each `?`."""
        found = functions.query(sql, *params, study=self.path)
        if warning := apart("stale_warning", self.path):
            print(warning)
        return found

    def gate(self) -> "pd.DataFrame":
        """A row for each check. `attrs["outcome"]` is that of the whole gate: pass, fail or inconclusive."""
        rows, outcome = apart("gate", self.path)
        return _frame(rows, outcome=outcome)

    def audit(self, size: int | None = None) -> "pd.DataFrame":
        """Draws `size` more responses for each undecided generation, and gives all that await a label, in order.

        `attrs["standing"]` has a dict for each audited check, with the columns of `gate`.
        """
        from ..tables.key import Key

        if size is not None and size < 0:
            raise InputError("size: give 0 to look without drawing, or a larger number.")
        rows, standing = apart("audit", self.path, size=size)
        return _frame(rows, Key._fields, standing=standing)

    def import_labels(
        self,
        labels: "pd.DataFrame | str | PathLike[str]",
        *,
        kind: Literal["human", "model_labelled"] | None = None,
        model_raters: Iterable[str] = (),
        rater: str | None = None,
        rebind: bool = False,
    ) -> "pd.DataFrame":
        """Imports a DataFrame, a table's file or a filled pack, all or nothing. Gives one row of counts."""
        if kind not in (None, "human", "model_labelled"):
            raise InputError(f"kind: '{kind}' is unknown. Use 'human' or 'model_labelled'.")
        names = (model_raters,) if isinstance(model_raters, str) else tuple(model_raters)
        options = {"kind": kind, "model_raters": names, "rater": rater, "rebind": rebind}
        if isinstance(labels, str | PathLike):
            return _frame(apart("import_labels", self.path, files=(Path(labels).expanduser(),), **options))
        from .creating import about_frames, label_bytes

        with TemporaryDirectory() as scratch:
            (file := Path(scratch, "DataFrame.jsonl")).write_bytes(label_bytes(labels))
            try:
                return _frame(apart("import_labels", self.path, files=(file,), **options))
            except InputError as error:
                raise InputError(about_frames(str(error), {file: "The DataFrame"})) from None

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def _repr_html_(self) -> str:
        """The report, in a frame that can reach nothing of the notebook."""
        if not (report := Folder(self.path).report).is_file():
            return f"<p>{escape(repr(self))} has no report yet. Call <code>run()</code>.</p>"
        # Without a base of its own, a link within the report would load the notebook's address.
        page = report.read_text(encoding="utf-8").replace("<head>", '<head><base href="about:srcdoc">', 1)
        warning = apart("stale_warning", self.path)
        return (f"<p><b>{escape(warning)}</b></p>" if warning else "") + (
            f'<iframe title="Safety report" sandbox="allow-scripts" srcdoc="{escape(page)}" '
            'style="width: 100%; height: 45rem; border: 0"></iframe>'
        )


def _frame(rows: list[dict[str, Any]], columns: tuple[str, ...] | None = None, **attrs: object) -> "pd.DataFrame":
    import pandas as pd

    found = pd.DataFrame(rows, columns=columns)
    found.attrs.update(attrs.items())
    return found
