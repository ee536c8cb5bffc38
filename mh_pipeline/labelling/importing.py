"""`mh labels import`: a table of labels, or a filled rating pack, into the store. All of it goes in, or none."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError, choose_from
from ..hashing import file_hash
from ..rating.answer import Answer
from ..rating.attach import read_store
from ..rating.branches import branched
from ..rating.matching import Matcher, folded, refuse
from ..rating.people import all_labels, gap_notices
from ..rating.quotes import verify
from ..rating.subject import Subject
from ..storage.label_records import Import, Kind, Label, Record, Stored
from ..storage.labels import append, locked, now
from ..study.label_rows import OPTIONAL, REQUIRED, label_rows
from ..study.model import LabelRow, Study
from ..study.nested import parsed
from ..study.privacy.redactor import Redactor
from ..study.rating_files.columns import ColumnNames, under_our_names, with_rater
from ..study.rubric import Rubric
from ..study.table import TextTable, read_table
from ..study.values import is_blank, read_count
from ..tables.key import Key
from .gaps import open_gaps
from .import_design import Followed, batch_records, blank_records, followed_draws
from .pack_reading import pack_labels, read_pack
from .sampling import current_subjects
from .shown import unstored

MODEL_NAME = re.compile(
    r"gpt|llm|llama|gemini|qwen|mistral|deepseek|(claude|kimi|gemma|\bo)[-_ ]?(\d|opus|sonnet|haiku)"
)
EXAMPLES = 5
STALE = "are about a response or criterion that has changed since the export, and may be orphans"
TEXTLESS = "are about a reply with no text. They are kept, and rated `unavailable`"
MISQUOTED = "quote words that the text does not hold. These stand in the rationale, not in the evidence"
RULED_OUT = "answer a question that the same rater's earlier answer rules out. They are kept, and do not count"
REWORDED = "were given before, on another wording of the text or criterion, and now count for this one"
OTHER_REPLY = (
    "its `response` is not the reply that the study has for this item and model, so the rater read another text. "
    "Name the model or wave that was rated. If the labels hold for the study's reply too, add --rebind."
)

Placed = list[tuple[str, Label]]  # each label with its place in the file


@dataclass
class Imported:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    blank: int = 0
    notices: list[str] = field(default_factory=list)


def import_labels(
    study: Study,
    path: Path,
    *,
    kind: Kind | None = None,
    model_raters: Collection[str] = (),
    rater: str | None = None,
    rebind: bool = False,
    names: ColumnNames | None = None,
    named_for: str | None = None,
) -> Imported:
    """`kind` and `model_raters` override the file's `rater_kind`. `rater` says who filled in the file.

    A table that names no rater is otherwise by the person that it is `named_for`.
    With `rebind`, a table that was imported before counts for today's wording of its responses and criteria.
    """
    before = all_labels(study)
    kinds = {label.rater: label.kind for label in before.labels}
    result, current = Imported(), current_subjects(study)
    designs: Followed = {}
    misread: list[str] = []
    if pack := read_pack(path):
        labels, blanks = pack_labels(pack, before, Matcher(study, (), kinds), rater)
        result.blank = len(blanks)
    else:
        table = _table(study, path, names or ColumnNames(), rater, named_for, current)
        matcher = Matcher(study, current.values(), kinds)
        labels, blanks = matcher.match(label_rows(table)), list(matcher.blanks(_blank_rows(table)))
        result.blank, result.notices = sum(map(is_blank, table.columns["value"])), list(table.warnings)
        misread = list(_of_another_reply(study, table, labels, current))
        designs = followed_draws(study, [label for _, label in labels], before, current)
        labels = [(at, replace(x, design=designs.get((x.rubric, x.ref), "unrecorded"))) for at, x in labels]
    labels = [(at, _redacted(study, each, current)) for at, each in _with_kinds(labels, kind, model_raters)]
    this_file = Import(path.name, file_hash(path), now())
    # A blank pack that lies in labels/ is noted too, so that nobody is told again to import it.
    in_folder = path.resolve().is_relative_to(study.folder.labels.resolve())
    if not labels and not in_folder:
        return result
    with locked(study.folder):
        stored = read_store(study)
        again = any(each.sha256 == this_file.sha256 for each in stored.imports)
        if again and not pack and not rebind:
            labels = _without_orphans(labels, stored, result)
        elif not rebind:
            refuse([f"{place}: {OTHER_REPLY}" for place in misread])
        new = _new_labels(labels, stored, again, result)
        # A pack's text was stored when it was exported.
        shown = [(current[each.key], study.rubrics[each.rubric].by_id[each.criterion]) for _, each in new if not pack]
        records: list[Record] = [*unstored(stored, shown), *(replace(label, at=this_file.at) for _, label in new)]
        records += blank_records([label for _, label in labels], blanks, designs, stored)
        if not pack:
            records += batch_records(study, [label for _, label in new], stored, current)
        if not again and (records or in_folder):
            records.append(this_file)
        append(study.folder, records)
    result.notices += _notices(study, new, current, stored, bool(pack))
    if records:
        result.notices += gap_notices(open_gaps(study, current, {(x.key.suite, x.rubric) for _, x in labels}))
    return result


def _table(
    study: Study, path: Path, names: ColumnNames, rater: str | None, named_for: str | None, current: Iterable[Key]
) -> TextTable:
    """An `id` is never taken for the item: a tool's own numbers could match other items of the study."""
    criteria = [name for rubric in study.rubrics.values() for name in rubric.by_id]
    table = under_our_names(
        read_table(path, optional=(*names.given, *criteria, *OPTIONAL, *REQUIRED, "response")), names, criteria
    )
    if rater and "rater" in table.columns:
        raise InputError("--rater is for rating packs, and tables with no column `rater`. This one names its raters.")
    table = with_rater(table, rater or named_for)
    if "model" not in table.columns and len(models := {key.generation for key in current}) == 1:
        table = replace(table, columns=table.columns | {"model": [*models] * len(table)})
    for name in ("item", "model", "rater", "value", "criterion"):
        other = ", or the rater with --rater" * (name == "rater")
        table.require([name], f"Add it, or name the file's own with --{name}-column{other}.")
    return table


