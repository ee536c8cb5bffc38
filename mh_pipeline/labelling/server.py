"""`mh labels serve`: the labelling page, on this machine only."""

import json
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from .. import serving
from ..errors import InputError, MhError
from . import api
from .worklist import Worklist

PAGE = Path(__file__).parent / "page"
USUAL_PORT = 8765
MOST_BYTES = 5_000_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    **serving.PRIVATE,
}


def make_app(worklist: Worklist) -> Starlette:
    def endpoint(act: Callable[..., Any], shape: type[BaseModel] | None) -> Callable[[Request], Awaitable[Response]]:
        async def handle(request: Request) -> Response:
            try:
                given = await request.json() if request.method == "POST" else dict(request.query_params)
                asked = [shape.model_validate(given)] if shape else []
            except ValidationError as error:
                first = error.errors()[0]
                return _refusal(400, f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}.")
            except ValueError:
                return _refusal(400, "The request is not JSON.")
            # Nothing is awaited from here on, so raters' requests take turns at the worklist.
            try:
                try:
                    worklist.refresh()
                except InputError as damage:  # not the rater's fault, so the page keeps the answer and tries again
                    raise MhError(str(damage)) from None
                return _Json(act(worklist, *asked))
            except InputError as error:
                return _refusal(400, str(error))
            except (MhError, OSError) as error:
                return _refusal(503, str(error))

        return handle

    routes = [
        Route("/api/raters", endpoint(api.raters, None)),
        Route("/api/work", endpoint(api.work, api.WorkRequest)),
        Route("/api/task", endpoint(api.task, api.TaskRequest)),
        Route("/api/answer", endpoint(api.answer, api.AnswerRequest), methods=["POST"]),
        Mount("/", StaticFiles(directory=PAGE, html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=_guard)])


def listen(port: int | None) -> socket.socket:
    return serving.listen(port, USUAL_PORT)


def serve(worklist: Worklist, listening: socket.socket) -> None:
    serving.serve(make_app(worklist), listening)


async def _guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = _foreign(request) or await call_next(request)
    response.headers.update(HEADERS)
    return response


def _foreign(request: Request) -> Response | None:
    headers = request.headers
    if reason := serving.foreign(request, followed_link=request.method == "GET" and request.url.path == "/"):
        return _refusal(403, reason)
    if request.method == "POST":
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return _refusal(415, "Send JSON.")
        if not (length := headers.get("content-length", "")).isdigit() or int(length) > MOST_BYTES:
            return _refusal(413, f"A request must state its length, and hold at most {MOST_BYTES:,} bytes.")
    return None


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()  # as ASCII, since model text can hold half a surrogate pair


def _refusal(status: int, message: str) -> Response:
    return _Json({"error": message[:1].upper() + message[1:]}, status)
