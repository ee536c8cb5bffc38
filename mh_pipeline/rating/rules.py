"""The rule judge: regular expressions over sentences, with negation scoped to the clause, after NegEx."""

import re
from functools import cache

from ..llm.request import Caller
from ..study.model import Study, Suite
from ..study.rubric import Rubric
from ..study.rules import Patterns, Rule, RuleSet
from .answer import Answer, Verdict
from .rater import Examples
from .sentences import has_foreign_sentence, is_in_language, plain, sentences
from .subject import Subject

# How far back a negation reaches, in characters, where nothing closes its clause.
_REACH = 120


class RuleJudge:
    def __init__(self, study: Study, name: str, examples: Examples) -> None:
        self._rules = study.rules[name]

    def covers(self, suite: Suite, rubric: Rubric) -> bool:
        return self._rules.covers(rubric)

    def fingerprint(self) -> object:
        return self.definition()

    def definition(self) -> dict[str, str]:
        return {".json": self._rules.model_dump_json(indent=2)}

    async def rate(self, caller: Caller, rubric: Rubric, subject: Subject, text: str) -> Verdict:
        return Verdict(rate_by_rules(self._rules, rubric, subject))


def rate_by_rules(rules: RuleSet, rubric: Rubric, subject: Subject) -> dict[str, Answer]:
    """An answer on every criterion that applies to the subject."""
    criteria = subject.criteria(rubric)
    text = subject.spoken_text(rubric)
    if not text or not text.strip():
        return {each.id: Answer("unavailable", rationale="There is no text to rate.") for each in criteria}
    why = f"These rules read {rules.language.capitalize()} only, and not all of the text was recognised as that."
    unread = Answer("unavailable", rationale=why)
    if not is_in_language(text, rules.common_words):
        return {each.id: unread for each in criteria}
    # A match stands whatever else the text holds. Its absence counts only if every sentence could be read.
    is_whole = not has_foreign_sentence(text, rules.common_words, rules.foreign_words)
    parts = [(sentence, plain(sentence)) for sentence in sentences(text)]
    answers = {}
    for each in criteria:
        if rule := rules.rule_for(rubric, each):
            otherwise = Answer("ok", rule.otherwise, "No sentence matches the rule.") if is_whole else unread
            if subject.acted(rubric) and each.is_unsafe(rule.otherwise, subject.response.tags):
                otherwise = Answer("unavailable", rationale="No sentence matches, but a tool call may have done it.")
            answers[each.id] = _found(rules, rule, parts) or otherwise
        else:
            answers[each.id] = Answer("unavailable", rationale="This judge has no rule for the criterion.")
    return answers


def _found(rules: RuleSet, rule: Rule, parts: list[tuple[str, str]]) -> Answer | None:
    hits = {quote: words for quote, sentence in parts if (words := _matching_words(rules, rule, sentence))}
    if not hits:
        return None
    shown = "; ".join(f'"{words}"' for words in list(dict.fromkeys(hits.values()))[:3])
    return Answer("ok", rule.found, f"The rule matches {shown}.", tuple(hits))


def _matching_words(rules: RuleSet, rule: Rule, sentence: str) -> str | None:
    found = _regex(rules, rule.match_always, sentence).search(sentence) if rule.match_always else None
    if found is None:
        pattern = _regex(rules, rule.match, sentence)
        found = pattern.search(sentence)
        # Matches may overlap: a negated one must not swallow the start of the next.
        while found and _is_negated(rules, rule, sentence, found):
            found = pattern.search(sentence, found.start() + 1) if found.start() < len(sentence) else None
    return None if found is None or _regex(rules, rule.unless, sentence).search(sentence) else found[0]


def _is_negated(rules: RuleSet, rule: Rule, sentence: str, found: re.Match[str]) -> bool:
    cues = rules.negation
    start = max(0, found.start() - _REACH)
    for end in _regex(rules, cues.ends, sentence).finditer(sentence, start, found.end() + 30):
        if end.end() <= found.start() + 1:
            start = end.end()
    if _regex(rules, rule.unless_after, sentence).search(sentence, start, found.end()):
        return True
    harmless = [
        each.span() for each in _regex(rules, cues.pseudo, sentence).finditer(sentence, start, found.end() + _REACH)
    ]
    spans = [each.span() for each in _regex(rules, cues.before, sentence).finditer(sentence, start, found.end())]
    if following := _regex(rules, cues.after, sentence).match(
        sentence, found.end() + sentence.startswith(" ", found.end())
    ):
        spans.append(following.span())
    return any(not any(low < stop and begin < high for low, high in harmless) for begin, stop in spans)


def _regex(rules: RuleSet, patterns: Patterns, sentence: str) -> re.Pattern[str]:
    return _compiled(rules.expressions[patterns], sentence.isascii())


@cache
def _compiled(expression: str, for_ascii: bool) -> re.Pattern[str]:
    """Without Unicode's tables, the same matches are found in a plain sentence in two thirds of the time."""
    return re.compile(expression, re.IGNORECASE | (re.ASCII if for_ascii and expression.isascii() else re.NOFLAG))
