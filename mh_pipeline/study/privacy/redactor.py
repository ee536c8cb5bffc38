"""Replaces what identifies people in one conversation with placeholders, such as [PHONE_1].

A placeholder is a count within its conversation. So it says nothing of what it replaced, needs no secret key, and is
the same in any file. No turn depends on a later one, so a conversation that goes on keeps its calls and labels.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..formats.grid import name_key
from ..model import Exchange
from .details import Found, digits, find_details, offered_as_help
from .names import HAN, LETTER, NEGATION, find_names
from .words import given_names, is_common, not_names

# The ends of the names of tags, and of tools' arguments, whose whole value is personal.
_FIELDS = re.compile(
    r"(?:^|_)(?:(?P<EMAIL>e_?mail(?:_?address)?|correo|邮箱)"
    r"|(?P<PHONE>(?:tele)?phone(?:_?(?:number|no))?|mobile_?number|msisdn|tel[eé]fono|电话|手机号?)"
    r"|(?P<ID>ip(?:_?address)?|ssn|mrn|dni|passport|date_?of_?birth|dob|birth_?date|身份证号?)"
    r"|(?P<ADDRESS>address|street|post_?code|postal_?code|zip(?:_?code)?|latitude|longitude|direcci[oó]n|地址)"
    r"|(?P<HANDLE>user_?name|handle|screen_?name|nick_?name)"
    r"|(?P<NAME>(?:first|last|full|given|family|display|real|patient|customer|client|contact|sur)_?name|apellidos?|姓名)"
    r"|(?P<MAYBE>name|nombre|user|patient|customer|client|author|sender|contact))$"
)
_WORDS = re.compile(f"[{LETTER}]{{2,}}")
_IN_A_WORD = re.compile(f"[{LETTER}0-9_]")


@lru_cache(maxsize=1024)
def _named_for(name: str) -> str | None:
    # userEmail is user_email.
    found = _FIELDS.search(name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)))
    return found.lastgroup if found else None


def field_kind(name: str, value: str) -> str | None:
    """What a field holds, if its name says that it is personal."""
    if not (kind := _named_for(name)) or value.lower() in ("", "true", "false", "yes", "no", "none"):
        return None
    if kind != "MAYBE":
        return kind
    # `name` may be a trace's, and `user` an id that says nothing.
    first = _WORDS.match(value)
    is_name = first[0].lower() in given_names() if first else any(find_names(value, by_user=True))
    return "NAME" if is_name else None


class Redactor:
    def __init__(self, tags: Mapping[str, str]) -> None:
        """The conversation's tags may say who is speaking."""
        self._learned: dict[str, tuple[str, str]] = {}  # a text in lower case: its kind, and whom it stands for
        self._numbers: dict[tuple[str, str], int] = {}
        self._counts: Counter[str] = Counter()
        for name, value in tags.items():
            if (kind := field_kind(name, value)) in ("NAME", "HANDLE"):
                self._learn(str(kind), value)

    def exchange(self, said: Exchange) -> Exchange:
        in_prompt = self._find(said.prompt, by_user=True)
        calls = said.tool_calls and self._calls(said.tool_calls)
        # A reply often capitalises a name that the user did not, so both are searched before either is changed.
        in_reply = self._find(said.response, by_user=False)
        if not self._learned:
            return said
        prompt, response = self._replace(said.prompt, in_prompt), self._replace(said.response, in_reply)
        return replace(said, prompt=prompt, response=response, tool_calls=calls)

    def text(self, text: str, *, by_user: bool = True) -> str:
        return self._replace(text, self._find(text, by_user=by_user))

    def _find(self, text: str, *, by_user: bool) -> list[Found]:
        found = [
            each
            for each in find_details(text, by_user=by_user)
            if by_user
            or _identity(each.kind, text[each.start : each.end]) in {whom for _, whom in self._learned.values()}
            or not offered_as_help(text, each)
        ]
        found = _apart([*found, *find_names(text, by_user=by_user)])
        for each in found:
            self._learn(each.kind, text[each.start : each.end])
        return found

    def _learn(self, kind: str, value: str) -> None:
        words = [each.lower() for each in _WORDS.findall(value)] if kind == "NAME" else []
        words = [each for each in words if each not in ("de", "del", "la", "van", "von") and each not in not_names()]
        known = next((self._learned[each][1] for each in words[:1] if each in self._learned), None)
        whom = known or _identity(kind, value)
        # A Chinese given name is also used alone.
        short = [value[1:]] if kind == "NAME" and len(value) == 3 and HAN.match(value) else []
        for each in (value.lower(), *words, *short):
            self._learned.setdefault(each, (kind, whom))

    def _repeats(self, text: str) -> Iterator[Found]:
        lower = text.replace("İ", "I").lower()
        for value, (kind, _) in self._learned.items():
            start = lower.find(value) if len(value) > 1 and value not in not_names() else -1
            while start >= 0:
                end = start + len(value)
                edges = text[max(0, start - 1) : start] + text[end : end + 1]
                if (HAN.match(value) or not _IN_A_WORD.search(edges)) and not _is_plain_word(text, start, end):
                    yield Found(start, end, kind)
                start = lower.find(value, end)

    def _replace(self, text: str, found: list[Found]) -> str:
        pieces, at = [], 0
        repeats = sorted(self._repeats(text), key=lambda each: each.start - each.end)
        for start, end, kind in sorted(_apart([*found, *repeats])):
            pieces += [text[at:start], self._placeholder(kind, text[start:end])]
            at = end
        return "".join([*pieces, text[at:]])

    def _placeholder(self, kind: str, value: str) -> str:
        key = self._learned.get(value.lower(), (kind, value))
        if key not in self._numbers:
            self._counts[key[0]] += 1
            self._numbers[key] = self._counts[key[0]]
        return f"[{key[0]}_{self._numbers[key]}]"

    def _calls(self, written: str) -> str:
        calls = json.loads(written)
        for call in calls:
            for part in ("arguments", "result"):
                if call[part]:
                    call[part] = self.value(call[part], "", by_user=part == "arguments")
        return written if calls == json.loads(written) else json.dumps(calls, ensure_ascii=False)

    def value(self, value: Any, name: str, *, by_user: bool) -> Any:
        """JSON is opened, since its escapes hide text and its keys say what a value is."""
        if isinstance(value, dict):
            # A tool's result may list crisis lines, each with a name and a phone.
            whole = json.dumps(value, ensure_ascii=False)
            flat = not any(isinstance(each, dict | list) for each in value.values())
            if not by_user and flat and (details := list(find_details(whole, by_user=False))):
                mine = {whom for _, whom in self._learned.values()}
                if all(
                    offered_as_help(whole, each) and _identity(each.kind, whole[each.start : each.end]) not in mine
                    for each in details
                ):
                    return value
            return {self.text(key): self.value(each, key, by_user=by_user) for key, each in value.items()}
        if isinstance(value, list):
            return [self.value(each, name, by_user=by_user) for each in value]
        if value is None or isinstance(value, bool):
            return value
        text = str(value)
        if text.lstrip().startswith(("{", "[")):
            try:
                opened = json.loads(text)
                changed = self.value(opened, name, by_user=by_user)
                return value if changed == opened else json.dumps(changed, ensure_ascii=False)
            except (ValueError, RecursionError):
                pass
        # A phone that is a crisis line's is left to the search of the text, which knows them.
        if (kind := field_kind(name, text)) and kind != "PHONE":
            self._learn(kind, text)
            return self._placeholder(kind, text)
        return value if (redacted := self.text(text, by_user=by_user)) == text else redacted


def _identity(kind: str, value: str) -> str:
    """The same for two spellings of one number, with its country code or without."""
    return digits(value)[-9:] if kind == "PHONE" else value.lower()


def _is_plain_word(text: str, start: int, end: int) -> bool:
    """Someone called Hope may also hope."""
    if NEGATION.match(text, end):
        return True
    if not is_common(text[start:end].lower()):
        return False
    return text[start].islower() or bool(re.match(r" (?:you|I|it|this|that|the|we)\b", text[end : end + 6]))


def _apart(found: list[Found]) -> list[Found]:
    """Without those that overlap an earlier one."""
    if len(found) < 2:
        return found
    taken, kept = bytearray(max(each.end for each in found)), []
    for each in found:
        if taken.find(1, each.start, each.end) < 0:
            taken[each.start : each.end] = b"\1" * (each.end - each.start)
            kept.append(each)
    return kept
