"""The asset graph and its jobs. A job cannot hold two partition definitions, so there are several."""

from functools import cache
from importlib import import_module
from typing import Any

import dagster as dg

from ..plan import PUBLISH
from ..plan.stage import stages
from .resources import open_study
from .steps import job_tables


def _job(name: str) -> Any:
    tables = ", ".join(job_tables(name))
    if name == PUBLISH:
        selection = dg.AssetSelection.groups("collect", "dbt", "analyse", "publish")
        description = f"Builds {tables}, then dbt's models, the tables of results, the warehouse and the report."
    else:
        partitions = " and ".join(stages()[job_tables(name)[0]].partitions)
        selection = dg.AssetSelection.groups(name)
        description = f"Builds {tables}{f' for one {partitions}' if partitions else ''}."
    return dg.define_asset_job(name, selection, description=description)


JOBS = {name: _job(name) for name in dict.fromkeys(stage.job for stage in stages().values())}


@cache
def pipeline() -> dg.Definitions:
    """The same graph for the UI, the CLI and the tests."""
    return dg.Definitions(
        # By name, since the folder joins the package only at run time.
        assets=import_module("mh_pipeline.assets.definitions").ASSETS,
        jobs=list(JOBS.values()),
        resources={"study": open_study},
        # A process per step would import Dagster, dbt and Great Expectations again for each.
        executor=dg.in_process_executor,
    )
