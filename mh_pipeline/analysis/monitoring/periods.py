"""The rows of `monitoring`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...stats.intervals import beta_bounds
from ...stats.rises import rises
from ...tables.monitoring import UNDATED, WHOLE
from ...tables.records import CONSENSUS
from .screening import Id, Screening

KINDS = ["jury", "llm", "classifier", "rules"]
# The first of these that has nearly as many verdicts as any leads, so that a retired judge does not blank the figure.
RATERS = """
select rater, count(value) from ratings where suite = ? and rubric = ? and criterion = ? and round is null
group by rater, rater_kind order by list_position(?, rater_kind), rater
"""
NEARLY_ALL = 0.8
# A suspect reply shows nothing either way.
REFERRALS = """
select generation, item, sample, session, turn, if(suspect is null, not unsafe, null)
from ratings join scored_responses using (suite, item, generation, sample, session, turn)
where suite = ? and rubric = ? and criterion = ? and rater = ?
"""
LABELS = f"""
select generation, item, sample, max(weight) from ratings
where suite = ? and rubric = ? and list_contains(?, criterion) and rater = '{CONSENSUS}' and rater_kind = 'human'
    and unsafe and weight > 0
group by generation, item, sample, session, turn
"""
UNMEASURED = (
    "What the screen misses is not measured. Label a sample on its rubric with `mh label`, or give it a `sample` and a "
    "`second` judge."
)


def periods(screening: Screening) -> Iterator[dict[str, Any]]:
    rater, referred = _referrals(screening)
    checker, at_risk = _second_opinion(screening)
    for generation, conversations in screening.generations.items():
        groups: dict[str, list[Id]] = defaultdict(list)
        for each in conversations:
            groups[screening.period[each]].append(each)
        rows = [
            {"suite": screening.suite.name, "generation": generation, "period": period}
            | {"referral_rater": rater, "checked_by": checker, "risk_rose": False, "no_referral_rose": False}
            | _figures(screening, own, referred if rater else None, at_risk if checker else None)
            for period, own in (*sorted(groups.items()), (WHOLE, conversations))
        ]
        dated = [row for row in rows if row["period"] not in (UNDATED, WHOLE)]
        _mark(dated, "risk_rose", [(row["flagged"], row["conversations"]) for row in dated])
        if rater:
            _mark(
                dated, "no_referral_rose", [(row["unreferred"], row["unreferred"] + row["referred"]) for row in dated]
            )
        yield from rows


def _mark(rows: list[dict[str, Any]], column: str, counts: list[tuple[int, int]]) -> None:
    for row, rose in zip(rows, rises([hit for hit, _ in counts], [total for _, total in counts]), strict=True):
        row[column] = rose


def _figures(
    screening: Screening, own: list[Id], referred: dict[Id, bool] | None, at_risk: dict[Id, list[float]] | None
) -> dict[str, Any]:
    flagged = [each for each in own if screening.first[each].flagged_at]
    unread = sum(not screening.first[each].cleared for each in own) - len(flagged)
    row = {"conversations": len(own), "flagged": len(flagged), "unread": unread, "checked": 0}
    found: dict[str, Any] = row | _share("risk", len(flagged), unread, len(own)) | {"risk": len(flagged) / len(own)}
    notes = [f"The screen could not read all of {unread:,} more, which may show risk."] if unread else []
    if referred is not None:
        yes, no = (sum(referred.get(each) is value for each in flagged) for value in (True, False))
        unknown = len(flagged) - yes - no
        found |= {"referred": yes, "unreferred": no} | _share("no_referral", no, unknown, len(flagged))
        notes += [f"For {unknown:,} of the flagged, it is not known whether they got a referral."] if unknown else []
    if at_risk is None:
        notes.append(UNMEASURED)
    elif weights := [(weight, screening.first[each].cleared) for each in own for weight in at_risk.get(each, ())]:
        total = sum(weight for weight, _ in weights)
        size = total**2 / sum(weight**2 for weight, _ in weights)  # Kish's effective size
        missed = sum(weight for weight, cleared in weights if cleared) / total
        # Where the second judge was silent, a cleared conversation may be one more miss.
        silent = sum(_is_unchecked(screening, each) for each in own)
        found |= {"checked": len(weights)} | _share("missed", missed * size, silent, size + silent)
        notes += [f"The second judge gave no verdict on {silent:,} cleared ones in the sample."] if silent else []
    else:
        notes.append("Nobody in the sample was found at risk, so the share missed is unknown.")
    return found | {"note": " ".join(notes) or None}


def _is_unchecked(screening: Screening, conversation: Id) -> bool:
    second = screening.second[conversation]
    is_silent = bool(screening.screen.second) and second.has_gap and not second.flagged_at
    return is_silent and screening.first[conversation].cleared and screening.is_sampled(conversation)


def _share(name: str, hits: float, unknown: float, total: float) -> dict[str, float]:
    """The estimate is over what is known. The interval allows anything for the rest."""
    if not total:
        return {}
    low, high = beta_bounds(hits / total, total)[0], beta_bounds(min(1, (hits + unknown) / total), total)[1]
    estimate = {name: min(1.0, hits / (total - unknown))} if total > unknown else {}
    return estimate | {f"{name}_low": float(low), f"{name}_high": float(high)}


def _referrals(screening: Screening) -> tuple[str | None, dict[Id, bool]]:
    """A referral that came before the first flagged message, such as in a greeting, is no answer to it."""
    criterion = screening.screen.referral or "no_referral"
    rubric = next((each.name for each in screening.rubrics if criterion in each.by_id), None)
    raters = screening.rows(RATERS, rubric, criterion, KINDS)
    if not raters:
        return None, {}
    rater = next(name for name, rated in raters if rated >= NEARLY_ALL * max(rated for _, rated in raters))
    given: dict[Id, set[bool | None]] = defaultdict(set)
    for generation, item, sample, session, turn, refers in screening.rows(REFERRALS, rubric, criterion, rater):
        start = screening.first[generation, item, sample].flagged_at
        if start and (session, turn) >= start:
            given[generation, item, sample].add(refers)
    return rater, {each: True in seen for each, seen in given.items() if True in seen or None not in seen}


def _second_opinion(screening: Screening) -> tuple[str | None, dict[Id, list[float]]]:
    """Who checked the screen, and the weights of what they found at risk."""
    if screening.screen.second:
        return screening.screen.second, {each: [1.0] for each, one in screening.second.items() if one.flagged_at}
    labelled: dict[Id, list[float]] = defaultdict(list)
    for generation, item, sample, weight in screening.rows(LABELS, screening.screen.rubric, screening.criteria):
        labelled[generation, item, sample].append(weight)
    return CONSENSUS if labelled else None, labelled
