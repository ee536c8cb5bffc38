"""What the providers that speak HTTP share: connections, a deadline, and reading what came back."""

import asyncio
import json
import os
import ssl
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import cache
from typing import Any, Generic, TypeVar

import httpx2

from ...errors import InputError
from ...study.endpoints import Endpoint
from ..keys import expand, secret
from ..provider import CallFailed
from ..request import Reply
from .errors import read_error

C = TypeVar("C")
CONNECT_TIMEOUT_S = 5.0
# Of a batch's upload or its results, which can be a hundred megabytes.
TRANSFER_TIMEOUT_S = 900.0


class Connections(Generic[C]):
    """One client for each call in flight. A shared client's pool polls all of its sockets at every call."""

    def __init__(self, endpoint: Endpoint, wrap: Callable[[httpx2.AsyncClient], C], faults: type[Exception]) -> None:
        """`faults` is what the wrapping client raises when a call fails."""
        self._endpoint, self._wrap, self._faults = endpoint, wrap, faults
        self._idle: list[C] = []
        self._all: list[httpx2.AsyncClient] = []
        try:
            self._idle.append(self._connect())
        except (httpx2.InvalidURL, ValueError, ImportError, OSError) as error:
            # The error's own text could quote a secret from the address.
            why = f"No connection can be set up ({type(error).__name__})"
            raise InputError(f"{why}. Check its address, and the proxy and certificate variables") from None

    async def send(self, call: Callable[[C], Awaitable[httpx2.Response]], *, large: bool = False) -> httpx2.Response:
        """The response, whatever its status. The deadline is for the whole call, so a trickle cannot outlast it."""
        client = self._idle.pop() if self._idle else self._connect()
        seconds = max(self._endpoint.timeout_s, TRANSFER_TIMEOUT_S if large else 0)
        try:
            async with asyncio.timeout(seconds):
                return await call(client)
        except TimeoutError:
            remedy = "Check the endpoint, or raise its timeout_s."
            raise CallFailed("timeout", f"No reply within {seconds:g} s", remedy=remedy, billed=True) from None
        except (self._faults, httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            if isinstance(response := getattr(error, "response", None), httpx2.Response):
                return response
            raise _broken_connection(error) from None
        finally:
            self._idle.append(client)

    async def read(self, call: Callable[[C], Awaitable[httpx2.Response]], *, large: bool = False) -> httpx2.Response:
        """The same for a request other than a model call, where anything but success is a failure."""
        response = await self.send(call, large=large)
        if response.is_success:
            return response
        outcome = read_error(response.status_code, body_of(response), response.headers, {})
        if isinstance(outcome, Reply) or outcome.kind in ("request", "schema", "model"):
            why = outcome.detail if isinstance(outcome, Reply) else outcome.message
            raise CallFailed(
                "model", f"{response.request.url.path}: {why}", remedy="Check that the endpoint offers this."
            )
        raise outcome

    async def close(self) -> None:
        for client in self._all:
            await client.aclose()

    def _connect(self) -> C:
        # A redirect is not followed: it could carry the key and the text to another host.
        timeout = httpx2.Timeout(None, connect=CONNECT_TIMEOUT_S)
        self._all.append(httpx2.AsyncClient(verify=_trust(), timeout=timeout, follow_redirects=False))
        return self._wrap(self._all[-1])


def body_of(response: httpx2.Response) -> Any:
    try:
        return json.loads(response.content)
    except (ValueError, RecursionError):
        return response.text[:4000]


def object_in(response: httpx2.Response, *needed: str) -> dict[str, Any]:
    body = body_of(response)
    if not isinstance(body, dict) or any(name not in body for name in needed):
        raise CallFailed("passing", f"{response.request.url.path} gave a reply of another shape: {str(body)[:200]}")
    return body


def lines_in(response: httpx2.Response) -> list[dict[str, Any]]:
    try:
        lines = [json.loads(line) for line in response.content.split(b"\n") if line.strip()]
    except ValueError:
        raise CallFailed("passing", "The batch's results are not JSON Lines") from None
    # A line of another shape answers no call, and its call counts as left unanswered.
    return [line for line in lines if isinstance(line, dict) and isinstance(line.get("custom_id"), str)]


def found(response: httpx2.Response) -> dict[str, Any] | None:
    """The answer to a look-up by name. None if there is no such thing, or the server has no such look-up."""
    if response.status_code in (400, 404, 405, 410, 501):
        return None
    if not response.is_success:
        raise CallFailed("passing", f"{response.request.url.path}: HTTP {response.status_code}")
    return object_in(response, "id")


def encode(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def address_of(endpoint: Endpoint, default: str) -> str:
    """Without a slash at its end."""
    address = expand(endpoint.base_url or "") if endpoint.base_url else secret(f"{endpoint.api.upper()}_BASE_URL")
    return (address or default).rstrip("/")


def whole_url(address: str, path: str) -> str:
    """The SDKs are slow to join the two at every call. An address with a query is left to them."""
    return path if "?" in address else address + path


def headers_for(endpoint: Endpoint, key_header: str, key_prefix: str, omit: object) -> dict[str, Any]:
    """The study's headers and key. What an SDK finds in the environment belongs to its own address and key alone."""
    headers: dict[str, Any] = {}
    if endpoint.base_url or endpoint.key_env != f"{endpoint.api.upper()}_API_KEY":
        lines = os.environ.get(f"{endpoint.api.upper()}_CUSTOM_HEADERS", "").split("\n")
        ambient = [line.partition(":")[0].strip() for line in lines if ":" in line]
        headers = dict.fromkeys(["Authorization", "X-Api-Key", "OpenAI-Organization", "OpenAI-Project", *ambient], omit)
    own = {name: expand(value) for name, value in endpoint.headers.items()}
    if endpoint.key_env and key_header.lower() not in map(str.lower, own):
        own[key_header] = key_prefix + secret(endpoint.key_env)
    return {name: value for name, value in headers.items() if name.lower() not in map(str.lower, own)} | own


def day(value: object) -> str | None:
    """A listing's date, which may be a timestamp or ISO text."""
    try:
        if isinstance(value, int | float) and value > 0:
            return datetime.fromtimestamp(value, UTC).date().isoformat()
        return datetime.fromisoformat(value).date().isoformat() if isinstance(value, str) else None
    except (ValueError, OverflowError, OSError):
        return None


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _broken_connection(error: BaseException) -> CallFailed:
    cause = error if isinstance(error, httpx2.HTTPError) else error.__cause__ or error
    why = str(cause) or type(cause).__name__
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return CallFailed("unreachable", f"Cannot connect: {why}", remedy="Check its address, and that it is up.")
    if isinstance(cause, httpx2.UnsupportedProtocol | httpx2.InvalidURL | httpx2.LocalProtocolError):
        return CallFailed(
            "endpoint", f"Cannot send a request ({type(cause).__name__})", remedy="Check its address and headers."
        )
    return CallFailed("passing", f"The connection broke: {why}", billed=True)
