"""Finds every fault in the input that can be found before a paid call."""

from collections.abc import Callable, Sequence

from ..errors import InputError
from ..llm.cost import check_budget
from ..llm.embedded.params import check_params
from ..llm.keys import check_keys
from ..llm.log import open_log
from ..plan import Plan
from ..plan.parts import Part
from ..rating.people import all_labels
from .estimate import estimate


def check_study(plan: Plan) -> None:
    study = plan.study
    all_labels(study)
    check_budget(study)
    check_params(study)
    for name, judge in study.spec.judges.items():
        for suite in study.suites.values():
            for rubric in plan.panel.rubrics(name, suite):
                if judge.kind == "llm":
                    plan.panel.llm(name).briefing(rubric, rubric.criteria)


def check_run(plan: Plan, parts: Sequence[Part], *, offline: bool, say: Callable[[str], None] = lambda _: None) -> None:
    """Comes before any call for these parts, whether `mh run`, the UI or a worker makes it."""
    check_study(plan)
    if "?" in str(root := plan.study.folder.root):
        raise InputError(f"{root}: DuckDB cannot write to a path that holds a question mark. Rename the folder.")
    if not offline:
        try:
            check_keys(plan.study, sorted(plan.endpoints(parts)))
        except InputError:
            # A stale part may need no call at all, as after an upgrade or with build/ deleted.
            with open_log(plan.study, create=False) as log:
                if any(need.calls for need in estimate(plan, log, parts).values()):
                    raise
    stamp = plan.stamp(Part("calls"))
    if stamp and stamp.log not in ("", plan.log_origin):
        say(
            f"Warning: the call log is not the one with {stamp.rows:,} calls from which build/ was made. Every table "
            "is built again, and calls that this log lacks are paid for again. To avoid that, stop and restore the log."
        )
