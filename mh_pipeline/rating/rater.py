"""What every kind of judge does. A new kind is a module with such a class, listed in `panel.RATERS`."""

from collections.abc import Callable
from typing import Protocol

from ..llm.request import Caller
from ..study.model import Study, Suite
from ..study.rubric import Rubric
from .answer import Verdict, WorkedExample
from .subject import Subject

# Reads the label store, so only a judge that learns from it calls it.
Examples = Callable[[], list[WorkedExample]]


class Rater(Protocol):
    def __init__(self, study: Study, name: str, examples: Examples) -> None: ...

    def covers(self, suite: Suite, rubric: Rubric) -> bool:
        """Whether it can rate the suite on this rubric. Raises InputError for a fault in the judge's own files."""

    def fingerprint(self) -> object:
        """All that shapes its verdicts, besides its keys in study.yaml, the rubrics and the responses."""

    def definition(self) -> dict[str, str]:
        """For a reader of an archive: its prompt or rules, by the suffix of a file's name."""

    async def rate(self, caller: Caller, rubric: Rubric, subject: Subject, text: str) -> Verdict:
        """An answer on each of the subject's criteria. `text` is the rated text, and is never empty."""
