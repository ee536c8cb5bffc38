"""One archive from which others can read a study, and with its calls and labels rebuild it."""

import hashlib
import json
import os
import platform
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import yaml

from ..errors import InputError, MhError
from ..llm.keys import secret
from ..llm.log import open_log
from ..llm.log.copy import copy_to_file
from ..paths import Folder
from ..plan import Plan, make_plan
from ..plan.parts import Part
from ..storage import labels as label_store
from ..storage.atomic import replacing, write_text
from ..study.files import decode
from ..study.load import load_study
from ..study.model import Study
from ..warehouse.connect import open_warehouse
from .unpack import FORMAT, MANIFEST

PACKAGES = (
    "mh-pipeline",
    "dagster",
    "dbt-core",
    "duckdb",
    "numpy",
    "pandas",
    "scikit-learn",
    "scipy",
    "openai",
    "anthropic",
)
# These show single labels, or people's comments.
WITH_LABELS = ("human_ratings", "orphan_labels", "label_gaps", "failure_comments")
# These repeat other tables.
LEFT_OUT = ("build_info", "scored_responses")
SECRET_NAME = re.compile(r"auth|key|token|secret|password|cookie|signature", re.IGNORECASE)
SECRET_IN_URL = re.compile(r"://[^/@$]+@|[?&][\w-]*(key|token|secret|sig|code)\w*=(?!\$\{)", re.IGNORECASE)


def export_study(study: Study, target: Path, *, calls: bool, labels: bool) -> int:
    """Gives the number of files in the archive."""
    if withheld := [each for suite in study.suites.values() for each in suite.withheld]:
        raise InputError(
            f"{withheld[0].place}: this is a conversation of someone who was erased ({len(withheld):,} in all), and an "
            "archive holds the study's source files. Delete those rows, run `mh run`, and export again."
        )
    label_store.drop_erased(study.folder)
    plan = make_plan(study)
    if not plan.up_to_date:
        raise MhError("The results are not those of the study as it stands. Run `mh run` first.")
    _refuse_written_secrets(study)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Folder(Path(scratch).resolve())
        _copy_configuration(study, copy)
        _write_reference(plan, copy.root / "reference")
        _write_results(study, copy.root / "results", labels)
        if calls:
            with open_log(study, create=False) as log:
                copy_to_file(log, copy.call_log)
        if labels and label_store.store_path(study.folder).exists():
            with label_store.locked(study.folder):
                _copy(label_store.store_path(study.folder), label_store.store_path(copy))
        files = {
            path.relative_to(copy.root).as_posix(): path for path in sorted(copy.root.rglob("*")) if path.is_file()
        }
        manifest = {
            "version": FORMAT,
            "study": study.name,
            "exported": datetime.now(UTC).isoformat(timespec="seconds"),
            "calls": calls,
            "labels": labels,
            "packages": {"python": platform.python_version(), **{name: version(name) for name in PACKAGES}},
            "files": {name: _checked_hash(study, name, path) for name, path in files.items()},
        }
        with replacing(target) as private, zipfile.ZipFile(private, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False))
            for name, path in files.items():
                archive.write(path, name)
    return len(files)


def _refuse_written_secrets(study: Study) -> None:
    for name, endpoint in study.spec.endpoints.items():
        bodies = {
            key: body for key in ("request", "session_request") if isinstance(body := getattr(endpoint, key), dict)
        }
        written = [
            f"headers.{key}" for key, value in endpoint.headers.items() if SECRET_NAME.search(key) and "${" not in value
        ]
        addresses = ("base_url", "url", "session_url", "version_url")
        written += [key for key in addresses if SECRET_IN_URL.search(getattr(endpoint, key) or "")]
        written += [
            f"{place}.{key}"
            for place, body in bodies.items()
            for key, value in body.items()
            if SECRET_NAME.search(key) and isinstance(value, str) and "{{" not in value
        ]
        if written:
            raise InputError(
                f"study.yaml: endpoints.{name}.{written[0]} seems to hold a secret, and an archive holds none. "
                "Put it in an environment variable, and name that in `key_env`, or as ${NAME} in a header."
            )


def _checked_hash(study: Study, name: str, path: Path) -> str:
    variables = [variable for endpoint in study.spec.endpoints.values() for variable in endpoint.variables]
    keys = {variable: key.encode() for variable in variables if len(key := secret(variable)) >= 8}
    digest, tail = hashlib.sha256(), b""
    with path.open("rb") as file:
        while chunk := file.read(1 << 22):
            digest.update(chunk)
            for variable, value in keys.items():
                if value in tail + chunk:
                    raise InputError(f"{name} holds the value of {variable}, and an archive holds no key. Remove it.")
            tail = chunk[-4096:]
    return digest.hexdigest()


