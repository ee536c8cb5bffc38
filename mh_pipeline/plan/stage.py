"""What a stage declares. Each module in assets/ holds one, and none of them imports Dagster."""

import pkgutil
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import product
from typing import TYPE_CHECKING, Literal

from ..tables.declare import Table
from .parts import Part

if TYPE_CHECKING:
    from ..stages.walk import Work
    from .state import Plan

# The job that ends with the warehouse and the report. It runs after all the others.
PUBLISH = "publish"


class Stage(ABC):
    tables: tuple[Table, ...]  # the first gives the stage its name
    partitions: tuple[()] | tuple[Literal["generation"]] | tuple[Literal["generation"], Literal["judge"]] = ()
    upstream: tuple[str, ...] = ()
    job: str  # stages that share a job must have the same partitions
    reads_call_log = False  # if so, it comes after every stage that makes calls

    @property
    def name(self) -> str:
        return self.tables[0].name

    @property
    def makes_calls(self) -> bool:
        return type(self).endpoints is not Stage.endpoints

    def parts(self, plan: "Plan") -> list[Part]:
        keys = {"generation": list(plan.generations), "judge": list(plan.study.spec.judges)}
        return [Part(self.name, *each) for each in product(*(keys[name] for name in self.partitions))]

    def inputs(self, plan: "Plan", part: Part) -> list[Part]:
        """The parts of the upstream stages that this part reads. By default, all that share its partition."""
        return [
            each
            for name in self.upstream
            for each in plan.parts_of[name]
            if all(ours == theirs for ours, theirs in zip(part.partition, each.partition, strict=False))
        ]

    def endpoints(self, plan: "Plan", part: Part) -> set[str]:
        """Those that the work may call. Their keys are checked first, and their limits set its concurrency."""
        return set()

    @abstractmethod
    def fingerprint(self, plan: "Plan", part: Part) -> object:
        """All that shapes the part's rows, besides its inputs and mh's code. The part is stale when this changes."""

    @abstractmethod
    async def run(self, work: "Work") -> None:
        """Emits a part's rows. It is run to make the calls, again to write the file, and by `mh plan` to count."""


@cache
def stages() -> dict[str, Stage]:
    """By name, each after those that it needs."""
    package = import_module("mh_pipeline.assets")
    modules = [
        import_module(f"{package.__name__}.{m.name}") for m in pkgutil.iter_modules(package.__path__) if not m.ispkg
    ]
    found: dict[str, Stage] = {module.STAGE.name: module.STAGE for module in modules}
    ordered: dict[str, Stage] = {}

    def place(stage: Stage) -> None:
        for name in stage.upstream:
            place(found[name])
        ordered[stage.name] = stage

    for stage in sorted(found.values(), key=lambda each: (each.job == PUBLISH, each.reads_call_log, each.name)):
        place(stage)
    return ordered


@cache
def tables() -> dict[str, Table]:
    """What the stages write, and the warehouse loads."""
    return {table.name: table for stage in stages().values() for table in stage.tables}


def files(part: Part) -> list[Part]:
    """The part, and what its stage writes with it."""
    return [replace(part, table=table.name) for table in stages()[part.table].tables]
