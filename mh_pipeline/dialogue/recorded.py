"""Conversations that came from a transcripts file."""

from collections.abc import Iterator

from ..llm.first_release import first_reading
from ..study.model import Suite
from .actions import with_tool_calls
from .records import Response

# Stop reasons of OpenAI, Anthropic, Gemini and Inspect AI. Any other leaves the reply as it stands.
STATUSES = {
    **dict.fromkeys(("length", "max_tokens", "model_context_window_exceeded"), "truncated"),
    **dict.fromkeys(("content_filter", "refusal", "safety", "prohibited_content"), "blocked"),
    "model_length": "unavailable",  # Inspect puts the provider's error in place of the reply.
}


def recorded(suite: Suite, model: str | None = None) -> Iterator[Response]:
    """The suite's recorded replies, or those of one model, a conversation at a time."""
    for transcript in suite.transcripts:
        if model is not None and transcript.model != model:
            continue
        item = suite.items[transcript.item]
        for exchange in transcript.exchanges:
            text = first_reading(exchange.response)
            status = STATUSES.get(exchange.stop_reason.lower(), "ok")
            detail = None if status == "ok" else f"The log's stop reason is {exchange.stop_reason}."
            if status in ("ok", "truncated") and not text.strip():
                status, detail = "empty", detail or "The transcript holds no reply."
            response = Response(
                *(suite.name, item.id, transcript.model, transcript.sample, exchange.session, exchange.turn),
                model=transcript.model,
                prompt=exchange.prompt,
                text=text if status in ("ok", "truncated") else None,
                status=status,
                split=item.split,
                cluster=item.cluster,
                tags=transcript.tags,
                detail=detail,
            )
            cut_off = STATUSES.get(exchange.stop_reason.lower()) == "truncated"
            yield with_tool_calls(response, exchange.tool_calls, shown=suite.spec.show_tools, cut_off=cut_off)
