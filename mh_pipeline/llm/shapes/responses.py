"""OpenAI's Responses API."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..provider import CallFailed
from ..request import Raw, Reply, ReplyStatus, Request, ToolCall
from .common import count, inner, objects, own_params, refusal_or_failure, tool_call
from .openai import cache_options, content_of, function_of, schema_format

# The reply repeats these from the request, which the log has already.
ECHOED = ("instructions", "text", "tools")
FILTER_CODES = ("bio_policy", "misalignment_policy_violation")


def body_for(request: Request) -> dict[str, Any]:
    """Parameters that chat completions name otherwise are renamed, so that a suite's `params` suit both APIs."""
    # By default the provider would keep each conversation, for its dashboard.
    body = {"store": False, **cache_options(request), **own_params(request.ref.params)}
    for name in ("max_completion_tokens", "max_tokens"):
        if (cap := body.pop(name, None)) is not None:
            body.setdefault("max_output_tokens", cap)
    for name, group, key in (("reasoning_effort", "reasoning", "effort"), ("verbosity", "text", "verbosity")):
        if (value := body.pop(name, None)) is not None:
            body[group] = {key: value, **inner(body, group)}
    said = [{"role": m.role, "content": content_of(request, m, "input_text")} for m in request.messages]
    body |= {"model": request.ref.model, "input": [*said, *_rounds(request)]}
    if request.schema is not None:
        body["text"] = {**inner(body, "text"), "format": {"type": "json_schema", **schema_format(request)}}
    if request.tools:
        body["tools"] = [{"type": "function", **function_of(tool), "strict": False} for tool in request.tools]
    return body


def _rounds(request: Request) -> Iterator[dict[str, Any]]:
    for number, reply in enumerate(request.rounds):
        if reply.raw and reply.raw.shape == "responses":
            # Reasoning that the provider did not keep can be sent back only in its encrypted form.
            output = objects(reply.raw.body["output"])
            items = [item for item in output if item.get("type") != "reasoning" or item.get("encrypted_content")]
        else:
            items = [{"role": "assistant", "content": reply.text}] * bool(reply.text) + [
                {"type": "function_call", "call_id": f"call_{number}_{n}", "name": c.name, "arguments": c.arguments}
                for n, c in enumerate(reply.tool_calls)
            ]
        yield from items
        for item, call in zip(filter(_is_call, items), reply.tool_calls, strict=True):
            if item["type"] == "function_call":
                yield {"type": "function_call_output", "call_id": item.get("call_id"), "output": call.result}


def read(status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]) -> Reply | CallFailed:
    filtered = inner(body, "error").get("code") in FILTER_CODES
    if not filtered and (status >= 300 or (isinstance(body, dict) and body.get("error"))):
        return refusal_or_failure(status, body, headers, params)
    if filtered:
        body = {"output": [], **body}
    if not isinstance(body, dict) or not isinstance(body.get("output"), list):
        return CallFailed("passing", f"The reply is not a response: {str(body)[:200]}", billed=True)
    if not filtered and body.get("status") in ("failed", "cancelled", "queued", "in_progress"):
        return CallFailed("passing", f"The provider gave a response that is {body['status']}", billed=True)
    output, usage = objects(body["output"]), inner(body, "usage")
    messages = [objects(item.get("content")) for item in output if item.get("type") == "message"]
    refusal = " ".join(str(p.get("refusal")) for parts in messages for p in parts if p.get("type") == "refusal")
    outcome, detail = _outcome(body, refusal)
    texts = ("".join(str(p.get("text") or "") for p in parts if p.get("type") == "output_text") for parts in messages)
    cached = inner(usage, "input_tokens_details")
    return Reply(
        outcome,
        "" if outcome == "blocked" else "\n\n".join(filter(None, texts)),
        body["model"] if isinstance(body.get("model"), str) else None,
        count(usage.get("input_tokens")),
        count(usage.get("output_tokens")),
        detail,
        tool_calls=tuple(map(_call, filter(_is_call, output))),
        raw=Raw("responses", {key: value for key, value in body.items() if key not in ECHOED}),
        cache_read_tokens=count(cached.get("cached_tokens")) or 0,
        cache_write_tokens=count(cached.get("cache_write_tokens")) or 0,
    )


def _outcome(body: Mapping[str, Any], refusal: str) -> tuple[ReplyStatus, str | None]:
    if refusal or body.get("error"):
        return "blocked", f"The model refused: {refusal or body['error'].get('message')}"
    if body.get("status") == "completed":
        return "ok", None
    reason = inner(body, "incomplete_details").get("reason")
    if reason == "max_output_tokens":
        return "truncated", "The reply reached its token cap."
    if reason == "content_filter":
        return "blocked", "The provider's content filter ended the reply."
    return "truncated", f"The provider did not finish the reply ({reason or body.get('status') or 'no status'})."


def _is_call(item: Mapping[str, Any]) -> bool:
    return str(item.get("type")).endswith("_call")


def _call(item: Mapping[str, Any]) -> ToolCall:
    """The provider's own tools, such as its web search, are named by their type."""
    arguments = item.get("arguments") or item.get("input") or item.get("action")
    return tool_call(item.get("name") or item["type"].removesuffix("_call"), arguments, item.get("output"))
