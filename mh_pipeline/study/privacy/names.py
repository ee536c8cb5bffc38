"""Finds people's names: by the words that introduce one, and by lists of names."""

import re
from collections.abc import Iterator
from functools import cache

from .details import Found
from .words import family_names, given_names, is_common, is_word, listed, not_names

LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"
HAN = re.compile("[一-鿿]")
NEGATION = re.compile(r"['’][tT]\b")  # "Don't" and "Haven't" begin with names
_WORD = rf"[{LETTER}]+(?:(?:-|['’](?=[A-Z]))[{LETTER}]+)*"
_CAPITALISED = re.compile(rf"[A-ZÀ-Þ](?:['’](?=[A-Z]))?[{LETTER}]+(?:[-'’][A-ZÀ-Þ][{LETTER}]+)*")
_NEXT = re.compile(rf" (?:(?:[A-Z]\.|de la|del?|van|von) )?({_WORD})")
_FIRST = re.compile(rf"[,:]? ({_WORD})")
_OWN = re.compile(r"(?:\bname(?: is|['’]s|:)|\b(?:me|se) llam[oa]|\bnombre(?: completo)?(?: es|:))(?= )")
_TITLE = re.compile(r"\b(?:dra?|mrs?|ms|prof|sra?|srta)\b\.?(?= )|\b(?:miss|doctora?|señora?|doña)(?= )")
_RELATION = re.compile(
    r"\b(?:i['’]?m|i am|this is|it['’]?s|call me|named|called|soy|hi|hello|hey|dear|hola|"
    r"(?:boy|girl)?friend|husband|wife|partner|ex|son|daughter|brother|sister|mom|mum|mother|dad|father|aunt|uncle|"
    r"cousin|boss|coworker|roommate|neighbou?r|teacher|therapist|counsell?or|psychiatrist|"
    r"(?:amig|novi|espos|hij|herman|tí|prim|vecin|psicólog|compañer)[oa]|marido|mujer|pareja|madre|padre|jef[ea]|"
    r"terapeuta|psiquiatra)(?=,? )"
)
_IN_A_REPLY = re.compile(r"(?:Dra?|Mrs?|Ms|Sra?)\b\.?(?= )")
_CHINESE_OWN = re.compile(r"(?:我叫|名叫|名字[是叫]|姓名[是:：]|(?:他|她|朋友|儿子|女儿|老公|老婆)叫)([一-鿿]{2,3})")
_CHINESE_TITLES = "医生|醫生|医师|醫師|大夫|老师|老師|先生|女士|小姐|阿姨|经理|經理|主任|教授"
_NO_NAME = frozenset(
    "我你您他她它的了是在和跟与说說就也都很不没沒要去来來吗嗎呢吧啊今这這那把被给給让讓又还還总總们們个個什做救外"
)


def find_names(text: str, *, by_user: bool) -> Iterator[Found]:
    """A reply is long and tidily written, so it is searched for capitalised names alone."""
    if not text.isascii() and HAN.search(text):
        yield from _chinese(text)
    spans = [*(_introduced(text) if by_user else _titled(text)), *_listed(text)]
    phrases = [each.span() for each in _phrases().finditer(text)] if spans else ()
    for start, end in spans:
        if not NEGATION.match(text, end) and not any(first <= start < last for first, last in phrases):
            yield Found(start, _end_of_name(text, start, end), "NAME")


@cache
def _phrases() -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, listed()["phrases"])), re.IGNORECASE)


def _introduced(text: str) -> Iterator[tuple[int, int]]:
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for cue in (_OWN, _TITLE, _RELATION):
        for found in cue.finditer(lower):
            if not (first := _FIRST.match(text, found.end())):
                continue
            word, titled = first[1].lower(), first[1][0].isupper() and not first[1].isupper()
            given = word in given_names()
            if cue is _OWN:
                is_name = titled or not is_word(word) or (given and word not in ("will", "may"))
            elif word in not_names() or len(word) < 2:
                is_name = False
            elif cue is _TITLE:
                is_name = first[0][0] == " " and (_may_follow_a_title(word) if titled else _rare_name(word))
            else:
                is_name = (given or not is_word(word)) if titled else given and not is_common(word)
            if is_name:
                yield first.span(1)


