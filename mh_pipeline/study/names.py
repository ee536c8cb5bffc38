"""Names of generations, raters and suites. They become partition keys and file names."""

import re
from collections.abc import Collection

RESERVED_RATERS = ("consensus", "all")
MAX_LENGTH = 100

_BREAKS_A_KEY = re.compile(r"[|,\[\]\x00-\x1f\x7f]|\.\.\.")


def name_problem(name: str) -> str | None:
    if not name.strip("."):
        return "a name cannot be empty, or only dots. Give it one."
    if len(name) > MAX_LENGTH:
        return f"the name '{name[:30]}…' has more than {MAX_LENGTH} characters. Shorten it."
    if found := _BREAKS_A_KEY.search(name):
        return f"the name {name!r} holds {found[0]!r}, which a partition key cannot. Use '-' or '_' there."
    return None


def recorded_name_problem(name: str, aliases: Collection[str]) -> str | None:
    """A recorded model is a generation beside the tested ones, and their rows must never be pooled."""
    if (alias := name.partition("@")[0]) in aliases:
        return (
            f"the recorded model '{name}' is named like '{alias}' under 'models' in study.yaml, "
            "so their results would be mixed. Rename one of them."
        )
    return name_problem(name)


def file_name(versioned: str) -> str:
    """Version 1 of built-in material is the file with no version in its name."""
    return versioned.removesuffix("@1")
