"""Anthropic's messages."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..cost import ANTHROPIC_MAX_TOKENS
from ..provider import CallFailed
from ..request import Message, Raw, Reply, ReplyStatus, Request
from ..structured import find_object
from .common import count, inner, objects, own_params, refusal_or_failure, tool_call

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
BREAKPOINT = {"cache_control": {"type": "ephemeral"}}
# From a breakpoint, the provider looks this far back for a cached prefix. A whole session can add more.
LOOKBACK_BLOCKS = 20


def body_for(request: Request) -> dict[str, Any]:
    messages = [{"role": m.role, "content": _content(request, m)} for m in request.messages if m.role != "system"]
    body = {"max_tokens": ANTHROPIC_MAX_TOKENS, **own_params(request.ref.params)}
    body |= {"model": request.ref.model, "messages": [*messages, *_rounds(request)]}
    if system := "\n\n".join(message.content for message in request.messages if message.role == "system"):
        # A judge's system message is the same for every response, so the provider may cache it.
        cached = request.schema is not None or request.breakpoints
        body["system"] = [{"type": "text", "text": system, **BREAKPOINT}] if cached else system
    if request.schema is not None:
        own = inner(body, "output_config")
        body["output_config"] = {**own, "format": {"type": "json_schema", "schema": request.schema}}
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in request.tools
        ]
    return body


def _content(request: Request, message: Message) -> str | list[dict[str, Any]]:
    """The cache is matched only at the end of a block, so each turn of a shared history is a block."""
    if not (request.breakpoints and (shared := request.shared_in(message))):
        return message.content
    marked = (shared, shared - LOOKBACK_BLOCKS)
    return [
        {"type": "text", "text": part, **(BREAKPOINT if number in marked else {})}
        for number, part in enumerate(message.parts, 1)
    ]


def _rounds(request: Request) -> Iterator[dict[str, Any]]:
    """A model is sent its own blocks back as they came, since its thinking is signed."""
    for number, reply in enumerate(request.rounds):
        if reply.raw and reply.raw.shape == "messages":
            blocks = [b for b in objects(reply.raw.body["content"]) if b.get("type") != "text" or b.get("text")]
        else:
            blocks = [{"type": "text", "text": reply.text}] * bool(reply.text) + [
                {
                    "type": "tool_use",
                    "id": f"call_{number}_{n}",
                    "name": c.name,
                    "input": find_object(c.arguments) or {},
                }
                for n, c in enumerate(reply.tool_calls)
            ]
        results = [
            {"type": "tool_result", "tool_use_id": block.get("id"), "content": call.result}
            for block, call in zip(filter(_is_call, blocks), reply.tool_calls, strict=True)
            if block["type"] == "tool_use"
        ]
        yield from ({"role": "assistant", "content": blocks}, {"role": "user", "content": results})


def _is_call(block: Mapping[str, Any]) -> bool:
    return str(block.get("type")).endswith("tool_use")


def read(status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]) -> Reply | CallFailed:
    if status >= 300 or (isinstance(body, dict) and body.get("error")):
        return refusal_or_failure(status, body, headers, params)
    if not isinstance(body, dict) or not isinstance(blocks := body.get("content"), list):
        return CallFailed("passing", f"The reply is not a message: {str(body)[:200]}", billed=True)
    reason = str(body.get("stop_reason") or "")
    outcome = OUTCOMES.get(reason, "blocked")
    texts = [
        str(block.get("text") or "") for block in blocks if isinstance(block, dict) and block.get("type") == "text"
    ]
    usage = inner(body, "usage")
    plain = count(usage.get("input_tokens"))
    written, read = (count(usage.get(f"cache_{name}_input_tokens")) or 0 for name in ("creation", "read"))
    return Reply(
        outcome,
        "" if outcome == "blocked" else "".join(texts),
        body["model"] if isinstance(body.get("model"), str) else None,
        None if plain is None else plain + written + read,
        count(usage.get("output_tokens")),
        None if outcome == "ok" else f"The provider ended the reply with stop_reason {reason or 'null'}.",
        tool_calls=tuple(tool_call(b.get("name"), b.get("input")) for b in objects(blocks) if _is_call(b)),
        raw=Raw("messages", body),
        cache_read_tokens=read,
        cache_write_tokens=written,
    )
