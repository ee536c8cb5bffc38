"""Langfuse's traces and observations, OpenTelemetry's GenAI spans, and Bedrock's invocation log."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ....errors import InputError
from ...formats.grid import name_key
from ...nested import at, leaves, list_of, object_of, parsed, text_of
from ...table import TextTable
from ..chat_log import ID_OF, as_messages, holds_chat
from .rows import first_of, one_model, rebuilt

_LANGFUSE = {"sessionid", "session_id", "traceid", "trace_id", "userid", "projectid", "project_id", "htmlpath"}
_LANGFUSE_READ = re.compile(
    r"input|output|id|(session|trace|user|parent_?observation)_?id|(provided_?)?model(_?name)?|observations|scores"
)
_ANY_VALUE = ("stringValue", "intValue", "doubleValue", "boolValue")
_OLDER_MESSAGE = re.compile(r"gen_ai_(prompt|completion)_(\d+)_(role|content|finish_reason)")
_CONTENT = re.compile(r"gen_ai_(input|output|prompt|completion|system_instructions|tool|usage|response_id)|traceloop_")


@dataclass(slots=True)
class _Span:
    index: int
    trace: str
    id: str
    parent: str
    session: str
    row: dict[str, str] = field(default_factory=dict)  # with no `messages` where the span holds no request


def is_langfuse(table: TextTable) -> bool:
    """A table with `input` and `output` may be anything, so it takes one of Langfuse's own columns or a chat."""
    names = table.columns.keys()
    marked = _LANGFUSE & names or {"id", "timestamp"} <= names or any(map(holds_chat, table.column("input")))
    return "input" in names and bool({"output", "response"} & names) and bool(marked)


def of_langfuse(table: TextTable) -> TextTable:
    spans = []
    for index, row in enumerate(table.rows()):
        own = row.get("id", "")
        parent = first_of(row, "parentobservationid", "parent_observation_id")
        session = first_of(row, "item", "sessionid", "session_id", "conversation_id")
        span = _Span(index, first_of(row, "traceid", "trace_id") or own, own, parent, session)
        span.row["user_id"] = first_of(row, "userid", "user_id")
        request, kind = _decoded(row["input"]), row.get("type", "").upper()
        # Below the root, any other observation is a step of the program, such as a search.
        if request and (kind == "GENERATION" or not parent) and kind not in ("EMBEDDING", "TOOL", "RETRIEVER", "EVENT"):
            span.row |= {name: cell for name, cell in row.items() if not _LANGFUSE_READ.fullmatch(name)}
            span.row["messages"] = as_messages(request, table.place(index), "input")
            span.row.setdefault("response", _last_reply(_decoded(row.get("output", ""))))
            span.row["model"] = first_of(row, "model", "providedmodelname", "provided_model_name")
        spans.append(span)
    return _of_spans(table, spans)


def _decoded(cell: str) -> Any:
    """Langfuse's files hold each input and output as JSON, so plain text is in quotes."""
    for _ in range(2):
        with suppress(ValueError):
            cell = json.loads(cell) if cell.startswith('"') else cell
    return None if cell == "null" else parsed(cell)


def _last_reply(output: Any) -> str:
    """An agent's output is often the whole chat again."""
    messages = output.get("messages") if isinstance(output, dict) else output
    if isinstance(messages, list):
        users = [n for n, each in enumerate(messages) if (at(each, "role") or at(each, "type")) in ("user", "human")]
        return text_of(messages[users[-1] + 1 :] if users else messages)
    return text_of(output)


def otlp_spans(document: Any) -> Iterator[dict[str, Any]]:
    """The spans of one OTLP request, each with the attributes of its resource and its events."""
    for resource in list_of(at(document, "resourceSpans")):
        shared = _attributes(at(resource, "resource", "attributes"))
        for scope in list_of(at(resource, "scopeSpans")):
            for span in map(object_of, list_of(at(scope, "spans"))):
                own = {key: span.get(key) for key in ("traceId", "spanId", "parentSpanId", "name", "events")}
                attributes = shared | _attributes(span.get("attributes"))
                yield own | {"start_time": span.get("startTimeUnixNano"), "attributes": attributes}


def _attributes(given: Any) -> dict[str, Any]:
    if isinstance(given := parsed(given), list):
        return {str(at(each, "key")): _any_value(object_of(at(each, "value"))) for each in given}
    return object_of(given)


def _any_value(value: Mapping[str, Any]) -> Any:
    if "arrayValue" in value:
        return [_any_value(object_of(each)) for each in list_of(at(value, "arrayValue", "values"))]
    if "kvlistValue" in value:
        return _attributes(at(value, "kvlistValue", "values"))
    return next((value[key] for key in _ANY_VALUE if key in value), None)


def is_otel(table: TextTable) -> bool:
    return any("gen_ai" in name for name in table.columns) or any("gen_ai" in x for x in table.column("attributes"))


