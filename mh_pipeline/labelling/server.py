"""`mh labels serve`: the labelling page, for this machine or for invited raters."""

import json
import logging
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from .. import serving
from ..errors import InputError, MhError
from ..paths import Folder
from ..rating.matching import person
from ..storage.label_invitations import Invitation, admitted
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
NO_ENTRY = (
    "This link is incomplete, has expired or has been withdrawn. Ask the person who runs the study for a new one."
)
Handler = Callable[[Request], Awaitable[Response]]


def make_app(work: Callable[[], Worklist], invited: Folder | None = None) -> Starlette:
    """`work` gives the work as it stands. With `invited`, only that study's invitations are admitted."""

    async def respond(request: Request, act: Callable[..., Any], shape: type[api.WorkRequest] | None) -> Response:
        # The secret travels in a header, which no other site can make a browser send, and which no proxy logs.
        guest = invited and admitted(invited, request.headers.get("authorization", "").removeprefix("Bearer "))
        if invited and not guest:
            return _refusal(401, NO_ENTRY)
        if shape is None:
            return _Json({"raters": [guest.name], "invited": guest.rights} if guest else act(work()))
        try:
            asked = shape.model_validate(await request.json() if request.method == "POST" else {**request.query_params})
        except ValidationError as error:
            first = error.errors()[0]
            return _refusal(400, f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}.")
        except ValueError:
            return _refusal(400, "The request is not JSON.")
        if guest and (problem := _forbidden(guest, asked)):
            return _refusal(403, problem)
        # Nothing is awaited from here on, so raters' requests take turns at the worklist.
        worklist = work()
        try:
            return _Json(act(worklist, asked.model_copy(update={"rater": guest.name}) if guest else asked))
        except InputError as error:
            return _refusal(400, str(error))

    def endpoint(act: Callable[..., Any], shape: type[api.WorkRequest] | None) -> Handler:
        async def handle(request: Request) -> Response:
            try:
                return await respond(request, act, shape)
            except (MhError, OSError) as error:  # not the rater's fault, so the page keeps the answer and tries again
                if not invited:
                    return _refusal(503, str(error))
                logging.getLogger("uvicorn.error").error("%s", error)
                return _refusal(503, "The study's files cannot be used just now. Tell the person who runs the study.")

        return handle

    async def guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = (None if invited else _foreign(request)) or _unreadable(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    routes = [
        Route("/api/raters", endpoint(api.raters, None)),
        Route("/api/work", endpoint(api.work, api.WorkRequest)),
        Route("/api/task", endpoint(api.task, api.TaskRequest)),
        Route("/api/answer", endpoint(api.answer, api.AnswerRequest), methods=["POST"]),
        Route("/api/skip", endpoint(api.skip, api.SkipRequest), methods=["POST"]),
        Mount("/", StaticFiles(directory=PAGE, html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])


def listen(port: int | None, host: str = "127.0.0.1") -> socket.socket:
    return serving.listen(port, USUAL_PORT, host)


def _forbidden(guest: Invitation, asked: api.WorkRequest) -> str | None:
    if person(asked.rater) != person(guest.name):
        return "This link is another rater's."
    return None if asked.round in guest.rights else "Your invitation does not include adjudicating."


def _foreign(request: Request) -> Response | None:
    reason = serving.foreign(request, followed_link=request.method == "GET" and request.url.path == "/")
    return _refusal(403, reason) if reason else None


def _unreadable(request: Request) -> Response | None:
    headers = request.headers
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
