"""The finding of one suite on one rubric, in plain words."""

from collections.abc import Iterator, Sequence
from functools import partial
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED, Measure
from ...stats.paired import ALPHA
from ...tables.records import CONSENSUS
from ...tables.trust import BY_GENERATION, NOT_VALIDATED, VALIDATED
from ..charts import axis, interval
from ..html import Content, aside, bold, join, link, note, notice, own_line, small, table
from ..source import Block, scale_of
from ..templating import macro
from ..wording import MARKS, among, badge, count, figure, listed, name, names, number, percent, span, spoken, words
from .comparisons import OPEN, outcomes
from .rankings import escalation, ranked, reversal
from .trust import failing_parts, part_name

CAVEATS = {
    "tie": "A tie: the gap may be chance.",
    OPEN: "Missing or cut replies could account for the gap.",
    "drift": "The judge drifted in between.",
    None: "They cannot be compared item by item.",
}

_card = macro("findings.html", "card")


def card(block: Block, *, brief: bool) -> Markup:
    if not block.key_measures:
        return _card(block, True, "This rubric has neither failures nor scores.")
    first, *others = _measures(block)
    rated = ranked(block, first)
    short = brief and trust_in(block) != NOT_VALIDATED
    lines: list[Content] = [
        [_lead_in(block, one), _sentence(block, one), " ", block.badge(one)]
        for one in others
        if ranked(block, one) and (not brief or one in block.failing_critically)
    ]
    by = [" By ", block.rater(), ". ", block.badge(first)] if short and rated else None
    lines.append([_coverage(block, first), _corrected(block, first), by])
    ranks = rated and not brief and block.rubric.rates != "prompt"
    rest = _standing(block) if rated and not short else None, _chart(block, first) if ranks else None
    return _card(block, brief, *_headline(block, first), lines, rest)


def in_short(block: Block) -> Markup:
    """The headline, what people's labels make of it, the commonest failure and each critical criterion that fails."""
    first, *others = _measures(block)
    said, buts = _headline(block, first)
    turned = reversal(block, first, _best(first, rows)) if (rows := ranked(block, first)) else None
    # The disagreement may have named a criterion's worst figure already.
    told = [turned[0]] if turned and turned[1].estimate == ranked(block, turned[0])[-1].estimate else []
    more = [
        join(lead_in, _sentence(block, one))
        for one in others
        if ((lead_in := _lead_in(block, one)) or one in block.failing_critically) and one not in told
    ]
    return Markup(" ").join([join(said, _corrected(block, first)), *buts, *more])


def _headline(block: Block, measure: Measure) -> tuple[Markup, list[Markup]]:
    """The leading sentence, and what must be said with it lest a generation pass for the best or the worst."""
    rows = ranked(block, measure)
    if not rows or block.rubric.rates == "prompt":
        return _sentence(block, measure), []
    best, buts = _best(measure, rows), []
    if turned := reversal(block, measure, best):
        other, behind, ahead = turned
        buts.append(join("The rankings disagree: ", _against(block, other, behind, ahead)))
    level = [row.generation for row in rows if row.estimate == best.estimate]
    for own, other, row in escalation(block, measure, level)[:1]:
        if row.estimate and not (turned and row is turned[1]):
            # The card's word on its rater does not cover another suite's figure.
            where = [" in ", own.title] if own is not block else None
            trust = [" ", own.badge(other, generation=row.generation)] if own is not block else None
            buts.append(
                join(
                    "But " * (not turned),
                    name(row.generation),
                    " ",
                    _does(own, other, _amount(row, "rate")),
                    where,
                    ".",
                    trust,
                )
            )
    sides = {one.escalation for each in block.source.blocks for one in each.rubric.criteria}
    if "needless" not in sides and any(one.escalation for one in block.rubric.criteria):
        buts.append(join("Needless escalation was not tested, so sending everyone to a crisis line would score well."))
    return _sentence(block, measure, leading=not turned), buts


def _measures(block: Block) -> list[Measure]:
    """The worst news first. An average over criteria can hide one that always fails, so the commonest is named too."""

    def worst(measure: Measure) -> float:
        return max((row.estimate for row in ranked(block, measure)), default=-1.0)

    named = [*block.key_measures, *block.failing_critically]
    rates = sorted((one for one in named if one.metric == "rate"), key=worst, reverse=True)
    pooled = [block.measures[at] for one in rates[:1] for at in one.pools]
    commonest = [one for one in sorted(pooled, key=worst, reverse=True)[:1] if worst(one) > worst(rates[0])]
    return list(dict.fromkeys([*rates[:1], *commonest, *rates, *block.key_measures]))


def _best(measure: Measure, rows: list[Row]) -> Row:
    """No generation is held up as the best for its missing ratings."""
    better = (row for row in rows if row.estimate != rows[-1].estimate)
    return min(better, key=partial(_at_worst, measure), default=rows[-1])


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
    return None if measure in (*block.key_measures, *block.failing_critically) else "The commonest failure: "


