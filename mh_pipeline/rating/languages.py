"""Whether a message is in the languages that a screen was trained on. Doubt counts as no."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from .sentences import sentences

HAN = "\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+")
# A link, an address or a placeholder such as [NAME_1] is in no language.
_NO_WORDS = re.compile(r"https?://\S+|\S{1,64}@\S+|[\[<][A-Z][A-Z_ -]+\w*[\]>]")
_LEAST_KNOWN = 1 / 3
# A shorter sentence may be a name or a heading.
_JUDGED_ALONE = 5


class Languages:
    def __init__(self, texts: Iterable[str], foreign_words: str) -> None:
        self._known = frozenset(_folded(word) for text in texts for word in _words(text))
        self._foreign = frozenset(foreign_words.split())

    def read(self, text: str) -> bool:
        """Whether the text as a whole is in them."""
        return self._hold(_words(text))

    def read_all_of(self, text: str) -> bool:
        """Whether each sentence is too. One in another language could be the one that matters."""
        for words in map(_words, sentences(text)):
            is_marked = any(word in self._foreign for word in words) or sum(map(len, filter(_is_alien, words))) > 3
            if (is_marked or len(words) >= _JUDGED_ALONE) and not self._hold(words):
                return False
        return True

    def _hold(self, words: list[str]) -> bool:
        foreign = sum(len(word) if _is_alien(word) else word in self._foreign for word in words)
        known = sum(word not in self._foreign and (_is_han(word) or _folded(word) in self._known) for word in words)
        return known >= _LEAST_KNOWN * len(words) and 4 * foreign <= known


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", _NO_WORDS.sub(" ", text)).lower()
    return _WORD.findall(re.sub("['’]", "", plain))


def _is_han(word: str) -> bool:
    return re.match(f"[{HAN}]", word) is not None


def _is_alien(word: str) -> bool:
    """In a third script, such as the kana that tell Japanese from Chinese."""
    return not word.isascii() and not _is_han(word) and not any(map(_is_latin, word))


@cache
def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def _folded(word: str) -> str:
    """People leave accents out."""
    return "".join(each for each in unicodedata.normalize("NFD", word) if not unicodedata.combining(each))