def _copy_configuration(study: Study, copy: Folder) -> None:
    """Files from outside the study's folder move into it, and the copy of study.yaml names them there."""
    root = study.folder.root
    functions = (place for each in study.spec.endpoints.values() for place in (each.function, each.version_function))
    bots = [place.rpartition(":")[0] for place in functions if place]
    # Without the modules that it imports, the function would count as changed.
    folders = {root, *((root / bot).parent for bot in bots if bot.endswith(".py"))}
    imported = (path for product in study.products.values() for path in product.files)
    bots += [str(path) for path in imported if folders.intersection(path.parents) and "site-packages" not in path.parts]
    sources = [Path(os.path.normpath(root / name)) for name in (*study.files, *bots)]
    sources = [path for path in (*sources, *sorted(root.glob("sql/*.sql"))) if path.is_file()]
    # A pattern may go by the folders below its start, so those are kept.
    named = (each for x in study.spec.suites.values() for each in (x.transcripts, x.ratings and x.ratings.file) if each)
    starts = {_start(root, name)[0] for each in named for name in ([each] if isinstance(each, str) else each)}
    outside = {
        path: next((each for each in reversed(path.parents) if each in starts), path.parent)
        for path in sources
        if not path.is_relative_to(root)
    }
    homes = {folder: Path("imported", str(number)) for number, folder in enumerate(sorted(set(outside.values())), 1)}
    places = {
        path: homes[outside[path]] / path.relative_to(outside[path]) if path in outside else path.relative_to(root)
        for path in sources
    }
    homes |= {each: homes[top] / each.relative_to(top) for each in starts for top in homes if top in each.parents}
    for source, place in places.items():
        _copy(source, copy.root / place)
    text, _ = decode(study.folder.study_file, study.folder.study_file.read_bytes())
    for start, end, new in sorted(_edits(text, root, {**homes, **places}), reverse=True):
        text = text[:start] + new + text[end:]
    write_text(copy.study_file, text)
    if strays := [name for name in load_study(copy.root).files if name.startswith("..")]:
        raise MhError(f"{Path(strays[0]).name} could not be packed. Move it into the study's folder, and export again.")


def _start(root: Path, written: str) -> tuple[Path, Path]:
    """A path up to its first wildcard, and the rest."""
    parts = Path(written).parts
    fixed = next((at for at, part in enumerate(parts) if re.search(r"[*?\[]", part)), len(parts))
    start = Path.home().joinpath(*parts[1:fixed]) if written.startswith("~/") else root.joinpath(*parts[:fixed])
    return Path(os.path.normpath(start)), Path(*parts[fixed:])


def _edits(text: str, root: Path, places: dict[Path, Path]) -> Iterator[tuple[int, int, str]]:
    """Changing single values keeps the file's comments."""
    key = ""
    for event in yaml.parse(text.replace("\xa0", " "), yaml.SafeLoader):
        if not (isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark):
            continue
        file, colon, function = (
            event.value.rpartition(":") if key in ("function", "version_function") else (event.value, "", "")
        )
        place = places.get(Path(os.path.normpath(root / file))) if "/" in file else None
        start, rest = _start(root, file)
        if not place and "/" in file and start in places:
            place = places[start] / rest
        anchor = f"&{event.anchor} " if event.anchor else ""
        if key == "call_log_env":
            yield event.start_mark.index, event.end_mark.index, "null"
        elif place and Path(file) != place:
            new = json.dumps(f"{place.as_posix()}{colon}{function}", ensure_ascii=False)
            yield event.start_mark.index, event.end_mark.index, anchor + new
        key = event.value


def _write_reference(plan: Plan, folder: Path) -> None:
    """What was built in, so that a reader needs no copy of this version of mh."""
    study = plan.study
    for number, rubric in enumerate(study.rubrics.values(), 1):
        fields = rubric.model_dump(mode="json", exclude_defaults=True)
        write_text(
            folder / "rubrics" / _file(number, rubric.name, ".yaml"),
            yaml.safe_dump(fields, sort_keys=False, allow_unicode=True),
        )
    for number, name in enumerate(study.spec.judges, 1):
        for suffix, text in plan.panel.rater(name).definition().items():
            write_text(folder / "judges" / _file(number, name, suffix), text)
    _copy(Part("prompts").path(study.folder), folder / "prompts.parquet")


def _write_results(study: Study, folder: Path, labels: bool) -> None:
    folder.mkdir()
    with open_warehouse(study.folder) as warehouse:
        for (name,) in warehouse.execute("select table_name from duckdb_tables() order by all").fetchall():
            if name not in LEFT_OUT and (labels or name not in WITH_LABELS):
                warehouse.table(name).write_parquet(str(folder / f"{name}.parquet"), compression="zstd")
        unlabelled = not warehouse.execute("select 1 from human_ratings limit 1").fetchall()
    if labels or unlabelled:
        _copy(study.folder.report, folder / "report.html")


def _file(number: int, name: str, suffix: str) -> str:
    return f"{number}-{re.sub(r'[^A-Za-z0-9-]+', '_', name)[:60]}{suffix}"


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
