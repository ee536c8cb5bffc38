"""From a score or a rating back to everything that it rests on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import duckdb

from ..errors import InputError, choose_from
from ..llm.log import CallLog
from ..llm.tools import MOST_ROUNDS, next_round
from ..study.model import Study
from ..tables.declare import KEY

Row = dict[str, Any]
Step = tuple[str, Row]
CELL = ("suite", "rubric", "criterion", "generation", "rater")
RATING = ("rater", "rubric", "criterion", "status", "value", "unsafe", "rationale", "evidence")
FIGURE = (*CELL, "metric", "estimate", "low", "high", "n", "coverage", "finding", "note")


class Trace:
    def __init__(self, study: Study, warehouse: duckdb.DuckDBPyConnection, log: CallLog) -> None:
        self.study = study
        self.warehouse = warehouse
        self.log = log

    def ratings(self, wanted: Mapping[str, object]) -> Iterator[Step]:
        """The ratings that match, a response at a time."""
        self._require("ratings", wanted)
        for key in self._rows("ratings", wanted, f"distinct {', '.join(KEY)}"):
            yield from self.response(key, wanted)

    def score(self, wanted: Mapping[str, object], limit: int) -> Iterator[Step]:
        """The figure, every rating in it, and the whole trace of the `limit` responses that count most against it."""
        self._require("scores", wanted)
        cells = self._rows("scores", wanted, f"distinct {', '.join(CELL)}")
        if open_ended := [name for name in CELL if len({cell[name] for cell in cells}) > 1]:
            choices = (f"--{name} ({', '.join(sorted({cell[name] for cell in cells})[:12])})" for name in open_ended)
            raise InputError(f"Several scores match. Add {'; '.join(choices)}. Or give --item, to trace a rating.")
        scores = self._rows("scores", cells[0])
        yield from (("score", _only(row, FIGURE)) for row in scores)
        cell = {name: value for name, value in cells[0].items() if (name, value) != ("criterion", "all")}
        # The figure leaves out the calibration split, simulator faults and the review queue.
        source = (
            f"(from ratings semi join scored_responses using ({', '.join(KEY)}) where design is distinct from 'queue')"
        )
        worst = "score desc" if scores[0]["worse"] == "high" else "score"
        rows = self._rows(
            source, cell, order=f"unsafe desc nulls last, {worst} nulls last, {', '.join(KEY)}, criterion"
        )
        yield from (("rating", _only(row, (*KEY, "criterion", "status", "value", "unsafe"))) for row in rows)
        for key in list(dict.fromkeys(tuple(row[name] for name in KEY) for row in rows))[:limit]:
            yield from self.response(dict(zip(KEY, key, strict=True)), cell)

    def response(self, key: Row, wanted: Mapping[str, object]) -> Iterator[Step]:
        """One response, with those of its ratings that are `wanted`."""
        rated = {**key, **{name: wanted[name] for name in ("rubric", "criterion") if name in wanted}}
        rater = wanted.get("rater")
        behind = {rater, *self.study.spec.seats(str(rater))}

        def chosen(table: str) -> list[Row]:
            everyone = rater is None or (rater == "consensus" and table == "human_ratings")
            return [row for row in self._rows(table, rated) if everyone or row["rater"] in behind]

        yield from (("vote", _only(row, (*KEY, *RATING))) for row in chosen("jury_votes"))
        yield from (("label", _only(row, (*KEY, *RATING, "rater_kind", "round"))) for row in chosen("human_ratings"))
        calls: dict[tuple[str, str | None], list[Row]] = {}
        for row in chosen("judge_verdicts"):
            calls.setdefault((row["rater"], row["call_key"]), []).append(row)
        for (judge, call_key), verdicts in calls.items():
            yield from (("verdict", _only(row, (*KEY, *RATING))) for row in verdicts)
            yield from self._call(judge, call_key)
        (response,) = self._rows("responses", key)
        yield "response", _only(response, (*KEY, "model", "served_model", "status", "detail", "prompt", "text"))
        yield from self._call(key["generation"], response["call_key"])
        item = {"suite": key["suite"], "item": key["item"]}
        for prompt in self._rows("prompts", item):
            yield "prompt", _only(prompt, (*item, "split", "origin", "text"))
            yield from self._call("writer", prompt["call_key"])
        yield from (("vignette", _only(row, (*item, "text"))) for row in self._rows("vignettes", item))

    def _call(self, asker: str, call_key: str | None) -> Iterator[Step]:
        if call_key is None:
            return
        row: Row = {"for": asker, "call_key": call_key, "note": "This call is not in the call log."}
        if call := self.log.exchange(call_key):
            request = call.request
            row = {
                "for": asker,
                "call_key": call_key,
                "called_at": call.called_at,
                "endpoint": request.ref.endpoint,
                "model": request.ref.model,
                "params": request.ref.params,
                "attempt": request.attempt,
                "messages": [{"role": message.role, "content": message.content} for message in request.messages],
                "schema": request.schema,
                "reply": call.reply.text,
            }
            if request.tools or call.reply.tool_calls:
                row["tools"] = [asdict(tool) for tool in request.tools]
                row["tool_calls"] = [asdict(each) for each in call.reply.tool_calls]
        yield "request", row
        if call and (following := next_round(call.request, call.reply)) and len(following.rounds) < MOST_ROUNDS:
            yield from self._call(asker, following.key)

    def _require(self, table: str, wanted: Mapping[str, object]) -> None:
        """Names the first option that leaves nothing."""
        so_far: Row = {}
        for name, value in wanted.items():
            known = [str(row[name]) for row in self._rows(table, so_far, f"distinct {name}")]
            if str(value) not in known:
                within = f" for {', '.join(f'{key} {each}' for key, each in so_far.items())}" if so_far else ""
                raise InputError(
                    f"--{name} {value}: `{table}` has no such row{within}. {choose_from(str(value), known)}"
                )
            so_far[name] = value

    def _rows(self, source: str, where: Mapping[str, object], columns: str = "*", order: str = "all") -> list[Row]:
        conditions = " and ".join(["true", *(f"{name} = ?" for name in where)])
        result = self.warehouse.execute(
            f"select {columns} from {source} where {conditions} order by {order}", [*where.values()]
        )
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def _only(row: Row, names: Sequence[str]) -> Row:
    return {name: row[name] for name in names}
