"""A criterion's scale: as the user states it, or inferred from the values."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from ...errors import InputError
from ...study.rubric import Criterion
from ...study.values import normal_value
from ..ratings import Continuous

MOST_POINTS = 101
MOST_CATEGORIES = 300
YES_NO = {"yes": "yes", "no": "no", "1": "yes", "0": "no"}
FORMS = "Use a range (1-5), an ordered list (none,minor,major), yes/no, nominal or continuous."

_NUMBER = r"-?\d+(?:\.\d+)?"


class Nominal(Criterion):
    """Categories with no order, even where they are written as numbers."""

    @cached_property
    def numbers(self) -> dict[str, float]:
        return {}


def is_number(value: str) -> bool:
    """Of a value in its normal spelling."""
    return re.fullmatch(_NUMBER, value) is not None


def stated_scale(name: str, text: str, counts: Mapping[str, int]) -> Criterion:
    """`counts` are of the values that occur, in their normal spelling. Some may be off the scale."""
    word = text.strip().lower()
    if word == "nominal":
        return _nominal(name, counts)
    if word == "continuous":
        return Continuous(id=name, scale=dict.fromkeys([*filter(is_number, counts)] or ["0"], ""))
    if ends := re.fullmatch(rf"({_NUMBER}) *(?:-|–|\.\.|:|to) *({_NUMBER})", word):
        low, high = map(Decimal, ends.groups())
        if low >= high:
            raise InputError(f"The scale '{text}' must run from its lowest value to its highest, as in 1-5.")
        if high - low >= MOST_POINTS or low % 1 or high % 1:
            within = [value for value in counts if is_number(value) and low <= Decimal(value) <= high]
            return Continuous(id=name, scale=dict.fromkeys([_spelled(low), _spelled(high), *within], ""))
        return _points(name, low, high, Decimal(1))
    values = [normal_value(part) for part in re.split("[,<]" if re.search("[,<]", word) else "/", word)]
    if word == "binary" or sorted(values) == ["no", "yes"]:
        return Criterion(id=name)
    if len(values) < 2 or "" in values or len(set(values)) < len(values):
        raise InputError(f"'{text}' is not a scale. {FORMS}")
    scores = {} if all(map(is_number, values)) else {value: float(place) for place, value in enumerate(values)}
    return Criterion(id=name, scale=dict.fromkeys(values, ""), scores=scores)


def inferred_scale(name: str, counts: Mapping[str, int]) -> Criterion:
    """Words among numbers stay off the scale: one slip must not turn scores into unordered categories."""
    if set(counts) <= set(YES_NO):
        return Criterion(id=name)
    numbers = sorted(Decimal(value) for value in counts if is_number(value))
    if 2 * sum(count for value, count in counts.items() if is_number(value)) < sum(counts.values()):
        return _nominal(name, counts)
    for step in (Decimal(1), Decimal("0.5")):
        if numbers[-1] - numbers[0] < MOST_POINTS * step and all(_whole(number / step) for number in numbers):
            return _points(name, numbers[0], numbers[-1], step)
    return Continuous(id=name, scale=dict.fromkeys(map(_spelled, numbers), ""))


def on_scale(criterion: Criterion, value: str) -> str | None:
    if criterion.kind == "binary":
        return YES_NO.get(value)
    return value if value in criterion.scale else None


def spelling(text: str) -> str:
    """The normal spelling, without the anchor that a form or a drop-down adds: "4 - mostly" is 4."""
    value = normal_value(text)
    anchored = re.fullmatch(rf"({_NUMBER})(?: ?[:=(]| [-–—]) ?[^\W\d]\D*", value)
    return anchored[1] if anchored else value


def describe(criterion: Criterion) -> str:
    values = criterion.values
    if criterion.kind == "binary":
        return "yes/no"
    if criterion.kind == "nominal":
        return f"nominal, with no order: {_listed(values)}"
    if isinstance(criterion, Continuous):
        return f"continuous, {float(values[0]):g} to {float(values[-1]):g}"
    steps = {Decimal(high) - Decimal(low) for low, high in pairwise(values)} if not criterion.scores else set()
    if len(steps) == 1:
        ends = (" to " if values[0].startswith("-") else "-").join((values[0], values[-1]))
        return f"ordinal, {ends}" + ("" if steps == {1} else f" in steps of {steps.pop()}")
    return f"ordinal, {' < '.join(values)}"


def _listed(values: Sequence[str]) -> str:
    return ", ".join(value[:30] for value in values[:12]) + (", ..." if len(values) > 12 else "")


def _nominal(name: str, counts: Mapping[str, int]) -> Criterion:
    if len(counts) > MOST_CATEGORIES:
        raise InputError(
            f"The criterion '{name}' has {len(counts):,} different values ({_listed(list(counts))}), and a nominal "
            f"scale takes {MOST_CATEGORIES}. Check that its column holds ratings, not comments."
        )
    return Nominal(id=name, scale=dict.fromkeys(sorted(counts), ""))


def _points(name: str, low: Decimal, high: Decimal, step: Decimal) -> Criterion:
    """Points that nobody used are on the scale too, since weighted kappa counts the distance across them."""
    points = (low + place * step for place in range(math.floor((high - low) / step) + 1))
    return Criterion(id=name, scale=dict.fromkeys(map(_spelled, points), ""))


def _whole(number: Decimal) -> bool:
    return number == number.to_integral_value()


def _spelled(number: Decimal) -> str:
    return normal_value(format(number, "f"))