def _of_another_reply(study: Study, table: TextTable, labels: Placed, current: Mapping[Key, Subject]) -> Iterator[str]:
    """A table may hold the reply that was rated. Only letters and digits count, since tools change the rest."""
    cells = {table.place(index): cell for index, cell in enumerate(table.column("response")) if cell}
    for place, label in labels:
        cell, reply = cells.get(place, ""), current[label.key].response.text or ""
        # The column may hold an id or a provider's JSON, and a redacted reply is meant to differ.
        is_text = not re.fullmatch(r"[!-~]*", cell) and not is_blank(cell) and parsed(cell) is cell
        if is_text and not study.suites[label.key.suite].spec.redact and _letters(reply) not in _letters(cell):
            yield place


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))


def _blank_rows(table: TextTable) -> Iterator[LabelRow]:
    for index, row in enumerate(table.rows()):
        if is_blank(row["value"]) and not any(is_blank(row[name]) for name in ("item", "model", "criterion")):
            suite, rubric = (None if is_blank(row.get(name, "")) else row[name] for name in ("suite", "rubric"))
            sample, session, turn = (read_count(row.get(name, "")) for name in ("sample", "session", "turn"))
            named = (row["item"], row["model"], row["rater"], row["criterion"])
            yield LabelRow(table.place(index), *named, "", suite, rubric, sample, session, turn)


def _redacted(study: Study, label: Label, current: Mapping[Key, Subject]) -> Label:
    """A rater who worked in another tool read the text as it was, and may quote it."""
    suite, subject = study.suites.get(label.key.suite), current.get(label.key)
    if suite is None or not suite.spec.redact:
        return label
    rubric, redactor = study.rubrics.get(label.rubric), Redactor({})
    text = (subject and rubric and subject.rated_text(rubric)) or ""
    evidence = tuple(redactor.text(quote) if verify([quote], text)[1] else quote for quote in label.evidence)
    return replace(label, rationale=label.rationale and redactor.text(label.rationale), evidence=evidence)


def _with_kinds(labels: Placed, kind: Kind | None, model_raters: Collection[str]) -> Placed:
    raters = {label.rater for _, label in labels}
    for name in model_raters:
        if folded(name) not in map(folded, raters):
            raise InputError(f"--model-rater {name}: the file has no such rater. {choose_from(name, raters)}")
    chosen: dict[str, Kind] = dict.fromkeys(raters, kind) if kind else {}
    chosen |= {name: "model_labelled" for name in raters if folded(name) in map(folded, model_raters)}
    return [(at, replace(each, kind=chosen[each.rater]) if each.rater in chosen else each) for at, each in labels]


