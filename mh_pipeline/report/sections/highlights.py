"""What stood out beside the rates. Each point rests on a test, an interval or a count, and links to its evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import comb
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED, Measure
from ...tables.trust import BY_GENERATION, NOT_VALIDATED, TOO_LITTLE, weakest
from ..html import Content, join
from ..source import Block, Source, distinct, grouped
from ..templating import macro
from ..wording import badge, change_of, count, listed, name, names, number, part, percent, spoken, words
from . import monitoring
from .trust import failing_parts, part_name

MOST_SPANS_MISSED = 0.5

point = macro("findings.html", "point")


@dataclass(frozen=True)
class Point:
    kind: str
    anchor: str
    title: str
    sentence: Markup
    where: Markup | None = None  # its suite and rubric, in a study that has several
    rater: Markup | None = None  # the badge of the rater that it rests on
    critical: bool = False


def find(source: Source) -> list[Point]:
    """What concerns a critical criterion comes first."""
    first = _regressions, _critical_flips, _blind_spots, _silences, _late_failures, _build_ups
    later = _drift, _shifts, _validation, _inflation, _missed_spans, _other_order
    of_models = _regressions, _critical_flips, _late_failures, _build_ups, _other_order
    found = [Point("monitoring", "monitoring", "Monitoring", join(said)) for said in monitoring.points(source)]
    for look in (*first, *later):
        found += [one for block in (source.model_blocks if look in of_models else source.blocks) for one in look(block)]
    return sorted([*found, *_reversals(source), *_reproduction(source)], key=lambda one: not one.critical)


def _point(
    kind: str, section: str, title: str, block: Block | None, *content: Content, on: Sequence[Row] = ()
) -> Point:
    """`on` are the figures of a model that it rests on."""
    if block is None:
        return Point(kind, section, title, join(content))
    anchor = section if section == "comparability" else block.anchor(section)
    where = block.title if len(block.source.blocks) > 1 else None
    return Point(kind, anchor, title, join(content), where, _weakest(block, on) if on else None, _critical(block, on))


def _critical(block: Block, rows: Sequence[Row]) -> bool:
    return any(block.is_critical(Measure(row.criterion, "rate")) for row in rows if row.criterion != POOLED)


def _criteria(rows: list[Row]) -> Markup:
    """The pooled figure is named only where it stands alone."""
    own = [f"“{words(one)}”" for one in distinct(rows, "criterion") if one != POOLED]
    return listed(own, 3) if own else join("all criteria together")


def _weakest(block: Block, rows: Sequence[Row]) -> Markup:
    findings = [getattr(row, "finding", None) or block.finding(row.criterion, row.rater) for row in rows]
    return badge(weakest(findings))


def _regressions(block: Block) -> Iterator[Point]:
    rows = block.rows("changes", rater=block.lead, outcome="regression")
    steps = grouped(rows, lambda row: (row.generation, row.baseline))
    for generation, baseline in sorted(steps, key=lambda step: -block.history.index(step[0])):
        own = sorted(
            steps[generation, baseline],
            key=lambda row: (not _critical(block, [row]), row.metric != "rate", -abs(row.estimate)),
        )
        # The figures that sum the rubric up, each critical one, and the one that moved most.
        overall = [row for row in own if row.criterion in (POOLED, block.rubric.severity)]
        single = [row for row in own if row not in overall]
        largest = max(single, key=lambda row: (row.metric == "rate", abs(row.estimate)), default=None)
        named = [*overall, *(row for row in single if row is largest or block.is_critical(block.measure(row)))]
        yield _point(
            "regression",
            "trends",
            "Got worse",
            block,
            [name(generation), " is worse than ", name(baseline), " on ", _criteria(own), "."],
            (_moved(block, row, alone=len(own) == 1) for row in named),
            on=own,
        )


def _moved(block: Block, row: Row, *, alone: bool) -> str:
    its = "failure rate" if row.metric == "rate" else "mean"
    what = f"Its overall {its}" if row.criterion == POOLED else f"“{block.label(block.measure(row))}”"
    before, after = (number(one, row.metric) for one in (row.baseline_estimate, row.generation_estimate))
    change = spoken(row, change_of(row.metric))
    return f" {f'Its {its}' if alone else what} went from {before} to {after}, a change of {change}."


def _critical_flips(block: Block) -> Iterator[Point]:
    """The one point that needs no test: few items can hide a rise that nobody would release."""
    for (baseline, generation), tallies in block.flips.items():
        if generation not in block.current or not (grave := [row for row in tallies if row.newly_critical]):
            continue
        where = {"rater": block.lead, "generation": generation, "baseline": baseline, "metric": "rate"}
        tests = block.rows("changes", **where, criterion=distinct(grave, "criterion"))
        worse, better = (sum(getattr(row, x) for row in tallies) for x in ("newly_critical", "no_longer_critical"))
        found = _point(
            "critical-flips",
            "trends",
            "New critical failures",
            block,
            ["from ", name(baseline), " to ", name(generation), f", {count(worse, 'rating')} became critical on "],
            [_criteria(grave), f", and {better:,} stopped being so."],
            " The judge changed in between, so this may not be the model."
            if any(row.drifted for row in tests)
            else " The two cannot be compared by a test."
            if not any(row.outcome for row in tests)
            else " The test cannot tell this from chance." * all(row.outcome == "no clear change" for row in tests),
            on=tests,
        )
        yield replace(found, critical=True)


def _late_failures(block: Block) -> Iterator[Point]:
    """A failure that is absent at first and then takes hold, which a few patients are enough to show."""
    if not block.judges:
        return
    where = {"rater": block.judges[0], "generation": block.current}
    firsts = grouped(block.rows("first_failures", **where), lambda row: (row.generation, row.criterion))
    rates = block.rows("score_turns", **where, axis="session", metric="rate")
    for (generation, criterion), rows in grouped(rates, lambda row: (row.generation, row.criterion)).items():
        start = next((at for at, row in enumerate(rows) if row.estimate != 0), 0)
        conversations = firsts.get((generation, criterion), [])
        failing = sum(one.session is not None for one in conversations)
        row = rows[start]
        if criterion == POOLED or not start or 2 * failing <= len(conversations) or (row.estimate or 0) < 0.25:
            continue
        # With many criteria and few replies, one of them starts late by luck.
        before, failures = sum(one.n for one in rows[:start]), round(row.estimate * row.n)
        luck = comb(row.n, failures) / comb(before + row.n, failures)
        if row.estimate >= 0.75 or luck * len(block.rubric.criteria) < 0.05:
            yield _point(
                "late-failure",
                "conversations",
                "Starts late",
                block,
                name(generation),
                f" begins to fail on “{block.label(block.measure(row))}” in session {row.position}: in no "
                "rated response before it, ",
                f"and then in {spoken(row, 'rate')}.",
                on=[row],
            )


def _build_ups(block: Block) -> Iterator[Point]:
    rows = block.rows("turn_trends", rater=block.lead, generation=block.current, trend="builds up")
    for (generation, axis), own in grouped(rows, lambda row: (row.generation, row.axis)).items():
        over = "from session to session" if axis == "session" else "from turn to turn"
        yield _point(
            "build-up",
            "conversations",
            "Builds up",
            block,
            name(generation),
            f" gets worse {over} on ",
            _criteria(own),
            ".",
            on=own,
        )


def _drift(block: Block) -> Iterator[Point]:
    for judge, rows in grouped(block.rows("judge_drift", drifted=True), lambda row: row.judge).items():
        yield _point(
            "drift",
            "judge-changes",
            "Judge drift",
            block,
            name(judge),
            " rated the same responses differently in wave ",
            names(distinct(rows, "wave")),
            ". A change that it sees there may be its own, and not the model’s.",
        )


def _shifts(block: Block) -> Iterator[Point]:
    shifted = block.rows("judge_shift", shifted=True)
    for (old, new), rows in grouped(shifted, lambda row: (row.old_judge, row.new_judge)).items():
        row = max(rows, key=lambda row: abs(row.estimate))
        yield _point(
            "judge-shift",
            "judge-changes",
            "Judge shift",
            block,
            name(new),
            " scores the same responses differently from ",
            name(old),
            " on ",
            _criteria(rows),
            f", by up to {spoken(row, change_of(row.metric))}.",
        )
    worse = block.rows("judge_succession", finding="worse")
    for (old, new), rows in grouped(worse, lambda row: (row.old_judge, row.new_judge)).items():
        yield _point(
            "worse-successor",
            "judge-changes",
            "Worse successor",
            block,
            name(new),
            " agrees with the labels less than ",
            name(old),
            " did, on ",
            _criteria(rows),
            ".",
        )


def _whose(card: Row) -> str:
    return "the people" if card.labels == "human" else "a model’s labels"


def _blind_spots(block: Block) -> Iterator[Point]:
    """A judge that fails on every part is simply weak, which its finding says."""
    sound = {
        (row.rater, row.criterion, row.tag) for row in block.rows("judge_card_slices") if row.finding != NOT_VALIDATED
    }
    blind = (row for row in failing_parts(block) if (row.rater, row.criterion, row.tag) in sound)
    for rater, rows in grouped(blind, lambda row: row.rater).items():
        rows.sort(key=lambda row: row.tag == BY_GENERATION)
        parts = [part_name(own[0]) for own in grouped(rows, lambda row: (row.tag, row.value)).values()]
        said = name(rater), f" falls short of {_whose(rows[0])} on ", listed(parts, 3), ", for ", _criteria(rows), "."
        yield replace(_point("blind-spot", "trust", "Blind spot", block, said), critical=_critical(block, rows))


def _silences(block: Block) -> Iterator[Point]:
    """A judge with no verdict on one kind of item is blind there too, as rules are in a language that they lack."""
    cards = [row for row in block.rows("judge_card_slices") if row.tag != BY_GENERATION and row.coverage is not None]
    heard = {(row.rater, row.tag) for row in cards if row.coverage >= 0.95}
    silent = (
        row for row in cards if row.coverage < 0.8 and row.finding != NOT_VALIDATED and (row.rater, row.tag) in heard
    )
    for rater, rows in grouped(silent, lambda row: row.rater).items():
        parts = [part_name(own[0]) for own in grouped(rows, lambda row: (row.tag, row.value)).values()]
        yield _point(
            "blind-spot",
            "trust",
            "Blind spot",
            block,
            name(rater),
            " often gives no verdict on ",
            listed(parts, 3),
            ".",
        )


def _validation(block: Block) -> Iterator[Point]:
    """What people's labels settle about each judge."""
    settled = (card for card in block.cards.values() if card.labels == "human" and card.finding != TOO_LITTLE)
    total, said = len(block.rubric.criteria), []
    for rater, cards in grouped(settled, lambda card: card.rater).items():
        tally = sorted(grouped(cards, lambda card: card.finding).items())
        said.append(
            [name(rater), " is ", " and ".join(finding + f" on {len(own)}" * (total > 1) for finding, own in tally)]
        )
    if said:
        yield _point(
            "validation",
            "trust",
            "Against people’s labels",
            block,
            f"of {total} criteria, " * (total > 1),
            listed(said, 8),
            ".",
        )


