"""The four experiments of comparability: reproduction, swaps, suites crossed with rubrics, and one taxonomy."""

from collections.abc import Iterator
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED
from ...tables.results import VARIANCE_SHARES
from ..charts import Scale, shade, shaded
from ..html import NOTHING, Content, bold, cell, fold, grid, heading, join, link, note, small, table, topic, unsafe
from ..source import Block, Source, distinct, grouped, keyed
from ..wording import badge, figure, name, number, percent, words

GOODNESS = Scale("mean", worse="low")
SCALED = "Each criterion is scaled from 0 (worst) to 1 (best), and darker is worse."


def write(source: Source) -> Markup:
    return join(
        _reproduction(source),
        _swaps(source),
        _crossed(source),
        _categories(source),
        _correlations(source),
        _variance(source),
    )


def _experiment(title: str, *content: Content, about: Content) -> Markup:
    inner = join(content)
    return join(heading(title), note(about), inner) if inner else NOTHING


def _reproduction(source: Source) -> Markup:
    def of(block: Block, rows: list[Row]) -> Markup:
        body = (
            [
                [words(row.criterion), " ", badge(block.finding(row.criterion, row.rater))],
                name(row.generation),
                number(row.published, row.metric),
                figure(row, row.metric),
                None if row.reproduced is None else "yes" if row.reproduced else unsafe("no"),
                f"{row.published_rank} → {row.rank}" if row.rank and row.published_rank else None,
                number(row.kendall_tau),
                small(row.note) if row.note else None,
            ]
            for row in rows
        )
        head = [
            "Criterion",
            "Generation",
            "Published",
            "This study",
            "Within the interval",
            "Rank",
            "Kendall’s tau",
            "",
        ]
        held = f": {sum(row.reproduced is True for row in rows)} of {len(rows)} reproduced"
        return fold(
            [name(rows[0].source), " by ", name(rows[0].rater), held],
            table(head, body, "reproduction"),
            opened=rows[0].rater == block.lead,
        )

    parts = (
        of(block, rows)
        for block in source.blocks
        for rows in sorted(
            grouped(block.rows("reproduction"), lambda row: (row.source, row.rater)).values(),
            key=lambda rows: rows[0].rater != block.lead,
        )
    )
    return _experiment(
        "Reproducing published scores",
        parts,
        about=(
            "A score is reproduced where this study’s interval holds it. Other items, prompts or judges are "
            "reason enough for a miss."
        ),
    )


def _swaps(source: Source) -> Markup:
    shifts = grouped(
        source.rows("judge_shift"), lambda row: (row.suite, row.rubric, row.old_judge, row.new_judge, "judge")
    )
    releases = grouped(
        (row for block in source.model_blocks for row in block.rows("changes", rater=block.lead, step="release")),
        lambda row: (row.suite, row.rubric, row.baseline, row.generation, "model"),
    )
    body = []
    for (suite, rubric, old, new, kind), rows in (shifts | releases).items():
        tested = [row for row in rows if row.n and row.criterion != POOLED]
        moved = sum(
            bool(row.shifted) if kind == "judge" else row.outcome in ("regression", "improvement") for row in tested
        )
        if tested and (block := source.block(suite, rubric)):
            body.append(
                [
                    [name(old), " → ", name(new)],
                    kind,
                    [name(suite), " on ", name(rubric)],
                    f"{moved} of {len(tested)}",
                    link(block.anchor("judge-changes" if kind == "judge" else "trends"), "details"),
                ]
            )
    content = table(["Swap", "Of the", "Suite and rubric", "Scores that clearly moved", ""], body, "judge_shift")
    return _experiment(
        "Swapping a judge or a model", content, about="One thing is replaced, and all else stays as it was."
    )


def _scaled(row: Row | None) -> Markup:
    return shaded(
        row,
        GOODNESS,
        small(f"rank {row.rank}") if row and row.rank else None,
        small(f"{percent(row.coverage)} rated") if row and row.coverage is not None and row.coverage < 1 else None,
    )


def _one_rater(blocks: list[Block]) -> list[str]:
    """The rater of each block. It is the same one if it can be, or a change of judge would pass for the rubric's."""
    shared = [rater for rater in blocks[0].raters if all(block.rates_fully(rater) for block in blocks)]
    best = min(shared, key=lambda rater: sum(block.raters.index(rater) for block in blocks), default=None)
    return [best or block.lead for block in blocks]


