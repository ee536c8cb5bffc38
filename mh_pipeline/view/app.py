"""The routes of `mh view`. Every page is plain HTML with no script, and no request changes anything."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol
from urllib.parse import urlencode

import duckdb
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from .. import serving
from ..errors import InputError, MhError
from ..report.templating import UNPRINTABLE, environment
from ..study.model import Study
from ..tables.declare import KEY
from . import differences, figures, findings, listing, reading
from .address import OUTCOMES, REPLIES, Address, link
from .catalog import Catalog
from .markdown import markdown

USUAL_PORT = 8770
# The rest of the policy stands in the frame that the report shares.
HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'", **serving.PRIVATE}

Page = Callable[[Catalog, Address], Mapping[str, object]]
PAGES: dict[str, tuple[str, Page]] = {
    "/": ("overview.html", figures.overview_page),
    "/criterion": ("criterion.html", figures.criterion_page),
    "/decision": ("decision.html", findings.decision_page),
    "/monitoring": ("monitoring.html", findings.monitoring_page),
    "/responses": ("responses.html", listing.responses_page),
    "/response": ("response.html", reading.response_page),
    "/compare": ("compare.html", differences.compare_page),
    "/pair": ("pair.html", reading.pair_page),
    "/disagreements": ("disagreements.html", differences.disagreements_page),
}

# The indent before a tag is what parts two words that stand on lines of their own.
TEMPLATES = environment(Path(__file__).parent / "templates").overlay(lstrip_blocks=False)
TEMPLATES.globals.update(
    link=link, markdown=markdown, KEY=KEY, METRICS=figures.METRICS, OUTCOMES=OUTCOMES, REPLIES=REPLIES
)


class Watched(Protocol):
    study: Study

    def warning(self) -> str | None: ...


def make_app(watched: Watched, connect: Callable[[], AbstractContextManager[duckdb.DuckDBPyConnection]]) -> Starlette:
    def render(request: Request, template: str, status: int = 200, **data: object) -> Response:
        page = TEMPLATES.get_template(template).render(data, study=watched.study.name, path=request.url.path)
        # A logged reply can hold half of a surrogate pair.
        return HTMLResponse(UNPRINTABLE.sub("\ufffd", page).encode(errors="replace"), status)

    def refusal(request: Request, status: int, message: str) -> Response:
        return render(request, "refusal.html", status, message=message, warning=None, address=Address())

    def endpoint(template: str, page: Page) -> Callable[[Request], Awaitable[Response]]:
        # Nothing is awaited, so requests take turns. While any connection is open, DuckDB would hand the next one
        # the same file, though a run had replaced it.
        async def handle(request: Request) -> Response:
            given = [(name, value) for name, value in request.query_params.multi_items() if value]
            if len(given) < len(request.query_params.multi_items()):  # a form sends its empty fields too
                return RedirectResponse(f"{request.url.path}?{urlencode(given)}", 303)
            try:
                address, warning = Address.read(given), watched.warning()
                with connect() as connection:
                    catalog = Catalog(watched.study, connection)
                    catalog.check_tables()
                    catalog.check(address)
                    shown = page(catalog, address)
                    return render(request, template, 200, catalog=catalog, address=address, warning=warning, **shown)
            except MhError as error:
                return refusal(request, 400 if isinstance(error, InputError) else 503, str(error))
            except duckdb.OperationalError as error:  # out of memory or of disk
                return refusal(request, 503, f"The tables could not be read ({error}). Choose one suite or model.")

        return handle

    async def not_found(request: Request, _: Exception) -> Response:
        return refusal(request, 404, "There is no such page.")

    return Starlette(
        routes=[Route(path, endpoint(*page)) for path, page in PAGES.items()],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=_guard)],
        exception_handlers={404: not_found},
    )


async def _guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    # A shared address may be followed from any site, which cannot read the tab that it opens.
    reason = serving.foreign(request, followed_link=request.headers.get("sec-fetch-dest") == "document")
    response = PlainTextResponse(reason, 403) if reason else await call_next(request)
    response.headers.update(HEADERS)
    return response
