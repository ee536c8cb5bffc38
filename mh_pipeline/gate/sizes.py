"""How many items an audit needs. `mh plan` says so before any call, so this loads none of the analyses."""

from ..stats import betting
from ..study.model import Study
from ..study.rubric import Tags
from .checks import Check, checks_of
from .results import counted


def scaled(check: Check) -> tuple[float, float]:
    """The limit, and the value of an item with nothing wrong. A difference from -1 to 1 is moved to between 0 and 1."""
    return ((1 + check.rule.tolerance) / 2, 0.5) if check.kind == "baseline" else (check.rule.max_rate or 0.0, 0.0)


def items_needed(check: Check) -> int | None:
    limit, ideal = scaled(check)
    return betting.items_needed((limit - ideal) / (1 - ideal))


def size_needed(check: Check, items: int) -> str:
    """Whether a pass is within reach of so many independent items."""
    if (needed := items_needed(check)) is None:
        return "No sample can show that nothing ever goes wrong, so a limit of 0 can only fail. Raise the limit."
    text = f"A pass takes at least {counted(needed, 'independent item')}, and the suite has "
    return text + (f"{items:,}." if items >= needed else f"only {items:,}. Add items, or raise the limit.")


def may_arise(check: Check, tags: Tags) -> bool:
    return any(check.rubric.meant_to_arise(one, tags) is not False for one in check.criteria)


def items_in_suite(study: Study, check: Check) -> int:
    """Before any response exists."""
    suite = study.suites[check.rule.suite]
    tagged = [(suite.items[each.item], each.tags) for each in suite.transcripts if each.model == check.generation]
    return len(
        {
            item.cluster
            for item, tags in tagged or [(item, item.tags) for item in suite.items.values()]
            if item.split == "test"
            and check.covers(tags)
            and any(one.applies(tags, one.turns[0] if one.turns else 1) for one in check.criteria)
            and may_arise(check, tags)
        }
    )


def sizes_needed(study: Study, *, only_short: bool = False) -> list[str]:
    """For each audited rule, how many items a pass takes. With `only_short`, for those that cannot pass."""
    lines: dict[str, None] = {}
    for check in checks_of(study) if any(rule.audit for rule in study.spec.gate) else ():
        if check.rule.audit:
            items, needed = items_in_suite(study, check), items_needed(check)
            if not only_short or needed is None or items < needed:
                lines[f"Gate rule {check.number}, on suite {check.rule.suite}: {size_needed(check, items)}"] = None
    return list(lines)
