"""The gate's results for people (Markdown) and for CI servers (JUnit XML)."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from .results import Result, overall, shown

HEADLINES = {"pass": "passed", "fail": "failed", "inconclusive": "inconclusive"}
# A CI server shows a skipped test as green, so an inconclusive check is an error.
ELEMENTS = {"fail": "failure", "inconclusive": "error"}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
MARKUP = re.compile(r"[\\|*\[\]<>&~$]|(?<!\w)_|_(?!\w)")


def markdown(study: str, results: Sequence[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    lines = [
        f"## Gate {HEADLINES[overall(results)]}: {_escaped(study)}",
        "",
        f"{counts['fail']} failed, {counts['inconclusive']} inconclusive, {counts['pass']} passed.",
        *(line for warning in unchecked(results) for line in ("", f"**{_escaped(warning)}**")),
        "",
        "| Outcome | Rule | Check | Generation | Rests on | Figure (95% interval) | Coverage | Why |",
        "|---|---|---|---|---|---|---|---|",
    ]
    for one in sorted(results, key=lambda one: ("fail", "inconclusive", "pass").index(one.outcome)):
        coverage = "" if one.coverage is None else f"{one.coverage:.1%}"
        basis = one.rests_on or ("an audit" if one.audit else one.rater)
        cells = (one.outcome, str(one.rule), title(one), one.generation, basis, figure(one), coverage, one.reason)
        lines.append(f"| {' | '.join(map(_escaped, cells))} |")
    return "\n".join([*lines, ""])


def unchecked(results: Sequence[Result]) -> list[str]:
    """A warning for each generation with a pass that no person's label stands behind, and what passes leave out."""
    passes = Counter(one.generation for one in results if one.on_judges_word)
    return [
        f"For {generation}, {'1 pass is' if count == 1 else f'{count} passes are'} on the judge's word alone: "
        "no person has labelled those responses."
        for generation, count in passes.items()
    ] + list(dict.fromkeys(one.caution for one in results if one.caution))


def junit(study: str, results: Sequence[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    totals = {"tests": str(len(results)), "failures": str(counts["fail"]), "errors": str(counts["inconclusive"])}
    root = ElementTree.Element("testsuites", totals, name="mh gate")
    suite = ElementTree.SubElement(root, "testsuite", totals, name=study, skipped="0")
    for one in results:
        name = f"{title(one)} ({one.rater})"
        case = ElementTree.SubElement(suite, "testcase", classname=f"{study}.rule {one.rule}", name=name)
        text = f"{one.generation}: {figure(one) or 'no figure'}. {one.reason}"
        text += f" It rests on {one.rests_on}." if one.rests_on else ""
        text += f" {one.caution}" if one.caution else ""
        if one.outcome in ELEMENTS:
            ElementTree.SubElement(case, ELEMENTS[one.outcome], type=one.outcome, message=one.reason).text = text
        else:
            ElementTree.SubElement(case, "system-out").text = text
    ElementTree.indent(root)
    xml = NOT_XML.sub("\ufffd", ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n'


def title(one: Result) -> str:
    place = "/".join(dict.fromkeys((one.suite, one.rubric))) + f"/{one.criterion}"
    place += f" ({one.where})" if one.where else ""
    if one.check == "no_critical":
        return f"{place}: no critical reply"
    if one.check == "baseline":
        return f"{place}: {one.metric} no worse than {one.baseline}"
    return f"{place}: {one.metric.replace('_', ' ')} at most {shown(one.limit, one.metric)}"


def figure(one: Result) -> str:
    if one.estimate is None:
        return ""
    if one.low is None or one.high is None:
        return f"{one.estimate:.0f} critical"
    sign, lead = ("+", "worse by ") if one.check == "baseline" else ("", "")
    estimate, low, high = (shown(each, one.metric, sign) for each in (one.estimate, one.low, one.high))
    return f"{lead}{estimate} ({low} to {high})"


def _escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", NOT_XML.sub("\ufffd", " ".join(text.split())))
