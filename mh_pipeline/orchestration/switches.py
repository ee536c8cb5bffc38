"""Keeps the switches under Automation in the UI in step with the keys under `automation` in study.yaml."""

import time
from collections.abc import Collection

import dagster as dg
from dagster._core.scheduler.instigation import (
    InstigatorState,
    InstigatorStatus,
    InstigatorType,
    ScheduleInstigatorData,
    SensorInstigatorData,
)

from ..study.automation import Automation

SCHEDULE, CRON = "open_waves", "15 0 * * *"
KEYS = {SCHEDULE: "schedule", "refresh_stale": "refresh", "watch_models": "watch_models", "notify": "webhook_env"}


def turned_on(automation: Automation) -> list[str]:
    return [name for name, key in KEYS.items() if getattr(automation, key)]


def set_switches(context: dg.SensorEvaluationContext, on: Collection[str], were_on: Collection[str]) -> None:
    """What someone stopped in the UI stays stopped, until its key is turned off and on again."""
    instance = context.instance
    states = instance.all_instigator_state()
    for own in (state for state in states if state.name == context.sensor_name):
        known = {state.name: state for state in states if state.repository_selector == own.repository_selector}
        for name in KEYS:
            state = known.get(name)
            if name not in on:
                if state and state.is_running:
                    instance.update_instigator_state(state.with_status(InstigatorStatus.STOPPED))
            elif state is None:
                if _runs_by_default(context, name):
                    continue  # The daemon is about to add it.
                kind = InstigatorType.SCHEDULE if name == SCHEDULE else InstigatorType.SENSOR
                origin = own.origin.repository_origin.get_instigator_origin(name)
                instance.add_instigator_state(InstigatorState(origin, kind, InstigatorStatus.RUNNING, _started(name)))
            elif state.status == InstigatorStatus.DECLARED_IN_CODE:
                instance.update_instigator_state(state.with_status(InstigatorStatus.RUNNING))
            elif not state.is_running and name not in were_on:
                # A sensor keeps its cursor. The schedule starts from now, so that it makes up for no earlier day.
                data = _started(name) if name == SCHEDULE else state.instigator_data or _started(name)
                instance.update_instigator_state(state.with_status(InstigatorStatus.RUNNING).with_data(data))


def _runs_by_default(context: dg.SensorEvaluationContext, name: str) -> bool:
    code = context.repository_def
    assert code is not None
    declared = code.get_schedule_def(name) if name == SCHEDULE else code.get_sensor_def(name)
    return declared.default_status.name == "RUNNING"


def _started(name: str) -> ScheduleInstigatorData | SensorInstigatorData:
    if name == SCHEDULE:
        return ScheduleInstigatorData(CRON, time.time())
    return SensorInstigatorData(last_sensor_start_timestamp=time.time())
