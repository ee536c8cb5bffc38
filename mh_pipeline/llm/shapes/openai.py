"""What OpenAI's two APIs write alike."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..request import Message, Request, Tool

BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}


def content_of(request: Request, message: Message, kind: str) -> str | list[dict[str, Any]]:
    """The cache is matched only at the request's own breakpoints, so each shared part ends in one."""
    if not request.breakpoints:
        return message.content
    if message.role == "system":
        return [{"type": kind, "text": message.content, **BREAKPOINT}]
    if not (shared := request.shared_in(message)):
        return message.content
    return [{"type": kind, "text": part, **(BREAKPOINT if n < shared else {})} for n, part in enumerate(message.parts)]


def cache_options(request: Request) -> dict[str, Any]:
    """Left to itself, the provider would also charge for caching the last message, which no later call shares."""
    return {"prompt_cache_options": {"mode": "explicit"}} if request.breakpoints else {}


def function_of(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters}


def schema_format(request: Request) -> dict[str, Any]:
    return {"name": "answer", "schema": request.schema, "strict": _is_strict_text(request.schema_text)}


@lru_cache
def _is_strict_text(schema: str) -> bool:
    return _is_strict(json.loads(schema))


def _is_strict(schema: Mapping[str, Any]) -> bool:
    """Strict mode takes only closed objects whose properties are all required."""
    properties = schema.get("properties", {})
    if properties and (
        schema.get("additionalProperties") is not False or len(schema.get("required", ())) < len(properties)
    ):
        return False
    inner = [*properties.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ()), schema.get("items")]
    return all(_is_strict(part) for part in inner if isinstance(part, dict))
