"""Sends each stale partition to the workers once its inputs are built, and then the job that publishes."""

import time
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import dagster as dg
from dagster._core.definitions.reconstruct import ReconstructableRepository

from ...errors import MhError
from ...plan import PUBLISH, Part
from ...stages.context import RunContext
from ..instance import open_instance
from ..liveness import WORKER_TASK
from ..materialize import QUIET
from ..partitions import partition_key, sync_partitions
from ..steps import Step, ready_steps, unfinished_steps
from .settings import Cluster
from .watch import ATTEMPTS, cancelled, close_lost_runs, on_workers

BACKFILL = {"mh/launched_by": "mh cluster backfill"}
POLL_S = 1.0
NOTICE_AFTER_S = 15
SHOWN = 8


def backfill(context: RunContext, cluster: Cluster, wait_s: float, say: Callable[[str], None]) -> list[Part]:
    """Gives the parts that were built."""
    before = _answered(context)
    with open_instance(context.study.folder) as instance:
        sync_partitions(instance, context.study)
        work = Backfill(context, instance, cluster, say)
        try:
            work.finish(wait_s)
        except Exception:
            # Dagster and Celery have many ways to say that a server went away. These two say it plainly.
            cluster.environment()
            cluster.queued()
            raise
        finally:
            work.cancel()
    context.calls_made = _answered(context) - before
    return work.built


class Backfill:
    def __init__(
        self, context: RunContext, instance: dg.DagsterInstance, cluster: Cluster, say: Callable[[str], None]
    ) -> None:
        self.context, self.instance, self.cluster, self.say = context, instance, cluster, say
        self.code = ReconstructableRepository.for_module("mh_pipeline.orchestration.definitions", "defs")
        self.advance = context.progress("runs on workers", len(unfinished_steps(context.plan)))
        self.running: dict[str, Step] = {}
        self.ended: set[Step] = set()
        self.parts: dict[Step, list[Part]] = {}
        self.attempts: Counter[Step] = Counter()
        self.built: list[Part] = []
        self.failures: list[str] = []

    def finish(self, wait_s: float) -> None:
        unseen: dict[str, float] = {}
        self._launch_ready()
        worked_at, told = time.monotonic(), False
        while self.running:
            time.sleep(POLL_S)
            unseen = close_lost_runs(self.instance, self.cluster, unseen)
            runs = self.instance.get_runs(dg.RunsFilter(run_ids=list(self.running)))
            if deleted := self.running.keys() - {run.run_id for run in runs}:
                raise MhError(f"Run {min(deleted)[:8]} was deleted from Dagster's history. Run the command again.")
            if ended := [run for run in runs if run.is_finished]:
                self.context.replan()
                for run in ended:
                    self._settle(self.running.pop(run.run_id), run)
                self._launch_ready()
            if ended or on_workers(self.cluster):
                worked_at, told = time.monotonic(), False
            elif (idle := time.monotonic() - worked_at) > wait_s:
                raise MhError(f"No worker took a run in {wait_s:g} s. Start one with `mh cluster worker`, then retry.")
            elif idle > NOTICE_AFTER_S and not told:
                self.say("Waiting for a worker. `mh cluster worker` starts one.")
                told = True
        if self.failures:
            lines = [f"The warehouse and the report are not up to date. Runs that failed: {len(self.failures)}."]
            lines += [f"- {failure}" for failure in self.failures[:SHOWN]]
            raise MhError("\n".join([*lines, "Fix the cause and run the command again: no logged call is repeated."]))

    def cancel(self) -> None:
        """Runs that nobody waits for must stop spending. A server that is down must not hide why we are here."""
        with suppress(Exception):
            for run in filter(None, map(self.instance.get_run_by_id, self.running)):
                if run.status == dg.DagsterRunStatus.STARTED:
                    self.instance.report_run_canceling(run)
                elif not run.is_finished:
                    self.instance.report_run_canceled(run)
                if WORKER_TASK in run.tags:
                    self.instance.run_launcher.terminate(run.run_id)

    def _launch_ready(self) -> None:
        ready = ready_steps(self.context.plan, self.ended, set(self.running.values()))
        self.parts |= ready
        for step in ready:
            self._launch(step)

    def _launch(self, step: Step) -> None:
        code = self.code.get_reconstructable_job(step.job)
        job = code.get_definition()
        key = partition_key(step)
        tags = job.partitions_def.get_tags_for_partition_key(key) if job.partitions_def and key else {}
        run = self.instance.create_run_for_job(
            job, run_config=QUIET, tags={**tags, **BACKFILL}, job_code_origin=code.get_python_origin()
        )
        self.attempts[step] += 1
        self.running[run.run_id] = step
        # Straight to the launcher, which reads no workspace. Dagster's own queue would need the daemon.
        no_workspace: Any = None
        with warnings.catch_warnings():
            # The launcher declares its one task anew for each run.
            warnings.filterwarnings("ignore", "Task name 'execute_job' is already registered")
            self.instance.launch_run(run.run_id, no_workspace)

    def _settle(self, step: Step, run: dg.DagsterRun) -> None:
        plan, (why, lasting) = self.context.plan, self._cause(run)
        written = plan.up_to_date if step.job == PUBLISH else all(map(plan.current, self.parts[step]))
        if run.is_success or (lasting and written):
            self.built += self.parts[step]
            # Such as a spent budget or a rejected key, which only the worker saw.
            self.context.problems += [why] if lasting and len(self.context.problems) < SHOWN else []
        elif cancelled(self.instance, run):
            self.failures.append(f"{step}: it was cancelled.")
        elif lasting or self.attempts[step] == ATTEMPTS:
            self.failures.append(f"{step}: {why}")
        else:
            self.say(f"{step}: {why} Running it again.")
            return self._launch(step)
        self.ended.add(step)
        self.advance()

    def _events(self, run: dg.DagsterRun, kind: dg.DagsterEventType) -> list[dg.DagsterEvent]:
        return [entry.get_dagster_event() for entry in self.instance.all_logs(run.run_id, of_type=kind)]

    def _cause(self, run: dg.DagsterRun) -> tuple[str, bool]:
        """Why it failed, and whether that is one of mh's own messages, which another attempt would only repeat."""
        for event in self._events(run, dg.DagsterEventType.STEP_FAILURE):
            failure = event.step_failure_data
            if failure.user_failure_data:
                return str(failure.user_failure_data.description), True
            if error := failure.error:
                return f"{(error.cause or error).message.strip()} (run {run.run_id[:8]} in the Dagster UI)", False
        return " ".join(str(event.message) for event in self._events(run, dg.DagsterEventType.RUN_FAILURE)), False


def _answered(context: RunContext) -> int:
    return int(context.log.db.run("select count(*) from calls where status <> 'lost'")[0][0])
