"""`mh run`. Dagster is imported only once there is something to build."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..llm.log import open_log
from ..plan import PUBLISH, Part, Plan, make_plan
from ..plan.generations import Opening
from ..plan.stage import stages
from ..plan.waves import add_missing_wordings, check_label, due_waves, record_waves
from ..stages.build import fetch
from ..stages.context import Progress, RunContext, no_progress, open_context
from ..stages.preflight import check_judges, check_run
from ..stages.products import note_products
from ..stages.redo import plan_redo
from ..storage.labels import drop_erased
from ..study.model import Study
from ..study.privacy.markers import refuse_during_erasure
from .upkeep import build_lock, sweep

Say = Callable[[str], None]
# Has other machines make the calls and build the parts, and gives the parts that were built.
Elsewhere = Callable[[RunContext], list[Part]]


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    built: list[Part] = field(default_factory=list)
    calls_made: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        return not self.plan.errors and not self.plan.unasked


def run_study(
    study: Study,
    say: Say,
    *,
    offline: bool = False,
    wave: str | None = None,
    keep_wave: bool = False,
    redo_suspect: bool = False,
    progress: Progress = no_progress,
    elsewhere: Elsewhere | None = None,
) -> Outcome:
    opening: Opening = "none" if offline else "first" if keep_wave else "due"
    keep_erased_out(study)
    note_products(study, offline=offline, say=say)
    plan = make_plan(study, opening=opening, wave=wave)
    if wave is not None:
        _check_wave(plan, check_label(wave), offline, say)
    if redo_suspect:
        _redo_suspect(plan, say, elsewhere is not None)
    if not plan.unfinished() and plan.up_to_date:
        return Outcome(plan)
    check_before_spending(plan, plan.unfinished(), say, offline=offline or elsewhere is not None)
    with open_context(study, offline=offline, progress=progress) as context:
        if offline:
            add_missing_wordings(study, context.log)
        else:
            open_waves(context, opening, wave)
        if not elsewhere:
            fetch_ahead(context)
        with build_lock(study.folder, say):
            context.replan()
            sweep(context.plan)
            if not elsewhere:
                from .materialize import materialize

                built = materialize(context, say)
        if elsewhere:
            built = elsewhere(context)
        return Outcome(context.plan, built, context.calls_made, context.problems)


def keep_erased_out(study: Study) -> None:
    refuse_during_erasure(study.folder, study.files)
    drop_erased(study.folder)


def check_before_spending(plan: Plan, parts: Sequence[Part], say: Say, *, offline: bool = False) -> None:
    """`mh run`, a refresh and a run from the UI all come through here, so a new check belongs here."""
    check_run(plan, parts, offline=offline, say=say)
    if any(part.table == "responses" for part in parts):
        from ..gate.sizes import sizes_needed

        for line in sizes_needed(plan.study, only_short=True):
            say(f"Warning: {line}")
    if not offline:
        check_judges(plan, parts, say)


def open_waves(
    context: RunContext, opening: Opening, wave: str | None = None, asked: Collection[str] | None = None
) -> None:
    record_waves(context.study, context.log, due_waves(context.study, context.log.waves(), opening, wave), asked)
    context.replan()


def fetch_ahead(context: RunContext) -> None:
    """The stages that come with the report draw on built tables, so their own steps make their calls."""
    fetch(context, [part for part in context.plan.unfinished() if stages()[part.table].job != PUBLISH])


def _redo_suspect(plan: Plan, say: Say, elsewhere: bool) -> None:
    with open_log(plan.study) as log:
        redo = plan_redo(plan, log)
        for line in redo.lines:
            say(line)
        # A run that cannot start must not set any reply aside.
        check_run(plan, plan.unfinished(), offline=elsewhere)
        redo.consent(log)


def _check_wave(plan: Plan, label: str, offline: bool, say: Say) -> None:
    named = [generation for generation in plan.generations.values() if generation.wave == label]
    if not any(model.resample for model in plan.study.spec.models.values()):
        say(f"Warning: --wave {label} changes nothing, since no model has `resample` in study.yaml.")
    elif not named and offline:
        raise InputError(f"--wave {label}: a new wave needs new calls. Leave out --offline.")
    for generation in named:
        if generation.closed:
            say(f"Warning: {generation.name} is an earlier wave. It is kept as it is, and never asked again.")
