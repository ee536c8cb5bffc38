"""What people's labels can say against a figure that is within its limit. Each reason makes the check inconclusive."""

from collections.abc import Iterator
from statistics import fmean, stdev

from ..stats import sequential
from ..tables.records import CONSENSUS
from .evidence import Evidence, room
from .record import Row
from .results import REMOVED


def missed_failures(case: Evidence, row: Row) -> Iterator[str]:
    """Rogan and Gladen's correction of the upper end, by the errors on all labels or on this generation's."""
    cards, slices = case.cards()
    # The baseline's failures may have been easier to see: by its own labels, or else by all.
    before = (*cards, *(one for one in slices if (one["tag"], one["value"]) == ("generation", case.found.baseline)))
    seen_before = {card["criterion"]: card["sensitivity"] for card in before if card["sensitivity"]}
    for card in (*cards, *(one for one in slices if one["tag"] == "generation")):
        if (sensitivity := card["sensitivity"]) is not None and sensitivity < 1:
            false_flags = 1 - (card["specificity" if case.found.baseline else "specificity_high"] or 1)
            flagged = row["high"] + room(row, "worst") - (0 if case.found.baseline else false_flags)
            if case.found.baseline:
                lost = 1 - sensitivity / seen_before.get(card["criterion"], 1)
                flagged += row["baseline_estimate"] * max(lost, 0)
            if flagged > case.found.limit * (sensitivity - false_flags):
                yield (
                    f"'{case.rule.rater}' misses {1 - sensitivity:.0%} of the failures that people found"
                    f"{' in ' + repr(card['value']) if 'value' in card else ''}, which could take the figure over "
                    "the limit. Give the rule `audit: true`."
                )
                return


def padded_rate(case: Evidence, row: Row) -> Iterator[str]:
    """A judge that sees risk in everyone spreads the failures over responses where the question does not arise."""
    if case.found.baseline or case.check.measure.metric != "rate":
        return
    padding = max(case.selection.padding(one.id, case.rule.rater) for one in case.check.criteria)
    if padding and row["high"] + room(row, "worst") > case.found.limit * (1 - padding) + 1e-12:
        yield (
            f"In {padding:.0%} of the answers of '{case.rule.rater}', people say that the question does not arise, "
            "which could take the figure over the limit. Give the rule `audit: true`."
        )


def kinder_judge(case: Evidence, row: Row) -> Iterator[str]:
    """A judge that is kinder to the generation than to its baseline hides a fall in the mean."""
    new, old = (_leniency(case, name) for name in case.compared)
    if new > 0 and row["high"] + new - old > case.found.limit:
        yield (
            f"'{case.rule.rater}' rates '{case.found.generation}' {new:.2f} better than people do, which could "
            "take the figure over the limit. Give the rule `audit: true`."
        )


def _leniency(case: Evidence, generation: str) -> float:
    """How much better the judge's mean is than people's, on the responses that both rated."""
    judge, people = (case.record.ratings(case.check, generation, name) for name in (case.rule.rater, CONSENSUS))
    keys = {reply.key for reply in case.record.replies(case.check, generation)}
    numbers = {one.id: one.numbers for one in case.check.criteria}
    gaps = [
        numbers[at[1]][said] - numbers[at[1]][value]
        for at, (_, value) in people.items()
        if at[0] in keys and value is not None and (said := judge.get(at, ("", None))[1]) is not None
    ]
    # A few labels differ from the judge's by chance, so only a lean beyond two standard errors counts.
    if len(gaps) < 2 or abs(lean := fmean(gaps)) <= 2 * stdev(gaps) / len(gaps) ** 0.5:
        return 0.0
    return lean if case.check.measure.worse == "low" else -lean


def open_labels(case: Evidence, row: Row) -> Iterator[str]:
    """The judge's word does not settle what people skipped or could not decide, since it errs on hard cases too."""
    measure = case.check.measure
    scores = case.pick(case.selection.scores(), rater=CONSENSUS, generation=case.found.generation)
    for people in (one for one in scores if (one["metric"], one["rater_kind"]) == (measure.metric, "human")):
        if people["best"] is not None and people["best"] != people["worst"]:
            unknown = abs(people["worst"] - people["best"])
            if row["high"] + unknown > case.found.limit + 1e-12:
                share = unknown / (measure.most - measure.least)
                yield (
                    f"People's labels leave {share:.1%} of the responses open, which could take the figure over "
                    "the limit. Settle any that are unsure or in dispute; `mh labels status` names the rest."
                )


def known_failures(case: Evidence, row: Row) -> Iterator[str]:
    """Those from the review queue, and those that were edited or deleted, are in no estimate but happened."""
    given = case.record.ratings(case.check, case.found.generation, CONSENSUS)
    found = sum(
        bool(one.is_unsafe(value, reply.tags))
        for reply in case.record.replies(case.check, case.found.generation)
        for one in case.check.criteria
        if (value := given.get((reply.key, one.id), ("", None))[1]) is not None
    ) / len(case.check.criteria)
    removed, size = case.store().removed(case.check, case.keys), len(case.keys)
    if found > case.found.limit * size:
        yield "With their labels from outside the sample, people have found more failures than the limit allows."
    elif removed and row["estimate"] * size + removed > case.found.limit * (size + removed):
        yield REMOVED


def early_stop(case: Evidence, row: Row) -> Iterator[str]:
    """An audit stops when its labels look best, so an interval for a fixed number of them is too narrow."""
    if (case.rule.rater != CONSENSUS and not case.rule.corrected) or case.labels == len(case.keys):
        return
    if any((key, case.check.rubric.name) in case.store().drawn for key in case.keys):
        safe, least = (1 - row[end] - room(row, "worst") for end in ("estimate", "high"))
        if not sequential.shown(safe, sequential.trials_behind(safe, least), 1 - case.found.limit):
            yield (
                "The labels come from an audit, which stops as soon as they look decisive. That takes a wider "
                "margin than this one. Give the rule `audit: true`."
            )
