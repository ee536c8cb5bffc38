"""A Celery worker for one study."""

import gc
import os
import socket
from collections.abc import Callable
from importlib import import_module
from typing import Any

from dagster._grpc.types import ExecuteRunArgs
from dagster._serdes import unpack_value
from dagster_celery.tasks import create_execute_job_task

from ...plan import make_plan
from ...stages.preflight import check_run
from ...storage import quality
from ...study.model import Study
from ..instance import open_instance
from .settings import Cluster
from .watch import mark_running


def work(study: Study, cluster: Cluster, slots: int, say: Callable[[str], None]) -> int:
    """Takes runs until it is stopped, and gives its exit status."""
    plan = make_plan(study, opening="due")
    check_run(plan, plan.unfinished(), offline=False)
    # It keeps no connection open, so each child can use it.
    instance = open_instance(study.folder)
    launcher: Any = instance.run_launcher
    app = launcher.celery
    app.conf.update(
        # A run that waited behind a busy worker could not go to a free one, and would be lost with it.
        worker_disable_prefetch=True,
        # A process for each run, so that the study's own Python files are read afresh and memory is given back.
        worker_max_tasks_per_child=1,
        worker_proc_alive_timeout=60,
        worker_redirect_stdouts=False,
    )
    name = f"mh-{os.getpid()}@{socket.gethostname()}"

    def execute(task: Any, execute_job_args_packed: dict[str, Any]) -> object:
        run_id = unpack_value(execute_job_args_packed, ExecuteRunArgs).run_id
        with mark_running(instance, cluster, run_id):
            say(f"{name} took run {run_id[:8]}.")
            return task.run(execute_job_args_packed)

    create: Any = create_execute_job_task
    create(app, __call__=execute)
    _import_before_forking(study)
    # Celery puts the working directory on the import path, and a study's own files must not shadow a library.
    os.chdir(study.folder.dagster_home)
    worker = app.Worker(
        hostname=name,
        queues=[cluster.queue],
        concurrency=slots,
        pool_cls="prefork",
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    )
    say(f"{name} is ready to build {study.folder.root}. SIGTERM stops it once its runs have ended.")
    worker.start()
    return int(worker.exitcode or 0)


def _import_before_forking(study: Study) -> None:
    """Otherwise each partition would pay ten seconds for these."""
    from ..definitions import defs

    defs.get_repository_def().get_all_jobs()
    quality.warm_up()
    for api in {"openai", "anthropic"} & {endpoint.api for endpoint in study.spec.endpoints.values()}:
        import_module(f"mh_pipeline.llm.providers.{api}")
    # A collection in a child would copy every page that it shares with this process.
    gc.freeze()
