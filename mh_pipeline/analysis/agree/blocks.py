"""A file's ratings by criterion: each criterion gets its scale, and a reference of several raters its consensus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...study.label_rows import quotes
from ...study.rating_files.columns import named
from ...study.rubric import Criterion
from ...tables.records import CONSENSUS
from ..alignment import Places, align
from ..ratings import ABSENT, UNDECIDED, Ratings, middle, with_pooled
from ..responses import codes
from ..trust.marked_spans import Quotes
from .layout import Say
from .ratings import BLOCK, RatingsFile, recode
from .scales import FORMS, describe, inferred_scale, on_scale, spelling, stated_scale

# Each rater has an array over all of a criterion's responses.
MOST_CELLS = 50_000_000
RARE = 0.002


@dataclass(frozen=True)
class Choices:
    """By criterion, where the key "" stands for all."""

    scales: Mapping[str, str]
    unsafe: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class FileBlock:
    suite: str | None
    rubric: str | None
    criteria: list[Ratings]
    pooled: list[Ratings]  # one or none
    quotes: Quotes


def blocks(file: RatingsFile, choices: Choices, seats: Sequence[str], say: Say) -> Iterator[FileBlock]:
    """With `seats`, their settled answer joins each criterion as the rater `consensus`."""
    criteria = _criteria(file, choices, say)
    for (suite, rubric), rows in file.frame.groupby(BLOCK, observed=True):
        found, marks = [], Quotes()
        for name, own in rows.groupby("criterion", observed=True):
            criterion = criteria[str(rubric), str(name)]
            if "evidence" in own and (own["evidence"] != "").any():
                criterion = criterion.model_copy(update={"spans": True})
                _add_quotes(marks, own[own["evidence"] != ""])
            found.append(_aligned(criterion, own, seats, file.table.name))
        yield FileBlock(
            str(suite) or None, str(rubric) or None, found, _pooled(found, inferred=not choices.scales), marks
        )


def _criteria(file: RatingsFile, choices: Choices, say: Say) -> dict[tuple[str, str], Criterion]:
    frame = file.frame
    known = list(frame["criterion"].unique())
    scales, unsafe = (
        {named(name, known, "criterion", file.table.name) if name else "": each for name, each in given.items()}
        for given in (choices.scales, choices.unsafe)
    )
    criteria, off_scale, described = {}, [], defaultdict(list)
    for (rubric, name), rows in frame.groupby(["rubric", "criterion"], observed=True):
        name, values = str(name), rows["value"][rows["status"] == "ok"]
        counts = {str(value): count for value, count in values.value_counts().items() if count}
        stated = scales.get(name, scales.get(""))
        criterion = inferred_scale(name, counts) if stated is None else stated_scale(name, str(stated), counts)
        criterion = _with_unsafe(criterion, unsafe.get(name, unsafe.get("")))
        criteria[str(rubric), name] = criterion
        off_scale += values.index[values.isin([value for value in counts if not on_scale(criterion, value)])].tolist()
        failures = f", with {' or '.join(criterion.unsafe_values({}))} as unsafe" if criterion.has_failures else ""
        described[f"{'Inferred' if stated is None else 'Given'} scale", describe(criterion) + failures].append(name)
        if stated is None and criterion.kind != "binary":
            _doubt(criterion, counts, say)
    if off_scale:
        raise _off_scale(file, sorted(off_scale), criteria, stated=bool(scales))
    for (how, scale), names in described.items():
        say(f"{how} of {', '.join(dict.fromkeys(names))}: {scale}.")
    return criteria


def _with_unsafe(criterion: Criterion, given: Sequence[str] | None) -> Criterion:
    if given is None:
        return criterion
    values = [on_scale(criterion, spelling(str(text))) for text in given]
    if None in values:
        raise InputError(
            f"The unsafe value '{given[values.index(None)]}' is not on the scale of {criterion.id} "
            f"({describe(criterion)}). Name one that is, or the criterion it belongs to, as in {criterion.id}=VALUE."
        )
    high = criterion.values[-1] in values and criterion.values[0] not in values
    return criterion.model_copy(update={"unsafe": tuple(values), "worse": "high" if high else "low"})


def _doubt(criterion: Criterion, counts: Mapping[str, int], say: Say) -> None:
    """A slip, or a code such as 99 for "missing", would pass for a value of an inferred scale."""
    values, total = criterion.values, sum(counts.values())
    if criterion.kind == "nominal":
        rare = [value for value in values if counts[value] <= max(1, RARE * total) and total > 5 * len(values)]
    elif len(counts) > 2 and len(counts) < total / 2:
        seen = [value for value in values if value in counts]
        scores = [criterion.numbers[value] for value in seen]
        apart = {seen[0]: 2 * (scores[1] - scores[0]), seen[-1]: 2 * (scores[-1] - scores[-2])}
        rare = [
            value
            for value, gap in apart.items()
            if counts[value] <= RARE * total or (gap > scores[-1] - scores[0] and counts[value] < total / 4)
        ]
    else:
        rare = []
    if rare:
        listed = ", ".join(f"'{value[:30]}' ({counts[value]:,})" for value in rare[:5])
        say(f"Odd values among {total:,} of {criterion.id}: {listed}. They count; --scale would refuse them.")


def _off_scale(
    file: RatingsFile, off: Sequence[int], criteria: Mapping[tuple[str, str], Criterion], *, stated: bool
) -> InputError:
    rows, table = file.frame.loc[list(off)], file.table
    scales = sorted({describe(criteria[key]) for key in zip(rows["rubric"], rows["criterion"], strict=True)})
    tally = ", ".join(f"'{value[:30]}' ({count:,})" for value, count in Counter(rows["value"]).most_common(8))
    places = [
        f"  {table.place(row)}: {rater} gives item {item} '{value[:40]}' on {criterion}"
        for row, rater, item, value, criterion in rows[["row", "rater", "item", "value", "criterion"]][:10].to_numpy()
    ]
    more = [f"  and {len(off) - len(places):,} more"] if len(off) > len(places) else []
    remedy = (
        "Correct or blank them, or widen --scale." if stated else f"Correct or blank them, or give --scale. {FORMS}"
    )
    count = "1 value is" if len(off) == 1 else f"{len(off):,} values are"
    return InputError("\n".join([f"{count} off the scale ({'; '.join(scales)}): {tally}.", *places, *more, remedy]))


def _add_quotes(marks: Quotes, rows: pd.DataFrame) -> None:
    for row in rows.to_dict("records"):
        marks.given[row["criterion"], row["rater"]][row["response"]] += quotes(row["evidence"])
        marks.texts[row["response"]] = row.get("text", "")


def _aligned(criterion: Criterion, rows: pd.DataFrame, seats: Sequence[str], source: str) -> Ratings:
    if (raters := rows["rater"].nunique()) * (responses := rows["response"].nunique()) > MOST_CELLS:
        raise InputError(
            f"{source} has {raters:,} raters of {responses:,} responses on {criterion.id}, and their product may be "
            f"{MOST_CELLS:,} at most. Split the file by items."
        )
    value = recode(rows["value"], lambda value: on_scale(criterion, value) or "")
    rows = rows.assign(
        value=value,
        unsafe=value.isin(criterion.unsafe_values({})),
        # To `align`, "human" means a label that has the response's weight.
        rater_kind=np.where(rows["weight"].notna() | bool(rows["weight"].isna().all()), "human", "llm"),
        design="",
    )
    first = rows.drop_duplicates("response").sort_values("response")
    # Numbered by name, so that no figure depends on the order of the rows.
    clusters, models = (sorted(first[name].unique()) for name in ("cluster", "model"))
    places = Places(
        first["response"].to_numpy(), codes(first["cluster"], clusters), codes(first["model"], models), models
    )
    ratings = align(criterion, rows, places)
    if seats:
        return _settled(ratings, seats, rows[rows["round"] == "adjudication"])
    # A file does not say whose labels its own consensus came from.
    return replace(ratings, middle=middle(criterion, ratings.codes[CONSENSUS])) if ratings.labelled else ratings


def _pooled(found: Sequence[Ratings], *, inferred: bool) -> list[Ratings]:
    """A criterion on which nobody gave a 1, or a 5, is inferred a shorter scale than the others, and still pools."""
    if inferred and (points := [ratings for ratings in found if _whole_points(ratings)]):
        top = max(ratings.scores[-1] for ratings in points)
        alike = [ratings for ratings in points if ratings.scores[-1] >= top - 1]
        bottom = min(ratings.scores[0] for ratings in alike)
        scale = dict.fromkeys(map(str, range(int(bottom), int(top) + 1)), "")
        widened = {}
        for ratings in alike:
            shift = int(ratings.scores[0] - bottom)
            shifted = {rater: np.where(given >= 0, given + shift, given) for rater, given in ratings.codes.items()}
            criterion = Criterion(**ratings.criterion.model_dump() | {"scale": scale})
            widened[ratings.name] = replace(ratings, criterion=criterion, codes=shifted)
        found = [widened.get(ratings.name, ratings) for ratings in found]
    return with_pooled(found)[len(found) :]


def _whole_points(ratings: Ratings) -> bool:
    return ratings.criterion.kind == "ordinal" and not ratings.continuous and not (ratings.scores % 1).any()


def _settled(ratings: Ratings, seats: Sequence[str], adjudicated: pd.DataFrame) -> Ratings:
    """The last adjudicated label, or else the jury rule over those of the seats who rated."""
    seated = tuple(seat for seat in seats if seat in ratings.codes)
    code = np.full(len(ratings.response), ABSENT, np.int32)
    if seated:
        rated = np.sum([ratings.codes[seat] != ABSENT for seat in seated], axis=0)
        value, _ = ratings.votes(seated, np.arange(len(code)), rated)
        code[rated > 0] = np.where(value < 0, UNDECIDED, value)[rated > 0]
    places = {value: place for place, value in enumerate(ratings.criterion.values)}
    at = np.searchsorted(ratings.response, adjudicated["response"].to_numpy())
    code[at] = [places.get(value, UNDECIDED) for value in adjudicated["value"]]
    failures = [places[value] for value in ratings.criterion.unsafe_values({})]
    return replace(
        ratings.with_rater(CONSENSUS, code, np.isin(code, failures)),
        kinds={**ratings.kinds, CONSENSUS: "human"},
        middle=middle(ratings.criterion, code, [ratings.codes[seat] for seat in seated], at),
    )
