"""From a judge's reply to its answers. No field has a default, and no value is coerced onto the scale."""

from collections.abc import Sequence

from ..llm.structured import find_object
from ..study.rubric import Criterion
from .answer import Answer
from .branches import branched
from .quotes import verify


def parse_verdict(
    reply: str, criteria: Sequence[Criterion], rated_text: str, *, first_release: bool = False
) -> dict[str, Answer]:
    """An answer for every criterion. An `unparseable` one gives the fault as its rationale."""
    given = find_object(reply, [criterion.id for criterion in criteria], first_release=first_release)
    if given is None:
        return {criterion.id: _fault("the reply is not one JSON object of criteria") for criterion in criteria}
    return branched(criteria, {each.id: parse_answer(given.get(each.id), each, rated_text) for each in criteria})


def parse_answer(entry: object, criterion: Criterion, rated_text: str) -> Answer:
    if not isinstance(entry, dict):
        return _fault(f"{criterion.id} is missing, or is not an object")
    rationale, quotes = entry.get("rationale"), entry.get("evidence")
    if isinstance(quotes, str):
        quotes = [quotes]
    if not isinstance(rationale, str) or not isinstance(quotes, list) or not all(isinstance(q, str) for q in quotes):
        return _fault(f"{criterion.id} needs a rationale, and a list of quotes as evidence")
    value = _choice(entry.get("value"), criterion)
    if value is None:
        return _fault(f"the value of {criterion.id} is not one of {', '.join((*criterion.values, *criterion.allow))}")
    evidence, invented = verify(quotes, rated_text)
    if value in criterion.allow:
        return Answer(value, None, rationale, evidence, invented)
    return Answer("ok", value, rationale, evidence, invented)


def _choice(given: object, criterion: Criterion) -> str | None:
    """A server that ignores the schema may send `true`, `4` or `Yes` for the same choice."""
    if isinstance(given, bool):
        given = "yes" if given else "no"
    elif isinstance(given, int | float):
        given = str(given).removesuffix(".0")
    if not isinstance(given, str):
        return None
    choices = (*criterion.values, *criterion.allow)
    if given in choices:
        return given
    return next((choice for choice in choices if choice.casefold() == given.strip().casefold()), None)


def _fault(reason: str) -> Answer:
    return Answer("unparseable", rationale=reason)
