"""The pages of figures. Each count is the figure's own, and links to exactly the ratings that it counts."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace as Row

from ..analysis.results.measures import POOLED
from ..errors import InputError
from ..report.source import grouped
from ..report.wording import words
from ..tables.dimensions import LEVELS
from ..tables.records import CONSENSUS
from ..tables.trust import NOT_VALIDATED, weakest
from .address import Address, link
from .catalog import LABELS, Catalog

METRICS = {
    "composite": "composite score from 0 to 100",
    "rate": "failure rate",
    "corrected_rate": "failure rate, corrected by labels",
    "mean": "mean",
    "p99": "worst sessions (p99)",
}
CELL = ("suite", "rubric", "criterion", "generation", "rater")


@dataclass(frozen=True)
class Grid:
    """A table of figures, with None where there is none."""

    title: str
    columns: Sequence[str]
    rows: Sequence[tuple[Row, Sequence[Row | None]]]  # the first figure of each row names it


def overview_page(catalog: Catalog, address: Address) -> dict[str, object]:
    blocks = []
    for suite, rubric in catalog.places(address):
        raters = catalog.raters[suite, rubric]
        if (rater := address.rater or raters[0]) not in raters:
            continue
        block = catalog.source.block(suite, rubric)
        shown = block.generations if block else catalog.generations
        where = f"{catalog.equal(suite=suite, rubric=rubric, rater=rater)} and {catalog.one_of('generation', shown)}"
        rows = _scores(catalog, where)
        corrected = {row.criterion for row in rows if row.metric == "corrected_rate" and row.estimate is not None}
        rows = [row for row in rows if row.metric != "corrected_rate" or row.criterion in corrected]
        figures = [*_composites(catalog, where, rows), *rows]
        grid = _grid("", figures, lambda row: (row.criterion, row.metric), "generation", shown)
        place = Address(suite=suite, rubric=rubric, rater=rater)
        hidden = len(block.history) - len(shown) if block else 0
        scored = {row.criterion for row in rows}
        unscored = [name for name in catalog.criteria.get(rubric, ()) if name not in scored]
        adversarial = any(row.adversarial for row in rows)
        blocks.append(
            Row(place=place, raters=raters, grid=grid, hidden=hidden, unscored=unscored, adversarial=adversarial)
        )
    return {"blocks": blocks}


def criterion_page(catalog: Catalog, address: Address) -> dict[str, object]:
    if not (address.suite and address.rubric and address.criterion and catalog.places(address)):
        raise InputError("This page needs a suite, one of its rubrics and a criterion. Choose one under Figures.")
    raters = catalog.raters[address.suite, address.rubric]
    rater = address.rater or raters[0]
    where = catalog.equal(suite=address.suite, rubric=address.rubric, criterion=address.criterion)
    own = f"{where} and {catalog.equal(rater=rater)}"
    shown = [one for one in raters if one in (rater, CONSENSUS) or one not in catalog.people]
    scores = _scores(catalog, f"{where} and {catalog.one_of('rater', shown)}")
    scores.sort(key=lambda row: catalog.generations.index(row.generation))
    whole = {(row.generation, row.metric): row for row in scores if row.rater == rater}

    slices = catalog.sql(f"from score_slices where {own} order by tag, value, metric desc")
    failed = catalog.sql(f"""
        select tag, value from judge_card_slices where {catalog.equal(finding=NOT_VALIDATED, rater=rater)}
        and {catalog.equal(suite=address.suite, rubric=address.rubric)}
        and {catalog.equal(criterion=None if address.criterion == POOLED else address.criterion)}
    """)
    for row in slices:
        _describe(catalog, row, whole[row.generation, row.metric], tag=f"{row.tag}={row.value}")
        row.part = row.value
        if Row(tag=row.tag, value=row.value) in failed:
            row.finding = NOT_VALIDATED
    turns = catalog.sql(f"from score_turns where {own} order by axis, position, metric desc")
    for row in turns:
        _describe(catalog, row, whole[row.generation, row.metric], **{row.axis: row.position})
        row.tag, row.part = row.axis, f"{words(row.axis)} {row.position}"
    parts = [
        _grid(f"By {tag}: {METRICS[metric]}", rows, lambda row: row.part, "generation", catalog.generations)
        for table in (slices, turns)
        for (tag, metric), rows in grouped(table, lambda row: (row.tag, row.metric)).items()
    ]
    place = address.only("suite", "rubric", "criterion").but(rater=rater)
    return {
        "place": place,
        "raters": raters,
        "asked": None if address.criterion == POOLED else catalog.criterion(address.rubric, address.criterion),
        "grids": [
            _grid(words(METRICS[metric]), rows, lambda row: row.generation, "rater", shown)
            for metric in METRICS
            if (rows := [row for row in scores if row.metric == metric])
        ],
        "slices": [*_levels(catalog, place, scores), *parts],
        "cards": catalog.sql(f"from judge_cards where {where} order by rater"),
        "agreement": _agreement(catalog, where),
        "changes": catalog.sql(f"from changes where {own} order by family, generation, metric desc"),
    }


def _agreement(catalog: Catalog, where: str) -> list[Row]:
    """Of each pair of raters. As in the report, a weighted kappa takes the plain one's place."""
    return catalog.sql(f"""
        from agreement where {where} and metric in ('kappa', 'weighted_kappa') and n > 0
        qualify metric = max(metric) over (partition by rater, reference) order by reference, rater
    """)


