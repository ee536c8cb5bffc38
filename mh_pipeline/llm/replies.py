"""How every provider's reply is logged and read, and what is done to a request whose schema is refused."""

import json
import re
from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import Any

from ..study.endpoints import Endpoint, Reasoning
from .keys import scrub, without_keys
from .reasoning import names_a_mark, visible
from .request import Message, Raw, Reply, Request, ToolCall
from .shapes import READERS
from .shapes.product import Answer, read_again

SCHEMA_IN_PROMPT = "The model takes no JSON schema as a parameter, so the schema was written out in the prompt."
RAN_OUT = "The token cap was reached before any reply. Raise max_tokens."
ONLY_A_TOOL_CALL = "The reply held a tool call, and no text."
ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False)
DEEPEST = 100
# Half a surrogate pair cannot be written as UTF-8, and PostgreSQL holds no NUL.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# A placeholder key, such as `ollama`, is also a word that a model may use.
SHORTEST_REAL_KEY = 12


def storable(text: str) -> str:
    return text if text.isascii() and "\x00" not in text else UNSTORABLE.sub("\ufffd", text)


def with_schema_in_prompt(request: Request) -> Request:
    """The schema joins the system message, ahead of any text that is being judged."""
    demand = f"Answer with one JSON object, and nothing else, that fits this JSON schema:\n{json.dumps(request.schema)}"
    first, *rest = request.messages
    if first.role == "system":
        return replace(request, schema=None, messages=(Message("system", (*first.parts, "\n\n", demand)), *rest))
    return replace(request, schema=None, messages=(Message.of("system", demand), first, *rest))


def finished(request: Request, reply: Reply, endpoint: Endpoint, *, schema_in_prompt: bool) -> Reply:
    """A provider's reply as it is used and logged, with the record from which a replay reads it again."""
    cut = _cut_prompt(request, reply) if endpoint.api in ("openai", "anthropic") else None
    warnings = [reply.warning, cut, SCHEMA_IN_PROMPT if schema_in_prompt else None]
    given = replace(
        reply,
        text=clean(reply.text, endpoint),
        served_model=clean(reply.served_model, endpoint),
        detail=reply.detail and storable(scrub(reply.detail, endpoint)),
        warning=" ".join(filter(None, warnings)) or None,
        tool_calls=_clean_calls(reply.tool_calls, endpoint),
        raw=reply.raw and Raw(reply.raw.shape, clean(reply.raw.body, endpoint)),
    )
    record: dict[str, Any] = {
        "structured": request.schema is not None,
        "asked_about": request.schema is None and names_a_mark(request.messages[-1].content),
        "suspect": given.suspect,
    }
    read = _read(given, record, endpoint.reasoning)
    if given.raw is None or given.raw.shape not in READERS:
        record["tool_calls"] = [astuple(call) for call in given.tool_calls]
        record["given"] = read != given and [given.status, given.text, given.detail]
    record = {key: value for key, value in record.items() if value} | (vars(given.raw) if given.raw else {})
    return replace(read, record=ENCODER.encode(record))


def reread(logged: Reply, stored: str, endpoint: Endpoint | None) -> Reply:
    """A logged reply as this version of mh reads what the provider sent, so that a misreading is corrected free."""
    record = json.loads(stored)
    raw = Raw(record["shape"], record["body"]) if "shape" in record else None
    status, text, detail = record.get("given") or (logged.status, logged.text, logged.detail)
    calls = tuple(ToolCall(*call) for call in record.get("tool_calls", ()))
    if raw and raw.shape in READERS and isinstance(again := READERS[raw.shape](200, raw.body, {}, {}), Reply):
        detail = detail if again.status == status else again.detail
        status, text, calls = again.status, again.text, again.tool_calls
    suspect = record.get("suspect")
    first = Answer(text, raw.body, calls, suspect=suspect) if raw and raw.shape == "product" else None
    if first and endpoint and (answer := read_again(endpoint, first)):
        # Joining a stream's pieces, or decoding them, can make a key or a character that the log never held.
        status, text, detail, suspect = "ok", clean(answer.text, endpoint), None, answer.suspect
        calls, raw = _clean_calls(answer.tool_calls, endpoint), Raw("product", answer.body)
    counts = logged.served_model, logged.input_tokens, logged.output_tokens
    given = Reply(status, text, *counts, detail, logged.warning, calls, suspect, raw)
    return _read(given, record, endpoint.reasoning if endpoint else "auto")


def _read(given: Reply, record: Mapping[str, Any], mode: Reasoning) -> Reply:
    if given.status not in ("ok", "truncated"):
        return given
    cut_off = given.status == "truncated"
    # A structured answer stays whole, because a mark inside one of its strings is text. See `find_object`.
    mode = "none" if record.get("structured") else mode
    reading = visible(given.text, mode, cut_off=cut_off, asked_about=bool(record.get("asked_about")))
    if reading.suspect or reading.text != given.text:
        given = replace(given, text=reading.text, suspect=given.suspect or reading.suspect)
    if given.text.strip():
        return given
    detail = RAN_OUT if cut_off else ONLY_A_TOOL_CALL if given.tool_calls else "The reply held no text."
    return replace(given, status="empty", text="", detail=detail)


def clean(value: Any, endpoint: Endpoint, depth: int = 0) -> Any:
    """A JSON value that can be stored, and holds no key."""
    if isinstance(value, str):
        return storable(without_keys(value, endpoint, SHORTEST_REAL_KEY) if len(value) >= SHORTEST_REAL_KEY else value)
    if depth > DEEPEST:
        return None
    if isinstance(value, dict):
        return {clean(str(key), endpoint): clean(inner, endpoint, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [clean(inner, endpoint, depth + 1) for inner in value]
    return value if value is None or isinstance(value, int | float) else clean(str(value), endpoint)


def _clean_calls(calls: tuple[ToolCall, ...], endpoint: Endpoint) -> tuple[ToolCall, ...]:
    return tuple(ToolCall(*clean(astuple(call), endpoint)) for call in calls)


def _cut_prompt(request: Request, reply: Reply) -> str | None:
    counted = reply.input_tokens
    characters = sum(len(part) for message in request.messages for part in message.parts)
    if not counted or counted * 5 > characters:
        return None
    # No tokenizer spends less than a token on a word, or covers ten characters of real text with one.
    words = [word for message in request.messages for word in message.content.split()]
    least = max(len(words), sum(map(len, words)) // 10)
    if counted >= 0.9 * least or least - counted < 25:
        return None
    return (
        "The provider counted far fewer prompt tokens than were sent, so it has probably cut the prompt. "
        "Raise the server's context length (in Ollama, OLLAMA_CONTEXT_LENGTH)."
    )
