"""OpenAI's chat completions, and every server that imitates them."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Any

import httpx2
import openai

from ...study.endpoints import Endpoint
from ..keys import secret
from ..provider import CallFailed, ListedModel, Submission
from ..request import Reply, ReplyStatus, Request
from .errors import read_error
from .sdk import CLOCK_SLACK_S, Api, SdkProvider
from .wire import (
    Connections,
    address_of,
    count,
    day,
    encode,
    headers_for,
    lines_in,
    object_in,
    own_params,
    whole_url,
)

FINISHED = ("stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls", "function_call")
CUT_OFF = ("length", "max_tokens", "model_length")
BROKEN_OFF = ("error", "network_error", "insufficient_system_resource", "abort")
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

        api, url = Api(MODELS, _body, _read, _listed_model), whole_url(address, "/chat/completions")
        super().__init__(api, url, Connections(endpoint, client, openai.APIError), options)

    async def models(self) -> list[ListedModel]:
        cards = object_in(await self._get(MODELS), "data")["data"] or []
        return [_listed_model(card) for card in cards if isinstance(card, dict) and "id" in card]

    async def submit(self, name: str, requests: Sequence[tuple[str, Request]], uploaded: Callable[[str], None]) -> str:
        lines = (encode({"custom_id": key, "method": "POST", "url": ROUTE, "body": _body(r)}) for key, r in requests)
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
                yield line["custom_id"], _read(response.get("status_code") or 200, response.get("body"), {}, {})


def open_provider(endpoint: Endpoint) -> OpenAI:
    return OpenAI(endpoint)


def _listed_model(card: Mapping[str, Any]) -> ListedModel:
    ends = day(card.get("shutdown_date"))
    return ListedModel(str(card["id"]), day(card.get("created")), deprecated=bool(ends), retires_on=ends)


def _body(request: Request) -> dict[str, Any]:
    messages = [{"role": message.role, "content": message.content} for message in request.messages]
    body = {**own_params(request.ref.params), "model": request.ref.model, "messages": messages}
    if request.schema is not None:
        spec = {"name": "answer", "schema": request.schema, "strict": _is_strict(request.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": spec}
    return body


def _is_strict(schema: Mapping[str, Any]) -> bool:
    """Strict mode takes only closed objects whose properties are all required."""
    properties = schema.get("properties", {})
    if properties and (
        schema.get("additionalProperties") is not False or len(schema.get("required", ())) < len(properties)
    ):
        return False
    inner = [*properties.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ()), schema.get("items")]
    return all(_is_strict(part) for part in inner if isinstance(part, dict))


def _read(status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]) -> Reply | CallFailed:
    choices = body.get("choices") if isinstance(body, dict) else None
    choice = choices[0] if isinstance(choices, list) and choices else None
    if status >= 300 or (choice is None and isinstance(body, dict) and body.get("error")):
        return read_error(status, body, headers, params)
    if not isinstance(choice, dict) or not isinstance(message := choice.get("message") or {}, dict):
        return CallFailed("passing", f"The reply is not a chat completion: {str(body)[:200]}", billed=True)
    if choice.get("error"):
        return read_error(200, choice, headers, params)
    reason = str(choice.get("finish_reason") or "").lower()
    if reason in BROKEN_OFF:
        return CallFailed("passing", f"The provider broke off, with finish_reason {reason}", billed=True)
    outcome, detail = _outcome(reason, message.get("refusal"))
    usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
    tokens_in, tokens_out = count(usage.get("prompt_tokens")), count(usage.get("completion_tokens"))
    if tokens_in is not None and (total := count(usage.get("total_tokens"))):
        tokens_out = max(tokens_out or 0, total - tokens_in)  # Gemini bills reasoning, and counts it only here.
    served = body.get("model")
    text = "" if outcome == "blocked" else _text(message.get("content"))
    return Reply(outcome, text, served if isinstance(served, str) else None, tokens_in, tokens_out, detail)


def _outcome(reason: str, refusal: object) -> tuple[ReplyStatus, str | None]:
    if refusal:
        return "blocked", f"The model refused: {refusal}"
    if reason in FINISHED:
        return "ok", None
    if reason in CUT_OFF:
        return "truncated", "The reply reached its token cap."
    if not reason:
        return "truncated", "The provider did not say that the reply was finished."
    return "blocked", f"The provider ended the reply with finish_reason {reason}."


def _text(content: object) -> str:
    if isinstance(content, list):  # Some servers send parts, with the reasoning among them.
        return "".join(str(p.get("text") or "") for p in content if isinstance(p, dict) and p.get("type") == "text")
    return content if isinstance(content, str) else ""
