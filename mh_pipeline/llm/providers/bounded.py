"""An HTTP client that stops reading a reply at a set size, so that a body with no end cannot fill the memory."""

from collections.abc import AsyncIterator
from typing import Any

import httpx2

MEGABYTE = 1 << 20
LARGEST_REPLY, LARGEST_TRANSFER = 16 * MEGABYTE, 1024 * MEGABYTE


class TooLarge(httpx2.HTTPError):
    pass


class BoundedClient(httpx2.AsyncClient):
    """It carries one call at a time, which `limit` and `has_sent` are about."""

    limit = LARGEST_REPLY
    has_sent = False

    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        self.has_sent = True
        inner = await super().send(request, stream=True, **options)
        # The bytes are counted once they are unpacked, so the headers that describe the packed body go.
        headers = [
            pair for pair in inner.headers.raw if pair[0].lower() not in (b"content-encoding", b"content-length")
        ]
        response = httpx2.Response(inner.status_code, headers=headers, stream=_Body(inner, self.limit), request=request)
        if not stream:
            try:
                await response.aread()
            finally:
                await response.aclose()
        return response


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response, limit: int) -> None:
        self._response, self._limit = response, limit

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._response.aiter_bytes():
            if (size := size + len(chunk)) > self._limit:
                raise TooLarge(f"The reply is over {self._limit // MEGABYTE:,} MB, which is the most that mh reads")
            yield chunk

    async def aclose(self) -> None:
        await self._response.aclose()
