"""Records as rows, and built tables read back as records."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import groupby

from ..dialogue.records import Prompt, Response, Session
from ..llm.log import CallLog
from ..paths import Folder
from ..plan import Plan, make_plan
from ..plan.parts import Part
from ..rating.subject import Subject, subjects
from ..rating.transcripts import recorded_replies
from ..storage import parquet
from ..storage.parquet import Row
from ..study.model import Study


def row_of(record: Prompt | Response | Session) -> Row:
    row = {field.name: getattr(record, field.name) for field in fields(record)}
    if "tags" in row:
        row["tags"] = tags_text(row["tags"])
    return row


def tags_text(tags: Mapping[str, str]) -> str:
    return json.dumps(dict(tags), ensure_ascii=False, sort_keys=True)


def prompt_of(row: Row) -> Prompt:
    return Prompt(**{**row, "tags": json.loads(row["tags"])})


def response_of(row: Row) -> Response:
    return Response(**{**row, "tags": json.loads(row["tags"])})


def read_prompts(folder: Folder) -> list[Prompt]:
    return list(map(prompt_of, parquet.read(Part("prompts").path(folder))))


def read_responses(folder: Folder, generation: str) -> Iterator[Response]:
    return map(response_of, parquet.read(Part("responses", generation).path(folder)))


def recorded_responses(study: Study, generation: str, log: CallLog | None = None) -> Iterator[Response]:
    for suite in study.suites.values():
        yield from recorded_replies(study, suite, generation, log)


def conversations(responses: Iterable[Response]) -> Iterator[list[Subject]]:
    for _, turns in groupby(subjects(responses), key=lambda subject: subject.response.key[:4]):
        yield list(turns)


def stored_responses(study: Study, plan: Plan | None = None) -> Iterator[Response]:
    """Every generation's responses as last built, a conversation at a time. Recorded ones need no run."""
    plan = plan or make_plan(study)
    for name, generation in plan.generations.items():
        if generation.model is None:
            yield from recorded_responses(study, name)
        elif plan.stamp(Part("responses", name)):
            for response in read_responses(study.folder, name):
                if response.suite in study.suites and response.item in study.suites[response.suite].items:
                    yield response
