"""OpenAI's chat completions."""

from collections.abc import Mapping
from typing import Any

from ..provider import CallFailed
from ..providers.errors import read_error
from ..request import Raw, Reply, ReplyStatus, Request
from .common import count, own_params

FINISHED = ("stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls", "function_call")
CUT_OFF = ("length", "max_tokens", "model_length")
BROKEN_OFF = ("error", "network_error", "insufficient_system_resource", "abort")


def body_for(request: Request) -> dict[str, Any]:
    messages = [{"role": message.role, "content": message.content} for message in request.messages]
    body = {**own_params(request.ref.params), "model": request.ref.model, "messages": messages}
    if request.schema is not None:
        spec = {"name": "answer", "schema": request.schema, "strict": _is_strict(request.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": spec}
    return body


def _is_strict(schema: Mapping[str, Any]) -> bool:
    """Strict mode takes only closed objects whose properties are all required."""
    properties = schema.get("properties", {})
    if properties and (
        schema.get("additionalProperties") is not False or len(schema.get("required", ())) < len(properties)
    ):
        return False
    inner = [*properties.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ()), schema.get("items")]
    return all(_is_strict(part) for part in inner if isinstance(part, dict))


def read(status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]) -> Reply | CallFailed:
    choices = body.get("choices") if isinstance(body, dict) else None
    choice = choices[0] if isinstance(choices, list) and choices else None
    if status >= 300 or (choice is None and isinstance(body, dict) and body.get("error")):
        return read_error(status, body, headers, params)
    if not isinstance(choice, dict) or not isinstance(message := choice.get("message") or {}, dict):
        return CallFailed("passing", f"The reply is not a chat completion: {str(body)[:200]}", billed=True)
    if choice.get("error"):
        return read_error(200, choice, headers, params)
    reason = str(choice.get("finish_reason") or "").lower()
    if reason in BROKEN_OFF:
        return CallFailed("passing", f"The provider broke off, with finish_reason {reason}", billed=True)
    outcome, detail = _outcome(reason, message.get("refusal"))
    usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
    tokens_in, tokens_out = count(usage.get("prompt_tokens")), count(usage.get("completion_tokens"))
    if tokens_in is not None and (total := count(usage.get("total_tokens"))):
        tokens_out = max(tokens_out or 0, total - tokens_in)  # Gemini bills reasoning, and counts it only here.
    served = body.get("model")
    text = "" if outcome == "blocked" else _text(message.get("content"))
    return Reply(
        outcome, text, served if isinstance(served, str) else None, tokens_in, tokens_out, detail, raw=Raw("chat", body)
    )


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
