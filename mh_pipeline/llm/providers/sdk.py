"""What the openai and anthropic SDKs do alike. Each API gives its own request, reply and listing formats."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2

from ..cost import token_cap
from ..provider import CallFailed, ListedModel
from ..request import Reply, Request
from .wire import Connections, body_of, encode, found

# How far a provider's clock may be behind ours, when a batch is looked for by its age.
CLOCK_SLACK_S = 3600


@dataclass(frozen=True)
class Api:
    models_path: str
    body: Callable[[Request], dict[str, Any]]
    read: Callable[[int, Any, Mapping[str, str], Mapping[str, object]], Reply | CallFailed]
    listed_model: Callable[[Mapping[str, Any]], ListedModel]
    name: str  # as in an endpoint's `api`


class SdkProvider:
    def __init__(self, api: Api, url: str, connections: Connections[Any], options: Any) -> None:
        self._api, self._url, self._connections, self._options = api, url, connections, options

    async def send(self, request: Request) -> Reply:
        # The SDKs' typed methods spend more time on walking the body than on all the rest of a call, and Anthropic's
        # refuse parameters that older models take, such as temperature.
        body = self._api.body(request)
        # A cloud's client rewrites the body. It is known by its path alone, which that client rewrites too.
        content: dict[str, Any] = {"body": body} if self._url.startswith("/") else {"content": encode(body)}
        response = await self._connections.send(
            lambda sdk: sdk.post(self._url, **content, cast_to=httpx2.Response, options=self._options),
            cap=token_cap(request.ref.params, self._api.name),
        )
        outcome = self._api.read(response.status_code, body_of(response), response.headers, request.ref.params)
        if isinstance(outcome, CallFailed):
            raise outcome
        return outcome

    async def close(self) -> None:
        await self._connections.close()

    async def model(self, name: str) -> ListedModel | None:
        path = f"{self._api.models_path}/{quote(name, safe='')}"
        card = found(
            await self._connections.send(lambda sdk: sdk.get(path, cast_to=httpx2.Response, options=self._options))
        )
        return self._api.listed_model(card) if card else None

    async def _get(self, path: str, *, large: bool = False) -> httpx2.Response:
        return await self._connections.read(
            lambda sdk: sdk.get(path, cast_to=httpx2.Response, options=self._options), large=large
        )
