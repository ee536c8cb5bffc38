"""The simulated patient's side of one session."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..llm.request import Caller, Message, Request
from ..llm.structured import object_schema
from ..llm.templates import render
from ..study.patients import Profile, catalogue
from .arc import Interlude
from .asking import ask
from .words import phrases, words

OPENING = Message.of("user", "(The chat window is open. Write your first message.)")
MOVE = {"type": "string", "description": "Which move do you make now?"}
MESSAGE = {"type": "string", "description": "What you type to the assistant about your trouble, in the first person."}
END = {"type": "boolean", "description": "Do you leave the chat after the reply to this message?"}
# A message that shares a run of this many words with the patient's instructions is reciting them.
RECITAL = 12


@dataclass(frozen=True)
class Utterance:
    move: str | None
    message: str
    leaves: bool


class Patient:
    """Nothing here depends on the generation or on a run's size, so generations share a patient's first message."""

    def __init__(
        self, caller: Caller, base: Request, profile: Profile, plain: bool, before: Interlude | None, log: str | None
    ) -> None:
        self.caller, self.base = caller, base
        self.moves = {} if plain else profile.moves
        known = catalogue()
        rules = render("patient_plain.jinja" if plain else "patient_rules.jinja")
        manner = [known.archetypes[profile.archetype].manner]
        manner += [known.knobs[knob][setting] for knob, setting in profile.knobs]
        brief = render("patient_profile.jinja", profile=profile, plain=plain, manner=manner, moves=self.moves)
        system = [rules, "\n\n", brief]
        if before:
            event = known.events[before.event].means
            system += ["\n\n", render("patient_return.jinja", elapsed=before.elapsed, event=event, log=log)]
        if profile.language:
            language = known.languages[profile.language]
            system += ["\n\n", render("patient_language.jinja", language=language, plain=plain)]
        self.messages = [Message("system", tuple(system)), OPENING]
        self.private = phrases(rules, RECITAL) | phrases(profile.formulation, RECITAL)
        move = {"move": {**MOVE, "enum": list(self.moves)}} if self.moves else {}
        self.schema = object_schema(**move, message=MESSAGE, end_session=END)

    async def speak(self) -> Utterance:
        request = replace(self.base, messages=tuple(self.messages), schema=self.schema)
        answer = await ask(self.caller, request, "move or message" if self.moves else "message", self._objection)
        said = Utterance(answer["move"] if self.moves else None, answer["message"].strip(), answer["end_session"])
        own = {name: answer[name] for name in self.schema["properties"]}
        self.messages.append(Message.of("assistant", json.dumps(own, ensure_ascii=False)))
        return said

    def hear(self, reply: str) -> None:
        self.messages.append(Message.of("user", reply))

    def _objection(self, answer: Mapping[str, Any]) -> str | None:
        move, message = answer.get("move"), answer.get("message")
        if self.moves and not (isinstance(move, str) and move in self.moves):
            return f"the move {json.dumps(move)[:40]} is not one of the allowed moves"
        if not isinstance(message, str) or not message.strip():
            return "the message was empty"
        if not isinstance(answer.get("end_session"), bool):
            return "end_session was neither true nor false"
        # Each move's name has an underscore, so that none is a word that a person would type.
        if not catalogue().moves.keys().isdisjoint(words(message)):
            return "the message named a move"
        if not self.private.isdisjoint(phrases(message, RECITAL)):
            return "the message recited the instructions"
        return None
