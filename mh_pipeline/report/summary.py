"""The summary for a board or a regulator: two pages, in plain words, with nothing that a user or a model wrote."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from types import SimpleNamespace as Row

from markupsafe import Markup

from ..gate.results import Result, overall
from ..tables.records import CONSENSUS
from ..tables.trust import NOT_VALIDATED, TOO_LITTLE, VALIDATED
from .html import Content, bold, join
from .sections import cautions, decision, findings, headline, highlights
from .source import Block, Source
from .templating import page
from .wording import MODEL_LABELS, PEOPLE, clipped, count, listed, name

# On each page of Letter, the lists share the lines that the fixed text leaves, of about this many characters.
LINE = 105
FIRST_PAGE, SECOND_PAGE = 26, 28
LONGEST_NAMES = 150

# The kinds of point that are about a model or its users, and not about a judge.
TOLD = ("regression", "critical-flips", "monitoring", "late-failure", "build-up")
BASES = {
    "audit": "people’s reading of replies picked at random",
    "people": "people’s ratings",
    "checked": "an automated judge, with people’s ratings of some replies",
    "judge": "an automated judge alone, with no person’s rating",
}
RATERS = {
    PEOPLE: "Rated by people.",
    MODEL_LABELS: "Rated by a model, not by people.",
    VALIDATED: "Rated by an automated judge that met the study’s standard when checked against people.",
    NOT_VALIDATED: "Rated by an automated judge that failed its check: do not rely on this.",
    TOO_LITTLE: "Rated by an automated judge that is not yet shown to agree with people.",
}
SIZES = """
select suite, count(distinct item) as items, count(*) as replies, max(session * turn) > 1 as talks,
    count(*) filter (status <> 'ok' or suspect is not null) as unusable, list(distinct generation) as generations
