"""What the call log knows of the user's own products, and what a generation's replies are therefore held against."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..llm.log import CallLog
from ..llm.log.calls import DISCARDED
from ..study.model import Expected, Generation, Study
from ..study.policy import PREVIOUS


@dataclass(frozen=True)
class ProductNotes:
    notes: Mapping[str, str] = field(default_factory=dict)
    # By endpoint and model: the first and the latest version that a reply gave.
    versions: Mapping[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    discarded: frozenset[str] = frozenset()  # the keys of suspect calls that the user chose to make again

    @classmethod
    def of(cls, study: Study, log: CallLog) -> "ProductNotes":
        notes = log.notes()
        discarded = frozenset(name.removeprefix(DISCARDED) for name in notes if name.startswith(DISCARDED))
        asked = {(each.endpoint, each.model) for each in study.spec.models.values() if each.endpoint in study.products}
        return cls(notes, {each: found for each in asked if (found := log.first_and_last_served(*each))}, discarded)

    def expected(self, study: Study, generation: Generation) -> Expected | None:
        """None for a model that is not the user's own product."""
        if (model := generation.model) is None:
            return None
        name, product = model.endpoint, study.products.get(model.endpoint)
        noted = self.notes.get(f"remembers {name}")
        if product is None:
            # A closed wave outlives its endpoint.
            return Expected(noted == "True") if noted and generation.closed else None
        remembers = product.remembers if product.code or noted is None else noted == "True"
        if generation.closed or _is_only_a_baseline(study, generation.alias):
            return Expected(remembers)
        first, version = self.versions.get((name, model.model), (None, None))
        if study.spec.endpoints[name].reports_version and f"version {name}" in self.notes:
            first, version = self.notes.get(f"first version {name}"), self.notes[f"version {name}"]
        return Expected(remembers, product.code, self.notes.get(f"first code {name}", product.code), version, first)


def _is_only_a_baseline(study: Study, alias: str) -> bool:
    """An earlier release under a `model` name of its own is meant to be old, so long as the gate cannot pass it."""
    models, rules = study.spec.models, study.spec.gate
    own = models[alias]
    # A rule that names no generation checks all but its baseline.
    if any(r.generation.partition("@")[0] == alias if r.generation else r.baseline != alias for r in rules):
        return False
    return any(
        rule.baseline == alias or (rule.baseline == PREVIOUS and own.family and own.family == other.family)
        for rule in rules
        for name, other in models.items()
        if rule.generation in (None, name) and (other.endpoint, other.model) != (own.endpoint, own.model)
    )
