"""What `Study` asks for. It runs in a process of its own, and calls the functions that the commands call."""

import pickle
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..errors import MhError
from .common import study_at
from .root import tune_process

Rows = list[dict[str, Any]]


def check(folder: Path) -> None:
    study_at(folder)


def plan(folder: Path, **options: Any) -> Rows:
    from .plan import planned

    return planned(study_at(folder), **options)


def run(folder: Path, **options: Any) -> Rows:
    from .run import run
    from .stopping import prompt_stop

    with prompt_stop():
        outcome = run(study_at(folder), **options)
    if not outcome.complete:
        raise MhError("\n".join(["The run is incomplete. Run it again to resume.", *outcome.problems]))
    found = []
    for part in outcome.plan.parts:
        stamp = outcome.plan.stamp(part)
        names = {"asset": part.table, "generation": part.generation, "judge": part.judge}
        found.append(names | {"built": part in outcome.built, "rows": stamp.rows if stamp else 0})
    return found


def gate(folder: Path) -> tuple[Rows, str]:
    from ..gate.releases import run_gate
    from ..gate.results import overall
    from .gate import warn_of_unchecked

    results = run_gate(study_at(folder))
    warn_of_unchecked(results)
    return list(map(asdict, results)), overall(results)


def audit(folder: Path, size: int | None) -> tuple[Rows, Rows]:
    from .audit import advance

    progress = advance(study_at(folder), size)
    return [key._asdict() for key in progress.awaiting], list(map(asdict, progress.results))


def import_labels(folder: Path, **options: Any) -> Rows:
    from .labels import import_files

    (done,) = import_files(study_at(folder), **options)
    return [{name: getattr(done, name) for name in ("added", "changed", "unchanged", "blank")}]


def stale_warning(folder: Path) -> str | None:
    from .query import stale_warning

    return stale_warning(folder)


def main(exchange: Path) -> None:
    """The file holds what is asked, and then the result or the error."""
    tune_process()
    name, folder, options = pickle.loads(exchange.read_bytes())
    exchange.unlink()
    function: Callable[..., object] = globals()[name]
    try:
        result = function(folder, **options)
    except (MhError, OSError) as error:
        result = error
    exchange.write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
