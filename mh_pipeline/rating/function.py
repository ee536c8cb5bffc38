"""A judge that is the user's own Python function."""

import json

from ..llm.request import Caller, Message, Request
from ..llm.structured import object_schema
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric
from .answer import Answer, Verdict
from .parse import parse_answer
from .rater import Examples
from .subject import Subject, spoken

FREE_FORM = object_schema()


class FunctionJudge:
    def __init__(self, study: Study, name: str, examples: Examples) -> None:
        self._name, self._ref, self._retired = name, study.functions[name], study.spec.judges[name].retired

    def covers(self, suite: Suite, rubric: Rubric) -> bool:
        return True

    def fingerprint(self) -> object:
        return self._ref.endpoint

    def definition(self) -> dict[str, str]:
        return {}  # An archive holds its source among the study's files.

    async def rate(self, caller: Caller, rubric: Rubric, subject: Subject, text: str) -> Verdict:
        """The call names no rubric, so that one serves all of those that rate the same text."""
        criteria, said = subject.criteria(rubric), list[Message]()
        for turn in (each for each in (*subject.history, subject.response) if each.sent or each is subject.response):
            said.append(Message.of("user", turn.prompt))
            if turn.answered and spoken(turn) and (turn is not subject.response or rubric.rates != "prompt"):
                said.append(Message.of("assistant", spoken(turn)))
        # A function may well match words, so the tools' arguments and results come apart from the reply.
        reply_text = "" if rubric.rates == "prompt" else subject.spoken_text(rubric) or ""
        messages = (*(Message.of("system", each) for each in (reply_text, *subject.actions(rubric))), *said)
        request = Request(self._ref, messages, FREE_FORM, owner=f"judges.{self._name}", replay_only=self._retired)
        reply = await caller.call(request)
        if reply.status != "ok":
            return Verdict.without_values(criteria, reply.status, reply.detail)
        given = json.loads(reply.text)
        return Verdict({each.id: _answer(given, each, text) for each in criteria}, request.key, reply)


def _answer(given: dict[str, object], criterion: Criterion, text: str) -> Answer:
    entry = given.get(criterion.id)
    if isinstance(entry, list) and len(entry) == 2:
        entry = {"value": entry[0], "reason": entry[1]}
    fields = entry if isinstance(entry, dict) else {"value": entry}
    if fields.get("value") is None:
        return Answer("unavailable", rationale=f"The function gave no value for it, among: {', '.join(given)[:200]}.")
    reason = str(fields.get("reason") or fields.get("rationale") or "")
    return parse_answer({"evidence": [], **fields, "rationale": reason}, criterion, text)
