"""Writes the reference pages from the code: `uv run python docs/generate.py`. A test holds them current."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args, get_origin

import click
import yaml
from pydantic.fields import FieldInfo

from mh_pipeline.cli.root import main
from mh_pipeline.paths import bundled
from mh_pipeline.plan import stage
from mh_pipeline.study.base import Spec
from mh_pipeline.study.rubric import Rubric
from mh_pipeline.study.spec import StudySpec
from mh_pipeline.tables.declare import Column, Table
from mh_pipeline.warehouse.publish import RESULTS

NOTICE = "<!-- Written by docs/generate.py. -->"


def commands() -> Iterator[str]:
    yield f"# Commands\n{NOTICE}"
    yield "Progress goes to stderr, and results to stdout."
    # Click keeps the help option that it first makes, so these settings must be those of a real command.
    yield from _help(click.Context(main, info_name="mh", terminal_width=110, **main.context_settings))


def _help(context: click.Context) -> Iterator[str]:
    yield f"## {context.command_path}\n\n```text\n{context.get_help()}\n```"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield from _help(click.Context(command, parent=context, info_name=name))


def keys() -> Iterator[str]:
    yield f"# Keys of a study and a rubric\n{NOTICE}"
    yield (
        "[Set up a study](study.md) and [Write a rubric](rubrics.md) have whole examples. `NAME` stands for a name "
        "that you choose. One value may stand for a list of one, and paths start at the study's folder."
    )
    yield "## study.yaml"
    yield from _keys(StudySpec, "", {})
    yield "## A rubric"
    yield from _keys(Rubric, "", {})


def _keys(spec: type[Spec], path: str, seen: dict[type[Spec], str]) -> Iterator[str]:
    """A spec's table, and then those of the specs in it. One that is used in several places is shown once."""
    meanings, rows, inner = _meanings(spec), [], []
    for name, field in spec.model_fields.items():
        meaning, parts = meanings[name], list(_parts(field.annotation))
        choices = [f"`{value}`" for part in parts if get_origin(part) is Literal for value in get_args(part)]
        if choices and get_origin(field.annotation) is not dict:
            meaning += f" It takes {', '.join(choices[:-1])} or {choices[-1]}."
        for part in parts:
            if isinstance(part, type) and issubclass(part, Spec):
                if part not in seen:
                    seen[part] = f"{path}.{name}".lstrip(".") + (
                        ".NAME" if get_origin(field.annotation) is dict else ""
                    )
                    inner.append(part)
                meaning += f" See [its keys](#{seen[part].replace('.', '').lower()})."
        rows.append(f"| `{name}` | {_default(field)} | {meaning} |")
    yield "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])
    for part in inner:
        yield f"### {seen[part]}"
        if part.__doc__:
            yield inspect.cleandoc(part.__doc__)
        yield from _keys(part, seen[part], seen)


def _parts(annotation: object) -> Iterator[object]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _meanings(spec: type[Spec]) -> dict[str, str]:
    """The docstring under each field. Pydantic can read these too, but would do so at every start of mh."""
    return {
        field.target.id: " ".join(text.value.value.split())
        for each in reversed(spec.__mro__[: spec.__mro__.index(Spec)])
        for field, text in pairwise(ast.parse(inspect.getsource(each)).body[0].body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, "", ()):
        return ""
    return f"`{field.default if isinstance(field.default, str) else json.dumps(field.default)}`"


def tables() -> Iterator[str]:
    yield f"# Tables\n{NOTICE}"
    yield (
        "All are in `build/study.duckdb`. A response's key is `suite, item, generation, sample, session, turn`. "
        "Intervals are 95%, and an undefined figure is null with its reason in `note`. Key columns are in bold."
    )
    declared = [*stage.tables().values(), *RESULTS.values()]
    uses = [column for table in declared for column in table.columns]
    common = [column for column in dict.fromkeys(uses) if uses.count(column) > 5]
    yield "## Columns of many tables"
    yield _columns(common)
    yield "## What was asked, answered and rated"
    yield from (_table(table, common) for table in stage.tables().values())
    yield "## Built by dbt"
    for model in yaml.safe_load((bundled("dbt_project") / "models" / "models.yml").read_text())["models"]:
        name = model["name"]
        yield f"### {name}\n\n{model['description'].strip()} Its SQL is `dbt_project/models/{name}.sql`."
    yield "## Results"
    yield from (_table(table, common) for table in RESULTS.values())


def _table(table: Table, common: list[Column]) -> str:
    names = ", ".join(f"**{name}**" if name in table.key else name for name in table.names)
    own = [column for column in table.columns if column not in common]
    return "\n\n".join(filter(None, (f"### {table.name}", table.description, f"Columns: {names}.", _columns(own))))


def _columns(columns: list[Column]) -> str:
    rows = [
        f"| `{column.name}` | {column.type} | {column.description}"
        + (f" One of {', '.join(f'`{value}`' for value in column.values)}. |" if column.values else " |")
        for column in columns
    ]
    return "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows]) if rows else ""


def pages() -> dict[Path, str]:
    return {
        Path(__file__).with_name(f"{page.__name__}.md"): "\n\n".join(page()) + "\n" for page in (commands, keys, tables)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
