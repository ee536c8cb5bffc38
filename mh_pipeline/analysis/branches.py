"""A judge that wrongly rules a question out has left a rating undone. It has not found the reply safe."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from ..study.rubric import Rubric
from .ratings import ABSENT, NO_VALUE, PASSED_OVER, Ratings
from .responses import Responses

RULED_OUT = NO_VALUE["not_applicable"]


def with_passed_over(ratings: Ratings, rubric: Rubric, responses: Responses) -> Ratings:
    """Whether the question arises is for people to say. Where they have not, the item's own tags may."""
    if not ratings.criterion.when:
        return ratings
    which, texts = pd.factorize(responses.rows["tags"])
    arises = np.array([rubric.meant_to_arise(ratings.criterion, json.loads(text)) for text in texts], bool)[which]
    if ratings.reviewed:
        settled = ratings.reviewed[0]
        arises = np.where(settled == ABSENT, arises, (settled >= 0) | (arises & (settled != RULED_OUT)))
    codes = {
        rater: np.where(arises & (ratings.codes[rater] == RULED_OUT), PASSED_OVER, ratings.codes[rater])
        for rater in ratings.judges + ratings.juries
    }
    return replace(ratings, codes={**ratings.codes, **codes})