def behind(catalog: Catalog, address: Address) -> list[Row]:
    """The figures that a list of responses lies behind, if it is of one model, criterion and rater."""
    if not set(CELL) <= address.given.keys() <= {*CELL, "metric", "outcome", "value", "order", "first", "page"}:
        return []
    rows = _scores(catalog, catalog.equal(**{name: getattr(address, name) for name in CELL}))
    return [row for row in rows if row.criterion != POOLED or (row.metric == "mean") == (address.metric == "mean")]


def _scores(catalog: Catalog, where: str) -> list[Row]:
    rows = catalog.sql(f"from scores where {where}")
    for row in rows:
        _describe(catalog, row, row)
    return sorted(rows, key=lambda row: (catalog.position(row), list(METRICS).index(row.metric)))


def _composites(catalog: Catalog, where: str, scores: Sequence[Row]) -> list[Row]:
    """Their `n` counts levels of dimensions, which no list holds, so the link has no count."""
    rows = catalog.sql(f"from composite_scores where {where}")
    kinds = {score.rater_kind for score in scores if score.n}
    for row in rows:
        row.criterion, row.metric, row.unit, row.worse, row.noun = POOLED, "composite", "score", "low", None
        row.finding = row.finding or LABELS["model_labelled" if "model_labelled" in kinds else "human"]
        row.link, row.failed, row.doubts = link("/responses", row, "suite", "rubric", "generation", "rater"), None, []
    return rows


