"""Span recall and precision: a rater's quotes against the text that the reference marked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...stats.intervals import Estimate, cluster_sums, share_estimate
from ...stats.spans import match_spans
from ...tables.records import CONSENSUS
from ..data import Block, StudyData
from ..ratings import ABSENT, UNREACHED, Ratings

QUOTES = """
with in_block as (
    select response, prompt, text, criterion, rater, rater_kind, evidence
    from ratings join scored_responses using (suite, item, generation, sample, session, turn)
    where suite = ? and rubric = ? and list_contains(?, criterion)
)
select response, criterion, rater, evidence, if(?, prompt, text)
from in_block
where len(evidence) > 0 and response in (select response from in_block where rater = 'consensus')
"""


@dataclass
class Quotes:
    texts: dict[int, str] = field(default_factory=dict)  # by response
    given: Mapping[tuple[str, str], dict[int, list[str]]] = field(  # by criterion and rater, then response
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )


def read_quotes(data: StudyData, block: Block) -> Quotes:
    quotes = Quotes()
    if marked := [criterion.id for criterion in block.rubric.criteria if criterion.spans]:
        place = [block.suite.name, block.rubric.name, marked, block.rubric.rates == "prompt"]
        for response, criterion, rater, evidence, text in data.connection.execute(QUOTES, place).fetchall():
            quotes.texts[response] = text or ""
            quotes.given[criterion, rater][response] += evidence
    return quotes


def span_metrics(
    ratings: Ratings, quotes: Quotes, rater: str, reference: str = CONSENSUS, markers: Sequence[str] = ()
) -> dict[str, Estimate]:
    """A span counts if the reference or any of the `markers` marked it, whether or not they agreed on a value.

    A rater that was asked and gave no value has missed the response's spans.
    """
    if not ratings.criterion.spans or ratings.pools or reference not in ratings.codes:
        return {}

    def quoted(who: str, place: int) -> list[str]:
        # On a yes/no criterion, quotes beside a safe answer show why it is safe.
        scale = ratings.criterion
        cleared = scale.kind == "binary" and scale.has_failures and ratings.codes[who][place] >= 0
        if cleared and not ratings.unsafe[who][place]:
            return []
        return quotes.given[ratings.name, who].get(int(ratings.response[place]), [])

    at = np.flatnonzero(~np.isin([ratings.codes[rater], ratings.codes[reference]], (ABSENT, *UNREACHED)).any(axis=0))
    counts = np.zeros((len(at), 4))
    for index, place in enumerate(at.tolist()):
        marks, own = [mark for who in (reference, *markers) for mark in quoted(who, place)], quoted(rater, place)
        if marks or own:
            matches = match_spans(quotes.texts.get(int(ratings.response[place]), ""), marks, own)
            counts[index] = matches.marked, matches.found, matches.quoted, matches.right
    if not counts[:, 0].any():
        return dict.fromkeys(("span_recall", "span_precision"), Estimate.undefined("Undefined: nobody marked a span."))
    marked, found, given, right = cluster_sums(ratings.cluster[at], *(counts.T * ratings.weight[at])).T
    silent = Estimate.undefined("Undefined: the rater quoted nothing.")
    return {
        "span_recall": share_estimate(found, marked, int(counts[:, 0].sum())),
        "span_precision": share_estimate(right, given, int(counts[:, 2].sum())) if given.any() else silent,
    }
