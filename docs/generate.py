"""Writes the two reference pages from the code: `uv run python docs/generate.py`. A test holds them current."""

from collections.abc import Iterator
from pathlib import Path

import click
import yaml

from mh_pipeline.cli.root import main
from mh_pipeline.paths import bundled
from mh_pipeline.plan import stage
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
        yield f"### {name}\n\n{model['description'].strip()} [SQL](../dbt_project/models/{name}.sql)"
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
    return {Path(__file__).with_name(f"{page.__name__}.md"): "\n\n".join(page()) + "\n" for page in (commands, tables)}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
