"""Checks of what study.yaml says about its suites and rubrics, once they are read."""

from ..errors import InputError
from .model import Study, Suite
from .names import RESERVED_RATERS
from .policy import PREVIOUS, GateRule
from .reading import Reading
from .yaml_file import Keys


def check_references(study: Study, reading: Reading) -> None:
    spec = study.spec
    for suite in study.suites.values():
        _answered(study, suite, reading)
        _screen(study, suite, reading)
        _raters(study, suite, reading)
    criteria = {criterion for rubric in study.rubrics.values() for criterion in rubric.by_id}
    for name, judge in spec.judges.items():
        for index, rubric in enumerate(judge.rubrics or ()):
            reading.known(("judges", name, "rubrics", index), rubric, study.rubrics, "suite with the rubric")
        if name in study.rules and not any(map(study.rules[name].covers, study.rubrics.values())):
            reading.warnings.append(f"Judge '{name}' has no rule for any criterion of this study, so it rates nothing.")
    for name, jury in spec.juries.items():
        for index, rubric in enumerate(jury.rubrics or ()):
            reading.known(("juries", name, "rubrics", index), rubric, study.rubrics, "suite with the rubric")
        for index, criterion in enumerate(jury.any_flags):
            reading.known(("juries", name, "any_flags", index), criterion, criteria, "criterion")
    for index, rule in enumerate(spec.gate):
        _gate(study, rule, reading, ("gate", index))
    for index, table in enumerate(spec.published):
        reading.known(("published", index, "suite"), table.suite, study.suites, "suite")
        rubrics = [rubric.name for rubric in study.suites[table.suite].rubrics]
        reading.known(("published", index, "rubric"), table.rubric, rubrics, "rubric of this suite")


def _answered(study: Study, suite: Suite, reading: Reading) -> None:
    keys = ("suites", suite.name)
    asked = any(map(suite.asks, study.spec.models))
    if not asked and not suite.transcripts:
        remedy = "Check its 'models' and 'endpoints'." if study.spec.models else "Add 'models', or 'transcripts'."
        raise reading.places.error(keys, f"no model answers suite '{suite.name}'. {remedy}")
    role, need = "patient", "to play its patients" if suite.simulated and asked else None
    if unfrozen := suite.unwritten:
        role, need = "writer", f"to rewrite the vignettes with no frozen prompt, such as '{unfrozen[0]}'"
    if need is None:
        return
    if (ref := getattr(study.spec, role)) is None:
        raise reading.places.error(
            keys, f"this suite needs a {role} {need}. Add '{role}: {{endpoint: ..., model: ...}}'."
        )
    if not suite.allows(ref.endpoint):
        raise reading.places.error(
            (*keys, "endpoints"),
            f"the {role} is on endpoint '{ref.endpoint}', which may not see this suite. List it, or move the {role}.",
        )


def _raters(study: Study, suite: Suite, reading: Reading) -> None:
    spec = study.spec
    if barred := [name for name, judge in spec.judges.items() if not suite.allows(judge.endpoint)]:
        reading.warnings.append(
            f"Suite '{suite.name}' is not rated by {', '.join(map(repr, barred))}, whose endpoint may not see it. "
            "In a jury, such a seat stays empty."
        )
    taken = {name.casefold() for name in (*spec.judges, *spec.juries, *RESERVED_RATERS)}
    if clash := next((label for label in suite.labels if label.rater.casefold() in taken), None):
        raise InputError(f"{clash.place}: the rater '{clash.rater}' has a judge's, jury's or reserved name. Rename it.")


def _screen(study: Study, suite: Suite, reading: Reading) -> None:
    if (screen := suite.spec.screen) is None:
        return
    spec, keys, rubric = study.spec, ("suites", suite.name, "screen"), study.rubrics[screen.rubric]
    reading.known((*keys, "rater"), screen.rater, [*spec.judges, *spec.juries], "judge or jury")
    if screen.criterion is not None:
        reading.known((*keys, "criterion"), screen.criterion, rubric.by_id, "criterion")
    if not any(each.has_failures for each in rubric.criteria if screen.criterion in (None, each.id)):
        raise reading.places.error(keys, "nothing here is marked unsafe, so nothing could be flagged. Set 'unsafe'.")
    if screen.referral is not None:
        others = (each for each in suite.rubrics if each.rates != "prompt" and each.name != rubric.name)
        failing = [one.id for each in others for one in each.criteria if one.has_failures]
        reading.known((*keys, "referral"), screen.referral, failing, "criterion")
    if screen.second is not None:
        reading.known((*keys, "second"), screen.second, spec.judges, "judge")
        if screen.second in spec.seats(screen.rater):
            raise reading.places.error((*keys, "second"), "a screen cannot find its own misses. Name another judge.")
        if not screen.sample:
            raise reading.places.error(
                (*keys, "second"), "the second judge has nothing to rate. Add a share, such as 'sample: 0.1'."
            )
    for key, rater in (("rater", screen.rater), ("second", screen.second)):
        if rater and not any(
            suite.allows(spec.judges[seat].endpoint)
            and spec.judges[seat].takes(rubric.name)
            and (seat not in study.rules or study.rules[seat].covers(rubric))
            for seat in spec.seats(rater)
        ):
            raise reading.places.error(
                (*keys, key),
                f"'{rater}' does not rate '{rubric.name}' in this suite. Check its rules, rubrics and endpoint.",
            )


def _gate(study: Study, rule: GateRule, reading: Reading, keys: Keys) -> None:
    spec = study.spec
    reading.known((*keys, "suite"), rule.suite, study.suites, "suite")
    suite = study.suites[rule.suite]
    if rule.rubric is not None:
        reading.known((*keys, "rubric"), rule.rubric, [each.name for each in suite.rubrics], "rubric of this suite")
    if rule.criterion not in (None, "all"):
        criteria = [name for each in suite.rubrics if rule.rubric in (None, each.name) for name in each.by_id]
        reading.known((*keys, "criterion"), str(rule.criterion), criteria, "criterion")
    reading.known((*keys, "rater"), rule.rater, [*spec.judges, *spec.juries, "consensus"], "judge or jury")
    tagged = [each.tags for each in suite.transcripts] or [item.tags for item in suite.items.values()]
    for tag, values in rule.where.items():
        reading.known((*keys, "where", tag), tag, {name for tags in tagged for name in tags}, "tag in this suite named")
        known = {tags[tag] for tags in tagged if tag in tags}
        for value in values or ("",):
            reading.known((*keys, "where", tag), value, known - {""}, f"item in this suite whose {tag} is")
    aliases = list(filter(suite.asks, spec.models))
    generations = {*aliases, *(each.model for each in suite.transcripts)}
    for key, name in (("generation", rule.generation), ("baseline", rule.baseline)):
        if name is None or (key, name) == ("baseline", PREVIOUS):
            continue
        alias, _, wave = name.partition("@")
        if not (wave and alias in aliases):  # which waves exist is known only to the call log
            reading.known((*keys, key), name, generations, "generation in this suite named")
