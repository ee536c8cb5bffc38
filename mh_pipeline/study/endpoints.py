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
HTTP_KEYS = ("stream", "session", "session_url", "session_request", "tool_calls", "version", "version_url")
OWN_KEYS = {
    "openai": (*SDK_KEYS, "responses", "cache_breakpoints"),
    "anthropic": SDK_KEYS,
    "embedded": (),
    "http": ("url", "request", "reply", "headers", "key_env", "remembers", *HTTP_KEYS),
    "python": ("function", "remembers", "version_function"),
}
NEEDED_KEYS = {"http": ("url", "request", "reply"), "python": ("function",)}
# By `cloud`: the keys that it needs, and those that have no meaning with it.
CLOUD_KEYS = {
    None: ((), ("region", "project")),
    "azure": (("base_url",), ("region", "project", "batch")),
    "bedrock": (("region",), ("project", "batch")),
    "vertex": (("region", "project"), ("key_env", "batch")),
}


class Stream(Spec):
    """How to read a reply that comes as server-sent events."""

    event: str | None = None
    """Only events of this name hold the reply. The name may also stand in the event's JSON, under `type` or `event`."""
    text: Literal["pieces", "whole"] = "pieces"
    """Whether the events hold pieces to be joined, or each holds the whole text so far."""
    done: str | None = None
    """The last event's name or data, or a key that is `true` in it. Write `close` if the server only closes the
    connection."""


class Endpoint(Spec):
    api: Literal["openai", "anthropic", "embedded", "http", "python"]
    """How it is called. `openai` serves any compatible server."""
    base_url: str | None = None
    """The address, as that provider's SDK takes it. It is the provider's own by default."""
    key_env: str | None = None
    """The environment variable that holds the key. No key is sent without it."""
    concurrency: int = Field(default=8, ge=1)
    """The most calls at once, across all processes."""
    timeout_s: float = Field(default=120, gt=0, allow_inf_nan=False)
    """The seconds allowed for one try. By default, a call with a high token cap gets longer."""
    requests_per_minute: int | None = Field(default=None, ge=1)
    """A limit on calls, which spaces them evenly."""
    tokens_per_minute: int | None = Field(default=None, ge=1)
    """A limit on input and output tokens together."""
    batch: bool = False
    """Uses the provider's batch API, which costs half as much and may take a day."""
    headers: dict[str, str] = Field(default_factory=dict)
    """Extra headers. `${NAME}` is filled from the environment."""
    cloud: Literal["azure", "bedrock", "vertex"] | None = None
    """Signs in with that cloud's own credentials."""
    region: str | None = Field(default=None, pattern=r"^[a-z0-9-]+$")
    """The region, on Bedrock and Vertex."""
    project: str | None = Field(default=None, pattern=r"^[\w-][\w.:-]*$")
    """The project, on Vertex."""
    reasoning: Reasoning = "auto"
    """How hidden reasoning stands in a reply's text."""
    responses: bool = False
    """For `openai`, uses the Responses API in place of chat completions."""
    cache_breakpoints: bool = False
    """For `openai`, marks what a judge's calls share, for models whose prompt cache takes such marks."""
    url: str | None = None
    """For `http`, where each message is sent by POST. `${NAME}` is filled from the environment."""
    request: JsonValue = None
    """For `http`, the JSON body, with `"{{ prompt }}"` or `"{{ messages }}"` in it."""
    reply: str | None = None
    """For `http`, the path to the text in the answer, such as `data.messages[0].text`."""
    stream: Stream | None = None
    """For `http`, how to read a streamed reply."""
    session: str | None = None
    """For `http`, where the server gives a session: a path in its JSON, `header:NAME` or `cookie`."""
    session_url: str | None = None
    """For `http`, the address of a POST that opens the session, if the first message does not."""
    session_request: JsonValue = None
    """For `http`, the JSON body of that POST."""
    tool_calls: str | None = None
    """For `http`, the path to the tool calls in the answer."""
    version: str | None = None
    """For `http`, where the product gives its version: a path in its JSON, or `header:NAME`."""
    version_url: str | None = None
    """For `http`, an address that each run asks for the version, by GET."""
    function: str | None = None
    """For `python`, the product's function, as `FILE.py:NAME`."""
    version_function: str | None = None
    """For `python`, a function that each run asks for the product's version."""
    remembers: bool | None = None
    """Whether your product keeps conversations. By default it does if it takes an id or a session."""

    @property
    def placeholders(self) -> set[str]:
        templates = [self.request, self.session_request, self.url, self.session_url, self.headers]
        return set(PLACEHOLDER.findall(json.dumps(templates)))

    @property
    def reports_version(self) -> bool:
        """Whether it can be asked for its version without being sent a message."""
        return bool(self.version_url or self.version_function)

    @property
    def variables(self) -> list[str]:
        """The environment variables that hold this endpoint's secrets."""
        named = [
            name
            for text in (self.base_url or "", self.url, self.session_url, self.version_url, *self.headers.values())
            for name in VARIABLE.findall(text or "")
        ]
        return [self.key_env, *named] if self.key_env else named

    @field_validator("key_env")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise ValueError("give the name of an environment variable, such as OPENAI_API_KEY, never the key itself")
        return name

    @field_validator("base_url", "url", "session_url", "version_url")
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
        for key in ("function", "version_function"):
            if getattr(self, key) is not None and not re.fullmatch(r".+:\w+", getattr(self, key)):
                raise ValueError(f"write `{key}` as FILE.py:NAME, such as bot.py:reply")
        if self.api == "http":
            named = self.placeholders
            if (self.session_url or "session" in named) and not self.session:
                raise ValueError("say where the server issues the session, such as `session: data.session_id`")
            if self.session not in (None, "cookie") and "session" not in named:
                raise ValueError('the session is never sent back. Put "{{ session }}" in `request`, `url` or `headers`')
            if self.session and self.remembers is False:
                raise ValueError("a product with a `session` remembers. Remove `remembers: false`")
            if PLACEHOLDER.search(self.version_url or ""):
                raise ValueError("`version_url` is asked outside any conversation, so it can hold no placeholder")
            for name in sorted(named - {*CALL_VALUES, "session"}):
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
    """The price of input."""
    output: float = Field(ge=0, allow_inf_nan=False)
    """The price of output."""
    cache_read: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """The price of input that a prompt cache held."""
    cache_write: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """The price of input that is put into a prompt cache."""


class ModelRef(Spec):
    endpoint: str
    """The endpoint that serves it."""
    model: str
    """Its name at that endpoint."""
    params: dict[str, JsonValue] = Field(default_factory=dict)
    """Settings that are sent with each call, such as `temperature` or `max_tokens`. `null` drops one."""
    price: Price | None = None
    """What its calls cost."""
