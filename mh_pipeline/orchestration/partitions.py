"""The asset graph is fixed, and the study only fills these partitions, so a typo cannot take the UI down."""

import dagster as dg

from ..plan import Plan, Stage, make_plan
from ..study.model import Study
from .steps import Step

DIMENSIONS = {name: dg.DynamicPartitionsDefinition(name=name) for name in ("generation", "judge")}
Partitions = dg.PartitionsDefinition[str] | None


def partitions_of(stage: Stage) -> Partitions:
    if len(stage.partitions) > 1:
        return dg.MultiPartitionsDefinition(DIMENSIONS)
    return DIMENSIONS["generation"] if stage.partitions else None


def sync_partitions(instance: dg.DagsterInstance, study: Study) -> Plan:
    """Gives the plan that they now match, in which a resampled model has its first wave even before it is opened.

    Dropping a key keeps its run history, and keeps a backfill of everything from asking for it.
    """
    # Read before the plan, so that a wave which another process opens meanwhile is not dropped.
    known = {name: instance.get_dynamic_partitions(name) for name in DIMENSIONS}
    plan = make_plan(study, opening="first")
    for name, wanted in (("generation", list(plan.generations)), ("judge", list(study.spec.judges))):
        if new := [key for key in wanted if key not in known[name]]:
            instance.add_dynamic_partitions(name, new)
        for key in set(known[name]) - set(wanted):
            instance.delete_dynamic_partition(name, key)
    return plan


def partition_key(step: Step) -> str | None:
    if len(step.partition) > 1:
        return dg.MultiPartitionKey(dict(zip(DIMENSIONS, step.partition, strict=True)))
    return step.partition[0] if step.partition else None


def partition_of(key: str | None) -> tuple[str, ...]:
    """The dimensions stand in alphabetical order, and no name holds a bar."""
    return tuple(key.split("|")) if key else ()
