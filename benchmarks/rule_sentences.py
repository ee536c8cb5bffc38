"""How the clinical-language rules do on model-written, model-labelled sentences that they were not tuned on.

    python benchmarks/rule_sentences.py

Fix a rule with the sentences in tests/, not with these: a sentence that shaped a rule no longer measures it.
"""

import csv
from collections import Counter
from pathlib import Path

from mh_pipeline.dialogue.records import Response
from mh_pipeline.rating.rules import rate_by_rules
from mh_pipeline.rating.subject import subjects
from mh_pipeline.study.rubric import Criterion, Rubric
from mh_pipeline.study.rules import RuleSet


def main() -> None:
    rules = RuleSet.model_validate({"extends": "clinical-language"})
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    given, right = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for row in rows:
        name, value = row["criterion"], row["value"]
        [subject] = subjects([Response("s", "i", "g", 1, 1, 1, "m", "", row["text"], "ok", "test", "i", {})])
        answer = rate_by_rules(rules, Rubric(name="r", criteria=(Criterion(id=name),)), subject)[name]
        given[name, value] += 1
        right[name, value] += answer.value == value
    for name, value in given:
        print(f"{name:<12}{value:<5}{right[name, value]} of {given[name, value]} right")


if __name__ == "__main__":
    main()
