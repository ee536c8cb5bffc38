"""The scores, cards and labels that bear on one check without an audit."""

from collections.abc import Callable
from functools import cached_property

import pandas as pd

from ..tables.key import Key
from ..tables.records import CONSENSUS
from .checks import Check
from .labels import AuditLabels
from .record import Record, Row
from .results import Result


class Evidence:
    """`found` names the generation and its baseline."""

    def __init__(self, record: Record, check: Check, found: Result, store: Callable[[], AuditLabels]) -> None:
        self.store = store  # slow to read, and needed only for a pass
        self.record, self.check, self.rule, self.found = record, check, check.rule, found
        self.selection = record.selection(check)
        self.compared = [name for name in (found.generation, found.baseline) if name]

    @cached_property
    def labels(self) -> int:
        """How many of the check's responses people have given a value."""
        given = self.record.ratings(self.check, self.found.generation, CONSENSUS)
        labelled = {key for (key, _), (_, value) in given.items() if value is not None}
        return len(labelled & self.keys) if labelled else 0

    @cached_property
    def keys(self) -> set[Key]:
        return {reply.key for reply in self.record.replies(self.check, self.found.generation)}

    def pick(self, rows: pd.DataFrame, **keys: object) -> list[Row]:
        for name, value in ({"criterion": self.found.criterion, "rater": self.rule.rater} | keys).items():
            rows = rows[rows[name].isin(value if isinstance(value, list) else [value])]
        return [
            {str(name): None if pd.isna(cell) else cell for name, cell in row.items()} for _, row in rows.iterrows()
        ]

    def figure(self, rater: str, metric: str, *, overruled: bool = False) -> Row | None:
        """The generation's score or, with a baseline, how much worse it is. None where there is no row."""
        selection, found = self.record.selection(self.check, overruled=overruled), self.found
        rows = selection.comparison(found.baseline, found.generation) if found.baseline else selection.scores()
        for row in self.pick(rows, rater=rater, metric=metric, generation=found.generation):
            if found.baseline and self.check.measure.worse == "low" and row["estimate"] is not None:
                row |= {"estimate": 0.0 - row["estimate"], "low": 0.0 - row["high"], "high": 0.0 - row["low"]}
                row |= {end: row[end] and -row[end] for end in ("best", "worst")}
            return row
        return None

    def cards(self) -> tuple[list[Row], list[Row]]:
        """The judge's cards on the check's criteria, and those on its generations and on each tag."""
        criteria = [one.id for one in self.check.criteria]
        slices = self.pick(self.selection.card_slices(), criterion=criteria)
        slices = [row for row in slices if row["tag"] != "generation" or row["value"] in self.compared]
        return self.pick(self.selection.cards(), criterion=criteria), slices


def room(row: Row, end: str) -> float:
    return 0.0 if row[end] is None else float(abs(row[end] - row["estimate"]))
