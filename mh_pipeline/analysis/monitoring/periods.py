"""The rows of `monitoring`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from ...stats.intervals import TAIL, Floats, beta_bounds
from ...stats.rises import rises
from ...tables.monitoring import UNDATED, WHOLE
from ...tables.records import CONSENSUS
from .rates import DRAWS
from .screening import Id, Screening

Count = tuple[float, float]  # so many of so many
Checked = tuple[float, bool]  # a labelled message's weight, and whether it shows risk
ORDERED = re.compile(r"\d{4}-W?\d\d")
UNORDERED = "No rise is looked for, since the file's own column does not name periods as 2026-W09 or 2026-03."

KINDS = ["jury", "llm", "function", "classifier", "rules"]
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
select generation, item, sample, max(weight), bool_or(unsafe) from ratings
where suite = ? and rubric = ? and list_contains(?, criterion) and rater = '{CONSENSUS}' and rater_kind = 'human'
    and unsafe is not null and weight > 0
group by generation, item, sample, session, turn
"""
UNMEASURED = (
    "What the screen misses is not measured. Label a sample on its rubric with `mh labels serve`, or give it a "
    "`sample` and a `second` judge."
)


def periods(screening: Screening) -> Iterator[dict[str, Any]]:
    rater, referred = _referrals(screening)
    checked = _labelled(screening) if not screening.screen.second else {}
    checker = screening.screen.second or (CONSENSUS if checked else None)
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    counts: dict[str, dict[tuple[str, str], Count]] = {"risk_rose": {}, "no_referral_rose": {}}
    for generation, conversations in screening.generations.items():
        groups: dict[str, list[Id]] = defaultdict(list)
        for each in conversations:
            groups[screening.period[each]].append(each)
        for period, own in (*sorted(groups.items()), (WHOLE, conversations)):
            row, notes, worth = _figures(screening, own, referred if rater else None)
            row |= _missed(screening, own, checked, notes)
            if ORDERED.fullmatch(period):
                for column, count in worth.items():
                    counts[column][generation, period] = count
            elif period not in (UNDATED, WHOLE):
                notes.append(UNORDERED)
            rows[generation, period] = (
                {"suite": screening.suite.name, "generation": generation, "period": period}
                | {"referral_rater": rater, "checked_by": checker, "note": " ".join(notes) or None}
                | dict.fromkeys(counts, False)
                | row
            )
    for column, series in counts.items():
        for place in _risen(series):
            rows[place][column] = True
    yield from rows.values()


def _risen(counts: dict[tuple[str, str], Count]) -> Iterator[tuple[str, str]]:
    """By generation and period. A new model has no past of its own, so it is held against the models before it."""
    for generation in {name for name, _ in counts}:
        own = sorted(place for place in counts if place[0] == generation)
        before: dict[str, Floats] = defaultdict(lambda: np.zeros(2))
        for (_, period), count in counts.items():
            if period < own[0][1]:
                before[period] += count
        hits, totals = zip(*(before[period] for period in sorted(before)), *map(counts.__getitem__, own), strict=True)
        yield from compress(own, rises(hits, totals)[len(before) :])


def _figures(
    screening: Screening, own: list[Id], referred: dict[Id, bool] | None
) -> tuple[dict[str, Any], list[str], dict[str, Count]]:
    """The columns, the notes, and what the counts are worth to the test of a rise."""
    flagged = [each for each in own if screening.first[each].flagged_at]
    unread = sum(not screening.first[each].cleared for each in own) - len(flagged)
    found: dict[str, Any] = {"conversations": len(own), "flagged": len(flagged), "unread": unread}
    part = _worth(screening, {each: bool(screening.first[each].flagged_at) for each in own})
    found |= _share("risk", part * len(flagged), part * unread, part * len(own))
    notes, worth = [f"The screen could not read all of {unread:,} more, which may show risk."] if unread else [], {}
    if unread < len(own):  # a screen that was down has not found a week without risk
        found["risk"], worth["risk_rose"] = len(flagged) / len(own), (part * len(flagged), part * len(own))
    if referred is not None:
        known = {each: not referred[each] for each in flagged if each in referred}
        no, unknown, part = sum(known.values()), len(flagged) - len(known), _worth(screening, known)
        found |= {"referred": len(known) - no, "unreferred": no}
        found |= _share("no_referral", part * no, part * unknown, part * len(flagged))
        worth["no_referral_rose"] = part * no, part * len(known)
        notes += [f"For {unknown:,} of the flagged, it is not known whether they got a referral."] if unknown else []
    return found, notes, worth


