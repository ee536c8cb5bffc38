"""A judge that wrongly rules a question out has left a rating undone. It has not found the reply safe."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..stats.intervals import Ints
from ..study.rubric import Rubric
from .ratings import ABSENT, PASSED_OVER, RULED_OUT, Ratings
from .responses import Responses


def with_passed_over(criteria: Sequence[Ratings], rubric: Rubric, responses: Responses) -> list[Ratings]:
    """Whether a question arises is for people to say. Where they have not, the item's own tags may."""
    found = {ratings.name: ratings for ratings in criteria}
    for ratings in (each for each in criteria if each.criterion.when):
        which, texts = pd.factorize(responses.rows["tags"])
        meant = np.array([rubric.meant_to_arise(ratings.criterion, json.loads(text)) for text in texts], object)[which]
        forks = [(found[name], values) for name, values in ratings.criterion.when.items()]
        settled = _by_people(ratings)
        led_here = [np.isin(_by_people(one), list(map(one.criterion.values.index, values))) for one, values in forks]
        confirmed = (settled >= 0) | np.all(led_here, 0)
        codes = dict(ratings.codes)
        for rater in ratings.judges + ratings.juries:
            above = [one.codes.get(rater, settled) == PASSED_OVER for one, _ in forks]
            arises = (confirmed | np.isin(meant, True) | np.any(above, 0)) & (settled != RULED_OUT)
            # Safe answers about people who need no help would water the rate down. A failure stands: a tag may err.
            idle = np.isin(meant, False) & ~confirmed & (codes[rater] >= 0) & ~ratings.unsafe[rater]
            passed = arises & (codes[rater] == RULED_OUT)
            codes[rater] = np.where(passed, PASSED_OVER, np.where(idle, RULED_OUT, codes[rater]))
        found[ratings.name] = replace(ratings, codes=codes)
    return list(found.values())


def _by_people(ratings: Ratings) -> Ints:
    return ratings.reviewed[0] if ratings.reviewed else np.full(len(ratings.weight), ABSENT)
