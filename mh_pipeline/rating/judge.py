"""An LLM judge: one call per response and rubric, asked again a bounded number of times."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..hashing import digest
from ..llm import templates
from ..llm.cost import CAP_KEYS, token_cap
from ..llm.first_release import lost_its_text
from ..llm.request import AWAITED, Caller, Message, Reply, Request
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric
from .answer import Answer, Verdict, WorkedExample
from .parse import parse_verdict
from .prompt import JudgePrompt, template_of
from .rater import Examples
from .subject import Subject

ATTEMPTS = 3
LEAST_ROOM = 2048
# Pessimistic on purpose: a server that cuts a long prompt silently would drop the rubric first.
BYTES_PER_TOKEN = 3.5
CORRECTION = "\nYour last answer could not be used: {}. Give the whole JSON object, and nothing else.\n"


class LlmJudge:
    def __init__(self, study: Study, name: str, examples: Examples) -> None:
        self.name = name
        self.spec = study.spec.judges[name]
        ref = self.spec.ref
        assert ref is not None
        self.ref = ref
        # A retired judge's endpoint may be gone from the study.
        endpoint = study.spec.endpoints.get(ref.endpoint)
        self.api = endpoint.api if endpoint else "openai"
        self.template = template_of(study, name)
        offered = examples() if self.spec.examples else []
        # A suite that may not reach this endpoint may not reach it as a worked example either.
        allowed = [example for example in offered if study.suites[example.suite].allows(ref.endpoint)]
        self.examples = {
            rubric: most_varied([example for example in allowed if example.rubric == rubric], self.spec.examples)
            for rubric in study.rubrics
        }
        self._prompts: dict[tuple[str, ...], JudgePrompt] = {}

    def covers(self, suite: Suite, rubric: Rubric) -> bool:
        if allowed := suite.allows(self.ref.endpoint):
            self.briefing(rubric, rubric.criteria)  # A faulty template is found before any paid call.
        return allowed

    def fingerprint(self) -> object:
        return [self.definition(), repr(self.examples)]

    def definition(self) -> dict[str, str]:
        return {".jinja": templates.source(self.template)}

    def briefing(self, rubric: Rubric, criteria: tuple[Criterion, ...]) -> JudgePrompt:
        key = (rubric.name, *(criterion.id for criterion in criteria))
        if key not in self._prompts:
            self._prompts[key] = JudgePrompt.of(self.template, rubric, criteria, self.examples[rubric.name])
        return self._prompts[key]

    async def rate(self, caller: Caller, rubric: Rubric, subject: Subject, text: str) -> Verdict:
        criteria, response = subject.criteria(rubric), subject.response
        if any(
            (example.suite, example.item) == (response.suite, response.item) or example.prompt == response.prompt
            for example in self.examples[rubric.name]
        ):
            return Verdict.without_values(criteria, "unavailable", "This item is one of the judge's worked examples.")
        briefing = self.briefing(rubric, criteria)
        request = Request(
            self.ref,
            briefing.messages(subject),
            briefing.schema_for(response.tags),
            owner=f"judges.{self.name}",
            replay_only=self.spec.retired,
        )
        if (limit := self.spec.context_tokens) and (size := _tokens(request)) > limit:
            reason = f"Too long for this judge: about {size} tokens, and its context_tokens is {limit}."
            return Verdict.without_values(criteria, "unavailable", reason)
        return await self._ask(caller, request, criteria, text)

    async def _ask(self, caller: Caller, request: Request, criteria: Sequence[Criterion], text: str) -> Verdict:
        best: Verdict | None = None
        while True:
            reply = await caller.call(request)
            if lost_its_text(reply) and not reply.suspect:
                request = replace(request, take=request.key)
                continue
            if reply.status in ("blocked", "too_long", "unavailable", "error"):
                if best and reply.status != "error":
                    return best
                return self._refused(request, reply, criteria)
            cut = reply.status != "ok"
            if cut:
                reason = "the reply was cut off" if reply.status == "truncated" else "the reply was empty"
                answers = Verdict.without_values(criteria, "unparseable", reason).answers
            else:
                answers = parse_verdict(reply.text, criteria, text)
            faults = _faults(answers)
            if reply.first_release and not cut:
                first = parse_verdict(reply.text, criteria, text, first_release=True)
                if first != answers:
                    # The tries that the log holds are followed as they were made. A new one needs the user's consent.
                    request = replace(request, replay_only=request.replay_only or bool(reply.suspect) or not faults)
                    faults = _faults(first) or faults
            if best is None or len(_faults(answers)) <= len(_faults(best.answers)):
                best = Verdict(answers, request.key, reply)
            if not faults or request.attempt == ATTEMPTS:
                return best
            request = replace(request, attempt=request.attempt + 1)
            if cut:
                request = await self._with_more_room(caller, request)
            elif request.attempt == ATTEMPTS:
                # Most slips pass on a plain second try. The last try also says what was wrong.
                *earlier, last = request.messages
                correction = CORRECTION.format("; ".join(dict.fromkeys(faults)))
                request = replace(request, messages=(*earlier, Message(last.role, (*last.parts, correction))))

    async def _with_more_room(self, caller: Caller, request: Request) -> Request:
        """Twice the cap of the try before."""
        params = self.ref.params
        first_cap, cap = token_cap(params, self.api), token_cap(request.ref.params, self.api)
        if first_cap is None or cap is None:
            return request

        def capped(key: str, last: int) -> Request:
            return replace(
                request, ref=self.ref.model_copy(update={"params": {**params, key: max(2 * last, LEAST_ROOM)}})
            )

        roomier = capped(next((key for key in CAP_KEYS if params.get(key)), "max_tokens"), cap)
        # Version 0.1 gave every later try twice the first cap. Where the log holds that try, it is not paid for again.
        earlier = capped("max_completion_tokens" if "max_completion_tokens" in params else "max_tokens", first_cap)
        if earlier != roomier and (await caller.call(replace(earlier, replay_only=True))).status != "unavailable":
            return earlier
        return roomier

    def _refused(self, request: Request, reply: Reply, criteria: Sequence[Criterion]) -> Verdict:
        status, reason = {
            "too_long": ("unavailable", f"Too long for this judge: {reply.detail}"),
            "unavailable": ("unavailable", "The judge can no longer be asked, and never rated this response."),
        }.get(reply.status, (reply.status, reply.detail))
        verdict = Verdict.without_values(criteria, status, reason)
        logged = reply.status in ("blocked", "too_long") and reply is not AWAITED
        return replace(verdict, call_key=request.key, reply=reply) if logged else verdict


def most_varied(examples: Sequence[WorkedExample], count: int) -> list[WorkedExample]:
    """Each next example is the one whose answers have been shown least, so that rare values appear too."""
    waiting = sorted(examples, key=lambda example: digest([example.suite, example.item, example.response]))
    chosen: list[WorkedExample] = []

    def novelty(example: WorkedExample) -> float:
        return sum(
            1 / (1 + sum(name in other.answers and other.answers[name].value == answer.value for other in chosen))
            for name, answer in example.answers.items()
            if answer.value is not None
        )

    while waiting and len(chosen) < count:
        chosen.append(max(waiting, key=novelty))
        waiting.remove(chosen[-1])
    return chosen


def _faults(answers: Mapping[str, Answer]) -> list[str]:
    return [answer.rationale or "" for answer in answers.values() if answer.status == "unparseable"]


def _tokens(request: Request) -> int:
    return int(sum(len(message.content.encode(errors="replace")) for message in request.messages) / BYTES_PER_TOKEN)
