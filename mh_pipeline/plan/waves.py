"""The waves of the resampled models: which are due, whose they are, and what the call log keeps of each."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter

from ..errors import InputError, MhError
from ..llm.log import CallLog, Wave
from ..storage import parquet
from ..study.model import Study
from ..study.setting import ItemWording, Setting, SuiteWording
from .generations import Opening
from .parts import Part

PERIODS = {"monthly": "%Y-%m", "weekly": "%G-W%V", "daily": "%Y-%m-%d"}
FIRST_MANUAL_WAVE = "first"


def check_label(label: str) -> str:
    if not re.fullmatch(r"\w[\w.:+/ -]{0,79}", label) or "..." in label or label != label.strip():
        raise InputError(f"--wave {label!r}: use up to 80 letters, digits, spaces and . : + / - _, such as v2.1.")
    return label


def under_present_names(study: Study, logged: Sequence[Wave]) -> list[Wave]:
    """Follows `renamed_from`. A wave that ran under both names keeps its first place, and takes its last settings."""
    names = {old: alias for alias, model in study.spec.models.items() for old in model.renamed_from or ()}
    found: dict[tuple[str, str], Wave] = {}
    for wave in logged:
        alias = names.get(wave.alias, wave.alias)
        opened = found.get((alias, wave.label), wave).opened
        found[alias, wave.label] = replace(wave, alias=alias, opened=opened)
    return list(found.values())


def left_out(study: Study, waves: Sequence[Wave]) -> Iterator[str]:
    """A warning for each model that has waves in the log, and no place in the study."""
    for alias, count in Counter(wave.alias for wave in waves if wave.alias not in study.spec.models).items():
        yield (
            f"The call log holds {count} wave{'s' * (count > 1)} of '{alias}', which study.yaml does not name, so the "
            f"results leave {'them' if count > 1 else 'it'} out. If you renamed the model, give it "
            f"`renamed_from: [{alias}]`."
        )


def refuse_likely_rename(study: Study, logged: Sequence[Wave]) -> None:
    """Comes before the new name's first wave is paid for."""
    latest = {wave.alias: wave.model for wave in under_present_names(study, logged)}
    for alias, model in study.spec.models.items():
        if model.resample and model.renamed_from is None and alias not in latest:
            for old, was in latest.items():
                if old not in study.spec.models and (was.endpoint, was.model) == (model.endpoint, model.model):
                    raise InputError(
                        f"study.yaml: models.{alias} has no wave yet, and the call log holds waves of the same model "
                        f"under the name '{old}'. To keep them, give models.{alias} `renamed_from: [{old}]`. To start "
                        "a new series without them, give it `renamed_from: []`."
                    )


def due_waves(
    study: Study, waves: Sequence[Wave], opening: Opening, label: str | None = None, now: datetime | None = None
) -> list[Wave]:
    """The waves that a run would open. A wave named by hand stands for the period in which it was opened."""
    now = now or datetime.now(UTC)
    waves, due = under_present_names(study, waves), []
    for alias, model in study.spec.models.items():
        own = [wave for wave in waves if wave.alias == alias]
        if model.resample is None or opening == "none" or (opening == "first" and own):
            continue
        if label is not None:
            wanted = check_label(label)
        elif period := PERIODS.get(model.resample):
            wanted = now.strftime(period)
            if any(datetime.fromisoformat(wave.opened).strftime(period) == wanted for wave in own):
                continue
        elif own:
            continue
        else:
            wanted = FIRST_MANUAL_WAVE
        if all(wave.label != wanted for wave in own):
            due.append(Wave(alias, wanted, now.isoformat(timespec="seconds"), model))
    return due


def record_waves(study: Study, log: CallLog, due: Iterable[Wave] = (), asked: Collection[str] | None = None) -> None:
    """Opens the due waves, and stores each current wave's model and setting, from which it replays once closed.

    `asked` names the generations that the run asks, if not all. The others keep the settings that gave their replies.
    """
    add_missing_wordings(study, log)
    current = {wave.alias: wave for wave in under_present_names(study, log.waves())}
    current = {alias: wave for alias, wave in current.items() if asked is None or f"{alias}@{wave.label}" in asked}
    current |= {wave.alias: wave for wave in due}
    today: dict[str, str] = {}
    for alias, wave in current.items():
        if (model := study.spec.models.get(alias)) and model.resample:
            today = today or _keep(log, study.wordings)
            wordings = _with((wave.setting and wave.setting.wordings) or {}, today)
            setting = study.setting.model_copy(update={"wordings": wordings})
            log.open_wave(wave.logged_as or alias, wave.label, model, setting)


def add_missing_wordings(study: Study, log: CallLog) -> None:
    """The first release kept no wordings. Those of its waves are the study's, or else still stand in build/."""
    today: dict[str, str] = {}
    for wave in log.waves():
        setting = wave.setting or Setting()
        if setting.wordings is None:
            today = today or _keep(log, study.wordings)
            wordings = _with(_with({}, today), _keep(log, _built_wordings(study, wave)))
            log.open_wave(wave.alias, wave.label, wave.model, setting.model_copy(update={"wordings": wordings}))


def _built_wordings(study: Study, wave: Wave) -> dict[str, SuiteWording]:
    found: dict[str, dict[str, ItemWording]] = {}
    path = Part("responses", f"{wave.alias}@{wave.label}").path(study.folder)
    with suppress(MhError):
        rows = parquet.read(path, ("suite", "item", "sample", "prompt", "call_key"))
        for (suite, item, _), group in groupby(rows, itemgetter("suite", "item", "sample")):
            turns = list(group)
            if turns[0]["call_key"] and suite in study.suites and not study.suites[suite].simulated:
                found.setdefault(suite, {})[item] = ItemWording(prompts=tuple(turn["prompt"] for turn in turns))
    return {suite: SuiteWording(items=items) for suite, items in found.items()}


def _keep(log: CallLog, wordings: dict[str, SuiteWording]) -> dict[str, str]:
    return {suite: log.keep_text(wording.text) for suite, wording in wordings.items()}


def _with(wordings: dict[str, tuple[str, ...]], latest: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return wordings | {
        suite: (name, *(each for each in wordings.get(suite, ()) if each != name)) for suite, name in latest.items()
    }
