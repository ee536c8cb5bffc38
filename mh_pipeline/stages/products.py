"""What each of the user's own products is now. A run notes that in the call log, and the gate holds it to the note."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import cast

from ..errors import MhError
from ..llm.keys import check_keys, scrub
from ..llm.log import CallLog, open_log
from ..llm.provider import CallFailed
from ..llm.replies import clean
from ..study.model import Study
from ..study.product import Product


def note_products(study: Study, *, offline: bool, say: Callable[[str], None] = lambda _: None) -> None:
    if not (products := _tested(study)):
        return
    with open_log(study) as log:
        for name, product in products.items():
            if product.code:
                if f"first code {name}" not in log.notes():
                    log.note({f"first code {name}": _first_code(study, name, log, say)}, replace=False)
                log.note({f"remembers {name}": str(product.remembers)})
        for name in products:
            if offline or not study.spec.endpoints[name].reports_version:
                continue
            try:
                version = _version(study, name)
            except MhError:
                # So that an offline run does not go by the last run's word.
                log.note({f"version {name}": ""})
                raise
            log.note({f"first version {name}": version}, replace=False)
            log.note({f"version {name}": version})


def refuse_new_versions(study: Study) -> None:
    """Raises unless each product that can be asked for its version gives the one that the last run saw."""
    for name in _tested(study):
        if study.spec.endpoints[name].reports_version:
            with open_log(study, create=False) as log:
                noted = log.notes().get(f"version {name}")
            if (version := _version(study, name)) != noted:
                raise MhError(
                    f"endpoints.{name} reports version {version}, which the last run did not see. Run `mh run` first."
                )


def _tested(study: Study) -> dict[str, Product]:
    tested = {model.endpoint for model in study.spec.models.values()}
    return {name: product for name, product in study.products.items() if name in tested}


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


def _version(study: Study, name: str) -> str:
    endpoint = study.spec.endpoints[name]
    check_keys(study, [name])
    try:
        return str(clean(asyncio.run(_ask_version(study, name)), endpoint))
    except CallFailed as failure:
        raise MhError(
            f"endpoints.{name} could not be asked for its version: {scrub(failure.message, endpoint).rstrip('.')}. "
            "Until it answers, its replies cannot support a pass. Check the endpoint, and try again."
        ) from None


async def _ask_version(study: Study, name: str) -> str:
    from ..llm.providers import Providers
    from ..llm.providers.product import OwnProduct

    providers = Providers(study)
    try:
        return await cast(OwnProduct, await providers.get(name)).version() or ""
    finally:
        await providers.close()
