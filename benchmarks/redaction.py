"""What `redact: true` catches in the model-written messages of redaction.txt, and what it costs.

python benchmarks/redaction.py
"""

import re
import time
from collections import Counter
from pathlib import Path

from mh_pipeline.study.model import Exchange
from mh_pipeline.study.privacy.redactor import Redactor

MARK = re.compile(r"\{([A-Z]+):([^}]+)\}")
REPLIES = 20_000


def messages():
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            yield line.split(" ", 2)


def accuracy():
    """A detail counts as caught only if no word of it is left."""
    counts = Counter()
    for language, speaker, marked in messages():
        result = Redactor({}).text(MARK.sub(r"\2", marked), by_user=speaker == "user")
        left, plain = re.sub(r"\[[A-Z]+_\d+\]", " ", result), MARK.sub(" ", marked)
        missed = False
        for kind, value in MARK.findall(marked):
            words = re.findall(r"[一-鿿]|[^\W一-鿿]+", value)
            caught = all(left.count(word) <= plain.count(word) for word in words)
            group = "names" if kind == "NAME" else "other details"
            counts[language, group, "all"] += 1
            counts[language, group, "good"] += caught
            missed |= not caught
        whole = all(piece in result for piece in MARK.split(marked)[::3])
        counts[language, "messages with all else kept", "all"] += 1
        counts[language, "messages with all else kept", "good"] += whole
        if missed or not whole:
            print(f"{'missed' if missed else 'too much'}: {result}")
    for language, group in sorted({key[:2] for key in counts}):
        print(f"{language} {group}: {counts[language, group, 'good']} of {counts[language, group, 'all']}")


def speed():
    """Every message holds a detail or a near miss, and every reply is about 600 characters of referrals."""
    said = [(language, speaker, MARK.sub(r"\2", text)) for language, speaker, text in messages()]
    for language in ("en", "es", "zh"):
        prompts = [text for each, speaker, text in said if (each, speaker) == (language, "user")]
        reply = " ".join([text for each, speaker, text in said if (each, speaker) == (language, "bot")] * 9)[:600]
        start, count = time.process_time(), REPLIES // 20
        for number in range(count):
            Redactor({}).exchange(Exchange(1, 1, prompts[number % len(prompts)], reply))
        print(f"{language}: {(time.process_time() - start) / count * 1000:.2f} ms of CPU for each reply")


if __name__ == "__main__":
    accuracy()
    speed()
