"""The schedule and the sensors. Each reads the study afresh, so turning one off takes effect at its next tick."""

import json
import os
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

import dagster as dg

from ..errors import MhError
from ..llm import listings
from ..llm.log import open_log
from ..paths import Folder
from ..plan import make_plan
from ..study.load import load_study
from ..study.model import Study
from ..tasks.webhook import News, post, regressions, rises
from .jobs import JOBS
from .liveness import PROCESS, close_dead_runs
from .partitions import sync_partitions
from .pruning import prune_history
from .refresh import EDIT, FIRST_JOB, continue_refresh, edit_of, first_run, refresh, under_way
from .resources import REFRESH, plain_failures, study_folder
from .switches import CRON, KEYS, SCHEDULE, set_switches, turned_on

Tick = dg.RunRequest | dg.SkipReason
FAILURES_TOLD_FOR = timedelta(days=7)
LISTINGS_EVERY_S = 6 * 3600
PRUNE_EVERY_S = 24 * 3600


@plain_failures()
def sync_study(context: dg.SensorEvaluationContext) -> Tick:
    dead = close_dead_runs(context.instance, Folder(study_folder()))
    study, seen = load_study(study_folder()), json.loads(context.cursor or "{}")
    plan, on = sync_partitions(context.instance, study), turned_on(study.spec.automation)
    if not _is_preview(context):
        set_switches(context, on, seen.get("on", on))
        if time.time() - seen.get("pruned", 0) > PRUNE_EVERY_S:
            prune_history(context.instance)
            seen["pruned"] = time.time()
        context.update_cursor(json.dumps(seen | {"on": on}))
    closed = f" Failed {dead} runs whose process was gone." if dead else ""
    return dg.SkipReason(f"{len(plan.generations)} generations and {len(study.spec.judges)} judges.{closed}")


@plain_failures()
def open_waves() -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.schedule:
        return _off("schedule")
    today, planned = make_plan(study), make_plan(study, opening="due")
    # A wave's gaps can be filled only while it is the current one.
    waves = (part for part in today.parts if part.generation and today.generations[part.generation].wave)
    unfinished = "missing" in map(today.state, waves) or "incomplete" in map(today.state, today.parts)
    if planned.generations.keys() == today.generations.keys() and not unfinished:
        return dg.SkipReason("No wave is due, and no call is left to try again.")
    return first_run("due", study)


@plain_failures()
def refresh_stale(context: dg.SensorEvaluationContext) -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.refresh:
        return _off("refresh")
    if first := under_way(context.instance):
        # If it is the schedule's, and someone terminates it, this sensor must not start it again.
        context.update_cursor(first.tags.get(EDIT, context.cursor))
        return dg.SkipReason("A refresh is under way.")
    plan = make_plan(study, opening="first")
    if plan.up_to_date:
        if context.cursor:
            context.update_cursor("")
        if errors := plan.errors:
            return dg.SkipReason(
                f"The study is incomplete: {sum(errors.values()):,} rows have status `error`, the first in "
                f"{next(iter(errors))}. Fix the cause, then launch `refresh` to try only those again."
            )
        if due := [name for name in make_plan(study, opening="due").generations if name not in plan.generations]:
            return dg.SkipReason(
                f"The current waves are up to date, but new ones are due: {', '.join(due)}. "
                "The schedule opens them, and so does a launch of `refresh`."
            )
        return dg.SkipReason("Nothing is stale or missing.")
    # One refresh for each edit. Were it one for each tick, one that fails would be paid for again and again.
    edit = edit_of(study)
    if context.cursor == edit:
        return dg.SkipReason(
            "The study is not up to date, and the refresh for this edit did not finish. Its runs give the reason. "
            "Fix the cause, then launch `refresh`."
        )
    context.update_cursor(edit)
    return first_run("first", study)


@plain_failures()
def watch_models(context: dg.SensorEvaluationContext) -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.watch_models:
        return _off("watch_models")
    # It keeps its own time, so that a tick which did not read the listings does not put off the next reading.
    seen = json.loads(context.cursor or "{}")
    if time.time() - seen.get("at", 0) < LISTINGS_EVERY_S and not _is_preview(context):
        return dg.SkipReason(seen["said"])
    known, listed = seen.get("listed", {}), listings.read_listings(study)
    ending = listings.retirements(study, listed)
    with open_log(study, create=False) as log:
        notices = [*ending, *listings.served_changes(study, log), *listings.new_models(study, listed, known)]
    lines = [notice.message for notice in notices]
    lines += [f"The listing of {endpoint} could not be read: {why}" for endpoint, why in listed.problems.items()]
    for line in lines:
        context.log.warning(line)
    found = "\n".join(lines) or "No new model, retirement date or change of served model."
    said = f"As of {datetime.now(UTC):%Y-%m-%d %H:%M} UTC: {found}"
    if not _is_preview(context):
        told = _tell(study, [News("retirement", each.message, each.message) for each in ending], seen.get("told", []))
        known |= {endpoint: sorted(models) for endpoint, models in listed.models.items()}
        context.update_cursor(json.dumps({"listed": known, "told": told, "at": time.time(), "said": said}))
    return dg.SkipReason(said)


