"""An erasure: what it would remove, and the removal.

The marker is written first and finished last. In between no run starts, and each step can be repeated, so after a kill
the same command completes it.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import InputError, MhError, choose_from
from ...llm.log import CallLog, open_file, open_log, open_postgres
from ...llm.log.erasing import Sent, erase_calls, refuse_while_calling
from ...paths import Folder
from ...stages.lost_calls import refuse_lost_calls
from ...storage import labels
from ...storage.atomic import PARTIAL, replacing
from ...storage.erased_labels import with_earlier
from ...study.formats.grid import name_key
from ...study.load import load_without
from ...study.model import Study
from ...study.privacy.markers import Marker, fingerprint, hashed, markers_text, read_markers
from .calls import their_calls, untraced
from .files import clear_pack, left_behind, packs
from .person import Person, find_person


@dataclass(frozen=True)
class Erasure:
    study: Study
    marker: Marker
    person: Person
    calls: dict[str, list[Sent]]  # by the log's name
    labels: int
    packs: list[Path]
    not_owned: list[str]
    untraced: int  # stored messages that could be anybody's

    @property
    def call_count(self) -> int:
        return len({each.key for sent in self.calls.values() for each in sent})


def find_erasure(folder: Folder, tag: str, value: str) -> Erasure:
    """Changes nothing."""
    tag, markers = name_key(tag), read_markers(folder)
    earlier = next((each for each in markers if each.matches({tag: value})), None)
    salt = secrets.token_hex(16)
    marker = earlier or Marker(tag, salt, hashed(salt, value), labels.now())
    study = load_without(folder.root, markers if earlier else [*markers, marker])
    person = find_person(study, marker)
    if not person.conversations and not earlier:
        raise _nobody(study, tag)
    stored = labels.read_labels(folder)
    refs = person.refs_in(stored)
    theirs = [label for label in stored.labels if label.ref in refs]
    codes = {code for code, entry in stored.entries.items() if (entry.key, entry.content_hash) in refs}
    marker = replace(
        marker,
        responses=tuple(sorted({*marker.responses, *map(fingerprint, refs)})),
        turns=tuple(sorted({*marker.turns, *map(fingerprint, with_earlier((c for _, c in refs), stored.turns))})),
        labels=marker.labels + len(theirs),
        lost=person.lost(marker.lost),
        codes=tuple(sorted({*marker.codes, *codes})),
    )
    if all(each.finished for each in markers):
        # build/ is about to be deleted, and must not be the last copy of other people's replies.
        with open_log(study, create=False) as log:
            refuse_lost_calls(folder, log)
    comments = [label.rationale for label in theirs if label.rationale]
    with _logs(study) as logs:
        calls = {log.db.name: their_calls(study, log, person, comments) for log in logs}
        staying = [turn for turn in stored.turns.values() if fingerprint(turn.content_hash) not in marker.turns]
        unknown = untraced(logs, calls, [turn.prompt for turn in staying], person)
    found = packs(folder)
    touched = [path for path, held in found.items() if held.intersection(marker.codes)]
    not_owned = left_behind(folder, study.files, person, found)
    return Erasure(study, marker, person, calls, len(theirs), touched, not_owned, unknown)


def carry_out(erasure: Erasure, clear_history: Callable[[], None]) -> None:
    """The caller holds the build lock."""
    folder = erasure.study.folder
    if batch := next((each.batch for sent in erasure.calls.values() for each in sent if each.batch), None):
        raise MhError(
            f"The open batch {batch} still owes answers about this person, so nothing was erased. Collect it with "
            f"`mh run`, or give it up with `mh log abandon {batch}`. Then erase again."
        )
    with _logs(erasure.study) as logs:
        for log in logs:
            refuse_while_calling(log)
        # The log goes first: what raters wrote is needed to find some of its calls.
        _save(folder, replace(erasure.marker, finished=False, responses=(), turns=(), labels=0), keep_earlier=True)
        for log in logs:
            keys = [each.key for each in erasure.calls.get(log.db.name, ())]
            erase_calls(log, keys, lambda suite, item: (suite, item) in erasure.person.items)
    _save(folder, replace(erasure.marker, finished=False))
    labels.drop_erased(folder)
    for path in erasure.packs:
        clear_pack(folder, path, erasure.marker.codes)
    clear_history()
    for path in folder.root.rglob(f".*{PARTIAL}"):
        if path.is_file():
            path.unlink()
    if folder.build.exists():
        for path in folder.build.iterdir():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    _save(folder, replace(erasure.marker, finished=True))


def _save(folder: Folder, marker: Marker, *, keep_earlier: bool = False) -> None:
    markers = {each.salt: each for each in read_markers(folder)}
    earlier = markers.get(marker.salt) if keep_earlier else None
    markers[marker.salt] = replace(earlier, finished=False) if earlier else marker
    with replacing(folder.erased) as private, private.open("w", encoding="utf-8") as file:
        file.write(markers_text(markers.values()))
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _logs(study: Study) -> Iterator[list[CallLog]]:
    """After a move to PostgreSQL, the file may still be there."""
    with ExitStack() as stack:
        logs = [stack.enter_context(open_file(study.folder.call_log))] if study.folder.call_log.exists() else []
        if study.spec.call_log_env:
            logs.append(stack.enter_context(open_postgres(study.spec.call_log_env)))
        yield logs


def _nobody(study: Study, tag: str) -> InputError:
    suites = study.suites.values()
    tags = {name for suite in suites for each in suite.transcripts or suite.items.values() for name in each.tags}
    hint = "" if tag in {*tags, "item", "cluster"} else f" {choose_from(tag, {*tags, 'item', 'cluster'})}"
    return InputError(
        f"No conversation has this value of '{tag}', so nothing was erased.{hint} If the person's rows have left the "
        "source, put them back for this command: only their text shows which calls and labels are theirs."
    )
