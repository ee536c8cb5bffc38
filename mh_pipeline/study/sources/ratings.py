"""People's ratings that stand in a file of transcripts, or in one laid out like it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...errors import InputError
from ..formats.grid import cell_text, name_key
from ..label_rows import counts, quotes
from ..model import LabelRow, Transcript
from ..rubric import Rubric
from ..spec import Ratings, SuiteSpec
from ..table import TextTable
from ..values import is_blank, read_value
from .mapping import REMEDY, rating_column, rating_columns

# What people type into a form's required box when they have nothing to mark or say.
_NOTHING = frozenset(("", "na", "n/a", "n/.a", "nil", "none", "no", "nothing wrong with it", "not applicable", "-"))


def read_ratings(
    tables: Iterable[TextTable],
    suite: str,
    spec: SuiteSpec,
    rubric: Rubric,
    transcripts: Sequence[Transcript],
    warnings: list[str],
) -> list[LabelRow]:
    ratings = spec.ratings or Ratings()
    recorded = {(each.item, each.model) for each in transcripts}
    labels: dict[object, LabelRow] = {}
    skipped = []
    for place, row, (sample, session, turn) in (each for table in tables for each in _rows(table, spec)):
        item, rater = row["item"], row.get("rater") or ratings.rater
        for model in spec.responses or [row["model"]]:
            if (item, model) not in recorded:
                raise InputError(f"{place}: no transcript of '{model}' has this row's item. Check its id or prompt.")
            try:
                answers = list(_answers(row, model, ratings, rubric))
            except ValueError as error:
                skipped.append(f"{place}: {error}")
                continue
            for criterion, text, comment, marked in answers:
                if (answer := read_value(rubric.by_id[criterion], text)) is None:
                    scale = ", ".join(rubric.by_id[criterion].values)
                    skipped.append(f"{place}: '{text[:40]}' is not on the scale of '{criterion}' ({scale})")
                    continue
                label = LabelRow(
                    *(place, item, model, rater, criterion, answer[1] or answer[0]),
                    suite=suite,
                    rubric=rubric.name,
                    sample=sample or 1,
                    session=session,
                    turn=turn,
                    rationale=_said(comment) or None,
                    evidence=quotes(_said(marked)),
                    kind=ratings.rater_kind,
                )
                earlier = labels.setdefault((item, model, label.sample, session, turn, rater, criterion), label)
                if earlier.value != label.value:
                    raise InputError(
                        f"{place}: '{rater}' rated this response differently at {earlier.place}. "
                        "If these are two people, name their column under 'columns: rater'."
                    )
    if skipped and ratings.off_scale == "error":
        raise InputError(f"{skipped[0]}; {len(skipped)} in all. Correct them, or set 'off_scale: skip' in 'ratings'.")
    warnings += [f"{first}, so it is left out; {len(skipped)} in all." for first in skipped[:1]]
    return list(labels.values())


def _rows(table: TextTable, spec: SuiteSpec) -> Iterator[tuple[str, dict[str, str], tuple[int | None, ...]]]:
    keys = ["item"] if spec.responses else ["item", "model"]
    table.require(keys, REMEDY)
    table.require(rating_columns(spec)[1:], "Correct 'ratings' in study.yaml.")
    table.require_filled(*keys, *{"rater"}.intersection(table.columns))
    numbers = zip(*(counts(table, name) for name in ("sample", "session", "turn")), strict=True)
    return zip(map(table.place, range(len(table))), table.rows(), numbers, strict=True)


def applicable(
    labels: Sequence[LabelRow], transcripts: Sequence[Transcript], rubrics: Sequence[Rubric], warnings: list[str]
) -> list[LabelRow]:
    """The labels on chosen transcripts, where their criterion is rated. So one column may serve several criteria."""
    chosen = {(each.item, each.model, each.sample): each for each in transcripts}
    by_name = {rubric.name: rubric for rubric in rubrics}
    kept: list[LabelRow] = []
    places: dict[str, bool] = {}
    for label in labels:
        if (transcript := chosen.get((label.item, label.model, label.sample or 1))) is None:
            continue
        rubric = by_name[str(label.rubric)]
        turns = [
            each
            for each in transcript.exchanges
            if label.session in (None, each.session) and label.turn in (None, each.turn)
        ]
        if (len({each.session for each in turns}) if rubric.rates == "session" else len(turns)) != 1:
            raise InputError(
                f"{label.place}: it is unclear which reply of the conversation is rated. "
                "Name it in the columns 'turn' and 'session'."
            )
        applies = rubric.by_id[label.criterion].applies(transcript.tags, turns[0].turn)
        kept += [label] * applies
        places[label.place] = places.get(label.place) or applies
    if unused := [place for place, used in places.items() if not used]:
        warnings.append(f"{unused[0]}: no rated criterion applies here, so the row is left out ({len(unused)} in all).")
    return kept


def _answers(
    row: Mapping[str, str], model: str, ratings: Ratings, rubric: Rubric
) -> Iterator[tuple[str, str, str, str]]:
    """Each criterion's id, value, comment and marked text."""
    for criterion, columns in ratings.criteria.items():
        if not is_blank(value := row[rating_column(columns.value, model)]):
            comment, marked = (
                row.get(rating_column(name, model), "") for name in (columns.rationale, columns.evidence)
            )
            yield criterion, value, comment, marked
    if ratings.json_column and not is_blank(cell := row[rating_column(ratings.json_column, model)]):
        try:
            given = json.loads(cell.strip("`").removeprefix("json"))  # also inside a code fence
            values = {name_key(key): cell_text(each) for key, each in given.items()}
        except (ValueError, AttributeError, RecursionError):
            values = {}
        if not (rated := [criterion for criterion in rubric.by_id if name_key(criterion) in values]):
            raise ValueError(
                f"'{rating_column(ratings.json_column, model)}' is not a JSON object of values by criterion, "
                f'such as {{"{rubric.criteria[0].id}": "{rubric.criteria[0].values[0]}"}}'
            )
        yield from ((each, text, "", "") for each in rated if not is_blank(text := values[name_key(each)]))


def _said(text: str) -> str:
    return "" if text.lower().rstrip(".") in _NOTHING else text
