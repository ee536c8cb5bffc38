"""When a conversation began, as the tags `time`, `week` and `month`."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from ..table import TextTable
from ..values import is_blank, read_date

TIME_COLUMNS = (
    *("time", "timestamp", "created_at", "createdat", "created", "create_time", "start_time", "starttime"),
    *("started_at", "sent_at", "datetime", "date"),
)
_EARLIEST, _LATEST = 1e9, 4e9  # 2001 and 2096. Any other number is a duration or a count.
_CLOCK = re.compile(
    r"[T ,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?\s*([+-]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_DAY_OR_MONTH = re.compile(r"(\d{1,2})[/-](\d{1,2})[/-](\d{4})\b")


def times_of(table: TextTable, warnings: list[str]) -> list[str]:
    """Each row's time in UTC, or a blank. A `time` in which no cell is a date is something else, such as a latency."""
    for name in (name for name in TIME_COLUMNS if name in table.columns):
        cells = table.columns[name]
        order = _order(cells)
        times = [read_time(cell, order) for cell in cells]
        if any(times) or any(map(_DAY_OR_MONTH.match, cells)) or name not in ("time", "created"):
            if unread := [at for at, cell in enumerate(cells) if not times[at] and not is_blank(cell)]:
                warnings.append(
                    f"{table.place(unread[0])}: {name} is '{cells[unread[0]][:40]}', which is no date or could be two "
                    f"({len(unread)} in all). Write it as year-month-day, such as 2026-08-06 14:30."
                )
            if any(times):
                return times
    return [""] * len(table)


def _order(cells: Iterable[str]) -> str | None:
    """One 25/12/2026 shows how the whole column is written."""
    pairs = [(int(found[1]), int(found[2])) for cell in cells if (found := _DAY_OR_MONTH.match(cell))]
    day_first, month_first = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    return None if day_first == month_first else r"\3-\2-\1" if day_first else r"\3-\1-\2"


def read_time(text: str, order: str | None = None) -> str:
    """As 2026-12-26T09:30:00Z, or blank. A time without a zone is taken as UTC."""
    with suppress(ValueError, OverflowError):
        moment = _moment(_DAY_OR_MONTH.sub(order, text) if order else text)
        if moment.tzinfo:
            moment = moment.astimezone(datetime.UTC)
        if moment.year >= 1990:  # a program writes 1970 or year 1 for a time that was never set
            return moment.isoformat(timespec="seconds")[:19] + "Z"
    return ""


def _moment(text: str) -> datetime.datetime:
    if not 8 <= len(text) <= 60:
        raise ValueError(text)
    if re.fullmatch(r"\d{10,19}(\.\d*)?", text):  # seconds since 1970, or milli-, micro- or nanoseconds
        for unit in (1, 1e3, 1e6, 1e9):
            if _EARLIEST <= float(text) / unit < _LATEST:
                return datetime.datetime.fromtimestamp(float(text) / unit, datetime.UTC)
        raise ValueError(text)
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text)
    clock = _CLOCK.search(text)
    if clock is None and ":" in text:  # a zone by its name, such as CST, could be several
        raise ValueError(text)
    day = _day(text[: clock.start()] if clock else text)
    hour, minute, second, half, zone = clock.groups("") if clock else ("0", "00", "", "", "")
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return datetime.datetime.fromisoformat(f"{day}T{hours:02}:{minute}:{second or '00'}{zone}")


_day = lru_cache(maxsize=4096)(read_date)


def time_tags(time: str) -> dict[str, str]:
    return {"time": time, **_periods(time[:10])}


@lru_cache(maxsize=4096)
def _periods(day: str) -> dict[str, str]:
    year, week, _ = datetime.date.fromisoformat(day).isocalendar()
    return {"week": f"{year}-W{week:02}", "month": day[:7]}
