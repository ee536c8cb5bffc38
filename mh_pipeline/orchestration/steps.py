"""Which Dagster runs bring a study up to date. `mh run`, the sensors and the cluster all ask here."""

from collections.abc import Collection
from dataclasses import dataclass

from ..plan import PUBLISH, Part, Plan
from ..plan.stage import stages


@dataclass(frozen=True)
class Step:
    """One job on one partition."""

    job: str
    partition: tuple[str, ...] = ()

    def __str__(self) -> str:
        return str(Part(job_tables(self.job)[0], *self.partition)) if self.partition else self.job


def job_tables(job: str) -> list[str]:
    return [name for name, stage in stages().items() if stage.job == job]


def unfinished_steps(plan: Plan) -> dict[Step, list[Part]]:
    """Each stands after those that it needs."""
    found: dict[Step, list[Part]] = {}
    for part in plan.unfinished():
        found.setdefault(Step(stages()[part.table].job, part.partition), []).append(part)
    found[Step(PUBLISH)] = found.pop(Step(PUBLISH), [])
    return found


def ready_steps(plan: Plan, ended: Collection[Step], running: Collection[Step] = ()) -> dict[Step, list[Part]]:
    """The steps that can start now, with the parts that each must build. A step that has ended is not tried again.

    Rows that are errors hold nothing up, so that one failing judge does not keep the others out of the report.
    """
    ready, awaited = {}, set[Part]()
    for step, parts in unfinished_steps(plan).items():
        inputs = awaited if step.job == PUBLISH else {each for part in parts for each in plan.upstream(part)}
        # A part whose inputs were built again, and came out the same, is fresh by now.
        stale = [part for part in parts if plan.state(part) != "fresh"]
        if step in running or inputs & awaited:
            awaited.update(parts)
        elif step in ended:
            awaited.update(part for part in parts if not plan.current(part))
        elif stale or (step.job == PUBLISH and not running and not plan.up_to_date):
            ready[step] = stale
            awaited.update(parts)
    return ready