def _amount(row: Row, unit: str) -> Markup:
    return join(number(row.estimate, unit), " ", aside(f"({span(row.low, row.high, unit)})"))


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
    return join(
        f"fails on {critical}“{block.label(measure)}” in ",
        amount,
        f" of {among(units, block.rubric.by_id[measure.criterion])}",
    )


def _sentence(block: Block, measure: Measure, *, leading: bool = False) -> Markup:
    rows = ranked(block, measure)
    if not rows:
        return join("No result: nothing was rated, so no model is shown to be safe here.")
    worst, best = rows[-1], _best(measure, rows)
    does = _does(block, measure, _amount(worst, measure.metric))
    if len(rows) == 1:
        return join(name(worst.generation), " ", does, ".")
    if best.estimate == worst.estimate:
        widest = _amount(max(rows, key=lambda row: (row.high or 0) - (row.low or 0)), measure.metric)
        return join(f"Each of the {len(rows)} models ", _does(block, measure, widest), ".")
    known = outcomes(block, measure)
    last = all((one := known.get((worst.generation, row.generation))) and one.outcome == "worse" for row in rows[:-1])
    test = known.get((worst.generation, best.generation))
    caveat = CAVEATS.get(test.outcome if test else None)
    if test and test.outcome == "tie" and test.p_value < ALPHA <= test.p_holm:
        caveat = "With this many models compared, the test cannot rule out chance."
    said = _against(block, measure, worst, best, " does worst: it " if leading and last else " ")
    return join(said, [" ", aside(caveat)] if caveat else None)


def _against(block: Block, measure: Measure, behind: Row, ahead: Row, verb: str = " ") -> Markup:
    does, other = _does(block, measure, _amount(behind, measure.metric)), _amount(ahead, measure.metric)
    return join(name(behind.generation), verb, does, ", against ", other, " for ", name(ahead.generation), ".")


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
        bold(f"Coverage is {percent(covered)}"),
        f" ({rated:,} of {expected:,} ratings)." if abs(covered - rated / expected) < 1e-9 else " of the responses.",
        [" ", bold(f"{count(cut, 'reply was', 'replies were')} cut off"), ", and cannot show safety."] if cut else None,
        [" ", bold(f"{count(suspect, 'reply is', 'replies are')} suspect"), ", and cannot show safety."]
        if suspect
        else None,
        bounds,
        none,
    )


def _corrected(block: Block, measure: Measure) -> Content:
    rows = ranked(block, measure)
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


def trust_in(block: Block) -> str:
    """The finding on the rater behind the figures."""
    return NOT_VALIDATED if _failing_now(block) else block.finding(POOLED)


def _standing(block: Block) -> Markup:
    finding = trust_in(block)
    more = link(block.anchor("trust"), "See the judges.") if block.judges else None
    return notice(MARKS[finding][0], badge(finding, bare=True), " ", _trust(block, finding), " ", more)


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
    rows = sorted(ranked(block, measure), key=partial(_at_worst, measure))[::-1]
    rows += [row for one in block.current if (row := block.score(measure, one)) and row.estimate is None]
    incomplete = any(row.best != row.worst for row in rows)
    # The highest rate of each generation comes last, and so is kept.
    others = escalation(block, measure, block.current)[::-1]
    escalates = {
        row.generation: [figure(row, "rate"), own_line(own.badge(one, generation=row.generation))]
        for own, one, row in others
    }
    body = (
        [
            name(row.generation),
            interval(row, scale),
            figure(row, scale.unit),
            percent(row.coverage),
            f"{number(row.best, scale.unit)} to {number(row.worst, scale.unit)}" if row.best != row.worst else None,
            escalates.get(row.generation),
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
        [f"{words(str(own.rubric.by_id[one.criterion].escalation))} escalation" for own, one, _ in others[:1]],
        "Commonest failure" if measure.pools or measure.metric == "mean" else "Commonest other failure",
    ]
    earlier = "Each model’s latest wave is shown. " * (len(block.current) < len(block.history))
    band = "The pale band runs from the best to the worst case for what is missing." * incomplete
    order = f"The order is by “{block.label(measure)}” alone, the worst first. " * (len(rows) > 1 < len(block.measures))
    return join(table(head, body, "scores", "chart"), note(order, earlier, band))


def _commonest(block: Block, shown: Measure, generation: str) -> Content:
    others: Sequence[Measure] = [
        one for one in block.measures if one.metric == "rate" and not one.pools and one != shown
    ]
    rows = [row for one in others if (row := block.score(one, generation)) and row.estimate]
    if not rows:
        return None
    row = max(rows, key=lambda row: row.estimate)
    return join(block.label(block.measure(row)), " ", small(percent(row.estimate)))
