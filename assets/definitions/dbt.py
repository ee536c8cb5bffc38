"""dbt's models as assets, and its tests as their checks."""

import dagster as dg

from mh_pipeline.orchestration.resources import OpenStudy, plain_failures
from mh_pipeline.plan.stage import stages, tables
from mh_pipeline.warehouse import dbt
from mh_pipeline.warehouse.publish import Transformed

from .stage import needs_of
from .tables import Results, log_also_built, tags_of

MODELS = dbt.models()
# The step loads every stage's files into the database. The other stages are upstream of these.
LOADED = [name for name in stages() if all(name not in needs_of(stage) for stage in stages().values())]
DESCRIBED = {column.name: column.description for table in reversed(tables().values()) for column in table.columns}


@dg.multi_asset(
    specs=[
        dg.AssetSpec(
            model.name,
            deps=list(dict.fromkeys([*model.needs, *(LOADED if model.name == "ratings" else ())])),
            description=model.description,
            group_name="dbt",
            kinds={"dbt", "duckdb"},
            tags=tags_of(model.name),
        )
        for model in MODELS
    ],
    check_specs=[
        dg.AssetCheckSpec(test, asset=model.name, description=description)
        for model in MODELS
        for test, description in model.tests.items()
    ],
)
def dbt_build(context: dg.AssetExecutionContext, study: dg.ResourceParam[OpenStudy]) -> Results:
    with plain_failures():
        built = study.publisher.transform()
        log_also_built(context, study.publisher)
        for model in MODELS:
            if built.rows:
                yield _materialized(model, built)
            for test in filter(built.failures.__contains__, model.tests):
                metadata = {"failing_rows": built.failures[test]}
                yield dg.AssetCheckResult(
                    passed=not built.failures[test], asset_key=model.name, check_name=test, metadata=metadata
                )
        built.require_passed()


def _materialized(model: dbt.DbtModel, built: Transformed) -> dg.MaterializeResult[None]:
    columns = [
        dg.TableColumn(name, kind.lower(), model.columns.get(name) or DESCRIBED.get(name))
        for name, kind in built.columns[model.name].items()
    ]
    metadata = {
        "dagster/row_count": dg.MetadataValue.int(built.rows[model.name]),
        "dagster/column_schema": dg.MetadataValue.table_schema(dg.TableSchema(columns)),
        "sql": dg.MetadataValue.md(f"```sql\n{built.sql[model.name]}\n```"),
    }
    return dg.MaterializeResult(asset_key=model.name, metadata=metadata)
