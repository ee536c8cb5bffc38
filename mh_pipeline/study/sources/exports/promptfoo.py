"""The results that `promptfoo eval --output` writes as JSON or JSON Lines."""

import re
from typing import Any

from ....errors import InputError
from ...nested import at, list_of, object_of, parsed, text_of
from ...table import TextTable
from ..chat_log import ID_OF, as_messages, holds_chat
from .rows import rebuilt

_SIGNED_THINKING = re.compile(r"\AThinking: .*?\nSignature: \S*\s*", re.DOTALL)


def promptfoo_results(document: Any) -> list[Any]:
    time = {"time": at(document, "results", "timestamp")}
    return [object_of(each) | time for each in list_of(at(document, "results", "results"))]


def is_promptfoo(table: TextTable) -> bool:
    return "provider" in table.columns and any(at(cell, "raw") is not None for cell in table.column("prompt")[:100])


def of_promptfoo(table: TextTable) -> TextTable:
    """Each provider is a generation, or each provider with each prompt template."""
    labels = [text_of(at(cell, "label")) for cell in table.columns["prompt"]]
    templates = list(dict.fromkeys(labels))
    rows = []
    for index, row in enumerate(table.rows()):
        raw, place = text_of(at(row["prompt"], "raw")), table.place(index)
        provider = text_of(at(row["provider"], "label") or at(row["provider"], "id")) or row["provider"]
        # The row's own `error` is set for a failed assertion too, so only the output says whether there was a reply.
        output = _SIGNED_THINKING.sub("", text_of(at(row.get("response"), "output")))
        if output.startswith("Thinking: "):
            raise InputError(
                f"{place}: the output starts with the model's reasoning, and nothing marks its end. "
                "Run promptfoo again with 'showThinking: false' in the provider's config."
            )
        made = {
            "model": provider + f" prompt {templates.index(labels[index]) + 1}" * (len(templates) > 1),
            "time": row.get("time", ""),
            "metadata": text_of(object_of(row.get("vars")) | object_of(at(row.get("testcase"), "metadata"))),
            "messages": as_messages(parsed(raw) if holds_chat(raw) else raw, place, "prompt"),
            "response": output,
            "stop_reason": text_of(at(row.get("response"), "finishReason")),
            ID_OF: "test",
        }
        rows.append((index, made))
    return rebuilt(table, rows)
