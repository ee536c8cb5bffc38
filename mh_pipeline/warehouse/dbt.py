"""Runs the dbt project in process. Parsing it takes seconds, so the result is cached by the project's hash."""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import paths
from ..errors import MhError
from ..hashing import digest
from ..storage.atomic import write_bytes

PROJECT = paths.bundled("dbt_project")
# dbt names the database after the file, and the cached manifest holds that name.
DATABASE = "study.duckdb"
CACHE_FORMAT = 2


@dataclass(frozen=True)
class DbtModel:
    name: str
    description: str
    needs: list[str]
    columns: dict[str, str]  # descriptions, by name
    tests: dict[str, str]  # likewise


def models() -> list[DbtModel]:
    """The project's models, each after those that it needs. It does not import dbt once it is cached."""
    return [DbtModel(**model) for model in json.loads(_parsed("models.json"))]


def build(database: Path) -> tuple[dict[str, int], dict[str, str]]:
    """Builds every model in the file. Gives each test's count of failing rows, and the SQL that ran, by name."""
    from dbt.contracts.graph.manifest import Manifest

    manifest: Any = Manifest.from_msgpack(_parsed("manifest.msgpack"))
    manifest.build_flat_graph()
    outcome = _invoke(["build"], database, manifest)
    results = list(outcome.result or ())
    broken = [str(each.message) for each in results if each.status == "error"]
    if outcome.exception or broken:
        raise MhError(
            f"dbt could not build the warehouse ({outcome.exception or broken[0]}). "
            "Check that the disk has room, and run again."
        )
    failures = {each.node.name: each.failures for each in results if each.status in ("pass", "fail")}
    return failures, {each.node.name: (each.node.compiled_code or "").strip() for each in results}


def _parsed(name: str) -> bytes:
    """Each cached file starts with its own hash, since damaged SQL might still run. The cache may be read-only."""
    place = paths.cache() / "dbt" / _project_hash()
    with suppress(OSError):
        whole = (place / name).read_bytes()
        if hashlib.sha256(whole[32:]).digest() == whole[:32]:
            return whole[32:]
    with suppress(OSError):
        for each, data in _parse().items():
            write_bytes(place / each, hashlib.sha256(data).digest() + data)
    return _parse()[name]


@cache
def _parse() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        outcome = _invoke(["parse"], Path(scratch) / DATABASE, None)
        if not outcome.success:
            raise MhError(f"dbt could not read {PROJECT}: {outcome.exception}")
        manifest = (Path(scratch) / "target" / "partial_parse.msgpack").read_bytes()
    summary = json.dumps([vars(model) for model in _summarise(outcome.result)])
    return {"manifest.msgpack": manifest, "models.json": summary.encode()}


def _summarise(manifest: Any) -> list[DbtModel]:
    order = TopologicalSorter({name: node.depends_on.nodes for name, node in manifest.nodes.items()}).static_order()
    nodes = [manifest.nodes[name] for name in order if name in manifest.nodes]
    tests = [node for node in nodes if node.resource_type == "test"]
    return [
        DbtModel(
            node.name,
            node.description.strip(),
            [name.rsplit(".", 1)[1] for name in node.depends_on.nodes],
            {name: column.description for name, column in node.columns.items()},
            {
                test.name: test.description.strip()
                for test in tests
                if test.config.meta.get("asset") == node.name or getattr(test, "attached_node", "") == node.unique_id
            },
        )
        for node in nodes
        if node.resource_type == "model"
    ]


def _invoke(command: list[str], database: Path, manifest: Any) -> Any:
    os.environ.update(MH_WAREHOUSE=str(database), DO_NOT_TRACK="1")
    from dbt.cli.main import dbtRunner

    scratch = database.parent
    return dbtRunner(manifest=manifest).invoke(
        [
            *command,
            *("--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT)),
            *("--target-path", str(scratch / "target"), "--log-path", str(scratch / "logs")),
            *("--log-level", "none", "--log-level-file", "none", "--no-write-json"),
            *("--no-send-anonymous-usage-stats", "--no-version-check"),
        ]
    )


@cache
def _project_hash() -> str:
    files = sorted(path for path in PROJECT.rglob("*") if path.suffix in (".sql", ".yml"))
    texts = [[path.name, path.read_text(encoding="utf-8")] for path in files]
    return digest([CACHE_FORMAT, str(PROJECT), version("dbt-core"), version("dbt-duckdb"), texts])[:16]
