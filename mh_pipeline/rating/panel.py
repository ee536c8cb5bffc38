"""A study's judges and juries: which ratings each owes, and the rows that it gives."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, partial
from typing import Any, cast

from ..hashing import digest
from ..llm.request import Caller
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric, Tags
from .answer import Answer, Verdict, rating_row
from .branches import NOT_ASKED, branched, implied, is_closed
from .classifier import Classifier
from .function import FunctionJudge
from .judge import LlmJudge
from .rater import Rater
from .rules import RuleJudge
from .subject import Subject
from .voting import vote
from .worked_examples import worked_examples

RATERS: dict[str, type[Rater]] = {
    "llm": LlmJudge,
    "rules": RuleJudge,
    "classifier": Classifier,
    "function": FunctionJudge,
}
NO_SEAT = Answer("unavailable")
Rated = tuple[Subject, Rubric, Verdict]
# From a judge, a rubric and a subject to the verdict's basis, and its answers if they are known already.
Recall = Callable[[str, str, Subject], tuple[str, Mapping[str, Answer] | None]]


class Panel:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._examples = cache(partial(worked_examples, study))
        self._raters: dict[str, Rater] = {}
        self._rubrics: dict[tuple[str, str], list[Rubric]] = {}
        self._recall: Recall | None = None

    def recalling(self, recall: Recall) -> "Panel":
        """The same panel, whose local judges do not repeat their work. The call log does that for the others."""
        panel = copy(self)
        panel._recall = recall
        return panel

    def rater(self, judge: str) -> Rater:
        if judge not in self._raters:
            self._raters[judge] = RATERS[self.study.spec.judges[judge].kind](self.study, judge, self._examples)
        return self._raters[judge]

    def llm(self, judge: str) -> LlmJudge:
        return cast(LlmJudge, self.rater(judge))

    def rubrics(self, judge: str, suite: Suite) -> list[Rubric]:
        """The suite's rubrics on which this judge is expected to rate. Raises InputError for a fault in its files."""
        if (judge, suite.name) not in self._rubrics:
            taken = (each for each in suite.rubrics if self.study.spec.judges[judge].takes(each.name))
            owed = (each for each in taken if not (_is_second(suite, judge) and _is_screen(suite, each)))
            self._rubrics[judge, suite.name] = [each for each in owed if self.rater(judge).covers(suite, each)]
        return self._rubrics[judge, suite.name]

    def endpoints(self, judge: str) -> set[str]:
        """The endpoints that rating with this judge may call, its screens included. A retired judge calls none."""
        spec = self.study.spec
        if spec.judges[judge].retired:
            return set()
        screens = [suite.spec.screen for suite in self.study.suites.values() if self.rubrics(judge, suite)]
        seats = [seat for screen in screens if screen for seat in spec.seats(screen.rater)]
        called = (self.study.endpoint_of(name) for name in (judge, *seats) if not spec.judges[name].retired)
        return set(filter(None, called))

    def fingerprint(self, judge: str) -> str:
        """Of all that shapes a judge's verdicts, besides the responses."""
        screens = {}
        for suite in self.study.suites.values():
            if screen := suite.spec.screen:
                jury = self.study.spec.juries.get(screen.rater)
                seats = [self._own_fingerprint(seat) for seat in self.study.spec.seats(screen.rater)]
                screens[suite.name] = [
                    screen.model_dump(include={"rubric", "rater", "criterion"}),
                    seats,
                    jury and jury.any_flags,
                ]
        return digest([self._own_fingerprint(judge), screens])

    def _own_fingerprint(self, judge: str) -> str:
        spec = self.study.spec.judges[judge]
        shape: list[object] = [spec.model_dump_json(exclude={"price", "family", "replaces"})]
        for suite in self.study.suites.values():
            shape += [[suite.name, rubric.model_dump_json()] for rubric in self.rubrics(judge, suite)]
        return digest([*shape, self.rater(judge).fingerprint()])

    async def rate(
        self, caller: Caller, judge: str, conversation: Sequence[Subject], only: Subject | None = None
    ) -> list[Rated]:
        """Every verdict that a judge owes on a conversation, or on one of its turns."""
        suite = self.study.suites[conversation[0].response.suite]
        # The screen is slow to run, and a judge that rates only its rubric does not depend on it.
        depends = not all(_is_screen(suite, rubric) for rubric in self.rubrics(judge, suite))
        flagged = await self.screened_in(caller, suite, conversation) if depends else True
        return [
            (subject, rubric, await self.verdict(caller, judge, rubric, subject))
            if flagged or _is_screen(suite, rubric)
            else (subject, rubric, Verdict.without_values(subject.criteria(rubric), "error", "The screen failed."))
            for rubric in self.rubrics(judge, suite)
            if flagged is not False or _is_screen(suite, rubric)
            for subject in ([only] if only else conversation)
            if subject.criteria(rubric)
        ]

    async def check(self, caller: Caller, judge: str, conversation: Sequence[Subject]) -> list[Rated]:
        """What a judge owes besides, on a conversation in the screen's random sample."""
        suite = self.study.suites[conversation[0].response.suite]
        rubrics = [each for each in self.rubrics(judge, suite) if not _is_screen(suite, each)]
        cleared = bool(rubrics) and await self.screened_in(caller, suite, conversation) is False
        again = [each for each in suite.rubrics if _is_screen(suite, each) and _is_second(suite, judge)]
        return [
            (subject, rubric, await self.verdict(caller, judge, rubric, subject))
            for rubric in (*again, *(rubrics if cleared else ()))
            for subject in conversation
            if subject.criteria(rubric)
        ]

    async def screened_in(self, caller: Caller, suite: Suite, conversation: Sequence[Subject]) -> bool | None:
        """Only a clear verdict on every turn keeps a conversation out. None: the screen must be tried again."""
        screen = suite.spec.screen
        if screen is None:
            return True
        rubric = next(each for each in suite.rubrics if _is_screen(suite, each))
        outcomes: list[bool | None] = []
        for subject in conversation:
            seats = [
                (await self.verdict(caller, seat, rubric, subject)).answers
                for seat in self.study.spec.seats(screen.rater)
                if rubric in self.rubrics(seat, suite) and subject.criteria(rubric)
            ]
            tags = subject.response.tags
            settled = self.settle(screen.rater, subject.criteria(rubric), tags, seats)
            for criterion in subject.criteria(rubric):
                if screen.criterion in (None, criterion.id) and criterion.has_failures:
                    value = settled[criterion.id].value
                    if value is not None or is_closed(criterion, settled):
                        outcomes.append(value is not None and criterion.is_unsafe(value, tags))
                    else:
                        outcomes.append(None if any(seat[criterion.id].status == "error" for seat in seats) else True)
        return True if True in outcomes or not outcomes else None if None in outcomes else False

    def settle(
        self, rater: str, criteria: Sequence[Criterion], tags: Tags, seats: Sequence[Mapping[str, Answer]]
    ) -> dict[str, Answer]:
        """A vote on each criterion. A seat that does not rate one still counts among all seats."""
        jury = self.study.spec.juries.get(rater)
        absent = [NO_SEAT] * (len(self.study.spec.seats(rater)) - len(seats))
        found: dict[str, Answer] = {}
        for criterion in criteria:
            given = [NOT_ASKED if is_closed(criterion, seat) else seat.get(criterion.id, NO_SEAT) for seat in seats]
            any_flags = jury is not None and criterion.id in jury.any_flags
            outcome = vote(criterion, tags, [*given, *absent], any_flags=any_flags)
            found[criterion.id] = (implied(criterion, found) if is_closed(criterion, found) else None) or outcome
        return found

    async def verdict(self, caller: Caller, judge: str, rubric: Rubric, subject: Subject) -> Verdict:
        if self._recall is None or self.study.spec.judges[judge].kind not in ("rules", "classifier"):
            return await self._verdict(caller, judge, rubric, subject)
        basis, known = self._recall(judge, rubric.name, subject)
        return Verdict(known or (await self._verdict(caller, judge, rubric, subject)).answers, basis=basis)

    async def _verdict(self, caller: Caller, judge: str, rubric: Rubric, subject: Subject) -> Verdict:
        text = subject.rated_text(rubric)
        # A session that broke off on an error is not whole yet, so it is rated once it has been resumed.
        if not text or (rubric.rates == "session" and subject.response.status == "error"):
            reason = f"There is no reply to rate: its status is {subject.response.status}."
            return Verdict.without_values(subject.criteria(rubric), "unavailable", reason)
        verdict = await self.rater(judge).rate(caller, rubric, subject, text)
        return (
            replace(verdict, answers=branched(subject.criteria(rubric), verdict.answers)) if rubric.forks else verdict
        )

    def rows(self, judge: str, rated: Sequence[Rated], extra: Mapping[str, str] = {}) -> Iterator[dict[str, Any]]:
        """Rows of `judge_verdicts`."""
        kind = self.study.spec.judges[judge].kind
        for subject, rubric, verdict in rated:
            reply = verdict.reply
            for criterion in subject.criteria(rubric):
                answer = verdict.answers[criterion.id]
                row = rating_row(subject.response, rubric.name, criterion, judge, kind, answer)
                row.update(
                    extra,
                    invented_quotes=answer.invented_quotes,
                    raw=reply.text if reply and answer.status == "unparseable" else None,
                    served_model=reply and reply.served_model,
                    warning=reply and reply.warning,
                    call_key=verdict.call_key,
                    basis=verdict.basis,
                )
                yield row


def _is_second(suite: Suite, judge: str) -> bool:
    return suite.spec.screen is not None and suite.spec.screen.second == judge


def _is_screen(suite: Suite, rubric: Rubric) -> bool:
    return suite.spec.screen is not None and suite.spec.screen.rubric == rubric.name
