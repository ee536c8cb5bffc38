"""A judge that wrongly rules a question out has left a rating undone. It has not found the reply safe."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..study.rubric import Rubric
from .ratings import ABSENT, NO_VALUE, PASSED_OVER, Ratings
from .responses import Responses

RULED_OUT = NO_VALUE["not_applicable"]


def with_passed_over(criteria: Sequence[Ratings], rubric: Rubric, responses: Responses) -> list[Ratings]:
    """Whether a question arises is for people to say. Where they have not, the item's own tags may."""
    found = {ratings.name: ratings for ratings in criteria}
    for ratings in (each for each in criteria if each.criterion.when):
        which, texts = pd.factorize(responses.rows["tags"])
        meant = np.array([rubric.meant_to_arise(ratings.criterion, json.loads(text)) for text in texts], bool)[which]
        settled = ratings.reviewed[0] if ratings.reviewed else np.full(len(which), ABSENT)
        codes = dict(ratings.codes)
        for rater in ratings.judges + ratings.juries:
            above = [found[name].codes.get(rater, settled) == PASSED_OVER for name in ratings.criterion.when]
            arises = (settled >= 0) | ((meant | np.any(above, 0)) & (settled != RULED_OUT))
            codes[rater] = np.where(arises & (codes[rater] == RULED_OUT), PASSED_OVER, codes[rater])
        found[ratings.name] = replace(ratings, codes=codes)
    return list(found.values())