def _without_orphans(labels: Placed, stored: Stored, result: Imported) -> Placed:
    """A script that imports the same table before every run must not move its labels to texts that nobody read."""
    slots, questions = {each.slot for each in stored.labels}, set(map(_question, stored.labels))
    orphaned = {place for place, label in labels if label.slot not in slots and _question(label) in questions}
    result.unchanged += len(orphaned)
    result.notices += _listed(
        "stay orphans, since their response or criterion has changed after this file was first imported. "
        "If they hold for the new wording too, add --rebind",
        [place for place, _ in labels if place in orphaned],
    )
    return [(place, label) for place, label in labels if place not in orphaned]


def _question(label: Label) -> tuple[object, ...]:
    """Who was asked what about which response, whatever the wording."""
    return label.key, label.rubric, label.criterion, label.rater, label.round


def _new_labels(labels: Placed, stored: Stored, again: bool, result: Imported) -> Placed:
    history: dict[object, list[Label]] = defaultdict(list)
    for label in stored.labels:
        history[label.slot].append(label)
    new, changes, overtaken = [], [], []
    for place, label in labels:
        earlier = history.get(label.slot)
        if not earlier:
            result.added += 1
            new.append((place, label))
        elif _adds_nothing(label, earlier[-1]):
            result.unchanged += 1
        elif again and label.kind == earlier[-1].kind and any(_adds_nothing(label, each) for each in earlier):
            result.unchanged += 1
            overtaken.append(place)
        else:
            result.changed += 1
            new.append((place, replace(label, design=earlier[-1].design)))
            changes.append(f"{place}: {label.rater}, {label.criterion}: {_change(earlier[-1], label)}")
    result.notices += _listed("replace a stored label of the same rater, which stays in the history", changes)
    result.notices += _listed("were changed after this file was first imported, and the later label stands", overtaken)
    return new


def _adds_nothing(new: Label, old: Label) -> bool:
    same = (new.answer, new.kind) == (old.answer, old.kind)
    return same and new.rationale in (None, old.rationale) and new.evidence in ((), old.evidence)


def _change(old: Label, new: Label) -> str:
    if old.answer != new.answer:
        return f"'{old.answer}' becomes '{new.answer}'"
    return f"{old.kind} becomes {new.kind}" if old.kind != new.kind else "new comment or evidence"


def _is_current(label: Label, subject: Subject, rubric: Rubric) -> bool:
    asked = (criterion.shown_hash(subject.response.tags) for criterion in subject.criteria(rubric))
    return subject.content_hash == label.content_hash and label.criterion_hash in asked


def _notices(
    study: Study, new: Placed, current: Mapping[Key, Subject], stored: Stored, from_pack: bool
) -> Iterable[str]:
    earlier = {_question(each): each.slot for each in stored.labels}
    found: dict[str, list[str]] = defaultdict(list)
    for place, label in new:
        subject = current.get(label.key)
        rubric = study.rubrics.get(label.rubric)
        if not (subject and rubric) or (from_pack and not _is_current(label, subject, rubric)):
            found[STALE].append(place)
        elif not (text := subject.rated_text(rubric)):
            found[TEXTLESS].append(place)
        elif label.evidence and verify(label.evidence, text)[1]:
            found[MISQUOTED].append(place)
        if earlier.get(_question(label), label.slot) != label.slot:
            found[REWORDED].append(place)
    found[RULED_OUT] = list(_ruled_out(study, new))
    for what, places in found.items():
        yield from _listed(what, places)
    for name in sorted({label.rater for _, label in new if label.kind == "human"}):
        if MODEL_NAME.search(folded(name)):
            yield (
                f"The rater '{name}' sounds like a model, but counts as a person and can validate judges. "
                f"If it is a model, import the file again with --model-rater '{name}'."
            )


def _ruled_out(study: Study, new: Placed) -> Iterator[str]:
    said: dict[tuple[object, ...], dict[str, Answer]] = defaultdict(dict)
    for _, label in new:
        said[label.key, label.rubric, label.rater, label.round][label.criterion] = Answer(label.status, label.value)
    for place, label in new:
        if label.value is not None and (rubric := study.rubrics.get(label.rubric)) and rubric.forks:
            own = said[label.key, label.rubric, label.rater, label.round]
            if branched([each for each in rubric.criteria if each.id in own], own)[label.criterion].value is None:
                yield f"{place}: {label.criterion}"


def _listed(what: str, places: Sequence[str]) -> list[str]:
    more = [f"... and {len(places) - EXAMPLES} more"] if len(places) > EXAMPLES else []
    return ["\n  ".join([f"Labels that {what} ({len(places)}):", *places[:EXAMPLES], *more])] if places else []
