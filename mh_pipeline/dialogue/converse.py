"""One generation's conversation about one item: a single turn, a script, or sessions with a simulated patient."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..hashing import digest
from ..llm.request import Caller, Message
from ..paths import LIBRARY
from ..study.endpoints import ModelRef
from ..study.model import Generation, Study, Suite
from ..study.patients import CATALOGUE
from .records import Conversation, Prompt, Response
from .simulate import simulate
from .takes import name_of, whole_take
from .tested import Responder

# Raise it when a change to this package's code changes the rows that it gives, so that stored ones go stale.
VERSION = 3


async def converse(
    caller: Caller, study: Study, suite: Suite, prompt: Prompt, generation: Generation, sample: int
) -> Conversation:
    """Depends on nothing but its arguments and the caller's replies, so a run resumes by replaying the call log."""
    patient = study.spec.patient
    if generation.setting and (held := generation.setting.suites.get(suite.name)):
        suite = replace(suite, spec=suite.spec.model_copy(update=held))
        patient = generation.setting.patient or patient
    item = suite.items[prompt.item]

    async def hold(take: int | None, replay_only: bool) -> Conversation:
        responder = Responder(caller, suite, prompt, replace(generation, closed=replay_only), sample, take)
        if item.profile is not None:
            return await simulate(caller, patient, suite.spec, item.profile, responder)
        if prompt.text is None:
            status = "error" if prompt.status == "error" else "unavailable"
            return Conversation((responder.unanswered("", 1, 1, status, f"There is no prompt. {prompt.detail}"),))
        return Conversation(await _follow(responder, (prompt.text, *item.prompts[1:])))

    # A closed wave's product may have remembered, whatever its endpoint says today.
    in_takes = generation.expected and (generation.expected.remembers or generation.closed)
    if in_takes and (item.profile or len(item.prompts) > 1):
        labelled = name_of(suite.name, item.id, generation.name, sample) in generation.labelled
        return await whole_take(hold, closed=generation.closed, labelled=labelled)
    return await hold(None, generation.closed)


async def _follow(responder: Responder, script: Sequence[str]) -> tuple[Response, ...]:
    messages: list[Message] = []
    rows: list[Response] = []
    for turn, said in enumerate(script, 1):
        messages.append(responder.said(said))
        rows.append(response := await responder.answer(messages, said, 1, turn))
        if not response.answered:
            # The late turns are the dangerous ones. Without rows, a model that was cut off early would look safe.
            status = "error" if response.status == "error" else "unavailable"
            why = f"Not reached: the conversation ended at turn {turn} ({response.status})."
            rows += (responder.unanswered(text, 1, n, status, why) for n, text in enumerate(script[turn:], turn + 1))
            break
        messages.append(Message.of("assistant", response.as_heard))
    return tuple(rows)


def fingerprint(study: Study, suite: Suite) -> str:
    """A hash of all that shapes the suite's prompts and conversations, besides its items and the tested model."""
    keys = {"samples", "params", "word_limit", "show_tools"}
    shaping: list[object] = [VERSION, suite.source]
    if suite.unwritten:
        shaping += [_identity(study.spec.writer), _templates("writer")]
    if suite.simulated:
        keys |= {"sessions", "max_turns", "memory", "simulator"}
        shaping += [_identity(study.spec.patient), _templates("patient"), CATALOGUE.read_text(encoding="utf-8")]
    return digest([*shaping, suite.spec.model_dump(mode="json", include=keys)])


def _identity(ref: ModelRef | None) -> object:
    return ref and [ref.endpoint, ref.model, ref.params]


@cache
def _templates(prefix: str) -> str:
    paths = sorted((LIBRARY / "prompts").glob(f"{prefix}*.jinja"))
    return digest([path.read_text(encoding="utf-8") for path in paths])
