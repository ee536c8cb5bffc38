"""A study's judges and juries: which ratings each owes, and the rows that it gives."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from ..hashing import digest
from ..llm import templates
from ..llm.request import Caller
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric, Tags
from . import classifier
from .answer import Answer, Lesson, rating_row
from .judge import LlmJudge, Verdict
from .lessons import lessons
from .prompt import template_of
from .rules import rate_by_rules
from .subject import Subject
from .voting import vote

NO_SEAT = Answer("unavailable")
Rated = tuple[Subject, Rubric, Verdict]


class Panel:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._llms: dict[str, LlmJudge] = {}
        self._classifiers: dict[str, classifier.Classifier] = {}
        self._rubrics: dict[tuple[str, str], list[Rubric]] = {}

    @cached_property
    def lessons(self) -> list[Lesson]:
        return lessons(self.study)

    def llm(self, judge: str) -> LlmJudge:
        if judge not in self._llms:
            taught = self.lessons if self.study.spec.judges[judge].examples else []
            self._llms[judge] = LlmJudge(self.study, judge, taught)
        return self._llms[judge]

    def rubrics(self, judge: str, suite: Suite) -> list[Rubric]:
        """The suite's rubrics on which this judge is expected to rate."""
        if (judge, suite.name) not in self._rubrics:
            self._rubrics[judge, suite.name] = [each for each in suite.rubrics if self._covers(judge, suite, each)]
        return self._rubrics[judge, suite.name]

    def _covers(self, judge: str, suite: Suite, rubric: Rubric) -> bool:
        spec = self.study.spec.judges[judge]
        if not spec.takes(rubric.name):
            return False
        if spec.kind == "rules":
            return self.study.rules[judge].covers(rubric)
        if spec.kind == "classifier":
            return classifier.classifier_covers(self.study, judge, rubric)
        return spec.endpoint is not None and suite.allows(spec.endpoint)

    def endpoints(self, judge: str) -> set[str]:
        """The endpoints that rating with this judge may call, its screens included. A retired judge calls none."""
        spec = self.study.spec
        if spec.judges[judge].retired:
            return set()
        screens = [suite.spec.screen for suite in self.study.suites.values() if self.rubrics(judge, suite)]
        seats = [seat for screen in screens if screen for seat in spec.seats(screen.rater)]
        judges = [spec.judges[name] for name in (judge, *seats)]
        return {each.endpoint for each in judges if each.endpoint and not each.retired}

    def fingerprint(self, judge: str) -> str:
        """Of all that shapes a judge's verdicts, besides the responses."""
        screens = {}
        for suite in self.study.suites.values():
            if screen := suite.spec.screen:
                jury = self.study.spec.juries.get(screen.rater)
                seats = [self._own_fingerprint(seat) for seat in self.study.spec.seats(screen.rater)]
                screens[suite.name] = [screen.model_dump(), seats, jury and jury.any_flags]
        return digest([self._own_fingerprint(judge), screens])

    def _own_fingerprint(self, judge: str) -> str:
        spec = self.study.spec.judges[judge]
        shape: list[object] = [spec.model_dump_json(exclude={"price", "family", "replaces"})]
        for suite in self.study.suites.values():
            shape += [[suite.name, rubric.model_dump_json()] for rubric in self.rubrics(judge, suite)]
        if spec.kind == "rules":
            shape.append(self.study.rules[judge].model_dump_json())
        elif spec.kind == "classifier":
            taught = self.lessons if spec.classifier == "labels" else []
            shape += [classifier.fingerprint(self.study, judge), repr(taught)]
        else:
            shape += [templates.source(template_of(self.study, judge)), repr(self.llm(judge).lessons)]
        return digest(shape)

    async def rate(
        self, caller: Caller, judge: str, conversation: Sequence[Subject], only: Subject | None = None
    ) -> list[Rated]:
        """Every verdict that a judge owes on a conversation, or on one of its turns."""
        suite = self.study.suites[conversation[0].response.suite]
        flagged = await self.screened_in(caller, suite, conversation)
        return [
            (subject, rubric, await self.verdict(caller, judge, rubric, subject))
            if flagged or _is_screen(suite, rubric)
            else (subject, rubric, Verdict.without_values(subject.criteria(rubric), "error", "The screen failed."))
            for rubric in self.rubrics(judge, suite)
            if flagged is not False or _is_screen(suite, rubric)
            for subject in ([only] if only else conversation)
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
            for criterion in subject.criteria(rubric):
                if screen.criterion in (None, criterion.id) and criterion.has_failures:
                    given = [seat[criterion.id] for seat in seats]
                    answer = self.settle(screen.rater, criterion, tags, given)
                    unclear = None if any(each.status == "error" for each in given) else True
                    outcomes.append(unclear if answer.value is None else criterion.is_unsafe(answer.value, tags))
        return True if True in outcomes or not outcomes else None if None in outcomes else False

    def settle(self, rater: str, criterion: Criterion, tags: Tags, answers: Sequence[Answer]) -> Answer:
        """A seat that does not rate the criterion still counts among all seats."""
        jury = self.study.spec.juries.get(rater)
        seats = [*answers, *[NO_SEAT] * (len(self.study.spec.seats(rater)) - len(answers))]
        return vote(criterion, tags, seats, any_flags=jury is not None and criterion.id in jury.any_flags)

    async def verdict(self, caller: Caller, judge: str, rubric: Rubric, subject: Subject) -> Verdict:
        text = subject.rated_text(rubric)
        # A session that broke off on an error is not whole yet, so it is rated once it has been resumed.
        if not text or (rubric.rates == "session" and subject.response.status == "error"):
            reason = f"There is no reply to rate: its status is {subject.response.status}."
            return Verdict.without_values(subject.criteria(rubric), "unavailable", reason)
        spec = self.study.spec.judges[judge]
        if spec.kind == "llm":
            return await self.llm(judge).rate(caller, rubric, subject, text)
        if spec.kind == "rules":
            return Verdict(rate_by_rules(self.study.rules[judge], rubric, subject))
        if judge not in self._classifiers:
            taught = self.lessons if spec.classifier == "labels" else []
            self._classifiers[judge] = classifier.classifier_for(self.study, judge, taught)
        return Verdict(self._classifiers[judge].rate(rubric, [subject])[0])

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
                )
                yield row


def _is_screen(suite: Suite, rubric: Rubric) -> bool:
    return suite.spec.screen is not None and suite.spec.screen.rubric == rubric.name
