"""The user's own product, behind any HTTP endpoint that takes JSON, and gives JSON or server-sent events."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2

from ...study.endpoints import PLACEHOLDER, Endpoint, Stream
from ...study.product import product_of
from ...study.tool_calls import CALL_PARTS
from ..keys import expand, secret
from ..provider import CallFailed
from ..request import ToolCall
from .errors import retry_after
from .events import Event, joined_calls, read_events, text_in
from .paths import follow, steps_of
from .product import Answer, OwnProduct, Thread, tool_calls_in, version_text
from .wire import Connections, body_of, encode


@dataclass(frozen=True)
class Received:
    headers: httpx2.Headers
    bodies: list[Any]  # one, or one for each event
    events: list[Event] | None

    def find(self, place: str) -> Any:
        """The first value at a path, or that of a header, written `header:NAME`."""
        if place.startswith("header:"):
            return self.headers.get(place.removeprefix("header:").strip())
        return next((found for body in self.bodies if (found := follow(body, place)) not in (None, "")), None)


class Http(OwnProduct):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(product_of(endpoint, Path()))
        self._endpoint, self._stream = endpoint, endpoint.stream or Stream()
        self._connections = Connections(endpoint, lambda client: client, httpx2.HTTPError)

    async def ask(self, values: dict[str, Any], thread: Thread) -> Answer:
        endpoint = self._endpoint
        opening = thread.session is None
        if endpoint.session_url and opening:
            body = endpoint.session_request or {}
            self._keep_session(await self._send("POST", endpoint.session_url, body, values, thread), thread)
        received = await self._send("POST", endpoint.url or "", endpoint.request, values, thread, later=not opening)
        if endpoint.session and not endpoint.session_url:
            self._keep_session(received, thread)
        path, calls, suspect = endpoint.reply or "", self._tool_calls(received), None
        if received.events is None:
            body = received.bodies[0]
            text = follow(body, path)
        else:
            body = [[event.name, event.data] for event in received.events]
            text, suspect = text_in(received.events, path, self._stream)
        if not isinstance(text, str) and not (text is None and calls):
            raise CallFailed("request", f"The reply has no text at `{path}`: {str(body)[:200]}")
        version = None if endpoint.version_url or not endpoint.version else self._version_in(received)
        return Answer(text or "", body, calls, version, suspect)

    async def version(self) -> str | None:
        if not (url := self._endpoint.version_url):
            return None
        return self._version_in(await self._send("GET", url, None, {}, Thread("")))

    async def close(self) -> None:
        await self._connections.close()

    async def _send(
        self, method: str, url: str, body: Any, values: Mapping[str, Any], thread: Thread, *, later: bool = False
    ) -> Received:
        values, events = {**values, "session": thread.session}, None
        address = PLACEHOLDER.sub(lambda match: quote(_as_text(values[match[1]]), safe=""), expand(url))
        content, headers = None if body is None else encode(_fill(body, values)), self._headers(values)

        async def exchange(client: httpx2.AsyncClient) -> httpx2.Response:
            nonlocal events
            # A client serves many conversations in turn, and a cookie belongs to one.
            client.cookies = thread.cookies
            async with client.stream(method, address, content=content, headers=headers) as response:
                if response.is_success and "text/event-stream" in response.headers.get("Content-Type", "").lower():
                    events = await read_events(response, self._stream)
                else:
                    await response.aread()
            thread.cookies = client.cookies
            return response

        response = await self._connections.send(exchange)
        if not response.is_success:
            raise _failure(response, later)
        bodies = [body_of(response)] if events is None else [event.body for event in events]
        return Received(response.headers, bodies, events)

    def _headers(self, values: Mapping[str, Any]) -> httpx2.Headers:
        headers = httpx2.Headers({"Content-Type": "application/json"})
        if self._endpoint.key_env:
            headers["Authorization"] = f"Bearer {secret(self._endpoint.key_env)}"
        for name, template in self._endpoint.headers.items():
            if all(values.get(each) is not None for each in PLACEHOLDER.findall(template)):
                value = PLACEHOLDER.sub(lambda match: _as_text(values[match[1]]), expand(template))
                if not (value.isascii() and value.isprintable()):
                    raise CallFailed("request", f"The header {name} cannot be sent, since it is not plain ASCII")
                headers[name] = value
        return headers

    def _keep_session(self, received: Received, thread: Thread) -> None:
        place = self._endpoint.session or ""
        issued = (bool(thread.cookies) or None) if place == "cookie" else received.find(place)
        if issued is None and thread.session is None:
            why = f"The reply has no session at `{place}`: {str(received.bodies)[:200]}"
            raise CallFailed("request", why)
        # Some servers name the session once, and some give a new token with each reply.
        thread.session = thread.session if issued is None else issued

    def _tool_calls(self, received: Received) -> tuple[ToolCall, ...]:
        named, entries = self._endpoint.tool_calls, []
        beside = ".".join([*steps_of(self._endpoint.reply or "")[:-1], "tool_calls"])
        for at, body in enumerate(received.bodies):
            found = follow(body, named) if named else follow(body, beside) or follow(body, "tool_calls")
            if not found and not named and received.events and received.events[at].is_named(*CALL_PARTS):
                found = body
            entries += (
                found if isinstance(found, list) else [found] if found and (named or isinstance(found, dict)) else []
            )
        return tool_calls_in(joined_calls(entries) if received.events else entries)

    def _version_in(self, received: Received) -> str:
        place = self._endpoint.version
        if version := version_text(received.find(place) if place else received.bodies):
            return version
        raise CallFailed("request", f"The reply has no version at `{place}`: {str(received.bodies)[:200]}")


def open_provider(endpoint: Endpoint) -> Http:
    return Http(endpoint)


def _fill(template: Any, values: Mapping[str, Any]) -> Any:
    """In one pass, so that braces in a prompt stay text. A placeholder that stands alone keeps its value's type."""
    if isinstance(template, dict):
        # Only the session can be missing, before the server has issued one. Its key is then left out.
        filled = {key: _fill(inner, values) for key, inner in template.items()}
        return {key: value for key, value in filled.items() if value is not None or template[key] is None}
    if isinstance(template, list):
        return [_fill(inner, values) for inner in template]
    if not isinstance(template, str):
        return template
    if alone := PLACEHOLDER.fullmatch(template):
        return values[alone[1]]
    return PLACEHOLDER.sub(lambda match: _as_text(values[match[1]]), template)


def _as_text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _failure(response: httpx2.Response, in_session: bool) -> CallFailed:
    status = response.status_code
    why = f"HTTP {status}: {response.text[:2000]}"
    if in_session and status in (404, 410):  # The session has run out. The endpoint itself is there.
        return CallFailed("passing", why)
    if status == 401:
        return CallFailed("endpoint", why, remedy="Check its headers, and the variables that they name.")
    if status in (404, 405) or status < 400:
        return CallFailed("endpoint", why, remedy="Check its url.")
    if status == 429 or status >= 500:
        return CallFailed("throttled" if status == 429 else "passing", why, retry_after=retry_after(response.headers))
    return CallFailed("request", why)
