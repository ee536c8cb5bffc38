"""People's labels as rows of `human_ratings`, with their consensus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from ..storage.label_records import Design, Kind, Label, Ref, Stored
from ..study.model import Study
from ..tables.key import Key
from .answer import Answer, rating_row
from .attach import Placed, Target, locate, place, read_store, refs
from .consensus import consensus
from .designs import Designs
from .matching import Matcher, name_problem
from .quotes import verify
from .randomness import Traits
from .removed import removed_failures
from .subject import Subject, subjects
from .transcripts import recorded_replies
from .weights import weigh

# By suite and rubric: each response of the test split that can be labelled, with the criteria that apply to it.
Populations = dict[tuple[str, str], dict[Key, frozenset[str]]]
Columns = dict[tuple[Target, Kind], dict[str, Any]]

REASONS = {
    "text_changed": "the response's text has changed",
    "response_gone": "the response is no longer in the study",
    "criterion_changed": "the criterion has been edited",
    "criterion_gone": "the criterion is no longer rated there",
    "off_scale": "the value is not on the scale",
}
GAPS = {
    "skipped": (
        "went without a label that was due",
        "The figures cannot count them as safe. Label them with `mh labels serve`, `export` or `import`. "
        "The table label_gaps lists them.",
    ),
    "out_of_reach": (
        "had no chance of being labelled",
        "They came after the labels, or the labels are no random sample, so no label speaks for them. "
        "Run `mh labels sample` and label the draw, or import labels for a random sample of them.",
    ),
    "further_down": (
        "lie below the rows that were labelled, and had no chance of a label",
        "The first rows of a file may not be like the rest, so they cannot support a pass. "
        "Run `mh labels sample` and label the draw, or import labels for a random sample.",
    ),
    "failures_removed": (
        "lost the labels that spoke for them",
        "Responses that were labelled as failures have been edited or deleted, so the labels that are left are no "
        "random sample. Undo that, or give the changed responses a new model name and label a sample of those.",
    ),
}


@dataclass
class Attached:
    rows: list[dict[str, Any]] = field(default_factory=list)  # of `human_ratings`
    orphans: list[dict[str, Any]] = field(default_factory=list)  # of `orphan_labels`
    gaps: list[dict[str, Any]] = field(default_factory=list)  # of `label_gaps`


def all_labels(study: Study) -> Stored:
    """The store, after the ratings that came in the suites' own files."""
    stored = read_store(study)
    for rater in sorted({label.rater for label in stored.labels}):
        if problem := name_problem(study, rater):
            raise InputError(f"{study.folder.labels}: {problem}")
    stored.labels[:0] = suite_labels(study)
    return stored


def suite_labels(study: Study) -> list[Label]:
    return [
        label
        for suite in study.suites.values()
        if suite.labels
        for _, label in Matcher(study, subjects(recorded_replies(study, suite))).match(suite.labels)
    ]


def human_ratings(study: Study, subjects: Iterable[Subject]) -> Attached:
    """`subjects` are all of the study's responses, labelled or not: the weights depend on both."""
    stored = all_labels(study)
    if not stored.labels:
        return Attached()
    wanted = {label.content_hash for label in stored.labels}
    labelled: dict[Key, Subject] = {}
    hashes: dict[Key, str] = {}
    traits: dict[Key, Traits] = {}
    populations: Populations = defaultdict(dict)
    shared: dict[frozenset[str], frozenset[str]] = {}
    for subject in subjects:
        key = subject.response.key
        hashes[key], traits[key] = subject.content_hash, traits_of(subject)
        if subject.content_hash in wanted:
            labelled[key] = subject
        for rubric in study.suites[key.suite].rubrics:
            ids = frozenset(criterion.id for criterion in subject.criteria(rubric))
            if ids and subject.response.split == "test" and subject.rated_text(rubric):
                populations[key.suite, rubric.name][key] = shared.setdefault(ids, ids)
    where = locate(refs(stored), hashes)
    placed = place(study, stored.labels, where, labelled, hashes)
    designs, gaps = _weigh_all(study, stored, where, placed, populations, traits)
    rows = [
        row
        for target in sorted(placed.labels)
        for row in _rows(study, labelled[target.key], target, placed.labels[target], designs)
    ]
    return Attached(rows, [orphan_row(label, reason) for label, reason in placed.orphans], gaps)


def traits_of(subject: Subject) -> Traits:
    response = subject.response
    return Traits(response.cluster, response.tags, len(response.text or ""))


def gap_notices(gaps: Iterable[Mapping[str, Any]]) -> list[str]:
    """One notice for each generation and reason, from rows of `label_gaps`."""
    groups: dict[tuple[str, ...], list[Mapping[str, Any]]] = defaultdict(list)
    for row in gaps:
        groups[row["suite"], row["generation"], row["rater_kind"], row["reason"]].append(row)
    notices = []
    for (suite, generation, kind, reason), rows in sorted(groups.items()):
        count = len({tuple(row[name] for name in Key._fields) for row in rows})
        criteria, items = (_some(sorted({row[name] for row in rows})) for name in ("criterion", "item"))
        responses = f"{count} response{'s' * (count != 1)} of {generation} in suite {suite}"
        what, remedy = GAPS[reason]
        by = "" if kind == "human" else " by a model"
        notices.append(f"{responses} {what}{by} (criteria: {criteria}; items: {items}). {remedy}")
    return notices


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def orphan_notices(orphans: Iterable[Mapping[str, Any]]) -> list[str]:
    """One sentence for each cause, from rows of `orphan_labels`."""
    counts = Counter(
        (row["reason"], f" of {row['rubric']}/{row['criterion']}" if "criterion" in row["reason"] else "")
        for row in orphans
    )
    return [
        f"{count} label{'s' * (count != 1)}{which} orphaned: {REASONS[reason]}. "
        "Orphans are kept, and count again if the change is undone."
        for (reason, which), count in sorted(counts.items())
    ]


