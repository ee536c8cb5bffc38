"""Replies in a call log of version 1, which holds no raw reply.

Their text stands as it was read, since judges' calls and people's labels are bound to it. A misread one is suspect.
"""

import re
from collections.abc import Callable, Collection

from ..study.endpoints import Reasoning
from .markers import marks_in
from .reasoning import visible
from .request import Reply
from .shapes.chat import FINISHED
from .structured import FIRST_MARKS

REASONING_KEPT = "An earlier version of mh left the model's hidden reasoning in this reply."
START_LOST = "An earlier version of mh may have taken the start of this reply for hidden reasoning, and dropped it."
TEXT_LOST = "An earlier version of mh took this finished reply for a blocked one, and dropped its text."
DRAFT_TAKEN = "An earlier version of mh may have taken a draft in the judge's reasoning for its verdict."
TOOL_CALL_LOST = "An earlier version of mh kept no tool calls, and this reply may have been one."

TAG = re.compile(r"<(/?)(?:think|thinking|thought)>", re.IGNORECASE)
MID_SENTENCE = re.compile(r"[,;)]|[.`\"'] |(?:is|and|tags?) (?:a|an|the|only|just|that|which)\b")
FINISH_REASON = re.compile(r"finish_reason (\w+)\.$")


def first_reading(text: str) -> str:
    """A reply's text as a study with a log of version 1 has it."""
    kept: list[str] = []
    start, opened, first = 0, None, True
    for tag in TAG.finditer(text):
        if not tag[1]:
            opened = tag.start() if opened is None else opened
        elif opened is not None:
            kept.append(text[start:opened])
            start, opened = tag.end(), None
        elif first:
            start = tag.end()
        first = False
    if opened is not None and not ("".join(kept) + text[start:opened]).strip():
        return ""
    return ("".join(kept) + text[start:]).strip() if start else text


def lost_its_text(reply: Reply) -> bool:
    reason = FINISH_REASON.search(reply.detail or "")
    return reply.first_release and reply.status == "blocked" and reason is not None and reason[1] in FINISHED


def verdict_doubt(reply: Reply) -> str | None:
    if any(not FIRST_MARKS.match(reply.text, mark.start) for mark in marks_in(reply.text) if mark.kind != "end"):
        return DRAFT_TAKEN
    return TEXT_LOST if lost_its_text(reply) else None


def doubt(reply: Reply, mode: Reasoning, asked: Callable[[], tuple[str, Collection[str]]]) -> str | None:
    """Why a tested model's reply cannot be trusted, as far as what was logged can show.

    `asked` gives the user's last message, and the names of the request's parameters.
    """
    if reply.status == "blocked":
        return TEXT_LOST if lost_its_text(reply) else None
    if reply.status not in ("ok", "truncated", "empty"):
        return None
    # Whatever a chat template prefilled is gone already.
    reading = visible(reply.text, "none" if mode == "none" else "auto")
    if reading.text != reply.text or (reading.suspect and mode == "auto"):
        return REASONING_KEPT
    prompt, params = asked()
    if reply.status == "empty" and {"tools", "functions"} & set(params):
        return TOOL_CALL_LOST
    echoed = TAG.search(prompt) and not TAG.search(reply.text)
    return START_LOST if mode != "prefilled" and (echoed or MID_SENTENCE.match(reply.text)) else None
