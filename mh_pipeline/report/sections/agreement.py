"""How far raters agree: heat maps and confusion tables."""

from collections.abc import Iterable
from types import SimpleNamespace as Row

from markupsafe import Markup

from ...analysis.results.measures import POOLED
from ...tables.records import CONSENSUS
from ..charts import Scale, panel, panels, shaded
from ..html import Content, bold, cell, fold, grid, join, note, query, small, table, topic
from ..source import Block, distinct, grouped, keyed
from ..wording import name, percent, words

AGREEMENT = Scale("mean")
MOST_PAIRS = 12
OTHERS = {"accuracy": "Accuracy", "ac1": "Gwet’s AC1", "icc_c1": "ICC(C,1)", "icc_a1": "ICC(A,1)"}
GROUP = {"alpha": "Krippendorff’s alpha", "fleiss_kappa": "Fleiss’ kappa"}


def criterion_name(criterion: str) -> str:
    return "All criteria" if criterion == POOLED else words(criterion)


def undecided(rows: Iterable[Row]) -> str:
    """Dropping hard cases flatters a judge, so every figure on the consensus says how many were dropped."""
    shares = [row.undecided for row in rows if row.undecided is not None]
    if not shares:
        return ""
    least, most = min(shares), max(shares)
    if not most:
        return " No labelled response is undecided."
    amount = percent(most) if least == most else f"{percent(least)} to {percent(most)}"
    return f" Undecided, and left out: {amount} of the labelled responses."


def _pair(rater: str, reference: str) -> Markup:
    return name(rater) if reference == CONSENSUS else join(name(rater), " and ", name(reference))


def heat_map(block: Block, rows: list[Row], *more: tuple[Content, list[Row]]) -> Markup:
    """Pairs of raters by criteria, with further named series."""
    pairs = grouped(rows, lambda row: (row.rater, row.reference))
    order = sorted(pairs, key=lambda pair: [*block.raters, pair[0]].index(pair[0]))
    series = [*((_pair(*pair), pairs[pair]) for pair in order), *(one for one in more if one[1])]
    found = [keyed(own, "criterion") for _, own in series]
    ties = {row.criterion: small(f"{percent(row.undecided)} undecided") for row in rows if row.undecided}
    return grid(
        list(enumerate(title for title, _ in series)),
        [(one, [criterion_name(one), ties.get(one)]) for one in (POOLED, *block.rubric.by_id)],
        lambda at, criterion: shaded(found[at].get((criterion,)), AGREEMENT, hue="cool"),
        "agreement",
    )


def write(block: Block) -> Markup:
    rows = block.rows("agreement")
    by_metric = grouped(rows, lambda row: row.metric)
    # On an ordinal scale the weighted kappa, which forgives a near miss, takes the plain one's place.
    kappas = list(
        keyed(
            [*by_metric.get("kappa", ()), *by_metric.get("weighted_kappa", ())], "criterion", "rater", "reference"
        ).values()
    )
    labelled = [row for row in kappas if row.reference == CONSENSUS]
    judges = [row for row in kappas if row.reference in block.judges]
    people = [row for row in kappas if row.reference != CONSENSUS and row.reference not in block.judges]
    human = block.kinds.get(CONSENSUS) == "human"
    cards = keyed((card for card in block.cards.values() if card.people_kappa is not None), "criterion").values()
    between = [
        Row(
            criterion=card.criterion, estimate=card.people_kappa, low=card.people_kappa_low, high=card.people_kappa_high
        )
        for card in cards
    ]
    if len({(row.rater, row.reference) for row in people}) == 1:
        between = people
    whole = [
        (f"{title}, all {reference}", own)
        for metric, title in GROUP.items()
        for reference, own in grouped(by_metric.get(metric, ()), lambda row: row.reference).items()
    ]
    scale = (
        "Cohen’s kappa, weighted on ordinal scales: 1 is full agreement, and 0 is no better than chance. Darker "
        "is closer."
    )
    among = heat_map(block, judges) if any(row.n for row in judges) else None
    many = len({(row.rater, row.reference) for row in judges}) > MOST_PAIRS
    warning = f"{scale} Judges can agree and all be wrong, and a jury agrees with its own seats by design."
    return join(
        topic(
            "Agreement with people" if human else "Agreement with a model’s labels",
            heat_map(
                block, labelled, (bold("Person against person" if human else "Labeller against labeller"), between)
            ),
            about=scale + undecided(labelled),
        ),
        (fold if many else topic)("Agreement between judges", among, about=warning),
        _why_undefined(kappas),
        fold(
            "More measures of agreement",
            topic("All raters together", heat_map(block, [], *whole)),
            topic("Kappa of each pair of labellers", heat_map(block, people) if between is not people else None),
            (
                topic(title, heat_map(block, [row for row in by_metric.get(metric, ()) if row.reference == CONSENSUS]))
                for metric, title in OTHERS.items()
            ),
            topic(
                "Over the generations’ mean scores: ICC(C,1)",
                heat_map(block, block.rows("model_agreement", metric="icc_c1")),
            ),
        )
        if any(row.n for row in rows)
        else None,
    )


def _why_undefined(kappas: list[Row]) -> Content:
    if any(row.estimate is None and row.n for row in kappas):
        return note("Kappa is undefined where both raters gave one and the same value throughout.")
    return None


def confusion(block: Block) -> Markup:
    rows = block.rows("confusion", reference=CONSENSUS)
    folds = []
    for rater, own in grouped(rows, lambda row: row.rater).items():
        tables = grouped(own, lambda row: row.criterion)
        folds.append(
            fold(name(rater), panels(_confusion(block, tables[one]) for one in block.rubric.by_id if one in tables))
        )
    about = [
        "Counts of labelled responses, unweighted: the labels’ consensus in rows, and the judge in columns. ",
        query("confusion"),
        " has the weighted shares.",
    ]
    return fold("Confusion tables", folds, about=about)


def _confusion(block: Block, rows: list[Row]) -> Markup:
    criterion = block.rubric.by_id[rows[0].criterion]
    counts = {(row.reference_value, row.value): row.n for row in rows}
    given = list(dict.fromkeys([*criterion.values, *distinct(rows, "value")]))
    body = (
        [
            truth,
            *(
                cell(
                    "cool0" if (truth, one) not in counts else "cool2" if one == truth else "warm2",
                    f"{counts.get((truth, one), 0):,}",
                )
                for one in given
            ),
        ]
        for truth in criterion.values
    )
    card = block.cards.get((criterion.id, rows[0].rater))
    return panel(
        words(criterion.id),
        table(["Labels ↓ judge →", *given], body, "confusion", "heat counts"),
        note(undecided([card] if card else [])),
    )
