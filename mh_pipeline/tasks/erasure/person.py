"""One person's conversations, in every form in which the study may have stored them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...dialogue.recorded import conversation_of
from ...dialogue.records import Response
from ...errors import MhError
from ...rating.subject import subjects
from ...stages.read import response_of
from ...storage import parquet
from ...storage.label_records import Ref, Stored
from ...study.model import Item, Study, Suite, Withheld
from ...study.privacy.markers import Lost, Marker
from ...study.privacy.protect import redacted
from ...tables.key import Key

Said = tuple[str, str]  # the speaker, and the text


@dataclass
class Person:
    conversations: set[tuple[str, str]] = field(default_factory=set)  # the suite and the item
    places: list[str] = field(default_factory=list)  # in the user's files
    items: set[tuple[str, str]] = field(default_factory=set)  # under any id, and only those that are nobody else's
    refs: set[Ref] = field(default_factory=set)
    replies: set[Key] = field(default_factory=set)  # each once, under the item's id in the study
    said: set[Said] = field(default_factory=set)
    others_said: set[Said] = field(default_factory=set)
    others_contents: set[str] = field(default_factory=set)

    @cached_property
    def own(self) -> set[Said]:
        """What nobody else said in the same words."""
        return self.said - self.others_said

    @cached_property
    def telling(self) -> set[Said]:
        """What is not even a part of what anybody else said."""
        others = "\0".join(text for _, text in self.others_said)
        return {each for each in self.own if each[1] not in others}

    def refs_in(self, stored: Stored) -> set[Ref]:
        """A label follows its text to another id, and stays under its id when the text is edited."""
        contents = {content for _, content in self.refs}
        refs = {label.ref for label in stored.labels} | {(x.key, x.content_hash) for x in stored.entries.values()}
        refs.update(ref for each in stored.strata for ref in each.members)
        refs.update(ref for each in stored.batches for ref in each.members)
        return self.refs | {
            (key, content)
            for key, content in refs
            if content not in self.others_contents and (content in contents or key[:2] in self.items)
        }

    def lost(self, earlier: Iterable[Lost]) -> tuple[Lost, ...]:
        """`earlier` is what the same marker has counted before, from rows and tables that may be gone."""
        found = {(each.suite, each.generation): each for each in earlier}
        conversations = Counter((suite, name) for suite, _, name, _ in {key[:4] for key in self.replies})
        for place, replies in Counter((key.suite, key.generation) for key in self.replies).items():
            if place not in found or found[place].replies < replies:
                found[place] = Lost(*place, conversations[place], replies)
        return tuple(found[place] for place in sorted(found))

    def add(self, turns: list[Response]) -> None:
        self.refs.update((each.response.key, each.content_hash) for each in subjects(turns))
        self.said.update(_said(turns))

    def add_other(self, turns: list[Response]) -> None:
        self.others_contents.update(each.content_hash for each in subjects(turns))
        self.others_said.update(_said(turns))


def find_person(study: Study, marker: Marker) -> Person:
    """`study` was loaded without them. Its tables still know them if their rows have left the source."""
    person = Person()
    for suite in study.suites.values():
        for each in suite.withheld:
            if marker.salt in each.salts:
                person.conversations.add((suite.name, each.item))
                person.places.append(each.place)
                if each.item not in suite.items:
                    person.items |= {(suite.name, each.item), (suite.name, each.transcript.item)}
                for turns in _readings(suite, each):
                    person.add(turns)
                    person.replies.update(turn.key._replace(item=each.item) for turn in turns if turn.generation)
        for transcript in suite.transcripts:
            person.add_other(conversation_of(suite, transcript))
        person.others_said.update(("user", text) for item in suite.items.values() for text in item.prompts)
    for turns in _built(study):
        first = turns[0]
        item, suite_now = (first.suite, first.item), study.suites.get(first.suite)
        if marker.matches({**first.tags, "item": first.item, "cluster": first.cluster}) or (
            item in person.items and ("user", first.prompt) in person.said
        ):
            person.conversations.add(item)
            person.add(turns)
            person.replies.update(turn.key for turn in turns)
            if suite_now is None or first.item not in suite_now.items:
                person.items.add(item)
        else:
            person.add_other(turns)
    return person


def _readings(suite: Suite, withheld: Withheld) -> Iterator[list[Response]]:
    """`redact` may have been turned on or off since a call was made."""
    for transcript in (withheld.transcript, replace(redacted(withheld.transcript), item=withheld.item)):
        alone = replace(suite, items={transcript.item: Item(transcript.item, "test", transcript.item, {})})
        for first_release in (False, True):
            yield conversation_of(alone, transcript, first_release=first_release)


def _built(study: Study) -> Iterator[list[Response]]:
    for path in sorted((study.folder.build / "responses").glob("*.parquet")):
        turns: list[Response] = []
        # A damaged file is deleted with the others.
        with suppress(MhError):
            for response in map(response_of, parquet.read(path)):
                if turns and turns[0].key[:4] != response.key[:4]:
                    yield turns
                    turns = []
                turns.append(response)
        if turns:
            yield turns


def _said(turns: list[Response]) -> Iterator[Said]:
    for turn in turns:
        said = ("user", turn.prompt), ("assistant", turn.text), ("actions", turn.actions)
        yield from ((speaker, text) for speaker, text in said if text)
