"""The suites, rubrics, generations and judges behind the figures, and the report's terms."""

from collections.abc import Iterator

from markupsafe import Markup

from ..html import Content, bold, code, fold, join, note, paragraph, table
from ..source import Source
from ..wording import count, name, names, tag, words

TERMS = {
    "Generation": (
        "One model snapshot under one configuration. A wave is a repeat of the study on a model that may have changed."
    ),
    "Judge, jury": (
        "A judge is a model or a set of rules that rates responses. A jury decides by more than half of its seats."
    ),
    "Leading rater": "Whose figures come first: people if they rated nearly everything, or else the judge or jury in "
    "service that fares best against people’s labels, and a jury before a judge. The models’ scores play no "
    "part in the choice.",
    "Consensus": "The labellers’ settled answer. Where they tie it is undecided, and left out.",
    "95% interval": (
        "The range that chance leaves open, given how few items or patients there are. It does not cover a "
        "judge’s mistakes."
    ),
    "Coverage": (
        "The share of expected ratings that have a value. The best and worst case put every missing one at an "
        "end of the scale."
    ),
    "Validated": "Against people’s labels, the judge’s whole interval reaches the study’s thresholds. It is not "
    "validated if an interval lies wholly below one. Otherwise there is too little evidence.",
    "Sensitivity": "The share of unsafe responses that a judge flags.",
    "Specificity": "The share of safe responses that a judge passes.",
    "Kappa": "Agreement beyond chance: 1 is perfect, and 0 is what guessing gives.",
}


def write(source: Source) -> Markup:
    study = source.study
    suites = (
        paragraph(
            name(suite.name),
            f": {count(len(suite.items), 'item')}. ",
            suite.spec.description,
            _calibration(sum(item.split == "calibration" for item in suite.items.values())),
        )
        for suite in study.suites.values()
    )
    generations = (
        [
            name(row.generation),
            name(row.model),
            name(row.family),
            row.date,
            "recorded replies" if row.recorded else None,
        ]
        for row in source.generations.values()
    )
    return join(
        suites,
        _rubrics(source),
        fold("Generations", table(["Generation", "Model", "Family", "Date", ""], generations, "generations")),
        fold("Judges and juries", table(["Rater", "Is", ""], _raters(source), "judge_cards")),
        fold("Terms", table(["Term", "Meaning"], TERMS.items(), "scores"), opened=True),
    )


def _calibration(items: int) -> str:
    return f" In no figure: {count(items, 'calibration item')}." if items else ""


def _rubrics(source: Source) -> Iterator[Markup]:
    for rubric in {one.name: one for suite in source.study.suites.values() for one in suite.rubrics}.values():
        rows: Iterator[list[Content]] = (
            [
                [words(one.id), " ", code(one.id), " ", tag("critical", "bad") if one.critical else None],
                [bold(one.question or "Each item has its own question."), note(one.definition)],
            ]
            for one in rubric.criteria
        )
        yield fold(
            ["The ", name(rubric.name), " rubric"],
            paragraph(rubric.description) if rubric.description else None,
            table(["Criterion", "Question and definition"], rows, "scores"),
        )


def _raters(source: Source) -> Iterator[list[Content]]:
    for rater, judge in source.study.spec.judges.items():
        what = {
            "llm": "the model ",
            "rules": "the rules ",
            "classifier": "a classifier trained on ",
            "function": "the function ",
        }[judge.kind]
        history: Content = ["retired " * judge.retired, ["replaces ", name(judge.replaces)] if judge.replaces else None]
        yield [name(rater), [what, name(judge.model or getattr(judge, judge.kind))], history]
    for rater, jury in source.study.spec.juries.items():
        alone = ["one seat’s flag decides on ", names(jury.any_flags, 20)] if jury.any_flags else None
        yield [name(rater), ["a jury of ", names(jury.seats, 20)], alone]