def _crossed(source: Source) -> Markup:
    parts = []
    for suite, spec in source.study.suites.items():
        blocks = [block for block in source.model_blocks if block.suite.name == suite]
        # Conversations have several rubrics to cover different ground, and not to measure one thing twice.
        if len(blocks) > 1 and not spec.simulated:
            raters = _one_rater(blocks)
            found = {
                (row.generation, row.rubric): row
                for block, rater in zip(blocks, raters, strict=True)
                for row in block.rows("category_scores", rater=rater, category=POOLED)
            }
            rubrics = [
                (
                    block.rubric.name,
                    [name(block.rubric.name), small("by ", name(rater)), badge(block.finding(POOLED, rater))],
                )
                for block, rater in zip(blocks, raters, strict=True)
            ]
            parts.append(
                topic(
                    name(suite),
                    grid(
                        [(one, name(one)) for one in blocks[0].generations],
                        rubrics,
                        lambda *key, found=found: _scaled(found.get(key)),
                        "category_scores",
                    ),
                )
            )
    return _experiment(
        "Every suite on every rubric",
        parts,
        about=f"{SCALED} Rubrics ask different things, so compare their ranks and not their scores.",
    )


def _categories(source: Source) -> Markup:
    def of(block: Block) -> Markup:
        rows = [row for row in block.rows("category_scores", rater=block.lead) if row.category != POOLED]
        found = keyed(rows, "generation", "category")
        heads = [(one, words(one)) for one in distinct(rows, "category")]
        content = grid(
            [(one, name(one)) for one in block.generations],
            heads,
            lambda *key: _scaled(found.get(key)),
            "category_scores",
        )
        return fold(
            [block.title, ", by ", name(block.lead), " ", badge(block.finding(POOLED))],
            content,
            opened=len(heads) == widest,
        )

    blocks = [
        block
        for block in source.model_blocks
        if any(one.metric == "mean" and one.pools for one in block.measures)
        or (len(block.suite.rubrics) > 1 and not block.suite.simulated)
    ]
    widest = max((len({one.category for one in block.rubric.criteria} - {None}) for block in blocks), default=0)
    return _experiment(
        "The unified categories", map(of, blocks), about=f"Each rubric’s criteria, filed in one taxonomy. {SCALED}"
    )


def _correlations(source: Source) -> Markup:
    def views(row: Row) -> Iterator[Content]:
        block = source.block(row.suite, row.rubric)
        yield words(row.criterion)
        yield name(row.suite)
        if row.varied == "definition":
            yield [name(row.rubric), " and ", name(row.other_rubric)]
            yield [name(row.rater), " ", badge(block.finding(row.criterion, row.rater)) if block else None]
        else:
            yield name(row.rubric)
            yield [name(row.rater), " and ", name(row.other_rater)]

    head = ["Criterion", "Suite", "Definitions", "Judges"]
    rows = sorted(
        (row for row in source.rows("rank_correlations") if row.generations > 1), key=lambda row: -row.reversals
    )
    correlations = (
        [
            *views(row),
            f"{row.generations}",
            number(row.kendall_tau) or "undefined",
            number(row.spearman) or "undefined",
            f"{row.reversals}",
        ]
        for row in rows
    )
    reversals = ([*views(row), name(row.ahead), name(row.behind)] for row in source.rows("reversals"))
    return _experiment(
        "Do like-named metrics rank the models alike?",
        topic("Clear reversals", table([*head, "Ahead by the first", "Ahead by the second"], reversals, "reversals")),
        fold(
            "Rank correlations",
            table(
                [*head, "Generations", "Kendall’s tau", "Spearman’s rho", "Clear reversals"],
                correlations,
                "rank_correlations",
            ),
            opened=len(rows) <= 12,
        ),
        about=(
            "1 is the same order of the generations, and −1 the opposite. Close generations swap by chance; a "
            "reversal is clear in both rankings."
        ),
    )


def _variance(source: Source) -> Markup:
    parts = []
    shares = (row for row in source.rows("variance_shares") if row.share is not None)
    for suite, rows in grouped(shares, lambda row: row.suite).items():
        if not any(row.source == "model" for row in rows):
            continue
        defined = {row.criterion for row in rows if row.source == "definition"}
        tables = [_shares([row for row in rows if (row.criterion in defined) == several]) for several in (True, False)]
        inner = [tables[0], fold("Criteria with one definition", tables[1])] if defined else tables
        parts.append(fold(["Shares of the variation in ", name(suite)], inner, opened=bool(defined)))
    return _experiment(
        "Where the variation in scores comes from",
        parts,
        about="A score measures the model only as far as the model’s share goes. “Model x judge” and “model x "
        "definition” change the ranking. A share marked clear is more than chance.",
    )


def _shares(rows: list[Row]) -> Markup:
    found = keyed(rows, "criterion", "source")

    def fill(criterion: str, cause: str) -> Content:
        row = found.get((criterion, cause))
        return (
            None
            if row is None
            else cell(f"cool{shade(row.share)}", bold(percent(row.share)), small("clear") if row.clear else None)
        )

    causes = next(column.values for column in VARIANCE_SHARES.columns if column.name == "source")
    return grid(
        [(one, words(one)) for one in distinct(rows, "criterion")],
        [(one, words(one)) for one in causes],
        fill,
        "variance_shares",
    )
