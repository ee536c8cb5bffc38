"""A stage's tables as assets."""

import dagster as dg

from mh_pipeline.orchestration.partitions import partition_of, partitions_of
from mh_pipeline.orchestration.resources import OPENS, Incomplete, OpenStudy, plain_failures
from mh_pipeline.plan import PUBLISH, Part, Plan, Stage
from mh_pipeline.plan.stage import stages
from mh_pipeline.stages.context import RunContext
from mh_pipeline.storage import parquet
from mh_pipeline.storage.parquet import Stamp

from .tables import Results, check_spec, materialized, quality_failures, table_spec

COMPLETE = "No row has the status `error`, and no provider gave cause for a warning."


def needs_of(stage: Stage) -> list[str]:
    callers = [name for name, each in stages().items() if stage.reads_call_log and each.makes_calls]
    return [*stage.upstream, *callers]


def stage_asset(stage: Stage) -> dg.AssetsDefinition:
    partitions, group = partitions_of(stage), "collect" if stage.job == PUBLISH else stage.job

    # No backfill policy: any policy names a run's partition as a range, which leaves its checks without one.
    @dg.multi_asset(
        name=f"build_{stage.name}",
        specs=[table_spec(table, group, needs_of(stage), partitions) for table in stage.tables],
        check_specs=[
            *(check_spec(table.name, partitions) for table in stage.tables),
            *([check_spec(stage.name, partitions, "complete", COMPLETE)] if stage.makes_calls else []),
        ],
    )
    def build(context: dg.AssetExecutionContext, study: dg.ResourceParam[OpenStudy]) -> Results:
        part = Part(stage.name, *partition_of(context.partition_key if partitions else None))
        with plain_failures():
            if opening := context.run.tags.get(OPENS):
                study.start_refresh(context.instance, context.run.run_id, "due" if opening == "due" else "first")
            if study.context.plan.parts_of[stage.name]:
                stamps = yield from quality_failures(lambda: study.build(part))
            else:
                # Such as the votes of a study with no jury.
                stamps = {table.name: Stamp("", "", "empty", 0, 0, {}, []) for table in stage.tables}
            stamp = stamps[stage.name]
            why = why_incomplete(study.context, part) if stamp.errors else None
            # Where the report follows in this run, it is still written, and fails the run in its turn.
            fails = why and dg.AssetKey("report") not in context.job_def.asset_layer.selected_asset_keys
            for name, each in stamps.items():
                total = _total_rows(study.context.plan, stage, name) if partitions else None
                yield from materialized(name, each, total, only_checks=bool(fails))
            if stage.makes_calls:
                notes = [why, *(f"{text} ({count} rows)" for text, count in stamp.warnings.items())]
                yield dg.AssetCheckResult(
                    passed=not any(notes),
                    asset_key=stage.name,
                    check_name="complete",
                    severity=dg.AssetCheckSeverity.ERROR if why else dg.AssetCheckSeverity.WARN,
                    description=" ".join(filter(None, notes)) or None,
                    metadata={"errors": stamp.errors, "warnings": sum(stamp.warnings.values())},
                )
            if fails:
                raise Incomplete(why)

    return build


def why_incomplete(context: RunContext, part: Part) -> str:
    plan = context.plan
    first = next(row for row in parquet.read(part.path(plan.study.folder)) if row["status"] == "error")
    reason = first.get("detail") or first.get("rationale")
    said = f"{part}: {plan.errors[part]:,} rows have status `error`. The first says: {reason}"
    return " ".join([said, *context.problems])


def _total_rows(plan: Plan, stage: Stage, table: str) -> int:
    stamps = (plan.stamp(Part(table, *part.partition)) for part in plan.parts_of[stage.name])
    return sum(stamp.rows for stamp in stamps if stamp)
