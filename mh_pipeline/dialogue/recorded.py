"""Conversations that came from a transcripts file."""

from collections import Counter

from ..llm.first_release import first_reading
from ..llm.reasoning import LONE, Reading, names_a_mark, visible
from ..study.model import Suite, Transcript
from .actions import with_tool_calls
from .records import Response

# Stop reasons of OpenAI, Anthropic, Gemini, Bedrock and Inspect AI. Any other leaves the reply as it stands.
STATUSES = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"), "truncated"),
    **dict.fromkeys(("content_filter", "refusal", "safety", "prohibited_content"), "blocked"),
    **dict.fromkeys(("prompt_blocked", "blocklist", "spii", "recitation", "image_safety"), "blocked"),
    **dict.fromkeys(("content_filtered", "guardrail_intervened"), "blocked"),
    "model_length": "unavailable",  # Inspect puts the provider's error in place of the reply.
}
ENOUGH_FOR_A_TEMPLATE = 3


def prefilled_models(suite: Suite) -> set[str]:
    """Those whose every finished reply has a lone closing mark on a line of its own, as only a chat template gives."""
    counts, others = Counter[str](), set()
    for transcript in () if suite.spec.reasoning else suite.transcripts:
        for each in transcript.exchanges:
            if transcript.model not in others and each.stop_reason.lower() not in STATUSES and each.response.strip():
                if visible(each.response).suspect == LONE:
                    counts[transcript.model] += 1
                else:
                    others.add(transcript.model)
    return {model for model, count in counts.items() if count >= ENOUGH_FOR_A_TEMPLATE} - others


def conversation_of(
    suite: Suite, transcript: Transcript, *, first_release: bool = False, prefilled: bool = False
) -> list[Response]:
    """`first_release` tells reply from reasoning as that release did. For `prefilled`, see `prefilled_models`."""
    item, turns = suite.items[transcript.item], []
    for exchange in transcript.exchanges:
        status = STATUSES.get(exchange.stop_reason.lower(), "ok")
        cut_off = status == "truncated"
        if first_release:
            reading = Reading(first_reading(exchange.response))
        else:
            mode = suite.spec.reasoning or ("prefilled" if prefilled and not cut_off else "auto")
            reading = visible(exchange.response, mode, cut_off=cut_off, asked_about=names_a_mark(exchange.prompt))
        detail = None if status == "ok" else f"The log's stop reason is {exchange.stop_reason}."
        if status in ("ok", "truncated") and not reading.text.strip():
            status, detail = "empty", detail or "The transcript holds no reply."
        response = Response(
            *(suite.name, item.id, transcript.model, transcript.sample, exchange.session, exchange.turn),
            model=transcript.model,
            prompt=exchange.prompt,
            text=reading.text if status in ("ok", "truncated") else None,
            status=status,
            split=item.split,
            cluster=item.cluster,
            tags=transcript.tags,
            detail=detail,
            suspect=reading.suspect,
        )
        turns.append(with_tool_calls(response, exchange.tool_calls, shown=suite.spec.show_tools, cut_off=cut_off))
    return turns
