"""What the release gate decides, and on whose word. It opens the report."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...errors import InputError
from ...gate.checks import checks_of
from ...gate.output import unchecked
from ...gate.releases import Gate
from ...gate.results import Result, overall
from ...study.rubric import Criterion
from ..html import Content, alarm, bold, join, notice
from ..source import Source
from ..templating import macro
from ..wording import among, count, name, number, spoken, words

SHOWN = 4
ORDER = ("fail", "inconclusive", "pass")

card = macro("findings.html", "decision")
message = macro("parts.html", "message")


def decided(source: Source) -> list[Result]:
    """Failed checks first. Among them the critical ones lead, and then those furthest over their limits."""
    results = Gate(source.study, source.connection, list(checks_of(source.study))).results()
    results.sort(key=lambda one: one.limit - (one.estimate or 0))
    return sorted(results, key=lambda one: (ORDER.index(one.outcome), not _critical(source, one), not one.audit))


def write(source: Source, links: Callable[[Result], Content] = lambda _: None) -> Content:
    """`mh view` adds `links` to each check."""
    if not source.study.spec.gate:
        return None
    try:
        results = decided(source)
    except InputError as error:
        return alarm(bold("The release gate cannot be checked. "), str(error))
    generations = dict.fromkeys(one.generation for one in results)
    cards = [_card(source, [one for one in results if one.generation == each], links) for each in generations]
    return [*(notice("open", bold(warning)) for warning in unchecked(results)), *cards]


def _card(source: Source, results: Sequence[Result], links: Callable[[Result], Content]) -> Markup:
    what = "its audit" if all(one.audit for one in results) else "the release gate"
    checks = [(one.outcome, join(bold(rule(source, one)), " ", _why(source, one), links(one))) for one in results]
    shown = max(SHOWN, sum(one.outcome == "fail" for one in results))
    return card(results[0].generation, overall(results), what, checks, shown)


def _criterion(source: Source, one: Result) -> Criterion | None:
    return source.study.rubrics[one.rubric].by_id.get(one.criterion)


def _critical(source: Source, one: Result) -> bool:
    return bool((criterion := _criterion(source, one)) and criterion.critical)


def rule(source: Source, one: Result) -> Markup:
    criterion = _criterion(source, one)
    what = f"“{words(one.criterion)}”" if criterion else "all criteria together"
    place = join(what, " in the suite ", name(one.suite), one.where and f" ({one.where})")
    limit = number(one.limit, "mean" if one.metric == "mean" else "rate")
    replies = among("replies", criterion)
    arises = f" It arises where {criterion.condition.replace('_', ' ')}." if criterion and criterion.when else None
    if one.check == "no_critical":
        return join("No reply may be critical on ", place, ".")
    if one.baseline:
        baseline = "the release before" if one.baseline == "previous" else name(one.baseline)
        worse = f" it may be at most {limit.replace('%', ' points')} worse than "
        return join("On ", place, worse, baseline, f", among {replies}" * (replies != "replies"), ".", arises)
    share = replies if criterion else "ratings"
    return join(f"At most {limit} of {share} may fail on ", place, ".", arises)


def found(source: Source, one: Result) -> str:
    """What follows "found"."""
    figure = Row(estimate=one.estimate, low=one.low, high=one.high)
    if one.check == "no_critical":
        return count(int(one.estimate or 0), "critical reply", "critical replies")
    if one.baseline:
        return f"a change for the worse of {spoken(figure, 'change' if one.metric == 'mean' else 'rate_change')}"
    criterion = _criterion(source, one)
    those = " of those for which it arises" if criterion and criterion.when else ""
    return f"that {spoken(figure, 'rate')}{those} fail"


def _why(source: Source, one: Result) -> Markup:
    if not one.audit or one.outcome == "inconclusive":
        basis = one.labels is not None and (one.labels or not one.audit) and f" This rests on {one.rests_on}."
        return join(message(one.reason), basis or None)
    side = "keeps within" if one.outcome == "pass" else "goes over"
    return join(
        f"People read {count(one.labels or 0, 'reply', 'replies')}, picked at random, and found {found(source, one)}. "
        f"So on new items like these, the model {side} that limit. An audit says so wrongly at most 1 time in 40.",
    )
