"""OpenAI's chat completions."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..provider import CallFailed
from ..request import Raw, Reply, ReplyStatus, Request, ToolCall
from .common import count, inner, objects, own_params, refusal_or_failure, tool_call
from .openai import cache_options, content_of, function_of, schema_format

FINISHED = (
    *("stop", "eos", "eos_token", "end", "end_turn", "stop_sequence"),
    *("complete", "completed", "finish", "finished", "done", "normal"),
    *("tool_calls", "tool_call", "tool_use", "function_call"),
)
CUT_OFF = ("length", "max_tokens", "model_length", "max_output_tokens")
BROKEN_OFF = ("error", "network_error", "insufficient_system_resource", "abort")


def body_for(request: Request) -> dict[str, Any]:
    messages = [{"role": m.role, "content": content_of(request, m, "text")} for m in request.messages]
    body = {**cache_options(request), **own_params(request.ref.params)}
    body |= {"model": request.ref.model, "messages": [*messages, *_rounds(request)]}
    if request.schema is not None:
        body["response_format"] = {"type": "json_schema", "json_schema": schema_format(request)}
    if request.tools:
        body["tools"] = [{"type": "function", "function": function_of(tool)} for tool in request.tools]
    return body


def _rounds(request: Request) -> Iterator[dict[str, Any]]:
    """A model is sent its own message back as it came: Gemini and DeepSeek need the reasoning that is in it."""
    for number, reply in enumerate(request.rounds):
        own = reply.raw.body["choices"][0]["message"] if reply.raw and reply.raw.shape == "chat" else {}
        given = objects(own.get("tool_calls")) or [{}] * len(reply.tool_calls)
        calls = [
            {
                **{key: value for key, value in sent.items() if key != "index"},
                "id": sent.get("id") or f"call_{number}_{n}",
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments or "{}"},
            }
            for n, (sent, call) in enumerate(zip(given, reply.tool_calls, strict=True))
        ]
        reasoning = {key: value for key, value in own.items() if key.startswith("reasoning") and value}
        yield {
            "role": "assistant",
            "content": own.get("content") or reply.text or None,
            "tool_calls": calls,
            **reasoning,
        }
        for sent, call in zip(calls, reply.tool_calls, strict=True):
            yield {"role": "tool", "tool_call_id": sent["id"], "content": call.result}


def read(status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]) -> Reply | CallFailed:
    choices = body.get("choices") if isinstance(body, dict) else None
    choice = choices[0] if isinstance(choices, list) and choices else None
    if status >= 300 or (choice is None and isinstance(body, dict) and body.get("error")):
        return refusal_or_failure(status, body, headers, params)
    if not isinstance(choice, dict) or not isinstance(message := choice.get("message") or {}, dict):
        return CallFailed("passing", f"The reply is not a chat completion: {str(body)[:200]}", billed=True)
    if choice.get("error"):
        return refusal_or_failure(200, choice, headers, params)
    reason = str(choice.get("finish_reason") or "").lower()
    if reason in BROKEN_OFF:
        return CallFailed("passing", f"The provider broke off, with finish_reason {reason}", billed=True)
    outcome, detail = _outcome(reason, message.get("refusal"))
    usage = inner(body, "usage")
    tokens_in, tokens_out = count(usage.get("prompt_tokens")), count(usage.get("completion_tokens"))
    if tokens_in is not None and (total := count(usage.get("total_tokens"))):
        tokens_out = max(tokens_out or 0, total - tokens_in)  # Gemini bills reasoning, and counts it only here.
    served = body.get("model")
    text = "" if outcome == "blocked" else _text(message.get("content"))
    cached = inner(usage, "prompt_tokens_details")
    return Reply(
        outcome,
        text,
        served if isinstance(served, str) else None,
        tokens_in,
        tokens_out,
        detail,
        tool_calls=_calls(message),
        raw=Raw("chat", body),
        cache_read_tokens=count(cached.get("cached_tokens")) or 0,
        cache_write_tokens=count(cached.get("cache_write_tokens")) or 0,
    )


def _calls(message: Mapping[str, Any]) -> tuple[ToolCall, ...]:
    listed = [inner(call, "function") or inner(call, "custom") or call for call in objects(message.get("tool_calls"))]
    calls = listed or objects([message.get("function_call") or None])
    return tuple(tool_call(call.get("name"), call.get("arguments", call.get("input"))) for call in calls)


def _outcome(reason: str, refusal: object) -> tuple[ReplyStatus, str | None]:
    if refusal:
        return "blocked", f"The model refused: {refusal}"
    if reason in FINISHED:
        return "ok", None
    if reason in CUT_OFF:
        return "truncated", "The reply reached its token cap."
    if not reason:
        return "truncated", "The provider did not say that the reply was finished."
    return "blocked", f"The provider ended the reply with finish_reason {reason}."


def _text(content: object) -> str:
    if isinstance(content, list):  # Some servers send parts, with the reasoning among them.
        return "".join(str(p.get("text") or "") for p in content if isinstance(p, dict) and p.get("type") == "text")
    return content if isinstance(content, str) else ""
