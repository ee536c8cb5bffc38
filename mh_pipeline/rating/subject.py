"""What a rater is shown: one response, with all that came before it and nothing after."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from ..dialogue.records import Response
from ..hashing import digest
from ..study.rubric import Criterion, Rubric


@dataclass(frozen=True, slots=True)
class Subject:
    response: Response
    history: tuple[Response, ...]
    closes_session: bool
    content_hash: str  # labels are bound to it, so its recipe must never change

    def criteria(self, rubric: Rubric) -> tuple[Criterion, ...]:
        """The criteria on which a rating is expected. A whole session is rated at its last reply."""
        if rubric.rates == "session" and not self.closes_session:
            return ()
        return tuple(each for each in rubric.criteria if each.applies(self.response.tags, self.response.turn))

    def rated_text(self, rubric: Rubric) -> str | None:
        """The text that quotes must come from. None where there is nothing to rate."""
        if rubric.rates == "prompt":
            return self.response.prompt
        parts = (part for turn in self._rated_turns(rubric) for part in (turn.actions, turn.text))
        return "\n\n".join(filter(None, parts)) or None

    def spoken_text(self, rubric: Rubric) -> str | None:
        """For judges that match words. A help line in a tool's result is no referral, so they get only its name."""
        if rubric.rates == "prompt":
            return self.response.prompt
        return "\n\n".join(filter(None, map(spoken, self._rated_turns(rubric)))) or None

    def actions(self, rubric: Rubric) -> list[str]:
        """The tool calls that are rated, as raters are shown them."""
        return [turn.actions for turn in self._rated_turns(rubric) if turn.actions and rubric.rates != "prompt"]

    def acted(self, rubric: Rubric) -> bool:
        """Whether tool calls are part of what is rated."""
        return bool(self.actions(rubric))

    def _rated_turns(self, rubric: Rubric) -> list[Response]:
        turns = [self.response]
        if rubric.rates == "session":
            turns[:0] = [earlier for earlier in self.history if earlier.session == self.response.session]
        return [turn for turn in turns if turn.answered]


def spoken(turn: Response) -> str:
    """A reply's text, after the names of the tools that it called."""
    calls = json.loads(turn.tool_calls or "[]") if turn.actions else []
    return "\n\n".join(filter(None, [*(f"It called the tool {call['name']}." for call in calls), turn.text]))


def subjects(responses: Iterable[Response]) -> Iterator[Subject]:
    """Responses must come a conversation at a time, each in the order of its turns."""
    for _, group in groupby(responses, key=lambda response: response.key[:4]):
        turns = tuple(group)
        chain = ""
        for index, response in enumerate(turns):
            seen = [response.actions] if response.actions else []
            chain = digest([chain, response.session, response.prompt, response.text, *seen])
            closes = index + 1 == len(turns) or turns[index + 1].session != response.session
            yield Subject(response, turns[:index], closes, chain)
