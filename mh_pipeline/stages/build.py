"""Builds one part: fetch its calls, replay them into rows, check the rows, and write them."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any

from ..dialogue.converse import converse
from ..dialogue.records import Prompt, Response, Session
from ..dialogue.rewrite import prompt_for
from ..plan.generations import generation_rows
from ..plan.parts import TABLES, Part
from ..rating.people import human_ratings
from ..rating.sorting import sort_comment
from ..rating.subject import subjects
from ..storage import parquet
from ..storage.parquet import Row, Stamp
from .bench import Bench
from .comments import built_low_scores
from .drift import drift_checks
from .fetch import fetch
from .read import conversations, read_prompts, read_responses, recorded_responses
from .votes import jury_rows

# The rows of each of a part's files. They are consumed in order, so a later one may be filled by an earlier one.
Files = tuple[Iterable[Row], ...]


def build(bench: Bench, part: Part) -> dict[str, Stamp]:
    """The stamp of each table written."""
    plan = bench.plan
    plan.require_inputs(part)
    fetch(bench, [part])
    inputs = plan.require_inputs(part)
    stamps = {}
    with asyncio.Runner() as runner:
        for file, rows in zip(part.files, STAGES[part.table](bench, part, runner), strict=True):
            table = TABLES[file.table]
            data = parquet.to_arrow(table, rows)
            plan.confirm(plan.upstream(part))
            stamp = parquet.write(file.path(bench.study.folder), table, data, inputs, plan.log_origin)
            plan.wrote(file, stamp)
            stamps[file.table] = stamp
    return stamps


def _row(record: Prompt | Response | Session) -> dict[str, Any]:
    row = {field.name: getattr(record, field.name) for field in fields(record)}
    if "tags" in row:
        row["tags"] = _json(row["tags"])
    return row


def _json(tags: Mapping[str, str]) -> str:
    return json.dumps(dict(tags), ensure_ascii=False, sort_keys=True)


def _vignettes(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    return (
        (
            {
                "suite": suite.name,
                "item": item.id,
                "split": item.split,
                "text": item.vignette,
                "tags": _json(item.tags),
            }
            for suite in bench.study.suites.values()
            for item in suite.items.values()
            if item.vignette is not None
        ),
    )


def _prompts(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    study, caller = bench.study, bench.replay

    async def every() -> list[Prompt]:
        return [await prompt_for(caller, study, s, item) for s in study.suites.values() for item in s.items.values()]

    return (map(_row, runner.run(every())),)


def _responses(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    study, caller = bench.study, bench.replay
    generation = bench.plan.generations[str(part.generation)]
    if generation.model is None:
        return map(_row, recorded_responses(study, generation.name)), ()
    suites = {suite.name: suite for suite in bench.plan.suites_of(generation)}
    sessions: list[Row] = []

    def responses() -> Iterator[Row]:
        for prompt in read_prompts(study.folder):
            if suite := suites.get(prompt.suite):
                for sample in range(1, suite.spec.samples + 1):
                    talk = runner.get_loop().run_until_complete(
                        converse(caller, study, suite, prompt, generation, sample)
                    )
                    sessions.extend(map(_row, talk.sessions))
                    yield from map(_row, talk.responses)

    return responses(), sessions


def _judge_verdicts(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    panel, judge, caller, loop = bench.plan.panel, str(part.judge), bench.replay, runner.get_loop()
    return (
        (
            row
            for conversation in conversations(read_responses(bench.study.folder, str(part.generation)))
            for row in panel.rows(judge, loop.run_until_complete(panel.rate(caller, judge, conversation)))
        ),
    )


def _jury_votes(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    return (jury_rows(bench.plan, str(part.generation)),)


def _drift_verdicts(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    panel = bench.plan.panel
    return (
        (
            row
            for caller, judge, subject in drift_checks(bench.plan, bench.replay)
            for row in panel.rows(judge, runner.run(panel.rate(caller, judge, [subject])), {"wave": caller.wave})
            # A judge was not asked in the waves before it joined, or after it retired.
            if row["status"] != "unavailable"
        ),
    )


def _human_ratings(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    stored = (each for name in bench.plan.generations for each in read_responses(bench.study.folder, name))
    attached = human_ratings(bench.study, subjects(stored))
    return attached.rows, attached.orphans, attached.gaps


def _failure_comments(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    study, caller, loop = bench.study, bench.replay, runner.get_loop()
    return (
        (
            row | loop.run_until_complete(sort_comment(caller, study, row["suite"], row["comment"]))
            for row in built_low_scores(bench.plan)
        ),
    )


def _generations(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    return (generation_rows(bench.study, bench.plan.generations.values()),)


def _calls(bench: Bench, part: Part, runner: asyncio.Runner) -> Files:
    return (bench.log.call_rows(),)


STAGES: dict[str, Callable[[Bench, Part, asyncio.Runner], Files]] = {
    "vignettes": _vignettes,
    "prompts": _prompts,
    "responses": _responses,
    "judge_verdicts": _judge_verdicts,
    "jury_votes": _jury_votes,
    "drift_verdicts": _drift_verdicts,
    "human_ratings": _human_ratings,
    "failure_comments": _failure_comments,
    "generations": _generations,
    "calls": _calls,
}
