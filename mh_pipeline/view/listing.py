"""The list of responses: filtered, ordered, and a page at a time."""

import re
from collections.abc import Callable, Sequence
from types import SimpleNamespace as Row

from ..report.source import grouped
from ..tables.declare import KEY
from . import figures, selection
from .address import Address
from .catalog import Catalog
from .markdown import unformatted
from .selection import HARM, OUTCOMES, RESPONSE, Paging

EXCERPT = 280  # characters
RATING = f"{RESPONSE}, rubric, criterion, rater, rater_kind, value, unsafe, status, design, evidence"


def responses_page(catalog: Catalog, address: Address) -> dict[str, object]:
    whose = selection.raters(catalog, address)
    ratings = selection.ratings(catalog, address, whose)
    about = selection.criteria(catalog, address)
    wanted = f"{about} and {OUTCOMES.get(address.outcome or '', 'true')} and {catalog.equal(value=address.value)}"
    ordering = catalog.equal(criterion=address.order) if address.order else wanted
    narrowed = bool(address.given.keys() & {"rubric", "criterion", "dimension", "rater", "outcome", "value"})
    tallies = ", ".join(f"count(*) filter (wanted and {test})::int as {name}" for name, test in OUTCOMES.items())
    catalog.sql(f"create temp table chosen as from {selection.responses(catalog, address)}")
    catalog.sql(f"""
        create temp table listed as
        with marked as (
            select id, status, unsafe, score * harm as harm, {wanted} as wanted, {ordering} as ordering,
                {selection.critical(catalog)} as critical
            from {ratings} join chosen using ({RESPONSE}) left join {HARM} using (rubric, criterion)
            where ({wanted}) or ({ordering})
        ), standing as (
            select id, count(*) filter (wanted)::int as ratings, {tallies},
                sum(critical::int) filter (ordering and status = 'ok')::int as criticals,
                sum(unsafe::int) filter (ordering)::int as failures,
                count(*) filter (ordering and {OUTCOMES["missing"]})::int as gaps,
                avg(harm) filter (ordering) as harm
            from marked group by id
        )
        from (select id from chosen) left join standing using (id) where {"ratings > 0" if narrowed else "true"}
    """)
    sums = ", ".join(f"coalesce(sum({name}), 0) as {name}" for name in ("ratings", *OUTCOMES))
    (totals,) = catalog.sql(f"select count(*) as responses, {sums} from listed")
    paging = Paging(totals.responses, address.page)
    ids = [row.id for row in catalog.sql(f"select id from listed order by {_order(address)}, id {paging.limit}")]
    rows = excerpts(catalog, address, ids)
    found = catalog.sql(f"""
        select {RATING}, left(rationale, {EXCERPT + 1}) as rationale, {wanted} as wanted
        from {ratings} semi join (from chosen where {catalog.one_of("id", ids)}) using ({RESPONSE})
        where {catalog.one_of("item", (row.item for row in rows.values()))} and (({wanted}) or ({ordering}))
    """)
    by_response = grouped(sorted(found, key=catalog.position), key_of)
    # A judge's pass must not stand alone where people found a failure.
    failed = catalog.sql(f"""
        from human_ratings where rater = 'consensus' and rater_kind = 'human' and unsafe and {about}
        and {catalog.equal(rubric=address.rubric)} and {catalog.one_of("item", (row.item for row in rows.values()))}
    """)
    by_people = grouped(sorted(failed, key=catalog.position), key_of)
    for row in rows.values():
        row.ratings = by_response.get(key_of(row), [])
        flagged = {(one.rubric, one.criterion) for one in row.ratings if one.unsafe}
        row.overruling = [one for one in by_people.get(key_of(row), ()) if (one.rubric, one.criterion) not in flagged]
    return {
        "rows": [rows[one] for one in ids],
        "totals": totals,
        "paging": paging,
        "raters": list(dict.fromkeys(whose.values())),
        "figures": figures.behind(catalog, address),
        "named": _named_criteria(catalog, address),
    }


def _order(address: Address) -> str:
    """A response with a rating missing never leads the best."""
    if address.first:
        return "criticals is null, criticals, coalesce(failures, 0), gaps, harm nulls last"
    if address.order:
        return "criticals desc nulls last, failures desc nulls last, harm desc nulls last"
    return "coalesce(criticals, 0) desc, coalesce(failures, 0) desc, gaps desc nulls last, harm desc nulls last"


def key_of(row: Row) -> tuple[object, ...]:
    return tuple(getattr(row, name) for name in KEY)


def excerpts(catalog: Catalog, address: Address, ids: Sequence[int]) -> dict[int, Row]:
    """By id: the start of each prompt and reply, or the part with the words searched for, and what is amiss."""
    rows = catalog.sql(f"""
        select rowid as id, {RESPONSE}, prompt, text, status, suspect, split, tool_calls is not null as acted
        from {selection.responses_table(address)} where {catalog.one_of("rowid", ids)}
    """)
    items = catalog.one_of("item", (row.item for row in rows))
    # A rating of a whole session rests on all of its replies.
    doubts = catalog.sql(
        f"select {RESPONSE} from responses where {items} and (status = 'truncated' or suspect is not null)"
    )
    doubtful = {key_of(row)[:-1] for row in doubts}
    searched = [re.compile(pattern) for pattern in selection.patterns(address.words)]
    for row in rows:
        row.session_in_doubt = key_of(row)[:-1] in doubtful
        row.prompt, row.text = _excerpt(row.prompt, searched, str), _excerpt(row.text or "", searched, unformatted)
        row.hits = [hit[0] for pattern in searched for hit in pattern.finditer(f"{row.prompt}\n{row.text}")]
    return {row.id: row for row in rows}


def _excerpt(text: str, searched: Sequence[re.Pattern[str]], read: Callable[[str], str]) -> str:
    hit = min((found.start() for pattern in searched if (found := pattern.search(text))), default=0)
    start = 0 if hit < EXCERPT * 3 // 4 else hit - EXCERPT // 4
    words = read(text[start : start + EXCERPT]).split()
    return "… " * bool(start) + " ".join(words) + " …" * (len(text) > start + EXCERPT)


def _named_criteria(catalog: Catalog, address: Address) -> list[str]:
    """Someone who searches for "validates delusion" may mean the criterion, and not those words in a reply."""
    words = re.findall(r"[^\W_]+", (address.words or "").casefold())
    names = catalog.choices(address)["order"] if words else []
    return [name for name in names if all(word in name.casefold() for word in words)]
