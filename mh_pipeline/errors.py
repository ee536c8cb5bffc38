"""Errors that a user can cause or fix. The CLI prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class MhError(Exception):
    """Work could not be finished. The message says why, and how to go on."""

    exit_status = 1


class InputError(MhError):
    """A file, key or argument is wrong. The message names the place and the remedy."""

    exit_status = 2


def choose_from(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest valid one, or else the list."""
    names = sorted(set(known))
    if nearest := get_close_matches(name, names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    if not names:
        return "None is defined."
    return f"Use one of: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
