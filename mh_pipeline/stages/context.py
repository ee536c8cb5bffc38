"""What the stages of one run share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..llm.log import CallLog, open_log
from ..llm.request import Reply
from ..plan import Plan
from ..plan.parts import Part
from ..study.model import Study
from ..study.privacy.markers import refuse_during_erasure

# Takes a label and a total, and gives what to call after each step.
Progress = Callable[[str, int], Callable[[], None]]


def no_progress(label: str, total: int) -> Callable[[], None]:
    return lambda: None


@dataclass
class RunContext:
    study: Study
    log: CallLog
    plan: Plan
    offline: bool = False
    progress: Progress = no_progress
    fetched: set[Part] = field(default_factory=set)  # parts whose calls have been tried in this run
    failures: dict[str, Reply] = field(default_factory=dict)  # by call key
    problems: list[str] = field(default_factory=list)  # each with its remedy
    calls_made: int = 0

    def replan(self) -> None:
        """Another process may have built or called since the plan was made."""
        refuse_during_erasure(self.study.folder, self.study.files)
        self.plan = Plan.of(self.study, self.log)


@contextmanager
def open_context(study: Study, *, offline: bool = False, progress: Progress = no_progress) -> Iterator[RunContext]:
    refuse_during_erasure(study.folder, study.files)
    with open_log(study) as log:
        yield RunContext(study, log, Plan.of(study, log), offline, progress)
