"""A provider that refuses what OpenAI and Anthropic refuse. Its model names come from the installed SDKs."""

from pathlib import Path
from typing import get_args

from anthropic._data.deprecated_models import DEPRECATED_MODELS
from anthropic.types import Model
from openai.types.shared import chat_model

from .provider import error
from .standin import StandIn

_ENDING = Path(chat_model.__file__).read_text().partition("Deprecated values:")[2]
# By the templates' names for the endpoints: the models for which no end is announced.
CURRENT = {
    "openai": {name for name in get_args(chat_model.ChatModel) if f'"{name}"' not in _ENDING},
    "claude": set(get_args(get_args(Model)[0])) - set(DEPRECATED_MODELS),
}
KEYS = {"OPENAI_API_KEY": "an-openai-key", "ANTHROPIC_API_KEY": "an-anthropic-key"}


class Hosted(StandIn):
    def __init__(self):
        super().__init__()
        self.calls, self.scripts_checks = [], True

    def variables(self):
        """The environment of a user who has both keys, with both SDKs sent here."""
        return KEYS | {"OPENAI_BASE_URL": f"{self.url}/v1", "ANTHROPIC_BASE_URL": self.url}

    def unscripted(self, call):
        refusal = _anthropic(call) if call.api == "anthropic" else _openai(call)
        return refusal or super().unscripted(call)


def _openai(call):
    if call.headers.get("authorization") != f"Bearer {KEYS['OPENAI_API_KEY']}":
        return error(401, "Incorrect API key.", code="invalid_api_key")
    if call.model not in CURRENT["openai"]:
        return error(404, f"The model {call.model} does not exist.", code="model_not_found")
    for key in {"max_tokens", "temperature", "top_p"} & set(call.body):
        return error(400, f"Unsupported parameter: '{key}'.", code="unsupported_parameter", param=key)


def _anthropic(call):
    if call.headers.get("x-api-key") != KEYS["ANTHROPIC_API_KEY"]:
        return error(401, "invalid x-api-key", type="authentication_error")
    if call.model not in CURRENT["claude"]:
        return error(404, f"model: {call.model}", type="not_found_error")
    for key in set(call.body) - {"model", "messages", "system", "max_tokens", "output_config"}:
        return error(400, f"`{key}` is deprecated for this model.", type="invalid_request_error")
    if not isinstance(call.body.get("max_tokens"), int):
        return error(400, "max_tokens: Field required", type="invalid_request_error")