def of_otel(table: TextTable) -> TextTable:
    spans = []
    for index, row in enumerate(table.rows()):
        given = {name.removeprefix("attributes_"): cell for name, cell in row.items() if "gen_ai" in name}
        for each in (row.get("attributes"), *(at(event, "attributes") for event in list_of(row.get("events")))):
            given |= {name_key(name): text_of(value) for name, value in leaves(_attributes(each)) if name}
        context = {name: text_of(value) for name, value in object_of(row.get("context")).items()} | row
        ids = (("traceid", "trace_id"), ("spanid", "span_id"), ("parentspanid", "parent_span_id", "parent_id"))
        trace, own, parent = (first_of(context, *names) for names in ids)
        span = _Span(
            index, trace, own, parent, row.get("item") or first_of(given, "gen_ai_conversation_id", "session_id")
        )
        span.row["user_id"] = first_of(given, "user_id", "enduser_id") or row.get("user_id", "")
        request, reply = _messages(given, "input", "prompt"), _messages(given, "output", "completion")
        if request and given.get("gen_ai_operation_name") not in ("execute_tool", "embeddings", "retrieval"):
            span.row |= {
                "metadata": text_of({name: value for name, value in given.items() if not _CONTENT.match(name)}),
                "name": row.get("name", ""),
                "time": first_of(row, "time", "start_time", "starttime", "starttimeunixnano", "timestamp"),
                "messages": as_messages(request, table.place(index), "attributes"),
                "response": text_of(reply),
                "finish_reason": text_of(at(given.get("gen_ai_response_finish_reasons"), "0")),
                "model": row.get("model") or first_of(given, "gen_ai_request_model", "gen_ai_response_model"),
            }
        spans.append(span)
    if not any("messages" in span.row for span in spans):
        raise InputError(
            f"{table.name} has spans, but none with gen_ai.input.messages. Instrumentations leave the text out "
            "unless told otherwise: turn on the capture of message content on spans, and export again."
        )
    return _of_spans(table, spans)


def _messages(given: Mapping[str, str], name: str, older: str) -> Any:
    if cell := first_of(given, f"gen_ai_{name}_messages", f"gen_ai_{older}"):
        return parsed(cell)
    numbered: defaultdict[int, dict[str, str]] = defaultdict(lambda: {"role": "assistant", "content": ""})
    for key, value in given.items():
        if value and (found := _OLDER_MESSAGE.fullmatch(key)) and found[1] == older:
            numbered[int(found[2])][found[3]] = value
    return [numbered[number] for number in sorted(numbered)]


def _of_spans(table: TextTable, spans: list[_Span]) -> TextTable:
    """A request for each outermost span that holds one. Those of one session, or else one trace, are a conversation."""
    by_id = {(span.trace, span.id): span for span in spans if span.id}
    sessions = {span.trace: span.session for span in spans if span.session and span.trace}
    users = {span.trace: span.row["user_id"] for span in spans if span.row["user_id"] and span.trace}
    requests = [span for span in spans if "messages" in span.row]
    outer = {id(each): each for span in requests for each in _above(span, by_id) if "messages" in each.row}
    kept = [
        span
        for span in requests
        if (span.row["response"] or id(span) not in outer)
        and not any(each.row.get("response") for each in _above(span, by_id))
    ]
    if not kept:
        raise InputError(f"{table.name} has no row with an input. Export the traces with their input and output.")
    warnings, held = [], Counter(trace for trace, _ in {(span.trace, span.id) for span in kept} if trace)
    if silent := [span for span in spans if span.trace not in held and "messages" not in span.row]:
        warnings.append(f"{table.place(silent[0].index)}: no input, so the row is left out ({len(silent)} in all).")
    if several := [span for span in kept if held[span.trace] > 1]:
        warnings.append(
            f"{table.place(several[0].index)}: this trace holds several model calls ({len(several)} in all), "
            "and each is rated as a reply. If users never saw some, such as a moderation check, choose the others "
            "with 'where: {name: [...]}'."
        )
    by_name = len({(span.trace, span.row.get("name")) for span in several}) > len({span.trace for span in several})
    models = defaultdict(list)
    for span in kept:
        item = span.session or sessions.get(span.trace) or span.trace
        span.row["session_id"] = span.session or sessions.get(span.trace, "")
        span.row["item"] = f"{item} {span.row.get('name', '')}".strip() if by_name and item else item
        models[span.row["item"]].append(span.row["model"])
    for span in kept:
        span.row["model"] = one_model(models[span.row["item"]] if span.row["item"] else [span.row["model"]])
        span.row["user_id"] = span.row["user_id"] or users.get(span.trace, "")
        span.row[ID_OF] = "session" if span.row["session_id"] or held[span.trace] > 1 else "request"
    return rebuilt(table, ((span.index, span.row) for span in kept), warnings)


def _above(span: _Span, by_id: Mapping[tuple[str, str], _Span]) -> Iterator[_Span]:
    seen = {span.id}
    while span.parent not in seen and (parent := by_id.get((span.trace, span.parent))):
        seen.add(span.parent)
        yield (span := parent)


def is_bedrock(table: TextTable) -> bool:
    return "ModelInvocationLog" in table.column("schematype")


def of_bedrock(table: TextTable) -> TextTable:
    def rows() -> Iterator[tuple[int, dict[str, str]]]:
        for index, row in enumerate(table.rows()):
            if at(row.get("input"), "inputBodyS3Path") or at(row.get("output"), "outputBodyS3Path"):
                raise InputError(f"{table.place(index)}: Bedrock kept this body in S3. Put it in the row, as JSON.")
            yield (
                index,
                {
                    "id": row.get("requestid", ""),
                    "model": row.get("modelid", "").rpartition("/")[2],
                    "time": row.get("timestamp", ""),
                    "metadata": row.get("requestmetadata", ""),
                    "messages": as_messages(at(row.get("input"), "inputBodyJson"), table.place(index), "input"),
                    "response": text_of(at(row.get("output"), "outputBodyJson")),
                },
            )

    return rebuilt(table, rows())
