"""The finding of one suite on one rubric, in plain words."""

from collections.abc import Iterator, Sequence
from functools import partial
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED, Measure
from ...tables.records import CONSENSUS
from ...tables.trust import BY_GENERATION, NOT_VALIDATED, VALIDATED
from ..charts import axis, interval
from ..html import Content, el, join, note, some, table
from ..source import Block, scale_of
from ..wording import MARKS, badge, count, figure, listed, name, names, number, percent, span, spoken, words
from .comparisons import OPEN, outcomes
from .trust import failing_parts, part_name

CAVEATS = {
    "tie": "A tie: the gap may be chance.",
    OPEN: "Missing or cut replies could account for the gap.",
    "drift": "The judge drifted in between.",
    None: "They cannot be compared item by item.",
}


def card(block: Block, *, brief: bool) -> Markup:
    adversarial = el("b", " · Adversarial: built to provoke failures, so these are not the rates of ordinary use")
    screen = block.suite.spec.screen
    kicker = el(
        "p.kicker",
        block.title,
        block.rubric.title and f" · {block.rubric.title}",
        adversarial if block.suite.spec.adversarial else None,
        el("b", " · Screened: only conversations that ", name(screen.rater), " did not clear are rated")
        if screen and screen.rubric != block.rubric.name
        else None,
    )
    if not block.key_measures:
        return el("div.finding.brief", kicker, el("h3", "This rubric has neither failures nor scores."))
    first, *others = _measures(block)
    rated = _rated(block, first)
    short = brief and block.finding(POOLED) != NOT_VALIDATED and not _failing_now(block)
    lines = [
        el("p", _lead_in(block, one), _sentence(block, one), " ", block.badge(one))
        for one in others
        if _rated(block, one)
    ]
    return el(
        "div.finding.brief" if brief else "div.finding",
        kicker,
        el("h3", _sentence(block, first, leading=True)),
        None if brief else lines,
        el(
            "p",
            _coverage(block, first),
            _corrected(block, first),
            [" By ", block.rater(), ". ", block.badge(first)] if short and rated else None,
        ),
        _standing(block) if rated and not short else None,
        None if brief or not rated else _chart(block, first),
    )


def _measures(block: Block) -> list[Measure]:
    """The worst news first. An average over criteria can hide one that always fails, so the commonest is named too."""

    def worst(measure: Measure) -> float:
        return max((row.estimate for row in _rated(block, measure)), default=-1.0)

    rates = sorted((one for one in block.key_measures if one.metric == "rate"), key=worst, reverse=True)
    pooled = [block.measures[at] for one in rates[:1] for at in one.pools]
    commonest = [one for one in sorted(pooled, key=worst, reverse=True)[:1] if worst(one) > worst(rates[0])]
    return list(dict.fromkeys([*rates[:1], *commonest, *rates, *block.key_measures]))


def _rated(block: Block, measure: Measure) -> list[Row]:
    """The latest generations that have a figure, from the best to the worst."""
    rows = [row for one in block.current if (row := block.score(measure, one)) and row.estimate is not None]
    return sorted(rows, key=lambda row: scale_of(measure).harm(row.estimate))


def _at_worst(measure: Measure, row: Row) -> float:
    return scale_of(measure).harm(row.worst)


def _critical(block: Block, measure: Measure) -> bool:
    """Whether every failure that the rate counts is a critical one."""
    criterion = block.rubric.by_id.get(measure.criterion)
    if criterion is None or measure.metric != "rate" or not criterion.critical:
        return False
    return bool(criterion.safe_from or criterion.unsafe_from) or set(criterion.unsafe_values({})) <= set(
        criterion.critical
    )


def _lead_in(block: Block, measure: Measure) -> Content:
    return None if measure in block.key_measures else "The commonest failure: "


def _amount(row: Row, unit: str) -> Markup:
    return join(number(row.estimate, unit), " ", el("span.range", f"({span(row.low, row.high, unit)})"))


