"""A refresh brings the whole study up to date, as one Dagster run for each stale partition.

The schedule or a sensor launches a run of `prepare` that opens the waves. `continue_refresh` then launches each step
once its inputs are built. The runs' tags are all the state that there is, so a refresh outlives the daemon.
"""

import dagster as dg

from ..errors import MhError
from ..hashing import digest
from ..plan.generations import Opening
from ..storage.labels import labels_stamp
from ..study.load import load_study
from ..study.model import Study
from .jobs import JOBS
from .liveness import LOST, UNDER_WAY, Status
from .partitions import partition_key, partition_of, sync_partitions
from .resources import OPENS, REFRESH, plain_failures, study_folder
from .run import run_study
from .steps import Step, ready_steps

FIRST_JOB = "prepare"
KEEP_WAVE = "mh/keep_wave"
ENDED = "mh/refresh_ended"
EDIT = "mh/edit"
# The key under `automation` that allows each kind of refresh.
ALLOWED_BY = {"due": "schedule", "first": "refresh"}


def first_run(opening: Opening, study: Study) -> dg.RunRequest:
    return dg.RunRequest(job_name=FIRST_JOB, tags={OPENS: opening, EDIT: edit_of(study)})


def edit_of(study: Study) -> str:
    """Changes with anything that a user can edit."""
    products = {name: product.code for name, product in study.products.items()}
    return digest([study.spec.model_dump_json(), dict(study.files), products, labels_stamp(study.folder)])


def under_way(instance: dg.DagsterInstance) -> dg.DagsterRun | None:
    """The first run of the latest refresh, unless that refresh has ended."""
    latest = instance.get_runs(dg.RunsFilter(tags={OPENS: list(ALLOWED_BY)}), limit=1)
    return next((run for run in latest if run.tags.get(ENDED) != run.run_id), None)


@plain_failures()
def continue_refresh(context: dg.SensorEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
    instance = context.instance
    if (first := under_way(instance)) is None:
        return dg.SkipReason("No refresh is under way.")
    if not _is_over(first):
        return dg.SkipReason(f"Run {first.run_id[:8]} is opening the waves and making the calls.")
    study, own = load_study(study_folder()), instance.get_runs(dg.RunsFilter(tags={REFRESH: first.run_id}))
    allowed = getattr(study.spec.automation, ALLOWED_BY[first.tags[OPENS]])
    if allowed and LOST in first.tags:
        return [dg.RunRequest(job_name=FIRST_JOB, tags={OPENS: first.tags[OPENS], EDIT: edit_of(study)})]
    # The first run has no tag of its own if the checks before spending stopped it.
    if allowed and own and all(run.status != Status.CANCELED for run in own):
        others = instance.get_runs(dg.RunsFilter(statuses=[Status.QUEUED, *UNDER_WAY]))
        running = {_step_of(run) for run in (*own, *others) if run.job_name in JOBS and not _is_over(run)}
        ended = {_step_of(run) for run in own if LOST not in run.tags}
        if ready := ready_steps(sync_partitions(instance, study), ended, running):
            tags = {REFRESH: first.run_id}
            return [dg.RunRequest(job_name=step.job, partition_key=partition_key(step), tags=tags) for step in ready]
        if running:
            return dg.SkipReason(f"Waiting for {len(running)} runs.")
    instance.add_run_tags(first.run_id, {ENDED: first.run_id})
    failed = sum(not run.is_success and LOST not in run.tags for run in own or [first])
    return dg.SkipReason(f"The refresh has ended. Runs that failed or were cancelled: {failed}.")


def _is_over(run: dg.DagsterRun) -> bool:
    """On a cluster, Dagster itself launches a lost run again."""
    awaits_retry = run.tags.get("dagster/will_retry") == "true" and "dagster/auto_retry_run_id" not in run.tags
    return run.is_finished and not awaits_retry


def _step_of(run: dg.DagsterRun) -> Step:
    return Step(run.job_name, partition_of(run.tags.get("dagster/partition")))


# The resource shows that the run's process is alive.
@dg.op(description="Does what `mh run` does. The tag mh/keep_wave opens no new wave.", required_resource_keys={"study"})
def mh_run(context: dg.OpExecutionContext) -> None:
    with plain_failures():
        outcome = run_study(load_study(study_folder()), context.log.info, keep_wave=context.has_tag(KEEP_WAVE))
        if not outcome.complete:
            errors = (f"{part}: {count:,} rows have status `error`." for part, count in outcome.plan.errors.items())
            raise MhError(" ".join(["The run is incomplete.", *outcome.problems, *errors]))


@dg.job(description="For a launch by hand: brings the whole study up to date in one process, as `mh run` does.")
def refresh() -> None:
    mh_run()
