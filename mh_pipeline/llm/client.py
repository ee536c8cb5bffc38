"""Makes the calls that the log lacks: each one once, within the limits and the budget."""

import asyncio
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Self

from ..errors import MhError
from ..study.functions import PREFIX as FUNCTION
from ..study.model import Study
from .batch import LARGEST_BATCH, Batches
from .cost import CAP_KEYS, charge_usd, input_tokens, is_free, over_cap, token_cap, worst_case_usd
from .keys import scrub
from .log import CallLog
from .log.batches import BatchLog
from .log.leases import POLL_S, Leases
from .model_state import FIRST_BACKOFF_S, OVERLOADED_S, TRIES, ModelState, backoff
from .provider import CallFailed, Provider
from .providers import Providers
from .rate_limiter import Permit, RateLimiter
from .remedies import rejected_params
from .replay import UNAVAILABLE
from .replies import finished, storable, with_schema_in_prompt
from .request import Reply, Request

OnReply = Callable[[Request, Reply, bool], None]
# Stands for a reply's size in the tokens-per-minute limit until the provider has counted it.
USUAL_OUTPUT_TOKENS = 500
OVER_BUDGET = Reply("error", detail="The call was not made, because budget_usd is reached.")
RESUME = "Then `mh run` resumes; no logged call is repeated."


