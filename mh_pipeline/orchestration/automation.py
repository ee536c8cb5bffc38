"""The schedule and the sensors. Each reads the study afresh, so turning one off takes effect at its next tick."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

import dagster as dg

from ..errors import MhError
from ..hashing import digest
from ..llm import listings
from ..llm.log import open_log
from ..plan import make_plan
from ..storage.labels import labels_stamp
from ..study.automation import Automation
from ..study.load import load_study
from ..study.model import Study
from ..tasks.webhook import News, post, regressions
from .partitions import sync_partitions
from .refresh import KEEP_WAVE, refresh
from .resources import plain_failures, study_folder

Tick = dg.RunRequest | dg.SkipReason
FAILURES_TOLD_FOR = timedelta(days=7)


@plain_failures()
def sync_study(context: dg.SensorEvaluationContext) -> Tick:
    plan = sync_partitions(context.instance, load_study(study_folder()))
    return dg.SkipReason(f"{len(plan.generations)} generations and {len(plan.study.spec.judges)} judges.")


@plain_failures()
def open_waves() -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.schedule:
        return _off("schedule")
    today, planned = make_plan(study), make_plan(study, opening="due")
    # A wave's errors can be mended only while it is the current one.
    if planned.generations.keys() == today.generations.keys() and "incomplete" not in map(today.state, today.parts):
        return dg.SkipReason("No wave is due, and no call is left to try again.")
    return dg.RunRequest()


@plain_failures()
def refresh_stale(context: dg.SensorEvaluationContext) -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.refresh:
        return _off("refresh")
    if make_plan(study, opening="first").up_to_date:
        if context.cursor:
            context.update_cursor("")
        return dg.SkipReason("Nothing is stale or missing.")
    # One run for each edit. Were it one for each tick, a run that fails would be paid for again and again.
    edit = digest([study.spec.model_dump_json(), dict(study.files), labels_stamp(study.folder)])
    if context.cursor == edit:
        return dg.SkipReason("A run was launched for this state of the study. If it failed, launch `refresh` again.")
    context.update_cursor(edit)
    return dg.RunRequest(tags={KEEP_WAVE: "true"})


@plain_failures()
def watch_models(context: dg.SensorEvaluationContext) -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.watch_models:
        return _off("watch_models")
    seen = json.loads(context.cursor or "{}")
    known, listed = seen.get("listed", {}), listings.read_listings(study)
    ending = listings.retirements(study, listed)
    with open_log(study, create=False) as log:
        notices = [*ending, *listings.served_changes(study, log), *listings.new_models(study, listed, known)]
    told = _tell(study, [News("retirement", each.message, each.message) for each in ending], seen.get("told", []))
    known |= {endpoint: sorted(models) for endpoint, models in listed.models.items()}
    context.update_cursor(json.dumps({"listed": known, "told": told}))
    lines = [notice.message for notice in notices]
    lines += [f"The listing of {endpoint} could not be read: {why}" for endpoint, why in listed.problems.items()]
    for line in lines:
        context.log.warning(line)
    return dg.SkipReason("\n".join(lines) or "No new model, retirement date or change of served model.")


@plain_failures()
def notify(context: dg.SensorEvaluationContext) -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.webhook_env:
        return dg.SkipReason("Off. Set automation.webhook_env in study.yaml to turn it on.")
    before = json.loads(context.cursor or "[]")
    told = _tell(study, [*regressions(study), *_failed_runs(context.instance)], before)
    context.update_cursor(json.dumps(told))
    return dg.SkipReason(f"Sent {len(set(told) - set(before))} messages.")


def _tell(study: Study, news: Iterable[News], told: list[str]) -> list[str]:
    """Gives the ids to remember. A failed post fails the tick, which leaves the cursor as it was."""
    current = {each.id: each for each in news}
    for each in current.values():
        if each.id not in told:
            post(study, each)
    # A run is forgotten once it is too old to be found again.
    return sorted({*current, *(each for each in told if not each.startswith("run "))})


def _failed_runs(instance: dg.DagsterInstance) -> Iterator[News]:
    recent = dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE], updated_after=datetime.now(UTC) - FAILURES_TOLD_FOR)
    for run in instance.get_runs(recent):
        text = f"A run of `{run.job_name}` failed. Run {run.run_id[:8]} in the Dagster UI gives the reason."
        yield News("failed_run", f"run {run.run_id}", text)


def _off(key: str) -> dg.SkipReason:
    return dg.SkipReason(f"Off. Set automation.{key}: true in study.yaml to turn it on.")


def definitions() -> dg.Definitions:
    try:
        on = load_study(study_folder()).spec.automation
    except MhError:
        # What the study turns on is unknown. Each tick asks again before it does anything.
        on = Automation(schedule=True, refresh=True, watch_models=True, webhook_env="UNKNOWN")
    sensors = (
        (sync_study, True, 30, "Keeps the partitions in step with study.yaml, and shows its errors. Makes no call."),
        (refresh_stale, on.refresh, 30, "Runs what the plan finds stale or missing, after an edit or new labels."),
        (watch_models, on.watch_models, 6 * 3600, "Reports new models, retirement dates and changed served models."),
        (notify, on.webhook_env, 60, "Tells the webhook of regressions and failed runs."),
    )
    schedule = dg.ScheduleDefinition(
        name="open_waves",
        description="Opens the waves that are due, and tries failed calls again.",
        job=refresh,
        cron_schedule="15 0 * * *",
        execution_timezone="UTC",
        execution_fn=lambda context: open_waves(),
        default_status=dg.DefaultScheduleStatus.RUNNING if on.schedule else dg.DefaultScheduleStatus.STOPPED,
    )
    return dg.Definitions(
        jobs=[refresh],
        schedules=[schedule],
        sensors=[
            dg.sensor(
                job=refresh if tick is refresh_stale else None,
                minimum_interval_seconds=seconds,
                description=description,
                default_status=dg.DefaultSensorStatus.RUNNING if running else dg.DefaultSensorStatus.STOPPED,
            )(tick)
            for tick, running, seconds, description in sensors
        ],
    )
