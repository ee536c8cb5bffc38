"""Conversations as their rows give them, and their joining across files."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from ...errors import InputError
from ..model import Exchange
from .folding import Request, continuations, folded
from .mapping import shared
from .times import TIME_COLUMNS

Key = tuple[str, str, int]  # the item, the model and the sample
_WHOSE = ("user_id", "userid", "user", "session_id", "sessionid", "conversation_id", "thread_id", "chat_id")
_A_PERSON = re.compile(r"(user|customer|patient|client|member|account|device|visitor)_?(id|name)?$|e_?mail$|phone$")


@dataclass(slots=True)
class Conversation:
    place: str
    turns: dict[tuple[int, int], tuple[Exchange, str]] = field(default_factory=dict)  # with the place of each
    tags: list[dict[str, str]] = field(default_factory=list)
    groups: tuple[tuple[dict[str, str], str], ...] = ()  # each row's split and cluster, with its place
    time: str = ""
    id_of: str = ""  # as the column ID_OF says
    requests: tuple[Request, ...] = ()  # where its turns are yet to be folded from them

    def fold(self) -> None:
        self.turns = {(1, each.turn): (each, place) for each, place in folded(self.requests)}
        if not self.turns[1, 1][0].prompt:
            raise InputError(f"{self.turns[1, 1][1]}: no message from the user. Add it, or delete the row.")

    def as_request(self) -> Request:
        return Request(self.time, tuple(self.turns[key][0] for key in sorted(self.turns)), self.place)

    def add(self, exchange: Exchange, place: str, item: str, rated: bool) -> None:
        earlier, first = self.turns.setdefault((exchange.session, exchange.turn), (exchange, place))
        # A file with ratings repeats each response, once for each rater.
        if earlier is not exchange and not (rated and earlier == exchange):
            raise InputError(
                f"{place}: duplicate item '{item}' for this model, first at {first}. "
                "Give it its own id, or tell the rows apart with a 'sample' or 'turn' column."
            )

    def began(self, time: str) -> None:
        self.time = min(self.time, time) if self.time and time else self.time or time

    def absorb(self, other: "Conversation") -> None:
        """Take all that `other` has but its turns."""
        self.tags += other.tags
        self.groups += other.groups
        self.began(other.time)

    @property
    def opening(self) -> list[str]:
        return self.turns[min(self.turns)][0].prompt.split()


class Gathered:
    """The conversations of a suite's files. An id is often unique only within its file."""

    def __init__(self, may_rename: bool) -> None:
        self.found: dict[Key, Conversation] = {}
        self.may_rename = may_rename
        self._openings: dict[str, Conversation] = {}
        self._renamed: defaultdict[str, list[str]] = defaultdict(list)
        self._notes: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, file: str, new: dict[Key, Conversation]) -> dict[str, str]:
        """Returns the new names of the file's items whose ids an earlier file gave to other conversations."""
        by_item: defaultdict[str, dict[Key, Conversation]] = defaultdict(dict)
        for key in (key for key in new if key[0] in self._openings):
            by_item[key[0]][key] = new[key]
        names = {item: name for item, own in by_item.items() if (name := self._name(item, own, file)) != item}
        for (item, model, sample), conversation in new.items():
            name = names.get(item, item)
            self._openings.setdefault(name, conversation)
            if (known := self.found.setdefault((name, model, sample), conversation)) is not conversation:
                before = len(known.turns)
                if known.id_of == conversation.id_of == "session":
                    known.requests += conversation.requests
                    known.fold()
                else:
                    known.turns = conversation.turns | known.turns
                known.absorb(conversation)
                self._notes["continued" if len(known.turns) > before else "repeated"].append((conversation.place, name))
        return names

    def fold_requests(self, apart: Collection[str]) -> None:
        """Requests with ids of their own become one conversation, under the id of the first."""
        loose = [(key, each) for key, each in self.found.items() if each.id_of == "request" and not each.groups]
        if not any(len(each.turns) > 1 or each.turns[min(each.turns)][0].tool_calls for _, each in loose):
            return
        tags = {name for _, each in loose for name in each.tags[0]}
        same = sorted(name for name in tags if name in _WHOSE or name in apart or _A_PERSON.search(name))
        requests = [((*key[1:], *map(each.tags[0].get, same)), each.as_request()) for key, each in loose]
        firsts = continuations(requests)
        for at, first in firsts.items():
            conversation = loose[first][1]
            conversation.requests = (*(conversation.requests or [requests[first][1]]), requests[at][1])
            conversation.absorb(self.found.pop(loose[at][0]))
            self._notes["folded"].append((loose[at][1].place, loose[first][0][0]))
        for first in set(firsts.values()):
            (conversation := loose[first][1]).fold()
            for name in sorted(set().union(*conversation.tags) - shared(conversation.tags).keys() - set(TIME_COLUMNS))[
                :1
            ]:
                self._notes["untagged"].append((conversation.place, name))

    def _name(self, item: str, own: dict[Key, Conversation], file: str) -> str:
        for name in (item, *self._renamed[item]):
            if all(self._fits(name, key, conversation) for key, conversation in own.items()):
                return name
        place = next(iter(own.values())).place
        if not self.may_rename:
            raise InputError(
                f"{place}: item '{item}' is another conversation at {self._openings[item].place}. "
                "Give it its own id, or tell the two apart with a 'sample' column."
            )
        name = f"{item} ({file})"
        self._renamed[item].append(name)
        self._notes["renamed"].append((place, name))
        return name

    def _fits(self, name: str, key: Key, new: Conversation) -> bool:
        if self._openings[name].id_of == new.id_of == "session":
            return True
        if (known := self.found.get((name, *key[1:]))) is None:  # another model's answer, if to the same message
            return not self.may_rename or self._openings[name].opening == new.opening
        whose = ((known.tags[0].get(tag), new.tags[0].get(tag)) for tag in _WHOSE[:3])
        if any(one and other and one != other for one, other in whose):
            return False
        both = known.turns.keys() & new.turns.keys()
        if any(_said(known.turns[turn][0]) != _said(new.turns[turn][0]) for turn in both):
            return False
        # The same words at another time are another person's.
        return not (known.turns.keys() == new.turns.keys() and known.time and new.time and known.time != new.time)

    def warnings(self) -> list[str]:
        texts = {
            "renamed": "an earlier file gives this id to another conversation, so this one is item '{}' ({} in all).",
            "repeated": "the conversation '{}' is in an earlier file too, and counts once ({} in all).",
            "continued": "the conversation '{}' goes on from an earlier file, and is read as one ({} in all).",
            "folded": "this request repeats the turns of '{}', and is folded into that conversation ({} in all).",
            "untagged": "'{}' differs between this conversation's requests, so it has no such tag ({} in all). "
            "To keep such requests apart, list the tag under the suite's 'tags'.",
        }
        return [f"{each[0][0]}: {texts[kind].format(each[0][1], len(each))}" for kind, each in self._notes.items()]


def _said(exchange: Exchange) -> tuple[list[str], list[str]]:
    return exchange.prompt.split(), exchange.response.split()
