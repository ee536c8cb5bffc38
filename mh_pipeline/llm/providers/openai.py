"""OpenAI's chat completions, and every server that imitates them."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Any

import httpx2
import openai

from ...study.endpoints import Endpoint
from ..keys import secret
from ..provider import CallFailed, ListedModel, Submission
from ..request import Reply, Request
from ..shapes import chat
from .sdk import CLOCK_SLACK_S, Api, SdkProvider
from .wire import (
    Connections,
    address_of,
    day,
    encode,
    headers_for,
    lines_in,
    object_in,
    whole_url,
)

ROUTE = "/v1/chat/completions"
MODELS = "/models"


class OpenAI(SdkProvider):
    def __init__(self, endpoint: Endpoint) -> None:
        options: openai.RequestOptions = {"headers": headers_for(endpoint, "Authorization", "Bearer ", openai.omit)}
        address = address_of(endpoint, "https://api.openai.com/v1")
        # Given no key, the SDK would look for one in the environment.
        key = secret(endpoint.key_env) if endpoint.key_env else "none"

        def client(http: httpx2.AsyncClient) -> openai.AsyncOpenAI:
            return openai.AsyncOpenAI(api_key=key, base_url=address, max_retries=0, http_client=http)

        api, url = Api(MODELS, chat.body_for, chat.read, _listed_model), whole_url(address, "/chat/completions")
        super().__init__(api, url, Connections(endpoint, client, openai.APIError), options)

    async def models(self) -> list[ListedModel]:
        cards = object_in(await self._get(MODELS), "data")["data"] or []
        return [_listed_model(card) for card in cards if isinstance(card, dict) and "id" in card]

    async def submit(self, name: str, requests: Sequence[tuple[str, Request]], uploaded: Callable[[str], None]) -> str:
        lines = (
            encode({"custom_id": key, "method": "POST", "url": ROUTE, "body": chat.body_for(r)}) for key, r in requests
        )
        file = ("file", (f"{name}.jsonl", b"\n".join(lines) + b"\n", "application/jsonl"))
        form: openai.RequestOptions = {"headers": {**self._options["headers"], "Content-Type": "multipart/form-data"}}
        response = await self._connections.read(
            lambda sdk: sdk.post(
                "/files", body={"purpose": "batch"}, files=[file], cast_to=httpx2.Response, options=form
            ),
            large=True,
        )
        uploaded(upload := object_in(response, "id")["id"])
        body = {"input_file_id": upload, "endpoint": ROUTE, "completion_window": "24h", "metadata": {"mh": name}}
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

    async def results(self, remote: str) -> AsyncIterator[tuple[str, Reply | CallFailed]]:
        batch = object_in(await self._get(f"/batches/{remote}"), "status")
        if batch["status"] in ("failed", "cancelled"):
            errors = (batch.get("errors") or {}).get("data") or [{}]
            why = f"The batch {remote} ended as {batch['status']}: {errors[0].get('message') or 'no reason was given'}"
            yield "", CallFailed("model", why, remedy="Correct that, or remove `batch: true` to send single calls.")
        for file in filter(None, (batch.get("output_file_id"), batch.get("error_file_id"))):
            for line in lines_in(await self._get(f"/files/{file}/content", large=True)):
                response = line.get("response") or {"body": {"error": line.get("error")}}
                yield line["custom_id"], chat.read(response.get("status_code") or 200, response.get("body"), {}, {})


def open_provider(endpoint: Endpoint) -> OpenAI:
    return OpenAI(endpoint)


def _listed_model(card: Mapping[str, Any]) -> ListedModel:
    ends = day(card.get("shutdown_date"))
    return ListedModel(str(card["id"]), day(card.get("created")), deprecated=bool(ends), retires_on=ends)
