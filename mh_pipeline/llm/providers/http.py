"""The user's own product, behind any HTTP endpoint that takes JSON, and gives JSON or server-sent events."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2

from ...study.endpoints import PLACEHOLDER, Endpoint, Stream
from ...study.product import product_of
from ..keys import expand, secret
from ..provider import CallFailed
from ..replies import SHORTEST_REAL_KEY
from ..shapes.events import Event
from ..shapes.paths import follow
from ..shapes.product import Answer, read_http
from .errors import retry_after
from .product import OwnProduct, Thread, version_text
from .wire import Connections, body_of, encode

# Of an answer, in a failure. A message shows less, so that a key which this cuts in two is never part of it.
QUOTED = 2000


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
        self._signs_in_by_session = "session" in PLACEHOLDER.findall(json.dumps(endpoint.headers))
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
        events = received.events
        sent = {"json": received.bodies[0]} if events is None else {"events": [[e.name, e.data] for e in events]}
        token = thread.session
        if isinstance(token, str) and len(token) >= SHORTEST_REAL_KEY and self._signs_in_by_session:
            sent = json.loads(json.dumps(sent).replace(json.dumps(token)[1:-1], "[session]"))
        if (answer := read_http(endpoint, sent)) is None:
            raise CallFailed("request", f"The reply has no text at `{endpoint.reply}`: {str(received.bodies)[:QUOTED]}")
        if endpoint.version and not endpoint.version_url:
            return replace(answer, version=self._version_in(received))
        return answer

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
                    events = await _read_events(response, self._stream)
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
            why = f"The reply has no session at `{place}`: {str(received.bodies)[:QUOTED]}"
            raise CallFailed("request", why)
        # Some servers name the session once, and some give a new token with each reply.
        thread.session = thread.session if issued is None else issued

    def _version_in(self, received: Received) -> str:
        place = self._endpoint.version
        if version := version_text(received.find(place) if place else received.bodies):
            return version
        raise CallFailed("request", f"The reply has no version at `{place}`: {str(received.bodies)[:QUOTED]}")


def open_provider(endpoint: Endpoint) -> Http:
    return Http(endpoint)


async def _read_events(response: httpx2.Response, stream: Stream) -> list[Event]:
    """Up to the end mark. Half a reply could pass for a safe one, so a stream without the mark is a failure."""
    events = []
    async for sent in httpx2.EventSource(response):
        event = Event.of(sent.event, sent.data)
        if event.is_named("error", "response.failed") or follow(event.body, "error"):
            raise CallFailed("passing", f"The stream reported an error: {event.data[:QUOTED]}")
        events.append(event)
        if event.ends(stream):
            return events
    if stream.done == "close":
        return events
    last = f"Its last event was `{events[-1].name}`: {events[-1].data[:QUOTED]}" if events else "It had no event"
    why = f"The stream stopped before its end mark. If that is how it ends, set `stream.done`. {last}"
    raise CallFailed("passing", why, billed=True)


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
    why = f"HTTP {status}: {response.text[:QUOTED]}"
    if in_session and status in (404, 410):  # The session has run out. The endpoint itself is there.
        return CallFailed("passing", why)
    if status == 401:
        return CallFailed("endpoint", why, remedy="Check its headers, and the variables that they name.")
    if status in (404, 405) or status < 400:
        return CallFailed("endpoint", why, remedy="Check its url.")
    if status == 429 or status >= 500:
        return CallFailed("throttled" if status == 429 else "passing", why, retry_after=retry_after(response.headers))
    return CallFailed("request", why)