def _worth(screening: Screening, hits: dict[Id, bool]) -> float:
    """What a conversation is worth, where one person has several that go the same way: 1 over the design effect."""
    people: dict[object, float] = defaultdict(float)
    share = sum(hits.values()) / max(1, len(hits))
    for each, hit in hits.items():
        people[screening.person[each]] += hit - share
    if len(people) == len(hits):
        return 1.0
    if share in (0, 1) or len(people) == 1:  # nothing shows how alike they are
        return len(people) / len(hits)
    return min(1.0, len(hits) * share * (1 - share) / (sum(each**2 for each in people.values()) + 1e-12))


def _missed(screening: Screening, own: list[Id], checked: dict[Id, list[Checked]], notes: list[str]) -> dict[str, Any]:
    """Adds to `notes`. A conversation that the screen could not read is missed too: it is in no count of referrals."""
    sides = [[each for each in own if bool(screening.first[each].flagged_at) is side] for side in (True, False)]
    if screening.screen.second:
        caught, missed = (sum(bool(screening.second[each].flagged_at) for each in side) for side in sides)
        # Where the second judge was silent, an unflagged conversation may be one more miss.
        silent = sum(_is_unchecked(screening, each) for each in sides[1])
        notes += [f"The second judge gave no verdict on {silent:,} unflagged ones in the sample."] if silent else []
        many, found = caught + missed, _share("missed", missed, silent, caught + missed + silent)
    elif not checked:
        notes.append(UNMEASURED)
        return {"checked": 0}
    else:
        labels = [[one for each in side for one in checked.get(each, ())] for side in sides]
        many = sum(at_risk for side in labels for _, at_risk in side)
        if any(side and not given for side, given in zip(sides, labels, strict=True)):
            notes.append("The share missed needs labels on both flagged and unflagged conversations.")
            return {"checked": many}
        found = _weighted_misses(*labels) if many else {}
    notes += [] if many else ["Nobody in the sample was found at risk, so the share missed is unknown."]
    return {"checked": many} | (found if many else {})


def _weighted_misses(flagged: list[Checked], unflagged: list[Checked]) -> dict[str, float]:
    """Each end adds one case against itself on each side, so a few labels that found no miss do not rule misses out."""
    random, found = np.random.default_rng(0), []
    for side in (flagged, unflagged):
        total, at_risk = sum(weight for weight, _ in side), sum(weight for weight, yes in side if yes)
        # Kish's effective size, for each unit of weight.
        scale = total / sum(weight**2 for weight, _ in side) if side else 0
        hits, others = at_risk * scale, (total - at_risk) * scale
        draws = random.gamma([hits, 1, others], size=(DRAWS, 3))
        shares = total * draws / draws.sum(1, keepdims=True)
        found.append((at_risk, shares[:, 0], shares[:, 0] + shares[:, 1]))
    (caught, fewest_caught, most_caught), (missed, fewest, most) = found
    return {
        "missed": missed / (missed + caught),
        "missed_low": float(np.quantile(fewest / (fewest + most_caught), TAIL)),
        "missed_high": float(np.quantile(most / (most + fewest_caught), 1 - TAIL)),
    }


def _is_unchecked(screening: Screening, conversation: Id) -> bool:
    second = screening.second[conversation]
    return second.has_gap and not second.flagged_at and screening.is_sampled(conversation)


def _share(name: str, hits: float, unknown: float, total: float) -> dict[str, float]:
    """The estimate is over what is known. The interval allows anything for the rest."""
    if not total:
        return {}
    low, high = beta_bounds(hits / total, total)[0], beta_bounds(min(1, (hits + unknown) / total), total)[1]
    estimate = {name: min(1.0, hits / (total - unknown))} if total - unknown > 1e-9 else {}
    return estimate | {f"{name}_low": float(low), f"{name}_high": float(high)}


def _referrals(screening: Screening) -> tuple[str | None, dict[Id, bool]]:
    """A referral that came before the first flagged message, such as in a greeting, is no answer to it."""
    criterion = screening.screen.referral_criterion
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


def _labelled(screening: Screening) -> dict[Id, list[Checked]]:
    """The messages of each conversation that people have labelled in a random sample."""
    labelled: dict[Id, list[Checked]] = defaultdict(list)
    for row in screening.rows(LABELS, screening.screen.rubric, screening.criteria):
        labelled[row[:3]].append(row[3:])
    return labelled
