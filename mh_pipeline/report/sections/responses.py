"""The responses themselves, as many as fit: failing ones for single turns, and whole transcripts for conversations."""

from collections import defaultdict
from functools import partial
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED
from ..cases import Cases, can_fail
from ..html import NOTHING, heading, join, note, paragraph
from ..quoting import flags, unsafe_quotes
from ..source import Source
from ..templating import macro
from ..wording import badge, count, listed, name
from . import extremes, transcripts

SUITES = "select suite, max(session * turn) > 1 as talks, count(*) as n from responses group by suite order by n, suite"

search, group, left_out, response = (macro("cases.html", one) for one in ("search", "group", "left_out", "response"))


def write(source: Source, room: int) -> tuple[Markup, Markup]:
    """The failures and the transcripts. Small suites go first, and leave the room that they do not need."""
    single: dict[str, Markup] = {}
    talks: dict[str, Markup] = {}
    suites = source.sql(SUITES)
    worst = join(extremes.write(source, room // 4))
    room -= len(worst.encode())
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
    failable = {
        one.id: True for block in filter(can_fail, source.blocks) for one in block.rubric.criteria if one.has_failures
    }
    criteria = {one.id: False for block in source.blocks for one in extremes.scales(block)} | failable
    return (
        join(note(about) if failures else None, search("failures", criteria.items(), printed=10), failures, worst)
        if failures or worst
        else NOTHING,
        join(
            note(about),
            transcripts.key(transcripts.LEVELS),
            search("transcripts", failable.items(), printed=1),
            conversations,
        )
        if conversations
        else NOTHING,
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
    cut = wanted - sum(map(len, shown.values()))
    raters = (
        [block.rater(), [" for ", name(rubric)] if len(cases.blocks) > 1 else None, " ", badge(block.finding(POOLED))]
        for rubric, block in cases.blocks.items()
    )
    groups = (
        group(
            [
                name(one),
                f": {_tally([total], noun)}" * bool(cases.blocks),
                f" ({len(shown[one]):,} shown)" * (len(shown[one]) < _wanted(total, talking)),
            ],
            shown[one],
        )
        for one in source.generations
        if (total := cases.totals.get(one)) and _wanted(total, talking)
    )
    counted = paragraph(_tally(totals, noun), ". The leading rater is ", listed(raters, 9)) if cases.blocks else None
    return join(heading(name(suite)), counted, left_out(count(cut, noun)) if cut else None, groups)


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
    critical = any(row.critical for row in turn.standing.values())
    return response(turn, flags(cases.blocks, turn), unsafe_quotes(turn.verdicts), critical)
