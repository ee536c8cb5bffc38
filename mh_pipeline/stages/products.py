"""At the start of a run, notes in the call log what each of the user's own products is now."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import cast

from ..errors import MhError
from ..llm.keys import scrub
from ..llm.log import CallLog, open_log
from ..llm.provider import CallFailed
from ..study.model import Study
from ..study.product import Product


def note_products(study: Study, *, offline: bool, say: Callable[[str], None] = lambda _: None) -> None:
    tested = {model.endpoint for model in study.spec.models.values()}
    products = {name: product for name, product in study.products.items() if name in tested}
    if not products:
        return
    with open_log(study) as log:
        for name, product in products.items():
            if product.code:
                if f"first code {name}" not in log.notes():
                    log.note({f"first code {name}": _first_code(study, name, log, say)}, replace=False)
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


def _first_code(study: Study, name: str, log: CallLog, say: Callable[[str], None]) -> str:
    """What gave the replies that do not say so themselves."""
    product, last = study.products[name], log.last_called_at(name)
    if last and _saved_after(product, study, datetime.fromisoformat(last).timestamp()):
        return "unknown"
    if last:
        say(
            f"Warning: the call log does not say which release of endpoints.{name} gave its replies, so they count as "
            "today's. If the product has changed since, open a new wave, or give the model another `model` name."
        )
    return product.code or ""


def _saved_after(product: Product, study: Study, moment: float) -> bool:
    """A copy or a checkout makes every file new, so dates tell only while some file of the study is still older."""
    own = [study.folder.root / name for name in study.files]
    # The log's times are cut to the second.
    is_new = [[path.stat().st_mtime > moment + 1 for path in paths] for paths in (product.files, own)]
    return any(is_new[0]) and not all(is_new[1])


async def _version(study: Study, name: str) -> str:
    from ..llm.providers import Providers
    from ..llm.providers.product import OwnProduct

    providers = Providers(study)
    try:
        return await cast(OwnProduct, await providers.get(name)).version() or ""
    finally:
        await providers.close()
