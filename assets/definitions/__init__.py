"""The pipeline as Dagster assets: the stages, then dbt's models, the analyses, the warehouse and the report."""

from mh_pipeline.analysis.catalog import ANALYSES
from mh_pipeline.plan.stage import stages

from .dbt import dbt_build
from .publish import analysis_asset, report, warehouse
from .stage import stage_asset

ASSETS = [*map(stage_asset, stages().values()), dbt_build, *map(analysis_asset, ANALYSES), warehouse, report]
