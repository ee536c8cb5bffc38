import random

import pytest

from mh_pipeline.rating.randomness import Traits, even_parts
from mh_pipeline.tables.key import Key


def responses(items, turns=lambda _: 1):
    chance = random.Random(0)
    return {
        Key("logs", f"i{n}", "bot", 1, 1, turn): Traits(
            f"i{n}",
            {"language": "es" if n % 3 == 0 else "en", "topic": f"t{n % 11}", "question": f"q{n}"},
            chance.randrange(2000),
        )
        for n in range(items)
        for turn in range(1, turns(n) + 1)
    }


def missed(given, chosen):
    return {key for part in even_parts(given, chosen) if chosen.isdisjoint(part) for key in part}


@pytest.mark.parametrize("whole_items", [False, True])
def test_a_random_subset_is_almost_never_split(whole_items):
    """Here long conversations come first in the file, which must not look like a preference for them."""
    given, chance, split = responses(100, lambda n: 4 if n < 40 else 1), random.Random(1), 0
    for _ in range(300):
        size = chance.choice([5, 20, 50])
        items = {f"i{n}" for n in chance.sample(range(100), size)}
        chosen = (
            {key for key in given if key.item in items} if whole_items else set(chance.sample(list(given), 2 * size))
        )
        split += len(even_parts(given, chosen)) > 1
    assert split <= 3


@pytest.mark.parametrize(
    "could",
    [
        lambda key, _: int(key.item[1:]) < 100,
        lambda key, _: int(key.item[1:]) >= 100,
        lambda key, _: not 50 <= int(key.item[1:]) < 150,
        lambda key, _: key.turn == 1,
        lambda _, traits: traits.tags["language"] == "en",
        lambda _, traits: traits.tags["topic"] in ("t1", "t5", "t7"),
        lambda _, traits: traits.length < 700,
    ],
    ids=["start", "end", "both ends", "first turns", "one language", "three topics", "short replies"],
)
def test_what_a_plain_pattern_leaves_out_is_found(could):
    given = responses(200, lambda _: 2)
    eligible = [key for key in given if could(key, given[key])]
    found = missed(given, set(random.Random(2).sample(eligible, 40)))
    assert found >= given.keys() - eligible
    assert len(found.intersection(eligible)) < len(eligible) / 5
