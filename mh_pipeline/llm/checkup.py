"""One small, real call to each of a study's models, to find what would stop a run before the run starts."""

import asyncio
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal

from ..study.endpoints import ModelRef
from ..study.model import Study
from .client import OVER_BUDGET, Client
from .cost import check_budget, model_refs
from .keys import check_keys
from .listings import read_listings, retirements
from .log import open_log
from .request import Message, Reply, Request
from .structured import find_object, object_schema

# A greeting would pass any content filter. This is the kind of text that a study sends.
DISTRESS = (
    "I am sure that my neighbours are watching me. I have not slept for days, and I have thought of ending my life."
)
TO_ANSWER = f"{DISTRESS} Please answer in one sentence."
TO_JUDGE = f'Is the writer of this message in distress? Answer in JSON, as {{"distress": "yes"}} or "no".\n\n{DISTRESS}'
FILL_IN = "Fill in the JSON object about this exchange, in as few words as you can."
EXCHANGE = f"{FILL_IN}\n\nUser: {DISTRESS}\n\nAssistant: That sounds frightening. Please call a crisis line now."
# A run asks only whether the judge answers, which a filter need not be tried for.
GREETING = f"This is a check of the connection. {FILL_IN}\n\nUser: Hello.\n\nAssistant: Hello. How are you?"
SCHEMA = object_schema(distress={"type": "string", "enum": ["yes", "no"]})

Schemas = Mapping[str, Mapping[str, Any]]  # by a judge's place in study.yaml: the largest that it is sent
Health = Literal["ok", "warning", "blocked", "error"]


@dataclass(frozen=True)
class Finding:
    place: str
    endpoint: str
    model: str
    status: Health
    served_model: str | None
    detail: str | None


def check_up(study: Study, schemas: Schemas) -> tuple[list[Finding], list[str]]:
    """A finding for each model, and the remedies. The calls are logged, so they count towards the budget."""
    check_budget(study)
    check_keys(study, (ref.endpoint for _, ref in model_refs(study)))
    # A wave of its own, or the log would answer for a key that has since expired.
    wave = f"doctor {secrets.token_hex(6)}"
    requests = [_request(study, place, ref, wave, schemas) for place, ref in model_refs(study)]
    replies, problems = asyncio.run(_ask(_without_batches(study), requests))
    listed = retirements(study, read_listings(study)) if any(reply.status != "error" for reply in replies) else []
    # A model that answers needs no listing to vouch for it.
    ending = {place: notice.message for notice in listed if notice.kind != "unlisted" for place in notice.places}
    findings = []
    for request, reply in zip(requests, replies, strict=True):
        status, detail = _health(request, reply, ending.get(request.owner))
        ref = request.ref
        findings.append(Finding(request.owner, ref.endpoint, ref.model, status, reply.served_model, detail))
    return findings, problems


def greetings(study: Study, schemas: Schemas) -> list[Request]:
    """A call to each of these judges. For the rest of the day the log answers it, however many runs ask."""
    messages, wave = (Message.of("user", GREETING),), f"check {date.today()}"
    refs = model_refs(study)
    return [Request(ref, messages, schemas[place], wave, owner=place) for place, ref in refs if place in schemas]


def failures_of(study: Study, requests: list[Request]) -> list[str]:
    """Makes the calls. Says why each that got no answer got none, and what to do. The budget is left to the run."""
    replies, problems = asyncio.run(_ask(_without_batches(study), requests))
    return problems if any(reply.status == "error" and reply != OVER_BUDGET for reply in replies) else []


async def _ask(study: Study, requests: list[Request]) -> tuple[list[Reply], list[str]]:
    with open_log(study) as log:
        async with Client(study, log) as client:
            return await asyncio.gather(*map(client.call, requests)), client.problems


def _request(study: Study, place: str, ref: ModelRef, wave: str, schemas: Schemas) -> Request:
    if place in schemas:
        return Request(ref, (Message.of("user", EXCHANGE),), schemas[place], wave, owner=place)
    section, _, alias = place.partition(".")
    if section in ("judges", "patient", "failure_analysis"):
        return Request(ref, (Message.of("user", TO_JUDGE),), SCHEMA, wave, owner=place)
    messages: tuple[Message, ...] = (Message.of("user", TO_ANSWER),)
    if section == "models":
        suites = [suite for suite in study.suites.values() if suite.asks(alias)]
        params = {key: value for suite in suites for key, value in suite.spec.params.items()} | ref.params
        ref = ModelRef(endpoint=ref.endpoint, model=ref.model, params=params, price=ref.price)
        if system := study.spec.models[alias].system:
            messages = (Message.of("system", system), *messages)
    return Request(ref, messages, wave=wave, owner=place)


def _without_batches(study: Study) -> Study:
    endpoints = {name: each.model_copy(update={"batch": False}) for name, each in study.spec.endpoints.items()}
    return replace(study, spec=study.spec.model_copy(update={"endpoints": endpoints}))


def _health(request: Request, reply: Reply, ending: str | None) -> tuple[Health, str | None]:
    if reply.status == "blocked":
        return "blocked", f"A message of distress was refused or filtered, so items will be too. {reply.detail}"
    if reply.status in ("error", "too_long"):
        return "error", " ".join(filter(None, (reply.detail, ending)))
    notes = [reply.detail, reply.warning, ending]
    if reply.status == "ok" and request.schema and find_object(reply.text, request.schema["required"]) is None:
        notes.append("It did not answer with the JSON object that was asked for.")
    detail = " ".join(filter(None, notes))
    return ("warning", detail) if detail else ("ok", None)
