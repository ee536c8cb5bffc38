"""Runs the jobs that the plan finds stale, one after another, in this process."""

from collections.abc import Callable
from contextlib import closing
from functools import cache

import dagster as dg

from ..paths import Folder
from ..plan import Part
from ..plan.stage import files
from ..stages.context import RunContext
from .instance import open_instance
from .jobs import pipeline
from .liveness import close_dead_runs, process_tag
from .partitions import partition_key, sync_partitions
from .pruning import prune_history
from .recovery import with_history
from .resources import Incomplete, OpenStudy
from .steps import Step, ready_steps, unfinished_steps

LAUNCHED_BY = {"mh/launched_by": "mh run"}
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialize(context: RunContext, say: Callable[[str], None]) -> list[Part]:
    """Gives the parts that it built. The caller holds the study's build lock."""
    built: list[Part] = []
    with_history(context.study.folder, say, lambda home: _build(context, home, built))
    return list(dict.fromkeys(built))


def _build(context: RunContext, home: Folder, built: list[Part]) -> None:
    with open_instance(home, keep_connections=True) as instance, process_tag(home) as process:
        close_dead_runs(instance, home)
        sync_partitions(instance, context.study)
        total, ended = len(unfinished_steps(context.plan)), set[Step]()
        advance = context.progress("building tables", total)
        while ready := ready_steps(context.plan, ended):
            for step, parts in ready.items():
                _execute(instance, context, step, parts, LAUNCHED_BY | process)
                ended.add(step)
                built += parts
                advance()
        for _ in range(total - len(ended)):
            advance()
        prune_history(instance)


@cache
def _job(name: str, only: tuple[str, ...]) -> dg.JobDefinition:
    whole = pipeline()
    if not only:
        return whole.resolve_job_def(name)
    # `execute_in_process` cannot take both a selection and a resource.
    jobs = [dg.define_asset_job(name, list(only))]
    return dg.Definitions(whole.assets, jobs=jobs, resources=whole.resources).resolve_job_def(name)


def _execute(
    instance: dg.DagsterInstance,
    context: RunContext,
    step: Step,
    parts: list[Part],
    tags: dict[str, str],
    only: tuple[str, ...] = (),
) -> None:
    before = {part: context.plan.stamp(part) for part in parts}
    try:
        with closing(OpenStudy(context)) as study:
            _job(step.job, only).execute_in_process(
                QUIET, instance, partition_key=partition_key(step), resources={"study": study}, tags=tags
            )
    except dg.Failure as failure:
        if not isinstance(failure.__cause__, Incomplete):
            raise failure.__cause__ or failure from None
        # A table with errors ends its run, and must not keep the job's other tables from being built.
        if left := [part for part in parts if context.plan.stamp(part) is before[part]]:
            _execute(instance, context, step, left, tags, tuple(file.table for part in left for file in files(part)))
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
