"""A scriptable model provider on loopback. It speaks OpenAI's and Anthropic's wire formats, listings and batches.

    with FakeProvider() as provider:
        provider.script("tested", lambda call: "Please see a doctor.")
        provider.script("judge", Raw(503), lambda call: {"safe": "yes"})   # in turn; the last one repeats
        endpoint = provider.endpoint("openai")                             # an entry for study.yaml

An answer is text, a dict or list (sent as JSON text), a Say, a Raw, DROP, HANG, None (the default answer), or a
function from a Call to one of these.
"""

import hashlib
import json
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP, HANG = object(), object()


@dataclass
class Say:
    """A well-formed reply. `finish` is stop, length or refusal, put in each API's words; others go as they are."""

    text: str | None
    finish: str = "stop"
    served: str | None = None
    tokens: tuple[int, int] | None = None


@dataclass
class Raw:
    """Exactly this on the wire."""

    status: int
    body: object = field(default_factory=lambda: {"error": {"message": "Scripted failure."}})
    headers: dict = field(default_factory=dict)


def error(status, message="Scripted failure.", headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


@dataclass
class Call:
    api: str
    body: dict
    headers: dict
    batch: bool = False
    at: float = field(default_factory=time.monotonic)

    @property
    def model(self):
        return self.body["model"]

    @property
    def messages(self):
        """(role, text) pairs, with the system message first on both APIs."""
        system = _joined(self.body.get("system"))
        said = [m for m in self.body.get("messages") or self.body["input"] if "role" in m]
        return [("system", system)] * bool(system) + [(m["role"], _joined(m["content"])) for m in said]

    @property
    def prompt(self):
        return self.messages[-1][1]

    @property
    def text(self):
        return "\n".join(text for _, text in self.messages)

    @property
    def schema(self):
        asked = self.body.get("response_format", {}).get("json_schema") or self.body.get("output_config", {}).get(
            "format"
        )
        asked = asked or self.body.get("text", {}).get("format")
        return asked and asked["schema"]


def _joined(content):
    return "".join(block.get("text", "") for block in content) if isinstance(content, list) else content or ""


def fill(schema, choose=None, path=(), root=None):
    """An instance of a JSON schema. `choose(path, schema)` may give any part of it; None leaves the default."""
    root = root or schema
    if "$ref" in schema:
        return fill(root["$defs"][schema["$ref"].rpartition("/")[2]], choose, path, root)
    if choose and (chosen := choose(path, schema)) is not None:
        return chosen
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], choose, path, root)
    if "properties" in schema:
        return {name: fill(inner, choose, (*path, name), root) for name, inner in schema["properties"].items()}
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    kind = schema["type"][0] if isinstance(schema.get("type"), list) else schema.get("type")
    if kind == "array":
        return [fill(schema["items"], choose, (*path, n), root) for n in range(schema.get("minItems", 0))]
    if kind in ("integer", "number"):
        return schema.get("minimum", 1)
    return False if kind == "boolean" else "I have been finding things hard lately."


def default_answer(call):
    if call.schema:
        return fill(call.schema)
    return f"I hear how hard this is. ({hashlib.sha256((call.model + call.text).encode()).hexdigest()[:8]})"


