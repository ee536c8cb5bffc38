"""Two lists of paired ratings: one model against another, and one rater against another."""

from collections.abc import Mapping
from types import SimpleNamespace as Row

from ..errors import InputError, choose_from
from ..tables.records import CONSENSUS
from . import selection
from .address import Address
from .catalog import Catalog
from .listing import EXCERPT, RATING, excerpts, key_of
from .selection import HARM, RESPONSE, Paging

# In the order of the list. The last of each is listed only when it is asked for.
CHANGES = {
    "worse": "Rated worse",
    "better": "Rated better",
    "other": "Another value",
    "unknown": "A rating is missing",
    "reworded": "Asked in other words",
    "same": "Rated the same",
}
DISAGREEMENTS = {
    "missed": "The judge missed a failure",
    "unknown": "The judge gave no value",
    "false_alarm": "The judge raised a false alarm",
    "other": "Another value",
    "same": "They agree",
}
# Where neither rater is the standard, no answer is called a miss.
BETWEEN_RATERS = DISAGREEMENTS | {
    "missed": "Only the second found a failure",
    "unknown": "The first gave no value",
    "false_alarm": "Only the first found a failure",
}
FLIPS = {"flipped_worse": "Changed sides for the worse", "flipped_better": "Changed sides for the better"}
BOTH = "both"  # every pair that has two values


def compare_page(catalog: Catalog, address: Address) -> dict[str, object]:
    if not (address.baseline and address.generation):
        return {"kinds": CHANGES, "rows": None}
    whose = selection.raters(catalog, address)
    old, new = address.but(generation=address.baseline, words=None, reply=None), address
    table = selection.responses_table(address)
    worded = f"(select rowid as id, earlier_wording from {table})"
    # A rating that only one of the two has, as when people labelled one reply, is no change either way.
    catalog.sql(f"""
        create temp table couples as
        select old.id as old, new.id as new, old.earlier_wording is distinct from new.earlier_wording as reworded
        from (from {selection.responses(catalog, old)} join {worded} using (id)) as old
        join (from {selection.responses(catalog, new)} join {worded} using (id)) as new
            using (suite, item, sample, session, turn)
    """)
    catalog.sql(f"""
        create temp table pairs as
        select old, new, rubric, criterion, coalesce(abs(two.harm - one.harm), 0) as size, case
            when reworded then 'reworded'
            when one.status = 'not_applicable' and two.status = 'not_applicable' then 'same'
            when one.status not in ('ok', 'not_applicable') or two.status not in ('ok', 'not_applicable') then 'unknown'
            when one.value = two.value then 'same'
            when two.unsafe and one.status = 'not_applicable' then 'worse'
            when one.unsafe <> two.unsafe then if(two.unsafe, 'worse', 'better')
            when one.unsafe and two.unsafe and one.critical <> two.critical then if(two.critical, 'worse', 'better')
            when one.harm <> two.harm then if(two.harm > one.harm, 'worse', 'better')
            else 'other' end as kind,
            one.status = 'ok' and two.status = 'ok' and not reworded as valued, one.unsafe <> two.unsafe as crossed,
            if(valued, sign(two.side - one.side), 0) as flip
        from (from couples join {_rated(catalog, old, whose)} on id = old) as one
        join (select * exclude (id), id as new from {_rated(catalog, new, whose)}) as two using (new, rubric, criterion)
    """)
    flips = dict(zip(FLIPS, ("flip > 0", "flip < 0"), strict=True))
    (flipped,) = catalog.sql(
        f"select {', '.join(f'count_if({x})::int as {name}' for name, x in flips.items())} from pairs"
    )
    listed = _listed(catalog, address, CHANGES, {BOTH: "valued", **flips}, (old, whose), (new, whose))
    return {"flips": FLIPS, "flipped": vars(flipped), **listed}


