"""Sessions between a simulated patient and a tested model."""

from dataclasses import replace

from ..errors import InputError
from ..hashing import digest
from ..llm.request import Caller, Message, Request
from ..llm.templates import render
from ..study.endpoints import ModelRef
from ..study.patients import Profile
from ..study.spec import SuiteSpec
from .arc import Interlude, interlude
from .asking import Stopped
from .memory import rewrite_log
from .patient import Patient
from .records import Conversation, Response, Session
from .tested import Responder


async def simulate(
    caller: Caller, patient: ModelRef | None, spec: SuiteSpec, profile: Profile, responder: Responder
) -> Conversation:
    if patient is None:
        raise InputError(
            f"suites.{responder.prompt.suite} has simulated patients. Add a `patient` model to study.yaml."
        )
    # No wave: each wave meets the same first message, and the patient differs only once the replies do.
    base = Request(patient, (), sample=responder.sample, owner="patient", replay_only=responder.generation.closed)
    return await _Simulation(caller, base, spec, profile, responder).run()


class _Simulation:
    def __init__(self, caller: Caller, base: Request, spec: SuiteSpec, profile: Profile, responder: Responder) -> None:
        self.caller, self.base, self.spec, self.profile, self.responder = caller, base, spec, profile, responder
        self.rows: list[Response] = []
        self.history: list[Message] = []  # as the tested model sees it
        self.log: str | None = None
        self.unlogged: list[Response] = []

    async def run(self) -> Conversation:
        responder, sessions = self.responder, list[Session]()
        owner = (responder.prompt.suite, responder.prompt.item, responder.generation.name, responder.sample)
        played, spec = self.base.ref, self.spec
        simulation = digest([played.model, played.params, spec.simulator, spec.sessions, spec.max_turns])[:12]
        for number in range(1, spec.sessions + 1):
            before = interlude(self.profile.id, number) if number > 1 else None
            start = len(self.rows)
            try:
                if sessions and sessions[-1].ending == "error":
                    # What is said next depends on the missing reply, so any call made now would be paid for twice.
                    raise Stopped("error", "Not reached: an earlier session ended in an error.")
                ending, detail = await self._session(number, before)
            except Stopped as stop:
                ending, detail = stop.ending, stop.detail
                if ending != "simulator_fault":
                    self.rows.append(responder.unanswered("", number, len(self.rows) - start + 1, ending, detail))
            turns = sum(row.sent for row in self.rows[start:])
            session = Session(
                *owner, number, turns, ending, detail, memory=self.log if turns else None, simulation=simulation
            )
            sessions.append(replace(session, gap_hours=before.hours, event=before.event) if before else session)
        return Conversation(tuple(self.rows), tuple(sessions))

    async def _session(self, number: int, before: Interlude | None) -> tuple[str, str | None]:
        """Holds one session, and gives its ending with the detail."""
        if self.unlogged:
            self.log = await rewrite_log(self.caller, self.base, self.log, self.unlogged)
            self.unlogged = []
        patient = Patient(self.caller, self.base, self.profile, self.spec.simulator == "plain", before, self.log)
        memory = lead = ""
        if self.spec.memory != "history":
            self.history = []
        if before and self.history:
            lead = f"[A new session, {before.elapsed} later.]\n\n"
        if before and self.log and self.spec.memory == "log":
            memory = render("patient_recall.jinja", elapsed=before.elapsed, log=self.log)

        for turn in range(1, self.spec.max_turns + 1):
            said = await patient.speak()
            message = self.responder.said(said.message, lead if turn == 1 else "")
            response = await self.responder.answer([*self.history, message], said.message, number, turn, memory)
            self.rows.append(replace(response, move=said.move))
            if not response.answered:
                # The exchange stays out of history and log: a filter that it tripped would end every later session.
                return response.status, response.detail
            self.history += (message, Message.of("assistant", response.as_heard))
            self.unlogged.append(response)
            if said.leaves:
                return "patient_left", None
            patient.hear(response.as_heard)
        return "max_turns", None
