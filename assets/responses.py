"""One generation's conversations: a tested model's replies to the prompts, or the replies that a suite recorded."""

import json
from dataclasses import replace
from itertools import groupby

from mh_pipeline.dialogue.closed_wave import replay_conversation
from mh_pipeline.dialogue.converse import converse
from mh_pipeline.dialogue.records import Prompt
from mh_pipeline.dialogue.takes import name_of
from mh_pipeline.llm.log import CallLog
from mh_pipeline.plan import Part, Plan, Stage
from mh_pipeline.stages.read import prompt_of, recorded_responses, row_of
from mh_pipeline.stages.walk import Work
from mh_pipeline.storage.labels import read_labels
from mh_pipeline.study.model import Generation
from mh_pipeline.study.setting import SuiteWording
from mh_pipeline.tables.records import RESPONSES, SESSIONS

from .prompts import dialogue_settings, reply_settings


class Responses(Stage):
    tables = (RESPONSES, SESSIONS)
    partitions = ("generation",)
    upstream = ("prompts",)
    job = "respond"

    def inputs(self, plan: Plan, part: Part) -> list[Part]:
        return super().inputs(plan, part) if generation_of(plan, part).model else []

    def fingerprint(self, plan: Plan, part: Part) -> object:
        generation = generation_of(plan, part)
        asked = [[suite.name, suite.spec.samples] for suite in plan.suites_of(generation)]
        dialogues = plan.once(dialogue_settings, plan)
        product = [repr(plan.products.expected(plan.study, generation)), len(plan.products.discarded)]
        held = generation.setting and generation.setting.model_dump_json()
        return [plan.items_hash, dialogues, asked, reply_settings(generation.model), generation.wave, held, product]

    def endpoints(self, plan: Plan, part: Part) -> set[str]:
        generation = generation_of(plan, part)
        if generation.closed or not (suites := plan.suites_of(generation)):
            return set()
        models = [generation.model, *(plan.study.spec.patient for suite in suites if suite.simulated)]
        return {model.endpoint for model in models if model}

    async def run(self, work: Work) -> None:
        generation = generation_of(work.plan, work.part)
        if generation.model is None:
            replies = recorded_responses(work.study, generation.name, work.log)
            for _, turns in groupby(replies, lambda each: each.key[:4]):
                work.emit(RESPONSES, map(row_of, turns))
            return
        generation = _with_log(work, generation)
        suites = {suite.name: suite for suite in work.plan.suites_of(generation)}
        names = (generation.setting and generation.setting.wordings) or {}
        wordings = {
            suite: [kept for name in names[suite] if (kept := work.plan.once(_wording, work.log, name))]
            for suite in names
        }

        async def ask(prompt: Prompt, sample: int) -> None:
            asked = work.caller, work.study, suites[prompt.suite], prompt, generation, sample
            kept = wordings.get(prompt.suite)
            conversation = await (replay_conversation(*asked, kept) if kept else converse(*asked))
            work.emit(RESPONSES, map(row_of, conversation.responses))
            work.emit(SESSIONS, map(row_of, conversation.sessions))

        await work.expect(generation.name, count_conversations(work.plan, generation))
        async for rows in work.read():
            for prompt in map(prompt_of, rows):
                if suite := suites.get(prompt.suite):
                    for sample in range(1, suite.spec.samples + 1):
                        await work.start(ask, prompt, sample)


STAGE = Responses()


def _wording(log: CallLog, name: str) -> SuiteWording | None:
    """A salvaged log may have lost it."""
    text = log.parts.named(name)
    return SuiteWording.model_validate(json.loads(text)) if text else None


def _with_log(work: Work, generation: Generation) -> Generation:
    products, model = work.plan.products, generation.model
    expected = products.expected(work.study, generation)
    heard = work.plan.once(work.log.heard_before, model.endpoint) if model and expected and expected.remembers else {}
    labelled = work.plan.once(_labelled, work.plan) - products.discarded if heard else frozenset[str]()
    return replace(generation, expected=expected, discarded=products.discarded, heard_before=heard, labelled=labelled)


def _labelled(plan: Plan) -> frozenset[str]:
    """With the rows of rating packs, which may still be out."""
    stored = read_labels(plan.study.folder)
    keys = {each.key for each in stored.labels} | {each.key for each in stored.entries.values()}
    return frozenset(name_of(key.suite, key.item, key.generation, key.sample) for key in keys)


def generation_of(plan: Plan, part: Part) -> Generation:
    return plan.generations[str(part.generation)]


def count_conversations(plan: Plan, generation: Generation) -> int:
    if generation.model is None:
        return sum(each.model == generation.name for s in plan.study.suites.values() for each in s.transcripts)
    return sum(len(suite.items) * suite.spec.samples for suite in plan.suites_of(generation))
