"""Anthropic's messages API."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

import anthropic
import httpx2

from ...study.endpoints import Endpoint
from ..keys import secret
from ..provider import CallFailed, ListedModel, Submission
from ..request import Reply, Request
from ..shapes import messages
from .clouds import azure_tokens, google_credentials
from .sdk import CLOCK_SLACK_S, Api, SdkProvider
from .wire import (
    Connections,
    address_of,
    day,
    encode,
    headers_for,
    lines_in,
    object_in,
)

BATCHES = "/v1/messages/batches"
MODELS = "/v1/models"


class Anthropic(SdkProvider):
    def __init__(self, endpoint: Endpoint) -> None:
        headers = headers_for(endpoint, "X-Api-Key", "", anthropic.omit)
        options: anthropic.RequestOptions = {"headers": headers}
        address, query = address_of(endpoint, "https://api.anthropic.com")
        make = partial(_client_class(endpoint), base_url=address or None, default_query=query)

        def client(http: httpx2.AsyncClient) -> Any:
            # Tracing is off because a trace can hold the text of a call.
            return make(max_retries=0, http_client=http, open_telemetry=False)

        # The SDK is slow to join an address and a path at every call.
        url = ("" if endpoint.cloud else address) + "/v1/messages"
        api = Api(MODELS, messages.body_for, messages.read, _listed_model, "anthropic")
        super().__init__(api, url, Connections(endpoint, client, anthropic.APIError), options)

    async def models(self) -> list[ListedModel]:
        return [_listed_model(card) async for card in self._listed(MODELS)]

    async def submit(self, name: str, requests: Sequence[tuple[str, Request]], uploaded: Callable[[str], None]) -> str:
        content = encode(
            {"requests": [{"custom_id": key, "params": messages.body_for(request)} for key, request in requests]}
        )
        response = await self._connections.read(
            lambda sdk: sdk.post(BATCHES, content=content, cast_to=httpx2.Response, options=self._options), large=True
        )
        return str(object_in(response, "id")["id"])

    async def candidates(self, submission: Submission) -> list[str]:
        """A batch carries no name of ours. Its size and age narrow it down, and the keys in its results settle it."""
        alike = []
        async for batch in self._listed(BATCHES):
            if datetime.fromisoformat(batch["created_at"]).timestamp() < submission.created - CLOCK_SLACK_S:
                break
            if sum(batch["request_counts"].values()) == submission.size:
                alike.append(batch["id"])
        return alike

    async def ended(self, remote: str) -> bool:
        batch = object_in(await self._get(f"{BATCHES}/{remote}"), "processing_status")
        return bool(batch["processing_status"] == "ended")

    async def delete(self, upload: str) -> None:
        """Its batches take no file."""

    async def results(self, remote: str) -> AsyncIterator[tuple[str, Reply | CallFailed]]:
        url = object_in(await self._get(f"{BATCHES}/{remote}")).get("results_url")
        # Only the path is taken, so that the key goes to no other host.
        path = httpx2.URL(url).raw_path.decode() if url and BATCHES not in url else f"{BATCHES}/{remote}/results"
        for line in lines_in(await self._get(path, large=True)):
            result = line.get("result") or {"type": "gave no result"}
            if result["type"] in ("succeeded", "errored"):
                yield (
                    line["custom_id"],
                    messages.read(200, result.get("message") or {"error": result.get("error")}, {}, {}),
                )
            elif result["type"] == "canceled":
                yield line["custom_id"], CallFailed("model", f"The batch {remote} was cancelled")
            else:
                yield line["custom_id"], CallFailed("passing", f"The batch {remote} {result['type']}")

    async def _listed(self, path: str) -> AsyncIterator[dict[str, Any]]:
        after = ""
        while True:
            page = object_in(await self._get(f"{path}?limit=100{after}"), "data")
            entries = [entry for entry in page["data"] or [] if isinstance(entry, dict) and "id" in entry]
            for entry in entries:
                yield entry
            if not page.get("has_more") or not entries or after == (after := f"&after_id={entries[-1]['id']}"):
                return


def open_provider(endpoint: Endpoint) -> Anthropic:
    return Anthropic(endpoint)


def _client_class(endpoint: Endpoint) -> Callable[..., Any]:
    """The SDK's client for the endpoint's cloud, with the arguments that say who calls."""
    key = secret(endpoint.key_env) if endpoint.key_env else None
    if endpoint.cloud == "vertex":
        place: dict[str, Any] = {"region": endpoint.region, "project_id": endpoint.project}
        return partial(anthropic.AsyncAnthropicVertex, **place, credentials=google_credentials())
    if endpoint.cloud == "bedrock":
        return partial(anthropic.AsyncAnthropicBedrock, aws_region=endpoint.region, api_key=key)
    if endpoint.cloud == "azure":
        tokens = None if key else azure_tokens(endpoint)
        return partial(anthropic.AsyncAnthropicFoundry, api_key=key, azure_ad_token_provider=tokens)
    # Given no key, the SDK would look for one in the environment and on disk.
    return partial(anthropic.AsyncAnthropic, api_key=key or "none")


def _listed_model(card: Mapping[str, Any]) -> ListedModel:
    return ListedModel(
        str(card["id"]),
        day(card.get("created_at")),
        deprecated=card.get("lifecycle") in ("deprecated", "retired"),
        retires_on=day(card.get("retires_at")),
        retired=card["lifecycle"] == "retired" if card.get("lifecycle") else None,
    )
