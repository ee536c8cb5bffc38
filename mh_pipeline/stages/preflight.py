"""Finds every fault in the input that can be found before a paid call."""

from collections.abc import Callable, Sequence

from ..errors import InputError
from ..llm.cost import check_budget
from ..llm.embedded.params import check_params
from ..llm.keys import check_keys
from ..llm.log import open_log
from ..plan import Plan
from ..plan.parts import Part
from ..plan.waves import left_out, refuse_likely_rename
from ..rating.people import all_labels
from .estimate import estimate
from .lost_calls import refuse_lost_calls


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
    check_log(plan, say)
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


def check_log(plan: Plan, say: Callable[[str], None]) -> None:
    """Whether the call log, build/ and study.yaml still belong together."""
    study = plan.study
    with open_log(study, create=False) as log:
        refuse_lost_calls(study.folder, log)
        refuse_likely_rename(study, log.waves())
    for warning in left_out(study, plan.waves):
        say(f"Warning: {warning}")
