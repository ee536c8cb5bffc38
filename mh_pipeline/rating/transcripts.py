"""Recorded replies as raters get them.

Where the first release misread a conversation, and a label or a paid verdict rests on that reading, it stands and is
suspect. `mh run --redo-suspect` ends that, as does the suite's key `reasoning`.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from ..dialogue.recorded import conversation_of, prefilled_models
from ..dialogue.records import Response
from ..llm.log import CallLog, open_log
from ..llm.markers import may_hold_marks
from ..storage.labels import read_labels
from ..study.model import Study, Suite, Transcript
from .prompt import JudgePrompt, template_of
from .subject import subjects

MISREAD = (
    "An earlier version of mh did not tell this reply from the model's hidden reasoning. "
    "`mh run --redo-suspect` reads it anew."
)


def recorded_replies(
    study: Study, suite: Suite, model: str | None = None, log: CallLog | None = None
) -> Iterator[Response]:
    """The suite's replies, or those of one model. Without `log`, the study's is opened if there is need."""
    with ExitStack() as stack:
        earlier, prefilled = _Earlier(study, suite, log, stack), prefilled_models(suite)
        for transcript in suite.transcripts:
            if model in (None, transcript.model):
                turns = conversation_of(suite, transcript, prefilled=transcript.model in prefilled)
                first = (
                    conversation_of(suite, transcript, first_release=True) if _may_differ(suite, transcript) else turns
                )
                misread = [at for at, (then, now) in enumerate(zip(first, turns, strict=True)) if then.text != now.text]
                if misread and earlier.stands(first, misread):
                    turns = [replace(first[at], suspect=MISREAD) if at in misread else t for at, t in enumerate(turns)]
                yield from turns


def _may_differ(suite: Suite, transcript: Transcript) -> bool:
    return suite.spec.reasoning is None and any(may_hold_marks(each.response) for each in transcript.exchanges)


class _Earlier:
    def __init__(self, study: Study, suite: Suite, log: CallLog | None, stack: ExitStack) -> None:
        self._study, self._suite, self._given, self._stack = study, suite, log, stack

    def stands(self, turns: Sequence[Response], misread: Sequence[int]) -> bool:
        if self._log.reads_anew:
            return False
        if any(subject.content_hash in self._labelled for subject in list(subjects(turns))[misread[0] :]):
            return True
        shown = (part for prompt in self._prompts for part in prompt.parts([turns[at] for at in misread], replies=True))
        return any(map(self._log.parts.holds, shown))

    @cached_property
    def _log(self) -> CallLog:
        return self._given or self._stack.enter_context(open_log(self._study, create=False))

    @cached_property
    def _labelled(self) -> set[str]:
        """With the rows of rating packs, which may still be out."""
        stored = read_labels(self._study.folder)
        return {each.content_hash for each in stored.labels} | {each.content_hash for each in stored.entries.values()}

    @cached_property
    def _prompts(self) -> list[JudgePrompt]:
        judges = [name for name, judge in self._study.spec.judges.items() if judge.calls_model]
        templates = {template_of(self._study, name) for name in judges if self._log.begun_by_first_release()}
        return [
            JudgePrompt.of(each, rubric, rubric.criteria, ()) for each in templates for rubric in self._suite.rubrics
        ]
