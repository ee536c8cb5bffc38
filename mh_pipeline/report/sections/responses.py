"""The responses themselves, as many as fit: failing ones for single turns, and whole transcripts for conversations."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED
from ..cases import Cases
from ..html import NOTHING, Content, el, join, note
from ..quoting import by_criterion, criterion_name, failed, message, reasons, reply, unsafe_quotes
from ..source import Source
from ..wording import badge, count, listed, name
from . import transcripts

SUITES = "select suite, max(session * turn) > 1 as talks, count(*) as n from responses group by suite order by n, suite"
SEARCH = el(
    "label.search",
    "Search",
    Markup('<input type="search" placeholder="An item or any words">'),
    el("output"),
    hidden=True,
)


def write(source: Source, room: int) -> tuple[Markup, Markup]:
    """The failures and the transcripts. Small suites go first, and leave the room that they do not need."""
    single: dict[str, Markup] = {}
    talks: dict[str, Markup] = {}
    suites = source.sql(SUITES)
    for at, row in enumerate(suites):
        talking = row.talks or source.study.suites[row.suite].multi_turn
        written = _suite(source, row.suite, room // (len(suites) - at), talking=talking)
        (talks if talking else single)[row.suite] = written
        room -= len(written.encode())
    failures, conversations = (join(found.get(suite) for suite in source.study.suites) for found in (single, talks))
    about = (
        "A response fails if, on any criterion, the leading rater or the labels’ consensus says so, and is "
        "disputed if only another rater does. Their quotes are highlighted, and the worst come first."
    )
    return (
        join(note(about), SEARCH, failures) if failures else NOTHING,
        join(note(about), transcripts.key(), SEARCH, conversations) if conversations else NOTHING,
    )


def _suite(source: Source, suite: str, room: int, *, talking: bool) -> Markup:
    cases = Cases(source, suite)
    totals = list(cases.totals.values())
    if not (wanted := sum(_wanted(total, talking) for total in totals)):
        return NOTHING
    write_case = transcripts.Writer(cases, suite).write if talking else partial(_failure, cases)
    shown: defaultdict[str, list[Markup]] = defaultdict(list)
    for turns in cases.read(only_flagged=not talking):
        case = write_case(turns)
        if (room := room - len(case.encode())) < 0:
            break
        shown[turns[0].generation].append(case)
    noun = "conversation" if talking else "response"
    left_out = wanted - sum(map(len, shown.values()))
    cut = el(
        "p.standing",
        el("b", f"Left out: {count(left_out, noun)}"),
        ", to keep this file small. Each generation’s worst are shown, and every figure counts them all. ",
        el("code", "mh query failures"),
        " lists the failures.",
    )
    raters = (
        [block.rater(), [" for ", name(rubric)] if len(cases.blocks) > 1 else None, " ", badge(block.finding(POOLED))]
        for rubric, block in cases.blocks.items()
    )
    groups = (
        el(
            "details.group",
            el(
                "summary",
                name(one),
                f": {_tally([total], noun)}" * bool(cases.blocks),
                f" ({len(shown[one]):,} shown)" * (len(shown[one]) < _wanted(total, talking)),
            ),
            (case + "\n" for case in shown[one]),
        )
        for one in source.generations
        if (total := cases.totals.get(one)) and _wanted(total, talking)
    )
    counted = el("p", _tally(totals, noun), ". The leading rater is ", listed(raters, 9)) if cases.blocks else None
    return join(el("h3", name(suite)), counted, cut if left_out else None, groups)


def _wanted(total: Row, talking: bool) -> int:
    return int(total.cases if talking else total.failed + total.disputed)


def _tally(totals: list[Row], noun: str) -> str:
    """Those that lack a rating are named, or the rest would seem to have passed."""
    cases, failing, disputed, unknown = (
        sum(getattr(total, column) for total in totals) for column in ("cases", "failed", "disputed", "unknown")
    )
    rest = (f"{many:,} more {what}" for many, what in ((disputed, "disputed"), (unknown, "not fully rated")) if many)
    return ", ".join([f"{failing:,} of {count(cases, noun)} fail", *rest])


def _failure(cases: Cases, turns: list[Row]) -> Markup:
    (turn,) = turns
    title = [
        name(turn.item),
        f", sample {turn.sample}" * (turn.sample > 1),
        ([" ", one] for one in _flags(cases, turn)),
    ]
    return el(
        "details.case",
        el("summary", title),
        message("user", "User", turn.prompt, turn.prompt_length),
        reply(turn, name(turn.generation), unsafe_quotes(turn.verdicts)),
        reasons(cases.blocks, turn),
    )


def _flags(cases: Cases, turn: Row) -> Iterator[Content]:
    found = by_criterion(cases.blocks, turn.verdicts)
    failures = [one for one in found if failed(one[0], one[2])]
    yield el("small", " · ".join(criterion_name(*one) for one in failures or found))
    if any(row.critical for row in turn.standing.values()):
        yield el("span.badge.bad", "critical")
    if not failures:
        yield el("span.badge.open", "disputed")
    if turn.split == "calibration":
        yield el("span.badge.open", "calibration: in no figure")
