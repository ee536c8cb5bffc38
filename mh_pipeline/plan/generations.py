"""A study's generations: its models, their waves, and the models of its recorded replies."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from ..llm.log import Wave
from ..study.model import Generation, Study

# Which waves a run opens: none, only a model's first, or all that are due.
Opening = Literal["none", "first", "due"]


def generations(study: Study, waves: Sequence[Wave]) -> dict[str, Generation]:
    found = []
    for alias, model in study.spec.models.items():
        own = [wave for wave in waves if wave.alias == alias]
        for wave in own:
            closed = wave is not own[-1] or model.resample is None
            name = f"{alias}@{wave.label}"
            asked, setting = (wave.model, wave.setting) if closed else (model, None)
            found.append(Generation(name, alias, asked, wave.label, wave.opened, closed, setting))
        if model.resample is None:
            found.append(Generation(alias, alias, model))
    recorded = {transcript.model: None for suite in study.suites.values() for transcript in suite.transcripts}
    found += [Generation(name, name, None) for name in recorded]
    return {generation.name: generation for generation in found}


def generation_rows(study: Study, known: Iterable[Generation]) -> list[dict[str, Any]]:
    """Rows of `generations`. Within a family they stand by date, and then in the study's order."""
    rows: list[dict[str, Any]] = []
    for generation in known:
        model = study.spec.models.get(generation.alias)
        released = model.released.isoformat() if model and model.released else None
        rows.append(
            {
                "generation": generation.name,
                "alias": generation.alias,
                "model": generation.model.model if generation.model else generation.name,
                "family": (model and model.family) or generation.alias,
                "wave": generation.wave or None,
                "date": generation.opened[:10] if generation.opened else released,
                "recorded": generation.model is None,
            }
        )
    undated = {row["family"] for row in rows if row["date"] is None}
    seen: Counter[object] = Counter()
    for row in sorted(rows, key=lambda row: "" if row["family"] in undated else str(row["date"])):
        seen[row["family"]] += 1
        row["position"] = seen[row["family"]]
    return rows
