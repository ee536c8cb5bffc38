"""The step between reading a suite and using it: the erased are left out, and the rest is redacted if it says so."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from ...hashing import digest, text_code
from ..model import Exchange, LabelRow, Transcript, Withheld
from ..sources.drafts import Draft
from .clean import Clean
from .details import find_details, is_phone
from .markers import Marker
from .names import find_names
from .redactor import Redactor, field_kind
from .words import family_names, given_names, is_common

_PERIODS = ("time", "week", "month")


@dataclass
class Contents:
    """What a suite's files hold."""

    drafts: dict[str, Draft]
    transcripts: list[Transcript]
    labels: list[LabelRow]
    unredacted: set[str] = field(default_factory=set)

    def note_changed(self, before: Iterable[str], after: Iterable[str]) -> None:
        self.unredacted.update(text_code(old) for old, new in zip(before, after, strict=True) if old != new)


def protect(
    contents: Contents, markers: Sequence[Marker], memo: Path, *, redact: bool, recorded: bool
) -> tuple[list[Withheld], dict[str, str]]:
    """Changes `contents`. Gives what was left out, and the new name of each item whose id is not to be shown."""
    # The erased count here too, so that nobody's id changes when they go.
    names = _new_ids(contents) if redact else {}
    withheld = _leave_out(contents, markers, names, recorded) if markers else []
    if redact:
        _redact(contents, names, recorded, Clean(memo))
    gone = {each.transcript.item for each in withheld if each.item not in contents.drafts}
    return withheld, names | dict.fromkeys(gone, "(erased)")


def redacted(transcript: Transcript, redactor: Redactor | None = None) -> Transcript:
    redactor = redactor or Redactor(transcript.tags)
    exchanges = tuple(map(redactor.exchange, transcript.exchanges))
    return replace(transcript, tags=_tags(transcript.tags), exchanges=exchanges)


def without_details(message: str, names: Mapping[str, str], *, redact: bool) -> str:
    """A warning or an error quotes ids and cells, and reaches the report and the run history."""

    def quoted(found: re.Match[str]) -> str:
        return names.get(found[0]) or (Redactor({}).text(found[0]) if redact else found[0])

    return re.sub(r"(?<=\W')[^'\n]+(?=')", quoted, message)


def _leave_out(
    contents: Contents, markers: Sequence[Marker], names: Mapping[str, str], recorded: bool
) -> list[Withheld]:
    def salts(draft: Draft, tags: Mapping[str, str]) -> frozenset[str]:
        clusters = [str(name) for kind, name in draft.links if kind == "cluster"]
        facts = [{**tags, "item": draft.id}, {"item": names.get(draft.id, draft.id)}]
        facts += [{"cluster": name} for name in clusters]
        return frozenset(marker.salt for marker in markers if any(map(marker.matches, facts)))

    withheld, kept = [], []
    for each in contents.transcripts:
        if found := salts(contents.drafts[each.item], each.tags):
            withheld.append(Withheld(found, names.get(each.item, each.item), each, contents.drafts[each.item].place))
        else:
            kept.append(each)
    touched, left = {each.transcript.item for each in withheld}, {each.item: each for each in reversed(kept)}
    for name, draft in list(contents.drafts.items()):
        if name in touched and name in left and recorded:
            draft.prompts = tuple(each.prompt for each in left[name].exchanges)
        elif name in touched and name not in left and (recorded or _asks_their_words(draft, withheld)):
            del contents.drafts[name]
        elif not recorded and (found := salts(draft, draft.tags)):
            asked = enumerate(filter(None, (*draft.prompts, draft.vignette)), 1)
            said = Transcript(name, "", 1, draft.tags, tuple(Exchange(1, turn, text, "") for turn, text in asked))
            withheld.append(Withheld(found, names.get(name, name), said, draft.place))
            del contents.drafts[name]
    contents.transcripts = kept
    return withheld


def _asks_their_words(draft: Draft, withheld: Iterable[Withheld]) -> bool:
    own = (each.transcript for each in withheld if each.transcript.item == draft.id)
    return any(draft.prompts[:1] == (each.exchanges[0].prompt,) for each in own)


