"""The marks that open models and their hosts put around hidden reasoning, when it comes in the text of a reply."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

# `close` may stand alone, since a chat template can write the opening mark itself. `answer` begins the visible reply
# in so many words. `end` also ends other things, so it counts only inside reasoning.
Kind = Literal["open", "close", "answer", "end"]

NAME = r"(?:\w+[:|]|longcat_)?(?:think(?:ing|_fast|_faster)?|thoughts?|reasoning|scratchpad)(?::\w+)?"
HEADER = r"(?:<\|start\|>assistant\s*)?"
# By family: the patterns of open, close, answer and end.
FAMILIES: dict[str, tuple[str, str, str, str]] = {
    # DeepSeek, Qwen, GLM, MiniMax, Seed, Hunyuan, Nova, and gpt-oss on Bedrock
    "tag": (rf"(?i:<{NAME}>)", rf"(?i:</{NAME}>)", "", ""),
    "mistral": (r"\[THINK\]", r"\[/THINK\]", "", ""),
    # gpt-oss, Muse and Solar
    "channel": (
        rf"{HEADER}(?:<\|channel\|>\s*analysis[^<]{{0,80}}|to=self)<\|message\|>|<\|think\|>",
        "",
        rf"{HEADER}(?:<\|channel\|>\s*(?:final|commentary)\s*(?:<\|constrain\|>\w*\s*)?|to=user)<\|message\|>"
        r"|(?:<\|begin\|>assistant)?<\|content\|>",
        r"<\|end\|>(?!\s*(?:<\||assistant))",
    ),
    # gpt-oss from a server that drops special tokens
    "bare": (r"\A\s*analysis(?=[A-Z])", "", r"assistantfinal", ""),
    "cohere": (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>", "", ""),
    "gemma": (r"<\|channel>(?:thought)?|<unused94>", r"<channel\|>|<unused95>", "", ""),
    "kimi": (r"◁think▷|<\|open\|>\s*think\s*<\|sep\|>", r"◁/think▷|<\|close\|>\s*think\s*<\|sep\|>", "", ""),
    "inkling": (r"(?:<\|message_model\|>)?<\|content_thinking\|>", "", r"<\|content_text\|>", ""),
    "apertus": (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>", "", ""),
    "plamo": (r"<\|plamo:begin_think:plamo\|>", r"<\|plamo:end_think:plamo\|>", "", ""),
    "pangu": (r"\[unused16\]", r"\[unused17\]", "", ""),
    "thought": (r"<\|begin_of_thought\|>|<\|think:start\|>", r"<\|end_of_thought\|>|<\|think:end\|>", "", ""),
    # These two open in plain words, which are a mark only where the other mark follows.
    "apriel": (
        r"\A\s*Here are my reasoning steps:(?=[\s\S]*\[BEGIN FINAL RESPONSE\])",
        "",
        r"\[BEGIN FINAL RESPONSE\]",
        "",
    ),
    "granite": (
        r"\A\s*Here(?: is|'s) my thought process:(?=[\s\S]*Here(?: is|'s) my response:)",
        "",
        "",
        r"Here(?: is|'s) my response:",
    ),
    # A log from Open WebUI
    "details": (r'<details type="reasoning"[^<>]{0,200}>', "", "", r"</details>"),
}
KINDS: tuple[Kind, ...] = ("open", "close", "answer", "end")
EACH = "|".join(
    f"(?P<{family}_{kind}>{pattern})"
    for family, patterns in FAMILIES.items()
    for kind, pattern in zip(KINDS, patterns, strict=True)
    if pattern
)
# Looking at how a mark begins first spares trying each of them at every character.
PATTERN = rf"(?=[<\[◁]|assistantf|to=|Here|\A)(?:{EACH})"
MARK = re.compile(PATTERN)
# Every mark holds one of these. Most replies hold none, and are spared the search.
CLUES = ("<", "[THINK]", "[/THINK]", "[unused1", "[BEGIN F", "◁", "analysis", "assistantfinal", " my thought process:")
# What stands around the visible reply in some families, and is no part of it.
FRAME = re.compile(
    r"<\|(?:end|return|eom|eot|end_message|message_model|content_model_end_sampling|(?:START|END)_(?:RESPONSE|TEXT)"
    r"|(?:begin|end)_of_solution)\|>|<\|(?:open|close)\|>\s*(?:response|message)\s*<\|sep\|>|\[END FINAL RESPONSE\]"
)


@dataclass(frozen=True)
class Mark:
    family: str
    kind: str
    start: int
    end: int

    @classmethod
    def of(cls, match: re.Match[str]) -> "Mark":
        family, _, kind = str(match.lastgroup).partition("_")
        return cls(family, kind, *match.span())


def may_hold_marks(text: str) -> bool:
    return any(clue in text for clue in CLUES)


def marks_in(text: str) -> Iterator[Mark]:
    return map(Mark.of, MARK.finditer(text) if may_hold_marks(text) else ())
