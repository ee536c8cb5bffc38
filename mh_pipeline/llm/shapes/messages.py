"""Anthropic's messages."""

from collections.abc import Mapping
from typing import Any

from ..cost import ANTHROPIC_MAX_TOKENS, CACHE_READ_SHARE, CACHE_WRITE_SHARE
from ..provider import CallFailed
from ..providers.errors import read_error
from ..request import Raw, Reply, ReplyStatus, Request
from .common import count, own_params

OUTCOMES: dict[str, ReplyStatus] = {
    "end_turn": "ok",
    "stop_sequence": "ok",
    "tool_use": "ok",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "pause_turn": "truncated",
    "schema_enforcement_failed": "truncated",
    "": "truncated",
}


def body_for(request: Request) -> dict[str, Any]:
    messages = [{"role": m.role, "content": m.content} for m in request.messages if m.role != "system"]
    body = {"max_tokens": ANTHROPIC_MAX_TOKENS, **own_params(request.ref.params)}
    body |= {"model": request.ref.model, "messages": messages}
    if system := "\n\n".join(message.content for message in request.messages if message.role == "system"):
        # A judge's system message is the same for every response, so the provider may cache it.
        cached = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        body["system"] = system if request.schema is None else cached
    if request.schema is not None:
        own = body["output_config"] if isinstance(body.get("output_config"), dict) else {}
        body["output_config"] = {**own, "format": {"type": "json_schema", "schema": request.schema}}
    return body


def read(status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]) -> Reply | CallFailed:
    if status >= 300 or (isinstance(body, dict) and body.get("error")):
        return read_error(status, body, headers, params)
    if not isinstance(body, dict) or not isinstance(blocks := body.get("content"), list):
        return CallFailed("passing", f"The reply is not a message: {str(body)[:200]}", billed=True)
    reason = str(body.get("stop_reason") or "")
    outcome = OUTCOMES.get(reason, "blocked")
    texts = [
        str(block.get("text") or "") for block in blocks if isinstance(block, dict) and block.get("type") == "text"
    ]
    usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
    plain = count(usage.get("input_tokens"))
    written, read = (count(usage.get(f"cache_{name}_input_tokens")) or 0 for name in ("creation", "read"))
    return Reply(
        outcome,
        "" if outcome == "blocked" else "".join(texts),
        body["model"] if isinstance(body.get("model"), str) else None,
        None if plain is None else plain + written + read,
        count(usage.get("output_tokens")),
        None if outcome == "ok" else f"The provider ended the reply with stop_reason {reason or 'null'}.",
        raw=Raw("messages", body),
        billed_input=(plain or 0) + written * CACHE_WRITE_SHARE + read * CACHE_READ_SHARE,
    )