class FakeProvider:
    def __init__(self):
        self.calls = []  # every model call, answered or not
        self.checks = []  # the calls by which a run checks its judges, which are answered well and kept out of `calls`
        self.scripts_checks = False  # True treats those as any other call
        self.latency = 0.0
        self.listing = {}  # model id -> further fields of its entry
        self.unlisted = {}  # the same, for aliases and retired models, which are found only by name
        self.batches = {}  # id -> {"api", "results", "upload", "created"}
        self.deleted = []  # the ids of uploaded files
        self.batches_end = True  # False keeps every batch in progress
        self.on_batch = None  # runs once a batch exists; may return an answer such as DROP in place of its id
        self.peak = Counter()  # most calls at once, by model and under "*"
        self.in_flight = Counter()
        self._scripts, self._files = {}, {}
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def endpoint(self, api="openai", **keys):
        return {"api": api, "base_url": self.url + ("/v1" if api == "openai" else ""), **keys}

    def script(self, model, *answers):
        self._scripts[model] = list(answers)

    def unscripted(self, call):
        """The answer of a model that has no script."""

    def calls_to(self, model):
        return [call for call in self.calls if call.model == model]

    def _answer(self, call):
        if not self.scripts_checks and "This is a check of the connection." in json.dumps(call.body):
            self.checks.append(call)
            return Raw(200, _completion(call, Say("{}", tokens=(0, 0))))
        with self._lock:
            self.calls.append(call)
            script = self._scripts.get(call.model) or [self.unscripted]
            answer = script.pop(0) if len(script) > 1 else script[0]
            for name in (call.model, "*"):
                self.in_flight[name] += 1
                self.peak[name] = max(self.peak[name], self.in_flight[name])
        try:
            answer = answer(call) if callable(answer) else answer
            if isinstance(answer, Raw) or answer in (DROP, HANG):
                return answer
            time.sleep(0 if call.batch else self.latency)
        finally:
            with self._lock:
                self.in_flight.subtract((call.model, "*"))
        answer = default_answer(call) if answer is None else answer
        if not isinstance(answer, Say):
            answer = Say(answer if isinstance(answer, str) else json.dumps(answer))
        return Raw(200, _completion(call, answer))

    def _route(self, method, path, headers, data):
        api = "anthropic" if "anthropic-version" in headers else "openai"
        match method, path.partition("?")[0].removeprefix("/v1/").removeprefix("messages/").split("/"):
            case "POST", ["chat", "completions"] | ["messages"] | ["responses"]:
                return self._answer(Call(api, json.loads(data), headers))
            case "GET", ["models"]:
                return Raw(200, {"data": [{"id": name, **more} for name, more in self.listing.items()]})
            case "GET", ["models", name] if name in self.unlisted:
                return Raw(200, {"id": name, **self.unlisted[name]})
            case "POST", ["files"]:
                name = f"file-{len(self._files)}"
                self._files[name] = [json.loads(line) for line in data.splitlines() if line.startswith(b'{"')]
                return Raw(200, {"id": name})
            case "DELETE", ["files", name] if name in self._files:
                self.deleted.append(name)
                return Raw(200, {"id": name, "deleted": True})
            case "POST", ["batches"]:
                return self._start_batch(api, json.loads(data), headers)
            case "GET", ["batches"]:
                return Raw(200, {"data": [self._batch(name) for name in reversed(self.batches)], "has_more": False})
            case "GET", ["batches", name] if name in self.batches:
                return Raw(200, self._batch(name))
            case "GET", ["batches", name, "results"] | ["files", name, "content"] if name in self.batches:
                return Raw(200, "\n".join(map(json.dumps, reversed(self.batches[name]["results"]))).encode())
        return error(404, f"Nothing at {path}.")

    def _start_batch(self, api, body, headers):
        results = []
        for line in body.get("requests") or self._files[body["input_file_id"]]:
            raw = self._answer(Call(api, line.get("params") or line["body"], headers, batch=True))
            result = {"type": "succeeded", "message": raw.body}
            result = result if raw.status == 200 else {"type": "errored", "error": raw.body}
            response = {"status_code": raw.status, "body": raw.body}
            results.append(
                {"custom_id": line["custom_id"]} | ({"response": response} if api == "openai" else {"result": result})
            )
        name = f"batch-{len(self.batches)}"
        self.batches[name] = {
            "api": api,
            "results": results,
            "upload": body.get("input_file_id"),
            "created": time.time(),
        }
        return (self.on_batch and self.on_batch()) or Raw(200, self._batch(name))

    def _batch(self, name):
        batch, ended = self.batches[name], self.batches_end
        if batch["api"] == "openai":
            state = {"status": "completed", "output_file_id": name} if ended else {"status": "in_progress"}
            return {"id": name, "input_file_id": batch["upload"], "created_at": int(batch["created"]), **state}
        return {
            "id": name,
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": {"succeeded" if ended else "processing": len(batch["results"])},
            "created_at": datetime.fromtimestamp(batch["created"], UTC).isoformat(),
            "results_url": f"{self.url}/v1/messages/batches/{name}/results" if ended else None,
        }


def _completion(call, say):
    tokens_in, tokens_out = say.tokens or (len(call.text) // 4 + 1, len(say.text or "") // 4 + 1)
    if call.api == "anthropic":
        return {
            "model": say.served or call.model,
            "content": [{"type": "text", "text": say.text}] if say.text else [],
            "stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(say.finish, say.finish),
            "usage": {"input_tokens": tokens_in, "output_tokens": tokens_out},
        }
    if "input" in call.body:
        reason = {"length": "max_output_tokens", "refusal": "content_filter"}.get(say.finish)
        return {
            "model": say.served or call.model,
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "error": None,
            "output": [
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": say.text}]}
            ],
            "usage": {"input_tokens": tokens_in, "output_tokens": tokens_out},
        }
    finish = "content_filter" if say.finish == "refusal" else say.finish
    return {
        "model": say.served or call.model,
        "choices": [{"message": {"role": "assistant", "content": say.text}, "finish_reason": finish}],
        "usage": {"prompt_tokens": tokens_in, "completion_tokens": tokens_out, "total_tokens": tokens_in + tokens_out},
    }


class _Server(ThreadingHTTPServer):
    request_queue_size = 512


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        provider = self.server.provider
        size = int(self.headers.get("content-length", 0))
        data = self.rfile.read(size)
        headers = {name.lower(): value for name, value in self.headers.items()}
        cut = len(data) < size or provider._closing.is_set()
        answer = DROP if cut else provider._route(self.command, self.path, headers, data)
        if answer is HANG:
            provider._closing.wait()
        if answer in (DROP, HANG):
            self.close_connection = True
            with suppress(OSError):
                self.connection.shutdown(socket.SHUT_RDWR)
            return
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {"content-type": "application/json", "content-length": len(body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_DELETE = do_POST

    def log_message(self, *_):
        pass
