"""Rates and scores of each generation, by criterion and by topic."""

from markupsafe import Markup

from ...analysis.results.measures import Measure
from ...tables.records import CONSENSUS
from ..charts import RATE, axis, bar, bars, interval, panels, shaded
from ..html import NOTHING, Content, explained, fold, grid, join, looked_up, note, query, small, table, topic
from ..source import Block, Source, distinct, each_block, grouped, keyed, scale_of
from ..wording import MODEL_LABELS, PEOPLE, badge, count, figure, name, number, percent, words
from . import comparisons

MOST_MARKS = 48  # beyond this, a heat map reads better than a panel for each criterion
MOST_TAGS = 8


def write(source: Source) -> Markup:
    return each_block(source, _block, "results")


def _block(block: Block) -> Markup:
    measures = sorted(
        block.measures,
        key=lambda one: (
            one.metric != "rate",
            one not in block.key_measures and not block.is_critical(one),
            not one.pools,
        ),
    )
    if not any(row.estimate is not None for row in block.scores.values()):
        return NOTHING
    plots = panels((_panel(block, measure) for measure in measures), wide=True)
    if len(block.generations) == 1:
        plots = join(_profile(block, own) for own in _by_scale(measures))
    heat = grid(
        [(one, name(one)) for one in block.generations],
        [(one, block.heading(one)) for one in measures],
        lambda generation, measure: shaded(block.score(measure, generation), scale_of(measure)),
        "scores",
    )
    dense = block.suite.spec.adversarial or len(measures) * len(block.generations) > MOST_MARKS
    gaps = any(row.best != row.worst for row in block.scores.values() if row.rater == block.lead)
    cut = len(block.history) - len(block.generations)
    return join(
        note(
            "By ",
            block.rater(),
            ". A rate is the share of rated responses that fail. ",
            "Darker is worse."
            if dense
            else "A line is a 95% interval."
            + " A pale band runs from the best to the worst case for what is missing." * gaps,
            [f" Left out: {count(cut, 'earlier wave')}, which ", query("scores"), " has."] if cut else None,
        ),
        [heat, fold("The same as charts", plots)]
        if dense
        else [plots, fold("The same as a heat map", heat, about="Darker is worse.")],
        _profiles(block),
        comparisons.write(block),
        _corrected(block, measures),
        _slices(block),
        _by_rater(block, measures),
    )


def _panel(block: Block, measure: Measure) -> Markup:
    scale = scale_of(measure)
    rows = [
        [name(one), interval(row, scale), figure(row, scale.unit)]
        for one in block.generations
        if (row := block.score(measure, one))
    ]
    return bars(block.heading(measure), scale, rows, "scores")


def _by_scale(measures: list[Measure]) -> list[list[Measure]]:
    return [[one for one in measures if scale_of(one) == scale] for scale in dict.fromkeys(map(scale_of, measures))]


def _profile(block: Block, measures: list[Measure]) -> Markup:
    """A lone generation's figures on one scale, in one chart."""
    scale, (generation,) = scale_of(measures[0]), block.generations
    rows = (
        [block.heading(one), interval(row, scale), figure(row, scale.unit)]
        for one in measures
        if (row := block.score(one, generation))
    )
    return table([name(generation), axis(scale), ""], rows, "scores", "chart")


def _corrected(block: Block, measures: list[Measure]) -> Markup:
    if not block.judges or CONSENSUS not in block.kinds:
        return NOTHING
    judge, human = block.judges[0], block.kinds[CONSENSUS] == "human"
    parts = []
    for measure in (one for one in measures if one.metric == "rate"):
        rows: list[list[Content]] = []
        for generation in block.generations:
            corrected, people = (
                block.score(measure, generation, judge, "corrected_rate"),
                block.score(measure, generation, CONSENSUS),
            )
            if corrected and people and people.n:
                figures = (figure(row, "rate") for row in (block.score(measure, generation, judge), corrected, people))
                rows.append(
                    [name(generation), *figures, f"{people.n:,}", percent(corrected.undecided), note(corrected.note)]
                )
        head = ["Generation", "Raw", "Corrected", "People only" if human else "Labels only", "Labels", "Undecided", ""]
        parts.append(topic(block.heading(measure, judge), table(head, rows, "scores")))
    about = [
        "The raw rate is by ",
        block.rater(judge),
        ". The corrected rate takes off the errors that the labelled sample shows it to make (PPI++). ",
        None if human else "These labels are a model’s, so this is no correction by people.",
    ]
    return fold(f"Raw, corrected and {'people' if human else 'labels'}-only rates", parts, about=about)


