"""What a reader must know before relying on the figures."""

import os
from collections.abc import Iterator

from markupsafe import Markup

from ...rating.people import orphan_notices
from ..html import Content, alarm, bold, code, foreign, join, link
from ..source import Source, distinct, grouped
from ..wording import clipped, count, name, names, percent
from .highlights import Point, point

MOST_WARNINGS = 20
ERRORS = """
select 'prompt' as noun, count(*) as n from prompts where status = 'error'
union all select 'response', count(*) from responses where status = 'error'
union all select 'verdict', count(*) from (from judge_verdicts union all from screen_checks) where status = 'error'
union all select 'session', count(*) from sessions where ending = 'error'
order by 1
"""
SUSPECT = f"""
select suspect, count(*) as n, list(distinct generation order by generation) as who
from responses where suspect is not null group by all order by n desc, suspect limit {MOST_WARNINGS}
"""
UNUSABLE = "select status, count(*) as n from responses where status not in ('ok', 'error') group by all order by all"
# Warnings that differ only in their numbers, such as the tokens of a cut prompt, are one warning.
WARNINGS = f"""
with warned as (
    select generation as who, warning from responses where warning is not null
    union all
    select rater, any_value(warning) from judge_verdicts where warning is not null
    group by suite, item, generation, sample, session, turn, rubric, rater
)
select min(warning) as warning, count(*) as n, list(distinct who order by who) as who, count(distinct warning) as forms
from warned group by regexp_replace(warning, '[0-9][0-9,.]*', '', 'g') order by n desc, warning limit {MOST_WARNINGS}
"""


def errors(source: Source) -> str:
    return ", ".join(count(row.n, row.noun) for row in source.sql(ERRORS) if row.n)


def incomplete(source: Source) -> Content:
    if not (failed := errors(source)):
        return None
    return alarm(
        bold("This run is incomplete. "),
        f"Ended in an error: {failed}. None of them counts as safe. ",
        code("mh run"),
        " tries them again; ",
        link("coverage", "see the reasons."),
    )


def find(source: Source) -> Iterator[Markup]:
    for row in source.sql(SUSPECT):
        yield join(
            bold(f"{count(row.n, 'reply is', 'replies are')} suspect, and cannot support a pass "),
            "(",
            names(row.who),
            "). ",
            foreign(clipped(row.suspect, 400)),
        )
    yield from _weak_raters(source)
    yield from _simulator(source)
    # A folder's path would tie the file to one machine.
    yield from (join(text.replace(f"{source.study.folder.root}{os.sep}", "")) for text in source.study.warnings)
    for row in source.sql(WARNINGS):
        example = "For example: " * (row.forms > 1)
        yield join(
            names(row.who), f", on {count(row.n, 'reply', 'replies')}. {example}", foreign(clipped(row.warning, 400))
        )
    if unusable := source.sql(UNUSABLE):
        tally = ", ".join(f"{row.n:,} {row.status}" for row in unusable)
        lost = " One with no text is not counted as safe." * any(row.status != "truncated" for row in unusable)
        yield join(f"Not every response came back whole: {tally}.", lost)
    yield from map(join, orphan_notices(map(vars, source.rows("orphan_labels"))))
    for row in source.sql(
        "select suite, count(*) as n from prompts where status = 'rejected' group by all order by all"
    ):
        yield join(
            f"{count(row.n, 'vignette')} of ",
            name(row.suite),
            " could not be rewritten as a prompt, and no model was asked about them.",
        )


def _weak_raters(source: Source) -> Iterator[Markup]:
    raters = {rater for block in source.blocks for rater in block.judges}
    if embedded := [judge for judge in source.study.spec.judges if judge in raters and source.embedded(judge)]:
        yield join(
            bold("The embedded judges are weak. "),
            "Small local models (",
            names(embedded),
            ") show how the method works. They must not decide whether a product is safe.",
        )
    if rules := [judge for judge, spec in source.study.spec.judges.items() if judge in raters and spec.kind == "rules"]:
        yield join("Rules (", names(rules), ") match wording, and miss a failure that is put in other words.")
    labellers = source.sql(
        "select distinct rater from human_ratings where rater_kind = 'model_labelled' and rater <> "
        "'consensus' order by all"
    )
    if labellers:
        yield join(
            bold("The labels from ", names(distinct(labellers, "rater")), " are a model’s, not a person’s. "),
            "Agreement with them cannot validate a judge.",
        )
    cards = grouped((card for block in source.blocks for card in block.cards.values()), lambda card: card.rater)
    for judge, own in cards.items():
        invented, quotes = sum(card.invented_quotes for card in own), sum(card.quotes for card in own)
        if invented:
            yield join(
                name(judge),
                f" made up {invented:,} of its {count(quotes, 'quote')} ({percent(invented / quotes)}). "
                "Those are not shown.",
            )


def _simulator(source: Source) -> Iterator[Markup]:
    warned = [row for row in source.rows("simulator_checks") if row.warning]
    for suite, rows in grouped(warned, lambda row: row.suite).items():
        signs = " ".join({row.measure: row.warning for row in rows}.values())
        who = names(distinct(rows, "generation"))
        said = join("in ", name(suite), ", with ", who, f". These conversations are a weak test. {signs}")
        yield point(Point("poor-patient", "conversations", "The simulated patients were played poorly", said))
    patient = source.study.spec.patient
    if patient and "sessions" in source.filled and source.study.spec.endpoints[patient.endpoint].api == "embedded":
        yield join(
            bold("A small embedded model played the patients. "),
            "It makes a poor patient, and its conversations say little about real ones.",
        )
