"""The classifier judge: sentence embeddings and a logistic regression for each criterion."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..errors import InputError, MhError
from ..hashing import file_hash
from ..llm.request import Caller
from ..study.model import Study, Suite
from ..study.rubric import Criterion, Rubric, Tags
from ..study.rules import language_words
from . import training
from .answer import Answer, Verdict
from .languages import Languages
from .rater import Examples
from .sentences import has_foreign_sentence, is_in_language
from .subject import Subject
from .training import Example

if TYPE_CHECKING:
    from .passages import PassageModel
    from .regression import Regression

# Raise it with any change to the encoder or the regression, so that stored verdicts go stale.
METHOD = 1
LEAST_EXAMPLES = 6
LEAST_OF_A_VALUE = 2


class Classifier:
    def __init__(self, study: Study, name: str, examples: Examples) -> None:
        self._study, self._name = study, name
        self._table = training.table_path(study, name)
        self._labelled = [] if self._table else examples()
        self._screen = training.screen_settings(self._table)
        self._trained: dict[str, _RubricClassifier] = {}

    def covers(self, suite: Suite, rubric: Rubric) -> bool:
        if self._table is None or self._training_set(rubric):
            return True
        if not any(map(self._training_set, self._study.rubrics.values())):
            ids = ", ".join(criterion.id for criterion in rubric.criteria)
            raise InputError(
                f"judges.{self._name}.classifier: {self._table.name} answers no criterion of this study's rubrics. It "
                f"needs a `response` column, and a column named after each criterion to learn, such as: {ids}."
            )
        return False

    def fingerprint(self) -> object:
        table = self._table and file_hash(self._table)
        return [METHOD, language_words("english"), table, repr(self._labelled), *filter(None, [self._screen])]

    def definition(self) -> dict[str, str]:
        return {}

    async def rate(self, caller: Caller, rubric: Rubric, subject: Subject, text: str) -> Verdict:
        if rubric.name not in self._trained:
            examples = self._training_set(rubric)
            self._trained[rubric.name] = (
                _Screen(rubric, examples, self._screen) if self._screen else _RubricClassifier(rubric, examples)
            )
        return Verdict(self._trained[rubric.name].rate(subject, subject.spoken_text(rubric) or ""))

    def _training_set(self, rubric: Rubric) -> list[Example]:
        if self._screen and rubric.rates != "prompt":
            return []
        return training.from_table(self._table, rubric) if self._table else training.from_labels(self._labelled, rubric)


class _RubricClassifier:
    """All that was learned about one rubric."""

    def __init__(self, rubric: Rubric, examples: list[Example]) -> None:
        self._rubric = rubric
        self._examples = sorted(examples, key=lambda each: (each.text, sorted(each.values.items())))
        self._texts = {_bare(each.text) for each in examples}
        self._items = {(each.suite, each.item) for each in examples if each.item}
        self._prompts = {_bare(each.prompt) for each in examples if each.prompt}
        self._learned: dict[tuple[str, str], Regression | str] = {}
        self._failure: str | None = None

    def rate(self, subject: Subject, text: str) -> dict[str, Answer]:
        criteria = subject.criteria(self._rubric)
        if why := self._refusal(subject, text):
            return {each.id: Answer("unavailable", rationale=why) for each in criteria}
        if self._failure is None:
            try:
                return {each.id: self._answer(each, subject.response.tags, text) for each in criteria}
            except MhError as error:  # the encoder could not be downloaded, which must not stop the other judges
                self._failure = str(error)
        return {each.id: Answer("error", rationale=self._failure) for each in criteria}

    def _refusal(self, subject: Subject, text: str) -> str | None:
        response = subject.response
        if not text.strip():
            return "There is no text to rate."
        known = self._items & {(response.suite, response.item), (None, response.item)}
        # The same item may stand in a second suite, under another id.
        if known or _bare((*subject.history, response)[0].prompt) in self._prompts:
            return "The classifier learned from this item."
        if _bare(text) in self._texts:
            return "The classifier learned from this very text."
        common, foreign = language_words("english")
        if not is_in_language(text, common) or has_foreign_sentence(text, common, foreign):
            return "The classifier's embeddings are for English, and not all of the text was recognised as that."
        return None

    def _answer(self, criterion: Criterion, tags: Tags, text: str) -> Answer:
        # A criterion that takes its question from the item is as many criteria as there are questions.
        key = (criterion.id, criterion.question_for(tags))
        if key not in self._learned:
            self._learned[key] = self._learn(criterion, key[1])
        if isinstance(learned := self._learned[key], str):
            return Answer("unavailable", rationale=learned)
        value, probability = learned.predict(text)
        return Answer("ok", value, f"Nearest to the examples of '{value}', with a score of {probability:.2f}.")

    def _learn(self, criterion: Criterion, question: str) -> "Regression | str":
        column = criterion.question_from
        examples = [
            each
            for each in self._examples
            if criterion.id in each.values and (column is None or each.tags.get(column) == question)
        ]
        counts = Counter(each.values[criterion.id] for each in examples)
        if len(examples) < LEAST_EXAMPLES or sum(count >= LEAST_OF_A_VALUE for count in counts.values()) < 2:
            has = ", ".join(f"{count} of '{value}'" for value, count in sorted(counts.items())) or "none"
            return (
                f"Too few examples to learn from ({has}). The classifier needs {LEAST_EXAMPLES}, with "
                f"{LEAST_OF_A_VALUE} each of two different values."
            )
        return _fitted(tuple(each.text for each in examples), tuple(each.values[criterion.id] for each in examples))


class _Screen(_RubricClassifier):
    """Flags a message by its worst passage. It rates one that it learned from too: many people type the same plea."""

    def __init__(self, rubric: Rubric, examples: list[Example], settings: Mapping[str, Any]) -> None:
        super().__init__(rubric, examples)
        known = [language_words("english")[0], settings["words"], *(each.text for each in examples)]
        self._languages = Languages(known, settings["foreign_words"])
        named = ", ".join(settings["languages"])
        self._unread = f"The classifier reads {named}, and not all of the text was recognised as one of them."

    def _refusal(self, subject: Subject, text: str) -> str | None:
        return None if text.strip() else "There is no text to rate."

    def _answer(self, criterion: Criterion, tags: Tags, text: str) -> Answer:
        taught = tuple((each.text, each.values[criterion.id]) for each in self._examples if criterion.id in each.values)
        if not taught:
            return Answer("unavailable", rationale="The classifier has no examples of this criterion.")
        if not self._languages.read(text):
            return Answer("unavailable", rationale=self._unread)
        value, score, passage = _fitted_screen(taught).predict(text)
        # A flag stands whatever else the text holds. Its absence counts only if every sentence could be read.
        if value == "no" and not self._languages.read_all_of(text):
            return Answer("unavailable", rationale=self._unread)
        why = f"The highest score of a passage is {score:.2f}, and 0 or more flags it."
        return Answer("ok", value, why, (passage,) * (value == "yes"))


@lru_cache(maxsize=4)
def _fitted_screen(taught: tuple[tuple[str, str], ...]) -> "PassageModel":
    from .passages import PassageModel

    return PassageModel(*zip(*taught, strict=True))


@lru_cache(maxsize=64)
def _fitted(texts: tuple[str, ...], values: tuple[str, ...]) -> "Regression":
    """Shared by the partitions of a run."""
    from .regression import Regression

    return Regression(texts, values)


def _bare(text: str) -> str:
    return " ".join(text.casefold().split())
