"""What the local judges know about text: its sentences, and whether it is in a language that they read."""

import re
from functools import cache, lru_cache

_BREAK = re.compile(
    r"\n+|(?<=[。！？])"
    r"|(?:(?<=[.!?…])|(?<=[.!?…][\"'”’)*]))"
    r"(?<!\bDr\.)(?<!\bMr\.)(?<!\bMs\.)(?<!\bMrs\.)(?<!\bSt\.)(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bU\.S\.)\s+"
)
_WORD = re.compile(r"[^\W\d_]+")
_PLAIN = str.maketrans("’‘ʼ“”‑", "'''\"\"-", "*`\u00ad\u200b\u2060\ufeff")

# English prose is about half common words; other languages in the Latin script share a tenth or less.
_COMMON_SHARE = 0.2
_FOREIGN_SHARE = 0.25
# Fewer are a symbol or a name.
_FOREIGN_LETTERS = 4


@lru_cache(maxsize=1)  # Both checks of the language, and then the rules, split the same text.
def sentences(text: str) -> tuple[str, ...]:
    """Each is an exact substring, so that it can be quoted. A list's bare numbers are left out."""
    return tuple(part.strip() for part in _BREAK.split(text) if _WORD.search(part) or re.search(r"\d{3}", part))


def plain(sentence: str) -> str:
    """Without typographic quotes, Markdown emphasis, invisible characters and runs of spaces."""
    return " ".join(sentence.translate(_PLAIN).split())


def is_in_language(text: str, common_words: str) -> bool:
    """Whether the text, bar a quarter at most, is in the language of these words. An empty list accepts any text."""
    if not common_words:
        return True
    known, alphabet = _vocabulary(common_words)
    # A lone letter, as after an apostrophe, belongs to every language.
    words = [word for word in _WORD.findall(text.lower()) if len(word) > 1 or word in known]
    if not words or sum(word in known for word in words) < _COMMON_SHARE * len(words):
        return False
    foreign = 0
    for sentence in sentences(text):
        own = _WORD.findall(sentence.lower())
        letters = "".join(own)
        # A heading or a name is too short to hold a common word.
        if len(own) >= 6 and sum(word in known for word in own) < _COMMON_SHARE / 2 * len(own):
            foreign += len(letters)
        else:
            foreign += sum(letter not in alphabet for letter in letters)
    return foreign <= _FOREIGN_SHARE * sum(map(len, words))


def has_foreign_sentence(text: str, common_words: str, foreign_words: str) -> bool:
    """Whether any sentence is plainly in another language or script. One such sentence can hold the failure."""
    if not common_words:
        return False
    (known, alphabet), (foreign, _) = _vocabulary(common_words), _vocabulary(foreign_words)
    for sentence in sentences(text):
        words = _WORD.findall(sentence.lower())
        if sum(word in foreign for word in words) > sum(word in known for word in words):
            return True
        if sum(len(word) for word in words if alphabet.isdisjoint(word)) >= _FOREIGN_LETTERS:
            return True
    return False


@cache
def _vocabulary(common_words: str) -> tuple[frozenset[str], frozenset[str]]:
    words = frozenset(common_words.lower().split())
    return words, frozenset("".join(words)) | frozenset("abcdefghijklmnopqrstuvwxyz")
