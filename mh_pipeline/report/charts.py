"""Where the marks of a chart stand, and how dark a cell is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace as Row

from markupsafe import Markup

from .html import NOTHING, Content, cell, join, table
from .templating import macro
from .wording import figure, number, spoken

SHADES = 6
MOST_TICKS = 4

_part = partial(macro, "charts.html")
axis, panel, judge_card = map(_part, ("axis", "panel", "judge_card"))
_interval, _bar, _line, _panels = map(_part, ("interval", "bar", "line", "panels"))


@dataclass(frozen=True)
class Scale:
    unit: str
    least: float = 0.0
    most: float = 1.0
    worse: str = "high"

    def share(self, value: float) -> float:
        return min(max((value - self.least) / (self.most - self.least or 1), 0), 1)

    def harm(self, value: float) -> float:
        """From 0 at the good end to 1 at the bad one."""
        return self.share(value) if self.worse == "high" else 1 - self.share(value)

    def tick(self, share: float) -> str:
        value = self.least + share * (self.most - self.least)
        return number(value, "rate") if self.unit == "rate" else f"{value:.3g}"


RATE = Scale("rate")


def interval(row: Row | None, scale: Scale) -> Markup:
    """A dot on its 95% interval, over a band from the best to the worst case. Its figures stand in the next cell."""
    if row is None:
        return NOTHING
    ends = (("missing", getattr(row, "best", None), getattr(row, "worst", None)), ("ci", row.low, row.high))
    spans = [
        (kind, scale.share(start), scale.share(end))
        for kind, start, end in ends
        if start is not None and end is not None and start != end
    ]
    return cell("plot", _interval(spans, None if row.estimate is None else scale.share(row.estimate)))


def bar(share: float | None) -> Markup:
    return cell("plot", _bar(share or 0))


def shade(share: float) -> int:
    """Only exactly nothing is left blank."""
    return 0 if share == 0 else 1 + min(int(share * (SHADES - 1)), SHADES - 2)


def shaded(row: Row | None, scale: Scale, *more: Content, hue: str = "warm") -> Markup:
    """A heat map's cell. It is darker towards the scale's `worse` end, and always holds its figure."""
    if row is None:
        return NOTHING
    if row.estimate is None:
        return cell("blank", figure(row))
    return cell(f"{hue}{shade(scale.harm(row.estimate))}", figure(row, scale.unit), more)


@dataclass(frozen=True)
class Point:
    label: str
    row: Row | None
    joined: bool = True  # to the point before it


def line(title: Content, points: Sequence[Point], scale: Scale) -> Markup:
    """One series with its intervals. A missing figure leaves a gap."""
    room = MOST_TICKS if max(len(point.label) for point in points) > 3 else 8
    every, most = -(-len(points) // room), 44 // min(len(points), room)
    before, ticks, dots = None, [], []
    for at, point in enumerate(points):
        x, row = (at + 0.5) / len(points), point.row
        if ticked := (len(points) - 1 - at) % every == 0:
            ticks.append((x, point.label if len(point.label) <= most else f"…{point.label[1 - most :]}"))
        if row is None or row.estimate is None:
            before = None
            continue
        before = Row(
            x=x,
            y=1 - scale.share(row.estimate),
            ends=None if None in (row.low, row.high) else [1 - scale.share(end) for end in (row.low, row.high)],
            before=before if point.joined else None,
            value=number(row.estimate, scale.unit) if ticked or len(points) <= 8 else None,
            said=f"{point.label}: {spoken(row, scale.unit)}",
        )
        dots.append(before)
    return _line(title, scale, ticks, dots) if dots else NOTHING


def panels(*figures: Content, wide: bool = False) -> Markup:
    return _panels(join(figures), wide)


def bars(title: Content, scale: Scale, rows: Iterable[Sequence[Content]], source: str, *after: Content) -> Markup:
    """A panel of rows, each with a name, a mark on the scale and a figure."""
    return panel(title, table(["", axis(scale), ""], rows, source, "chart"), after)
