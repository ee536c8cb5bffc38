"""The rows of `label_gaps` that matter. A run's summary reads them too, so this stays light."""

import duckdb

from ..study.model import Study

# What a screen kept from the judges is in no figure, and needs no label.
GAPS = """
select response, label_gaps.* from label_gaps
join scored_responses using (suite, item, generation, sample, session, turn)
where not list_contains($screened::text[], suite) or (suite, item, generation, sample, rubric) in (
    select (suite, item, generation, sample, rubric) from judge_verdicts
)
"""


def label_gaps(study: Study, connection: duckdb.DuckDBPyConnection, **equal: str) -> duckdb.DuckDBPyRelation:
    """With each response's id, where the named columns have these values."""
    screened = [suite.name for suite in study.suites.values() if suite.spec.screen]
    sql = f"from ({GAPS}) where {' and '.join(f'{name} = ${name}' for name in equal) or 'true'}"
    return connection.sql(sql, params={"screened": screened, **equal})
