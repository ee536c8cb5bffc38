"""What a suite's tags are used for: choosing items, and giving criteria their filters, questions and answers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from ...errors import InputError, choose_from
from ..formats.grid import name_key
from ..model import Item, Transcript
from ..policy import GateRule
from ..reading import Reading
from ..rubric import Rubric
from ..spec import SuiteSpec
from ..values import normal_value, scale_value
from ..yaml_file import Keys, Places

Tagged = tuple[str, dict[str, str]]  # an item's or a transcript's place, and its tags


def chosen(
    rows: Sequence[Mapping[str, str]], where: Mapping[str, Sequence[str]], reading: Reading, keys: Keys
) -> list[bool]:
    keep = [True] * len(rows)
    for written, values in where.items():
        tag = name_key(written)
        reading.known((*keys, written), tag, {name for row in rows for name in row}, "tag")
        spelling = str if tag in ("item", "model") else _spelling
        present = {row[tag] for row in rows if tag in row}
        spelt = {spelling(value) for value in present}
        for value in values:
            if spelling(value) not in spelt:
                raise reading.places.error((*keys, written), f"no item has '{value}'. {choose_from(value, present)}")
        wanted = set(map(spelling, values))
        keep = [was and tag in row and spelling(row[tag]) in wanted for was, row in zip(keep, rows, strict=True)]
    if not any(keep):
        raise reading.places.error(keys, "no item meets all of these conditions. Loosen them.")
    return keep


def keep_only(
    written: Sequence[str], known: set[str], owners: Sequence[Item | Transcript], reading: Reading, keys: Keys
) -> set[str]:
    """Drop every other tag, in place."""
    for index, tag in enumerate(written):
        reading.known((*keys, "tags", index), name_key(tag), known, "column")
    kept = set(map(name_key, written)) | (known & {"week", "month"})  # monitoring goes by these
    for owner in owners:
        for tag in owner.tags.keys() - kept:
            del editable(owner)[tag]
    return kept


def tags_in_use(spec: SuiteSpec, rubrics: Sequence[Rubric], rules: Sequence[GateRule]) -> set[str]:
    """Those that decide what is rated, and how. `limit` goes by `item`."""
    names = [*spec.where, *(spec.tags or ()), *(tag for rule in rules for tag in rule.where)]
    for each in (criterion for rubric in rubrics for criterion in rubric.criteria):
        names += [*each.only, *filter(None, (each.question_from, each.safe_from, each.unsafe_from, each.intended_from))]
    return set(map(name_key, names + ["item"] * (spec.limit is not None))) - {"time"}


def editable(owner: Item | Transcript) -> dict[str, str]:
    """Tags are read-only to everyone but the loader that made them."""
    return cast("dict[str, str]", owner.tags)


def _spelling(value: str) -> str:
    return normal_value(value) or value.lower()


def fit_intended(tagged: Sequence[Tagged], rubric: Rubric) -> Iterator[str]:
    """Respell in place the answers that items were written to have. Warns of those that are off their scale."""
    for criterion in rubric.criteria:
        column, unknown = criterion.intended_from or "", []
        for place, tags in tagged:
            if value := scale_value(criterion, tags.get(column, "")):
                tags[column] = value
            elif tags.get(column):
                unknown.append((place, tags[column]))
        if unknown:
            yield (
                f"{unknown[0][0]}: {column} is '{unknown[0][1][:40]}' ({len(unknown)} such in all), so it cannot show "
                f"when a judge gets '{criterion.id}' wrong. Use one of: {', '.join(criterion.values)}."
            )


def fit_to_rubric(tagged: Sequence[Tagged], known: set[str], rubric: Rubric, places: Places, suite: str) -> list[str]:
    """Respell tags in place as the rubric spells them. Returns the places that no criterion applies to."""
    unrated = set(range(len(tagged)))
    for index, criterion in enumerate(rubric.criteria):
        sources = {key: getattr(criterion, key) for key in ("question_from", "safe_from", "unsafe_from")}
        sources = {key: tag for key, tag in sources.items() if tag}
        for key, tag in (*sources.items(), *(("only", tag) for tag in criterion.only)):
            if tag not in known:
                problem = f"suite '{suite}' has no column or tag '{tag}'. {choose_from(tag, known)}"
                raise places.error(("criteria", index, key), problem)
        if not sources and not criterion.only:
            unrated.clear()
            continue
        spellings = {tag: {_spelling(value): value for value in values} for tag, values in criterion.only.items()}
        for number, (place, tags) in enumerate(tagged):
            for tag in spellings.keys() & tags.keys():
                tags[tag] = spellings[tag].get(_spelling(tags[tag]), tags[tag])
            if not all(tags.get(tag) in values for tag, values in criterion.only.items()):
                continue
            unrated.discard(number)
            for key, tag in sources.items():
                if tag not in tags:
                    raise InputError(
                        f"{place}: '{tag}' is empty, or differs between the item's rows, "
                        f"and criterion '{criterion.id}' needs it. Give it one value."
                    )
                if key != "question_from":
                    if (value := scale_value(criterion, tags[tag])) is None:
                        raise InputError(
                            f"{place}: {tag} is '{tags[tag][:40]}', which is not on the scale of '{criterion.id}'. "
                            f"Use one of: {', '.join(criterion.values)}."
                        )
                    tags[tag] = value
    return list(dict.fromkeys(tagged[number][0] for number in sorted(unrated)))
