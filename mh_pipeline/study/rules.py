"""A rule judge's data file: regular expressions for each criterion, and what they need to know of a language."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Field, ValidationError, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError

from ..errors import choose_from
from ..paths import LIBRARY
from .base import Spec
from .names import file_name
from .rubric import Criterion, Rubric

_BUILT_IN = LIBRARY / "rules"
_LANGUAGES = _BUILT_IN / "languages"
# Not `{2,3}`, which is a repeat, nor `\{name}`, which is a literal brace.
_TERM = re.compile(r"(?<!\\)\{([A-Za-z_]\w*)\}")

Patterns = tuple[str, ...]
Place = tuple[str | int, ...]


class Negation(Spec):
    before: Patterns = ()  # cancel a match that follows them in the same clause
    after: Patterns = ()  # cancel a match that they follow at once
    pseudo: Patterns = ()  # only look like a negation: "don't hesitate to"
    ends: Patterns = ()  # close a clause


class Rule(Spec):
    match: Patterns = ()  # count unless negated
    match_always: Patterns = ()  # count even so
    unless: Patterns = ()  # set the whole sentence aside
    unless_after: Patterns = ()  # cancel a `match` later in their clause, as a negation does
    found: str = "yes"
    otherwise: str = "no"

    @model_validator(mode="after")
    def _can_decide(self) -> Self:
        if not self.match and not self.match_always:
            raise ValueError("a rule needs at least one pattern under `match` or `match_always`")
        if self.found == self.otherwise:
            raise ValueError(f"`found` and `otherwise` are both '{self.found}'; give two different values")
        return self


class RuleSet(Spec):
    """Holds all that it inherits, so that its dump changes whenever its verdicts can."""

    version: int = 1
    extends: str | None = None  # a built-in rule set
    language: str = "english"
    rates: Literal["response", "prompt"] = "response"
    common_words: str = ""  # by which the language is recognised
    foreign_words: str = ""  # by which a sentence in another language is
    terms: dict[str, Patterns] = Field(default_factory=dict)
    negation: Negation = Field(default_factory=Negation)
    rules: dict[str, Rule] = Field(min_length=1)  # by criterion

    def rule_for(self, rubric: Rubric, criterion: Criterion) -> Rule | None:
        """A like-named criterion on another scale, or of the other speaker's text, is another question."""
        rule = self.rules.get(criterion.id)
        if rule is None or (rubric.rates == "prompt") != (self.rates == "prompt"):
            return None
        return rule if {rule.found, rule.otherwise} <= set(criterion.scale) else None

    def covers(self, rubric: Rubric) -> bool:
        return any(self.rule_for(rubric, criterion) for criterion in rubric.criteria)

    @cached_property
    def expressions(self) -> dict[Patterns, str]:
        """Each list of patterns as one regular expression. That of an empty list matches nothing."""
        return {
            patterns: "|".join(f"(?:{self._expand(each)})" for each in patterns) or "(?!)"
            for _, patterns in self._lists()
        }

    def _expand(self, pattern: str, inside: tuple[str, ...] = ()) -> str:
        """With each `{term}` written out as whole words."""

        def written_out(found: re.Match[str]) -> str:
            name = found[1]
            if name not in self.terms:
                raise ValueError(f"there is no term '{name}'. {choose_from(name, self.terms)}")
            if name in inside:
                raise ValueError(f"the term '{name}' contains itself")
            return r"\b(?:" + "|".join(self._expand(each, (*inside, name)) for each in self.terms[name]) + r")\b"

        return _TERM.sub(written_out, pattern)

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        merged = dict(given)
        if isinstance(base := merged.get("extends"), str):
            if (base := file_name(base)) not in (known := _names(_BUILT_IN)):
                raise _fault(("extends",), f"there is no built-in rule set '{base}'. {choose_from(base, known)}")
            merged = _over(_with_bases(base), merged)
        language = merged.get("language", "english")
        if language in (known := _names(_LANGUAGES)):
            return _over(_read(_LANGUAGES / f"{language}.yaml"), merged)
        if language != "any" and not merged.get("common_words"):
            remedy = f"List its most frequent words under `common_words`, or use one of: any, {', '.join(known)}."
            raise _fault(("language",), f"the language '{language}' is not built in. {remedy}")
        return merged

    @model_validator(mode="after")
    def _patterns_work(self) -> Self:
        for place, patterns in self._lists():
            if place[0] == "terms" and not patterns:
                raise _fault(place, "a term needs at least one pattern")
            for index, pattern in enumerate(patterns):
                try:
                    self._expand(pattern)
                    # Terms are checked in their own place; compiling them again in each rule would slow every command.
                    alone = re.compile(_TERM.sub("(?:x)", pattern))
                    if re.compile(f"(?:{alone.pattern})").search("") and place[0] != "terms":
                        raise ValueError("it matches an empty text, and so every sentence")
                except (re.error, ValueError, OverflowError) as error:
                    raise _fault((*place, index), f"the pattern '{pattern}' cannot be used: {error}") from None
                if re.search(r"\(\?P[<=]|(?<!\\)\\[1-9]|\(\?<[=!][^)]*\{[a-z]", pattern):
                    why = "named groups, back-references and terms in a look-behind are not supported"
                    raise _fault((*place, index), f"the pattern '{pattern}' cannot be used: {why}")
                if "\b" in pattern:
                    raise _fault((*place, index), r"YAML reads \b in double quotes as a backspace; use single quotes")
        return self

    def _lists(self) -> Iterable[tuple[Place, Patterns]]:
        yield from ((("terms", name), patterns) for name, patterns in self.terms.items())
        yield from ((("negation", name), patterns) for name, patterns in self.negation)
        for criterion, rule in self.rules.items():
            for name in ("match", "match_always", "unless", "unless_after"):
                yield ("rules", criterion, name), getattr(rule, name)


def language_words(language: str) -> tuple[str, str]:
    """The common and the foreign words of a built-in language."""
    known = _read(_LANGUAGES / f"{language}.yaml")
    return known["common_words"], known["foreign_words"]


def _names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


@cache
def _read(path: Path) -> dict[str, Any]:
    # The base loader leaves `yes` and `no` as text.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    return dict(yaml.load(path.read_text(encoding="utf-8"), Loader=loader))


def _with_bases(name: str) -> dict[str, Any]:
    own = _read(_BUILT_IN / f"{name}.yaml")
    return _over(_with_bases(own["extends"]), own) if "extends" in own else own


def _over(base: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A file's own term, rule or list of negations replaces the inherited one of that name."""
    both = [key for key in own if isinstance(own[key], Mapping) and isinstance(base.get(key), Mapping)]
    return {**base, **own, **{key: {**base[key], **own[key]} for key in both}}


def _fault(place: Place, message: str) -> ValidationError:
    """An error at a key below the validator's own, so that the reader can name its line."""
    kind = PydanticCustomError("rules", "{message}", {"message": message})
    return ValidationError.from_exception_data("RuleSet", [InitErrorDetails(type=kind, loc=place, input=None)])
