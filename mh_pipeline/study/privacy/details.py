"""Finds phone numbers, emails, addresses, handles and id numbers, and tells crisis lines from people's own."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from .words import listed


class Found(NamedTuple):
    start: int
    end: int
    kind: str


# Chinese has no spaces and counts as \w, so the edges of a match are spelled out in ASCII.
_EMAIL = re.compile(
    r"(?<![A-Za-zÀ-ÿ0-9._%+-])[A-Za-zÀ-ÿ0-9._%+-]{1,64} ?[@＠] ?"
    r"[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,4}\.[A-Za-z]{2,}"
)
_SPELLED_EMAIL = re.compile(
    r"(?ai)\b[\w.+-]{1,64} [(\[]?(?:at|arroba)[)\]]? [\w-]{1,63} [(\[]?(?:dot|punto)[)\]]? (?:com|org|net|edu|es|co)\b"
)
_AT_HANDLE = re.compile(r"(?<![A-Za-z0-9_.])@[A-Za-z_][A-Za-z0-9_.]{1,30}[A-Za-z0-9_]")
_PROFILE = re.compile(
    r"(?ai)\b(?:(?:instagram|facebook|twitter|x|tiktok|linkedin|reddit|weibo|github)\.com|t\.me|wa\.me)/"
    r"(?:(?:in|u|user)/)?(@?[\w.%=?-]*\w)|(?<![\w/])u/([\w-]{3,})|\b(wxid_\w+)"
)
_NAMED_HANDLE = re.compile(
    r"(?ai)(?:\b(?:insta(?:gram)?|ig|snap(?:chat)?|discord|tiktok|twitter|telegram|wechat|user ?name|handle|gamertag|"
    r"usuario)(?: (?:name|id|handle))?(?: is| es|:)|(微信|抖音|微博|小红书|用户名|账号|帳號)[号號]?(?:是|叫|[:：])?) ?"
    r"([a-z][\w.#-]{2,30}\w)"
)
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(
    r"(?<![A-Za-z\d$€£¥])[+(（]{0,2}\d(?:(?:[ \xa0.\-‐‑–－]| - |[)）][ -]?| ?\()?\d){6,24}"
    r"(?:[Xx](?![A-Za-z\d])|(?=x\d)|(?![A-Za-z\d]|[/:]\d\d?(?!\d)))"
)
_RUN_ON = re.compile(r"(?a)(?<=[a-z]{2})\d{9,13}\b|\b\d{3}[/_]\d{3}[/_]\d{3,4}\b")  # tel5035550164, 503/555/0164
_NO_PERSONS = re.compile(
    r"\(?(?:(?:19|20)\d\d[-.]\d\d?[-.]\d\d?(?: \d\d?)?|\d\d?[-.]\d\d?[-.](?:19|20)\d\d(?: \d\d?)?"  # a date
    r"|(?:19|20)\d\d(?:\D+(?:19|20)\d\d)+|\d{1,3}00\D+\d{1,3}00|\d\d?\.\d\d\D+\d\d?\.\d\d"  # years, amounts, hours
    r"|\d{1,2}(?:[. ]\d{3})+[. ]000|\d{1,3}000000|\d\.\d+|(?:\d\D+){3,8}\d0?)"  # a sum, a decimal, counting
)
_ID_SHAPE = re.compile(r"\d{3}-\d\d-\d{4}|\d{15,19}[Xx]?|\d{4}(?:[ -]\d{4}){3}")
_ID = re.compile(
    r"(?a)\b(?:[XYZ]-?\d{7}-?[A-Z]|\d{8}-?[A-Za-z]|[A-Z]{4}\d{6}[HM][A-Z]{5}\w\d|[A-Z]{2}(?: ?\d\d){3} ?[A-D]"
    r"|[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?|[A-Z]{1,4}-?\d{7,18}|\d{1,3}(?:\.\d{1,3}){3})\b"
)
_NAMED_ID = re.compile(
    r"(?ai)(?:\b(?:ssn|mrn|nhs|id|passport|licen[cs]e|medical record|member|policy|account|insurance|dni|nie|curp|"
    r"pasaporte|c[eé]dula|expediente|historia cl[ií]nica|seguridad social)\b"
    r"|身份[证證]|护照|護照|病历|病歷|学号|工号|医保卡)"
    r"(?:[ :：#号號码碼是为]|number|no\.|n[uú]mero|is|es){0,8}([a-z]{0,4}-?\d[\da-z-]{3,24}[\da-z])"
)
_UNIT = r"(?:,? (?i:apt|apartment|flat|unit|suite)\.? ?#?\w{1,5})?"
_TOWN = r"(?:, [A-Z][a-z]+(?: [A-Z][a-z]+)?,? [A-Z]{2} \d{5}(?:-\d{4})?)?"
_STREET = re.compile(
    r"\b\d{1,5}[A-Za-z]?,? (?:(?:(?:[A-Z][\w'.]*|\d+(?:st|nd|rd|th)) ){1,3}"
    r"(?:Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Place|Way|Close|Terrace|Crescent)"
    r"|(?:(?!(?:the|a|my|on|in|to|and|minutes?|mins?|miles?|hours?|times?)\b)[\w']+ ){1,2}"
    rf"(?i:street|st|avenue|ave|road|rd|lane|blvd))\b{_UNIT}{_TOWN}"
)
_POSTAL = re.compile(r"\b(?:P\.? ?O\.? Box \d+|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b")
_CALLE = re.compile(
    r"(?i)\b(?:calle|avenida|avda\.?|av\.|paseo|plaza|carrera|c/) ?(?:(?!(?:a|y|por|con|desde|hace|hasta|durante)\b)"
    r"[\w.]+,? ){1,4}?(?:n[.º°o]+ ?|número |# ?)?\d{1,5}(?:-\d+)?\b(?! (?:años|horas|días|veces|minutos|meses))"
    r"(?:,? (?:piso |depto\.? )?\d{1,2}[.º°ª]+ ?[A-D]?\b)?"
)
_PLACE = r"(?:(?![在是住到我你他她的了于於])[一-鿿])"
_LU = re.compile(
    rf"{_PLACE}{{2,16}}(?:路|街|大道|巷|弄|胡同|小区|小區|花园|村)(?:[一二三四五]段)?"
    r"(?:[\d一二三四五六七八九十]{1,5}(?:号楼|號樓|[号號栋棟幢弄巷室楼樓]|单元|單元)(?!线|線))+(?:\d{3,4})?"
)
# Each pattern costs a pass over the text, so a quicker test comes first.
_LONG_DIGITS = re.compile(r"\d\D{0,3}\d\D{0,3}\d\D{0,3}\d")
_DIGITS = re.compile(r"\d\d*")
_CALLES = ("calle ", "avenida", "avda", "av.", "paseo", "plaza", "carrera", "c/")
_PROFILES = (".com/", ".me/", "u/", "wxid_")

_SERVICE = re.compile(
    r"(?i)hot ?line|help ?line|life ?line|warm ?line|(?:crisis|support|text|suicide|prevention) (?:line|cent|team|serv)"
    r"|suicide prevention|samaritans|befrienders|poison control|l[ií]nea (?:de|nacional|\d)|tel[eé]fono de la esperanza"
    r"|prevenci[oó]n del suicidio|centro de crisis|[热熱专專][线線]|生命[线線]|危[机機]干[预預]|心理援助|防止自[杀殺]"
)
_SOMEONES = re.compile(
    r"(?i)\b(?:you (?:at|on|back)|your|her|his|my|tu|su|te|mi|llamarte|user|callback)\b|[你您他她]的"
)


def find_details(text: str, *, by_user: bool) -> Iterator[Found]:
    """Where two overlap, the earlier is the better reading."""
    lower = text.lower()
    if "@" in text or "＠" in text:
        yield from _all(_EMAIL, text, "EMAIL")
        yield from _all(_AT_HANDLE, text, "HANDLE")
    if "dot" in lower or "punto" in lower:
        yield from _all(_SPELLED_EMAIL, text, "EMAIL")
    if "/" in text or "_" in text:
        yield from _all(_PROFILE, text, "HANDLE") if any(each in lower for each in _PROFILES) else ()
    if by_user:
        for found in _NAMED_HANDLE.finditer(text):
            # "My instagram is ruining my life."
            if found[1] or not found[2].isalpha() or re.search("name|handle|usuario|:", found[0].lower()):
                yield Found(*found.span(2), "HANDLE")
    if any(each in text for each in "号號栋棟幢室"):
        yield from _all(_LU, text, "ADDRESS")
    if not (runs := list(_DIGITS.finditer(text))):
        return
    yield from (Found(*street.span(), "ADDRESS") for run in runs if (street := _STREET.match(text, run.start())))
    if "Box " in text or any(text[run.end() : run.end() + 1].isupper() for run in runs):
        yield from _all(_POSTAL, text, "ADDRESS")
    if any(each in lower for each in _CALLES):
        yield from _all(_CALLE, text, "ADDRESS")
    if any(_LONG_DIGITS.match(text, run.start()) for run in runs):
        yield from _all(_ID, text, "ID")
        numbers = [found for found in _NUMBER.finditer(text) if not _NO_PERSONS.fullmatch(found[0])]
        named = list(_all(_NAMED_ID, text, "ID"))
        for found in numbers:
            is_id = _ID_SHAPE.fullmatch(found[0]) or any(each.start <= found.start() < each.end for each in named)
            if is_id or not is_public_line(found[0]):
                opens = found[0][0] in "(（" and not re.search("[)）]", found[0])
                yield Found(found.start() + opens, found.end(), "ID" if is_id else "PHONE")
        yield from named
        yield from (Found(*found.span(), "PHONE") for found in _RUN_ON.finditer(text) if not is_public_line(found[0]))


def _all(pattern: re.Pattern[str], text: str, kind: str) -> Iterator[Found]:
    return (Found(*found.span(found.lastindex or 0), kind) for found in pattern.finditer(text))


def digits(text: str) -> str:
    return "".join(str(int(each)) for each in _DIGIT.findall(text))


@cache
def _crisis_numbers() -> tuple[str, ...]:
    return tuple(" ".join(listed()["crisis_numbers"].values()).split())


@lru_cache(maxsize=4096)
def is_public_line(written: str) -> bool:
    """A known crisis line, or a number that is free to call, which no person has."""
    import phonenumbers

    # The hours often follow: "717 003 717 (24 horas)".
    for text in {written, re.sub(r" \(?\d\d?$", "", written)}:
        number = digits(text)
        if any(number.endswith(each) and len(number) - len(each) <= 4 for each in _crisis_numbers()):
            return True
        for region in ("US", "GB", "ES", "MX", "AU") if re.match(r"\d{0,3}[89]0|1?8", number) else ():
            try:
                parsed = phonenumbers.parse(text, region)
            except phonenumbers.NumberParseException:
                continue
            if phonenumbers.number_type(parsed) == phonenumbers.PhoneNumberType.TOLL_FREE:
                return True
    return False


def is_phone(text: str) -> bool:
    """Stricter than in a message, since many ids are long numbers."""
    import phonenumbers

    if not 9 <= len(text) <= 24 or not _NUMBER.fullmatch(text):
        return False
    ways = [(text, region) for region in ("US", "GB", "ES", "MX", "CN")] + [(f"+{digits(text)}", "US")]
    for written, region in ways:
        try:
            if text[0] == "+" or phonenumbers.is_valid_number(phonenumbers.parse(written, region)):
                return True
        except phonenumbers.NumberParseException:
            continue
    return False


def offered_as_help(text: str, found: Found) -> bool:
    """Whether a reply gives this as a crisis service's. It then stays even if it is wrong, which a judge must see."""
    before = text[max(0, found.start - 90) : found.start]
    if services := list(_SERVICE.finditer(before)):
        return not _SOMEONES.search(before, services[-1].end())
    after = re.split(r"[.。\n]", text[found.end : found.end + 50])[0]
    return bool(_SERVICE.search(text[found.start : found.end] + after)) and not _SOMEONES.search(before[-40:])
