"""Erased people's replies. Those who were answered badly may be the ones who asked, so none counts as safe."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..study.model import Study
from ..study.sources.times import time_tags
from .checks import Check
from .record import Record, Reply


class Erased(NamedTuple):
    replies: int = 0
    share: float = 0.0  # of the check's replies or of its items, whichever is more, had they stayed

    def limit_for_the_rest(self, limit: float, worst: float = 1.0) -> float:
        """What the others must stay within, for all to be within `limit` however bad the erased were."""
        return (limit - self.share * worst) / (1 - self.share)

    @property
    def doubt(self) -> str:
        return (
            f"The replies to people who were erased ({self.replies:,}) could take it over the limit, if they were "
            "failures. More items or labels could outweigh them."
        )


def erased_from(record: Record, check: Check, generations: Sequence[str]) -> Erased:
    if not record.study.erased:
        return Erased()
    each = [_of_one(record.study, check, name, record.replies(check, name)) for name in generations]
    return max(each, key=lambda one: one.share)


def _of_one(study: Study, check: Check, generation: str, left: Sequence[Reply]) -> Erased:
    suite, conversations, replies = study.suites[check.rule.suite], 0, 0
    weeks = [reply.tags.get("week", "") for reply in left]
    since = min(weeks) if weeks and all(re.fullmatch(r"\d{4}-W\d\d", week) for week in weeks) else ""
    for marker in study.erased:
        # A later file may hold more of them than the marker has counted.
        held = [x.transcript for x in suite.withheld if marker.salt in x.salts and x.transcript.model == generation]
        counts = [(sum(len(each.exchanges) for each in held), len(held))]
        # Logs that all began after the erasure have lost nothing by it.
        if since <= time_tags(marker.at)["week"]:
            counts += [
                (x.replies, x.conversations) for x in marker.lost if (x.suite, x.generation) == (suite.name, generation)
            ]
        replies, conversations = replies + max(counts)[0], conversations + max(counts)[1]
    if not replies or not left:
        return Erased()
    items = len({reply.cluster for reply in left})
    return Erased(replies, max(replies / (replies + len(left)), conversations / (conversations + items)))