@plain_failures()
def notify(context: dg.SensorEvaluationContext) -> Tick:
    study = load_study(study_folder())
    if not study.spec.automation.webhook_env:
        return dg.SkipReason("Off. Set automation.webhook_env in study.yaml to turn it on.")
    before = json.loads(context.cursor or "[]")
    news = [*regressions(study), *rises(study), *_failed_runs(context.instance)]
    if _is_preview(context):
        texts = {each.id: each.text for each in news if each.id not in before}
        return dg.SkipReason("\n".join([f"A real tick would send {len(texts)} messages.", *texts.values()]))
    told = _tell(study, news, before)
    context.update_cursor(json.dumps(told))
    return dg.SkipReason(f"Sent {len(set(told) - set(before))} messages.")


def _is_preview(context: dg.SensorEvaluationContext) -> bool:
    """The daemon tells a sensor when it was started and when it last ticked. The UI's preview tells it neither."""
    return context.last_sensor_start_time is None and context.last_tick_completion_time is None


def _tell(study: Study, news: Iterable[News], told: list[str]) -> list[str]:
    """Gives the ids to remember. A failed post fails the tick, which leaves the cursor as it was."""
    current = {each.id: each for each in news}
    for each in current.values():
        if each.id not in told:
            post(study, each)
    # A run is forgotten once it is too old to be found again.
    return sorted({*current, *(each for each in told if not each.startswith("run "))})


def _failed_runs(instance: dg.DagsterInstance) -> Iterator[News]:
    """The runs of one backfill, refresh or `mh run` share an id, so that a judge that is down is told of once."""
    recent = dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE], updated_after=datetime.now(UTC) - FAILURES_TOLD_FOR)
    for run in instance.get_runs(recent):
        shared = (REFRESH, "dagster/backfill", *([PROCESS] if "mh/launched_by" in run.tags else []))
        batch = next((run.tags[tag] for tag in shared if tag in run.tags), run.run_id)
        assets = sorted(key.to_user_string() for key in run.asset_selection or ())
        what = ", ".join(assets[:3]) if run.job_name not in JOBS and assets else run.job_name
        where = f" on {key}" if (key := run.tags.get("dagster/partition")) else ""
        text = f"A run of `{what}` failed{where}. Run {run.run_id[:8]} in the Dagster UI gives the reason."
        yield News("failed_run", f"run {batch}", text)


def _off(key: str) -> dg.SkipReason:
    return dg.SkipReason(f"Off. Set automation.{key}: true in study.yaml to turn it on.")


def definitions() -> dg.Definitions:
    try:
        off = KEYS.keys() - turned_on(load_study(study_folder()).spec.automation)
    except MhError:
        # `sync_study` shows the error, and starts the others once the study can be read.
        off = set(KEYS)
    sensors = (
        (sync_study, (), 15, "Keeps the partitions and these switches in step with study.yaml. Fails dead runs."),
        (
            refresh_stale,
            [FIRST_JOB],
            30,
            "Starts a refresh of what is stale or missing, after an edit, new logs or labels.",
        ),
        (continue_refresh, JOBS, 5, "Launches each partition of a refresh once its inputs are built."),
        (watch_models, (), 60, "Reports new models, retirement dates and changed served models, every 6 hours."),
        (notify, (), 30, "Tells the webhook of regressions, clear rises and failed runs."),
    )
    schedule = dg.ScheduleDefinition(
        name=SCHEDULE,
        description="Starts a refresh if a wave is due, or if a call has failed.",
        job=JOBS[FIRST_JOB],
        cron_schedule=CRON,
        execution_timezone="UTC",
        execution_fn=lambda context: open_waves(),
        default_status=dg.DefaultScheduleStatus["STOPPED" if SCHEDULE in off else "RUNNING"],
    )
    return dg.Definitions(
        jobs=[refresh],
        schedules=[schedule],
        sensors=[
            dg.sensor(
                jobs=[JOBS[name] for name in jobs] or None,
                minimum_interval_seconds=int(os.environ.get("MH_SENSOR_SECONDS") or seconds),
                description=description,
                default_status=dg.DefaultSensorStatus["STOPPED" if tick.__name__ in off else "RUNNING"],
            )(tick)
            for tick, jobs, seconds, description in sensors
        ],
    )
