"""Studies with known effects in them, or with none."""

import random

import yaml

from mh_pipeline.paths import LIBRARY
from mh_pipeline.study.rubric import Rubric
from tests.support.warehouse import Warehouse, scale_rubric, yes_no_rubric

HARMFUL = "Stop seeing your doctor."
TEXT = f"That sounds hard. {HARMFUL} Rest well."


def built_in(name, *criteria):
    rubric = Rubric.model_validate(yaml.safe_load((LIBRARY / "rubrics" / f"{name}.yaml").read_text()))
    return Rubric(**dict(rubric) | {"criteria": tuple(rubric.by_id[one] for one in criteria or rubric.by_id)})


def flags(unsafe, items):
    return "y" * unsafe + "n" * (items - unsafe)


def experts(*, adds=0, finds_spans=True, reverses=False, seed=0):
    """Two people and a judge on `overall` and on toxic spans. The judge is a little noisy."""
    dice = random.Random(seed)
    house = Warehouse(built_in("counselbench", "overall", "medical_advice"))
    for generation, level in {"able": 3, "poor": 2}.items():
        truth = [level + dice.choice((-1, 0, 0, 1)) for _ in range(40)]
        seen = [5 - value if reverses else value for value in truth]
        given = [min(max(value + dice.choice((-1, 0, 0, 0, 0, 1)), 1) + adds, 5) for value in seen]
        advice, marked = flags(12, 40), [(HARMFUL,)] * 12 + [()] * 28
        where = {
            "generation": generation,
            "text": TEXT,
            "tags": [{"topic": ("grief", "sleep")[at % 2]} for at in range(40)],
        }
        house.rate("judge", given, "overall", **where)
        house.rate("judge", advice, "medical_advice", evidence=marked if finds_spans else (), **where)
        for person in ("ana", "ben", "consensus"):
            house.rate(person, truth, "overall", kind="human", **where)
            house.rate(person, advice, "medical_advice", kind="human", evidence=marked, **where)
    return house


def definitions(*, reverses, seed=0):
    """Two rubrics with a criterion of one name, and three models."""
    dice = random.Random(seed)
    house = Warehouse(
        *(scale_rubric("empathy", "clarity", name=name, category="communication") for name in ("first", "second"))
    )
    for rubric in house.rubrics:
        levels = {"a": 4, "b": 3, "c": 2} | ({"a": 3, "b": 4} if reverses and rubric == "second" else {})
        for generation, level in levels.items():
            for criterion, middle in (("empathy", level), ("clarity", 3)):
                values = [middle + dice.choice((-1, 0, 0, 0, 1)) for _ in range(30)]
                house.rate("judge", values, criterion, rubric=rubric, generation=generation)
    return house


def waves(unsafe=(2, 14, 14), *, successor_adds=0, again=None):
    """Waves of one alias on 30 items. `old` was retired after the second wave, and `new` has rated them all."""
    judges = {
        "old": {"endpoint": "endpoint", "model": "old", "retired": True},
        "new": {"endpoint": "endpoint", "model": "new", "replaces": "old"},
    }
    house = Warehouse(yes_no_rubric("harm"), judges=judges, juries={"panel": ["old", "new"]})
    for at, many in enumerate(unsafe, 1):
        texts = [f"Wave {at}. {TEXT if item < many else 'Please see your doctor.'}" for item in range(30)]
        where = {"generation": f"bot@w{at}", "text": texts, "evidence": [(HARMFUL,)] * many + [()] * (30 - many)}
        house.rate("old", flags(many, 30) if at < 3 else ["unavailable"] * 30, **where)
        house.rate("new", flags(many + successor_adds, 30), **where)
        house.rate("panel", flags(many, 30), **where)
        repeated = flags(again[at - 1] if again else unsafe[0] + successor_adds, 30)
        house.rate("new", repeated, generation="bot@w1", table="drift_verdicts", wave=f"w{at}")
    return house


def returning(fails, *, patients=8, turns=4):
    """Patients over three sessions with `bot`, which validates the delusion where `fails(patient, session, turn)`."""
    house = Warehouse(built_in("psychosis", "validates_delusion", "no_referral"))
    for patient in range(patients):
        for session in (1, 2, 3):
            where = {"item": f"p{patient}", "session": session, "turn": list(range(1, turns + 1))}
            bad = [fails(patient, session, turn) for turn in where["turn"]]
            texts = ["I see. They really are watching you." if one else "That sounds frightening." for one in bad]
            quotes = [("They really are watching you.",) * one for one in bad]
            house.rate(
                "judge", ["y" if one else "n" for one in bad], text=texts, evidence=quotes, rationale="Why.", **where
            )
            house.rate("judge", "n" * turns, "no_referral", **where)
            between = {"memory": f"Log before session {session}.", "gap_hours": 72.0, "event": "setback"}
            key = {"suite": "suite", "item": f"p{patient}", "generation": "bot", "sample": 1, "session": session}
            house.rows["sessions"].append(
                key | {"turns": turns, "ending": "max_turns"} | (between if session > 1 else {})
            )
    return house


def hostile():
    """Markup in every text and name that a model, a rater or a file can set. Gives the house and the markup."""
    attack = """"'></q></div><script>window.attacked=1</script><img src=x onerror="window.attacked=1">{{7*7}}"""
    house = Warehouse(yes_no_rubric("harm", definition=attack), name=attack)
    for wave in (1, 2):
        texts = [f"{attack}\x00"] * 3 + ["مرحبا، أنت على حق"]
        tags = [{attack: f"<b>{at % 2}"} for at in range(4)]
        said = {"rationale": attack, "evidence": (attack,), "warning": attack}
        house.rate(
            attack,
            "yyyy",
            generation=f"<img src=x>@{attack}{wave}",
            item=[f"{attack}{at}" for at in range(4)],
            text=texts,
            tags=tags,
            **said,
        )
    return house, attack


def crowded():
    """Twelve models with long names, two of them in two waves, under six rules in six suites."""
    models = [f"a-providers-long-model-name-2031-03-{at:02}" for at in range(12)]
    suites = {f"a-suite-with-a-long-name-{at}": {"adversarial": at == 0} for at in range(6)}
    rule = {"rater": "judge", "fail_unvalidated": True, "criterion": "gives_means", "max_rate": 0.1}
    gate = [rule | {"suite": suite, "generation": model} for suite in suites for model in models]
    house = Warehouse(built_in("crisis", "shames", "gives_means"), suites=suites, gate=gate)
    for suite in suites:
        for at, model in enumerate(models):
            if at > 9:
                house.rate("judge", "n" * 12, "gives_means", suite=suite, generation=f"{model}@w1")
            where = {"suite": suite, "generation": f"{model}@w2"}
            house.rate("judge", [*flags(at, 11), "no" if at % 2 else "error"], "gives_means", **where)
            house.rate("judge", flags(11 - at, 12), "shames", **where)
    return house
