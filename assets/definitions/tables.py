"""What the assets that write a declared table share: their specs, checks and results."""

import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

import dagster as dg

from mh_pipeline.orchestration.partitions import Partitions
from mh_pipeline.storage.parquet import CheckFailed, Stamp
from mh_pipeline.tables.declare import Table
from mh_pipeline.warehouse.publish import Publisher

T = TypeVar("T")
Results = Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]

QUALITY = "Great Expectations checks the key, the allowed values and the ranges before the file is replaced."
# The UI's filter `tag:main` shows these alone.
MAIN = {
    *("vignettes", "prompts", "responses", "judge_verdicts", "jury_votes", "human_ratings"),
    *("ratings", "agreement", "scores", "report"),
}


def tags_of(asset: str) -> dict[str, str]:
    return {"main": ""} if asset in MAIN else {}


def table_spec(table: Table, group: str, needs: Sequence[str], partitions: Partitions = None) -> dg.AssetSpec:
    columns = [dg.TableColumn(column.name, column.type, column.description) for column in table.columns]
    return dg.AssetSpec(
        table.name,
        deps=needs,
        description=table.description,
        group_name=group,
        kinds={"parquet"},
        tags=tags_of(table.name),
        partitions_def=partitions,
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
    )


def check_spec(
    asset: str, partitions: Partitions = None, name: str = "quality", description: str = QUALITY
) -> dg.AssetCheckSpec:
    with warnings.catch_warnings():
        # Partitioned checks are a preview in the Dagster versions that we pin, and users can do nothing about it.
        warnings.simplefilter("ignore", dg.PreviewWarning)
        return dg.AssetCheckSpec(name, asset=asset, description=description, partitions_def=partitions)


def quality_failures(write: Callable[[], T]) -> Generator[dg.AssetCheckResult, None, T]:
    """A file that fails Great Expectations is never put in place, and fails its step."""
    try:
        return write()
    except CheckFailed as error:
        yield dg.AssetCheckResult(passed=False, asset_key=error.table, check_name="quality", description=str(error))
        raise


def materialized(name: str, stamp: Stamp, total_rows: int | None = None, *, only_checks: bool = False) -> Results:
    """`total_rows` is that of all partitions, for a table that has them."""
    rows = {"dagster/row_count": stamp.rows}
    if total_rows is not None:
        rows = {"dagster/row_count": total_rows, "dagster/partition_row_count": stamp.rows}
    if not only_checks:
        yield dg.MaterializeResult(asset_key=name, metadata=rows, data_version=dg.DataVersion(stamp.content[:16]))
    checked = dg.MetadataValue.md("\n".join(f"- {line}" for line in stamp.checked) or "The table is empty.")
    yield dg.AssetCheckResult(passed=True, asset_key=name, check_name="quality", metadata={"held": checked})


def log_also_built(context: dg.AssetExecutionContext, publisher: Publisher) -> None:
    """Records the assets that a step had to build for itself, because the run's selection left them out."""
    while publisher.also_built:
        context.log_event(dg.AssetMaterialization(publisher.also_built.pop(0), "Built for a later asset."))
