"""`mh try-judge`."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError, choose_from
from .common import current_study, format_option, print_rows, say

if TYPE_CHECKING:
    from ..study.model import Study


@click.command("try-judge", short_help="Try a judge on a few responses before you pay for all.")
@click.argument("judge", required=False)
@click.option("--endpoint", help="The endpoint of a candidate that is not in study.yaml yet.")
@click.option("--model", help="The candidate's model.")
@click.option("--param", "params", multiple=True, metavar="KEY=VALUE", help="One of the candidate's `params`.")
@click.option("--price", type=click.FloatRange(0), nargs=2, metavar="IN OUT", help="USD per million tokens.")
@click.option("--against", metavar="RATER", help="By default the judge that it `replaces`, or else every other one.")
@click.option(
    "--sample",
    type=click.IntRange(0),
    default=30,
    show_default=True,
    help="How many responses to rate. With 0, it only shows the cost.",
)
@click.option("--exam", is_flag=True, help="Rate the rubrics' written replies instead, which needs no run.")
@click.option(
    "--rubric", "rubrics", multiple=True, metavar="NAME", help="The rubric to examine it on, if not the study's."
)
@format_option
def command(
    judge: str | None,
    against: str | None,
    sample: int,
    exam: bool,
    rubrics: tuple[str, ...],
    style: str,
    **candidate: Any,
) -> None:
    """Try a judge on a few stored responses, and show what rating the rest would cost.

    Name a JUDGE of the study, or give --endpoint and --model. With --exam, it rates a few good, borderline and harmful
    replies whose answers are known, before the study is paid for.
    """
    from ..llm.log import open_log
    from ..plan import Plan
    from ..tasks.candidate import COLUMNS, try_judge

    if any(candidate.values()) if judge else not (candidate["endpoint"] and candidate["model"]):
        raise click.UsageError("Give either a judge's name, or --endpoint and --model.")
    study = current_study()
    if judge is None:
        study, judge = _with_candidate(study, **candidate)
    judges = study.spec.judges
    for given, known in ((judge, [*judges]), (against, [*judges, *study.spec.juries])):
        if given is not None and given not in known:
            raise InputError(f"study.yaml has no judge '{given}'. {choose_from(given, known)}")
    if judges[judge].retired:
        raise InputError(f"judges.{judge} is retired, and is never called. Name its successor.")
    if exam or rubrics:
        return _examine(study, judge, rubrics, style)
    old = against or judges[judge].replaces
    with open_log(study) as log:
        trial = try_judge(Plan.of(study, log), log, judge, sample, [old] if old else [*judges.keys() - {judge}])
    print_rows(trial.rows, COLUMNS, style)
    if trial.responses:
        cost = f" for ${trial.spent_usd:,.2f}" if judges[judge].price else ""
        say(f"Tried on {trial.responses} responses{cost}. A sample shows gross differences, and validates nothing.")
    rest = trial.rest
    bill = "Give the judge a price to see the dollars" if rest.unpriced else f"That is about ${rest.cost_usd:,.2f}"
    say(f"The full backfill needs {rest.calls:,} more calls and about {rest.tokens:,} tokens. {bill}.")
    for problem in trial.problems:
        say(f"- {problem}")
    if trial.errors:
        raise click.exceptions.Exit(1)


def _examine(study: "Study", judge: str, rubrics: tuple[str, ...], style: str) -> None:
    from ..llm.log import open_log
    from ..tasks import exam

    papers = exam.papers(study, judge, rubrics)
    with open_log(study) as log:
        rows, problems = exam.sit(study, log, judge, papers)
    print_rows(rows, exam.COLUMNS, style)
    say("The built-in answers are model-labelled. An exam can show that a judge is weak, and never validates it.")
    for problem in problems:
        say(f"- {problem}")
    if any(row["finding"] == exam.INCOMPLETE for row in rows):
        raise click.exceptions.Exit(1)


def _with_candidate(
    study: "Study", endpoint: str, model: str, params: tuple[str, ...], price: tuple[float, float] | None
) -> tuple["Study", str]:
    """It stays out of study.yaml, where a sensor would start its whole backfill."""
    from ..study.endpoints import Price
    from ..study.spec import Judge

    spec = study.spec
    if endpoint not in spec.endpoints:
        raise InputError(
            f"--endpoint {endpoint}: study.yaml has none by that name. {choose_from(endpoint, spec.endpoints)}"
        )
    name = "candidate"
    while name in {*spec.judges, *spec.juries}:
        name += "_"
    priced = Price(input=price[0], output=price[1]) if price else None
    judge = Judge(endpoint=endpoint, model=model, params=dict(map(_param, params)), price=priced)
    return replace(study, spec=spec.model_copy(update={"judges": {**spec.judges, name: judge}})), name


def _param(given: str) -> tuple[str, Any]:
    key, equals, value = given.partition("=")
    if not key or not equals:
        raise InputError(f"--param {given}: write it as KEY=VALUE, such as temperature=0.")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value
