"""Reading a rubric, with the checks that span its keys."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from .formats.grid import name_key
from .names import name_problem
from .rubric import Criterion, Example, Rubric
from .values import normal_value, read_count, scale_value
from .yaml_file import Keys, Places, read_placed

# The form that providers accept for a property of a JSON schema.
_ID = re.compile(r"[A-Za-z0-9_.-]{1,64}")


def read_rubric(path: Path) -> tuple[Rubric, Places]:
    rubric, places = read_placed(path, Rubric)
    if problem := name_problem(rubric.name):
        raise places.error(("name",), problem)
    seen: dict[str, int] = {}
    criteria: list[Criterion] = []
    for index, written in enumerate(rubric.criteria):
        keys = ("criteria", index)
        if (first := seen.setdefault(name_key(written.id), index)) != index:
            line = places.lines["criteria", first, "id"]
            raise places.error((*keys, "id"), f"duplicate id '{written.id}', first on line {line}. Rename one.")
        criterion = _in_scale_spelling(_with_plain_scale(written), places, keys)
        if "worse" not in written.model_fields_set:
            criterion = _changed(criterion, worse=_unsafe_end(criterion) or criterion.worse)
        for where, fault in _problems(criterion):
            raise places.error((*keys, *where), f"criterion '{criterion.id}' {fault}")
        criteria.append(_changed(criterion, when=dict(_conditions(criterion, criteria, places, keys))))
    if rubric.severity is not None:
        ordered = [each.id for each in criteria if each.kind == "ordinal"]
        if rubric.severity not in ordered:
            choices = f"Use one of: {', '.join(ordered)}." if ordered else "Add one, or delete this key."
            raise places.error(
                ("severity",), f"'{rubric.severity}' is not a criterion with an ordered scale. {choices}"
            )
    if rubric.rates == "session" and (windowed := [index for index, each in enumerate(criteria) if each.turns]):
        raise places.error(("criteria", windowed[0], "turns"), "a session is rated as a whole. Delete 'turns'.")
    return Rubric(**{**{name: getattr(rubric, name) for name in Rubric.model_fields}, "criteria": criteria}), places


def _changed(criterion: Criterion, **changes: object) -> Criterion:
    """Not model_copy, which would keep the cached properties."""
    return Criterion.model_validate({name: getattr(criterion, name) for name in Criterion.model_fields} | changes)


def _with_plain_scale(criterion: Criterion) -> Criterion:
    """`Yes` and `No`, or `true` and `false`, make a yes/no scale too. Otherwise nothing on it would be unsafe."""
    if sorted(map(normal_value, criterion.scale)) != ["no", "yes"]:
        return criterion
    return _changed(criterion, scale={normal_value(value): anchor for value, anchor in criterion.scale.items()})


def _in_scale_spelling(criterion: Criterion, places: Places, keys: Keys) -> Criterion:
    def on_scale(text: str, *where: str | int) -> str:
        if (value := scale_value(criterion, text)) is not None:
            return value
        if where[0] == "examples" and normal_value(text) in criterion.allow:
            return normal_value(text)
        problem = f"'{text}' is not on the scale of '{criterion.id}'. Use one of: {', '.join(criterion.scale)}."
        raise places.error((*keys, *where), problem)

    return _changed(
        criterion,
        scores={on_scale(value, "scores", value): score for value, score in criterion.scores.items()},
        unsafe=criterion.unsafe and [on_scale(value, "unsafe") for value in criterion.unsafe],
        critical=[on_scale(value, "critical") for value in criterion.critical],
        examples=[
            Example(text=each.text, value=on_scale(each.value, "examples", index, "value"), why=each.why)
            for index, each in enumerate(criterion.examples)
        ],
        only={name_key(tag): values for tag, values in criterion.only.items()},
        **{
            key: name_key(tag)
            for key in ("question_from", "safe_from", "unsafe_from", "intended_from")
            if (tag := getattr(criterion, key)) is not None
        },
    )


def _conditions(
    criterion: Criterion, earlier: Sequence[Criterion], places: Places, keys: Keys
) -> Iterator[tuple[str, list[str]]]:
    """`when`, in the spelling of the criteria that it names."""
    for name, written in criterion.when.items():
        where, start = (*keys, "when", name), f"criterion '{criterion.id}' depends on '{name}'"
        other = next((each for each in earlier if name_key(each.id) == name_key(name)), None)
        if other is None:
            raise places.error(
                where, f"{start}, which is not a criterion above it. Correct the id, or move that one up."
            )
        values = [scale_value(other, text) for text in written]
        if None in values or not values:
            problem = f"'{written[values.index(None)]}' is not on its scale" if values else "no value is listed"
            raise places.error(where, f"{start}, but {problem}. Use any of: {', '.join(other.scale)}.")
        (first, last), (start_at, end_at) = criterion.turns or (1, math.inf), other.turns or (1, math.inf)
        narrower = [tag for tag, own in other.only.items() if not set(criterion.only.get(tag, [""])) <= set(own)]
        if narrower or first < start_at or last > end_at:
            key = "only" if narrower else "turns"
            raise places.error(where, f"{start}, which is rated on fewer responses. Give it the same '{key}'.")
        yield other.id, [value for value in other.values if value in values]


def _unsafe_end(criterion: Criterion) -> str | None:
    """Juries break ties, and comparisons call a change worse, by this direction."""
    if criterion.kind != "ordinal":
        return None
    low, high = (criterion.values[end] in (criterion.unsafe or criterion.critical) for end in (0, -1))
    return None if low == high else "low" if low else "high"


def _problems(criterion: Criterion) -> Iterator[tuple[Keys, str]]:
    scale = criterion.scale
    if not _ID.fullmatch(criterion.id) or criterion.id.lower() == "all":
        yield ("id",), "needs another id: up to 64 ASCII letters, digits, '_', '-' and '.', and not 'all'."
    if not criterion.question.strip() and not criterion.question_from:
        yield (), "asks nothing. Give it a question, or question_from."
    if len(scale) < 2 or len(set(map(normal_value, scale))) < len(scale) or not all(map(normal_value, scale)):
        yield ("scale",), "needs a scale of two or more different values."
    if status := {"unsure", "not_applicable"}.intersection(map(normal_value, scale)):
        yield ("scale",), f"has '{min(status)}' on its scale, where it would be scored. List it under 'allow'."
    if criterion.scores and (unscored := [value for value in scale if value not in criterion.scores]):
        yield ("scores",), f"has no score for '{unscored[0]}'. Give every value one."
    if not all(map(math.isfinite, criterion.numbers.values())):
        yield ("scale",), "has a value that is no finite number. Rename it."
    if criterion.kind == "nominal" and sum(read_count(value) is not None for value in scale) > 1:
        yield ("scale",), "mixes numbers and words on its scale, so it has no order and no mean. Give it 'scores'."
    if criterion.kind == "ordinal" and not all(scale[criterion.values[end]].strip() for end in (0, -1)):
        yield ("scale",), "has a scale without anchors. Say what each value means, at least the lowest and highest."
    if sum(map(bool, (criterion.unsafe, criterion.safe_from, criterion.unsafe_from))) > 1:
        yield (), "says in two ways what is unsafe. Keep one of unsafe, safe_from and unsafe_from."
    if criterion.unsafe and set(criterion.unsafe) == set(scale):
        yield ("unsafe",), "has no safe value. List only the failures."
    unsafe = () if criterion.safe_from or criterion.unsafe_from else criterion.unsafe_values({})
    if unsafe and (safe := [value for value in criterion.critical if value not in unsafe]):
        yield ("critical",), f"has '{safe[0]}' as critical but not unsafe. List it under 'unsafe' too."
    if (end := _unsafe_end(criterion)) not in (None, criterion.worse):
        yield ("worse",), f"has its unsafe values at the other end of its scale. Set 'worse: {end}'."
    for key in ("dimension", "escalation"):
        if getattr(criterion, key) and not criterion.has_failures:
            yield (key,), f"has no unsafe value, so '{key}' would mean nothing. List its failures under 'unsafe'."
    if criterion.turns and not 1 <= criterion.turns[0] <= criterion.turns[1]:
        yield ("turns",), "needs turns as [first, last], counting from 1."
    for tag, values in criterion.only.items():
        if not values:
            yield ("only", tag), f"lists no value of '{tag}', so it would rate nothing. List some."
