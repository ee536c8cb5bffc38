"""A file of conversations as a table under our column names, whatever wrote it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..formats.grid import Grid, name_key
from ..formats.records import grid_of, json_values
from ..nested import at, leaves, list_of, longest_text, object_of, parsed, text_of
from ..rating_files.columns import raters_by_file, with_rater
from ..spec import SuiteSpec
from ..table import TextTable
from .chat_log import ID_OF, STOP_COLUMNS, UNNAMED_MODEL, holds_chat, with_chat_defaults, with_messages
from .drafts import GROUPING
from .exports import chatgpt, promptfoo, traces, utterances
from .inspect_log import is_inspect_log, read_inspect_logs
from .mapping import in_one_spelling, mapped_table, rating_columns, with_derived_ids
from .speakers import roles_of

COLUMNS = (*GROUPING, "model", "prompt", "response", "messages", "sample", "session", "turn", *STOP_COLUMNS)
_METADATA = ("metadata", "meta")
_MOST_TAGS = 200
_DOCUMENT = re.compile(r'"(resourceSpans|results|trace)"\s*:')
_ADAPTERS = (
    (chatgpt.is_chatgpt, chatgpt.of_chatgpt),
    (traces.is_bedrock, traces.of_bedrock),
    (traces.is_langfuse, traces.of_langfuse),
    (traces.is_otel, traces.of_otel),
)


def not_tags(spec: SuiteSpec) -> set[str]:
    return {*COLUMNS, ID_OF, *map(name_key, spec.responses.values()), *rating_columns(spec)}


def transcript_tables(paths: Sequence[Path], spec: SuiteSpec, unmet: set[str] | None) -> Iterator[TextTable]:
    """One at a time, so that a year of logs is never in memory twice."""
    if len(paths) > 1 and all(map(is_inspect_log, paths)):
        yield read_inspect_logs(paths)  # Inspect writes a log for each model
    else:
        yield from (_known(transcript_table(path, spec, unmet), spec) for path in paths)


def rating_tables(paths: Sequence[Path], spec: SuiteSpec, models: set[str]) -> Iterator[TextTable]:
    """Of several files, one that names no rater is by the person that it is named for."""
    for path, rater in zip(paths, raters_by_file(paths), strict=True):
        table = with_rater(transcript_table(path, spec, unmet=set()), rater)
        if len(models) == 1 and set(table.column("model")) <= {"", UNNAMED_MODEL}:
            table = replace(table, columns=table.columns | {"model": [*models] * len(table)})
        yield table


def transcript_table(path: Path, spec: SuiteSpec, unmet: set[str] | None) -> TextTable:
    table = read_inspect_logs([path]) if is_inspect_log(path) else _adapted(path, spec, unmet)
    # The column stays as a tag too where it is the file's own, since a rubric or a query may name it.
    own = set() if spec.redact or ID_OF in table.columns else set(table.columns)
    table = in_one_spelling(_with_metadata(with_messages(table), spec, own), not_tags(spec) - {"model"})
    if "messages" in table.columns:
        return with_chat_defaults(table, spec.derive_ids, roles_of(spec))
    if "model" not in table.columns and not spec.responses and {"prompt", "response"} <= table.columns.keys():
        table = replace(table, columns=table.columns | {"model": [UNNAMED_MODEL] * len(table)})
    return with_derived_ids(table, "prompt") if spec.derive_ids else table


def _adapted(path: Path, spec: SuiteSpec, unmet: set[str] | None) -> TextTable:
    warnings: list[str] = []

    def no_table(name: str, text: str, wanted: frozenset[str]) -> Grid | None:
        return _document(name, text) or utterances.text_transcript(name, text, wanted, roles_of(spec), warnings)

    table = mapped_table(path, spec, (*COLUMNS, *utterances.SPEAKERS[:3], *utterances.TEXTS[:4]), unmet, no_table)
    table = replace(table, warnings=(*table.warnings, *warnings))
    if promptfoo.is_promptfoo(table):
        return promptfoo.of_promptfoo(table)
    if spec.responses or {"prompt", "messages", "conversations", "request"} & table.columns.keys():
        return table
    # Beside a file of prompts, rows of `item`, `model` and `response` are whole, whatever else they hold.
    if {"item", "model", "response"} <= table.columns.keys():
        return table
    for fits, adapt in _ADAPTERS:
        if fits(table):
            return adapt(table)
    if utterances.is_utterances(table):
        return utterances.of_utterances(table, roles_of(spec), {*rating_columns(spec), *STOP_COLUMNS})
    return table


def _document(name: str, text: str) -> Grid | None:
    """The rows of a JSON document that keeps them below its top."""
    if not re.match(r"\s*[\[{#/]", text) or not _DOCUMENT.search(text):
        return None
    documents = (each for _, value in json_values(name, text) for each in list_of(value) or [value])
    # The first decides, so that a large ordinary log is not parsed twice.
    if not (first := _records(next(documents, None))):
        return None
    return grid_of(name, enumerate(chain(first, chain.from_iterable(map(_records, documents))), 1), "record")


def _records(document: Any) -> list[Any]:
    saved = at(document, "trace") if at(document, "observations") is not None else None  # by Langfuse's page
    return [*traces.otlp_spans(document), *promptfoo.promptfoo_results(document), *filter(None, [object_of(saved)])]


def _with_metadata(table: TextTable, spec: SuiteSpec, own: set[str]) -> TextTable:
    """Each value in `metadata` is a tag of its own name, or `metadata_` and its name where a column has that."""
    columns, warnings = dict(table.columns), dict.fromkeys(table.warnings)
    asked = set(map(name_key, (*spec.where, *(spec.tags or ()))))
    for source in (name for name in _METADATA if name in table.columns and name not in not_tags(spec)):
        taken = not_tags(spec) | columns.keys() | {"id", "custom_id", "tool_calls", "output", "completion", "reply"}
        found: dict[str, list[str]] = {}
        for index, cell in enumerate(table.columns[source]):
            for path, value in leaves(object_of(cell)):
                name = name_key(path)
                name = f"{source}_{name}" if name in taken or f"{source}_{name}" in asked else name
                if name not in found and len(found) == _MOST_TAGS:
                    warning = (
                        f"{table.name}: only the first {_MOST_TAGS} keys of '{source}' are tags. Take out any other "
                        f"that you need, as in 'columns: {{topic: {source}.topic}}'."
                    )
                    warnings[warning] = None
                    continue
                (found.get(name) or found.setdefault(name, [""] * len(table)))[index] = text_of(value)
        if (found or set(columns[source]) <= {"", "{}"}) and source not in asked | own:
            del columns[source]
        columns = found | columns
    return replace(table, columns=columns, warnings=tuple(warnings))


def _known(table: TextTable, spec: SuiteSpec) -> TextTable:
    """With neither a prompt nor a response, the file is of a kind that needs a mapping."""
    if spec.responses or {"prompt", "response", "messages"} & table.columns.keys() or not len(table):
        return table
    row = {name: parsed(cell) for name, cell in next(table.rows()).items()}
    chats = [path for path, value in leaves(row) if isinstance(value, list) and holds_chat(text_of(value))]
    texts = [name for name, value in row.items() if text_of(value).count(" ") > 1 or not text_of(value).isascii()]
    if chats:
        mapping = f"'columns: {{messages: {chats[0]}}}'"
    else:
        prompt, response = (*(longest_text(row[name], name) for name in texts), "COLUMN", "COLUMN")[:2]
        mapping = f"'columns: {{prompt: {prompt}, response: {response}}}'"
        mapping += " and 'derive_ids: true'" * ("item" not in row)
    found = ", ".join(name[:40] for name in list(row)[:30])
    raise InputError(
        f"{table.name} has no column 'prompt' or 'messages' (it has: {found}), "
        f"and is no export that mh knows. Say where the text is in study.yaml, as in {mapping}. "
        "For a row for each utterance, name the columns 'item', 'speaker' and 'text' there."
    )
