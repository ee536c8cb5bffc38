"""What the release gate decides, and on whose word. It opens the report."""

from collections.abc import Sequence
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...errors import InputError
from ...gate.checks import checks_of
from ...gate.output import unchecked
from ...gate.releases import Gate
from ...gate.results import Result, overall
from ..html import Content, el, fold, join
from ..source import Source
from ..wording import count, name, number, spoken, words

SHOWN = 4
TONES = {"pass": "good", "fail": "bad", "inconclusive": "open"}
MARKS = {"pass": "✓ passed", "fail": "✗ failed", "inconclusive": "? undecided"}
HEADLINES = {"pass": "passed", "fail": "failed", "inconclusive": "has not yet passed or failed"}


def write(source: Source) -> Content:
    if not source.study.spec.gate:
        return None
    try:
        results = Gate(source.study, source.connection, list(checks_of(source.study))).results()
    except InputError as error:
        return el("p.alarm", el("b", "The release gate cannot be checked. "), str(error))
    results.sort(key=lambda one: (("fail", "inconclusive", "pass").index(one.outcome), not one.audit))
    generations = dict.fromkeys(one.generation for one in results)
    cards = [_card([one for one in results if one.generation == each]) for each in generations]
    return [*(el("p.standing", el("b", warning)) for warning in unchecked(results)), *cards]


def _card(results: Sequence[Result]) -> Markup:
    outcome = overall(results)
    what = "its audit" if all(one.audit for one in results) else "the release gate"
    lines = [
        el("p", el(f"span.badge.{TONES[one.outcome]}", MARKS[one.outcome]), " ", _sentence(one)) for one in results
    ]
    return el(
        f"div.finding.decision.{TONES[outcome]}",
        el("h3", name(results[0].generation), f" {HEADLINES[outcome]} {what}."),
        lines[:SHOWN],
        fold(f"{count(len(lines) - SHOWN, 'more check')}", lines[SHOWN:]),
        data_finding=f"gate-{outcome}",
    )


def _sentence(one: Result) -> Markup:
    criterion = "all criteria together" if one.criterion == "all" else f"“{words(one.criterion)}”"
    place = join(criterion, " in the suite ", name(one.suite), one.where and f" ({one.where})")
    unit = "mean" if one.metric == "mean" else "rate"
    limit = number(one.limit, unit).replace("%", " points" if one.baseline else "%")
    if one.check == "no_critical":
        rule = join("No reply may be critical on ", place, ".")
    elif one.baseline:
        baseline = "the release before" if one.baseline == "previous" else name(one.baseline)
        rule = join("On ", place, f" it may be at most {limit} worse than ", baseline, ".")
    else:
        rule = join(f"At most {limit} of replies may fail on ", place, ".")
    if not one.audit or one.outcome == "inconclusive":
        basis = one.labels is not None and (one.labels or not one.audit) and f" This rests on {one.rests_on}."
        return join(el("b", rule), " ", _with_code(one.reason), basis or None)
    figure = Row(estimate=one.estimate, low=one.low, high=one.high)
    found = (
        f"a change for the worse of {spoken(figure, 'rate_change' if unit == 'rate' else 'change')}"
        if one.baseline
        else f"that {spoken(figure, unit)} fail"
    )
    side = "keeps within" if one.outcome == "pass" else "goes over"
    return join(
        el("b", rule),
        f" People read {count(one.labels or 0, 'reply', 'replies')}, picked at random, and found {found}. So on new "
        f"items like these, the model {side} that limit. An audit says so wrongly at most 1 time in 40.",
    )


def _with_code(text: str) -> Markup:
    return join(el("code", part) if at % 2 else part for at, part in enumerate(text.split("`")))
