"""A local judge's verdicts from the last build, so that a new file of logs costs only its own replies.

A verdict is taken only if its `basis` is the same: a hash of mh's code, the judge, the rubric and what was rated.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ..errors import MhError
from ..hashing import digest
from ..plan import Part, Plan
from ..plan.code import code_hash
from ..rating.answer import Answer
from ..rating.subject import Subject
from ..storage import parquet
from ..tables.declare import KEY

_CONVERSATION = KEY[:4]
_COLUMNS = (*_CONVERSATION, "basis", "criterion", "status", "value", "rationale", "evidence")
_conversation_of = itemgetter(*_CONVERSATION)


class Earlier:
    def __init__(self, plan: Plan, generation: str) -> None:
        self._plan, self._generation = plan, generation
        self._files: dict[str, tuple[str, _File]] = {}

    def __call__(self, judge: str, rubric: str, subject: Subject) -> tuple[str, dict[str, Answer] | None]:
        """The verdict's basis, and its answers if the last build has them."""
        if judge not in self._files:
            path = Part("judge_verdicts", self._generation, judge).path(self._plan.study.folder)
            stamp = digest([code_hash(), self._plan.once(self._plan.panel.fingerprint, judge)])
            self._files[judge] = stamp, _File(path)
        stamp, file = self._files[judge]
        response = subject.response
        turns = [[turn.status, turn.tool_calls] for turn in (*subject.history, response)]
        rated = [subject.content_hash, subject.closes_session, response.turn, dict(response.tags), turns]
        basis = digest([stamp, rubric, rated])[:16]
        answers = file.take(response.key[:4]).get(basis)
        return basis, answers if answers and all(each.status != "error" for each in answers.values()) else None


class _File:
    """Read forwards, a conversation at a time. One that has moved ahead of its place is simply rated again."""

    def __init__(self, path: Path) -> None:
        self._ahead: set[tuple[object, ...]] = set()
        self._groups: Iterator[tuple[tuple[object, ...], Iterator[parquet.Row]]] = iter(())
        self._current: tuple[tuple[object, ...], dict[str, dict[str, Answer]]] = ((), {})
        with suppress(MhError):  # there is no such file yet, or it is damaged
            self._ahead = set(map(_conversation_of, parquet.read(path, _CONVERSATION)))
            self._groups = groupby(parquet.read(path, _COLUMNS), _conversation_of)

    def take(self, conversation: tuple[object, ...]) -> dict[str, dict[str, Answer]]:
        """By basis, and then by criterion."""
        if conversation != self._current[0]:
            found: dict[str, dict[str, Answer]] = {}
            with suppress(MhError):
                for key, rows in self._groups if conversation in self._ahead else ():
                    self._ahead.discard(key)
                    if key == conversation:
                        # Whole, so that damage halfway leaves no verdict with some of its criteria.
                        for row in list(rows):
                            answer = Answer(row["status"], row["value"], row["rationale"], tuple(row["evidence"]))
                            found.setdefault(row.get("basis") or "", {})[row["criterion"]] = answer
                        break
            self._current = conversation, found
        return self._current[1]