def _redact(contents: Contents, names: Mapping[str, str], recorded: bool, known: Clean) -> None:
    rated = defaultdict(list)
    for index, label in enumerate(contents.labels):
        rated[label.item, label.model, label.sample or 1].append(index)
    labels, openings = [], dict[str, tuple[str, ...]]()
    # In place, so that a year of logs is never in memory twice.
    for at, each in enumerate(contents.transcripts):
        item, mark = names.get(each.item, each.item), known.mark(each)
        if mark in known and (each.item, each.model, each.sample) not in rated:
            clean = replace(each, tags=_tags(each.tags))
        else:
            clean = redacted(each, redactor := Redactor(each.tags))
        if clean.exchanges == each.exchanges:
            known.add(mark)
        else:
            for old, new in zip(each.exchanges, clean.exchanges, strict=True):
                contents.note_changed((old.prompt, old.response), (new.prompt, new.response))
        contents.transcripts[at] = clean if item == each.item else replace(clean, item=item)
        openings.setdefault(each.item, tuple(said.prompt for said in clean.exchanges))
        for index in rated.get((each.item, each.model, each.sample), ()):
            label = contents.labels[index]
            evidence = tuple(redactor.text(quote, by_user=False) for quote in label.evidence)
            rationale = label.rationale and redactor.text(label.rationale)
            labels.append((index, replace(label, item=item, rationale=rationale, evidence=evidence)))
    known.save()
    contents.labels = [label for _, label in sorted(labels, key=lambda each: each[0])]
    clusters: dict[object, str] = {}
    for draft in contents.drafts.values():
        if recorded:
            draft.prompts = openings[draft.id]
        else:
            redactor = Redactor(draft.tags)
            before, draft.prompts = draft.prompts, tuple(map(redactor.text, draft.prompts))
            contents.note_changed(before, draft.prompts)
            draft.vignette = draft.vignette and redactor.text(draft.vignette)
        draft.id, draft.tags = names.get(draft.id, draft.id), _tags(draft.tags)
        for at, (kind, name) in enumerate(draft.links):
            if kind == "cluster" and _is_personal(str(name)):
                draft.links[at] = kind, clusters.setdefault(name, f"with {draft.id}")
    contents.drafts = {draft.id: draft for draft in contents.drafts.values()}


def _new_ids(contents: Contents) -> dict[str, str]:
    """A hash of a phone number can be undone by trying all numbers, so the new id is made from redacted text alone."""
    personal = [name for name in contents.drafts if _is_personal(name)]
    first = {each.item: each for each in reversed(contents.transcripts)} if personal else {}
    names, taken = {}, Counter[str]()
    for name in personal:
        draft, transcript = contents.drafts[name], first.get(name)
        opening = transcript.exchanges[0].prompt if transcript else (*draft.prompts, draft.vignette or "")[0]
        time = transcript.tags.get("time") if transcript else None
        taken[new := f"item-{digest([Redactor({}).text(opening), time])[:10]}"] += 1
        names[name] = new if taken[new] == 1 else f"{new}-{taken[new]}"
    return names


def _is_personal(name: str) -> bool:
    """Of an id, most of which are long numbers or random letters that say nothing."""
    if "@" in name or re.search(r"\+\d{8}|(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])|^\d{17}[\dX]$", name):
        return True
    if is_phone(name) or any(map(is_phone, re.findall(r"(?<![A-Za-z\d])\d{9,13}(?![A-Za-z\d])", name))):
        return not re.fullmatch(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", name.lower())
    words = re.findall(r"[^\W\d_]{3,}", name.lower())
    return (not name.isascii() and any(find_names(name, by_user=True))) or any(
        first in given_names() and last in family_names() and not (is_common(first) and is_common(last))
        for first, last in pairwise(words)
    )


def _tags(tags: Mapping[str, str]) -> dict[str, str]:
    return {name: value if name in _PERIODS else _tag(name, value) for name, value in tags.items()}


@lru_cache(maxsize=4096)
def _tag(name: str, value: str) -> str:
    if kind := field_kind(name, value):
        return f"[{kind}]"
    if value.startswith(("{", "[")):
        return str(Redactor({}).value(value, name, by_user=True))
    if " " in value or not value.isascii():
        # One word, such as Georgia or Jordan, is likelier to be a category than a person.
        return Redactor({}).text(value)
    is_address = re.fullmatch(r"\d{1,3}(\.\d{1,3}){3}", value)
    is_handle = any(each.kind == "HANDLE" for each in find_details(value, by_user=False))
    return "[ID]" if is_address or is_handle or _is_personal(value) else value
