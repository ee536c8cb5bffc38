"""Every analysis, in an order in which they can run."""

from . import failures, monitoring, simulator
from .data import Analysis
from .results import steps as result_steps
from .trust import steps as trust_steps

ANALYSES: tuple[Analysis, ...] = (
    *trust_steps.ANALYSES,
    *result_steps.ANALYSES,
    *simulator.ANALYSES,
    *failures.ANALYSES,
    *monitoring.ANALYSES,
)
