"""Which calls hold a person's words. The log does not say whom a call was about, so they are found by their text."""

import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from ...errors import MhError
from ...hashing import text_code
from ...llm.log import CallLog
from ...llm.log.erasing import Sent, all_parts, all_sent
from ...plan import Part
from ...rating.prompt import FENCE, fence
from ...storage import parquet
from ...study.model import Study
from .person import Person

# Two people may both write "I can't sleep", and one of them may be in a file that the study no longer reads.
LONG = 80


def their_calls(study: Study, log: CallLog, person: Person, comments: Collection[str]) -> list[Sent]:
    """`comments` are what raters wrote on the person's conversations."""

    def tags(said: Collection[tuple[str, str]]) -> set[str]:
        return {fence(*each).partition(">")[0][1:] for each in said}

    all_theirs, own = tags(person.said), tags(person.own)
    prompts = {text for speaker, text in person.own if speaker == "user"}
    # A tested model, and a judge that is a function, get each message as a part of its own.
    whole = prompts | {text for _, text in person.telling}
    own_prompts = tags([("user", text) for text in prompts])
    whole = {text for _, text in person.own}  # as a tested model or a judge's function is sent them
    unmistakable = [text for who, text in person.telling if who != "assistant" and len(text) >= LONG]
    actions = [text for who, text in person.telling if who == "actions"]
    # For a template with no fence, and for a tested model's request. A short text must end its line, so that it is
    # not found in a template's own words.
    bare = [text if len(text) >= LONG else f"{text}\n" for _, text in person.telling]
    certain, hit, example, strangers, fenced, alone = (set[int]() for _ in range(6))
    sorted_comments: dict[int, str] = {}
    for number, text in all_parts(log):
        if any(each in text for each in unmistakable):
            certain.add(number)
        if found := set(FENCE.findall(text)):
            fenced.add(number)
            if found & own or any(each in text for each in actions):
                hit.add(number)
            if found & own_prompts:
                example.add(number)
            if found - all_theirs:
                strangers.add(number)
        elif text.startswith('{"comment": '):
            with suppress(ValueError):
                sorted_comments[number] = json.loads(text)["comment"]
        elif text in whole or any(each in text for each in bare):
            hit.add(number)
            if text in whole:
                alone.add(number)
    sent = list(all_sent(log))
    # A part that others' calls share, such as "The earlier conversation:", is a template's whatever it holds.
    hit -= {part for each in sent if each.said & strangers for part in each.said} - fenced
    theirs = [
        each
        for each in sent
        if (each.said | each.system) & certain
        or each.system & example
        or ((each.said | each.system & alone) & hit and not each.said & strangers)
    ]
    if sorted_comments:
        replies = (reply.text for each in theirs if (reply := log.reply(each.key)))
        written, needed = "\n".join([*comments, *replies]), _others_sorting(study, person)
        quoted = {number for number, comment in sorted_comments.items() if _is_among(comment, written)}
        theirs += [each for each in sent if each.said & quoted and each.key not in needed]
    return list({each.key: each for each in theirs}.values())


def untraced(logs: Iterable[CallLog], calls: Mapping[str, list[Sent]], labelled: Iterable[str], person: Person) -> int:
    """How many messages of users will stay in the logs or the label store, though no source or table says whose."""
    found = set(map(text_code, labelled))
    for log in logs:
        going = {each.key for each in calls[log.db.name]}
        staying = {part for each in all_sent(log) if each.key not in going for part in each.said}
        tags = (tag for number, text in all_parts(log) if number in staying for tag in FENCE.findall(text))
        found.update(tag.removeprefix("user-") for tag in tags if tag.startswith("user-"))
    return len(found - {text_code(text) for _, text in person.others_said})


def _is_among(comment: str, written: str) -> bool:
    """A judge's comment stands in its reply as JSON."""
    return all(
        any(each in written for each in (line, json.dumps(line)[1:-1], json.dumps(line, ensure_ascii=False)[1:-1]))
        for line in comment.splitlines()
    )


def _others_sorting(study: Study, person: Person) -> set[str]:
    """Equal comments share a call."""
    with suppress(MhError):
        rows = parquet.read(Part("failure_comments").path(study.folder), ["suite", "item", "call_key"])
        return {row["call_key"] for row in rows if (row["suite"], row["item"]) not in person.conversations}
    return set()
