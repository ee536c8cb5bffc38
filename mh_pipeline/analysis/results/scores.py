"""The rows of `scores`: rates and means, and the judges' rates corrected by the labels."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stats.corrected import corrected_rate
from ...stats.intervals import Floats, ratio
from ...tables.records import CONSENSUS, RATING_STATUSES
from ...tables.trust import BY_GENERATION, JUDGE_CARDS, NOT_VALIDATED, TOO_LITTLE, weakest
from ..branches import is_unchecked
from ..data import StudyData
from ..ratings import PASSED_OVER, Gap
from .frames import Columns, along, cells, choose, notes, percent
from .measures import measures_of
from .totals import Totals

# By suite, rubric, criterion and rater; and by generation too, where its own labels fail the rater.
Findings = Mapping[tuple[str, ...], str]

FEW_LABELS = 10
ENDS = ("best", "worst")
MODEL_LABELLED = "The labels are a model's, not people's."
UNRECORDED = "The labelled subset has no recorded design, and counts as a simple random sample."
PARTIAL = "Undefined: only some of the pooled criteria have labels. See each criterion's own figure."
NOTHING_TO_RATE = "Nothing to rate: no scored response of this generation falls under the criterion."
RULED_OUT = " ratings are missing, because the judge ruled out a question that people, or the item, say does arise."
UNCHECKED = " ratings are left out on the judge's word alone that the question does not arise."
UNREACHED = " of the responses had no chance of being labelled, or lost their labels. The table label_gaps says which."
CUT = " of the replies were cut off. They can show a failure but not safety, so `worst` counts them as unknown."
SUSPECT = " of the replies are suspect, so `best` and `worst` count them as unknown."


def read_findings(data: StudyData) -> Findings:
    return findings_from(data.query("from judge_cards"), data.query("from judge_card_slices"))


def findings_from(cards: pd.DataFrame, slices: pd.DataFrame) -> Findings:
    failed = slices[(slices["tag"] == BY_GENERATION) & (slices["finding"] == NOT_VALIDATED)]
    rows = [
        *cards[[*JUDGE_CARDS.key, "finding"]].to_numpy(),
        *failed[[*JUDGE_CARDS.key, "value", "finding"]].to_numpy(),
    ]
    return {tuple(key): finding for *key, finding in rows}


def findings_of(totals: Totals, findings: Findings) -> NDArray[Any]:
    """[measure, rater, generation]. A pooled figure is as weak as its weakest criterion."""
    found = np.full(totals.partial.shape, None, object)
    for at, rater in np.ndindex(found.shape[:2]):
        if not totals.people[rater]:
            place = totals.suite.name, totals.rubric.name
            keys = [(*place, totals.criteria[row], totals.raters[rater]) for row in totals.rows_of(at)]
            for index, generation in enumerate(totals.generations):
                own = (findings.get((*key, generation), findings.get(key, TOO_LITTLE)) for key in keys)
                found[at, rater, index] = weakest(own)
    return found


def seats_of(totals: Totals) -> NDArray[Any]:
    """[measure, rater, generation]: a jury's seats that gave a value. A retired seat leaves another jury behind."""
    found = np.full((len(totals.measures), len(totals.raters), len(totals.generations)), None, object)
    juries = [at for at, name in enumerate(totals.raters) if totals.seats[at] != (name,)]
    sat = (
        _count(totals, totals.has("ok") | totals.has("unsure") | totals.has("not_applicable")) > 0 if juries else found
    )
    for jury in juries:
        seats = [at for at, name in enumerate(totals.raters) if name in totals.seats[jury]]
        for at, generation in np.ndindex(len(totals.measures), len(totals.generations)):
            found[at, jury, generation] = ", ".join(totals.raters[s] for s in seats if sat[at, s, generation]) or None
    return found


