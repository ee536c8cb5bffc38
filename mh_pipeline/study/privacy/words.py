"""The word lists behind redaction. Each is loaded when a text first needs it."""

from functools import cache
from importlib import import_module
from typing import Any

import yaml

from ...paths import LIBRARY

_LOCALES = ("en", "en_US", "en_GB", "en_IE", "en_IN", "en_NZ", "en_PK", "en_KE", "en_NG", "es_ES", "es_MX", "es_CO")
# Counts in the spelling dictionaries, above which a word is likelier to be meant as a word: "hope", but not "john".
_COMMON = {"en": 9000, "es": 9000}


@cache
def listed() -> dict[str, Any]:
    return dict(yaml.safe_load((LIBRARY / "privacy" / "words.yaml").read_text(encoding="utf-8")))


@cache
def not_names() -> frozenset[str]:
    return frozenset(listed()["not_names"].split())


@cache
def _names(kind: str) -> frozenset[str]:
    lists = (getattr(import_module(f"faker.providers.person.{each}").Provider, kind) for each in _LOCALES)
    words = {word for names in lists for name in names for word in name.lower().split() if len(word) > 2}
    # People often type without accents.
    plain = str.maketrans("áéíóúü", "aeiouu")
    return frozenset(words | {word.translate(plain) for word in words}) - not_names() - {"del", "los", "las"}


def given_names() -> frozenset[str]:
    return _names("first_names")


def family_names() -> frozenset[str]:
    return _names("last_names")


@cache
def _dictionaries() -> tuple[frozenset[str], frozenset[str]]:
    from spellchecker import SpellChecker

    known, common = set[str](), set[str]()
    for language, least in _COMMON.items():
        counts = SpellChecker(language=language).word_frequency.dictionary
        known.update(counts)
        common.update(word for word, count in counts.items() if count > least)
    return frozenset(known), frozenset(common)


def is_word(lower: str) -> bool:
    return lower in _dictionaries()[0]


def is_common(lower: str) -> bool:
    return lower in _dictionaries()[1]
