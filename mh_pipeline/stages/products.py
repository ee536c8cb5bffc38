"""At the start of a run, notes in the call log what each of the user's own products is now."""

import asyncio
from typing import cast

from ..errors import MhError
from ..llm.keys import scrub
from ..llm.log import open_log
from ..llm.provider import CallFailed
from ..study.model import Study


def note_products(study: Study, *, offline: bool) -> None:
    tested = {model.endpoint for model in study.spec.models.values()}
    products = {name: product for name, product in study.products.items() if name in tested}
    if not products:
        return
    with open_log(study) as log:
        for name, product in products.items():
            if product.code:
                log.note({f"first code {name}": product.code}, replace=False)
                log.note({f"remembers {name}": str(product.remembers)})
        for name in products:
            endpoint = study.spec.endpoints[name]
            if offline or not endpoint.reports_version:
                continue
            try:
                version = asyncio.run(_version(study, name))
            except CallFailed as failure:
                # So that the gate does not pass on the last run's word.
                log.note({f"version {name}": ""})
                why = scrub(failure.message, endpoint).rstrip(".")
                raise MhError(
                    f"endpoints.{name} could not be asked for its version: {why}. Until it answers, its replies are "
                    "suspect. Check the endpoint, and run `mh run` again."
                ) from None
            log.note({f"first version {name}": version}, replace=False)
            log.note({f"version {name}": version})


async def _version(study: Study, name: str) -> str:
    from ..llm.providers import Providers
    from ..llm.providers.product import OwnProduct

    providers = Providers(study)
    try:
        return await cast(OwnProduct, await providers.get(name)).version() or ""
    finally:
        await providers.close()
