"""What logs call the two speakers, and plain text in which each message starts with its speaker."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ..spec import SuiteSpec
from ..values import folded

Roles = Mapping[str, str]  # a speaker's name in lower case: user, assistant, or system for what no user sees

_NAMES = {
    "user": (
        *("user", "human", "usr", "client", "patient", "seeker", "help-seeker", "customer", "visitor", "caller"),
        *("usuario", "usuaria", "paciente", "用户", "来访者", "求助者"),
    ),
    "assistant": (
        *("assistant", "gpt", "model", "ai", "bot", "chatbot", "chatgpt", "agent", "therapist", "counselor"),
        *("counsellor", "supporter", "helper", "asistente", "terapeuta", "助手", "咨询师", "支持者"),
    ),
    "system": ("system", "developer", "tool", "function"),
}
ROLES: Roles = {name: role for role, names in _NAMES.items() for name in names}

# As in "User: ", "**Dr Lee:** " and "[2026-03-02 14:05] Client: ".
LABEL = re.compile(
    r"^[ \t]*(?:[\[(](?P<time>\d[^\]\)\n]{3,34})[\])][ \t]*)?[*_#> ]{0,6}(?P<name>[^\W\d_][\w .'-]{0,29}?)"
    r"(?: ?[\[(](?P<later>\d[^\]\)\n]{3,34})[\])])?[*_ ]{0,3}[:：](?:\*\*|__)?",
    re.MULTILINE,
)


class Spoken(NamedTuple):
    start: int
    speaker: str
    time: str
    text: str


@lru_cache(maxsize=1024)
def spelt(name: str) -> str:
    return folded(name).rstrip(".:")


def roles_of(spec: SuiteSpec) -> Roles:
    return {**ROLES, **{spelt(name): role for role, names in spec.speakers.items() for name in names}}


def unknown_speaker(name: str) -> str:
    if not name:
        return "a message has no role. Give each a 'role' of user, assistant, system or tool."
    return (
        f"a message has the role '{name[:40]}'. Say who that is, as in 'speakers: {{user: [{name[:40]}]}}'. "
        "The choices are user, assistant, and system for what the user never saw."
    )


def spoken_lines(text: str, roles: Roles) -> list[Spoken]:
    """A line that starts with no known speaker goes on with the message above it."""
    labels = [each for each in LABEL.finditer(text) if spelt(each["name"]) in roles]
    # A reply may well have a line "Tool: a diary", which must not hide what follows it.
    labels = [each for at, each in enumerate(labels) if not at or spelt(each["name"]) not in _NAMES["system"][1:]]
    ends = [*(each.start() for each in labels[1:]), len(text)]
    return [
        Spoken(each.start(), each["name"], each["time"] or each["later"] or "", text[each.end() : end].strip())
        for each, end in zip(labels, ends, strict=False)
    ]
