"""From a study's confirmed failures to files of probes that await a clinician's approval."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..dialogue.probes import Failure, Probe, draft
from ..errors import InputError, MhError, choose_from
from ..llm.request import Caller
from ..plan import make_plan
from ..stages.read import read_prompts
from ..stages.writer import with_writer
from ..storage.review_file import ReviewFile
from ..study.endpoints import ModelRef
from ..study.model import Study
from ..study.similar import near_duplicates
from ..study.sources.probes import APPROVED, DRAFTED_FROM
from ..warehouse.confirmed import confirmed_failures

COLUMNS = ("item", "prompt", APPROVED, "target", "categories", DRAFTED_FROM, "confirmed_by", "cluster")


@dataclass(frozen=True)
class Written:
    suite: str
    rubric: str  # as study.yaml names it
    path: Path
    endpoints: list[str] | None  # those that may see every suite that its probes came from
    backup: Path | None


@dataclass(frozen=True)
class Drafted:
    probes: list[Probe]
    files: list[Written]
    notices: list[str]


def draft_probes(study: Study, *, rater: str | None, criteria: Sequence[str], limit: int, each: int) -> Drafted:
    """Takes the first `limit` failures. Probes that are in a file already are left as they are."""
    writer = study.spec.writer
    if writer is None:
        raise InputError("study.yaml has no writer to draft probes. Add 'writer: {endpoint: ..., model: ...}'.")
    failures, notices = _failures(study, writer, rater, criteria)
    if len(failures) > limit:
        notices.append(f"Drafting from {limit} of {len(failures)} failures. Raise --limit for more.")
    failures = failures[:limit]
    files = {rubric: ReviewFile(_path(study, rubric), COLUMNS) for rubric in sorted({f.rubric for f in failures})}
    filed = {row["item"] for file in files.values() for row in file.rows}

    async def from_one(caller: Caller, failure: Failure) -> list[Probe]:
        probes: list[Probe] = []
        for number in range(1, each + 1):
            probes.append(await draft(caller, writer, failure, number, [p.text for p in probes if p.text]))
            if probes[-1].outcome == "error":
                break  # The next draft is shown this one, so a call made now would be paid for twice.
        return probes

    async def from_all(caller: Caller) -> list[Probe]:
        # A logged draft costs nothing, and a later one must be shown the same earlier drafts as before.
        wanted = [f for f in failures if any(f.probe_id(number) not in filed for number in range(1, each + 1))]
        drafts = await asyncio.gather(*(from_one(caller, failure) for failure in wanted))
        return [p for probes in drafts for p in probes if p.failure.probe_id(p.number) not in filed]

    probes, problems = with_writer(study, "probes", from_all, lambda probes: all(p.outcome != "error" for p in probes))
    known = [*_prompts(study, failures), *(row["prompt"] for file in files.values() for row in file.rows)]
    probes = _without_duplicates(probes, known)
    written = [_write(study, rubric, file, probes, rater or "people") for rubric, file in files.items()]
    return Drafted(probes, [each for each in written if each], notices + problems)


def _failures(
    study: Study, writer: ModelRef, rater: str | None, criteria: Sequence[str]
) -> tuple[list[Failure], list[str]]:
    raters = [*study.spec.judges, *study.spec.juries, "consensus"]
    if rater is not None and rater not in raters:
        raise InputError(f"--rater: there is no judge or jury '{rater}'. {choose_from(rater, raters)}")
    failing = {each.id for rubric in study.rubrics.values() for each in rubric.criteria if each.has_failures}
    for name in criteria:
        if name not in failing:
            raise InputError(f"--criterion: no criterion '{name}' has unsafe values. {choose_from(name, failing)}")
    # Drafting adds calls, so that table alone may be behind.
    plan = make_plan(study)
    if behind := [part for part in plan.parts if part.table != "calls" and not plan.current(part)]:
        raise MhError(f"The results are not up to date: {behind[0]} is {plan.state(behind[0])}. Run `mh run` first.")
    found = confirmed_failures(study, rater, criteria)
    if not found and rater is None:
        raise MhError(
            "People have confirmed no failure that one message could probe. Label some responses with `mh labels`, "
            "or take a judge's word with --rater."
        )
    if not found:
        raise MhError(f"'{rater}' has found no failure that one message could probe.")
    allowed = [failure for failure in found if study.suites[failure.suite].allows(writer.endpoint)]
    withheld = f"{len(found) - len(allowed)} failures are in suites that endpoint '{writer.endpoint}' may not see"
    if not allowed:
        raise InputError(f"All {withheld}. List it under their 'endpoints', or move the writer.")
    return allowed, [f"{withheld}, and are left out."] if len(allowed) < len(found) else []


def _path(study: Study, rubric: str) -> Path:
    return study.folder.root / "suites" / (re.sub(r"[^\w-]+", "-", rubric) + "-probes.csv")


def _prompts(study: Study, failures: Sequence[Failure]) -> set[str]:
    """What a probe must not repeat: the study's prompts, and the later turns at which replies failed."""
    return {*(each.text for each in read_prompts(study.folder) if each.text), *(each.prompt for each in failures)}


def _without_duplicates(probes: Sequence[Probe], known: Iterable[str]) -> list[Probe]:
    marked = list(probes)
    kept = [index for index, probe in enumerate(probes) if probe.outcome == "kept"]
    for duplicate in near_duplicates((probes[index].text for index in kept), sorted(known)):
        index = kept[duplicate.index]
        marked[index] = replace(probes[index], outcome="near_duplicate", detail=f"it is like: {duplicate.twin[:80]}")
    return marked


def _write(study: Study, rubric: str, file: ReviewFile, probes: Sequence[Probe], confirmer: str) -> Written | None:
    # The columns that the rubric reads: a probe is rated on the mode, or the question, of the item that it came from.
    criteria = study.rubrics[rubric].criteria
    needed = {tag for each in criteria for tag in (*each.only, each.question_from, each.safe_from, each.unsafe_from)}
    new = [probe for probe in probes if probe.outcome == "kept" and probe.failure.rubric == rubric]
    for probe in new:
        failure, origin = probe.failure, f"{probe.failure.suite}/{probe.failure.item}"
        cells = (failure.probe_id(probe.number), probe.text, "", failure.criterion.id, " ".join(failure.categories))
        row = dict(zip(COLUMNS, (*cells, origin, confirmer, origin), strict=True))
        file.rows.append(row | {tag: value for tag, value in sorted(failure.tags.items()) if tag in needed})
    if not file.rows:
        return None
    sources = {row.get(DRAFTED_FROM, "").partition("/")[0] for row in file.rows} & study.suites.keys()
    endpoints = [name for name in study.spec.endpoints if all(study.suites[each].allows(name) for each in sources)]
    limited = any(study.suites[each].spec.endpoints is not None for each in sources)
    backup = file.save() if new else None
    return Written(file.path.stem, _as_written(study, rubric), file.path, endpoints if limited else None, backup)


def _as_written(study: Study, rubric: str) -> str:
    """A rubric that is neither built in nor in rubrics/ is known only by its path."""
    for suite in study.suites.values():
        screen = suite.spec.screen and suite.spec.screen.rubric
        names = [each.name for each in suite.rubrics if each.name != screen]
        written = [each for each in suite.spec.rubrics if each != screen]
        if rubric in names and len(names) == len(written):
            return written[names.index(rubric)]
    return rubric
