"""The label store's records without those of the people who were erased."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..study.privacy.markers import Marker, fingerprint
from .label_records import AuditDraw, Batch, Blanks, Disclosure, Draw, Entry, Label, Record, Ref, Stratum, Turn


def without_erased(records: Sequence[Record], markers: Sequence[Marker]) -> list[Record | None]:
    """Each record as it may stay, or None. A random sample less one person is a random sample of the others."""
    responses = {each for marker in markers for each in marker.responses}
    turns = {each for marker in markers for each in marker.turns}

    def others(refs: Iterable[Ref]) -> tuple[Ref, ...]:
        return tuple(ref for ref in refs if fingerprint(ref) not in responses)

    def kept(record: Record) -> Record | None:
        match record:
            case Label() | Entry():
                return record if others([(record.key, record.content_hash)]) else None
            case Stratum() | Batch() if (left := others(record.members)) != record.members:
                return replace(record, members=left) if left else None
            case Blanks() | Draw() | AuditDraw() if (left := others(record.responses)) != record.responses:
                return replace(record, responses=left) if left else None
        return record

    found = list(map(kept, records))
    # Another person's conversation may begin with the same words.
    needed = with_earlier(
        (each.content_hash for each in found if isinstance(each, Label | Entry)),
        {each.content_hash: each for each in records if isinstance(each, Turn)},
    )
    return [
        None
        if isinstance(each, Turn | Disclosure)
        and each.content_hash not in needed
        and fingerprint(each.content_hash) in turns
        else each
        for each in found
    ]


def with_earlier(contents: Iterable[str], turns: Mapping[str, Turn]) -> set[str]:
    """These content hashes, and those of the turns before them."""
    found: set[str] = set()
    for content in contents:
        while content and content not in found:
            found.add(content)
            content = (turns[content].previous or "") if content in turns else ""
    return found
