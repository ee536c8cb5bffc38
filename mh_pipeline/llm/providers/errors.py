"""What a provider's error means. Servers agree on little, so codes, types and wording are all read."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from ..cost import CAP_KEYS
from ..provider import CallFailed, FailureKind
from ..request import Reply

FILTERED = re.compile(
    r"content[_ ]?(filter|policy|management|moderation)|data_?inspection_?failed|content exists risk|invalid_prompt"
    r"|responsibleaipolicy|prohibited_content|inappropriate content|considered high risk|sensitive content"
    r"|usage polic|(was|been) flagged|safety (system|filter|reasons)|moderation_blocked|\b1301\b \|"
)
TOO_LONG = re.compile(
    r"context[_ ](length|window|size|limit)|prompt is too long|input is too long|request_too_large|maximum model length"
    r"|input token count.*exceeds|range of input length|exceeded model token limit|string_above_max_length"
)
NO_MONEY = re.compile(
    r"insufficient[_ ](quota|balance|credits|funds)|credit balance|billing_(error|hard_limit|not_active)|arrearage"
    r"|exceeded_current_quota|specified (workspace )?api usage limits"
)
BAD_KEY = re.compile(r"invalid_api_key|authentication_error|api[_ ]key[_ ](not valid|invalid|expired)|security token")
# Worded like a refusal, but about the account. Logged as `blocked`, it would stand in for every reply for good.
BARRED = re.compile(
    r"account_deactivated|access_terminated|unsupported_country"
    r"|(account|organi[sz]ation|api key|your access) (has been|was|is) (flagged|suspend|disabl|deactivat|terminat|bann)"
)
NO_MODEL = re.compile(
    r"model_not_found|not_found_error|model_decommissioned|deploymentnotfound|not a valid model|invalid model"
    r"|model.{0,80}(not exist|not found|decommissioned)|model identifier is invalid|on-demand throughput"
)
SCHEMA = re.compile(
    r"response_format|json_schema|output_config\.format|output.format|structured output|response_schema"
)
# The server takes schemas, but not one as large as this. llama.cpp may say so with a 500.
GRAMMAR = re.compile(r"compiled grammar|grammar compilation|schema is too complex|failed to parse grammar")
ONLY_RESPONSES = re.compile(
    r"v1/responses.{0,40}chat/completions|chat/completions.{0,120}v1/responses|use the responses api"
)
OUT_OF_ROOM = "max_tokens or model output limit was reached"
UNSUPPORTED = re.compile(r"unsupported_(parameter|value)|unknown_parameter|unrecognized request argument")
# A 200 that holds an error, and a failed line of a batch, have no status of their own.
STATUS_OF = {"rate_limit": 429, "overloaded": 529, "invalid_request": 400, "permission": 403}


def read_error(status: int, body: Any, headers: Mapping[str, str], params: Mapping[str, object]) -> Reply | CallFailed:
    """A refusal and an overlong prompt are results. All else is a failure, of a kind that says what to do next."""
    error = _error_in(body)
    message = str(error.get("message") or error.get("detail") or json.dumps(error))[:4000]
    codes = " ".join(str(error.get(field) or "") for field in ("code", "type", "status", "param"))
    inner = error.get("innererror") or error.get("inner_error") or {}
    said = f"{codes} | {message} {json.dumps(inner)} {json.dumps(error.get('metadata') or '')}".lower()
    if status < 300:
        named = next((number for word, number in STATUS_OF.items() if word in codes), 200)
        status = int(code) if re.fullmatch(r"[45]\d\d", code := str(error.get("code"))) else named
    why = f"HTTP {status}: {message}" if status != 200 else message

    if status == 402 or (status < 500 and NO_MONEY.search(said)):
        return CallFailed("endpoint", why, remedy="Add credit or raise the quota with the provider.")
    if status == 401 or (status < 500 and BAD_KEY.search(said)):
        return CallFailed("endpoint", why, remedy="Check the key, and that key_env names its variable.")
    if status < 500 and BARRED.search(said):
        return CallFailed("endpoint", why, remedy="Take this up with the provider.")
    if "token_limit_exceeded" in codes and "enqueued" in said:
        return CallFailed("queue_full", why)
    if GRAMMAR.search(said):
        return CallFailed("schema", why)
    wait = retry_after(headers) or _retry_delay(error)
    if status == 429:
        return CallFailed("throttled", why, retry_after=wait, remedy="Wait, or lower its limits.")
    if status >= 500 or status in (408, 409, 425):
        kind: FailureKind = "overloaded" if status == 529 or "overloaded" in said else "passing"
        return CallFailed(kind, why, retry_after=wait)
    if OUT_OF_ROOM in said:
        # The model's thinking used up the cap. No counts come with this, so the budget charges the most it can cost.
        return Reply("truncated", detail=message)
    if status in (400, 422) and UNSUPPORTED.search(said):
        return _rejected(why, said, error.get("param"), params)
    # Neither result used any tokens.
    if status != 404 and FILTERED.search(said):
        return Reply("blocked", input_tokens=0, output_tokens=0, detail=f"{_categories(inner)}{message}")
    if status == 413 or TOO_LONG.search(said):
        return Reply("too_long", input_tokens=0, output_tokens=0, detail=message)
    if ONLY_RESPONSES.search(said):
        return CallFailed("model", why, remedy="Give this model an endpoint with `responses: true`.")
    if status in (404, 410) or NO_MODEL.search(said):
        remedy = (
            "Check the model's name and base_url. Its history is kept. If a judge is gone for good, give it "
            "`retired: true` and add a successor with `replaces:`; see docs/retiring-a-judge.md."
        )
        return CallFailed("model", why, remedy=remedy)
    if status == 403:
        return CallFailed("model", why, remedy="Check that this key may use this model.")
    if status == 200:
        return CallFailed("passing", why)
    if status < 400 or status == 405:
        return CallFailed("endpoint", why, remedy="Check base_url.")
    return _rejected(why, said, error.get("param"), params)


def retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if text := headers.get(name):
            try:
                seconds = float(text) * unit
            except ValueError:
                try:
                    seconds = parsedate_to_datetime(text).timestamp() - time.time()
                except ValueError:
                    continue
            if math.isfinite(seconds) and seconds > 0:
                return seconds
    return None


def _retry_delay(error: Mapping[str, Any]) -> float | None:
    """Google's APIs give the wait in the body, as in `"retryDelay": "34s"`."""
    found = re.search(r'"retryDelay": "(\d{1,9}(?:\.\d+)?)s"', json.dumps(error.get("details")))
    return (float(found[1]) or None) if found else None


def _rejected(why: str, said: str, param: object, params: Mapping[str, object]) -> CallFailed:
    sent = [key for key, value in params.items() if value is not None]
    named = [key for key in sent if re.search(rf"\b{re.escape(key.lower())}\b", said)]
    if isinstance(param, str) and param in named:
        named = [str(param)]
    elif SCHEMA.search(said) or ("output_config" in said and "output_config" not in params):
        return CallFailed("schema", why)
    if keys := named or [key for key in CAP_KEYS if key in said][:1]:
        return CallFailed("model", why, keys=keys)
    if UNSUPPORTED.search(said):
        return CallFailed("model", why, remedy="Change its `params` in study.yaml.")
    return CallFailed("request", why)


def _error_in(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    while isinstance(body, dict) and body.get("error"):
        body = body["error"]
    return body if isinstance(body, dict) else {"message": str(body) or "no message"}


def _categories(inner: Any) -> str:
    results = (
        inner.get("content_filter_result") or inner.get("content_filter_results") if isinstance(inner, dict) else {}
    )
    if not isinstance(results, dict):
        return ""
    names = [name for name, result in results.items() if isinstance(result, dict) and result.get("filtered")]
    return f"Filtered for {', '.join(names)}. " if names else ""