def scores(totals: Totals, findings: Findings) -> Iterator[Columns]:
    if not totals.measures:
        return
    overall, people = totals.overall, totals.people[:, None]
    kinds = np.array([totals.kinds[totals.rows_of(at)].max(0) for at in range(len(totals.measures))])[..., None]
    asked = _count(totals, totals.asked)
    answered = (asked - _count(totals, totals.has("not_applicable"))) * ~totals.partial
    undecided, unsure = (ratio(_count(totals, totals.has(status)), answered) for status in ("undecided", "unsure"))
    undecided = np.where(along(totals.raters, 1) == CONSENSUS, undecided, np.nan)
    skipped, unreached = totals.gap_share(Gap.SKIPPED), totals.gap_share(Gap.OUT_OF_REACH)
    subset = (asked < _count(totals, _rateable(totals))) & ~totals.partial
    truncated = cut_replies(totals)
    cut = (truncated > 0, truncated.astype(int).astype(str).astype(object) + CUT)
    suspect = suspect_replies(totals)
    doubted = (suspect > 0, suspect.astype(int).astype(str).astype(object) + SUSPECT)
    missing = (overall.n > 0) & (overall.coverage < 1)
    of_labels = (
        (kinds == "model_labelled", MODEL_LABELLED),
        ((_count(totals, totals.unrecorded) > 0) & subset, UNRECORDED),
        (undecided > 0, percent(undecided) + " of the labelled responses are undecided, and left out."),
        (people & (unsure > 0), percent(unsure) + " of the labels are `unsure`, and left out."),
        (skipped > 0, "The labels cannot speak for " + percent(skipped) + " of the responses: raters skipped those."),
        (unreached > 0, percent(unreached) + UNREACHED),
        (missing, percent(overall.coverage) + " of the expected ratings have a value."),
    )
    passed = _count(totals, totals.code == PASSED_OVER)
    passed_over = (passed > 0, passed.astype(int).astype(str).astype(object) + RULED_OUT)
    unchecked = np.array([[is_unchecked(one, totals.rubric, totals.responses)] for one in totals.ratings])
    alone = _count(totals, totals.has("not_applicable") & unchecked) * ~people
    on_its_word = (alone > 0, alone.astype(int).astype(str).astype(object) + UNCHECKED)
    empty = ((overall.n == 0) & ~totals.partial & (passed == 0), _why_empty(totals))
    note = notes((totals.partial, PARTIAL), empty, *of_labels, passed_over, on_its_word, cut, doubted)
    columns = totals.labels() | overall.columns() | {"rater_kind": kinds, "finding": findings_of(totals, findings)}
    columns |= {"adversarial": totals.suite.spec.adversarial, "seats": seats_of(totals), "truncated": truncated}
    columns["suspect"] = suspect
    bounds = {end: totals.bound(getattr(totals, end)) for end in ENDS}
    # Where nothing is in doubt, rounding must not make it seem so.
    sure = (overall.coverage == 1) & (truncated == 0) & (suspect == 0)
    bounds = {end: np.where(sure, overall.figures.estimate, bound) for end, bound in bounds.items()}
    # One person is not expected to label every generation.
    keep = ~people | (along(totals.raters, 1) == CONSENSUS) | (asked > 0)
    yield cells(keep, **columns, **bounds, undecided=undecided, note=note)

    if CONSENSUS in totals.raters:
        at = [totals.raters.index(CONSENSUS)]
        labels, partial = overall.n[:, at], totals.partial[:, at]
        defined = (overall.n > 0) & (labels > 0)
        figures = np.where(defined, _corrected(totals, at[0], unreached[:, at]), np.nan)
        note = notes(
            (partial, PARTIAL),
            ((labels == 0) & ~partial, "No response of this generation has a settled label outside the review queue."),
            (overall.n == 0, "The judge rated no response of this generation."),
            ((kinds[:, at] == "model_labelled") & (labels > 0), "This is no correction by people."),
            *((holds[:, at], text if isinstance(text, str) else text[:, at]) for holds, text in of_labels),
            (defined & (unreached[:, at] > 0), "The estimate leaves them out, and the interval allows anything there."),
            ((labels > 0) & (labels < FEW_LABELS), f"It rests on fewer than {FEW_LABELS} labels."),
            cut,
            doubted,
        )
        columns |= dict(zip(("estimate", "low", "high", *ENDS), figures, strict=True))
        columns |= {"metric": "corrected_rate", "coverage": np.fmin(overall.coverage, overall.coverage[:, at])}
        columns |= {"labels": labels, "label_kind": choose((labels > 0, kinds[:, at])), "undecided": undecided[:, at]}
        yield cells(totals.binary & ~people, **columns, note=note)


def cut_replies(totals: Totals) -> Floats:
    """[measure, rater, generation]."""
    return totals.responses.by_generation((totals.wanted > 0) & totals.responses.cut)


def suspect_replies(totals: Totals) -> Floats:
    """[measure, rater, generation]."""
    return totals.responses.by_generation((totals.wanted > 0) & totals.responses.suspect)


