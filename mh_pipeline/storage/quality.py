"""Great Expectations checks one table before its file replaces the old one. The checks come from its declaration."""

import logging
import os
from dataclasses import dataclass
from functools import cache
from typing import Any

import pyarrow as pa

from ..tables.declare import Table

# Studies hold sensitive text. This is read when the library is imported.
os.environ["GX_ANALYTICS_ENABLED"] = "false"

VALUE_RULE = "a rating has a value exactly when its status is ok"


@dataclass(frozen=True)
class Outcome:
    checked: tuple[str, ...]
    failed: tuple[str, ...]


def check(table: Table, data: pa.Table) -> Outcome:
    """Types and missing values are Arrow's to check. An empty table has nothing to check."""
    if not data.num_rows:
        return Outcome((), ())
    import great_expectations as gx

    rules = _expectations(table)
    frame = data.select([c.name for c in table.columns if c.name in _columns(table)]).to_pandas()
    if VALUE_RULE in rules:
        frame["value_given"] = data["value"].is_valid().to_numpy()
        frame["status_ok"] = frame["status"] == "ok"
    expectations = [
        getattr(gx.expectations, rule.pop("type"))(**rule, meta={"says": says}) for says, rule in rules.items()
    ]
    batch = _batches().get_batch({"dataframe": frame})
    suite = gx.ExpectationSuite(table.name, expectations=expectations)
    results = batch.validate(suite, result_format="BOOLEAN_ONLY").results
    failed = tuple(result.expectation_config.meta["says"] for result in results if not result.success)
    return Outcome(tuple(rules), failed)


def _expectations(table: Table) -> dict[str, dict[str, Any]]:
    """By what each says, in words."""
    unique = {"type": "ExpectCompoundColumnsToBeUnique", "column_list": list(table.key)}
    if len(table.key) == 1:
        unique = {"type": "ExpectColumnValuesToBeUnique", "column": table.key[0]}
    rules: dict[str, dict[str, Any]] = {f"one row per {', '.join(table.key)}": unique}
    for column in table.columns:
        if column.values:
            rules[f"{column.name} is one of {', '.join(column.values)}"] = {
                "type": "ExpectColumnValuesToBeInSet",
                "column": column.name,
                "value_set": list(column.values),
            }
        # Each expectation costs about 10 ms, so counters that can only count up go unchecked.
        elif column.type == "float" and (column.minimum is not None or column.maximum is not None):
            rules[f"{column.name} is within its range"] = {
                "type": "ExpectColumnValuesToBeBetween",
                "column": column.name,
                "min_value": column.minimum,
                "max_value": column.maximum,
            }
    if {"value", "status", "rater"} <= set(table.names):
        rules[VALUE_RULE] = {
            "type": "ExpectColumnPairValuesToBeEqual",
            "column_A": "value_given",
            "column_B": "status_ok",
        }
    if {"low", "high"} <= set(table.names):
        rules["no interval ends below its start"] = {
            "type": "ExpectColumnPairValuesAToBeGreaterThanB",
            "column_A": "high",
            "column_B": "low",
            "or_equal": True,
            "ignore_row_if": "either_value_is_missing",
        }
    return rules


def _columns(table: Table) -> set[str]:
    """Free text stays out of pandas."""
    return {*table.key, "status", *(c.name for c in table.columns if c.values or c.type == "float")}


def warm_up() -> None:
    """For a process that forks, so that its children share the library."""
    _batches()


@cache
def _batches() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    # It reports its temporary folder, which is printed once dbt has set up logging.
    logging.getLogger("great_expectations.data_context.types.base").setLevel(logging.WARNING)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    source = context.data_sources.add_pandas("mh")
    return source.add_dataframe_asset("table").add_batch_definition_whole_dataframe("whole")
