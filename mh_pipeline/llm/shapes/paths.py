"""Paths into a product's JSON, such as `data.messages[0].text`."""

import re
from typing import Any


def steps_of(path: str) -> list[str]:
    return re.findall(r"[^.\[\]]+", path.removeprefix("$"))


def follow(body: Any, path: str) -> Any:
    steps = steps_of(path)
    for step in steps:
        if isinstance(body, dict):
            body = body.get(step)
        elif isinstance(body, list) and re.fullmatch(r"-?\d+", step) and -len(body) <= int(step) < len(body):
            body = body[int(step)]
        else:
            return None
    # Without a step, an error page would pass for a reply.
    return body if steps else None
