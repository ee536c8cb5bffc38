"""What the labelling page and `mh view` share: a socket on loopback, and the guard against other sites."""

import re
import socket

import uvicorn
from starlette.requests import Request
from starlette.types import ASGIApp

from .errors import MhError

PRIVATE = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def listen(port: int | None, usual: int, host: str = "127.0.0.1") -> socket.socket:
    """With no port given, the usual one, or any if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, usual if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return listen(0, usual, host)
        raise MhError(f"Port {port} of {host} cannot be used ({error.strerror}). Choose another with --port.") from None


def serve(app: ASGIApp, listening: socket.socket) -> None:
    # No access log: its lines would hold raters' names and the words that people search for.
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=1)
    uvicorn.Server(config).run(sockets=[listening])


def foreign(request: Request, *, followed_link: bool) -> str | None:
    """Why a request is refused. Any site that is open can send requests to loopback, or point its own name at it."""
    host, headers = request.headers.get("host", ""), request.headers
    # Any port is fine, since an SSH tunnel may change it.
    if not re.fullmatch(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", host):
        return "Open this page as 127.0.0.1 or localhost."
    other_site = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not followed_link
    if other_site or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "Requests from other sites are refused."
    return None