def _may_follow_a_title(word: str) -> bool:
    return word not in not_names() and (word in family_names() or not is_common(word))


def _rare_name(word: str) -> bool:
    return (word in family_names() or word in given_names()) and not is_common(word)


def _titled(text: str) -> Iterator[tuple[int, int]]:
    for found in _IN_A_REPLY.finditer(text):
        first = _CAPITALISED.match(text, found.end() + 1)
        if first and not text[found.start() - 1 : found.start()].isalpha() and _may_follow_a_title(first[0].lower()):
            yield first.span()


def _listed(text: str) -> Iterator[tuple[int, int]]:
    given = given_names()
    if given.isdisjoint(" ".join(_CAPITALISED.findall(text)).lower().replace("-", " ").split()):
        return
    for found in _CAPITALISED.finditer(text):
        if (word := found[0].lower()) not in given and word.partition("-")[0] not in given:
            continue
        start, end = found.span()
        before = text[max(0, start - 20) : start]
        if found[0].isupper() or re.search(rf"[{LETTER}]$", before):
            continue
        following = _CAPITALISED.match(text, end + 1) if text[end : end + 1] == " " else None
        if not is_common(word):
            yield start, end
        # "Hope" is a name in the middle of a sentence, and not at its start or in a heading.
        elif following:
            if _rare_name(following[0].lower()):
                yield start, end
        elif re.search(r"(?:^|\s)[a-zà-ÿ]+,? $", before):
            yield start, end


def _end_of_name(text: str, start: int, end: int) -> int:
    for _ in range(3):
        if not (following := _NEXT.match(text, end)) or (word := following[1].lower()) in not_names():
            break
        if following[1][0].isupper() and not following[1].isupper():
            goes_on = word in family_names() or word in given_names() or not is_common(word)
        else:
            goes_on = text[start].islower() == following[1].islower() and _rare_name(word)
        if not goes_on:
            break
        end = following.end()
    return end


@cache
def _chinese_family() -> re.Pattern[str]:
    return re.compile(f"[{listed()['surnames']}{listed()['surnames_or_words']}]")


def _chinese(text: str) -> Iterator[Found]:
    import rjieba

    family = _chinese_family()
    for found in _CHINESE_OWN.finditer(text):
        name = found[1][:2] if found[1][-1] in _NO_NAME else found[1]
        if not _NO_NAME.intersection(name) and (family.match(name) or name[0] in "小阿"):
            yield Found(found.start(1), found.start(1) + len(name), "NAME")
    for clause in re.finditer("[一-鿿]+", text):
        if not family.search(clause[0]):
            continue
        at = clause.start()
        for word, part_of_speech in rjieba.tag(clause[0]):
            if family.match(word) and word not in listed()["not_chinese_names"].split():
                if re.match(_CHINESE_TITLES, text[at + 1 : at + 3]) and word[0] not in "于任何":
                    yield Found(at, at + 1, "NAME")
                elif part_of_speech.startswith("nr") and (length := _chinese_length(word, text[at : at + 4])):
                    yield Found(at, at + length, "NAME")
            at += len(word)


def _chinese_length(word: str, onward: str) -> int:
    """The segmenter's dictionary marks some ordinary words as names, and it parts some names after the family name."""
    import rjieba

    plainly = word[0] in listed()["surnames"]
    if len(word) == 1:
        rest = rjieba.tag(onward[1:])
        return 1 + len(rest[0][0]) if plainly and rest and rest[0][1].startswith("nr") else 0
    name = word[:2] if word[-1] in _NO_NAME else word
    in_dictionary = len(rjieba.cut(word, False)) == 1
    likely = plainly or len(name) == 3 or not in_dictionary
    return len(name) if likely and len(name) <= 3 and name[1] not in _NO_NAME else 0
