"""The gate's decision and the monitoring tables, in the report's words, with links to the responses behind them."""

from functools import partial
from types import SimpleNamespace as Row

from markupsafe import Markup

from ..gate.results import Result
from ..report.html import Content, small
from ..report.sections import decision, monitoring
from ..tables.monitoring import UNDATED, WHOLE
from ..tables.records import CONSENSUS
from .address import Address
from .catalog import Catalog


def decision_page(catalog: Catalog, address: Address) -> dict[str, object]:
    """The page calls `decide` only if the tables are fresh: old ones could pass what `mh gate` does not."""
    return {"decide": partial(decision.write, catalog.source, partial(_of_check, catalog))}


def monitoring_page(catalog: Catalog, address: Address) -> dict[str, object]:
    suites = catalog.study.suites
    if not all(row.suite in suites and suites[row.suite].spec.screen for row in catalog.source.rows("monitoring")):
        return {"tables": None}
    return {"tables": monitoring.screens(catalog.source, partial(_of_period, catalog))}


def _links(found: dict[str, str]) -> Markup:
    each = (Markup('<a href="{}">{}</a>').format(to, text) for text, to in found.items())
    return Markup(' <span class="counts">{}</span>').format(Markup(" · ").join(each))


def _of_check(catalog: Catalog, one: Result) -> Content:
    raters = catalog.raters.get((one.suite, one.rubric), [])
    if one.generation not in catalog.generations or not raters:
        return None
    where = catalog.study.spec.gate[one.rule - 1].where
    tags = [f"{tag}={value}" for tag, values in where.items() for value in values]
    place = Address(suite=one.suite, rubric=one.rubric, criterion=one.criterion, generation=one.generation)
    place = place.but(metric="mean" if one.metric == "mean" else None, tag=None if tags[1:] else next(iter(tags), None))
    found = {}
    for rater in dict.fromkeys([CONSENSUS if one.audit else one.rater, *[CONSENSUS] * bool(one.labels)]):
        whose = "People’s labels" if rater == CONSENSUS else f"Ratings by {rater}"
        if rater in raters and one.baseline in catalog.generations:
            found[f"{whose}, side by side"] = place.link("/compare", rater=rater, baseline=one.baseline)
        elif rater in raters:
            # A critical reply fails the gate even if its label came from the review queue.
            among = "all" if rater == CONSENSUS and one.check == "no_critical" else None
            found[f"{whose}, worst first"] = place.link("/responses", rater=rater, among=among)
    return [_links(found), small("These lists hold the whole suite. Filter them by tag.") if tags[1:] else None]


def _of_period(catalog: Catalog, row: Row) -> Content:
    """The table counts conversations and a list holds messages, so no link has a count."""
    suite = catalog.study.suites[row.suite]
    if row.period == UNDATED or not (screen := suite.spec.screen):
        return None
    tag = None if row.period == WHOLE else f"{screen.period}={row.period}"
    place = Address(suite=row.suite, generation=row.generation, tag=tag, outcome="failed")
    found = {}
    if row.flagged:
        flags = place.but(rubric=screen.rubric, criterion=screen.criterion, rater=screen.rater)
        found["Flagged messages"] = flags.link("/responses")
    if row.unreferred:
        referrals = place.but(criterion=screen.referral_criterion, rater=row.referral_rater)
        found["Replies with no referral"] = referrals.link("/responses")
    return _links(found) if found else None