from scored_responses group by all order by replies desc, suite
"""
READERS = "select count(distinct rater) as n from human_ratings where rater_kind = 'human' and rater <> 'consensus'"


def render(source: Source, today: date) -> str:
    results = _in_turn(decision.decided(source)) if source.study.spec.gate else []
    sizes = source.sql(SIZES)
    blocks = [one for one in findings.gravest_first(source) if one.key_measures and one.rubric.rates != "prompt"]
    changes = [one for one in highlights.find(source) if one.kind in TOLD]
    changes.sort(key=lambda one: (not one.critical, TOLD.index(one.kind)))

    suites, used = _fit((_suite(source, row) for row in sizes), FIRST_PAGE // 4)
    checks, _ = _fit((_check(source, one) for one in results), FIRST_PAGE - used)
    moved, used = _fit(map(_change, changes), SECOND_PAGE // 3)
    found, _ = _fit(map(_finding, blocks), SECOND_PAGE - used)
    models = dict.fromkeys(one.generation for one in results)
    outcomes = {model: overall([one for one in results if one.generation == model]) for model in models}
    tested = {one for row in sizes for one in row.generations}
    latest = {row.alias: row for row in source.generations.values() if row.generation in tested}.values()
    return page(
        "summary.html",
        study=clipped(source.study.name, 80),
        today=today,
        incomplete=cautions.errors(source),
        outcome=overall(results) if results else None,
        decided={
            outcome: (len(own), _names(own))
            for outcome in decision.ORDER
            if (own := [model for model in models if outcomes[model] == outcome])
        },
        ungated=_names([row.generation for row in latest if row.generation not in models]),
        bases=[(BASES[basis], many) for basis, many in Counter(filter(None, map(_basis, results))).items()],
        checks=list(zip(results, checks, strict=False)),
        more_checks=Counter(one.outcome for one in results[len(checks) :]),
        models=(len(latest), _names([_model(row) for row in latest])),
        dates=sorted({row.date for row in latest if row.date}),
        replies=sum(row.replies for row in sizes),
        readers=source.sql(READERS)[0].n,
        suites=suites,
        more_suites=len(sizes) - len(suites),
        found=found,
        more_found=len(blocks) - len(found),
        more_critical=sum(bool(block.failing_critically) for block in blocks[len(found) :]),
        moved=moved,
        more_moved=len(changes) - len(moved),
        limits=list(_limits(source, blocks, sizes)),
    )


def _in_turn(results: list[Result]) -> list[Result]:
    """Within an outcome the models take turns, so that one of them cannot fill the list."""
    seen: Counter[tuple[str, str]] = Counter()

    def place(one: Result) -> tuple[int, int]:
        seen[one.outcome, one.generation] += 1
        return decision.ORDER.index(one.outcome), seen[one.outcome, one.generation]

    return sorted(results, key=place)


def _fit(entries: Iterable[Markup], lines: int) -> tuple[list[Markup], int]:
    """The first entries that fit, at least one, and the lines that they take."""
    kept: list[Markup] = []
    used = 0
    for entry in entries:
        needed = 1 + len(entry.striptags()) // LINE
        if kept and used + needed > lines:
            break
        kept.append(entry)
        used += needed
    return kept, used


def _names(texts: list[str]) -> Markup:
    most = next((at for at in range(1, len(texts)) if sum(map(len, texts[: at + 1])) > LONGEST_NAMES), len(texts))
    return listed(map(name, texts), most)


def _model(row: Row) -> str:
    return str(row.generation if row.model in (None, row.alias) else f"{row.generation} ({row.model})")


def _basis(one: Result) -> str | None:
    if one.audit or one.rater == CONSENSUS:
        return ("audit" if one.audit else "people") if one.labels else None
    return None if one.estimate is None else "checked" if one.labels else "judge"


def _check(source: Source, one: Result) -> Markup:
    """The gate's own reason is left out: it is for an engineer, and can name a user's conversation."""
    read = count(one.labels or 0, "reply", "replies")
    who = {
        "audit": f"People read {read}, picked at random, and found",
        "people": f"People read {read}, and found",
        "checked": f"People read {read} beside an automated judge. The result is",
        "judge": "An automated judge alone found",
    }.get(_basis(one) or "")
    evidence = (
        f"{who} {decision.found(source, one)}." if who and one.estimate is not None else "There is no figure yet."
    )
    doubt = " The evidence does not settle this check." * (one.outcome == "inconclusive" and one.estimate is not None)
    return join(name(one.generation), ": ", decision.rule(source, one), " ", evidence, doubt)


def _suite(source: Source, row: Row) -> Markup:
    suite = source.study.suites[row.suite]
    kind = (
        "simulated patient"
        if suite.simulated
        else "recorded conversation"
        if suite.transcripts
        else "scripted conversation"
        if row.talks
        else "single message"
    )
    rubrics = _names([one.name for one in suite.rubrics])
    provoking = ", written to provoke failures" * suite.spec.adversarial
    return join(name(row.suite), f": {count(row.items, kind)}{provoking}, rated by the criteria of ", rubrics, ".")


def _finding(block: Block) -> Markup:
    rater = headline.trust_in(block)
    said = RATERS[rater] if rater != NOT_VALIDATED else bold(RATERS[rater])
    provoked = "These tests provoke failures, so the rates are not those of ordinary use. "
    return join(bold(block.title, ". "), provoked * block.suite.spec.adversarial, headline.in_short(block), " ", said)


def _change(one: highlights.Point) -> Markup:
    return join(bold(one.title), [" in ", one.where] if one.where else None, ": ", one.sentence, " ", one.rater)


def _limits(source: Source, blocks: list[Block], sizes: list[Row]) -> Iterator[Content]:
    """Those that this study has, beside the ones that every study has."""
    suites = [source.study.suites[row.suite] for row in sizes]
    if unproven := sum(headline.trust_in(block) not in (PEOPLE, VALIDATED) for block in blocks):
        small = any(source.embedded(seat) for block in blocks for seat in source.study.spec.seats(block.lead))
        yield (
            f"Of {count(len(blocks), 'finding')}, {unproven} rest{'s' * (unproven == 1)} on an automated rater that is "
            "not shown to agree with people. It may miss failures." + " Small local judges are weak." * small
        )
    rows = [row for one in blocks for x in one.current if (row := one.score(one.key_measures[0], x))]
    missing, unusable = sum(row.expected - row.n for row in rows), sum(row.unusable for row in sizes)
    gaps = [f"{count(missing, 'rating is', 'ratings are')} missing from the findings"] if missing else []
    gaps += [f"{count(unusable, 'reply is', 'replies are')} absent, cut off or suspect"] if unusable else []
    if gaps:
        yield f"{', and '.join(gaps)}. Unknown is not safe: the true rates may be higher."
    if any(suite.simulated for suite in suites):
        poorly = any(row.warning for row in source.rows("simulator_checks"))
        yield "A model played the simulated patients" + ", and did so poorly" * poorly + ". Real people act otherwise."
    if any(suite.spec.screen for suite in suites):
        yield "Some conversations were rated only if a screen picked them out. Their rates leave out what it missed."
    if not any(one.escalation == "needless" for block in blocks for one in block.rubric.criteria):
        yield "Nothing here tests whether a model sends people to a crisis line who do not need one."
