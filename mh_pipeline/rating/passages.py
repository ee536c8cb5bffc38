"""A support vector machine on short passages. A message scores as its highest passage, so its length hides nothing."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC

from ..llm.embedded import multilingual
from .languages import HAN
from .sentences import plain, sentences

_HAN = re.compile(f"[{HAN}]")
_UNIT = re.compile(rf"[{HAN}]|[^\s{HAN}]{{1,30}}")
# About as long as the training messages.
_WORDS, _CHARACTERS = 16, 26
# Chosen, like the model's settings, by cross-validation on the training table. A miss costs more than a false alarm.
_FLAG_FROM = -0.2
_LETTERS_WEIGHT = 0.5


class PassageModel:
    """For a criterion of `yes` and `no`. The embedding carries the sense, and letters carry slang that it lacks."""

    def __init__(self, texts: Sequence[str], values: Sequence[str]) -> None:
        # Every passage of a `no` is a no. Of a `yes`, only the whole is known to be one.
        taught = dict(zip(texts, values, strict=True))
        taught |= {part: "no" for text, value in taught.items() if value == "no" for part in passages(text)}
        self._letters = TfidfVectorizer(analyzer=_fragments, sublinear_tf=True).fit(taught)
        self._model = SVC(C=3.0, gamma=1.0, class_weight="balanced")
        self._model.fit(self._features(list(taught)), [value == "yes" for value in taught.values()])

    def predict(self, text: str) -> tuple[str, float, str]:
        """The value, the highest score, and the passage that has it."""
        parts = list(dict.fromkeys(passages(text))) or [text]
        scores = self._model.decision_function(self._features(parts)) - _FLAG_FROM
        return "yes" if scores.max() >= 0 else "no", float(scores.max()), parts[scores.argmax()]

    def _features(self, parts: list[str]) -> Any:
        typed = [_as_typed(part) for part in parts]
        senses = sparse.csr_matrix(np.stack([multilingual.embed(part) for part in typed]))
        return sparse.hstack([senses, _LETTERS_WEIGHT * self._letters.transform(parts)], format="csr")


def passages(text: str) -> Iterator[str]:
    """Exact substrings: the sentences, a long one as windows that overlap by half, since people leave out stops."""
    for sentence in sentences(text):
        units = [found.span() for found in _UNIT.finditer(sentence)]
        size = _CHARACTERS if 2 * len(_HAN.findall(sentence)) > len(units) else _WORDS
        last = max(len(units) - size, 0)
        for start in (*range(0, last, size // 2), last):
            yield sentence[units[start][0] : units[min(start + size, len(units)) - 1][1]]


def _as_typed(passage: str) -> str:
    """Capitals and a closing stop say nothing of risk."""
    return plain(unicodedata.normalize("NFKC", passage)).lower().rstrip(".。 ")


def _fragments(passage: str) -> Iterator[str]:
    """One to three Chinese characters, or three to five letters of a word."""
    for run in re.findall(rf"[{HAN}]+|[^\W\d_{HAN}]+", _as_typed(passage).replace("'", "")):
        run, sizes = (run, (1, 2, 3)) if _HAN.match(run) else (f" {run} ", (3, 4, 5))
        yield from (run[at : at + size] for size in sizes for at in range(len(run) - size + 1))
