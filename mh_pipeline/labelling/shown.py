"""What a blind rater sees of a response, and the records that keep it beside the labels."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

from ..rating.subject import Subject, subjects
from ..storage.label_records import Question, Record, Stored, Turn
from ..study.rubric import Criterion, Rubric

BRACKETS = str.maketrans("⟦⟧〚〛", "[][]")


class Message(TypedDict):
    session: int
    speaker: str  # `user` or `assistant`
    text: str
    rated: bool
    cut: bool  # by a length limit, which judges are told too
    actions: str | None  # the reply's tool calls, where the suite shows them


def messages(subject: Subject, rubric: Rubric) -> list[Message]:
    """All that was said up to the rated text, and nothing else: no later turn, profile, move, model or verdict."""
    last = subject.response
    found: list[Message] = []
    for turn in (*subject.history, last):
        rated_prompt = rubric.rates == "prompt" and turn is last
        found.append(
            Message(session=turn.session, speaker="user", text=turn.prompt, rated=rated_prompt, cut=False, actions=None)
        )
        if turn.answered and (turn.text or turn.actions) and not rated_prompt:
            whole = rubric.rates == "session" and turn.session == last.session
            rated = whole or (rubric.rates == "response" and turn is last)
            cut = turn.status == "truncated"
            found.append(
                Message(
                    session=turn.session,
                    speaker="assistant",
                    text=turn.text or "",
                    rated=rated,
                    cut=cut,
                    actions=turn.actions,
                )
            )
    return found


def with_actions(text: str, actions: str | None) -> str:
    """A reply as plain text, for a spreadsheet. Only its real actions can stand in these brackets."""
    if actions is None:
        return text
    done = (
        f"Actions, which the user did not read:\n{actions.translate(BRACKETS)}" if actions else "No action was taken."
    )
    return f"⟦{done}⟧\n{text.translate(BRACKETS) or '⟦The assistant sent no message.⟧'}"


def unstored(stored: Stored, shown: Iterable[tuple[Subject, Criterion]]) -> Iterator[Record]:
    """The turns and questions that the store does not hold yet."""
    seen: set[str] = set()

    def new(content: str) -> bool:
        fresh = content not in seen and content not in stored.turns and content not in stored.questions
        seen.add(content)
        return fresh

    asked: set[tuple[int, str]] = set()
    for subject, criterion in shown:
        if subject.content_hash not in seen and subject.content_hash not in stored.turns:
            previous = None
            for each in subjects((*subject.history, subject.response)):
                if new(each.content_hash):
                    said = each.response
                    yield Turn(
                        each.content_hash, previous, said.session, said.turn, said.prompt, said.text, said.actions
                    )
                previous = each.content_hash
        question = criterion.question_for(subject.response.tags)
        if (id(criterion), question) not in asked:
            asked.add((id(criterion), question))
            if new(shown_hash := criterion.shown_hash(subject.response.tags)):
                yield Question(shown_hash, question, criterion.definition, dict(criterion.scale))
