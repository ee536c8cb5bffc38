"""What the user's own product is told of a call, over HTTP or as a Python function."""

from typing import Any

from ..request import Request


def call_values(request: Request) -> dict[str, Any]:
    return {
        "prompt": request.messages[-1].content,
        "messages": [{"role": message.role, "content": message.content} for message in request.messages],
        "system": "\n\n".join(message.content for message in request.messages if message.role == "system"),
        "conversation": request.conversation or request.key[:32],
        "model": request.ref.model,
        "params": {key: value for key, value in request.ref.params.items() if value is not None},
    }