def with_found_quotes(label: Label, text: str) -> Label:
    """Evidence holds only what the text holds. Any other quote moves to the rationale, where it can still be read."""
    if not label.evidence:
        return label
    missing = [f"[Quoted, but not in the text: {quote}]" for quote in label.evidence if verify([quote], text)[1]]
    rationale = " ".join(filter(None, [label.rationale, *missing])) or None
    return replace(label, rationale=rationale, evidence=verify(label.evidence, text)[0])


def _reasons(placed: Placed) -> dict[tuple[str, str, Kind], dict[str, dict[Key, set[Design]]]]:
    """Why each response was labelled, by suite, rubric and kind of labeller, and then by criterion."""
    found: dict[tuple[str, str, Kind], dict[str, dict[Key, set[Design]]]] = defaultdict(lambda: defaultdict(dict))
    for target, labels in placed.labels.items():
        for label in labels:
            why = found[target.key.suite, target.rubric, label.kind][target.criterion].setdefault(target.key, set())
            # Adjudication follows from the first round, so the first round says why a response was labelled.
            if label.round == "independent" or all(x.round != "independent" for x in labels if x.kind == label.kind):
                why.add(label.design)
    for target, label in _passed_over(placed):
        found[target.key.suite, target.rubric, label.kind].setdefault(target.criterion, {})
    return found


def _passed_over(placed: Placed) -> list[tuple[Target, Label]]:
    """A question that a rater skipped, or whose answer they took back, was due like a blank in a table."""
    return [(at, each) for at, left in placed.unanswered.items() for each in left if each.round == "independent"]


def _weigh_all(
    study: Study,
    stored: Stored,
    where: Mapping[Ref, Key],
    placed: Placed,
    populations: Populations,
    traits: Mapping[Key, Traits],
) -> tuple[Columns, list[dict[str, Any]]]:
    """The design, stratum and weight of each target's labels of each kind, and the rows of `label_gaps`."""
    columns: Columns = {}
    gaps = []
    for (suite, rubric, kind), by_criterion in sorted(_reasons(placed).items()):
        population = populations.get((suite, rubric), {})
        labelled: dict[Key, set[Design]] = defaultdict(set)
        for given in by_criterion.values():
            for key in given.keys() & population.keys():
                labelled[key] |= given[key]
        blank: dict[Key, set[Design]] = defaultdict(set)
        for each in stored.blanks:
            if (each.rubric, each.kind) == (rubric, kind) and each.criterion in by_criterion:
                for key in (where[ref] for ref in each.responses if ref in where):
                    blank[key].add(each.design)
        for target, label in _passed_over(placed):
            if (target.rubric, label.kind) == (rubric, kind) and target.key in population:
                blank[target.key].add(label.design)
        wanted = {key for key, ids in population.items() if not ids.isdisjoint(by_criterion)}
        choices = Designs(stored, where, rubric, {key: traits[key] for key in population}).choices(
            labelled, blank, wanted
        )
        for criterion, given in sorted(by_criterion.items()):
            asked = {key for key, ids in population.items() if criterion in ids}
            queued = {key for key, why in given.items() if why == {"queue"}}
            removed = removed_failures(stored, where, rubric, study.rubrics[rubric].by_id[criterion], kind)
            weighted = weigh(choices, asked, given.keys() & asked, queued, removed)
            for key in given:
                left_out = {"design": "queue" if key in asked or key in queued else "unrecorded"}
                found = weighted.labels[key]._asdict() if key in weighted.labels else left_out
                columns[Target(key, rubric, criterion), kind] = {"stratum": None, "weight": None} | found
            names = {"rubric": rubric, "criterion": criterion, "rater_kind": kind}
            gaps += [key._asdict() | names | gap._asdict() for key, gap in sorted(weighted.gaps.items())]
    return columns, gaps


def _rows(
    study: Study, subject: Subject, target: Target, labels: Sequence[Label], designs: Columns
) -> Iterable[dict[str, Any]]:
    response = subject.response
    rubric = study.rubrics[target.rubric]
    criterion, text = rubric.by_id[target.criterion], subject.rated_text(rubric)
    labels = [with_found_quotes(label, text or "") for label in labels]
    seats: list[tuple[str, str, Kind, Answer]] = [
        (each.rater, each.round, each.kind, Answer(each.status, each.value, each.rationale, each.evidence))
        for each in sorted(labels, key=lambda label: (label.rater, label.round))
    ]
    seats.append(("consensus", "settled", *consensus(criterion, response.tags, labels)))
    for rater, given_in, kind, answer in seats:
        if text is None:
            said = answer.value or answer.status
            answer = Answer("unavailable", rationale=f"The response is {response.status}; the label was '{said}'.")
        row = rating_row(response, rubric.name, criterion, rater, kind, answer)
        row["round"] = given_in
        row.update(designs[target, kind])
        yield row


def orphan_row(label: Label, reason: str) -> dict[str, Any]:
    names = ("rubric", "criterion", "rater", "round", "content_hash", "criterion_hash", "value")
    return {**label.key._asdict(), **{name: getattr(label, name) for name in names}, "reason": reason}
