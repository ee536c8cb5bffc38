"""The options that name the columns of a file of ratings."""

from collections.abc import Callable
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])

_OPTIONS = (
    ("item", "COLUMN", True, "The column that names the item. Repeat it where several do together."),
    ("model", "COLUMN", False, "The column that names the model."),
    ("rater", "COLUMN", False, "The column that names the rater."),
    ("criterion", "COLUMN", False, "The column that names the criterion."),
    ("value", "[CRITERION=]COLUMN", True, "The column of the ratings. Repeat it where each criterion has its own."),
)


def column_options(command: Command) -> Command:
    """The command gets them as `item_column` and so on, which `ColumnNames.of_options` takes."""
    for name, metavar, multiple, text in reversed(_OPTIONS):
        command = click.option(f"--{name}-column", metavar=metavar, multiple=multiple, help=text)(command)
    return command
