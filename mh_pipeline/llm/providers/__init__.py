"""The providers. Each is imported when the first call to it is made: an SDK takes a second or two to load."""

import asyncio
from functools import partial
from importlib import import_module

from ...errors import MhError
from ...study.functions import PREFIX as FUNCTION
from ...study.model import Study
from ..keys import check_keys
from ..provider import CallFailed, HostedProvider, Provider
from ..request import Request
from ..threads import in_thread
from .clouds import require_library
from .judge_function import JudgeFunction

HOSTED = ("openai", "anthropic")


class Providers:
    """The open providers of one study, by endpoint."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._open: dict[str, Provider] = {}
        self._failed: dict[str, str] = {}
        self._loading = asyncio.Lock()

    async def get(self, name: str, *, judged: bool = False) -> Provider:
        if name not in self._open:
            async with self._loading:
                if name not in self._open and name not in self._failed:
                    try:
                        self._open[name] = await in_thread(partial(self._load, name, judged))
                    except MhError as error:
                        self._failed[name] = str(error)
            if name in self._failed:
                raise CallFailed("endpoint", self._failed[name])
        return self._open[name]

    async def ready_for(self, request: Request) -> Provider:
        return await self.get(request.ref.endpoint, judged=request.owner.startswith("models."))

    async def hosted(self, name: str) -> HostedProvider:
        if not isinstance(provider := await self.get(name), HostedProvider):
            raise CallFailed("endpoint", "Only `api: openai` and `api: anthropic` have listings and batches")
        return provider

    async def close(self) -> None:
        for provider in self._open.values():
            await provider.close()

    def _load(self, name: str, judged: bool) -> Provider:
        check_keys(self._study, [name])
        spec = self._study.spec
        endpoint = spec.endpoints[name]
        require_library(endpoint)
        if judged:
            # A new response is about to be judged. Loading a judge's SDK only then would stall every call in flight.
            apis = {spec.endpoints[j.endpoint].api for j in spec.judges.values() if j.endpoint and not j.retired}
            for api in apis.intersection(HOSTED):
                import_module(f".{api}", __name__)
        provider: Provider
        if endpoint.api == "embedded":
            provider = import_module("..embedded", __name__).open_provider(self._study.folder.root)
        elif name.startswith(FUNCTION):
            provider = JudgeFunction(self._study, name)
        elif endpoint.api == "python":
            provider = import_module(".python", __name__).open_provider(endpoint, self._study.folder.root)
        else:
            provider = import_module(f".{endpoint.api}", __name__).open_provider(endpoint)
        return provider
