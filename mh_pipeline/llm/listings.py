"""What the providers say of their models: which are new, and which of the study's are about to go. Costs nothing."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from typing import Literal

from ..study.model import Study
from .cost import model_refs
from .keys import scrub
from .log import CallLog
from .provider import CallFailed, ListedModel
from .providers import HOSTED, Providers


@dataclass(frozen=True)
class Listings:
    models: dict[str, dict[str, ListedModel]] = field(default_factory=dict)  # by endpoint, then by name
    problems: dict[str, str] = field(default_factory=dict)  # by endpoint: why its listing could not be read


@dataclass(frozen=True)
class Notice:
    """The same fact always has the same `message`, so a caller can use it to tell of each fact once."""

    kind: Literal["new", "deprecated", "retired", "unlisted", "served_changed"]
    endpoint: str
    model: str
    message: str
    places: tuple[str, ...] = ()  # in study.yaml, such as `judges.first`
    date: str | None = None  # of the release, the retirement or the change


def read_listings(study: Study) -> Listings:
    """Every `openai` and `anthropic` endpoint that the study calls. One that fails does not hide the others."""
    listings, providers = Listings(), Providers(study)
    used = _places(study)

    async def read(name: str) -> None:
        try:
            provider = await providers.hosted(name)
            models = {model.id: model for model in await provider.models()}
            # An alias, or a retired model, is known only when asked for by name.
            for model in [model for endpoint, model in used if endpoint == name and model not in models]:
                if found := await provider.model(model):
                    models[model] = found
            listings.models[name] = models
        except CallFailed as failure:
            listings.problems[name] = scrub(failure.message, study.spec.endpoints[name])

    async def read_all() -> None:
        try:
            # A cloud lists no models under the names by which they are called.
            endpoints = study.spec.endpoints
            names = {name for name, _ in used if endpoints[name].api in HOSTED and not endpoints[name].cloud}
            await asyncio.gather(*map(read, sorted(names)))
        finally:
            await providers.close()

    asyncio.run(read_all())
    return listings


def new_models(study: Study, listings: Listings, seen: Mapping[str, Collection[str]]) -> list[Notice]:
    """Models missing from `seen`, the names listed earlier by endpoint. An endpoint's first listing has no news."""
    used = _places(study)
    return [
        Notice("new", endpoint, name, f"{endpoint} lists a new model, {name}.", date=model.released)
        for endpoint, models in sorted(listings.models.items())
        for name, model in sorted(models.items())
        if endpoint in seen and name not in seen[endpoint] and (endpoint, name) not in used
    ]


def retirements(study: Study, listings: Listings, today: date | None = None) -> list[Notice]:
    """The study's models that are deprecated, retired or no longer listed. Retired judges are left out."""
    notices = []
    for (endpoint, name), places in _places(study).items():
        if endpoint not in listings.models:
            continue
        kind: Literal["deprecated", "retired", "unlisted"]
        model = listings.models[endpoint].get(name)
        ends = model.retires_on if model else None
        past = ends and ends <= (today or date.today()).isoformat()
        if model is None:
            kind, fact = "unlisted", "is not in the provider's listing"
        elif model.retired or (model.retired is None and past):
            kind, fact = "retired", f"was retired on {ends}" if ends else "is retired"
        elif past:
            kind, fact = "deprecated", f"was due to be retired on {ends}, and may go at any time"
        elif model.deprecated or ends:
            kind, fact = "deprecated", f"will be retired on {ends}" if ends else "is deprecated"
        else:
            continue
        guide = " See docs/retiring-a-judge.md." if any(place.startswith("judges.") for place in places) else ""
        notices.append(Notice(kind, endpoint, name, f"{_named(places, name, endpoint)} {fact}.{guide}", places, ends))
    return notices


def served_changes(study: Study, log: CallLog) -> list[Notice]:
    """Each time that a new model first answered under one of the study's names, as the call log shows."""
    notices, served = [], log.served_models()
    for (endpoint, name), places in _places(study).items():
        history = served.get((endpoint, name), [])
        for (old, _), (new, since) in pairwise(history):
            message = f"{_named(places, name, endpoint)} was served by {old}, and since {since[:10]} by {new}."
            notices.append(Notice("served_changed", endpoint, name, message, places, since[:10]))
    return notices


def _places(study: Study) -> dict[tuple[str, str], tuple[str, ...]]:
    places: dict[tuple[str, str], tuple[str, ...]] = {}
    for place, ref in model_refs(study):
        places[ref.endpoint, ref.model] = (*places.get((ref.endpoint, ref.model), ()), place)
    return places


def _named(places: tuple[str, ...], model: str, endpoint: str) -> str:
    return f"{' and '.join(places)} ({model} at {endpoint})"
