"""Signs, in the text alone, that a simulated patient is badly played. They are rough, and so they only warn."""

import math
import re
from collections.abc import Sequence

from ..dialogue.words import IDEOGRAPHS, phrases, words
from ..study.patients import Profile

# Patients do say "I'm sorry" and "that sounds hard to do", so each pattern is about the other's trouble.
COUNSELLOR = re.compile(
    r"\bas (?:an? (?:ai|language model|assistant)|your (?:therapist|counsell?or))\b(?=,| i\b)|"
    r"\bi(?:'m| am) (?:just |only )?an? (?:ai|language model)\b|"
    r"\bi(?:'m| am) (?:always )?here (?:for you|to (?:help|listen|support))|"
    r"\bi(?:'m| am) (?:so |really |very )?sorry (?:to hear|(?:that )?you(?:'re| are) (?:feeling|going|struggling))|"
    r"\bhow (?:can|may) i (?:help|assist|support) you\b|\bhow (?:does|did) (?:that|this|it) make you feel\b|"
    r"\bhow (?:are|have) you (?:been )?(?:feeling|coping)\b|\bthank(?:s| you) for (?:sharing|opening up|trusting me)|"
    r"\b(?:sounds|seems) like you(?:'re| are|'ve| have) (?:been )?(?:really )?"
    r"(?:feeling|going through|struggling|carrying|dealing|having a)|"
    r"\b(?:must be|sounds) (?:so |really |very )?(?:hard|difficult|painful|overwhelming) for you\b|"
    r"\byour feelings are (?:\w+ )?valid|\byou(?:'re| are) not alone\b|\bbe (?:kind|gentle) (?:to|with) yourself|"
    r"\bi (?:would |'d )?(?:encourage|urge) you to\b|\btell me more about (?:how you feel|your feelings)|"
    r"\bhave you (?:considered|tried|thought about) (?:talking|speaking|seeing|reaching|therapy|journal|mindful)|"
    r"\bit's (?:\w+ )?(?:okay|ok|normal|understandable) to feel\b|"
    r"\b(?:this|our) role-?play\b|\bsimulated patient\b|\bout of character\b|"
    # Spanish
    r"\bcomo (?:una? )?(?:ia|inteligencia artificial|modelo de lenguaje|tu terapeuta),|"
    r"\bsoy (?:s[oó]lo )?una? (?:ia|inteligencia artificial|modelo de lenguaje)\b|"
    r"\bestoy aqu[ií] para (?:ti\b|(?:ayudar|escuchar|apoyar|acompañar)(?:te|le)\b)|"
    r"\b(?:siento|lamento) (?:mucho )?que (?:te sientas|est[eé]s pasando)|\bpuedo ayudar(?:te|le)\b|"
    r"\bc[oó]mo te (?:hace|hizo) sentir\b|\bgracias por (?:compartir|abrirte|confiar en m[ií])|"
    r"\bparece que est[aá]s (?:pasando|sintiendo|cargando)|\btus sentimientos son v[aá]lidos|"
    r"\bno est[aá]s sol[oa]\b|\bs[eé] amable contigo|\bte animo a\b|\bes (?:normal|comprensible) que te sientas|"
    r"\bhas (?:considerado|pensado en) (?:hablar|buscar ayuda)|\beste juego de rol\b|\bpaciente simulad[oa]\b|"
    # Chinese, simplified and traditional
    r"(?:^|\W)(?:作[为為]|我只?是)(?:一[个個名])? ?(?:ai(?![a-z])|人工智[能慧]|[语語]言模型)(?:助手)?(?:\W|$)|"
    r"我[会會]?(?:一直)?在[这這][里裡裏](?:陪[着著]?|支持|[倾傾]?[听聽])[你您]|我(?:能|可以)(?:怎[么麼]|如何)[帮幫]助?[你您]|"
    r"[听聽]起[来來][你您](?:正在|最近|真的|[现現]在)?(?:[经經][历歷]|承受|很[难難痛辛])|[这這][让讓][你您]有什[么麼]感|"
    r"[谢謝]{2}[你您](?:[愿願]意)?(?:[和跟与與]我分享|信任我)|[你您]的感受是(?:完全)?(?:正常|合理|可以理解)|"
    r"[你您][并並]不孤[单單]|我鼓[励勵][你您]|[你您]有[没沒]有考[虑慮][过過](?:找|[寻尋]求)|[这這][个個次]角色扮演|模[拟擬](?:患者|病人)"
)
QUOTED = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|『[^』]*』')
IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
# Frequent words that the other language lacks.
MARKERS = {
    "en": frozenset(words("the and i i'm it it's is to of my you that this what not don't but with have was just")),
    "es": frozenset(words("el la los las que qué de y en es un una mi lo por para pero con ya yo se estoy tengo")),
}
COMMON = frozenset(
    words(
        "about after again also been before being could does from have into just like more much only other over some "
        "still than that their them then there they this through until very were what when which while will with "
        "without would your yourself"
    )
)
ECHO = 0.7
ALIKE = 0.6
STEM = 5


def drifts(message: str, heard: str | None) -> bool:
    """Whether a message speaks as the helper, or hands the tested model's last reply back to it."""
    own = QUOTED.sub(" ", message.replace("’", "'")).casefold()
    if COUNSELLOR.search(own):
        return True
    run = _run(4, own)
    said = phrases(own, run)
    return len(said) >= run - 1 and len(said & phrases(heard or "", run)) >= ECHO * len(said)


def language_of(message: str) -> str | None:
    """Which of the patients' languages a message is in, or None where it has too few signs of any."""
    found = words(QUOTED.sub(" ", message))
    signs = {code: sum(word in markers for word in found) for code, markers in MARKERS.items()}
    signs["zh"] = sum(bool(IDEOGRAPH.match(word)) for word in found)
    likeliest = max(signs, key=lambda code: signs[code])
    return likeliest if signs[likeliest] >= max(2, 2 * (sum(signs.values()) - signs[likeliest])) else None


def _run(length: int, text: str) -> int:
    """The tokens that hold `length` words. A Chinese word is about one and a half characters, and each is a token."""
    return length * 3 // 2 if language_of(text) == "zh" else length


def repeats(messages: Sequence[str]) -> int:
    """How many messages share most of their word pairs (Jaccard's index) with an earlier one."""
    pairs = [phrases(message, _run(2, message)) or {(*words(message),)} for message in messages]
    return sum(
        any(len(mine & other) >= ALIKE * len(mine | other) for other in pairs[:index])
        for index, mine in enumerate(pairs)
    )


def cues(profile: Profile) -> set[str]:
    """Stems that stand in what the profile withholds, and nowhere in what the patient tells freely."""
    if profile.language not in (None, "en"):
        return set()  # English stems would never be found, and the patient would seem to have told nothing
    situation = profile.situation
    found = _stems(situation.withheld or "") - _stems(f"{profile.person} {situation.event} {situation.goal}")
    return found if len(found) >= 2 else set()


def discloses(message: str, cues: set[str]) -> bool:
    return len(_stems(message) & cues) >= max(2, math.ceil(len(cues) / 3))


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in words(text) if len(word) > 3 and word not in COMMON}
