"""What the providers that speak HTTP share: connections, a deadline, and reading what came back."""

import asyncio
import json
import os
import ssl
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import cache
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl

import httpx2

from ...errors import InputError
from ...study.endpoints import Endpoint
from ..keys import expand, secret
from ..provider import CallFailed
from ..request import Reply
from .bounded import LARGEST_REPLY, LARGEST_TRANSFER, BoundedClient, TooLarge
from .clouds import SIGN_IN, not_signed_in
from .errors import read_error

C = TypeVar("C")
CONNECT_TIMEOUT_S = 5.0
# Of a batch's upload or its results, which can be a hundred megabytes.
TRANSFER_TIMEOUT_S = 900.0
# The slowest writing that the default timeout allows for. Anthropic's SDK reckons with 35.
TOKENS_PER_S = 30


class Connections(Generic[C]):
    """One client for each call in flight. A shared client's pool polls all of its sockets at every call."""

    def __init__(self, endpoint: Endpoint, wrap: Callable[[httpx2.AsyncClient], C], faults: type[Exception]) -> None:
        """`faults` is what the wrapping client raises when a call fails."""
        self._endpoint, self._wrap, self._faults = endpoint, wrap, faults
        self._idle: list[tuple[C, BoundedClient]] = []
        self._all: list[httpx2.AsyncClient] = []
        try:
            self._idle.append(self._connect())
        except (httpx2.InvalidURL, ValueError, ImportError, OSError) as error:
            # The error's own text could quote a secret from the address.
            why = f"No connection can be set up ({type(error).__name__})"
            raise InputError(f"{why}. Check its address, and the proxy and certificate variables") from None

    async def send(
        self, call: Callable[[C], Awaitable[httpx2.Response]], *, large: bool = False, cap: int | None = None
    ) -> httpx2.Response:
        """The response, whatever its status. The deadline is for the whole call, so a trickle cannot outlast it."""
        client, http = self._idle.pop() if self._idle else self._connect()
        http.limit, http.has_sent = LARGEST_TRANSFER if large else LARGEST_REPLY, False
        seconds = max(self._endpoint.timeout_s, TRANSFER_TIMEOUT_S if large else 0)
        if cap and "timeout_s" not in self._endpoint.model_fields_set:
            seconds = max(seconds, cap // TOKENS_PER_S)
        try:
            async with asyncio.timeout(seconds):
                return await call(client)
        except TimeoutError:
            remedy = "Check the endpoint, or raise its timeout_s."
            raise CallFailed("timeout", f"No reply within {seconds:g} s", remedy=remedy, billed=True) from None
        except Exception as error:
            # Each cloud's library has errors of its own. All that an SDK does before it sends is to sign in.
            if (cloud := self._endpoint.cloud) and not http.has_sent:
                raise CallFailed("unreachable", not_signed_in(cloud, error), remedy=SIGN_IN[cloud]) from None
            if not isinstance(error, (self._faults, httpx2.HTTPError, httpx2.InvalidURL, OSError)):
                raise
            if isinstance(response := getattr(error, "response", None), httpx2.Response):
                return response
            raise _broken_connection(error) from None
        finally:
            self._idle.append((client, http))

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

    def _connect(self) -> tuple[C, BoundedClient]:
        # A redirect is not followed: it could carry the key and the text to another host.
        timeout = httpx2.Timeout(None, connect=CONNECT_TIMEOUT_S)
        self._all.append(http := BoundedClient(verify=_trust(), timeout=timeout, follow_redirects=False))
        return self._wrap(http), http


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
    return json.dumps(body, separators=(",", ":"), check_circular=False).encode()


def address_of(endpoint: Endpoint, default: str) -> tuple[str, dict[str, str]]:
    """The address, without a slash at its end, and its query. It is empty where a cloud's SDK works it out."""
    address = expand(endpoint.base_url or "")
    if not address and not endpoint.cloud:
        address = secret(f"{endpoint.api.upper()}_BASE_URL") or default
    address, _, query = address.partition("?")
    return address.rstrip("/"), dict(parse_qsl(query, keep_blank_values=True))


def headers_for(endpoint: Endpoint, key_header: str, key_prefix: str, omit: object) -> dict[str, Any]:
    """The study's headers and key. What an SDK finds in the environment belongs to its own address and key alone."""
    headers: dict[str, Any] = {}
    if endpoint.base_url or endpoint.cloud or endpoint.key_env != f"{endpoint.api.upper()}_API_KEY":
        lines = os.environ.get(f"{endpoint.api.upper()}_CUSTOM_HEADERS", "").split("\n")
        ambient = [line.partition(":")[0].strip() for line in lines if ":" in line]
        headers = dict.fromkeys(["Authorization", "X-Api-Key", "OpenAI-Organization", "OpenAI-Project", *ambient], omit)
    # A cloud's client sets the header for its own token or key. OpenAI's has none for an Azure key.
    signs_in = endpoint.cloud and not (endpoint.cloud == "azure" and endpoint.key_env)
    if signs_in:
        del headers["Authorization"]
    own = {name: expand(value) for name, value in endpoint.headers.items()}
    if endpoint.key_env and not signs_in and key_header.lower() not in map(str.lower, own):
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
    if isinstance(cause, TooLarge):
        return CallFailed("request", why, remedy="Check that the endpoint ends its replies.", billed=True)
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return CallFailed("unreachable", f"Cannot connect: {why}", remedy="Check its address, and that it is up.")
    if isinstance(cause, httpx2.UnsupportedProtocol | httpx2.InvalidURL | httpx2.LocalProtocolError):
        return CallFailed(
            "endpoint", f"Cannot send a request ({type(cause).__name__})", remedy="Check its address and headers."
        )
    return CallFailed("passing", f"The connection broke: {why}", billed=True)