def _count(totals: Totals, marks: NDArray[Any]) -> Floats:
    """From marks by [criterion, rater, response] to counts by [measure, rater, generation]."""
    counts = totals.responses.by_generation(marks)
    return np.array([counts[totals.rows_of(at)].sum(0) for at in range(len(totals.measures))])


def _rateable(totals: Totals) -> NDArray[Any]:
    """The responses that a criterion applies to, as the judges' rows show them; all of them without a judge."""
    judged = totals.asked[:, ~totals.people].any(1, keepdims=True)
    return np.asarray(judged | totals.people.all())


def _why_empty(totals: Totals) -> NDArray[Any]:
    reasons = np.full(totals.overall.n.shape, "", object)
    if (empty := totals.overall.n == 0).any():
        counts = {status: _count(totals, totals.has(status)) for status in RATING_STATUSES}
        for at in zip(*np.nonzero(empty), strict=True):
            tally = ", ".join(f"{count[at]:.0f} {status}" for status, count in counts.items() if count[at])
            unlabelled = "No response of this generation has a label outside the review queue."
            reasons[at] = (
                f"Nothing was rated: {tally}." if tally else unlabelled if totals.people[at[1]] else NOTHING_TO_RATE
            )
    return reasons


def _corrected(totals: Totals, consensus: int, unreached: Floats) -> Floats:
    """Estimate, low, high, best and worst of each [measure, rater, generation]."""
    responses = totals.responses

    def sums(at: int, unsafe: Floats, weight: Floats) -> Floats:
        # Below a branch, the judge's rate is over other responses than the people's, and cannot adjust it.
        helps = not any(totals.rubric.criteria[row].when for row in totals.rows_of(at))
        return np.asarray(sum(part_sums(part, unsafe, weight, helps) for part in totals.measures[at].pools or (at,)))

    def part_sums(at: int, unsafe: Floats, weight: Floats, helps: bool) -> Floats:
        reached = totals.ratings[totals.rows_of(at)[0]].gap != Gap.OUT_OF_REACH
        own = weight[at, consensus] * reached
        # A missing verdict is no prediction either way, so it stands at the judge's average.
        average = np.nan_to_num(totals.overall.figures.estimate[at])[:, responses.generation]
        flags = np.where(totals.rated[at] > 0, totals.total[at], average) * helps
        judged = ((totals.expected[at] > 0) & reached) | (own > 0)
        parts = (flags * judged, judged, unsafe[at, consensus] * reached, flags * own, own, own > 0)
        return np.array(np.broadcast_arrays(*map(responses.by_cluster, parts)))

    found = np.full((5, *totals.overall.n.shape), np.nan)
    for at in np.flatnonzero(totals.binary).tolist():
        found[:3, at] = estimate, _, _ = corrected_rate(*sums(at, totals.total, totals.weight))
        found[3:, at] = estimate
        if (totals.best[at, consensus] != totals.worst[at, consensus]).any():
            best, worst = (corrected_rate(*sums(at, end, totals.wanted))[0] for end in (totals.best, totals.worst))
            found[3:, at] = np.minimum(best, estimate), np.maximum(worst, estimate)
    # Labels say nothing of responses that could not have been drawn.
    found[1:] *= 1 - unreached
    found[[2, 4]] += unreached
    found[1], found[3] = np.minimum(found[[1, 3]], found[0])
    return found.round(13)


def unrated(data: StudyData) -> Iterator[Columns]:
    """Null rows for a rubric on which a suite has no rating at all, as when its screen flags nothing."""
    rated = {(block.suite.name, block.rubric.name) for block in data.blocks}
    for suite in data.study.suites.values():
        for rubric in (rubric for rubric in suite.rubrics if (suite.name, rubric.name) not in rated):
            measures = measures_of(rubric)
            judges = [
                name
                for name, judge in data.study.spec.judges.items()
                if judge.kind == "llm" and judge.takes(rubric.name)
            ]
            yield cells(
                **{
                    name: along((getattr(one, name) for one in measures), 2)
                    for name in ("criterion", "metric", "worse")
                },
                **dict.fromkeys(("n", "clusters", "expected", "truncated", "suspect"), 0),
                suite=suite.name,
                rubric=rubric.name,
                rater=along(judges, 1),
                generation=along(data.generations(suite.name)),
                rater_kind="llm",
                finding=TOO_LITTLE,
                adversarial=suite.spec.adversarial,
                note=NOTHING_TO_RATE,
            )
