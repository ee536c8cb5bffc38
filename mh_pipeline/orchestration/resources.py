"""The study, as assets see it."""

import atexit
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

import dagster as dg

from ..errors import MhError
from ..paths import Folder
from ..plan import Part, make_plan
from ..plan.generations import Opening
from ..stages.build import build, fetch
from ..stages.context import RunContext, open_context
from ..stages.products import note_products
from ..storage.parquet import Stamp
from ..study.load import load_study
from ..warehouse.publish import Publisher
from .cluster.settings import find_cluster
from .liveness import process_tag
from .partitions import sync_partitions
from .run import check_before_spending, fetch_ahead, keep_erased_out, open_waves
from .upkeep import build_lock, sweep

# A run with this tag starts a refresh. Its value says which waves to open.
OPENS = "mh/opens"
# Every run of a refresh has the id of its first run in this tag.
REFRESH = "mh/refresh"


class Incomplete(MhError):
    """The files were written, but some of their rows are errors."""


def study_folder() -> Path:
    return Path(os.environ.get("MH_STUDY", ".")).resolve()


class OpenStudy:
    """One run's study, call log and warehouse. `mh run` hands in its own context, checked and with its calls made."""

    def __init__(self, given: RunContext | None = None, warn: Callable[[str], None] = lambda _: None) -> None:
        self._given, self._warn = given, warn
        self._checked = False
        self._stack = ExitStack()

    @cached_property
    def context(self) -> RunContext:
        """Opened by the first asset, so that a broken study.yaml fails that step with its message."""
        if self._given:
            return self._given
        keep_erased_out(study := load_study(study_folder()))
        context = self._stack.enter_context(open_context(study))
        context.plan = make_plan(context.study, opening="first")
        return context

    def start_refresh(self, instance: dg.DagsterInstance, run_id: str, opening: Opening) -> None:
        """Does for the whole study what `mh run` does before it builds. Only a run's first step needs it."""
        if self._checked:
            return
        note_products(self.context.study, offline=False, say=self._warn)
        context, plan = self.context, make_plan(self.context.study, opening=opening)
        check_before_spending(plan, plan.unfinished(), self._warn)
        open_waves(context, opening)
        sync_partitions(instance, context.study)
        # On a cluster, each partition's worker makes its calls.
        if not find_cluster(context.study.folder):
            fetch_ahead(context)
        with build_lock(context.study.folder, self._warn):
            context.replan()
            sweep(context.plan)
        instance.add_run_tags(run_id, {REFRESH: run_id})
        self._checked = True

    def build(self, part: Part) -> dict[str, Stamp]:
        context = self.context
        if not self._given and (not self._checked or context.plan.endpoints([part])):
            context.plan.require_inputs(part)
            if context.plan.endpoints([part]) & context.study.products.keys():
                note_products(context.study, offline=False, say=self._warn)
                context.plan = make_plan(context.study, opening="first")
            check_before_spending(context.plan, [part], self._warn)
            open_waves(context, "first", asked=part.partition if part.table == "responses" else ())
            fetch(context, [part])
            # The calls may have taken hours.
            keep_erased_out(context.study)
            self._checked = True
        return build(context, part)

    @cached_property
    def publisher(self) -> Publisher:
        if not self._given:
            # The warehouse, the report and their receipt must all come from one run.
            self._stack.enter_context(build_lock(self.context.study.folder, self._warn))
        return self._stack.enter_context(closing(Publisher(self.context, self.build)))

    def close(self) -> None:
        self._stack.close()


@dg.resource(description="The study named by MH_STUDY, read afresh for each run.")
def open_study(context: dg.InitResourceContext) -> Iterator[OpenStudy]:
    assert context.instance and context.run and context.log
    # Until the process ends, since the run's last event comes after this resource is closed.
    held = ExitStack()
    atexit.register(held.close)
    context.instance.add_run_tags(context.run.run_id, held.enter_context(process_tag(Folder(study_folder()))))
    with closing(OpenStudy(warn=context.log.warning)) as study:
        yield study


@contextmanager
def plain_failures() -> Iterator[None]:
    """Puts a message for users at the top of the step's failure in the UI."""
    try:
        yield
    except MhError as error:
        raise dg.Failure(str(error), allow_retries=False) from error