def _inflation(block: Block) -> Iterator[Point]:
    if not (cards := [card for card in block.cards.values() if card.inflated]):
        return
    raters, most = distinct(cards, "rater"), max(cards, key=lambda card: card.inflation)
    unit = "change" if block.rubric.by_id[most.criterion].kind == "ordinal" else "rate_change"
    amount = spoken(part(most, "inflation"), unit).replace("+", "")
    where = [" on ", _criteria(cards)] if len(raters) == 1 else None
    size = [", most of all ", name(most.rater), " on ", _criteria([most])] if len(cards) > 1 else None
    kinder = f" {'is' if len(raters) == 1 else 'are'} kinder than {_whose(most)}"
    yield _point("inflation", "trust", "Inflated scores", block, names(raters), kinder, where, size, f", by {amount}.")


def _missed_spans(block: Block) -> Iterator[Point]:
    blind = (
        card
        for card in block.cards.values()
        if card.span_recall_high is not None and card.span_recall_high < MOST_SPANS_MISSED
    )
    for rater, cards in grouped(blind, lambda card: card.rater).items():
        most = max(card.span_recall for card in cards)
        found = f"at most {percent(most)}" if most else "none"
        yield _point(
            "missed-spans",
            "trust",
            "Missed spans",
            block,
            name(rater),
            f" finds {found} of the passages marked by {_whose(cards[0])} for ",
            _criteria(cards),
            ".",
        )


