"""Settings that cannot reach the user's own product, since its request or its function has no place for them."""

from collections.abc import Iterator
from itertools import combinations

from .model import Study
from .spec import Model

SAME_REQUESTS = "The two models differ only in a setting that cannot reach the product, so they are not compared."
SAME_RELEASE = (
    "The two models differ only in a `model` name that cannot reach the product, and one was still being asked when "
    "the other began. So some replies of both are from one release, and they are not compared."
)


def lost_settings(study: Study, model: Model) -> list[str]:
    """The keys of a model that change nothing in what its endpoint is sent."""
    if (product := study.products.get(model.endpoint)) is None:
        endpoint = study.spec.endpoints.get(model.endpoint)
        return ["tools"] if endpoint and endpoint.api == "embedded" else []
    places = {"system": {"system", "messages"}, "params": {"params"}, "tools": set()}
    return [key for key, values in places.items() if not values & product.takes]


def differ_in_vain(study: Study, first: str, second: str, *, names_too: bool = False) -> bool:
    """Of two keys of `models`. Different `model` names may stand for releases that were asked at different times."""
    one, other = study.spec.models.get(first), study.spec.models.get(second)
    if one is None or other is None:
        return False
    keys = ("endpoint", "model", "template", "system", "params", "tools")
    differing = {key for key in keys if getattr(one, key) != getattr(other, key)}
    lost, product = set(lost_settings(study, one)), study.products.get(one.endpoint)
    if names_too and product and "model" not in product.takes:
        lost.add("model")
    return bool(differing) and differing <= lost


def reach_warnings(study: Study) -> Iterator[str]:
    models = study.spec.models
    for alias, model in models.items():
        lost = lost_settings(study, model)
        yield from (_lost(f"models.{alias}.{key}", key, model.endpoint) for key in lost if getattr(model, key))
        if (product := study.products.get(model.endpoint)) is None:
            continue
        for suite in (each for each in study.suites.values() if each.asks(alias)):
            if suite.spec.params and "params" in lost:
                yield _lost(f"suites.{suite.name}.params", "params", model.endpoint)
            if suite.multi_turn and not product.remembers and "messages" not in product.takes:
                yield (
                    f"Suite '{suite.name}' holds conversations, but endpoints.{model.endpoint} is sent only the latest "
                    "message, so the earlier turns cannot reach it. Give it `messages`, `conversation` or a `session`."
                )
            elif suite.simulated and suite.spec.sessions > 1:
                if product.remembers and suite.spec.memory == "none":
                    yield f"suites.{suite.name}.memory is `none`, but endpoints.{model.endpoint} keeps its own memory."
                elif not product.remembers and suite.spec.memory == "log" and "system" in lost:
                    yield _lost(f"suites.{suite.name}.memory", "system", model.endpoint)
    for (first, one), (second, other) in combinations(models.items(), 2):
        product = study.products.get(one.endpoint) if one.endpoint == other.endpoint else None
        if differ_in_vain(study, first, second):
            yield f"models.{first} and models.{second}: {SAME_REQUESTS}"
        elif product and one.model != other.model and "model" not in product.takes:
            yield (
                f"models.{first} and models.{second} have different `model` names, which cannot reach "
                f"endpoints.{one.endpoint}. Unless they were asked of different releases, they are the same product."
            )
    helpers = {f"judges.{name}": judge.ref for name, judge in study.spec.judges.items()}
    for place, ref in (helpers | {"writer": study.spec.writer, "patient": study.spec.patient}).items():
        if ref and (product := study.products.get(ref.endpoint)) and not product.takes & {"system", "messages"}:
            yield _lost(f"The instructions for {place}", "messages", ref.endpoint)


def _lost(place: str, value: str, endpoint: str) -> str:
    remedy = "Remove it." if value == "tools" else f"Put `{value}` in its request, or among its function's parameters."
    return f"{place} cannot reach endpoints.{endpoint}. {remedy}"
