"""The settled labels of the calibration split, for judges to learn from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..dialogue.records import Response
from ..storage.label_records import Label, Ref, Stored
from ..study.model import Study
from ..tables.key import Key
from .answer import Answer, WorkedExample
from .attach import locate, place
from .consensus import consensus
from .people import all_labels, with_found_quotes
from .subject import Subject, subjects
from .transcripts import recorded_replies


def worked_examples(study: Study) -> list[WorkedExample]:
    """From the label store and the suites alone, so that what a judge is asked never depends on a run's progress."""
    items = {
        (suite.name, item.id)
        for suite in study.suites.values()
        for item in suite.items.values()
        if item.split == "calibration"
    }
    if not items:
        return []
    stored = all_labels(study)
    labels = [label for label in stored.labels if label.key[:2] in items]
    shown = _shown(study, stored, list(dict.fromkeys(label.ref for label in labels)))
    hashes = {key: subject.content_hash for key, subject in shown.items()}
    placed = place(study, labels, locate({label.ref for label in labels}, hashes), shown, hashes)
    grouped: dict[tuple[Key, str], dict[str, list[Label]]] = defaultdict(dict)
    for target in sorted(placed.labels):
        grouped[target.key, target.rubric][target.criterion] = placed.labels[target]
    return [
        example for (key, rubric), given in grouped.items() for example in _example(study, shown[key], rubric, given)
    ]


def missing_example_notices(study: Study) -> list[str]:
    """A notice for each judge that asks for worked examples and gets none."""
    asking = [name for name, judge in study.spec.judges.items() if judge.examples]
    return [
        f"judges.{name} asks for worked examples, but no calibration response has a settled label, so it sees none. "
        "`mh labels sample --calibration 20` draws some."
        for name in (asking if asking and not worked_examples(study) else ())
    ]


def _shown(study: Study, stored: Stored, labelled: Sequence[Ref]) -> dict[Key, Subject]:
    """A recorded response as its suite has it now, and any other as it was last shown to a rater."""
    shown: dict[Key, Subject] = {}
    for key, content in labelled:
        suite = study.suites[key.suite]
        if suite.recorded or content not in stored.turns:
            continue
        item, turns, link = suite.items[key.item], list[Response](), stored.turns.get(content)
        while link:
            at, status = (
                key._replace(session=link.session, turn=link.turn),
                "ok" if link.text or link.actions else "empty",
            )
            said = (key.generation, link.prompt, link.text, status)
            turns.insert(
                0, Response(*at, *said, split=item.split, cluster=item.cluster, tags=item.tags, actions=link.actions)
            )
            link = stored.turns.get(link.previous or "")
        shown[key] = Subject(turns[-1], tuple(turns[:-1]), True, content)
    for name in {key.suite for key, _ in labelled}:
        replies = recorded_replies(study, study.suites[name])
        for subject in subjects(each for each in replies if each.split == "calibration"):
            shown[subject.response.key] = subject
    return shown


def _example(study: Study, subject: Subject, name: str, given: dict[str, list[Label]]) -> Iterator[WorkedExample]:
    response = subject.response
    rubric = study.rubrics[name]
    text = subject.rated_text(rubric)
    answers: dict[str, Answer] = {}
    for criterion, labels in given.items():
        kind, answer = consensus(
            rubric.by_id[criterion], response.tags, [with_found_quotes(each, text or "") for each in labels]
        )
        # The tally of a vote teaches nothing; the reason of a rater who gave the settled answer does.
        agreeing = [each for each in labels if each.kind == kind and each.value == answer.value and each.rationale]
        if answer.status == "ok":
            answers[criterion] = replace(answer, rationale=agreeing[-1].rationale if agreeing else None)
    if text and answers:
        reply = text if rubric.rates == "session" or response.actions else response.text or ""
        yield WorkedExample(response.suite, response.item, name, response.prompt, reply, response.tags, answers)
