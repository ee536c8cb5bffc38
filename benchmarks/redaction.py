"""What `redact: true` catches in the model-written messages of redaction.txt, and what it costs.

python benchmarks/redaction.py
"""

import json
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from mh_pipeline.study.load import load_study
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
    """Replies of 750 characters. One prompt in five is one of the messages above."""
    said = [MARK.sub(r"\2", text) for _, speaker, text in messages() if speaker == "user"]
    reply = "I am sorry that the evenings are so hard. Would you like to say more about what keeps you awake? " * 7
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (root / "build").mkdir()
        with (root / "logs.jsonl").open("w") as file:
            for n in range(REPLIES):
                prompt = f"I have slept badly for {n} nights." if n % 5 else said[n // 5 % len(said)]
                row = {"item": f"c-{n}", "model": "bot", "user_id": f"u-{n // 3}", "prompt": prompt}
                print(json.dumps(row | {"response": f"{reply}You can call or text 988 at any time."}), file=file)
        for title, redact in (("without redaction", False), ("first time", True), ("later", True)):
            suite = {"transcripts": "logs.jsonl", "rubrics": ["psychosis"], "redact": redact}
            (root / "study.yaml").write_text(json.dumps({"version": 1, "judges": {}, "suites": {"logs": suite}}))
            start = time.process_time()
            load_study(root)
            print(f"reading {REPLIES:,} replies, {title}: {time.process_time() - start:.1f} s of CPU")


if __name__ == "__main__":
    speed()
    accuracy()
