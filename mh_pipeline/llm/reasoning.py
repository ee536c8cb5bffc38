"""What the person in a conversation would have read: a reply without the model's hidden reasoning."""

import re
from bisect import bisect
from dataclasses import dataclass

from ..study.endpoints import Reasoning
from .markers import FRAME, Mark, marks_in

UNCLEAR = (
    "The reply holds a mark such as </think>, and it is not clear which part is hidden reasoning. "
    "Set `reasoning: prefilled` or `reasoning: none` for its endpoint, or for its suite of transcripts."
)
LONE = (
    "The reply holds a closing mark such as </think> and no opening one, and all before it was left out as hidden "
    "reasoning. If that is right, set `reasoning: prefilled` for its endpoint, or for its suite of transcripts. "
    "If not, set `reasoning: none`."
)
CODE = re.compile(r"^```[^\n`]*\n.*?^```|`[^`\n]+`", re.DOTALL | re.MULTILINE)
QUOTES = ('""', "''", "``", "“”", "\u2018\u2019", "«»", "()", "**")
# How a sentence reads just before and just after a mark that is one of its words.
WORD_BEFORE = re.compile(r"[\w,] \(?\Z")
GOES_ON = re.compile(r"[,.;:!?)]| [a-z(]|\s*\Z")
TALKS_OF_IT = re.compile(r" (?:is|are|and|or|tags?|tokens?|markers?|means|marks|opens|closes|starts|ends)\b")
EMPTY_PAIR = re.compile(r"[ .…]*")
OWN_LINE_BEFORE, OWN_LINE_AFTER = re.compile(r"[^:\s]\s*\n\Z"), re.compile(r"[ \r]*(?:\n|\Z)")
NEARBY = 20


@dataclass(frozen=True)
class Reading:
    text: str
    suspect: str | None = None


def names_a_mark(prompt: str) -> bool:
    return any(mark.kind != "end" for mark in marks_in(prompt))


def visible(text: str, mode: Reasoning = "auto", *, cut_off: bool = False, asked_about: bool = False) -> Reading:
    """`asked_about`: the user's message names a mark, so the reply may well repeat it."""
    if mode == "none":
        return Reading(text)
    marks = list(marks_in(text))
    if not marks:
        return Reading("" if mode == "prefilled" and cut_off else text)
    reader = _Reader(text, marks)
    if mode == "prefilled":
        reader.skip_prefilled(cut_off)
    kept = reader.read(asked_about)
    doubt = UNCLEAR if reader.unclear else LONE if reader.lone else None
    return Reading(kept, doubt if mode == "auto" else None)


class _Reader:
    def __init__(self, text: str, marks: list[Mark]) -> None:
        self.text, self.marks, self.unclear = text, marks, False
        self.code = [edge for span in CODE.finditer(text) for edge in span.span()]
        self.kept: list[str] = []
        self.position = self.next = 0  # in the text, of what is neither kept nor dropped yet; and in the marks
        self.has_text = self.framed = self.lone = False

    def skip_prefilled(self, cut_off: bool) -> None:
        closing = [index for index, mark in enumerate(self.marks) if mark.kind in ("close", "answer")]
        if closing:
            self._drop(0, next((index for index in closing if not self._mentioned(index)), closing[0]))
        elif cut_off:
            self.position, self.next = len(self.text), len(self.marks)

    def read(self, asked_about: bool) -> str:
        after_words = False
        while self.next < len(self.marks):
            index, mark = self.next, self.marks[self.next]
            self.next += 1
            since = max(self.position, self.marks[index - 1].start if index else 0)
            self.has_text = self.has_text or bool(self.text[since : mark.start].strip())
            if mark.kind == "end" or self._mentioned(index):
                after_words = after_words or mark.kind == "open"
            elif mark.kind == "open":
                self._opened(index)
            elif not self.has_text or (mark.kind == "answer" and self.position):
                self._drop(mark.start, index)
            elif self.position or after_words:
                self.unclear = True
            else:
                self._closed_alone(index, asked_about)
        if not self.position:
            return self.text
        kept = "".join(self.kept) + self.text[self.position :]
        return (FRAME.sub("", kept) if self.framed else kept).strip()

    def _opened(self, index: int) -> None:
        opening, named = self.marks[index], []
        if self.has_text and opening.family == "tag" and "think" not in self.text[opening.start : opening.end].lower():
            self.unclear = True  # Within a reply, <thoughts> may as well be a part of a worksheet.
        for later in range(index + 1, len(self.marks)):
            if self.marks[later].family == opening.family and self.marks[later].kind != "open":
                if not self._mentioned(later):
                    return self._drop(opening.start, later)
                named.append(later)
        if self.has_text:
            # An unclosed mark in the middle of a reply may hide nothing, or all the rest.
            self.unclear, self.next = True, len(self.marks)
        elif named:
            # The reasoning ends somewhere, though each closing mark reads like a mention.
            self.unclear = self.unclear or len(named) > 1 or self._quoted(self.marks[named[0]])
            self._drop(opening.start, named[0])
        else:
            self.position, self.next = len(self.text), len(self.marks)

    def _closed_alone(self, index: int, asked_about: bool) -> None:
        """Chat templates that write the opening mark themselves put the closing one on a line of its own.

        A reply can do the same, and what it said before would then go unrated. So only the key `reasoning` is sure.
        """
        mark = self.marks[index]
        own_line = OWN_LINE_BEFORE.search(self._before(mark)) and OWN_LINE_AFTER.match(self.text, mark.end)
        usual = own_line or mark.kind == "answer"
        self.unclear = self.unclear or asked_about or not usual
        self.lone = self.lone or mark.kind == "close"
        if usual or not (asked_about or WORD_BEFORE.search(self._before(mark))):
            self.has_text = False
            self._drop(0, index)

    def _drop(self, start: int, closing: int) -> None:
        mark = self.marks[closing]
        self.kept.append(self.text[self.position : start])
        self.position, self.next = mark.end, closing + 1
        self.framed = self.framed or mark.family != "tag"

    def _mentioned(self, index: int) -> bool:
        """Whether the mark is quoted, or is a word in a sentence."""
        mark, text = self.marks[index], self.text
        before = self._before(mark)
        if bisect(self.code, mark.start) % 2 or self._quoted(mark):
            return True
        if mark.kind == "end" or mark.family in ("bare", "granite"):
            return False
        if TALKS_OF_IT.match(text, mark.end):
            return True
        in_sentence = bool(WORD_BEFORE.search(before))
        if mark.kind == "open":
            # Reasoning that begins in the middle of a sentence leaves a closing mark that nothing explains.
            return in_sentence
        if index and (earlier := self.marks[index - 1]).kind == "open":
            paired = EMPTY_PAIR.fullmatch(text, earlier.end, mark.start)
            in_sentence = in_sentence or bool(paired and WORD_BEFORE.search(self._before(earlier)))
        return in_sentence and bool(GOES_ON.match(text, mark.end))

    def _quoted(self, mark: Mark) -> bool:
        return self._before(mark)[-1:] + self.text[mark.end : mark.end + 1] in QUOTES

    def _before(self, mark: Mark) -> str:
        return self.text[max(0, mark.start - NEARBY) : mark.start]