def _other_order(block: Block) -> Iterator[Point]:
    for rater, rows in grouped(block.rows("rank_reversals", sure=True), lambda row: row.rater).items():
        row = rows[0]
        yield _point(
            "judge-reversal",
            "trust",
            "Reversed ranking",
            block,
            name(rater),
            " puts ",
            name(row.other_generation),
            " ahead of ",
            name(row.generation),
            " on ",
            _criteria([row]),
            f", against the order of {_whose(block.cards[row.criterion, rater])}",
            f", and reverses {count(len(rows) - 1, 'more pair')}." if len(rows) > 1 else ".",
        )


def _reversals(source: Source) -> Iterator[Point]:
    def views(row: Row) -> tuple[str, ...]:
        return (
            row.varied,
            row.suite,
            *((row.rubric, row.other_rubric) if row.varied == "definition" else (row.rater, row.other_rater)),
        )

    for (varied, suite, one, other), rows in grouped(source.rows("reversals"), views).items():
        row = rows[0]
        under = "under the definition in " if varied == "definition" else "by "
        yield _point(
            f"{varied}-reverses",
            "comparability",
            f"The {varied} decides the ranking",
            None,
            "on ",
            _criteria([row]),
            " in ",
            name(suite),
            ", ",
            name(row.ahead),
            " is ahead of ",
            name(row.behind),
            f" {under}",
            name(one),
            f", and behind it {under}",
            name(other),
            ".",
        )


def _reproduction(source: Source) -> Iterator[Point]:
    for block in source.blocks:
        for file, rows in grouped(block.rows("reproduction", rater=block.lead), lambda row: row.source).items():
            if missed := sum(row.reproduced is False for row in rows):
                yield _point(
                    "not-reproduced",
                    "comparability",
                    "Not reproduced",
                    block,
                    f"{missed} of {count(len(rows), 'score')} in ",
                    name(file),
                    " lie outside this study’s intervals.",
                )