def _slices(block: Block) -> Content:
    rows = block.rows(
        "score_slices",
        rater=block.lead,
        generation=block.generations,
        criterion=[one.criterion for one in block.key_measures],
    )
    tags = grouped(rows, lambda row: row.tag)
    folds = []
    for tag, own in sorted(tags.items(), key=lambda each: each[0] not in ("week", "month"))[:MOST_TAGS]:
        found = keyed(own, "criterion", "metric", "generation", "value")
        values, parts = [(one, name(one)) for one in sorted(distinct(own, "value"))], []
        for measure in block.key_measures:
            cells = {
                (row.value, row.generation): shaded(row, scale_of(measure), small(f"n = {row.n:,}"))
                for key, row in found.items()
                if key[:2] == (measure.criterion, measure.metric)
            }
            sides = [(one, name(one)) for one in block.generations]
            parts.append(
                topic(
                    block.heading(measure),
                    grid(values, sides, looked_up(cells), "score_slices"),
                )
            )
        folds.append(
            fold(["By ", name(tag)], parts, about="Slices are small, and no difference between them is tested.")
        )
    return [
        folds,
        note(f"Left out: {count(len(tags) - MOST_TAGS, 'tag')}; see ", query("score_slices"), ".")
        if len(tags) > MOST_TAGS
        else None,
    ]


def _by_rater(block: Block, measures: list[Measure]) -> Markup:
    def of(rater: str) -> Markup:
        def fill(generation: str, measure: Measure) -> Markup:
            row = block.score(measure, generation, rater)
            if row is None or row.estimate is None:
                return shaded(row, scale_of(measure))
            bounds = f"{number(row.best, measure.metric)} to {number(row.worst, measure.metric)}"
            missing = small(f"{percent(row.coverage)} rated; best to worst {bounds}") if row.best != row.worst else None
            return shaded(
                row,
                scale_of(measure),
                missing,
                small(f"{percent(row.undecided)} undecided") if row.undecided else None,
            )

        sides = [(one, name(one)) for one in block.generations], [(one, block.heading(one, rater)) for one in measures]
        return fold([name(rater), " (retired)" * block.source.retired(rater)], grid(*sides, fill, "scores"))

    return fold("Every judge’s and jury’s own figures", map(of, block.raters))


def _profiles(block: Block) -> Markup:
    groups = grouped(
        block.rows("failure_profiles", generation=block.generations),
        lambda row: (row.rater_kind != "human", row.rater, row.rater_kind, row.criterion),
    )
    parts = []
    for (_, rater, kind, criterion), rows in sorted(groups.items()):
        figures = []
        for generation, own in grouped(rows, lambda row: row.generation).items():
            first = own[0]
            body = (
                [explained(words(row.category), row.meaning), bar(row.estimate), figure(row, "rate")]
                for row in sorted(own, key=lambda row: row.position)
            )
            counts = (
                f"{count(first.n, 'comment')} sorted, {first.unsorted:,} unsorted; "
                f"{count(first.no_comment, 'low rating')} without a comment."
            )
            figures.append(bars(name(generation), RATE, body if first.n else (), "failure_profiles", note(counts)))
        whose = {"human": badge(PEOPLE), "model_labelled": badge(MODEL_LABELS)}.get(kind) or join(
            name(rater), " ", badge(block.finding(criterion, rater))
        )
        parts.append(topic([f"Low on {words(criterion).lower()}: ", whose], panels(figures, wide=True)))
    return fold(
        "Why responses scored low",
        parts,
        opened=len(parts) == 1,
        about="A model sorted the raters’ comments into these categories, and a comment can be in several.",
    )
