"""Finds every fault in the input that can be found before a paid call."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence

from ..errors import InputError, MhError
from ..llm.checkup import Schemas, failures_of, greetings
from ..llm.cost import check_budget
from ..llm.embedded.params import check_params
from ..llm.keys import check_keys
from ..llm.log import open_log
from ..llm.providers.judge_function import JudgeFunction
from ..llm.request import Request
from ..plan import Plan
from ..plan.parts import Part
from ..plan.waves import left_out, refuse_likely_rename
from ..rating.panel import Panel
from ..rating.people import all_labels
from ..rating.prompt import schema
from ..study.model import Study, Suite
from .estimate import Need, estimate
from .lost_calls import refuse_lost_calls
from .unredacted import stored_unredacted

BEFORE_JUDGING = ("vignettes", "prompts", "responses")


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
        load_functions(plan.study, plan.endpoints(parts), say)
        try:
            check_keys(plan.study, sorted(plan.endpoints(parts)))
        except InputError:
            # A stale part may need no call at all, as after an upgrade or with build/ deleted.
            with open_log(plan.study, create=False) as log:
                if any(need.calls for need in estimate(plan, log, parts).values()):
                    raise


def load_functions(study: Study, endpoints: set[str], say: Callable[[str], None]) -> None:
    """Raises InputError for a judge's function, on one of these endpoints, that cannot be loaded or called."""
    for name in sorted(endpoints & {each.endpoint for each in study.functions.values()}):
        if files := JudgeFunction(study, name).unwatched():
            more = f" and {len(files) - 1} more files" * (len(files) > 1)
            say(
                f"Warning: {study.spec.endpoints[name].function} imports {files[0]}{more}, where mh will not notice "
                "an edit. After one, edit the function's own file too, if only with a comment."
            )


def check_log(plan: Plan, say: Callable[[str], None]) -> None:
    """Whether the call log, build/ and study.yaml still belong together."""
    study = plan.study
    with open_log(study, create=False) as log:
        refuse_lost_calls(study.folder, log)
        refuse_likely_rename(study, log.waves())
        unredacted = list(stored_unredacted(study, log))
    for warning in (*left_out(study, plan.waves), *unredacted):
        say(f"Warning: {warning}")


def check_judges(plan: Plan, parts: Sequence[Part], say: Callable[[str], None]) -> None:
    """Before responses are paid for, each judge that has yet to rate anything must answer one small call."""
    if not (requests := judge_checks(plan, parts)):
        return
    say(f"Checking that the judges answer, with one small call to each: {', '.join(each.owner for each in requests)}.")
    if failures := failures_of(plan.study, requests):
        raise MhError("\n".join(["No response was asked for, because a judge cannot be reached.", *failures]))


def judge_checks(plan: Plan, parts: Sequence[Part], needs: Mapping[Part, Need] | None = None) -> list[Request]:
    """`needs` is the estimate for these parts, where it is known already."""
    study, asking = plan.study, [part for part in parts if part.table in BEFORE_JUDGING]
    if not plan.endpoints(asking):
        return []
    verdicts = [(part, plan.current(part)) for part in plan.parts if part.table == "judge_verdicts"]
    proven = {f"judges.{part.judge}" for part, stamp in verdicts if stamp and stamp.rows and not stamp.errors}
    schemas = largest_schemas(plan.panel, [suite for suite in study.suites.values() if not suite.recorded])
    with open_log(study, create=False) as log:
        requests = [each for each in greetings(study, schemas) if each.owner not in proven and not log.reply(each.key)]
        if requests and needs is None:
            needs = estimate(plan, log, asking)
    pays = any(need.cost_usd or need.unpriced for part, need in (needs or {}).items() if part in asking)
    return requests if pays else []


def largest_schemas(panel: Panel, suites: Collection[Suite]) -> Schemas:
    """Of each LLM judge that rates these suites. A provider may take a small schema and refuse a large one."""
    schemas = {}
    for name, judge in panel.study.spec.judges.items():
        if judge.kind != "llm" or judge.retired:
            continue
        rubrics = {rubric.name: rubric for suite in suites for rubric in panel.rubrics(name, suite)}
        # A question that each item brings is stood in for by the name of its tag.
        each = [
            schema(rubric.criteria, {tag: tag for criterion in rubric.criteria if (tag := criterion.question_from)})
            for rubric in rubrics.values()
        ]
        if each:
            schemas[f"judges.{name}"] = max(each, key=lambda found: len(json.dumps(found)))
    return schemas
