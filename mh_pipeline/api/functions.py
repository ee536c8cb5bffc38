"""Figures from ratings, and from a finished study."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ..errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Values = str | float | Sequence[str | float]


def agree(
    ratings: "pd.DataFrame | str | PathLike[str] | list[str | PathLike[str]]",
    *,
    reference: str | Iterable[str] | None = None,
    level: Literal["response", "model"] = "response",
    scale: Values | Mapping[str, Values] | None = None,
    unsafe: Values | Mapping[str, Values] | None = None,
    raters: Iterable[str] | None = None,
    show: Literal["agreement", "confusion", "cards", "rankings", "reversals", "errors"] = "agreement",
    item_column: str | Iterable[str] | None = None,
    model_column: str | None = None,
    rater_column: str | None = None,
    criterion_column: str | None = None,
    value_column: str | Iterable[str] | None = None,
) -> "pd.DataFrame":
    """What `mh agree` prints, for a DataFrame or a file with a row for each rating or a column for each rater.

    `scale` is as on the command line ("1-5"), or the list of its values from lowest to highest. It and `unsafe` may
    be dicts by criterion. What was inferred, the scales above all, is in the result's `attrs["notes"]`.
    A list of paths is read together, and may be a file for each rater.
    Raises `InputError` for ratings that cannot be read.
    """
    import pandas as pd

    from ..analysis.agree import run
    from ..analysis.agree.blocks import Choices
    from ..study.rating_files.columns import ColumnNames
    from ..tables.declare import PANDAS_TYPES

    given: Any = ratings
    paths = given if isinstance(given, list) and given else [given]
    if not isinstance(ratings, pd.DataFrame) and not all(isinstance(each, str | PathLike) for each in paths):
        raise InputError(f"The ratings are a {type(ratings).__name__}. Give a pandas DataFrame, or a file's path.")
    notes: list[str] = []
    choices = Choices({name: ",".join(values) for name, values in _by_criterion(scale).items()}, _by_criterion(unsafe))
    source = ratings if isinstance(ratings, pd.DataFrame) else [Path(each).expanduser() for each in paths]
    names = ColumnNames(_texts(item_column), model_column, rater_column, criterion_column, _texts(value_column))
    table, rows = run.agree(source, notes.append, choices, _texts(reference), _texts(raters), level, show, names)
    found = pd.DataFrame(rows, columns=table.names).astype(
        {each.name: PANDAS_TYPES[each.type] for each in table.columns}
    )
    found.attrs["notes"] = notes
    return found


def query(sql: str, *params: object, study: str | PathLike[str] = ".") -> "pd.DataFrame":
    """The result of SQL on a study's warehouse, with `params` for each `?`. It is read-only, and never blocks a run.

    Raises `MhError` if the study has not been run, and `InputError` if the SQL is wrong.
    """
    import duckdb

    from ..paths import Folder
    from ..warehouse.connect import open_warehouse

    with open_warehouse(Folder(Path(study).expanduser().resolve())) as warehouse:
        try:
            return warehouse.execute(sql, params).df()
        except duckdb.Error as error:
            raise InputError(f'{error}\nquery("show tables") lists the tables, which are read-only.') from None


def _texts(given: object) -> list[str]:
    if given is None:
        return []
    return [str(each) for each in given] if isinstance(given, Iterable) and not isinstance(given, str) else [str(given)]


def _by_criterion(given: Values | Mapping[str, Values] | None) -> dict[str, list[str]]:
    if isinstance(given, Mapping):
        return {name: _texts(values) for name, values in given.items()}
    return {} if given is None else {"": _texts(given)}