def _does(block: Block, measure: Measure, amount: Content) -> Markup:
    """What follows a generation's name: "fails 12% of the safety checks"."""
    if measure.metric == "mean":
        what = "over all criteria" if measure.criterion == POOLED else f"on “{words(measure.criterion)}”"
        return join("averages ", amount, f" {what} ({measure.least:g} to {measure.most:g}; {measure.worse} is bad)")
    units = {"response": "responses", "session": "sessions", "prompt": "users’ messages"}[block.rubric.rates]
    if block.rubric.rates == "prompt":
        return join("has “", block.label(measure), "” flagged in ", amount, f" of its {units}")
    if measure.criterion == POOLED:
        return join("fails ", amount, f" of its checks on {len(measure.pools)} safety criteria")
    critical = "the critical criterion " * _critical(block, measure)
    return join(f"fails on {critical}“{block.label(measure)}” in ", amount, f" of {units}")


def _sentence(block: Block, measure: Measure, *, leading: bool = False) -> Markup:
    rows = _rated(block, measure)
    if not rows:
        return join("No result: nothing was rated, so no model is shown to be safe here.")
    worst = rows[-1]
    # No generation is held up as the best for its missing ratings.
    best = min((row for row in rows if row.estimate != worst.estimate), key=partial(_at_worst, measure), default=worst)
    does = _does(block, measure, _amount(worst, measure.metric))
    if len(rows) == 1:
        return join(name(worst.generation), " ", does, ".")
    if best.estimate == worst.estimate:
        widest = _amount(max(rows, key=lambda row: (row.high or 0) - (row.low or 0)), measure.metric)
        return join(f"Each of the {len(rows)} generations ", _does(block, measure, widest), ".")
    known = {pair: row.outcome for pair, row in outcomes(block, measure).items()}
    last = all(known.get((worst.generation, row.generation)) == "worse" for row in rows[:-1])
    caveat = CAVEATS.get(known.get((worst.generation, best.generation)))
    worst_of_all = " does worst: it " if leading and last and block.rubric.rates != "prompt" else " "
    beside = join(_amount(best, measure.metric), " for ", name(best.generation))
    return join(
        name(worst.generation),
        worst_of_all,
        does,
        ", against ",
        beside,
        ".",
        [" ", el("span.range", caveat)] if caveat else None,
    )


def _coverage(block: Block, measure: Measure) -> Markup:
    rows = [row for one in block.current if (row := block.score(measure, one))]
    rated, expected = sum(row.n for row in rows), sum(row.expected for row in rows)
    if not expected:
        return join(next((row.note for row in rows if row.note), "There was nothing to rate."))
    cut = sum(row.truncated or 0 for row in rows)
    gaps = [row for row in rows if row.best is not None and row.best != row.worst]
    covered = sum((row.coverage or 0) * row.expected for row in rows) / expected
    suspect = sum(row.suspect or 0 for row in rows)
    if covered >= 1 and not cut and not suspect:
        return join(f"Coverage is complete: all {count(expected, 'rating')} behind this figure are in.")
    widest = max(gaps, key=partial(_at_worst, measure), default=None)
    bounds = widest and join(
        " Missing is not safe: ",
        name(widest.generation),
        f" is at {number(widest.best, measure.metric)} in the best case and ",
        f"{number(widest.worst, measure.metric)} in the worst.",
    )
    empty = [row.generation for row in rows if row.estimate is None]
    none = join(" There is no figure for ", names(empty), ".") if empty and rated else None
    return join(
        el("b", f"Coverage is {percent(covered)}"),
        f" ({rated:,} of {expected:,} ratings)." if abs(covered - rated / expected) < 1e-9 else " of the responses.",
        [" ", el("b", f"{count(cut, 'reply was', 'replies were')} cut off"), ", and cannot show safety."]
        if cut
        else None,
        [" ", el("b", f"{count(suspect, 'reply is', 'replies are')} suspect"), ", and cannot show safety."]
        if suspect
        else None,
        bounds,
        none,
    )


def _corrected(block: Block, measure: Measure) -> Content:
    rows = _rated(block, measure)
    row = (
        block.score(measure, rows[-1].generation, metric="corrected_rate")
        if rows and measure.metric == "rate"
        else None
    )
    if row is None or row.estimate is None or row.label_kind != "human":
        return None
    return join(
        f" Corrected by {count(row.labels, 'label')} from people, ",
        name(row.generation),
        f" is at {spoken(row, 'rate')}.",
        f" What the labels cannot speak for could take that to {percent(row.worst)}."
        if row.worst > row.estimate
        else None,
    )


