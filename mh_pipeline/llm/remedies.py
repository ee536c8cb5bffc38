"""Where a parameter that a provider rejected was set, and how to change it."""

from collections.abc import Sequence

from ..study.model import Study
from .request import Request


def rejected_params(study: Study, request: Request, keys: Sequence[str], said: str) -> str:
    """`said` is the provider's message."""
    owner, params = request.owner or "the model", request.ref.params
    origins = [f"`params.{key}` comes from {_origin(study, request, key)}." for key in keys]
    if "max_tokens" in keys and "max_completion_tokens" in said:
        cap = params.get("max_completion_tokens") or params.get("max_tokens") or 4096
        change = f"Give {owner} `params: {{max_tokens: null, max_completion_tokens: {cap}}}` in study.yaml."
    else:
        nulls = ", ".join(f"{key}: null" for key in keys)
        change = f"In study.yaml, give {owner} another value, or `params: {{{nulls}}}` to send none."
    return " ".join([*origins, change])


def _origin(study: Study, request: Request, key: str) -> str:
    if request.ref.params.get(key) is None:
        return "mh's default"
    section, _, alias = request.owner.partition(".")
    model = study.spec.models.get(alias) if section == "models" else None
    if model is None or key in model.params:
        return request.owner or "study.yaml"
    places = []
    for suite in study.suites.values():
        if suite.asks(alias) and suite.spec.params.get(key) is not None:
            written = study.spec.suites[suite.name]
            inherited = f", through `use: {written.use}`" if key not in written.params else ""
            places.append(f"suites.{suite.name}{inherited}")
    return " and ".join(places) or request.owner
