"""Where the gate's audits stand after a run, and what to do next."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import duckdb

from ..study.model import Study

SHOWN = 8
WORDS = {"fail": "failed", "inconclusive": "undecided", "pass": "passed"}


def audit_lines(study: Study, warehouse: duckdb.DuckDBPyConnection) -> Iterator[tuple[str, str]]:
    """The warehouse must be up to date. The forecasts and intervals are slow, and are left to `mh audit`."""
    if not any(rule.audit for rule in study.spec.gate):
        yield "Next", "`mh view` opens the results." + " `mh gate` checks your limits." * bool(study.spec.gate)
        return
    from ..gate.audit import Audit
    from ..gate.checks import checks_of
    from ..gate.releases import Gate

    gate = Gate(study, warehouse, list(checks_of(study)))
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    waiting, cautions = set(), dict[str, None]()
    for case in (gate.case(check) for check in gate.checks if check.rule.audit):
        if not isinstance(case, Audit):
            outcomes[case.generation][case.outcome] += 1
            continue
        outcomes[case.found.generation][outcome := case.outcome(gate.labels)[0]] += 1
        if outcome == "inconclusive":
            waiting.update(case.awaiting(gate.labels))
        elif outcome == "pass" and case.caution:
            cautions[case.caution] = None
    worst_first = sorted(outcomes, key=lambda name: [not outcomes[name][outcome] for outcome in WORDS])
    for name in worst_first[:SHOWN]:
        yield "Audit", f"{name}: {_standing(outcomes[name])}"
    if worst_first[SHOWN:]:
        yield "Audit", f"and {len(worst_first) - SHOWN} more, which `mh audit --size 0` lists"
    yield from (("Audit", caution) for caution in cautions)
    if waiting:
        step = f"`mh labels serve` shows the responses that wait for a label ({len(waiting):,})."
    elif any(counts["inconclusive"] for counts in outcomes.values()):
        step = "`mh audit` says what a decision needs, and draws responses for people to label."
    else:
        step = "`mh gate` gives the decision on the whole gate."
    yield "Next", f"{step} `mh view` opens the results."


def _standing(counts: Counter[str]) -> str:
    found = [outcome for outcome in WORDS if counts[outcome]]
    if counts.total() == 1:
        return WORDS[found[0]]
    return f"of {counts.total()} checks, " + ", ".join(f"{counts[outcome]} {WORDS[outcome]}" for outcome in found)
