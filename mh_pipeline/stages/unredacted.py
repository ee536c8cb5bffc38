"""Text that was stored before `redact` was turned on. Redaction does not reach back."""

from collections.abc import Iterator

from ..hashing import text_code
from ..llm.log import CallLog
from ..llm.log.erasing import all_parts
from ..rating.prompt import FENCE
from ..storage.labels import read_labels
from ..study.model import Study


def stored_unredacted(study: Study, log: CallLog) -> Iterator[str]:
    """A warning for each place that holds some."""
    if not (codes := frozenset[str]().union(*(suite.unredacted for suite in study.suites.values()))):
        return
    logged = set[str]()
    for _, text in all_parts(log):
        logged |= codes & {text_code(text), *(tag.partition("-")[2] for tag in FENCE.findall(text))}
    turns = read_labels(study.folder).turns.values()
    labelled = codes & {text_code(text) for turn in turns for text in (turn.prompt, turn.text or "")}
    for place, found in (("call log", logged), ("label store", labelled)):
        if found:
            yield (
                f"The {place} holds messages as they were without `redact` ({len(found):,} in all), with their names "
                "and numbers. To be rid of them, start a new study folder and delete this one."
            )
