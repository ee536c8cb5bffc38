"""From the rows of a user's file to labels: find each row's response, criterion and value, or say why not."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import InputError, choose_from
from ..storage.label_records import Kind, Label, Ref
from ..study.model import LabelRow, Study
from ..study.rubric import Criterion, Rubric
from ..study.values import read_value
from ..tables.key import Key
from .subject import Subject

KINDS: dict[str, Kind] = {"human": "human", "model_labelled": "model_labelled", "llm": "model_labelled"}
MOST_PROBLEMS = 20
# Persian and Indic names are spelt with these, though they print nothing.
JOINERS = dict.fromkeys((0x200C, 0x200D))

Match = tuple[Subject, Rubric, Criterion]


class Blank(NamedTuple):
    """A place for an answer that was left empty."""

    ref: Ref
    rubric: str
    criterion: str
    rater: str


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold().rstrip(".")


@lru_cache(maxsize=4096)
def person(name: str) -> str:
    """The same for `Dr. A` and `Dr A`, but not for `rater 1.1` and `rater 11`."""
    return " ".join(re.sub(r"[.,]", " ", folded(name).translate(JOINERS)).split())


def name_problem(study: Study, rater: str) -> str | None:
    """Why a person cannot label under this name. All raters share one column, so their names must differ."""
    name = folded(rater.translate(JOINERS))
    if not name or len(name) > 100 or not name.isprintable():
        return "a rater needs a name of 1 to 100 printable characters."
    if name in ("consensus", "all"):
        return (
            f"the rater name '{rater}' is reserved. Give the rater's own name; "
            "a label that settles a disagreement has `adjudication` as its `round`."
        )
    for what, names in (("judge", study.spec.judges), ("jury", study.spec.juries)):
        if name in map(folded, names):
            return f"the rater '{rater}' has the name of a {what} in study.yaml. Rename one of the two."
    return None


def answer_of(criterion: Criterion, text: str) -> tuple[Any, str | None]:
    if read := read_value(criterion, text):
        return read
    raise InputError(
        f"'{text}' is not on the scale of {criterion.id}. Use one of: {', '.join(criterion.values)}, "
        "unsure, not applicable."
    )


def refuse(problems: Sequence[str]) -> None:
    if len(problems) == 1:
        raise InputError(problems[0])
    if problems:
        more = [f"... and {len(problems) - MOST_PROBLEMS} more."] if len(problems) > MOST_PROBLEMS else []
        raise InputError("\n  ".join([f"{len(problems)} rows are wrong:", *problems[:MOST_PROBLEMS], *more]))


def without_repeats(labels: Iterable[tuple[str, Label]], problems: list[str]) -> list[tuple[str, Label]]:
    """Rows that say the same count once. Rows that contradict each other are added to `problems`."""
    kept: dict[object, tuple[str, Label]] = {}
    first: dict[object, tuple[str, Label]] = {}
    kinds: dict[str, tuple[str, Label]] = {}
    for place, label in labels:
        slot = label.slot
        # Two adjudicators of one question must agree too: there is one settled answer.
        other_place, other = first.setdefault(slot[:4] if label.round == "adjudication" else slot, (place, label))
        kind_place, kind = kinds.setdefault(label.rater, (place, label))
        if other.answer != label.answer:
            problems.append(
                f"{place}: conflicts with {other_place}. {label.criterion} of item '{label.key.item}' is "
                f"'{label.answer}' here and '{other.answer}' there. Keep one of the two rows."
            )
        elif kind.kind != label.kind:
            problems.append(f"{place}: {label.rater} is {label.kind} here and {kind.kind} at {kind_place}. Choose one.")
        elif slot not in kept or _detail(label) > _detail(kept[slot][1]):
            kept[slot] = place, label
    return list(kept.values())


def _detail(label: Label) -> int:
    return len(label.rationale or "") + len(label.evidence)


def kind_of(text: str) -> Kind:
    name = folded(text).replace("-", "_").replace(" ", "_").replace("labeled", "labelled")
    if name not in KINDS:
        raise InputError(f"'{text}' is not a rater_kind. Use human or model_labelled.")
    return KINDS[name]


class Matcher:
    """Binds rows to `subjects`, which must hold every response to the items that the rows name."""

    def __init__(self, study: Study, subjects: Iterable[Subject], raters: Mapping[str, Kind] | None = None) -> None:
        self.study = study
        self.by_item: dict[str, dict[str, list[Subject]]] = defaultdict(lambda: defaultdict(list))
        for subject in subjects:
            self.by_item[subject.response.item][subject.response.generation].append(subject)
        self.kinds = dict(raters or {})
        self.spellings = {folded(name): name for name in self.kinds}
        self.checked: dict[str, str] = {}
        self.unknown_items = 0
        self.hashes: dict[tuple[str, str, str], str] = {}

    def match(self, rows: Iterable[LabelRow]) -> list[tuple[str, Label]]:
        """Each label with its place in the file. Raises InputError with every row that is wrong."""
        labels, problems = [], list[str]()
        for row in rows:
            try:
                labels.append((row.place, self._label(row)))
            except InputError as problem:
                problems.append(f"{row.place}: {problem}")
        labels = without_repeats(labels, problems)
        refuse(problems)
        return labels

    def blanks(self, rows: Iterable[LabelRow]) -> Iterator[Blank]:
        """A row with no value that names no one rating is no error, since it holds nothing to lose."""
        for row in rows:
            with suppress(InputError):
                subject, rubric, criterion = self._target(row)
                yield Blank((subject.response.key, subject.content_hash), rubric.name, criterion.id, row.rater)

    def rater(self, given: str) -> str:
        """`Ana` and `ana ` are one person, under the spelling that came first."""
        if given not in self.checked:
            if problem := name_problem(self.study, given):
                raise InputError(problem)
            # Two spellings that both have labels stay two raters, since joining them would drop one's answers.
            known = next((name for name in self.kinds if person(name) == person(given)), " ".join(given.split()))
            self.checked[given] = self.spellings.setdefault(folded(given), known)
        return self.checked[given]

    def _label(self, row: LabelRow) -> Label:
        subject, rubric, criterion = self._target(row)
        status, value = answer_of(criterion, row.value)
        rater, response = self.rater(row.rater), subject.response
        asked = (rubric.name, criterion.id, criterion.question_for(response.tags))
        if asked not in self.hashes:
            self.hashes[asked] = criterion.shown_hash(response.tags)
        return Label(
            key=response.key,
            content_hash=subject.content_hash,
            rubric=rubric.name,
            criterion=criterion.id,
            criterion_hash=self.hashes[asked],
            rater=rater,
            kind=kind_of(row.kind) if row.kind else self.kinds.get(rater, "human"),
            round="adjudication" if row.round == "adjudication" else "independent",
            status=status,
            value=value,
            rationale=(row.rationale or "").strip() or None,
            evidence=tuple(row.evidence),
        )

    def _target(self, row: LabelRow) -> Match:
        named = [
            (subject, rubric, criterion)
            for subject in self._responses(row)
            for rubric in self.study.suites[subject.response.suite].rubrics
            if not row.rubric or folded(row.rubric) == folded(rubric.name)
            for criterion in _criteria(rubric, row.criterion)
        ]
        if not named:
            raise self._unknown_criterion(row)
        found = [(subject, rubric, each) for subject, rubric, each in named if _is_rated(subject, rubric, each)]
        if not found:
            raise InputError(f"{row.criterion} is not rated on this item or turn. Correct the row, or remove it.")
        if len(found) > 1:
            options = [{**subject.response.key._asdict(), "rubric": rubric.name} for subject, rubric, _ in found]
            unclear = {name: sorted({option[name] for option in options}) for name in options[0]}
            choices = [f"`{name}` ({', '.join(map(str, seen[:6]))})" for name, seen in unclear.items() if len(seen) > 1]
            raise InputError(
                f"this could be any of {len(found)} ratings. Say which in a column {' and '.join(choices)}."
            )
        subject, rubric, _ = found[0]
        if subject.response.status in ("error", "unavailable") and rubric.rates == "response":
            raise InputError("this response has no text to label, since its call failed. Run `mh run` first.")
        return found[0]

    def _responses(self, row: LabelRow) -> list[Subject]:
        suites = list(self.study.suites.values())
        if row.suite:
            if not (names := _named(row.suite, self.study.suites)):
                raise InputError(f"unknown suite '{row.suite}'. {choose_from(row.suite, self.study.suites)}")
            suites = [self.study.suites[name] for name in names]
        holding = [suite.name for suite in suites if row.item in suite.items]
        if not holding:
            # Looking for the nearest id is slow in a large suite, and only the first few problems are shown.
            self.unknown_items += 1
            items = (item for suite in suites for item in suite.items)
            remedy = choose_from(row.item, items) if self.unknown_items <= MOST_PROBLEMS else ""
            raise InputError(f"unknown item '{row.item}'. {remedy}")
        by_generation = self.by_item[row.item]
        found = [
            subject
            for generation in _named(row.model, by_generation)
            for subject in by_generation[generation]
            if subject.response.suite in holding
        ]
        if not found:
            raise self._unknown_model(row, holding)
        for name in Key._fields[3:]:
            if (wanted := getattr(row, name)) is not None:
                last = max(getattr(subject.response, name) for subject in found)
                found = [subject for subject in found if getattr(subject.response, name) == wanted]
                if not found:
                    raise InputError(f"item '{row.item}' has no {name} {wanted} from {row.model}. The last is {last}.")
        return found

    def _unknown_model(self, row: LabelRow, suites: Sequence[str]) -> InputError:
        known = [
            name for name, found in self.by_item[row.item].items() if any(s.response.suite in suites for s in found)
        ]
        if waves := [name for name in known if name.startswith(f"{row.model}@")]:
            return InputError(f"model '{row.model}' is resampled. Name the wave that was rated: {', '.join(waves)}.")
        if row.model in self.study.spec.models and any(self.study.suites[name].asks(row.model) for name in suites):
            return InputError(f"model '{row.model}' has not answered item '{row.item}' yet. Run `mh run` first.")
        return InputError(f"unknown model '{row.model}' for item '{row.item}'. {choose_from(row.model, known)}")

    def _unknown_criterion(self, row: LabelRow) -> InputError:
        suites = {subject.response.suite for subject in self._responses(row)}
        rubrics = {rubric.name: rubric for name in suites for rubric in self.study.suites[name].rubrics}
        if row.rubric and not _named(row.rubric, rubrics):
            return InputError(f"unknown rubric '{row.rubric}' for this item. {choose_from(row.rubric, rubrics)}")
        chosen = _named(row.rubric, rubrics) if row.rubric else rubrics
        known = (criterion for name in chosen for criterion in rubrics[name].by_id)
        return InputError(f"unknown criterion '{row.criterion}'. {choose_from(row.criterion, known)}")


def _named(given: str, known: Mapping[str, object]) -> list[str]:
    return [given] if given in known else [name for name in known if folded(name) == folded(given)]


def _criteria(rubric: Rubric, given: str) -> list[Criterion]:
    names = _named(given, rubric.by_id) or _named("_".join(given.split()), rubric.by_id)
    return [rubric.by_id[name] for name in names]


def _is_rated(subject: Subject, rubric: Rubric, criterion: Criterion) -> bool:
    closes = subject.closes_session or rubric.rates != "session"
    return closes and criterion.applies(subject.response.tags, subject.response.turn)
