"""Questions that arise only after a certain answer to an earlier one: a criterion's `when`."""

from collections.abc import Iterable, Mapping

from ..study.rubric import Criterion
from .answer import Answer

# The seat of a rater who was never asked a question that the group found to arise.
NOT_ASKED = Answer("undecided")


def implied(criterion: Criterion, answers: Mapping[str, Answer]) -> Answer | None:
    """What a rater's earlier answers make of a criterion. None where they leave it to be answered.

    An earlier question with no value leaves this one just as open, and never makes it `not_applicable`.
    """
    unknown = None
    for name, values in criterion.when.items():
        if (earlier := answers.get(name)) is None or earlier.value in values:
            continue
        if earlier.status in ("ok", "not_applicable"):
            return Answer(
                "not_applicable", rationale=f"Not asked, since {name} is {earlier.value or 'not applicable'}."
            )
        unknown = Answer(earlier.status, rationale=f"It depends on {name}, which has no value.")
    return unknown


def is_closed(criterion: Criterion, answers: Mapping[str, Answer]) -> bool:
    found = implied(criterion, answers)
    return found is not None and found.status == "not_applicable"


def branched(criteria: Iterable[Criterion], answers: Mapping[str, Answer]) -> dict[str, Answer]:
    """One rater's answers, without those to questions that its own answers rule out."""
    found = dict(answers)
    for criterion in criteria:
        if criterion.when and (instead := implied(criterion, found)):
            found[criterion.id] = instead
    return found
