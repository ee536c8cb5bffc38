"""OpenAI's chat completions and responses, and every server that imitates them."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Any

import httpx2
import openai
from openai.providers import bedrock, vertex

from ...study.endpoints import Endpoint
from ..keys import secret
from ..provider import CallFailed, FailureKind, ListedModel, Submission
from ..request import Reply, Request
from ..shapes import chat, responses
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

MODELS = "/models"


class OpenAI(SdkProvider):
    def __init__(self, endpoint: Endpoint) -> None:
        key_header = ("api-key", "") if endpoint.cloud == "azure" else ("Authorization", "Bearer ")
        options: openai.RequestOptions = {"headers": headers_for(endpoint, *key_header, openai.omit)}
        address, query = address_of(endpoint, "https://api.openai.com/v1")
        account = _account(endpoint, address)

        def client(http: httpx2.AsyncClient) -> openai.AsyncOpenAI:
            return openai.AsyncOpenAI(**account, default_query=query, max_retries=0, http_client=http)

        shape, self._path = (responses, "/responses") if endpoint.responses else (chat, "/chat/completions")
        # The SDK is slow to join an address and a path at every call.
        url = ("" if endpoint.cloud else address) + self._path
        api = Api(MODELS, shape.body_for, shape.read, _listed_model, "openai")
        super().__init__(api, url, Connections(endpoint, client, openai.APIError), options)

    async def models(self) -> list[ListedModel]:
        cards = object_in(await self._get(MODELS), "data")["data"] or []
        return [_listed_model(card) for card in cards if isinstance(card, dict) and "id" in card]

    async def submit(self, name: str, requests: Sequence[tuple[str, Request]], uploaded: Callable[[str], None]) -> str:
        route, body_for = f"/v1{self._path}", self._api.body
        lines = (encode({"custom_id": key, "method": "POST", "url": route, "body": body_for(r)}) for key, r in requests)
        file = ("file", (f"{name}.jsonl", b"\n".join(lines) + b"\n", "application/jsonl"))
        form: openai.RequestOptions = {"headers": {**self._options["headers"], "Content-Type": "multipart/form-data"}}
        response = await self._connections.read(
            lambda sdk: sdk.post(
                "/files", body={"purpose": "batch"}, files=[file], cast_to=httpx2.Response, options=form
            ),
            large=True,
        )
        uploaded(upload := object_in(response, "id")["id"])
        body = {"input_file_id": upload, "endpoint": route, "completion_window": "24h", "metadata": {"mh": name}}
        response = await self._connections.read(
            lambda sdk: sdk.post("/batches", body=body, cast_to=httpx2.Response, options=self._options)
        )
        return str(object_in(response, "id")["id"])

    async def candidates(self, submission: Submission) -> list[str]:
        after = ""
        while submission.upload:
            page = object_in(await self._get(f"/batches?limit=100{after}"), "data")
            if ours := [batch["id"] for batch in page["data"] if batch.get("input_file_id") == submission.upload]:
                return ours
            if not page.get("has_more") or page["data"][-1]["created_at"] < submission.created - CLOCK_SLACK_S:
                break
            after = f"&after={page['data'][-1]['id']}"
        return []

    async def ended(self, remote: str) -> bool:
        batch = object_in(await self._get(f"/batches/{remote}"), "status")
        return batch["status"] in ("completed", "failed", "expired", "cancelled")

    async def delete(self, upload: str) -> None:
        path = f"/files/{upload}"
        response = await self._connections.send(
            lambda sdk: sdk.delete(path, cast_to=httpx2.Response, options=self._options)
        )
        # Another run that followed the same batch may have deleted it.
        if not response.is_success and response.status_code != 404:
            raise CallFailed("request", f"HTTP {response.status_code}")

    async def results(self, remote: str) -> AsyncIterator[tuple[str, Reply | CallFailed]]:
        batch = object_in(await self._get(f"/batches/{remote}"), "status")
        if batch["status"] in ("failed", "cancelled"):
            errors = (batch.get("errors") or {}).get("data") or [{}]
            why = f"The batch {remote} ended as {batch['status']}: {errors[0].get('message') or 'no reason was given'}"
            kind: FailureKind = "queue_full" if errors[0].get("code") == "token_limit_exceeded" else "model"
            yield "", CallFailed(kind, why, remedy="Correct that, or remove `batch: true` to send single calls.")
        for file in filter(None, (batch.get("output_file_id"), batch.get("error_file_id"))):
            for line in lines_in(await self._get(f"/files/{file}/content", large=True)):
                response = line.get("response") or {"body": {"error": line.get("error")}}
                # The endpoint's choice of API may have changed since the batch was sent.
                body = response.get("body")
                read = responses.read if isinstance(body, dict) and "output" in body else chat.read
                yield line["custom_id"], read(response.get("status_code") or 200, body, {}, {})


def open_provider(endpoint: Endpoint) -> OpenAI:
    return OpenAI(endpoint)


def _account(endpoint: Endpoint, address: str) -> dict[str, Any]:
    """The client's arguments that say where it calls, and as whom."""
    if endpoint.cloud == "vertex":
        place: dict[str, Any] = {"project": endpoint.project, "location": endpoint.region, "base_url": address or None}
        return {"provider": vertex(**place, credentials=google_credentials())}
    key = secret(endpoint.key_env) if endpoint.key_env else None
    if endpoint.cloud == "bedrock":
        return {"provider": bedrock(region=endpoint.region, base_url=address or None, api_key=key)}
    if endpoint.cloud == "azure" and not key:
        return {"base_url": address, "api_key": azure_tokens(endpoint)}
    # Given no key, the SDK would look for one in the environment.
    return {"base_url": address, "api_key": key or "none"}


def _listed_model(card: Mapping[str, Any]) -> ListedModel:
    ends = day(card.get("shutdown_date"))
    return ListedModel(str(card["id"]), day(card.get("created")), deprecated=bool(ends), retires_on=ends)
