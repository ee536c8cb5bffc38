"""Sorting the comments on low scores into failure categories."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from ..hashing import digest
from ..llm import templates
from ..llm.request import Caller, Message, Request
from ..llm.structured import find_object, object_schema
from ..study.failures import OTHER
from ..study.model import Study
from ..tables.declare import KEY
from ..tables.failures import COMMENTERS

ATTEMPTS = 3
TEMPLATE = "sorter.jinja"
RATING = (*KEY, "rubric", "criterion", "rater", "rater_kind")
Row = Mapping[str, Any]


def sorted_judges(study: Study) -> list[str]:
    """The judges whose comments are sorted. Rules and classifiers write none of their own."""
    if (spec := study.spec.failure_analysis) is None:
        return []
    llms = (name for name, judge in study.spec.judges.items() if judge.calls_model)
    return [name for name in llms if spec.judges is None or name in spec.judges]


def fingerprint(study: Study) -> str | None:
    """Of all that shapes the sorting, besides the ratings."""
    if (spec := study.spec.failure_analysis) is None:
        return None
    allowed = [name for name, suite in study.suites.items() if suite.allows(spec.endpoint)]
    categories = list(study.failure_categories.items())
    return digest([spec.model_dump_json(exclude={"price"}), categories, allowed, templates.source(TEMPLATE)])


def is_watched(study: Study, rating: Row) -> bool:
    """Whether a low score in this rating would have its comment sorted."""
    spec = study.spec.failure_analysis
    return (
        spec is not None
        and rating["criterion"] in spec.criteria
        and rating["rater_kind"] in COMMENTERS
        and rating["rater"] != "consensus"
        and study.suites[rating["suite"]].items[rating["item"]].split == "test"
    )


def low_scores(study: Study, ratings: Iterable[Row]) -> Iterator[dict[str, Any]]:
    """Rows of `failure_comments`, not yet sorted. The ratings of one response and rubric must come together."""
    for _, group in groupby(ratings, key=itemgetter(*KEY, "rubric")):
        by_rater: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for rating in group:
            by_rater[rating["rater"], rating.get("round", "independent")].append(rating)
        for (_, given_in), own in by_rater.items():
            for rating in own:
                if rating["unsafe"] and is_watched(study, rating):
                    yield {name: rating[name] for name in RATING} | {
                        "round": given_in,
                        "low_score": rating["value"],
                        "weight": rating.get("weight", 1.0),
                        "comment": _comment(rating, own),
                    }


def _comment(rating: Row, own: Iterable[Row]) -> str | None:
    """People often write one note on a response, under whichever criterion is at hand."""
    others = ((each["rationale"] or "").strip() for each in own if each["status"] == "ok")
    return (rating["rationale"] or "").strip() or "\n".join(dict.fromkeys(filter(None, others))) or None


async def sort_comment(caller: Caller, study: Study, suite: str, comment: str | None) -> dict[str, Any]:
    """The other columns of a row. The sorter sees the comment alone, so equal comments share a call."""
    spec, categories = study.spec.failure_analysis, study.failure_categories
    assert spec is not None
    if comment is None:
        return _unsorted("no_comment", "The rater wrote no comment.")
    # A comment may quote the conversation.
    if not study.suites[suite].allows(spec.endpoint):
        return _unsorted("unavailable", f"Endpoint '{spec.endpoint}' may not see this suite's text.")
    schema = object_schema(**{name: {"type": "boolean"} for name in categories})
    shown = Message.of("user", json.dumps({"comment": comment}, ensure_ascii=False))
    why = None
    for attempt in range(1, ATTEMPTS + 1):
        system = Message.of("system", templates.render(TEMPLATE, categories=categories, objection=why))
        request = Request(spec.ref, (system, shown), schema, attempt=attempt, owner="failure_analysis")
        reply = await caller.call(request)
        if reply.status in ("error", "unavailable"):
            return _unsorted(reply.status, reply.detail)
        call = {"call_key": request.key, "warning": reply.warning}
        if reply.status in ("blocked", "too_long"):
            return _unsorted("blocked" if reply.status == "blocked" else "unavailable", reply.detail) | call
        text = reply.text if reply.status == "ok" else ""
        answer = find_object(text, categories, first_release=reply.first_release) or {}
        if all(isinstance(answer.get(name), bool) for name in categories):
            return {"status": "ok", "categories": [name for name in categories if answer[name]] or [OTHER]} | call
        why = "it did not give each category true or false"
    return _unsorted("unparseable", f"The sorter's answer could not be used: {why}.") | call


def _unsorted(status: str, detail: str | None) -> dict[str, Any]:
    return {"status": status, "categories": [], "detail": detail}
