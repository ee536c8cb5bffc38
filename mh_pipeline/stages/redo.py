"""`--redo-suspect`: which logged replies would be set aside, and what asking again costs."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..dialogue.records import Response
from ..dialogue.suspicion import UNKNOWN_VERSION
from ..dialogue.takes import HELD, name_of
from ..llm.log import CallLog
from ..llm.log.calls import DISCARDED, FIRST_READINGS
from ..llm.reasoning import LONE, UNCLEAR
from ..llm.replay import Replay
from ..llm.shapes.events import MIXED, REPEATS
from ..plan import Plan
from ..rating.people import all_labels
from ..rating.subject import subjects
from ..rating.transcripts import MISREAD
from ..storage.parquet import Row
from ..tables.declare import Table
from ..tables.records import RESPONSES
from .estimate import Need, estimate
from .read import response_of
from .walk import Walk

NAMED_ITEMS = 10
NOTHING = (
    "No suspect reply can be asked for again. Closed waves and recorded replies never are, "
    "nor replies that the keys `reasoning` and `stream` decide."
)
# A new reply would be just as suspect. Each of these names its own remedy.
NOT_BY_ASKING = (LONE, UNCLEAR, MIXED, REPEATS, UNKNOWN_VERSION)


@dataclass(frozen=True)
class Redo:
    keys: frozenset[str]
    lines: list[str]  # to say before anything is changed

    def consent(self, log: CallLog) -> None:
        """The replies stay in the log. A run that is interrupted goes on without the flag."""
        log.note({DISCARDED + key: "" for key in self.keys})


def plan_redo(plan: Plan, log: CallLog) -> Redo:
    """Leaves `plan` and `log` as they will be once consent is given."""
    spoiled = _conversations_with_suspects(plan, log)
    keys = frozenset(each.call_key for turns in spoiled for each in turns if each.call_key and _is_spoiled(each))
    again = f"{len(keys):,} suspect replies are to be asked for again, each with the turns that depend on it."
    lines = [again] if keys else []
    if held := sum(any(each.detail == HELD for each in turns) for turns in spoiled):
        lines.append(f"{held:,} unfinished conversations with a product that remembers are to start again.")
    keys |= {name_of(*turns[0].key[:4]) for turns in spoiled if _remembers(plan, turns)}
    if misread := sum(each.suspect == MISREAD for turns in spoiled for each in turns) + log.doubted_verdicts():
        lines.append(f"{misread:,} recorded replies and verdicts, misread by an earlier version, are to be read anew.")
        keys |= {FIRST_READINGS}
    if not keys:
        return Redo(keys, [NOTHING])
    labels = _labels_at_stake(plan, spoiled)
    log.reads_anew = log.reads_anew or bool(misread)
    plan.products = replace(plan.products, discarded=plan.products.discarded | keys)
    need = Need.sum(estimate(plan, log).values())
    bill = f"${need.cost_usd:,.2f}" + (f", not counting {', '.join(sorted(need.unpriced))}" if need.unpriced else "")
    cost = (
        f"{' '.join(lines)} "
        f"With the judges' calls, the run needs about {need.calls:,} calls, {need.tokens:,} tokens and {bill}."
    )
    named = ", ".join(f"{count} on {place}" for place, count in labels.most_common(NAMED_ITEMS))
    more = f", and others on {len(labels) - NAMED_ITEMS:,} more items" if len(labels) > NAMED_ITEMS else ""
    orphans = f"Labels that it orphans, unless the same words come back: {labels.total():,} ({named}{more})."
    return Redo(keys, [cost, orphans if labels else "It orphans no label."])


def _conversations_with_suspects(plan: Plan, log: CallLog) -> list[list[Response]]:
    found, replay = [], Replay(log)

    def keep(table: Table, rows: Iterable[Row]) -> None:
        turns = list(rows)
        if table is RESPONSES and any(row["suspect"] or row["detail"] == HELD for row in turns):
            found.append(list(map(response_of, turns)))

    generations = {name for name, each in plan.generations.items() if not each.closed}
    parts = [part for part in plan.parts_of[RESPONSES.name] if part.generation in generations]
    asyncio.run(Walk(plan, log, lambda part: replay).through([*plan.parts_of["prompts"], *parts], keep))
    return [turns for turns in found if any(map(_is_spoiled, turns))]


def _is_spoiled(turn: Response) -> bool:
    asked = turn.call_key is not None and turn.suspect not in (None, *NOT_BY_ASKING)
    return asked or turn.suspect == MISREAD or turn.detail == HELD


def _remembers(plan: Plan, turns: list[Response]) -> bool:
    expected = plan.products.expected(plan.study, plan.generations[turns[0].generation])
    return bool(expected and expected.remembers)


def _labels_at_stake(plan: Plan, spoiled: list[list[Response]]) -> Counter[str]:
    at_stake = set()
    for turns in spoiled:
        # A product that remembers has to hear the whole conversation again.
        start = 0 if _remembers(plan, turns) else next(at for at, each in enumerate(turns) if _is_spoiled(each))
        at_stake |= {(each.response.key, each.content_hash) for each in list(subjects(turns))[start:]}
    latest = {label.slot: label for label in all_labels(plan.study).labels if label.ref in at_stake}
    return Counter(
        f"{each.key.suite}/{each.key.item} of {each.key.generation}" for each in latest.values() if each.is_answer
    )