class Client:
    """A Caller. A provider's failure is a reply; only a fault of the log itself is raised."""

    def __init__(self, study: Study, log: CallLog, on_reply: OnReply | None = None) -> None:
        self.problems: list[str] = []
        self.failures: dict[str, Reply] = {}
        self._study, self._log, self._on_reply = study, log, on_reply
        self._endpoints = study.spec.endpoints
        budgeted = study.spec.budget_usd is not None
        self._limiters = {name: RateLimiter(each, budgeted=budgeted) for name, each in self._endpoints.items()}
        self._providers = Providers(study)
        self._under_way: dict[str, asyncio.Event] = {}
        self._stopped_endpoints: dict[str, Reply] = {}
        self._broken: MhError | None = None
        self._overloaded: set[str] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for limiter in self._limiters.values():
            limiter.close()
        if "_batches" in vars(self):
            await self._batches.close()
        if "_leases" in vars(self):
            # Leases that cannot be given up now are taken by the next run.
            with suppress(MhError):
                self._leases.close()
        await self._providers.close()

    def width(self, endpoint: str) -> int:
        """How many calls are worth having outstanding: enough that waiting retries leave no slot idle."""
        spec = self._endpoints[endpoint]
        return LARGEST_BATCH if spec.batch else 2 * spec.concurrency

    async def call(self, request: Request) -> Reply:
        key = request.key
        while twin := self._under_way.get(key):
            await twin.wait()
        reply, fresh = self._log.reply(key), False
        if reply is None:
            reply = UNAVAILABLE if request.replay_only else self.failures.get(key)
        if reply is None:
            self._under_way[key] = asyncio.Event()
            try:
                reply, fresh = await self._fetch(request)
            except MhError as error:
                self._broken = error  # A reply that cannot be logged must not be paid for.
                for limiter in self._limiters.values():
                    limiter.stop(Reply("error", detail=str(error)))
                raise
            finally:
                self._under_way.pop(key).set()
            if reply.status == "error":
                self.failures[key] = reply
            elif fresh:
                self._check_cap(request, reply)
        if self._on_reply:
            self._on_reply(request, reply, fresh)
        return reply

    @cached_property
    def _leases(self) -> Leases:
        return Leases(self._log, self._study.spec.budget_usd)

    @cached_property
    def _batches(self) -> Batches:
        return Batches(self._study, BatchLog(self._log, self._leases), self._providers)

    async def _fetch(self, request: Request) -> tuple[Reply, bool]:
        """The one retry layer. Returns the reply, and whether this client got it from the provider."""
        name = request.ref.endpoint
        endpoint, model_state = self._endpoints[name], self._limiters[name].state_of(request.ref.model)
        tries, answers = 0.0, model_state.answers
        while True:
            if self._broken:
                raise self._broken
            if stopped := model_state.stopped or self._stopped_endpoints.get(name):
                return stopped, False
            in_prompt = model_state.schema_in_prompt and request.schema is not None
            try:
                reply = await self._try(request, model_state, again=tries > 0)
            except CallFailed as failure:
                if failure.kind == "schema" and request.schema is not None and not in_prompt:
                    model_state.schema_in_prompt = True
                    continue
                if _has_too_much_room(request, failure):
                    refusal = Reply(
                        "too_long", input_tokens=0, output_tokens=0, detail=scrub(failure.message, endpoint)
                    )
                    self._leases.finish(request, refusal, 0.0)
                    return refusal, True
                # A throttled call is only waiting its turn, for as long as others get answers.
                waiting = failure.kind == "throttled" and model_state.answers > answers and tries > 3
                tries, answers = tries + (0.25 if waiting else 1), model_state.answers
                if error := self._failed(request, model_state, failure, tries):
                    return error, False
                await asyncio.sleep(0 if endpoint.batch else backoff(failure, int(tries)))
                continue
            if reply:
                return reply, reply.status != "error"
            if logged := self._log.reply(request.key):
                return logged, endpoint.batch

    async def _try(self, request: Request, model_state: ModelState, *, again: bool) -> Reply | None:
        """None where the reply may by now be in the log."""
        name, budget = request.ref.endpoint, self._study.spec.budget_usd
        endpoint, limiter = self._endpoints[name], self._limiters[name]
        reserve = 0.0 if budget is None else worst_case_usd(request, endpoint.api, batch=endpoint.batch)
        if reserve is None:
            raise CallFailed("model", "With budget_usd, it needs a price and a token cap", remedy="Set both.")
        provider = await self._providers.ready_for(request)
        if endpoint.batch:
            state = await self._batches.add(request, reserve, model_state)
        else:
            tokens = self._expected_tokens(request) if endpoint.tokens_per_minute else 0
            entry = await limiter.enter(
                request.ref.model, lambda: self._leases.claim(request, endpoint, reserve, tokens), again=again
            )
            if isinstance(entry, Permit):
                return await self._send(provider, request, entry, reserve, tokens)
            state = entry
        if state == "over_budget":
            return self._over_budget()
        while state == "taken" and not self._broken and (lease := self._leases.lease_on(request.key))[0]:
            await (self._batches.follow(lease[1], request.key) if lease[1] else asyncio.sleep(POLL_S))
        return None

    async def _send(self, provider: Provider, request: Request, permit: Permit, reserve: float, tokens: int) -> Reply:
        endpoint, limiter = self._endpoints[request.ref.endpoint], self._limiters[request.ref.endpoint]
        in_prompt = permit.model_state.schema_in_prompt and request.schema is not None
        try:
            try:
                reply = await provider.send(with_schema_in_prompt(request) if in_prompt else request)
            except MhError as error:
                raise CallFailed("model", str(error)) from None
        except CallFailed as failure:
            limiter.leave(
                permit, "throttled" if failure.kind == "throttled" else "failed" if failure.may_pass else "neither"
            )
            self._leases.release(request.key, billed=failure.billed)
            raise
        except BaseException:
            limiter.leave(permit, "neither")
            with suppress(MhError):
                self._leases.release(request.key, billed=True)
            raise
        limiter.leave(permit, "answered")
        permit.model_state.answered()
        reply = finished(request, reply, endpoint, schema_in_prompt=in_prompt)
        debt = 0.0
        if endpoint.tokens_per_minute and reply.input_tokens is not None:
            debt = 60 * (reply.input_tokens + (reply.output_tokens or 0) - tokens) / endpoint.tokens_per_minute
        self._leases.finish(request, reply, charge_usd(request, reply, reserve), debt)
        return reply

    def _failed(self, request: Request, model_state: ModelState, failure: CallFailed, tries: float) -> Reply | None:
        """The error to give up with, or None to try again."""
        name, model = request.ref.endpoint, request.ref.model
        endpoint, limiter = self._endpoints[name], self._limiters[name]
        why = failure.message if endpoint.api == "embedded" else scrub(failure.message, endpoint)
        why, place = storable(why).rstrip("."), _place(request)
        if stopped := model_state.stopped or self._stopped_endpoints.get(name):
            return stopped
        if failure.kind == "endpoint":
            error = self._stopped_endpoints[name] = self._stop(f"endpoints.{name}", why, failure.remedy)
            limiter.stop(error)
            return error
        if failure.may_pass or failure.billed:
            model_state.failed(request.key, overloaded=failure.kind == "overloaded")
        if failure.kind == "overloaded" and model_state.failures > 5 and name not in self._overloaded:
            self._overloaded.add(name)
            print(f"{name} is overloaded. Its calls wait for up to {OVERLOADED_S / 60:g} minutes.", file=sys.stderr)
        if failure.kind == "model" or ((failure.may_pass or failure.billed) and model_state.is_dead(failure)):
            remedy = failure.remedy or ("" if failure.kind == "model" else "Check the endpoint, or wait for it.")
            if failure.keys:
                remedy = rejected_params(self._study, request, failure.keys, failure.message)
            model_state.stopped = self._stop(place, why, remedy)
            limiter.window.reopen()
            limiter.admit_waiting()
            return model_state.stopped
        if tries >= (3 if endpoint.batch and failure.may_pass else TRIES.get(failure.kind, 1)):
            if not any(problem.startswith(f"{place} failed") for problem in self.problems):
                first = f"{place} failed on some calls, first with: {why}."
                self.problems.append(" ".join(filter(None, (first, failure.remedy, "`mh run` tries them again."))))
            return Reply("error", detail=f"{why}.")
        if not model_state.window.in_flight and (model_state.failures > 1 or not model_state.has_answered):
            # It fails even alone, so fewer calls at once will not help. Only waiting does.
            if failure.retry_after:
                self._leases.cool_down(name, model if limiter.window.in_flight else None, failure.retry_after)
            elif model_state.failures > 2:
                model_state.paused_until = time.monotonic() + FIRST_BACKOFF_S
        return None

    def _check_cap(self, request: Request, reply: Reply) -> None:
        """The budget holds each call's worst case, which is unknown where a provider ignores the cap."""
        name, price, place = request.ref.endpoint, request.ref.price, _place(request)
        why = over_cap(request, reply, self._endpoints[name].api)
        model_state = self._limiters[name].state_of(request.ref.model)
        if why is None or model_state.stopped:
            return
        remedy = (
            "Use the key that this provider obeys, max_tokens or max_completion_tokens, and turn off or cap any "
            "reasoning that it counts apart."
        )
        if self._study.spec.budget_usd is not None and price and not is_free(price):
            model_state.stopped = self._stop(place, f"{why}, so budget_usd cannot be kept", remedy)
            self._limiters[name].admit_waiting()
        elif not any(problem.startswith(f"{place} does not keep") for problem in self.problems):
            self.problems.append(f"{place} does not keep to its token cap. {why}. {remedy}")

    def _stop(self, place: str, why: str, remedy: str) -> Reply:
        self.problems.append(" ".join(filter(None, (f"{place} was stopped: {why}.", remedy, RESUME))))
        return Reply("error", detail=f"{why}.")

    def _over_budget(self) -> Reply:
        budget = self._study.spec.budget_usd
        if not any(problem.startswith("The budget") for problem in self.problems):
            self.problems.append(
                f"The budget of ${budget:g} is reached: the next call could take the study past it. "
                f"Raise budget_usd in study.yaml. {RESUME}"
            )
        return OVER_BUDGET

    def _expected_tokens(self, request: Request) -> int:
        return input_tokens(request) + min(token_cap(request.ref.params) or USUAL_OUTPUT_TOKENS, USUAL_OUTPUT_TOKENS)


def _place(request: Request) -> str:
    at = "" if request.ref.endpoint.startswith(FUNCTION) else f" at {request.ref.endpoint}"
    return f"{request.owner or 'The model'} ({request.ref.model}{at})"


def _has_too_much_room(request: Request, failure: CallFailed) -> bool:
    """A judge's later try has a higher cap than the study's own, which the model took. That is no reason to stop it."""
    retried = request.attempt > 1 and request.owner.startswith("judges.")
    return retried and bool(failure.keys) and set(failure.keys) <= set(CAP_KEYS)