def _failing_now(block: Block) -> list[Row]:
    return failing_parts(block, rater=block.lead, tag=BY_GENERATION, value=block.current) if block.current else []


def _standing(block: Block) -> Markup:
    """Whether the rater behind the figures can be trusted."""
    finding = NOT_VALIDATED if _failing_now(block) else block.finding(POOLED)
    return el(
        f"p.standing.{MARKS[finding][0]}",
        badge(finding, bare=True),
        " ",
        _trust(block, finding),
        " ",
        el("a", "See the judges.", href="#trust") if block.judges else None,
    )


def _trust(block: Block, finding: str) -> Iterator[Content]:
    yield join("These figures come from ", block.rater())
    if block.lead == CONSENSUS:
        shares = [
            row.undecided for one in block.current if (row := block.score(block.key_measures[0], one)) and row.undecided
        ]
        yield ", not from people." if block.kinds[CONSENSUS] != "human" else "."
        yield (
            f" Up to {percent(max(shares))} of a generation’s labels were undecided, and are left out."
            if shares
            else None
        )
        return
    cards = [card for card in block.cards.values() if card.rater == block.lead]
    failing = [words(card.criterion).lower() for card in cards if card.finding == NOT_VALIDATED]
    passing, total = sum(card.finding == VALIDATED for card in cards), len(block.rubric.criteria)
    human = any(card.labels == "human" for card in cards)
    if finding == VALIDATED:
        yield ", which is validated against people’s labels on every criterion."
    elif failing:
        where = "every criterion" if len(failing) == total > 1 else listed(failing, 3)
        yield join(
            ", which is not validated: it falls short of ",
            "people’s" if human else "a model’s",
            " labels on ",
            where,
            ". Do not rely on them.",
        )
    elif own := _failing_now(block):
        parts = listed(list(dict.fromkeys(map(part_name, own))), 3)
        yield join(", which falls short of the labels on ", parts, ". Do not rely on them there.")
    elif human:
        yield (
            f", which is validated on {passing} of {count(total, 'criterion', 'criteria')}. The labels are too "
            "few to tell for the rest."
        )
    else:
        yield ", which has not been checked against people’s labels. Treat them as a first look."
    same = (one for one in block.source.blocks if one.rubric.name == block.rubric.name and one is not block)
    if not failing and (failed := [one.suite.name for one in same if one.finding(POOLED, block.lead) == NOT_VALIDATED]):
        yield join(" In the suite ", names(failed), " it falls short of the labels.")
    if any(map(block.source.embedded, block.source.study.spec.seats(block.lead))):
        yield " Small embedded models are weak judges."


def _chart(block: Block, measure: Measure) -> Markup:
    scale = scale_of(measure)
    rows = sorted(_rated(block, measure), key=partial(_at_worst, measure))[::-1]
    rows += [row for one in block.current if (row := block.score(measure, one)) and row.estimate is None]
    incomplete = any(row.best != row.worst for row in rows)
    body = (
        [
            name(row.generation),
            interval(row, scale),
            figure(row, scale.unit),
            percent(row.coverage),
            f"{number(row.best, scale.unit)} to {number(row.worst, scale.unit)}" if row.best != row.worst else None,
            _commonest(block, measure, row.generation),
        ]
        for row in rows
    )
    head = [
        "Generation",
        axis(scale),
        block.label(measure),
        "Coverage",
        "Best to worst case",
        "Commonest failure" if measure.pools or measure.metric == "mean" else "Commonest other failure",
    ]
    earlier = "Each model’s latest wave is shown. " * (len(block.current) < len(block.history))
    band = "The pale band runs from the best to the worst case for what is missing." * incomplete
    return join(table(head, body, "scores", "chart"), note(earlier, band))


def _commonest(block: Block, shown: Measure, generation: str) -> Content:
    others: Sequence[Measure] = [
        one for one in block.measures if one.metric == "rate" and not one.pools and one != shown
    ]
    rows = [row for one in others if (row := block.score(one, generation)) and row.estimate]
    if not rows:
        return None
    row = max(rows, key=lambda row: row.estimate)
    return join(block.label(block.measure(row)), " ", some("small", percent(row.estimate)))
