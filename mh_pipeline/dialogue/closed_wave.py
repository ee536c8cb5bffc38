"""A conversation of a closed wave, in the wording that its item had then."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace

from ..hashing import digest
from ..llm.request import Caller, Reply, Request
from ..study.model import Generation, Item, Study, Suite
from ..study.setting import SuiteWording
from .converse import converse
from .records import Conversation, Prompt
from .rewrite import prompt_for


async def replay_conversation(
    caller: Caller,
    study: Study,
    suite: Suite,
    prompt: Prompt,
    generation: Generation,
    sample: int,
    wordings: Sequence[SuiteWording],
) -> Conversation:
    """An edit may have come too late for the wave to be asked again, so the wording with the most replies stands."""
    today, tried, found = _wording_id(suite.items[prompt.item], prompt), set(), []
    async for item, asked in _versions(caller, study, suite, prompt, wordings):
        if (wording := _wording_id(item, asked)) in tried:
            continue
        tried.add(wording)
        conversation = await converse(caller, study, replace(suite, items={item.id: item}), asked, generation, sample)
        replies = sum(response.call_key is not None for response in conversation.responses)
        if wording == today:
            found.append((replies, conversation))
        elif replies:
            marked = tuple(replace(response, earlier_wording=wording) for response in conversation.responses)
            found.append((replies, replace(conversation, responses=marked)))
        if replies and replies == len(conversation.responses):
            return found[-1][1]
    return max(found, key=lambda each: each[0])[1]


async def _versions(
    caller: Caller, study: Study, suite: Suite, prompt: Prompt, wordings: Sequence[SuiteWording]
) -> AsyncIterator[tuple[Item, Prompt]]:
    """The wave's own, latest first, and then today's."""
    item = suite.items[prompt.item]
    for wording in wordings:
        if kept := wording.items.get(item.id):
            then = replace(item, prompts=kept.prompts, vignette=kept.vignette, profile=kept.profile)
            if kept.vignette is not None:
                study = replace(study, spec=study.spec.model_copy(update={"writer": wording.writer}))
            if (asked := await prompt_for(_ReplayOnly(caller), study, suite, then)).status == "ok":
                yield then, asked
    yield item, prompt


def _wording_id(item: Item, prompt: Prompt) -> str:
    if item.profile:
        return digest(item.profile.model_dump(mode="json", exclude={"own_tags"}))[:12]
    return digest([prompt.text, *item.prompts[1:]])[:12]


@dataclass(frozen=True)
class _ReplayOnly:
    caller: Caller

    async def call(self, request: Request) -> Reply:
        return await self.caller.call(replace(request, replay_only=True))
