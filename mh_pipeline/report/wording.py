"""Figures and names as the reader sees them."""

from collections.abc import Iterable
from types import SimpleNamespace as Row

from markupsafe import Markup

from ..study.rubric import Criterion
from ..tables.trust import NOT_VALIDATED, TOO_LITTLE, VALIDATED
from .templating import Content, join, macro

PEOPLE, MODEL_LABELS = "people’s labels", "a model’s labels"
MARKS = {
    VALIDATED: ("good", "✓"),
    NOT_VALIDATED: ("bad", "✗"),
    TOO_LITTLE: ("open", "?"),
    PEOPLE: ("good", "✓"),
    MODEL_LABELS: ("open", "?"),
}
LABELLED_BY = {"human": "human label", "model_labelled": "model-labelled"}
LONGEST_REASON = 2_000

name = macro("parts.html", "name")
figure = macro("parts.html", "figure")
tag = macro("parts.html", "badge")
badge = macro("parts.html", "finding")


def percent(share: float | None) -> str:
    """Rounding never turns some into none, or most into all."""
    if share is None:
        return ""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.0095 or 0.9905 < share < 1 else f"{share + 0.0:.0%}"


def number(value: float | None, unit: str = "mean") -> str:
    """A `rate` is a percentage, a `rate_change` is in percentage points, and any `_change` has a sign."""
    if value is None:
        return ""
    if unit == "rate":
        return percent(value)
    digits = 0 if unit == "score" else 2
    if unit == "rate_change":
        value, digits = 100 * value, int(0 < abs(value) < 0.01)
    rounded = round(value, digits) + 0.0
    return f"{rounded:{'+' if unit.endswith('change') and rounded else ''}.{digits}f}".replace("-", "−")


def change_of(metric: str) -> str:
    return "rate_change" if metric == "rate" else "change"


def span(low: float | None, high: float | None, unit: str) -> str:
    if low is None or high is None:
        return "no interval"
    if unit == "rate":
        # An end that is next to 0 or 100 is rounded outwards.
        low, high = 0 if low < 0.001 else min(low, 0.999), 1 if high > 0.999 else max(high, 0.001)
        return f"{percent(low).removesuffix('%')}–{percent(high)}"
    return f"{number(low, unit)} to {number(high, unit)}"


def part(row: Row, name: str) -> Row:
    """The figure in a row's columns `name`, `name_low` and `name_high`."""
    columns = vars(row)
    return Row(estimate=columns[name], low=columns[f"{name}_low"], high=columns[f"{name}_high"])


def spoken(row: Row, unit: str) -> str:
    """For a sentence: 35% (24–47%)."""
    if row.estimate is None:
        return "undefined"
    points = " points" if unit == "rate_change" else ""
    return f"{number(row.estimate, unit)}{points} ({span(row.low, row.high, unit)})"


def count(many: int, noun: str, plural: str | None = None) -> str:
    return f"{many:,} {noun if many == 1 else plural or noun + 's'}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "no price"
    return f"${amount:,.2f}" if amount == 0 or amount >= 0.1 else f"${amount:.4f}"


def words(identifier: str) -> str:
    text = identifier.replace("_", " ")
    return text[:1].upper() + text[1:]


def among(units: str, criterion: Criterion | None) -> str:
    """What a criterion's rate is a share of."""
    if criterion and criterion.when:
        return f"the {units} for which the question arises"
    return f"the {units} that it applies to" if criterion and (criterion.only or criterion.turns) else units


def listed(items: Iterable[Content], most: int = 5, last: str = "and") -> Markup:
    found = [join(item) for item in items]
    if len(found) > most + 1:
        found[most:] = [join(f"{len(found) - most} more")]
    return Markup(f" {last} ").join(filter(None, [Markup(", ").join(found[:-1]), *found[-1:]]))


def names(texts: Iterable[str], most: int = 5) -> Markup:
    return listed(map(name, dict.fromkeys(texts)), most)


def stretches(text: str, quotes: Iterable[str]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is quoted. Overlapping quotes make one piece."""
    spans = []
    for quote in set(filter(None, quotes)):
        at = text.find(quote)
        while at >= 0:
            spans.append((at, at + len(quote)))
            at = text.find(quote, at + len(quote))
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    pieces, done = [], 0
    for start, end in merged:
        pieces += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [*pieces, (text[done:], False)]


def clipped(text: str, most: int = LONGEST_REASON) -> str:
    return text if len(text) <= most else f"{text[:most]} […]"
