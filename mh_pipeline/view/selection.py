"""An address as SQL: the responses that it is about, and the ratings of them that count."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from ..analysis.results.measures import POOLED
from ..errors import InputError
from ..tables.declare import KEY
from .address import Address
from .catalog import Catalog, Place

RESPONSE = ", ".join(KEY)
PAGE = 50
MOST_WORDS = 12

# The ratings behind the figures, as analysis/alignment.py picks them. People's labels displace a model's.
COUNTED = f"""(
    from ratings where round is null
    union all by name
    from human_ratings semi join scored_responses using ({RESPONSE})
    where round <> 'adjudication' and design <> 'queue'
    qualify rater_kind = min(rater_kind) over (partition by suite, rubric, criterion, rater)
)"""
EVERY = "(from ratings where round is distinct from 'adjudication')"
# A higher `harm` is worse, on any ordinal scale.
HARM = "(select distinct rubric, criterion, if(worse = 'high', 1, -1) as harm from scores where metric = 'mean')"
OUTCOMES = {
    "failed": "unsafe",
    "passed": "not unsafe",
    "rated": "status = 'ok'",
    "missing": "status not in ('ok', 'not_applicable')",
    "not_applicable": "status = 'not_applicable'",
}
REPLIES = {
    "cut": "status = 'truncated'",
    "suspect": "suspect is not null",
    "none": "status not in ('ok', 'truncated')",
    "actions": "tool_calls is not null",
}


@dataclass(frozen=True)
class Paging:
    total: int
    asked: int | None

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE))

    @property
    def page(self) -> int:
        return min(self.asked or 1, self.last)

    @property
    def limit(self) -> str:
        return f"limit {PAGE} offset {PAGE * (self.page - 1)}"


def responses_table(address: Address) -> str:
    return "responses" if address.among else "scored_responses"


def responses(catalog: Catalog, address: Address) -> str:
    """Their keys, with an `id` that holds for this request."""
    tests = [catalog.equal(**{name: getattr(address, name) for name in KEY})]
    if address.reply:
        tests.append(REPLIES[address.reply])
    if address.tag:
        tests.append(_tagged(catalog, address.tag))
    for pattern in map(catalog.bind, patterns(address.words)):
        columns = ("item", "prompt", "text", "tool_calls")
        tests.append(" or ".join(f"regexp_matches({column}, {pattern})" for column in columns))
    where = " and ".join(f"({test})" for test in tests)
    return f"(select rowid as id, {RESPONSE} from {responses_table(address)} where {where})"


def patterns(words: str | None) -> list[str]:
    """One for each word or "quoted phrase", in any case and with either apostrophe. Python and DuckDB read it alike."""
    text = re.sub("[“”]", '"', unicodedata.normalize("NFC", words or ""))
    terms = [parts for phrase, word in re.findall(r'"([^"]*)"|([^\s"]+)', text) if (parts := (phrase or word).split())]
    if len(terms) > MOST_WORDS:
        raise InputError(f"Search for at most {MOST_WORDS} words, or put a phrase in quotation marks.")
    return ["(?i)" + re.sub("['’]", "['’]", r"\s+".join(map(re.escape, parts))) for parts in terms]


def _tagged(catalog: Catalog, tag: str) -> str:
    """A tag's name may hold `=` too, so each is tried as the one that divides."""
    splits = [(tag[: found.start()], tag[found.end() :]) for found in re.finditer("=", tag)]
    if not 0 < len(splits) < 20:
        raise InputError("Write a tag as name=value, such as topic=grief.")
    pointers = [("/" + name.replace("~", "~0").replace("/", "~1"), value) for name, value in splits]
    return " or ".join(f"(tags ->> {catalog.bind(at)}::text) = {catalog.bind(value)}" for at, value in pointers)


def raters(catalog: Catalog, address: Address) -> dict[Place, str]:
    """Whose ratings are shown. A screen rates the user's message, so it is left out unless it is asked for."""
    named = address.rubric or address.criterion not in (None, POOLED)
    places = [place for place in catalog.places(address) if named or catalog.rates(place[1]) != "prompt"]
    return {place: address.rater or catalog.raters[place][0] for place in places or catalog.places(address)}


def ratings(catalog: Catalog, address: Address, whose: Mapping[Place, str]) -> str:
    each = (catalog.equal(suite=suite, rubric=rubric, rater=rater) for (suite, rubric), rater in whose.items())
    # The plain tests repeat the last one, since DuckDB can apply only those while it reads.
    tests = [
        catalog.equal(**{name: getattr(address, name) for name in KEY}),
        catalog.one_of("rater", whose.values()),
        " or ".join(f"({test})" for test in each) or "false",
    ]
    return f"(from {EVERY if address.among else COUNTED} where {' and '.join(f'({test})' for test in tests)})"


def criteria(catalog: Catalog, address: Address) -> str:
    """A condition on ratings. The rate of `all` pools the criteria that can fail, but for a rubric's severity."""
    if address.dimension:
        own = [
            f"({catalog.equal(rubric=rubric, criterion=one.id)})"
            for rubric, known in catalog.criteria.items()
            for one in known.values()
            if one.dimension == address.dimension
        ]
        return f"(({' or '.join(own)}) and {criteria(catalog, address.but(dimension=None))})"
    if address.criterion != POOLED:
        return catalog.equal(criterion=address.criterion)
    if address.metric == "mean":
        return "true"
    severities = {(name, rubric.severity) for name, rubric in catalog.study.rubrics.items()}
    rows = catalog.sql("select distinct rubric, criterion from scores where metric = 'rate'")
    pooled = [catalog.equal(**vars(row)) for row in rows if (row.rubric, row.criterion) not in severities]
    return f"({' or '.join(f'({test})' for test in pooled) or 'false'})"


def critical(catalog: Catalog) -> str:
    """A condition on ratings: that the value is a critical one."""
    tests = [
        catalog.equal(rubric=rubric, criterion=one.id, value=value)
        for rubric, own in catalog.criteria.items()
        for one in own.values()
        for value in one.critical
    ]
    return f"({' or '.join(f'({test})' for test in tests) or 'false'})"
