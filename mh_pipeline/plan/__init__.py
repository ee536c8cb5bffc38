"""What a study should hold, and how much of it is built. Dagster cannot see a YAML edit, so the plan decides."""

from .parts import Part
from .stage import PUBLISH, Stage
from .state import Plan, make_plan

__all__ = ["PUBLISH", "Part", "Plan", "Stage", "make_plan"]