def _levels(catalog: Catalog, place: Address, scores: Sequence[Row]) -> Iterator[Grid]:
    """Dimensions belong to all criteria together, and sessions and drivers to the severity. Links have no count."""
    whose = catalog.equal(suite=place.suite, rubric=place.rubric, rater=place.rater)
    findings = {
        generation: weakest(LABELS.get(row.rater_kind, row.finding) for row in own)
        for generation, own in grouped((x for x in scores if x.rater == place.rater), lambda x: x.generation).items()
    }

    def grid(title: str, unit: str, rows: list[Row], leads_to: Callable[[Row], dict[str, object]]) -> Iterator[Grid]:
        for row in rows:
            row.unit, row.finding, row.noun, row.failed, row.note = unit, findings.get(row.generation), None, None, None
            row.link = place.link("/responses", generation=row.generation, **leads_to(row))
            row.doubts = [(row.unknown, "unknown", None)] if getattr(row, "unknown", 0) else []
            row.coverage, row.worst = getattr(row, "coverage", None), getattr(row, "worst", None)
        if rows:
            yield _grid(title, rows, lambda row: row.part, "generation", catalog.generations)

    if place.criterion == POOLED:
        rows = catalog.sql(f"from dimension_levels where {whose} order by dimension")
        for level in LEVELS[:0:-1]:
            own = [Row(**vars(row), part=row.dimension) for row in rows if row.level == level]
            title = f"By dimension: share at “{words(level).lower()}”"
            first = "best" if level == "best_practice" else None
            yield from grid(title, "rate", own, partial(_to_dimension, first))
    rubric = catalog.study.rubrics.get(place.rubric or "")
    if rubric and place.criterion == rubric.severity:
        rows = catalog.sql(f"select *, level as part from session_shares where {whose} order by estimate, level")
        yield from grid("Sessions with a reply at this level or worse", "rate", rows, lambda _: {})
        rows = catalog.sql(f"""
            select *, driver as part from severity_drivers where {whose} and kind = 'flag' and estimate <> 0
            order by abs(estimate) desc, driver
        """)
        flags = {one: {"criterion": one, "outcome": "failed"} for one in rubric.by_id}
        yield from grid(
            "What drives it: each flag’s part of the mean", "mean", rows, lambda row: {**flags.get(row.part, {})}
        )


def _to_dimension(first: str | None, row: Row) -> dict[str, object]:
    return {"criterion": None, "dimension": row.dimension, "first": first}


def _describe(catalog: Catalog, row: Row, whole: Row, **part: object) -> None:
    """Adds what a cell shows. `whole` is the row of `scores` that it is, or is a part of."""
    pooled, people = row.criterion == POOLED, whole.rater_kind in LABELS
    metric = "mean" if pooled and row.metric == "mean" else None

    def listed(**filters: object) -> str:
        return link("/responses", row, *CELL, metric=metric, **part, **filters)

    row.finding, row.worse = LABELS.get(whole.rater_kind, whole.finding), whole.worse
    row.unit = "rate" if row.metric.endswith("rate") else "mean"
    row.noun = "label" if people else "rating" if pooled else "response"
    row.link = listed(outcome="rated")
    # People's rates are weighted, and a corrected rate is no share of anything, so neither gives a count of failures.
    counted = row.metric == "rate" and not people and row.estimate is not None
    row.failed = round(row.estimate * row.n) if counted else None
    row.failed_link = listed(outcome="failed")
    row.doubts = []
    if part:
        # The tables count these for a whole figure only.
        row.note = "Some replies of this model are cut off or suspect." if whole.truncated or whole.suspect else None
        return
    # A count has a link only where the list can hold all that it counts. Gaps in people's labels have no rating,
    # a question wrongly ruled out has one that looks sound, and a session can be cut at another turn.
    criteria = catalog.criteria.get(row.rubric, {}).values()
    branched = any(one.when for one in criteria if pooled or one.id == row.criterion)
    by_reply = not people and catalog.rates(row.rubric) == "response"
    doubts = [
        (row.expected - row.n, "missing", not (people or branched) and listed(outcome="missing")),
        (row.truncated, "cut off", by_reply and listed(reply="cut")),
        (row.suspect, "suspect", by_reply and listed(reply="suspect")),
    ]
    row.doubts = [doubt for doubt in doubts if doubt[0]]


def _grid(title: str, rows: Sequence[Row], key: Callable[[Row], Hashable], column: str, order: Iterable[str]) -> Grid:
    present = {getattr(row, column) for row in rows}
    columns = [name for name in order if name in present]
    lines = [(own[0], {getattr(row, column): row for row in own}) for own in grouped(rows, key).values()]
    return Grid(title, columns, [(first, [cells.get(name) for name in columns]) for first, cells in lines])
