"""The analyses, agreement among them, then the warehouse and the report."""

import dagster as dg

from mh_pipeline.analysis.catalog import ANALYSES
from mh_pipeline.analysis.data import Analysis
from mh_pipeline.orchestration.resources import Incomplete, OpenStudy, plain_failures
from mh_pipeline.plan.stage import tables
from mh_pipeline.report import write_report
from mh_pipeline.warehouse.publish import RESULTS

from .dbt import LOADED, MODELS
from .stage import why_incomplete
from .tables import Results, check_spec, log_also_built, materialized, quality_failures, table_spec, tags_of


def analysis_asset(analysis: Analysis) -> dg.AssetsDefinition:
    # Every analysis reads the file that dbt's step leaves.
    needs = list(dict.fromkeys(["ratings", *analysis.needs]))

    @dg.multi_asset(
        name=f"analyse_{analysis.name}",
        specs=[table_spec(table, "analyse", needs) for table in analysis.tables],
        check_specs=[check_spec(table.name) for table in analysis.tables],
    )
    def analyse(context: dg.AssetExecutionContext, study: dg.ResourceParam[OpenStudy]) -> Results:
        with plain_failures():
            stamps = yield from quality_failures(lambda: study.publisher.analyse(analysis))
        log_also_built(context, study.publisher)
        for name, stamp in stamps.items():
            yield from materialized(name, stamp)

    return analyse


# Those that nothing else reads: the rest reach the warehouse through them.
READ = {"vignettes", "prompts", *LOADED}.union(*(each.needs for each in MODELS), *(each.needs for each in ANALYSES))
LEAVES = [name for name in (*tables(), *(model.name for model in MODELS), *RESULTS) if name not in READ]


@dg.asset(deps=LEAVES, group_name="publish", kinds={"duckdb"})
def warehouse(context: dg.AssetExecutionContext, study: dg.ResourceParam[OpenStudy]) -> dg.MaterializeResult[None]:
    """build/study.duckdb: every table of the study in one file, which replaces the old one whole."""
    with plain_failures():
        count = study.publisher.assemble()
    log_also_built(context, study.publisher)
    return dg.MaterializeResult(metadata={"tables": count})


@dg.asset(
    deps=["warehouse", "agreement", "scores"],
    group_name="publish",
    tags=tags_of("report"),
    check_specs=[check_spec("report", None, "complete", "Every model was asked, and no row is an error.")],
)
def report(context: dg.AssetExecutionContext, study: dg.ResourceParam[OpenStudy]) -> Results:
    """build/report.html: the findings, charts, coverage and failing responses, in one self-contained page."""
    with plain_failures():
        inputs = study.publisher.require_warehouse()
        log_also_built(context, study.publisher)
        plan = study.context.plan
        path = write_report(plan.study)
        plan.published(inputs)
        gaps = [f"models.{alias} has no wave yet." for alias in plan.unasked]
        gaps += [why_incomplete(study.context, part) for part in list(plan.errors)[:1]]
        why = " ".join(["The report was written, but it is incomplete.", *gaps]) if gaps else None
        errors = {"errors": sum(plan.errors.values()), "partitions_with_errors": len(plan.errors)}
        metadata = {"path": dg.MetadataValue.path(path), "bytes": dg.MetadataValue.int(path.stat().st_size)}
        check = dg.AssetCheckResult(passed=not why, description=why, metadata=errors)
        yield dg.MaterializeResult(metadata=metadata, check_results=[check])
        if why:
            raise Incomplete(why)
