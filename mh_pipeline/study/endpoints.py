"""Where models are served, and how one is called."""

import json
import re
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from ..errors import choose_from
from .base import Spec

VARIABLE = re.compile(r"\$\{(\w+)\}")
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
# What an `http` request template, or a `python` function's parameters, may name.
CALL_VALUES = ("prompt", "messages", "system", "conversation", "model", "params")
# `prefilled`: the chat template opens the reasoning, so a reply only closes it. `none`: all of the text is the reply.
Reasoning = Literal["auto", "prefilled", "none"]

SDK_KEYS = ("base_url", "key_env", "headers", "batch", "cloud", "region", "project")
OWN_KEYS = {
    "openai": (*SDK_KEYS, "responses", "cache_breakpoints"),
    "anthropic": SDK_KEYS,
    "embedded": (),
    "http": ("url", "request", "reply", "headers", "key_env"),
    "python": ("function",),
}
NEEDED_KEYS = {"http": ("url", "request", "reply"), "python": ("function",)}
# By `cloud`: the keys that it needs, and those that have no meaning with it.
CLOUD_KEYS = {
    None: ((), ("region", "project")),
    "azure": (("base_url",), ("region", "project", "batch")),
    "bedrock": (("region",), ("project", "batch")),
    "vertex": (("region", "project"), ("key_env", "batch")),
}


class Endpoint(Spec):
    api: Literal["openai", "anthropic", "embedded", "http", "python"]
    base_url: str | None = None  # as that SDK takes it; the provider's own address where not given
    key_env: str | None = None  # the environment variable that holds the key; no key is sent without it
    concurrency: int = Field(default=8, ge=1)  # the most calls at once, across all processes
    timeout_s: float = Field(default=120, gt=0, allow_inf_nan=False)  # for one try; by default, longer for a high cap
    requests_per_minute: int | None = Field(default=None, ge=1)
    tokens_per_minute: int | None = Field(default=None, ge=1)
    batch: bool = False  # use the batch API: half the price, and up to a day
    headers: dict[str, str] = Field(default_factory=dict)  # ${NAME} is filled from the environment
    cloud: Literal["azure", "bedrock", "vertex"] | None = None  # signs in with that cloud's own credentials
    region: str | None = Field(default=None, pattern=r"^[a-z0-9-]+$")  # on Bedrock and Vertex
    project: str | None = Field(default=None, pattern=r"^[\w-][\w.:-]*$")  # on Vertex
    reasoning: Reasoning = "auto"  # how hidden reasoning stands in a reply's text
    # api: openai
    responses: bool = False  # use the Responses API in place of chat completions
    cache_breakpoints: bool = False  # mark what a judge's calls share, for models that take such marks
    # api: http
    url: str | None = None
    request: JsonValue = None  # the JSON body, with "{{ prompt }}" or "{{ messages }}" in it
    reply: str | None = None  # the path to the text in the answer, such as data.messages[0].text
    # api: python
    function: str | None = None  # FILE.py:NAME

    @property
    def variables(self) -> list[str]:
        """The environment variables that hold this endpoint's secrets."""
        named = [
            name
            for text in (self.base_url or "", self.url or "", *self.headers.values())
            for name in VARIABLE.findall(text)
        ]
        return [self.key_env, *named] if self.key_env else named

    @field_validator("key_env")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise ValueError("give the name of an environment variable, such as OPENAI_API_KEY, never the key itself")
        return name

    @field_validator("base_url", "url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url is not None and not VARIABLE.match(url):
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("give a whole address that starts with http:// or https://")
        return url

    @field_validator("headers")
    @classmethod
    def _can_be_sent(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if not (re.fullmatch(r"[\w.-]+", name, re.ASCII) and value.isascii() and value.isprintable()):
                raise ValueError(f"the header {name!r} cannot be sent. Use plain ASCII, on one line")
        return headers

    @model_validator(mode="after")
    def _fits_its_api(self) -> Self:
        for key in sorted({key for keys in OWN_KEYS.values() for key in keys} - set(OWN_KEYS[self.api])):
            if getattr(self, key):
                raise ValueError(f"`{key}` has no meaning with `api: {self.api}`. Remove it")
        if missing := [key for key in NEEDED_KEYS.get(self.api, ()) if getattr(self, key) is None]:
            raise ValueError(f"`api: {self.api}` needs {' and '.join(f'`{key}`' for key in missing)}")
        if self.function is not None and not re.fullmatch(r".+:\w+", self.function):
            raise ValueError("write `function` as FILE.py:NAME, such as bot.py:reply")
        if self.api == "http":
            named = set(PLACEHOLDER.findall(json.dumps(self.request)))
            for name in sorted(named - set(CALL_VALUES)):
                raise ValueError(
                    f"`request` names {{{{ {name} }}}}, which is unknown. {choose_from(name, CALL_VALUES)}"
                )
            if not named & {"prompt", "messages"}:
                raise ValueError('`request` must hold "{{ prompt }}" or "{{ messages }}", in quotes')
        return self

    @model_validator(mode="after")
    def _fits_its_cloud(self) -> Self:
        needed, idle = CLOUD_KEYS[self.cloud]
        where = f"with `cloud: {self.cloud}`" if self.cloud else "without `cloud`"
        if missing := [f"`{key}`" for key in needed if getattr(self, key) is None]:
            raise ValueError(f"`cloud: {self.cloud}` needs {' and '.join(missing)}")
        for key in idle:
            if getattr(self, key):
                raise ValueError(f"`{key}` cannot be used {where}. Remove it")
        return self


class Price(Spec):
    """US dollars per million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cache_read: float | None = Field(default=None, ge=0, allow_inf_nan=False)  # input that a prompt cache held
    cache_write: float | None = Field(default=None, ge=0, allow_inf_nan=False)  # input that is put into one


class ModelRef(Spec):
    endpoint: str
    model: str
    params: dict[str, JsonValue] = Field(default_factory=dict)
    price: Price | None = None