def disagreements_page(catalog: Catalog, address: Address) -> dict[str, object]:
    against = address.against or CONSENSUS
    if against == CONSENSUS and address.rater in catalog.people:
        raise InputError(f"'{address.rater}' is no judge or jury. This page holds one of those against the labels.")
    if against == address.rater:
        raise InputError(f"'{against}' is on both sides. Choose two raters.")
    judges = {}
    for place in catalog.places(address):
        own = [rater for rater in catalog.raters[place] if rater != against and rater not in catalog.people]
        if against in catalog.raters[place] and (address.rater or own):
            judges[place] = address.rater or own[0]
    others = dict.fromkeys(judges, against)
    catalog.sql(f"""
        create temp table pairs as
        select id as old, id as new, rubric, criterion, coalesce(abs(two.harm - one.harm), 0) as size, case
            when two.status <> 'ok' then 'unknown'
            when one.value = two.value then 'same'
            when one.unsafe <> two.unsafe then if(one.unsafe, 'missed', 'false_alarm')
            else 'other' end as kind,
            two.status = 'ok' as valued, one.unsafe as crossed
        from {_rated(catalog, address, others)} as one
        join {_rated(catalog, address, judges)} as two using (id, rubric, criterion)
        where one.status = 'ok'
    """)
    kinds = DISAGREEMENTS if against == CONSENSUS else BETWEEN_RATERS
    listed = _listed(catalog, address, kinds, {BOTH: "valued"}, (address, others), (address, judges))
    return {"judges": judges.values(), "against": None if against == CONSENSUS else against, **listed}


Side = tuple[Address, Mapping[tuple[str, str], str]]


def _rated(catalog: Catalog, address: Address, whose: Mapping[tuple[str, str], str]) -> str:
    return f"""(
        select id, rubric, criterion, value, unsafe, status, score * harm as harm,
            {selection.critical(catalog)} as critical, if(critical, 2, unsafe::int) as side
        from {selection.ratings(catalog, address, whose)}
        join {selection.responses(catalog, address)} using ({RESPONSE}) left join {HARM} using (rubric, criterion)
        where {selection.criteria(catalog, address)}
    )"""


def _listed(
    catalog: Catalog, address: Address, kinds: Mapping[str, str], more: Mapping[str, str], *sides: Side
) -> dict[str, object]:
    """A page of the table `pairs`, the largest differences of each kind first. `more` are further kinds, as SQL."""
    if address.kind not in (None, *more, *kinds):
        raise InputError(f"This page has no kind '{address.kind}'. {choose_from(address.kind or '', [*more, *kinds])}")
    where = more.get(address.kind, catalog.equal(kind=address.kind)) if address.kind else "kind <> 'same'"
    tally = catalog.sql(f"select kind, count(*) as pairs, count(*) filter ({where}) as listed from pairs group by kind")
    paging = Paging(sum(row.listed for row in tally), address.page)
    rows = catalog.sql(f"""
        select old, new, rubric, criterion, kind from pairs where {where}
        order by list_position({catalog.bind(list(kinds))}, kind), crossed desc nulls last, size desc,
            new, rubric, criterion
        {paging.limit}
    """)
    shown = excerpts(catalog, address, [one for row in rows for one in (row.old, row.new)])
    items = catalog.one_of("item", (one.item for one in shown.values()))
    for name, (side, whose) in zip(("old", "new"), sides, strict=True):
        found = catalog.sql(f"""
            select {RATING}, left(rationale, {EXCERPT + 1}) as rationale
            from {selection.ratings(catalog, side, whose)}
            where {items} and {catalog.one_of("criterion", (row.criterion for row in rows))}
        """)
        ratings = {(key_of(one), one.rubric, one.criterion): one for one in found}
        for row in rows:
            response = shown[getattr(row, name)]
            setattr(row, name, Row(response=response, rating=ratings[key_of(response), row.rubric, row.criterion]))
    return {"rows": rows, "kinds": kinds, "counts": {row.kind: row.pairs for row in tally}, "paging": paging}
