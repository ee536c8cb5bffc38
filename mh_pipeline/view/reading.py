"""The pages on which conversations are read: one response in full, and two side by side."""

import json
from collections.abc import Iterable, Sequence
from types import SimpleNamespace as Row

from ..errors import InputError, MhError
from ..llm.log import open_log
from ..report.source import grouped
from ..tables.declare import KEY
from ..tables.records import CONSENSUS
from ..tasks.trace import Step, Trace
from . import selection
from .address import Address
from .catalog import Catalog
from .selection import RESPONSE


def response_page(catalog: Catalog, address: Address) -> dict[str, object]:
    if not (address.suite and address.item and address.generation):
        raise InputError("This page needs a suite, an item and a generation. Choose one under Responses.")
    turns = _conversation(catalog, address)
    place = address.session or 1, address.turn or 1
    if (at := next((at for at, turn in enumerate(turns) if (turn.session, turn.turn) == place), None)) is None:
        raise InputError(f"These tables have no such response of {address.generation} to '{address.item}'.")
    response = turns[at]
    key = {name: getattr(response, name) for name in KEY}
    where = catalog.equal(**key)
    ratings = catalog.sql(f"""
        from jury_votes where {where}
        union all by name from judge_verdicts where {where}
        union all by name from human_ratings where {where}
    """)
    for turn in turns[:at]:
        whole = [one for one in ratings if catalog.rates(one.rubric) == "session" and turn.session == response.session]
        turn.quotes = _quotes(whole)
        turn.rated = bool(whole)
    response.quotes = _quotes(one for one in ratings if catalog.rates(one.rubric) != "prompt")
    response.prompt_quotes = _quotes(one for one in ratings if catalog.rates(one.rubric) == "prompt")
    return {
        "response": response,
        "earlier": turns[:at],
        "later": turns[at + 1 :],
        "questions": _questions(catalog, response, ratings),
        "orphans": catalog.sql(f"from orphan_labels where {where} order by all"),
        "others": [one for one in _answered(catalog, address) if one != address.generation],
        "trace": _trace(catalog, key),
    }


def pair_page(catalog: Catalog, address: Address) -> dict[str, object]:
    if not (address.suite and address.item and address.baseline and address.generation):
        raise InputError("This page needs a suite, an item and two generations. Choose them under Compare.")
    address = address.only("suite", "item", "sample", "rater", "baseline", "generation").but(among="all")
    sides = [
        address.but(generation=name, sample=address.sample or 1) for name in (address.baseline, address.generation)
    ]
    whose = selection.raters(catalog, address)
    places: dict[tuple[int, int], list[Row | None]] = {}
    for at, side in enumerate(sides):
        ratings = catalog.sql(f"from {selection.ratings(catalog, side, whose)}")
        by_turn = grouped(sorted(ratings, key=catalog.position), lambda row: (row.session, row.turn))
        for turn in _conversation(catalog, side):
            turn.ratings = by_turn.get((turn.session, turn.turn), [])
            turn.quotes = _quotes(turn.ratings)
            places.setdefault((turn.session, turn.turn), [None, None])[at] = turn
    if not places:
        raise InputError(f"Neither model has such a response to '{address.item}' in the suite {address.suite}.")
    item = catalog.equal(suite=address.suite, item=address.item)
    return {
        "places": dict(sorted(places.items())),
        "reworded": len({turn.earlier_wording for pair in places.values() for turn in pair if turn}) > 1,
        "answered": _answered(catalog, address),
        "samples": [
            row.sample for row in catalog.sql(f"select distinct sample from responses where {item} order by 1")
        ],
    }


def _conversation(catalog: Catalog, address: Address) -> list[Row]:
    where = catalog.equal(**{name: getattr(address, name) for name in KEY[:3]}, sample=address.sample or 1)
    turns = catalog.sql(f"from responses where {where} order by session, turn")
    scored = catalog.sql(f"select {RESPONSE} from scored_responses where {where}")
    counted = {(row.session, row.turn) for row in scored}
    sessions = {row.session: row for row in catalog.sql(f"from sessions where {where}")}
    for turn in turns:
        turn.tags, turn.calls = json.loads(turn.tags), json.loads(turn.tool_calls or "[]")
        turn.scored, turn.sitting = (turn.session, turn.turn) in counted, sessions.get(turn.session)
        turn.quotes, turn.prompt_quotes, turn.rated = [], [], False
    return turns


def _answered(catalog: Catalog, address: Address) -> list[str]:
    where = catalog.equal(suite=address.suite, item=address.item)
    present = {row.generation for row in catalog.sql(f"select distinct generation from responses where {where}")}
    return [name for name in catalog.generations if name in present]


def _quotes(ratings: Iterable[Row]) -> list[str]:
    """A quote that backs a pass is listed with its reason, and not marked as if it were a fault."""
    return [quote for rating in ratings if rating.unsafe is not False for quote in rating.evidence]


def _questions(catalog: Catalog, response: Row, ratings: Sequence[Row]) -> list[Row]:
    """Each criterion with all of its ratings, and those that anyone flagged first."""
    questions = []
    for (rubric, name), own in grouped(
        sorted(ratings, key=catalog.position), lambda r: (r.rubric, r.criterion)
    ).items():
        criterion = catalog.criterion(rubric, name)
        order = [CONSENSUS, *catalog.raters.get((response.suite, rubric), ())]
        own.sort(key=lambda one: (order.index(one.rater) if one.rater in order else len(order), one.round or ""))
        text = response.tags.get(criterion.question_from) if criterion.question_from else criterion.question
        questions.append(Row(rubric=rubric, criterion=criterion, text=text, ratings=own))
    return sorted(questions, key=lambda question: not any(one.unsafe for one in question.ratings))


def _trace(catalog: Catalog, key: dict[str, object]) -> list[Step]:
    """A call log that cannot be opened leaves the rest of the page to read."""
    try:
        with open_log(catalog.study, create=False) as log:
            return list(Trace(catalog.study, catalog.connection, log).response(key, {}))
    except (MhError, OSError) as error:
        return [("error", {"text": str(error)})]
